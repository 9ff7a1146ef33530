//! The functions of the module `math`. Those of floats are the platform's, as in CPython.

use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::numbers::{FINEST, in_finest_steps};
use crate::value::exception::{overflow_error, type_error, value_error};
use crate::value::number::float;
use crate::value::{BinaryOp, Exception, Outcome, PyValue, SizeLimit, Wide};

pub(crate) fn real(value: &PyValue) -> Outcome<f64> {
    if value.is_number() {
        value.to_f64()
    } else {
        Err(type_error(format!("must be real number, not {}", value.type_name())))
    }
}

fn domain_error() -> Exception {
    value_error("math domain error")
}

/// Raises where `result` is no number although the `inputs` are. At a pole, an infinite one is a `ValueError`.
fn checked(result: f64, inputs: &[f64], is_pole: bool) -> Outcome {
    if result.is_nan() && !inputs.iter().any(|input| input.is_nan()) {
        return Err(domain_error());
    }
    if result.is_infinite() && inputs.iter().all(|input| input.is_finite()) {
        return Err(if is_pole { domain_error() } else { overflow_error("math range error") });
    }
    Ok(result.into())
}

pub(crate) fn unary(value: &PyValue, function: fn(f64) -> f64) -> Outcome {
    let input = real(value)?;
    // The poles of these functions are at -1, 0 and 1.
    checked(function(input), &[input], input.abs() <= 1.0)
}

/// [`unary`], for a function with a pole at zero and at each negative integer.
pub(crate) fn with_gamma_poles(value: &PyValue, function: fn(f64) -> f64) -> Outcome {
    let input = real(value)?;
    if input <= 0.0 && input.fract() == 0.0 {
        return Err(domain_error());
    }
    checked(function(input), &[input], false)
}

pub(crate) fn binary(values: &[PyValue], function: fn(f64, f64) -> f64) -> Outcome {
    let a = real(&values[0])?;
    let b = real(&values[1])?;
    checked(function(a, b), &[a, b], a == 0.0)
}

/// An int may be too large for a float.
pub(crate) fn logarithm(value: &PyValue, function: fn(f64) -> f64) -> Outcome {
    match value.as_wide() {
        Some(whole) if value.to_f64().is_err() => {
            // log(fraction * 2^bits) = log(fraction) + bits * log(2)
            let fraction = float::nearest_to_ratio(&whole, &(Wide::one() << whole.bits())).unwrap_or_default();
            let (fraction, bits) = if fraction == 1.0 { (0.5, whole.bits() + 1) } else { (fraction, whole.bits()) };
            checked(function(fraction) + function(2.0) * bits as f64, &[], true)
        }
        _ => unary(value, function),
    }
}

pub(crate) fn log(values: &[PyValue]) -> Outcome {
    let natural = logarithm(&values[0], f64::ln)?;
    let Some(base) = values.get(1) else { return Ok(natural) };
    natural.binary(BinaryOp::Div, &logarithm(base, f64::ln)?, SizeLimit::Running)
}

pub(crate) fn whole(value: &PyValue, rounding: fn(f64) -> f64) -> Outcome {
    if value.as_wide().is_some() { value.to_int() } else { PyValue::Float(rounding(real(value)?)).to_int() }
}

fn reals(values: &[PyValue]) -> Outcome<Vec<f64>> {
    values.iter().map(real).collect()
}

/// The Euclidean norm, computed exactly in integers and rounded once.
pub(crate) fn hypot(values: &[PyValue]) -> Outcome {
    let values = reals(values)?;
    // An infinity wins even over a NaN.
    if values.iter().any(|value| value.is_infinite()) {
        return Ok(f64::INFINITY.into());
    }
    if let Some(nan) = values.iter().find(|value| value.is_nan()) {
        return Ok(nan.abs().into());
    }
    // The root gets four extra bits, of which the lowest is a sticky bit.
    let squares: Wide = values.iter().map(|&value| in_finest_steps(value).pow(2) << 8).sum();
    let root = squares.sqrt();
    let is_inexact = root.pow(2) != squares;
    let norm = float::nearest_to_ratio(&(root | Wide::from(is_inexact)), &(Wide::one() << (FINEST + 4)));
    Ok(norm.unwrap_or(f64::INFINITY).into())
}

