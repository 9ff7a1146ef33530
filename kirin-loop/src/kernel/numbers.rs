//! Arithmetic and comparison, as Kumi's Ruby does them: exact on integers, and in floats once one operand is a float.

use std::cmp::Ordering;

use bigdecimal::BigDecimal;

use super::{Outcome, checked, decimals};
use crate::Data;
use crate::data::Kind;

/// Applies whichever of the three operations suits the operands.
pub fn arithmetic(
    a: &Data,
    b: &Data,
    exact: fn(i128, i128) -> Option<i128>,
    float: fn(f64, f64) -> f64,
    decimal: fn(BigDecimal, BigDecimal) -> BigDecimal,
) -> Outcome {
    if let Some((a, b)) = decimals::pair(a, b)? {
        return decimals::wrap(decimal(a, b));
    }
    match (&a.kind, &b.kind) {
        (Kind::Integer(a), Kind::Integer(b)) => checked(exact(*a, *b)),
        _ => Ok(float(a.as_float()?, b.as_float()?).into()),
    }
}

pub fn add(a: &Data, b: &Data) -> Outcome {
    match (&a.kind, &b.kind) {
        (Kind::String(_), Kind::String(_)) | (Kind::Array(_), Kind::Array(_)) => super::strings::concat(a, b),
        _ => arithmetic(a, b, i128::checked_add, |a, b| a + b, |a, b| a + b),
    }
}

pub fn multiply(a: &Data, b: &Data) -> Outcome {
    arithmetic(a, b, i128::checked_mul, |a, b| a * b, |a, b| a * b)
}

/// The divisor is made a float first, whatever it is.
pub fn divide(a: &Data, b: &Data) -> Outcome {
    match &a.kind {
        Kind::Decimal(a) => decimals::divide(a, &decimals::of(&b.as_float()?.into())?),
        _ => Ok((a.as_float()? / b.as_float()?).into()),
    }
}

/// The result has the divisor's sign.
pub fn modulo(a: &Data, b: &Data) -> Outcome {
    if let Some((a, b)) = decimals::pair(a, b)? {
        return decimals::modulo(&a, &b);
    }
    if matches!((&a.kind, &b.kind), (Kind::Integer(_), Kind::Integer(0))) {
        return Err(b.located_error("the divisor of `core.mod` is 0"));
    }
    let exact = |a: i128, b| {
        let rest = a.wrapping_rem(b);
        Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
    };
    let float = |a: f64, b: f64| {
        let rest = a % b;
        if rest != 0.0 && (a < 0.0) != (b < 0.0) { rest + b } else { rest }
    };
    // Decimals were handled above, so the last operation is never called.
    arithmetic(a, b, exact, float, |a, _| a)
}

pub fn power(a: &Data, b: &Data) -> Outcome {
    if let Kind::Decimal(base) = &a.kind {
        return decimals::power(base, &decimals::of(b)?);
    }
    match (&a.kind, &b.kind) {
        // For these bases only the parity of the exponent matters, however large it is.
        (Kind::Integer(base @ -1..=1), Kind::Integer(exponent @ 1..)) => Ok(base.pow(2 - (exponent % 2) as u32).into()),
        (Kind::Integer(base), Kind::Integer(exponent @ 0..)) => {
            checked(u32::try_from(*exponent).ok().and_then(|exponent| base.checked_pow(exponent)))
        }
        _ => Ok(a.as_float()?.powf(b.as_float()?).into()),
    }
}

/// `None` if one is NaN.
pub fn order(a: &Data, b: &Data) -> Outcome<Option<Ordering>> {
    // A large integer may round to the float that it is compared with.
    let mixed =
        |integer: i128, float: f64| Some((integer as f64).partial_cmp(&float)?.then(integer.cmp(&(float as i128))));
    Ok(match (&a.kind, &b.kind) {
        (Kind::String(a), _) => {
            Some((**a).cmp(b.as_str().map_err(|_| b.expected("a string, like the other operand"))?))
        }
        (Kind::Integer(a), Kind::Integer(b)) => Some(a.cmp(b)),
        _ if let Ok(Some((a, b))) = decimals::pair(a, b) => Some(a.cmp(&b)),
        (Kind::Integer(a), _) => mixed(*a, b.as_float()?),
        (_, Kind::Integer(b)) => mixed(*b, a.as_float()?).map(Ordering::reverse),
        _ => a.as_float()?.partial_cmp(&b.as_float()?),
    })
}

pub fn compare(a: &Data, b: &Data, test: fn(Ordering) -> bool) -> Outcome {
    match (&a.kind, &b.kind) {
        // Of a string and a number, the string is the odd one.
        (Kind::String(_), Kind::Integer(_) | Kind::Float(_)) => Err(a.expected("a number")),
        _ => Ok(order(a, b)?.is_some_and(test).into()),
    }
}

/// `b` if it is on the `side` of `a`, and otherwise `a`.
pub fn extreme(a: &Data, b: &Data, side: Ordering) -> Outcome {
    Ok(if order(b, a)? == Some(side) { b } else { a }.clone())
}

pub fn equal(a: &Data, b: &Data) -> Outcome<bool> {
    fn same(a: &Data, b: &Data) -> bool {
        match (&a.kind, &b.kind) {
            (Kind::Integer(_) | Kind::Float(_) | Kind::Decimal(_), _) => order(a, b) == Ok(Some(Ordering::Equal)),
            (Kind::Array(a), Kind::Array(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| same(a, b)),
            (Kind::Object(fields), Kind::Object(others)) => {
                fields.len() == others.len() && fields.iter().all(|(key, a)| b.field(key).is_ok_and(|b| same(a, b)))
            }
            _ => a == b,
        }
    }
    match a.error().or(b.error()) {
        Some(error) => Err(error.clone()),
        None => Ok(same(a, b)),
    }
}
