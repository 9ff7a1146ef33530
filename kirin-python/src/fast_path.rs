//! What the meanings of the most common statements are made of.
//!
//! Such a meaning borrows its operands, and handles machine numbers and mutable lists without making a [`PyValue`]. It
//! leaves all else to a [`SlowPath`](kirin_core::meaning::SlowPath), which computes on values.

use kirin_core::meaning::{Borrowed, Fault};
use kirin_core::{Datum, Float, FromDatum, Int, Object};

use crate::datum::Literal;
use crate::value::{Items, ListStorage, position_in};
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

/// The object that `value`, which is no mutable list, is as a datum. `None` and a [`Scalar`] need no object.
#[inline(never)]
pub(crate) fn literal_of(value: &PyValue) -> Option<Object> {
    match value {
        PyValue::None | PyValue::Bool(_) | PyValue::Int(_) | PyValue::Float(_) => None,
        _ => Some(Literal(value.clone()).into()),
    }
}

/// The item at `index`, which counts from the end if negative.
#[inline(always)]
pub(crate) fn item<T>(items: &[T], index: i64) -> Option<&T> {
    items.get(position_in(items.len(), index)?)
}

/// Sets the item at `index` to the value that `datum` holds, and says whether the list could take it as it is.
#[inline(always)]
pub(crate) fn store(items: &mut Items, index: i64, datum: &Datum) -> bool {
    #[inline(always)]
    fn set<T>(items: &mut [T], index: i64, value: Option<T>) -> bool {
        let (Some(position), Some(value)) = (position_in(items.len(), index), value) else { return false };
        items[position] = value;
        true
    }
    #[inline(never)]
    fn set_value(items: &mut [PyValue], index: i64, datum: &Datum) -> bool {
        set(items, index, PyValue::from_datum(datum))
    }
    match items {
        Items::Ints(ints) => set(ints, index, datum.as_i64()),
        Items::Floats(floats) => set(floats, index, datum.as_f64()),
        Items::Bools(bits) => set(bits, index, datum.as_bit()),
        Items::Values(values) => set_value(values, index, datum),
    }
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
