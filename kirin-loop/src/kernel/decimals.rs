//! Exact decimal arithmetic, as Ruby's `BigDecimal` does it: once one operand is a decimal, so is the result.

use std::num::NonZeroU64;

use bigdecimal::{BigDecimal, One, RoundingMode, Signed, Zero};

use super::Outcome;
use super::scan::{Scanned, leading_real};
use crate::data::Kind;
use crate::{Data, DataError};

/// The most digits that a decimal has, the zeros before or after them included.
const MAX_DIGITS: u64 = 10_000;

/// The digits that a quotient gets beyond those of its operands, if it has no end.
const QUOTIENT_DIGITS: u64 = 32;

fn too_long() -> DataError {
    DataError::new(format!("a decimal has more than {MAX_DIGITS} digits"))
}

/// `decimal` without trailing zeros, as a value; or an error if it is too long.
pub fn wrap(decimal: BigDecimal) -> Outcome {
    // This bounds the work of normalizing.
    if decimal.digits() > 4 * MAX_DIGITS {
        return Err(too_long());
    }
    let decimal = decimal.normalized();
    if decimal.digits().max(decimal.fractional_digit_count().unsigned_abs()) > MAX_DIGITS {
        return Err(too_long());
    }
    Ok(Data::scalar(Kind::Decimal(decimal.into())))
}

pub fn is_decimal(data: &Data) -> bool {
    matches!(data.kind, Kind::Decimal(_))
}

/// A number as a decimal. A float counts as the digits that it is written with.
pub fn of(data: &Data) -> Outcome<BigDecimal> {
    match &data.kind {
        Kind::Decimal(decimal) => Ok((**decimal).clone()),
        Kind::Integer(integer) => Ok((*integer).into()),
        _ => format!("{:e}", data.as_float()?).parse().map_err(|_| data.expected("a finite number")),
    }
}

/// Both operands, if one of them is a decimal.
pub fn pair(a: &Data, b: &Data) -> Outcome<Option<(BigDecimal, BigDecimal)>> {
    if !is_decimal(a) && !is_decimal(b) {
        return Ok(None);
    }
    Ok(Some((of(a)?, of(b)?)))
}

pub fn to_decimal(data: &Data) -> Outcome {
    let Kind::String(text) = &data.kind else { return wrap(of(data)?) };
    let Scanned { number, rest } = leading_real(text);
    if number.len() as u64 > 2 * MAX_DIGITS {
        return Err(too_long());
    }
    match number.parse() {
        Ok(decimal) if rest.trim().is_empty() => wrap(decimal),
        _ => Err(data.expected("a decimal number")),
    }
}

pub fn divide(a: &BigDecimal, b: &BigDecimal) -> Outcome {
    if b.is_zero() {
        return Err(DataError::new("a decimal is divided by 0"));
    }
    let digits = a.digits() + b.digits() + QUOTIENT_DIGITS;
    let (a, a_scale) = a.as_bigint_and_exponent();
    let (b, b_scale) = b.as_bigint_and_exponent();
    let shift = 2 * digits as u32;
    let quotient = BigDecimal::new(
        a * bigdecimal::num_bigint::BigInt::from(10).pow(shift) / b,
        a_scale - b_scale + i64::from(shift),
    );
    wrap(quotient.with_precision_round(NonZeroU64::new(digits).unwrap_or(NonZeroU64::MIN), RoundingMode::HalfUp))
}

/// The result has the divisor's sign.
pub fn modulo(a: &BigDecimal, b: &BigDecimal) -> Outcome {
    if b.is_zero() {
        return Err(DataError::new("the divisor of `core.mod` is 0"));
    }
    let rest = a % b;
    wrap(if !rest.is_zero() && rest.is_negative() != b.is_negative() { rest + b } else { rest })
}

pub fn power(base: &BigDecimal, exponent: &BigDecimal) -> Outcome {
    let whole = if exponent.is_integer() { bigdecimal::ToPrimitive::to_i32(exponent) } else { None };
    let whole = whole.ok_or_else(|| DataError::new("`core.pow` of a decimal needs a whole exponent"))?;
    if base.digits().saturating_mul(whole.unsigned_abs().into()) > 4 * MAX_DIGITS {
        return Err(too_long());
    }
    let (digits, scale) = base.as_bigint_and_exponent();
    let raised = wrap(BigDecimal::new(digits.pow(whole.unsigned_abs()), scale * i64::from(whole.unsigned_abs())))?;
    if whole < 0 { divide(&BigDecimal::one(), &of(&raised)?) } else { Ok(raised) }
}

/// As Ruby writes one: `0.11e1`.
pub fn text(decimal: &BigDecimal) -> String {
    let (digits, scale) = decimal.as_bigint_and_exponent();
    let sign = if digits.is_negative() { "-" } else { "" };
    let digits = digits.magnitude().to_string();
    if decimal.is_zero() { "0.0".into() } else { format!("{sign}0.{digits}e{}", digits.len() as i64 - scale) }
}
