//! How a list holds its items: the storage strategies of PyPy.
//!
//! A list of machine ints, of floats or of bools holds them bare, in at most a third of the memory. A list takes such a
//! form when it gets its first item, or when one item is repeated. It is unpacked when it gets an item of another
//! class, or is edited as a whole. It is packed again only once it is empty, so no sequence of edits converts the same
//! items twice.

use super::repeat_items;
use crate::value::{Outcome, PyValue, SizeLimit};

/// The items of a list.
// A tag of its own is quicker to branch on than one that is packed into a field.
#[repr(u8)]
pub(crate) enum Items {
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Bools(Vec<bool>),
    Values(Vec<PyValue>),
}

impl Items {
    /// `count` times `item`.
    fn filled(item: &PyValue, count: usize) -> Self {
        match *item {
            PyValue::Int(int) => Self::Ints(vec![int; count]),
            PyValue::Float(float) => Self::Floats(vec![float; count]),
            PyValue::Bool(bit) => Self::Bools(vec![bit; count]),
            _ => Self::Values(vec![item.clone(); count]),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Ints(ints) => ints.len(),
            Self::Floats(floats) => floats.len(),
            Self::Bools(bits) => bits.len(),
            Self::Values(values) => values.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<PyValue> {
        match self {
            Self::Ints(ints) => ints.get(position).copied().map(PyValue::Int),
            Self::Floats(floats) => floats.get(position).copied().map(PyValue::Float),
            Self::Bools(bits) => bits.get(position).copied().map(PyValue::Bool),
            Self::Values(values) => values.get(position).cloned(),
        }
    }

    /// Appends a copy of each item to `values`.
    pub fn copy_to(&self, values: &mut Vec<PyValue>) {
        match self {
            Self::Ints(ints) => values.extend(ints.iter().copied().map(PyValue::Int)),
            Self::Floats(floats) => values.extend(floats.iter().copied().map(PyValue::Float)),
            Self::Bools(bits) => values.extend(bits.iter().copied().map(PyValue::Bool)),
            Self::Values(own) => values.extend_from_slice(own),
        }
    }

    pub fn to_vec(&self) -> Vec<PyValue> {
        let mut values = Vec::with_capacity(self.len());
        self.copy_to(&mut values);
        values
    }

    /// The items as values, which is how they are held from now on.
    pub fn unpacked(&mut self) -> &mut Vec<PyValue> {
        match self {
            Self::Values(values) => values,
            packed => {
                *packed = Self::Values(packed.to_vec());
                packed.unpacked()
            }
        }
    }

    /// `position` is in range.
    pub fn set(&mut self, position: usize, item: &PyValue) {
        match (self, item) {
            (Self::Ints(ints), &PyValue::Int(int)) => ints[position] = int,
            (Self::Floats(floats), &PyValue::Float(float)) => floats[position] = float,
            (Self::Bools(bits), &PyValue::Bool(bit)) => bits[position] = bit,
            (items, _) => items.unpacked()[position] = item.clone(),
        }
    }

    pub fn push(&mut self, item: &PyValue) {
        let is_first = self.is_empty();
        match (self, item) {
            (Self::Ints(ints), &PyValue::Int(int)) => ints.push(int),
            (Self::Floats(floats), &PyValue::Float(float)) => floats.push(float),
            (Self::Bools(bits), &PyValue::Bool(bit)) => bits.push(bit),
            (items, PyValue::Int(_) | PyValue::Float(_) | PyValue::Bool(_)) if is_first => {
                *items = Self::filled(item, 0);
                items.push(item);
            }
            (items, _) => items.unpacked().push(item.clone()),
        }
    }

    /// `position` is in range.
    pub fn remove(&mut self, position: usize) -> PyValue {
        match self {
            Self::Ints(ints) => PyValue::Int(ints.remove(position)),
            Self::Floats(floats) => PyValue::Float(floats.remove(position)),
            Self::Bools(bits) => PyValue::Bool(bits.remove(position)),
            Self::Values(values) => values.remove(position),
        }
    }

    /// `self * count`.
    pub fn repeated(&self, count: usize, limit: SizeLimit) -> Outcome<Self> {
        limit.check_elements(self.len().saturating_mul(count))?;
        Ok(match self {
            Self::Ints(ints) => Self::Ints(ints.repeat(count)),
            Self::Floats(floats) => Self::Floats(floats.repeat(count)),
            Self::Bools(bits) => Self::Bools(bits.repeat(count)),
            Self::Values(values) if values.len() == 1 => Self::filled(&values[0], count),
            Self::Values(values) => Self::Values(repeat_items(values, count, limit)?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_behaves_as_a_vector_of_values() {
        let samples = [PyValue::Int(1), PyValue::Float(1.0), PyValue::Bool(true), PyValue::None];
        for first in &samples {
            for second in &samples {
                for third in &samples {
                    let mut items = Items::Values(vec![first.clone()]).repeated(2, SizeLimit::Running).unwrap();
                    items.push(second);
                    items.set(0, third);
                    let expected = [third.clone(), first.clone(), second.clone()];
                    assert_eq!(items.to_vec(), expected);
                    assert_eq!(items.get(2).as_ref(), Some(second));
                    assert_eq!(items.get(3), None);
                    let doubled = items.repeated(2, SizeLimit::Running).unwrap();
                    assert_eq!(doubled.to_vec(), [expected.clone(), expected.clone()].concat());
                    for item in expected {
                        assert_eq!(items.remove(0), item);
                    }
                    items.push(second);
                    assert_eq!(matches!(items, Items::Values(_)), *second == PyValue::None);
                    assert_eq!(items.unpacked(), std::slice::from_ref(second));
                }
            }
        }
    }
}
