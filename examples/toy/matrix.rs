//! The values of the language, and their type.

use std::fmt;

use kirin_fold::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// The shape of a matrix product, if the two fit.
    pub fn product(self, other: Self) -> Option<Self> {
        (self.columns == other.rows).then_some(Self { rows: self.rows, columns: other.columns })
    }
}

/// `!toy.tensor<2, 3>`, or `!toy.tensor<?>` until its shape is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tensor(pub Option<Shape>);

impl Tensor {
    pub fn shape(ty: &Type) -> Option<Shape> {
        ty.downcast_ref::<Self>()?.0
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(Shape { rows, columns }) => write!(f, "<{rows}, {columns}>"),
            None => f.write_str("<?>"),
        }
    }
}

impl CustomType for Tensor {
    const NAME: &'static str = "toy.tensor";
    const HAS_POISON: bool = false;

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let mut shape = None;
        if !parser.eat("?") {
            let rows = parser.integer::<u8>()?.into();
            parser.expect(",")?;
            let columns = parser.integer::<u8>()?.into();
            shape = Some(Shape { rows, columns });
        }
        parser.expect(">")?;
        Ok(Self(shape))
    }

    fn holds(&self, datum: &Datum) -> bool {
        datum.downcast_ref::<Matrix>().is_some_and(|matrix| self.0.is_none_or(|shape| shape == matrix.shape()))
    }

    fn samples() -> Vec<Self> {
        [(1, 1), (1, 2), (2, 1), (2, 2)].map(|(rows, columns)| Self(Some(Shape { rows, columns }))).into()
    }

    fn sample_values(&self) -> Vec<Datum> {
        let Shape { rows, columns } = self.0.unwrap_or_default();
        [[1, 2, 3, 4], [-5, 0, 7, i64::MAX]].map(|cells| Matrix::new(rows, columns, cells).into()).into()
    }
}

/// Rows of integers, which wrap around.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    pub rows: Vec<Vec<i64>>,
}

impl Matrix {
    pub fn new(rows: usize, columns: usize, cells: impl IntoIterator<Item = i64>) -> Self {
        let mut cells = cells.into_iter();
        Self { rows: (0..rows).map(|_| cells.by_ref().take(columns).collect()).collect() }
    }

    pub fn shape(&self) -> Shape {
        Shape { rows: self.rows.len(), columns: self.rows.first().map_or(0, Vec::len) }
    }

    pub fn transposed(&self) -> Self {
        let column = |index: usize| self.rows.iter().map(|row| row[index]).collect();
        Self { rows: (0..self.shape().columns).map(column).collect() }
    }

    pub fn zip(&self, other: &Self, combine: fn(i64, i64) -> i64) -> Option<Self> {
        let shape = self.shape();
        if shape != other.shape() {
            return None;
        }
        let cells = self.rows.concat().into_iter().zip(other.rows.concat()).map(|(a, b)| combine(a, b));
        Some(Self::new(shape.rows, shape.columns, cells))
    }

    pub fn product(&self, other: &Self) -> Option<Self> {
        if self.shape().columns != other.shape().rows {
            return None;
        }
        let columns = other.transposed().rows;
        let dot = |a: &[i64], b: &[i64]| a.iter().zip(b).map(|(a, b)| a.wrapping_mul(*b)).fold(0, i64::wrapping_add);
        let mut rows = Vec::new();
        for row in &self.rows {
            rows.push(columns.iter().map(|column| dot(row, column)).collect());
        }
        Some(Self { rows })
    }

    /// Its cells as `i64`s, row by row.
    pub fn data(&self) -> Vec<Datum> {
        self.rows.concat().into_iter().map(|cell| Int::new(64, cell.into()).into()).collect()
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{:?}>", self.rows)
    }
}

impl CustomAttr for Matrix {
    const NAME: &'static str = "toy.matrix";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let matrix = crate::parser::matrix(parser)?;
        parser.expect(">")?;
        Ok(matrix)
    }

    fn samples() -> Vec<Self> {
        vec![Self::new(2, 1, [1, -2])]
    }
}
