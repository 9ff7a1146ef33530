//! Strings, and numbers to and from them, as Ruby has them.

use super::scan::{leading_integer, leading_real};
use super::{Outcome, checked, decimals};
use crate::data::{Kind, MAX_SIZE};
use crate::{Data, DataError};

/// As Ruby writes a float.
pub fn float_text(float: f64) -> String {
    let scientific = format!("{float:e}");
    // Only infinities and NaN have no exponent.
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.replace("inf", "Infinity") };
    let exponent: i32 = exponent.parse().unwrap_or(0);
    if (-4..16).contains(&exponent) {
        return format!("{float:?}");
    }
    let fraction = if digits.contains('.') { "" } else { ".0" };
    format!("{digits}{fraction}e{exponent:+03}")
}

pub fn text(data: &Data) -> Outcome<String> {
    match &data.kind {
        Kind::Null => Ok(String::new()),
        Kind::Boolean(truth) => Ok(truth.to_string()),
        Kind::Integer(integer) => Ok(integer.to_string()),
        Kind::Float(bits) => Ok(float_text(f64::from_bits(*bits))),
        Kind::Decimal(decimal) => Ok(decimals::text(decimal)),
        _ => data.as_str().map(Into::into),
    }
}

pub fn concat(a: &Data, b: &Data) -> Outcome {
    match &a.kind {
        Kind::Array(items) => Ok(Data::array([items, b.as_array()?].concat())),
        _ => Ok((text(a)? + &text(b)?)[..].into()),
    }
}

pub fn repeat(text: &Data, count: &Data) -> Outcome {
    let times = match count.as_integer() {
        Ok(times) => times,
        Err(_) => {
            // Another number is truncated, but a string is not converted.
            count.as_float()?;
            to_integer(count)?.as_integer()?
        }
    };
    let text = text.as_str()?;
    let times = usize::try_from(times).map_err(|_| count.expected("a count that is not negative"))?;
    if text.len().saturating_mul(times) > MAX_SIZE as usize {
        return Err(DataError::new(format!("a value holds more than {MAX_SIZE} items and bytes")));
    }
    Ok(text.repeat(times)[..].into())
}

pub fn to_float(data: &Data) -> Outcome<f64> {
    match &data.kind {
        Kind::Null => Ok(0.0),
        Kind::String(text) => Ok(leading_real(text).number.parse().unwrap_or(0.0)),
        _ => data.as_float(),
    }
}

pub fn to_integer(data: &Data) -> Outcome {
    match &data.kind {
        Kind::Integer(integer) => Ok((*integer).into()),
        Kind::Decimal(decimal) => checked(bigdecimal::ToPrimitive::to_i128(&decimal.with_scale(0))),
        Kind::String(text) => match leading_integer(text).number {
            number if number.is_empty() => Ok(0.into()),
            number => checked(number.parse().ok()),
        },
        _ => {
            let float = to_float(data)?;
            let fits = float.abs() < i128::MAX as f64;
            checked(fits.then_some(float as i128))
        }
    }
}
