//! Lowers the language to `arith`: a matrix becomes one `i64` for each cell.

use kirin_dialects::arith::{AddI, MulI};
use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use crate::dialect::{Add, Literal, Mul, Product, Toy, Transpose};
use crate::matrix::{Matrix, Shape, Tensor};

pub fn conversion() -> Conversion {
    Conversion::new(&RULES, "Lower matrices of known shape to integers")
        .with_illegal_dialect::<Toy>()
        .with_types(|ty| Tensor::shape(ty).map(|Shape { rows, columns }| vec![Type::int(64); rows * columns]))
        .with_values(|datum, _| datum.downcast_ref().map(Matrix::data).unwrap_or_default())
}

static RULES: RuleSet = RuleSet::new("lower-toy", &[&LITERAL, &ADD, &MUL, &TRANSPOSE, &PRODUCT]);

static LITERAL: StaticFolder<Literal> = folder![|Op(literal)| literal.value.data()];

static ADD: StaticFolder<Add> = folder![|[a @ ..], [b @ ..], Op(add), build @ Build| {
    Tensor::shape(build.ty(add.result))?;
    a.into_iter().zip(b).map(|(a, b)| AddI::new(a, b)).collect::<Vec<_>>()
}];

static MUL: StaticFolder<Mul> = folder![|[a @ ..], [b @ ..], Op(mul), build @ Build| {
    Tensor::shape(build.ty(mul.result))?;
    a.into_iter().zip(b).map(|(a, b)| MulI::new(a, b)).collect::<Vec<_>>()
}];

static TRANSPOSE: StaticFolder<Transpose> = folder![|[a @ ..], Op(transpose), build @ Build| {
    let Shape { rows, columns } = Tensor::shape(build.ty(transpose.result))?;
    (0..a.len()).map(|cell| a[cell % columns * rows + cell / columns]).collect::<Vec<_>>()
}];

static PRODUCT: StaticFolder<Product> = folder![|[a @ ..], [b @ ..], Op(product), build @ Build| {
    let Shape { rows, columns } = Tensor::shape(build.ty(product.result))?;
    let length = Tensor::shape(build.ty(product.a))?.columns;
    let dot = |cell: usize| {
        let terms = (0..length)
            .map(|k| build.value(MulI::new(a[cell / columns * length + k], b[k * columns + cell % columns])));
        terms.reduce(|sum, term| build.value(AddI::new(sum, term)))
    };
    (0..rows * columns).map(dot).collect::<Vec<_>>()
}];
