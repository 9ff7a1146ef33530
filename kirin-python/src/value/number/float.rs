//! Arithmetic on `float`, and its exact relation to `int`.

use std::cmp::Ordering;

use num_integer::Integer;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use super::DivMod;
use crate::value::exception::{overflow_error, zero_division_error};
use crate::value::{BinaryOp, Exception, Outcome, PyValue, Wide};

/// `a op b`, where the machine's own operation is all that there is to it.
#[inline(always)]
pub(crate) fn machine_binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Sub => Some(a - b),
        BinaryOp::Mult => Some(a * b),
        BinaryOp::Div if b != 0.0 => Some(a / b),
        _ => None,
    }
}

/// `a op b`; `None` if floats lack the operator.
pub(in crate::value) fn binary(op: BinaryOp, a: f64, b: f64) -> Outcome<Option<PyValue>> {
    let result = match op {
        _ if let Some(result) = machine_binary(op, a, b) => result,
        BinaryOp::Div => return Err(zero_division_error("float division by zero")),
        BinaryOp::FloorDiv if b == 0.0 => return Err(zero_division_error("float floor division by zero")),
        BinaryOp::FloorDiv => floor_divide(a, b).quotient,
        BinaryOp::Mod if b == 0.0 => return Err(zero_division_error("float modulo")),
        BinaryOp::Mod => floor_divide(a, b).remainder,
        BinaryOp::Pow => power(a, b)?,
        _ => return Ok(None),
    };
    Ok(Some(PyValue::Float(result)))
}

/// `divmod(a, b)`, rounded step by step as CPython does.
fn floor_divide(a: f64, b: f64) -> DivMod<f64> {
    let mut remainder = a % b;
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0f64.copysign(b);
    } else if (b < 0.0) != (remainder < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    if quotient == 0.0 {
        return DivMod { quotient: 0f64.copysign(a / b), remainder };
    }
    let floor = quotient.floor();
    let quotient = if quotient - floor > 0.5 { floor + 1.0 } else { floor };
    DivMod { quotient, remainder }
}

fn power(base: f64, exponent: f64) -> Outcome<f64> {
    let result = base.powf(exponent);
    if !base.is_finite() || !exponent.is_finite() || result.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        Err(zero_division_error("0.0 cannot be raised to a negative power"))
    } else if result.is_infinite() {
        Err(overflow_error("(34, 'Numerical result out of range')"))
    } else if base.abs().powf(exponent).is_infinite() {
        Err(overflow_error("complex exponentiation"))
    } else {
        Err(Exception::new("NotImplementedError", "complex numbers are not supported"))
    }
}

pub(in crate::value) fn from_wide(value: &Wide) -> Outcome<f64> {
    let nearest = value.to_i64().map(|small| small as f64).or_else(|| nearest_to_ratio(value, &Wide::one()));
    nearest.ok_or_else(|| overflow_error("int too large to convert to float"))
}

/// `a / b` rounded once, half to even; `None` if it overflows. `b` is not zero.
pub(in crate::value) fn nearest_to_ratio(a: &Wide, b: &Wide) -> Option<f64> {
    const PRECISION: i64 = f64::MANTISSA_DIGITS as i64;
    const MIN_EXPONENT: i64 = f64::MIN_EXP as i64;
    let sign = if a.is_negative() == b.is_negative() { 1.0 } else { -1.0 };
    let a = a.magnitude();
    let b = b.magnitude();
    let exponent = a.bits() as i64 - b.bits() as i64;
    if exponent > i64::from(f64::MAX_EXP) {
        return None;
    }
    if a.is_zero() || exponent < MIN_EXPONENT - PRECISION - 1 {
        return Some(sign * 0.0);
    }
    // Scale the quotient to two or three bits more than the float keeps; the lowest records any remainder.
    let scale = exponent.max(MIN_EXPONENT) - PRECISION - 2;
    let (quotient, remainder) = if scale < 0 { (a << -scale).div_rem(b) } else { a.div_rem(&(b << scale)) };
    let extra_bits = (quotient.bits() as i64).max(MIN_EXPONENT - scale) - PRECISION;
    let half = 1u64 << (extra_bits - 1);
    let mut rounded = quotient.to_u64()? | u64::from(!remainder.is_zero());
    if rounded & half != 0 && rounded & (3 * half - 1) != 0 {
        rounded += half;
    }
    rounded &= !(2 * half - 1);
    // Two factors, because 2^scale alone may be below the smallest float.
    let two_to = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << (PRECISION - 1));
    let result = rounded as f64 * two_to(scale / 2) * two_to(scale - scale / 2);
    result.is_finite().then_some(sign * result)
}

/// The exact order of an integer and a float; `None` for NaN.
pub(in crate::value) fn order_exactly(int: &Wide, float: f64) -> Option<Ordering> {
    match Wide::from_f64(float.trunc()) {
        Some(whole) => Some(int.cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
        None => 0.0.partial_cmp(&float),
    }
}
