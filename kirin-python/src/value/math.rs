//! The functions of the module `math`. Those of floats are the platform's, as in CPython.

use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::exception::{overflow_error, type_error, value_error};
use super::numbers::{FINEST, in_finest_steps};
use super::{BinaryOp, Exception, Outcome, PyValue, Room, Wide, float};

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
    match result {
        _ if result.is_nan() && !inputs.iter().any(|input| input.is_nan()) => Err(domain_error()),
        _ if result.is_infinite() && inputs.iter().all(|input| input.is_finite()) => {
            Err(if is_pole { domain_error() } else { overflow_error("math range error") })
        }
        _ => Ok(result.into()),
    }
}

pub(crate) fn unary(value: &PyValue, function: fn(f64) -> f64) -> Outcome {
    let input = real(value)?;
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
    let (a, b) = (real(&values[0])?, real(&values[1])?);
    checked(function(a, b), &[a, b], a == 0.0)
}

/// An int may be too large for a float.
pub(crate) fn logarithm(value: &PyValue, function: fn(f64) -> f64) -> Outcome {
    match value.as_wide().filter(|_| value.to_f64().is_err()) {
        Some(whole) => {
            let fraction = float::nearest_to_ratio(&whole, &(Wide::one() << whole.bits())).unwrap_or_default();
            let (fraction, bits) = if fraction == 1.0 { (0.5, whole.bits() + 1) } else { (fraction, whole.bits()) };
            checked(function(fraction) + function(2.0) * bits as f64, &[], true)
        }
        None => unary(value, function),
    }
}

pub(crate) fn log(values: &[PyValue]) -> Outcome {
    let natural = logarithm(&values[0], f64::ln)?;
    values
        .get(1)
        .map_or(Ok(natural.clone()), |base| natural.binary(BinaryOp::Div, &logarithm(base, f64::ln)?, Room::Running))
}

pub(crate) fn whole(value: &PyValue, rounding: fn(f64) -> f64) -> Outcome {
    if value.as_wide().is_some() { value.to_int() } else { PyValue::Float(rounding(real(value)?)).to_int() }
}

fn reals(values: &[PyValue]) -> Outcome<Vec<f64>> {
    values.iter().map(real).collect()
}

/// Rounded once.
pub(crate) fn hypot(values: &[PyValue]) -> Outcome {
    let values = reals(values)?;
    if let Some(odd) = values.iter().find(|value| value.is_infinite()).or(values.iter().find(|value| value.is_nan())) {
        return Ok(odd.abs().into());
    }
    let squares: Wide = values.iter().map(|&value| in_finest_steps(value).pow(2) << 8).sum();
    let root = squares.sqrt();
    let is_inexact = root.pow(2) != squares;
    Ok(float::nearest_to_ratio(&(root | Wide::from(is_inexact)), &(Wide::one() << (FINEST + 4)))
        .unwrap_or(f64::INFINITY)
        .into())
}

/// Rounded once.
pub(crate) fn fsum(items: &PyValue, room: Room) -> Outcome {
    let (finite, odd): (Vec<f64>, Vec<f64>) =
        reals(&items.collect(room)?)?.into_iter().partition(|value| value.is_finite());
    if !odd.is_empty() {
        let cancels = odd.contains(&f64::INFINITY) && odd.contains(&f64::NEG_INFINITY);
        return if cancels { Err(value_error("-inf + inf in fsum")) } else { Ok(odd.iter().sum::<f64>().into()) };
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
    Some(value.require_integer()?)
        .filter(|value| !value.is_negative())
        .ok_or_else(|| value_error("the argument must not be negative"))
}

pub(crate) fn isqrt(value: &PyValue) -> Outcome {
    Ok(PyValue::from_wide(natural(value)?.sqrt()))
}

pub(crate) fn gcd(values: &[PyValue]) -> Outcome {
    values.iter().try_fold(Wide::zero(), |all, next| Ok(all.gcd(&next.require_integer()?))).map(PyValue::from_wide)
}

pub(crate) fn lcm(values: &[PyValue]) -> Outcome {
    values.iter().try_fold(Wide::one(), |all, next| Ok(all.lcm(&next.require_integer()?))).map(PyValue::from_wide)
}

/// The product of the `count` numbers from `top` down.
fn falling(top: &Wide, count: &Wide, room: Room) -> Outcome<Wide> {
    fn product(top: &Wide, count: u64) -> Wide {
        if count < 2 {
            top.pow(count as u32)
        } else {
            product(top, count / 2) * product(&(top - count / 2), count - count / 2)
        }
    }
    let count = count.to_i64().ok_or_else(|| overflow_error("the argument is too large"))?.unsigned_abs();
    room.check_bits(count.saturating_mul(top.bits())).map(|()| product(top, count))
}

/// `perm(n, k)`; or, if the order does not matter, `comb(n, k)`.
pub(crate) fn choices(n: &PyValue, k: &PyValue, is_ordered: bool, room: Room) -> Outcome {
    let k = if is_ordered && matches!(k, PyValue::None) { n } else { k };
    let (n, k) = n.require_integer().and(k.require_integer()).and_then(|_| Ok((natural(n)?, natural(k)?)))?;
    Ok(PyValue::from_wide(match (&n - &k).min(k.clone()) {
        _ if k > n => Wide::ZERO,
        _ if is_ordered => falling(&n, &k, room)?,
        fewer => falling(&n, &fewer, room)? / falling(&fewer, &fewer, room)?,
    }))
}
