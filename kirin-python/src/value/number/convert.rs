//! Making numbers from text and from other numbers.

use num_traits::FromPrimitive;

use super::float;
use super::integer::MAX_DIGITS;
use crate::value::exception::{overflow_error, type_error, value_error};
use crate::value::{Outcome, PyValue, SizeLimit, Wide};

/// The code point of zero in each run of ten decimal digits in Unicode 14.
const ZEROS: &[u32] = &[
    0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0,
    0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50, 0x1bb0, 0x1c40, 0x1c50, 0xa620,
    0xa8d0, 0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10, 0x104a0, 0x10d30, 0x11066, 0x110f0, 0x11136, 0x111d0,
    0x112f0, 0x11450, 0x114d0, 0x11650, 0x116c0, 0x11730, 0x118e0, 0x11950, 0x11c50, 0x11d50, 0x11da0, 0x16a60,
    0x16ac0, 0x16b50, 0x1d7ce, 0x1d7d8, 0x1d7e2, 0x1d7ec, 0x1d7f6, 0x1e140, 0x1e2f0, 0x1e950, 0x1fbf0,
];

impl PyValue {
    /// An integer literal: an optional `-`, an optional `0x`, `0o` or `0b`, and digits with underscores between.
    /// As in CPython, a decimal literal has at most 4300 digits.
    pub(crate) fn parse_int(digits: &str) -> Option<PyValue> {
        let unsigned = digits.strip_prefix('-').unwrap_or(digits);
        let radix = match unsigned.get(..2) {
            Some("0x" | "0X") => 16,
            Some("0o" | "0O") => 8,
            Some("0b" | "0B") => 2,
            _ => 10,
        };
        let body = if radix == 10 { unsigned } else { unsigned[2..].strip_prefix('_').unwrap_or(&unsigned[2..]) };
        let body = plain_digits(body, radix).filter(|body| radix != 10 || body.len() <= MAX_DIGITS)?;
        let magnitude = Wide::parse_bytes(body.as_bytes(), radix)?;
        SizeLimit::Running.check_bits(magnitude.bits()).ok()?;
        Some(Self::from_wide(if digits.starts_with('-') { -magnitude } else { magnitude }))
    }

    /// `int(self)`.
    pub(crate) fn to_int(&self) -> Outcome {
        match self {
            Self::Int(_) | Self::BigInt(_) => Ok(self.clone()),
            Self::Bool(value) => Ok(Self::Int(i64::from(*value))),
            Self::Float(value) if value.is_nan() => Err(value_error("cannot convert float NaN to integer")),
            Self::Float(value) if value.abs() < i64::MAX as f64 => Ok(Self::Int(*value as i64)),
            Self::Float(value) => match Wide::from_f64(*value) {
                Some(whole) => Ok(Self::from_wide(whole)),
                None => Err(overflow_error("cannot convert float infinity to integer")),
            },
            Self::Str(text) => {
                let text = trimmed_with_ascii_digits(text);
                let Some(digits) = plain_digits(text.strip_prefix(['+', '-']).unwrap_or(&text), 10) else {
                    return Err(value_error(format!("invalid literal for int() with base 10: {:.200}", self.repr()?)));
                };
                let sign = if text.starts_with('-') { "-" } else { "" };
                Self::parse_int(&format!("{sign}{digits}")).ok_or_else(|| {
                    value_error(format!(
                        "Exceeds the limit ({MAX_DIGITS} digits) for integer string conversion: value has {} digits; \
                         use sys.set_int_max_str_digits() to increase the limit",
                        digits.len()
                    ))
                })
            }
            _ => Err(type_error(format!(
                "int() argument must be a string, a bytes-like object or a real number, not '{}'",
                self.type_name()
            ))),
        }
    }

    /// `float(self)`.
    pub(crate) fn to_float(&self) -> Outcome {
        self.to_f64().map(Self::Float)
    }

    pub(in crate::value) fn to_f64(&self) -> Outcome<f64> {
        match self {
            Self::Float(value) => Ok(*value),
            Self::Bool(value) => Ok(f64::from(*value)),
            Self::Int(value) => Ok(*value as f64),
            Self::BigInt(value) => float::from_wide(value.get()),
            Self::Str(text) => without_underscores(&trimmed_with_ascii_digits(text), 10)
                .and_then(|text| text.parse().ok())
                .ok_or_else(|| value_error(format!("could not convert string to float: {self}"))),
            _ => Err(type_error(format!(
                "float() argument must be a string or a real number, not '{}'",
                self.type_name()
            ))),
        }
    }
}

pub(in crate::value) fn trimmed_with_ascii_digits(text: &str) -> String {
    let as_digit = |c: char| ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).checked_sub(*zero)?, 10));
    text.trim().chars().map(|c| if c.is_ascii() { c } else { as_digit(c).unwrap_or(c) }).collect()
}

/// `None` unless every underscore stands between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let is_valid =
        text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    is_valid.then(|| text.replace('_', ""))
}

pub(in crate::value) fn plain_digits(text: &str, radix: u32) -> Option<String> {
    without_underscores(text, radix).filter(|digits| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)))
}
