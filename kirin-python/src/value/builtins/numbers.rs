//! The built-in functions of numbers and characters.

use num_integer::Integer;
use num_traits::{Float, One, Signed, ToPrimitive, Zero};

use crate::value::exception::{overflow_error, type_error, value_error};
use crate::value::number::convert::{plain_digits, trimmed_with_ascii_digits};
use crate::value::number::integer::{MAX_DIGITS, floor_divide};
use crate::value::number::{DivMod, float};
use crate::value::{BinaryOp, Exception, Outcome, PyValue, SizeLimit, Wide};

/// Every finite float is a whole multiple of 2 to the power of minus this.
pub(super) const FINEST: u32 = 1075;

/// `value * 2^FINEST`, exactly.
pub(super) fn in_finest_steps(value: f64) -> Wide {
    let (mantissa, exponent, sign) = value.integer_decode();
    (Wide::from(mantissa) * sign) << (i32::from(exponent) + FINEST as i32)
}

/// `a / b` for a positive `b`, with halves going to the even.
fn nearest(a: &Wide, b: &Wide) -> Wide {
    let DivMod { quotient, remainder } = floor_divide(a, b);
    let twice = remainder * 2u8;
    let rises = twice > *b || (twice == *b && quotient.is_odd());
    quotient + u8::from(rises)
}

pub(crate) fn round(number: &PyValue, digits: &PyValue) -> Outcome {
    if !number.is_number() {
        return Err(type_error(format!("type {} doesn't define __round__ method", number.type_name())));
    }
    let digits = match (number, digits) {
        (PyValue::Float(value), PyValue::None) => return PyValue::Float(value.round_ties_even()).to_int(),
        (_, PyValue::None) => return number.to_int(),
        _ => digits.require_integer()?,
    };
    // With more digits than this, either way, nothing changes any more.
    let reach = number.as_wide().map_or(FINEST.into(), |whole| whole.bits() + 1);
    let scale = Wide::from(10).pow(digits.magnitude().to_u64().unwrap_or(reach).min(reach) as u32);
    let &PyValue::Float(value) = number else {
        let whole = number.require_integer()?;
        return Ok(PyValue::from_wide(if digits.is_negative() { nearest(&whole, &scale) * scale } else { whole }));
    };
    if !value.is_finite() {
        return Ok(value.into());
    }
    let (up, down) = if digits.is_negative() { (Wide::one(), scale) } else { (scale, Wide::one()) };
    let steps = nearest(&(in_finest_steps(value) * &up), &(&down << FINEST));
    let rounded = float::nearest_to_ratio(&(steps * down), &up)
        .ok_or_else(|| overflow_error("rounded value too large to represent"))?;
    Ok(rounded.copysign(value).into())
}

pub(crate) fn divmod(a: &PyValue, b: &PyValue, limit: SizeLimit) -> Outcome {
    Ok(PyValue::tuple(vec![a.binary(BinaryOp::FloorDiv, b, limit)?, a.binary(BinaryOp::Mod, b, limit)?]))
}

pub(crate) fn pow(base: &PyValue, exponent: &PyValue, modulus: &PyValue, limit: SizeLimit) -> Outcome {
    if let PyValue::None = modulus {
        return base.binary(BinaryOp::Pow, exponent, limit);
    }
    let base = base.require_integer()?;
    let exponent = exponent.require_integer()?;
    let modulus = modulus.require_integer()?;
    if modulus.is_zero() {
        return Err(value_error("pow() 3rd argument cannot be 0"));
    }
    limit.check_bits(exponent.bits())?;
    let base = if exponent.is_negative() && modulus.bits() > 1 { base.modinv(&modulus) } else { Some(base) };
    let base = base.ok_or_else(|| value_error("base is not invertible for the given modulus"))?;
    Ok(PyValue::from_wide(base.modpow(&exponent.abs(), &modulus)))
}

/// `int(text, base)`.
pub(crate) fn parse(text: &PyValue, base: &PyValue) -> Outcome {
    let Some(base @ (0 | 2..=36)) = base.require_integer()?.to_u32() else {
        return Err(value_error("int() base must be >= 2 and <= 36, or 0"));
    };
    let PyValue::Str(given) = text else { return Err(type_error("int() can't convert non-string with explicit base")) };
    let signed = trimmed_with_ascii_digits(given).to_ascii_lowercase();
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(&signed);
    let marked = [("0b", 2), ("0o", 8), ("0x", 16)]
        .into_iter()
        .find(|&(mark, radix)| unsigned.starts_with(mark) && [0, radix].contains(&base));
    let (digits, radix) = match marked {
        Some((_, radix)) => (unsigned[2..].strip_prefix('_').unwrap_or(&unsigned[2..]), radix),
        None if base == 0 => (unsigned, 10),
        None => (unsigned, base),
    };
    let invalid = || value_error(format!("invalid literal for int() with base {base}: {text}"));
    let digits = plain_digits(digits, radix).ok_or_else(invalid)?;
    if !radix.is_power_of_two() && digits.len() > MAX_DIGITS {
        return Err(invalid());
    }
    let value = Wide::parse_bytes(digits.as_bytes(), radix).ok_or_else(invalid)?;
    // Base 0 reads a literal as in source, where only zero may start with `0`.
    if base == 0 && marked.is_none() && unsigned.starts_with('0') && !value.is_zero() {
        return Err(invalid());
    }
    Ok(PyValue::from_wide(if signed.starts_with('-') { -value } else { value }))
}

/// `bin`, `oct` or `hex`, by the format that does the same.
pub(crate) fn in_base(number: &PyValue, spec: &str, limit: SizeLimit) -> Outcome {
    PyValue::from_wide(number.require_integer()?).format(&spec.into(), limit)
}

pub(crate) fn ord(text: &PyValue) -> Outcome {
    if let PyValue::Str(text) = text
        && let Ok(character) = text.parse::<char>()
    {
        return Ok(PyValue::Int(u32::from(character).into()));
    }
    Err(type_error("ord() expected a character"))
}

pub(crate) fn chr(code: &PyValue) -> Outcome {
    let Some(code) = code.require_integer()?.to_i32() else {
        return Err(overflow_error("Python int too large to convert to C int"));
    };
    if !(0..0x11_0000).contains(&code) {
        return Err(value_error("chr() arg not in range(0x110000)"));
    }
    match char::from_u32(code as u32) {
        Some(character) => Ok(PyValue::character(character)),
        None => Err(Exception::new("NotImplementedError", "surrogates are not supported")),
    }
}

pub(crate) fn bit_length(number: &PyValue) -> Outcome {
    Ok(PyValue::Int(number.as_wide().ok_or_else(|| number.no_such_method("bit_length"))?.bits() as i64))
}

pub(crate) fn is_integer(number: &PyValue) -> Outcome {
    if let PyValue::Float(value) = number {
        Ok((value.fract() == 0.0).into())
    } else {
        Err(number.no_such_method("is_integer"))
    }
}
