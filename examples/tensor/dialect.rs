//! The statements, each with its type rule, its text and its meaning.

use kirin_core::meaning::OperandTypes;
use kirin_core::prelude::*;

use super::matrix::Axis::{Columns, Rows};
use super::matrix::{Axis, Matrix, at, combined, shape, size, tabulate, total, with_shape};

#[dialect(
    name = "nn",
    statements(MatMul, Add, Mul, Neg, Relu, Transpose, Sum, Concat, Slice),
    folders(super::rules::ALL)
)]
pub struct Networks;

#[derive(Statement)]
#[statement(pure, name = "matmul", format = "$lhs, $rhs : type($lhs), type($rhs)")]
#[statement(meaning = |a: Datum, b: Datum, ty: ResultType| tabulate(&ty, |[row, column]| {
    total(size(&a, Columns), |inner| Some(at(&a, [row, inner])? * at(&b, [inner, column])?))
}))]
pub struct MatMul {
    #[operand(A: Matrix)]
    pub lhs: Value,
    #[operand(B: Matrix)]
    pub rhs: Value,
    #[result(= combined(A, B, [Columns, Rows], [Rows.size(A), Columns.size(B)]))]
    pub result: Value,
}

#[derive(Statement)]
#[statement(pure, commutative, elementwise, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a + b)]
pub struct Add {
    #[operand(T: Matrix)]
    pub lhs: Value,
    #[operand(T)]
    pub rhs: Value,
    #[result(T)]
    pub result: Value,
}

#[derive(Statement)]
#[statement(pure, commutative, elementwise, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a * b)]
pub struct Mul {
    #[operand(T: Matrix)]
    pub lhs: Value,
    #[operand(T)]
    pub rhs: Value,
    #[result(T)]
    pub result: Value,
}

#[derive(Statement)]
#[statement(pure, elementwise, format = "$input : type($input)", meaning = |a: Int| -a)]
pub struct Neg {
    #[operand(T: Matrix)]
    pub input: Value,
    #[result(T)]
    pub result: Value,
}

#[derive(Statement)]
#[statement(pure, elementwise, format = "$input : type($input)", meaning = |a: Int| a.greater(&a.like(0), SIGNED))]
pub struct Relu {
    #[operand(T: Matrix)]
    pub input: Value,
    #[result(T)]
    pub result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$input : type($input)")]
#[statement(meaning = |a: Datum, ty: ResultType| tabulate(&ty, |[row, column]| at(&a, [column, row])))]
pub struct Transpose {
    #[operand(T: Matrix)]
    pub input: Value,
    #[result(= with_shape(T, [Columns.size(T), Rows.size(T)]))]
    pub result: Value,
}

/// Adds up along `axis`, whose size becomes 1.
#[derive(Statement)]
#[statement(pure, format = "$axis $input : type($input)")]
#[statement(meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty, |index| {
    total(size(&a, op.axis), |position| at(&a, op.axis.set(index, position)))
}))]
pub struct Sum {
    #[operand(T: Matrix)]
    pub input: Value,
    #[attribute]
    pub axis: Axis,
    #[result(= with_shape(T, axis.set(shape(T), 1)))]
    pub result: Value,
}

/// Puts the columns of `rhs` after those of `lhs`.
#[derive(Statement)]
#[statement(pure, format = "$lhs, $rhs : type($lhs), type($rhs)")]
#[statement(meaning = |a: Option<Datum>, b: Option<Datum>, OperandTypes(types): OperandTypes, ty: ResultType| {
    // An operand that is all poison arrives as `None`, and spoils only its own columns.
    tabulate(&ty, |[row, column]| match column.checked_sub(Columns.size(&types[0])) {
        None => at(a.as_ref()?, [row, column]),
        Some(later) => at(b.as_ref()?, [row, later]),
    })
})]
pub struct Concat {
    #[operand(A: Matrix)]
    pub lhs: Value,
    #[operand(B: Matrix)]
    pub rhs: Value,
    #[result(= combined(A, B, [Rows, Rows], [Rows.size(A), Columns.size(A).saturating_add(Columns.size(B))]))]
    pub result: Value,
}

/// The columns from `start` up to `end`.
#[derive(Statement)]
#[statement(pure, format = "$input[$start to $end] : type($input)")]
#[statement(meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty, |[row, column]| at(&a, [row, op.start + column])))]
pub struct Slice {
    #[operand(T: Matrix)]
    pub input: Value,
    #[attribute]
    pub start: u64,
    #[attribute]
    pub end: u64,
    #[result(= sliced(T, *start, *end))]
    pub result: Value,
}

fn sliced(whole: &Type, start: u64, end: u64) -> Result<Type, String> {
    if start >= end || end > Columns.size(whole) {
        return Err(format!("`{whole}` has no columns {start} to {end}"));
    }
    Ok(with_shape(whole, [Rows.size(whole), end - start]))
}
