//! Shapes and values of matrices. Their entries are integers, for which reordering a sum is exact.

use kirin_core::Dim;
use kirin_core::prelude::*;

pub struct Matrix;

impl TypeConstraint for Matrix {
    fn expected() -> String {
        "a tensor of integers with two static sizes above 0".into()
    }

    fn accepts(ty: &Type) -> bool {
        !ty.is_vector() && ty.element().is_signless_int() && !shape(ty).contains(&0)
    }
}

#[derive(Attribute, Clone, Copy, PartialEq)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    /// `index`, with `position` on this axis.
    pub fn set(self, mut index: [u64; 2], position: u64) -> [u64; 2] {
        index[self as usize] = position;
        index
    }

    pub fn size(self, ty: &Type) -> u64 {
        shape(ty)[self as usize]
    }
}

pub fn shape(ty: &Type) -> [u64; 2] {
    if let Some(&[Dim::Fixed(rows), Dim::Fixed(columns)]) = ty.dims() { [rows, columns] } else { [0, 0] }
}

pub fn with_shape(ty: &Type, shape: [u64; 2]) -> Type {
    Type::tensor(shape.map(Dim::Fixed), ty.element().clone())
}

/// The type of `a` with this shape, if `a` and `b` have one type of entry and one size on the two `axes`.
pub fn combined(a: &Type, b: &Type, axes: [Axis; 2], shape: [u64; 2]) -> Result<Type, String> {
    if axes[0].size(a) != axes[1].size(b) || a.element() != b.element() {
        return Err(format!("`{a}` and `{b}` do not fit together"));
    }
    Ok(with_shape(a, shape))
}

pub fn size(matrix: &Datum, axis: Axis) -> u64 {
    matrix.shape().map_or(1, |shape| shape[axis as usize])
}

/// An entry; `None` is poison.
pub fn at(matrix: &Datum, [row, column]: [u64; 2]) -> Option<Int> {
    matrix.lane((row * size(matrix, Axis::Columns) + column) as usize).as_int().cloned()
}

pub fn tabulate(ty: &ResultType, entry: impl Fn([u64; 2]) -> Option<Int>) -> Datum {
    let [rows, columns] = shape(&ty.0);
    let entries = (0..rows * columns).map(|flat| entry([flat / columns, flat % columns]).into());
    Datum::from_lanes(vec![rows, columns], entries.collect())
}

pub fn total(count: u64, term: impl Fn(u64) -> Option<Int>) -> Option<Int> {
    (1..count).try_fold(term(0)?, |sum, position| Some(sum + term(position)?))
}
