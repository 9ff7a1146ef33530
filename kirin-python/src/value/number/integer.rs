//! Arithmetic on `int`.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{DivMod, float};
use crate::value::exception::{memory_error, overflow_error, type_error, value_error, zero_division_error};
use crate::value::{BinaryOp, Outcome, PyValue, SizeLimit, Wide};

/// The most decimal digits that CPython converts to or from text.
pub(in crate::value) const MAX_DIGITS: usize = 4300;

/// An `int` that does not fit `i64`. It displays in decimal, or past 4300 digits in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BigInt(Arc<Wide>);

impl BigInt {
    pub(in crate::value) fn get(&self) -> &Wide {
        &self.0
    }

    /// The decimal digits, unless there are too many.
    pub(in crate::value) fn decimal(&self) -> Option<String> {
        // A digit holds less than four bits, so this rules out a slow conversion of what is surely too long.
        if self.0.bits() > 4 * MAX_DIGITS as u64 {
            return None;
        }
        let text = self.0.to_string();
        (text.trim_start_matches('-').len() <= MAX_DIGITS).then_some(text)
    }
}

impl fmt::Display for BigInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.decimal() {
            Some(text) => f.write_str(&text),
            None => write!(f, "{:#x}", self.get()),
        }
    }
}

impl PyValue {
    pub(in crate::value) fn from_wide(value: Wide) -> PyValue {
        match value.to_i64() {
            Some(small) => Self::Int(small),
            None => Self::BigInt(BigInt(Arc::new(value))),
        }
    }

    /// The value of a `bool` or of an `int` that fits 64 bits.
    pub(in crate::value) fn as_small(&self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(i64::from(*value)),
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    /// The value of any `bool` or `int`.
    pub(in crate::value) fn as_wide(&self) -> Option<Cow<'_, Wide>> {
        match self {
            Self::BigInt(value) => Some(Cow::Borrowed(value.get())),
            _ => self.as_small().map(|value| Cow::Owned(value.into())),
        }
    }

    /// The int that it stands for.
    pub(crate) fn to_index(&self) -> Outcome {
        self.require_integer().map(Self::from_wide)
    }

    /// `operator.index(self)`.
    pub(in crate::value) fn require_integer(&self) -> Outcome<Wide> {
        let refusal = || type_error(format!("'{}' object cannot be interpreted as an integer", self.type_name()));
        self.as_wide().map(Cow::into_owned).ok_or_else(refusal)
    }
}

/// `a op b` where machine arithmetic gives it; `None` leaves it to [`wide_binary`].
#[inline(always)]
pub(crate) fn small_binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    Some(match op {
        BinaryOp::Add => a.checked_add(b)?,
        BinaryOp::Sub => a.checked_sub(b)?,
        BinaryOp::Mult => a.checked_mul(b)?,

        BinaryOp::FloorDiv => a.checked_div(b)? - i64::from(a % b != 0 && (a ^ b) < 0),
        BinaryOp::Mod => match a.checked_rem(b)? {
            remainder if remainder != 0 && (remainder ^ b) < 0 => remainder + b,
            remainder => remainder,
        },
        BinaryOp::Pow => a.checked_pow(u32::try_from(b).ok()?)?,
        BinaryOp::LShift if (0..64).contains(&b) && (a << b) >> b == a => a << b,
        BinaryOp::RShift if b >= 0 => a >> b.min(63),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        _ => return None,
    })
}

