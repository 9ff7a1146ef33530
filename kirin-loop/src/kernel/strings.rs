//! Strings, and numbers to and from them, as Ruby has them.

use super::numbers::checked;
use super::{Outcome, decimals};
use crate::data::{Kind, MOST_SIZE};
use crate::{Data, DataError};

/// As Ruby writes a float.
pub fn float_text(float: f64) -> String {
    let scientific = format!("{float:e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse().unwrap_or(0))) {
        None => scientific.replace("inf", "Infinity"),
        Some((_, -4..16)) => format!("{float:?}"),
        Some((digits, exponent)) => format!("{digits}{}e{exponent:+03}", if digits.contains('.') { "" } else { ".0" }),
    }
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
    let times = count.as_integer().or_else(|_| count.as_float().and_then(|_| to_integer(count)?.as_integer()))?;
    let (text, times) =
        (text.as_str()?, usize::try_from(times).map_err(|_| count.expected("a count that is not negative"))?);
    if text.len().saturating_mul(times) > MOST_SIZE as usize {
        return Err(DataError::new(format!("a value holds more than {MOST_SIZE} items and bytes")));
    }
    Ok(text.repeat(times)[..].into())
}

/// The length of the digits at the start of `text`, between which single underscores may stand.
fn digits(text: &str) -> usize {
    let (bytes, is_digit) = (text.as_bytes(), |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit));
    (0..bytes.len()).take_while(|&at| is_digit(at) || (bytes[at] == b'_' && at > 0 && is_digit(at + 1))).count()
}

/// The number that `text` starts with, without its underscores, and the rest.
pub fn leading_number(text: &str, is_real: bool) -> (String, &str) {
    let text = text.trim_start_matches([' ', '\t', '\n', '\r', '\x0b', '\x0c']);
    let signed = |from: usize| from + usize::from(text[from..].starts_with(['+', '-']));
    let mut end = signed(0) + digits(&text[signed(0)..]);
    if is_real && text[end..].starts_with('.') && digits(&text[end + 1..]) > 0 {
        end += 1 + digits(&text[end + 1..]);
    }
    if is_real && end > signed(0) && text[end..].starts_with(['e', 'E']) && digits(&text[signed(end + 1)..]) > 0 {
        end = signed(end + 1) + digits(&text[signed(end + 1)..]);
    }
    (if end > signed(0) { text[..end].replace('_', "") } else { String::new() }, &text[end..])
}

pub fn to_float(data: &Data) -> Outcome<f64> {
    match &data.kind {
        Kind::Null => Ok(0.0),
        Kind::String(text) => Ok(leading_number(text, true).0.parse().unwrap_or(0.0)),
        _ => data.as_float(),
    }
}

pub fn to_integer(data: &Data) -> Outcome {
    match &data.kind {
        Kind::Integer(integer) => Ok((*integer).into()),
        Kind::Decimal(decimal) => checked(bigdecimal::ToPrimitive::to_i128(&decimal.with_scale(0))),
        Kind::String(text) => match leading_number(text, false).0 {
            number if number.is_empty() => Ok(0.into()),
            number => checked(number.parse().ok()),
        },
        _ => to_float(data).and_then(|float| checked((float.abs() < i128::MAX as f64).then_some(float as i128))),
    }
}