/// The sum, computed exactly in integers and rounded once.
pub(crate) fn fsum(items: &PyValue, limit: SizeLimit) -> Outcome {
    let (finite, non_finite): (Vec<f64>, Vec<f64>) =
        reals(&items.collect(limit)?)?.into_iter().partition(|value| value.is_finite());
    if !non_finite.is_empty() {
        let cancels = non_finite.contains(&f64::INFINITY) && non_finite.contains(&f64::NEG_INFINITY);
        return if cancels {
            Err(value_error("-inf + inf in fsum"))
        } else {
            Ok(non_finite.iter().sum::<f64>().into())
        };
    }
    let sum = float::nearest_to_ratio(&finite.into_iter().map(in_finest_steps).sum(), &(Wide::one() << FINEST));
    sum.map(PyValue::Float).ok_or_else(|| overflow_error("intermediate overflow in fsum"))
}

pub(crate) fn is_close(values: &[PyValue]) -> Outcome {
    let &[a, b, relative, absolute] = &reals(values)?[..] else { return Err(domain_error()) };
    if relative < 0.0 || absolute < 0.0 {
        return Err(value_error("tolerances must be non-negative"));
    }
    let is_near = [(relative * a).abs(), (relative * b).abs(), absolute].iter().any(|&limit| (a - b).abs() <= limit);
    Ok((a == b || (a.is_finite() && b.is_finite() && is_near)).into())
}

fn natural(value: &PyValue) -> Outcome<Wide> {
    let value = value.require_integer()?;
    if value.is_negative() {
        return Err(value_error("the argument must not be negative"));
    }
    Ok(value)
}

pub(crate) fn isqrt(value: &PyValue) -> Outcome {
    Ok(PyValue::from_wide(natural(value)?.sqrt()))
}

pub(crate) fn gcd(values: &[PyValue]) -> Outcome {
    let mut divisor = Wide::zero();
    for value in values {
        divisor = divisor.gcd(&value.require_integer()?);
    }
    Ok(PyValue::from_wide(divisor))
}

pub(crate) fn lcm(values: &[PyValue]) -> Outcome {
    let mut multiple = Wide::one();
    for value in values {
        multiple = multiple.lcm(&value.require_integer()?);
    }
    Ok(PyValue::from_wide(multiple))
}

/// The falling factorial: the product of the `count` numbers from `top` down. Binary splitting keeps the factors of
/// each multiplication about equally large.
fn falling(top: &Wide, count: &Wide, limit: SizeLimit) -> Outcome<Wide> {
    fn product(top: &Wide, count: u64) -> Wide {
        if count < 2 {
            top.pow(count as u32)
        } else {
            product(top, count / 2) * product(&(top - count / 2), count - count / 2)
        }
    }
    let count = count.to_i64().ok_or_else(|| overflow_error("the argument is too large"))?.unsigned_abs();
    limit.check_bits(count.saturating_mul(top.bits()))?;
    Ok(product(top, count))
}

/// `perm(n, k)`; or, if the order does not matter, `comb(n, k)`.
pub(crate) fn choices(n: &PyValue, k: &PyValue, is_ordered: bool, limit: SizeLimit) -> Outcome {
    let k = if is_ordered && matches!(k, PyValue::None) { n } else { k };
    // Both types are checked before either sign.
    n.require_integer()?;
    k.require_integer()?;
    let n = natural(n)?;
    let k = natural(k)?;
    if k > n {
        return Ok(PyValue::Int(0));
    }
    if is_ordered {
        return falling(&n, &k, limit).map(PyValue::from_wide);
    }
    // comb(n, k) = comb(n, n - k) = perm(n, k) / k!
    let fewer = (&n - &k).min(k);
    Ok(PyValue::from_wide(falling(&n, &fewer, limit)? / falling(&fewer, &fewer, limit)?))
}