/// `a op b` at any size; `None` if integers lack the operator.
pub(in crate::value) fn wide_binary(op: BinaryOp, a: &Wide, b: &Wide, limit: SizeLimit) -> Outcome<Option<PyValue>> {
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mult if a.is_zero() || b.is_zero() => Wide::ZERO,
        BinaryOp::Mult => {
            limit.check_bits(a.bits() + b.bits() - 1)?;
            a * b
        }
        BinaryOp::Div if b.is_zero() => return Err(zero_division_error("division by zero")),
        BinaryOp::Div => {
            let too_large = || overflow_error("integer division result too large for a float");
            return Ok(Some(PyValue::Float(float::nearest_to_ratio(a, b).ok_or_else(too_large)?)));
        }
        BinaryOp::FloorDiv if b.is_zero() => return Err(zero_division_error("integer division or modulo by zero")),
        BinaryOp::FloorDiv => floor_divide(a, b).quotient,
        BinaryOp::Mod if b.is_zero() => return Err(zero_division_error("integer modulo by zero")),
        BinaryOp::Mod => floor_divide(a, b).remainder,
        BinaryOp::Pow if b.is_negative() => return float::binary(op, float::from_wide(a)?, float::from_wide(b)?),
        BinaryOp::Pow => power(a, b, limit)?,
        BinaryOp::LShift | BinaryOp::RShift if b.is_negative() => return Err(value_error("negative shift count")),
        BinaryOp::LShift => shift_left(a, b, limit)?,
        BinaryOp::RShift => a >> b.to_u64().unwrap_or(u64::MAX).min(a.bits()),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::MatMult => return Ok(None),
    };
    // The checks above use lower bounds, and a sum can carry.
    limit.check_bits(result.bits())?;
    Ok(Some(PyValue::from_wide(result)))
}

fn power(base: &Wide, exponent: &Wide, limit: SizeLimit) -> Outcome<Wide> {
    if exponent.is_zero() {
        return Ok(Wide::one());
    }
    if base.bits() <= 1 {
        return Ok(if exponent.is_even() { base.abs() } else { base.clone() });
    }
    let exponent = exponent.to_u32().ok_or_else(memory_error)?;
    let bits_per_factor = base.magnitude().to_u64().map_or((base.bits() - 1) as f64, |base| (base as f64).log2());
    limit.check_bits((bits_per_factor * f64::from(exponent)) as u64)?;
    Ok(base.pow(exponent))
}

fn shift_left(value: &Wide, count: &Wide, limit: SizeLimit) -> Outcome<Wide> {
    // CPython counts 30-bit digits of four bytes each.
    const ADDRESSABLE_BITS: u128 = 30 << 61;
    if value.is_zero() {
        return Ok(Wide::ZERO);
    }
    if count.to_u128().is_none_or(|count| count >= ADDRESSABLE_BITS) {
        return Err(overflow_error("too many digits in integer"));
    }
    let count = count.to_u64().ok_or_else(memory_error)?;
    limit.check_bits(value.bits().saturating_add(count))?;
    Ok(value << count)
}

/// `divmod(a, b)` for a `b` that is not zero.
pub(in crate::value) fn floor_divide(a: &Wide, b: &Wide) -> DivMod<Wide> {
    debug_assert!(!b.is_zero());
    let (quotient, remainder) = divide(a.magnitude(), b.magnitude());
    let quotient = Wide::from_biguint(a.sign() * b.sign(), quotient);
    let remainder = Wide::from_biguint(a.sign(), remainder);
    if remainder.sign() == -b.sign() {
        DivMod { quotient: quotient - 1, remainder: remainder + b }
    } else {
        DivMod { quotient, remainder }
    }
}

/// Recursive division, after Burnikel and Ziegler: the high half of the quotient, then the low half from what remains.
/// Long division is quadratic, and takes minutes on the largest operands.
fn divide(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
    const LONG_DIVISION_BITS: u64 = 1 << 14;
    const GUARD_BITS: u64 = 64;
    let quotient_bits = a.bits().saturating_sub(b.bits());
    if quotient_bits.min(b.bits()) < LONG_DIVISION_BITS {
        return a.div_rem(b);
    }
    let surplus = b.bits().saturating_sub(quotient_bits + GUARD_BITS);
    if surplus > 0 {
        // The leading bits give the quotient or one more.
        let (estimate, _) = divide(&(a >> surplus), &(b >> surplus));
        let product = &estimate * b;
        return if product > *a { (estimate - 1u8, a + b - product) } else { (estimate, a - product) };
    }
    let half = quotient_bits / 2;
    let leading = a >> half;
    let (high, carried) = divide(&leading, b);
    let (low, remainder) = divide(&(a - ((leading - carried) << half)), b);
    ((high << half) + low, remainder)
}
