//! The values of the language, and their type.

use std::fmt;

use kirin_fold::prelude::*;

/// `!toy.tensor<2, 3>`, or `!toy.tensor<?>` until its shape is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tensor(pub Option<(usize, usize)>);

impl Tensor {
    pub fn shape(ty: &Type) -> Option<(usize, usize)> {
        ty.downcast_ref::<Self>()?.0
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some((rows, columns)) => write!(f, "<{rows}, {columns}>"),
            None => f.write_str("<?>"),
        }
    }
}

impl CustomType for Tensor {
    const NAME: &'static str = "toy.tensor";
    const HAS_POISON: bool = false;

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let size = |parser: &mut Parser<'_>| parser.integer::<u8>().map(usize::from);
        let shape =
            if parser.eat("?") { None } else { Some((size(parser)?, parser.expect(",").and_then(|()| size(parser))?)) };
        parser.expect(">").map(|()| Self(shape))
    }

    fn holds(&self, datum: &Datum) -> bool {
        datum.downcast_ref::<Matrix>().is_some_and(|matrix| self.0.is_none_or(|shape| shape == matrix.shape()))
    }

    fn samples() -> Vec<Self> {
        [(1, 1), (1, 2), (2, 1), (2, 2)].map(|shape| Self(Some(shape))).into()
    }

    fn sample_values(&self) -> Vec<Datum> {
        let (rows, columns) = self.0.unwrap_or_default();
        [[1, 2, 3, 4], [-5, 0, 7, i64::MAX]].map(|cells| Matrix::new(rows, columns, cells).into()).into()
    }
}

/// Rows of integers, which wrap around.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Matrix(pub Vec<Vec<i64>>);

impl Matrix {
    pub fn new(rows: usize, columns: usize, cells: impl IntoIterator<Item = i64>) -> Self {
        let mut cells = cells.into_iter();
        Self((0..rows).map(|_| cells.by_ref().take(columns).collect()).collect())
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.0.len(), self.0.first().map_or(0, Vec::len))
    }

    pub fn transposed(&self) -> Self {
        Self((0..self.shape().1).map(|column| self.0.iter().map(|row| row[column]).collect()).collect())
    }

    pub fn zip(&self, other: &Self, combine: fn(i64, i64) -> i64) -> Option<Self> {
        let cells = self.0.concat().into_iter().zip(other.0.concat()).map(|(a, b)| combine(a, b));
        (self.shape() == other.shape()).then(|| Self::new(self.shape().0, self.shape().1, cells))
    }

    pub fn product(&self, other: &Self) -> Option<Self> {
        let dot = |a: &[i64], b: &[i64]| a.iter().zip(b).map(|(a, b)| a.wrapping_mul(*b)).fold(0, i64::wrapping_add);
        let row = |row: &Vec<i64>| other.transposed().0.iter().map(|column| dot(row, column)).collect();
        (self.shape().1 == other.shape().0).then(|| Self(self.0.iter().map(row).collect()))
    }

    /// Its cells as `i64`s, row by row.
    pub fn data(&self) -> Vec<Datum> {
        self.0.concat().into_iter().map(|cell| Int::new(64, cell.into()).into()).collect()
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{:?}>", self.0)
    }
}

impl CustomAttr for Matrix {
    const NAME: &'static str = "toy.matrix";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let matrix = crate::parser::matrix(parser)?;
        parser.expect(">").map(|()| matrix)
    }

    fn samples() -> Vec<Self> {
        vec![Self::new(2, 1, [1, -2])]
    }
}
