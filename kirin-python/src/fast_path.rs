//! What the meanings of the most common statements are made of.
//!
//! Such a meaning borrows its operands, and handles machine numbers and mutable lists without making a [`PyValue`]. It leaves
//! all else to a [`SlowPath`](kirin_core::meaning::SlowPath), which computes on values.

use kirin_core::meaning::{Borrowed, Fault};
use kirin_core::{Datum, Float, FromDatum, Int, Object};

use crate::datum::Literal;
use crate::value::ListStorage;
use crate::{Exception, PyValue};

/// A number or a `bool`. With nothing to drop, it stays in the machine's registers.
#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Bool(bool),
    Int(i64),
    Float(f64),
}

impl Scalar {
    #[inline(always)]
    pub fn of_value(value: &PyValue) -> Option<Self> {
        match *value {
            PyValue::Int(int) => Some(Self::Int(int)),
            PyValue::Float(float) => Some(Self::Float(float)),
            PyValue::Bool(bit) => Some(Self::Bool(bit)),
            _ => None,
        }
    }
}

impl From<Scalar> for Datum {
    #[inline(always)]
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool(bit) => bit.into(),
            Scalar::Int(int) => Int::new(64, int.into()).into(),
            Scalar::Float(float) => Float::from(float).into(),
        }
    }
}

/// The object that `value` is as a datum, unless it is a [`Scalar`] or `None`.
#[inline(never)]
pub(crate) fn object_of(value: &PyValue) -> Option<Object> {
    #[inline(never)]
    fn literal_of(value: &PyValue) -> Option<Object> {
        match value {
            PyValue::None | PyValue::Bool(_) | PyValue::Int(_) | PyValue::Float(_) => None,
            _ => Some(Literal(value.clone()).into()),
        }
    }
    match value {
        PyValue::List(list) if let Some(object) = list.as_object() => Some(object.clone()),
        _ => literal_of(value),
    }
}

/// Sets `item` to the value that `datum` holds, and says whether it holds one.
#[inline(always)]
pub(crate) fn store(item: &mut PyValue, datum: &Datum) -> bool {
    #[inline(never)]
    fn replace(item: &mut PyValue, datum: &Datum) -> bool {
        let Some(value) = PyValue::from_datum(datum) else { return false };
        *item = value;
        true
    }
    // An item mostly keeps its class, and then only the payload is written.
    match item {
        PyValue::Int(old) if let Some(int) = datum.as_i64() => *old = int,
        PyValue::Float(old) if let Some(float) = datum.as_f64() => *old = float,
        PyValue::Bool(old) if let Some(bit) = datum.as_bit() => *old = bit,
        _ => return replace(item, datum),
    }
    true
}

/// The first two operands, if `read` takes both.
#[inline(always)]
pub(crate) fn both<T>(operands: Borrowed<'_>, read: impl Fn(&Datum) -> Option<T>) -> Option<(T, T)> {
    Some((read(operands.get(0)?)?, read(operands.get(1)?)?))
}

/// The mutable list and the int that the first two operands are.
#[inline(always)]
pub(crate) fn list_and_index<'a>(operands: Borrowed<'a>) -> Option<(&'a ListStorage, i64)> {
    let index = operands.get(1)?.as_i64()?;
    Some((ListStorage::of(operands.get(0)?)?, index))
}

/// Python makes no poison, but IR from elsewhere may, and then the results are poison too.
pub(crate) fn has_poison(operands: Borrowed<'_>) -> bool {
    (0..).map_while(|index| operands.get(index)).any(Datum::is_poison)
}

/// Calls `meaning` on the operands as values.
pub(crate) fn on_values<const N: usize, T: Into<Datum>>(
    operands: Borrowed<'_>,
    meaning: impl FnOnce([PyValue; N]) -> Result<T, Exception>,
) -> Result<Datum, Fault> {
    if has_poison(operands) {
        return Ok(Datum::Poison);
    }
    let mut values = [const { PyValue::None }; N];
    for (index, value) in values.iter_mut().enumerate() {
        match operands.get(index).and_then(PyValue::from_datum) {
            Some(operand) => *value = operand,
            None => return Err(Fault::unsupported("an operand holds no Python value")),
        }
    }
    Ok(meaning(values)?.into())
}
