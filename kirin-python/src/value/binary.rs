//! Choosing what an arithmetic operator does from the types of its operands.

use num_traits::Signed;

use super::exception::type_error;
use super::number::{float, integer};
use super::{BinaryOp, Exception, Outcome, PyValue, SizeLimit, UnaryOp};

/// Every int up to this size is exactly a float.
const EXACT_IN_FLOAT: u64 = 1 << 53;

impl PyValue {
    /// `self op other`.
    pub(crate) fn binary(&self, op: BinaryOp, other: &PyValue, limit: SizeLimit) -> Outcome {
        self.general_binary(op, other, limit, "")
    }

    /// `self op= other`: changes a list on the left, and is otherwise [`Self::binary`].
    pub(crate) fn binary_in_place(&self, op: BinaryOp, other: &PyValue, limit: SizeLimit) -> Outcome {
        match (self, op) {
            (Self::List(list), BinaryOp::Add) => list.extend(other, limit)?,
            (Self::List(list), BinaryOp::Mult) if other.as_wide().is_some() => list.repeat(other, limit)?,
            _ => return self.general_binary(op, other, limit, "="),
        }
        Ok(self.clone())
    }

    #[inline(never)]
    fn general_binary(&self, op: BinaryOp, other: &PyValue, limit: SizeLimit, symbol_suffix: &str) -> Outcome {
        if let Some(result) = self.numeric_binary(op, other, limit)? {
            return Ok(result);
        }
        for (receiver, operand, is_reflected) in [(self, other, false), (other, self, true)] {
            if let Self::Object(object) = receiver
                && let Some(result) = object.binary(op, operand, is_reflected)
            {
                return result;
            }
        }
        match (op, self, other) {
            (BinaryOp::Add, Self::Range(_), _) | (BinaryOp::Add, _, Self::Range(_))
                if self.adds_as_list() && other.adds_as_list() =>
            {
                self.to_list(limit)?.concatenated(&other.to_list(limit)?, limit)
            }
            (BinaryOp::Add, Self::Str(_) | Self::Tuple(_) | Self::List(_), _) => self.concatenated(other, limit),
            (BinaryOp::Mult, Self::Str(_) | Self::Tuple(_) | Self::List(_), _) => self.repeated(other, limit),
            // CPython's `*=` does not try the right operand when the left is a sequence.
            (BinaryOp::Mult, _, Self::Str(_) | Self::Tuple(_) | Self::List(_))
                if symbol_suffix.is_empty() || !self.is_iterable() =>
            {
                other.repeated(self, limit)
            }
            (BinaryOp::Mod, Self::Str(_), _) => {
                Err(Exception::new("NotImplementedError", "formatting a string with % is not supported"))
            }
            _ => {
                let symbol = if op == BinaryOp::Pow && symbol_suffix.is_empty() { "** or pow()" } else { op.symbol() };
                let left = self.type_name();
                let right = other.type_name();
                Err(type_error(format!(
                    "unsupported operand type(s) for {symbol}{symbol_suffix}: '{left}' and '{right}'"
                )))
            }
        }
    }

    /// `None` if an operand is no number, or if such numbers lack the operator.
    fn numeric_binary(&self, op: BinaryOp, other: &PyValue, limit: SizeLimit) -> Outcome<Option<PyValue>> {
        use BinaryOp::{BitAnd, BitOr, BitXor, LShift, MatMult, RShift};
        if let (Some(a), Some(b)) = (self.as_small(), other.as_small())
            && let Some(result) = integer::small_binary(op, a, b)
        {
            let stays_bool = matches!((self, other, op), (Self::Bool(_), Self::Bool(_), BitAnd | BitOr | BitXor));
            return Ok(Some(if stays_bool { Self::Bool(result != 0) } else { Self::Int(result) }));
        }
        if let (Self::Int(a), Self::Int(b), BinaryOp::Div) = (self, other, op)
            && a.unsigned_abs().max(b.unsigned_abs()) <= EXACT_IN_FLOAT
            && *b != 0
        {
            return Ok(Some(Self::Float(*a as f64 / *b as f64)));
        }
        if !self.is_number() || !other.is_number() {
            return Ok(None);
        }
        if matches!((self, other), (Self::Float(_), _) | (_, Self::Float(_))) {
            // A missing operator is reported before an operand that overflows.
            if matches!(op, LShift | RShift | BitAnd | BitOr | BitXor | MatMult) {
                return Ok(None);
            }
            return float::binary(op, self.to_f64()?, other.to_f64()?);
        }
        let (Some(a), Some(b)) = (self.as_wide(), other.as_wide()) else { return Ok(None) };
        integer::wide_binary(op, &a, &b, limit)
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::BigInt(_) | Self::Float(_))
    }

    /// `op self`.
    #[inline]
    pub(crate) fn unary(&self, op: UnaryOp) -> Outcome {
        match (op, self) {
            (UnaryOp::Not, _) => Ok(Self::Bool(!self.is_true())),
            (UnaryOp::UAdd, Self::Int(_) | Self::Float(_)) => Ok(self.clone()),
            (UnaryOp::USub, Self::Int(value)) if *value != i64::MIN => Ok(Self::Int(-value)),
            (UnaryOp::USub, Self::Float(value)) => Ok(Self::Float(-value)),
            (UnaryOp::Invert, Self::Int(value)) => Ok(Self::Int(!value)),
            _ => self.general_unary(op),
        }
    }

    fn general_unary(&self, op: UnaryOp) -> Outcome {
        if let Self::Object(object) = self
            && let Some(result) = object.unary(op)
        {
            return result;
        }
        let refusal = || type_error(format!("bad operand type for unary {}: '{}'", op.symbol(), self.type_name()));
        let value = self.as_wide().ok_or_else(refusal)?.into_owned();
        Ok(Self::from_wide(match op {
            UnaryOp::USub => -value,
            UnaryOp::Invert => -value - 1,
            _ => value,
        }))
    }

    /// `abs(self)`.
    pub(crate) fn abs(&self) -> Outcome {
        match self {
            Self::Int(value) if *value != i64::MIN => Ok(Self::Int(i64::abs(*value))),
            Self::Float(value) => Ok(Self::Float(f64::abs(*value))),
            _ => match self.as_wide() {
                Some(value) => Ok(Self::from_wide(value.abs())),
                None => Err(type_error(format!("bad operand type for abs(): '{}'", self.type_name()))),
            },
        }
    }
}
