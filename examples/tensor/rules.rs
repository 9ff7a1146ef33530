//! The rules. Those that explore are worth it only for some shapes, which the cost model decides.

use kirin_fold::prelude::*;

use super::dialect::{Add, Concat, MatMul, Mul, Neg, Relu, Slice, Sum, Transpose};
use super::matrix::Axis::{Columns, Rows};

pub static ALL: RuleSet = RuleSet::new("nn", &[&MATMUL, &ADD, &NEG, &RELU, &TRANSPOSE, &SUM, &CONCAT, &SLICE]);

static MATMUL: StaticFolder<MatMul> = folder![
    #[rule(name = "to_the_right", exact, explore)]
    |MatMul(a, b), c| MatMul::new(a, MatMul::new(b, c)),
    #[rule(name = "to_the_left", exact, explore)]
    |a, MatMul(b, c)| MatMul::new(MatMul::new(a, b), c),
    #[rule(name = "transposed", exact, explore)]
    |Transpose(a), Transpose(b)| Transpose::new(MatMul::new(b, a)),
    #[rule(name = "distribute_left", exact, explore)]
    |a, Add(b, c)| Add::new(MatMul::new(a, b), MatMul::new(a, c)),
    #[rule(name = "distribute_right", exact, explore)]
    |Add(a, b), c| Add::new(MatMul::new(a, c), MatMul::new(b, c)),
    #[rule(name = "negated_left", exact, explore)]
    |Neg(a), b| Neg::new(MatMul::new(a, b)),
    // x a and x b are the two parts of x [a b].
    #[rule(name = "merge", exact)]
    |x, a, Sibling(MatMul(x, b))| {
        let both = x.build().value(MatMul::new(x, Concat::new(a, b)));
        let middle = Columns.size(a.ty());
        (Slice::new(both, 0, middle), Slice::new(both, middle, middle.checked_add(Columns.size(b.ty()))?))
    },
];

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "factor_left", exact, explore)]
    |MatMul(x, a), MatMul(x, b)| MatMul::new(x, Add::new(a, b)),
    #[rule(name = "factor_right", exact, explore)]
    |MatMul(a, x), MatMul(b, x)| MatMul::new(Add::new(a, b), x),
    #[rule(name = "factor_entries", exact, explore)]
    |Mul(x, a), Mul(x, b)| Mul::new(x, Add::new(a, b)),
    #[rule(name = "transposed", exact, explore)]
    |Transpose(a), Transpose(b)| Transpose::new(Add::new(a, b)),
    #[rule(name = "cancel")]
    |Add(a, b), Neg(b)| a,
];

static NEG: StaticFolder<Neg> = folder![
    #[rule(name = "twice", exact)]
    |Neg(a)| a,
    #[rule(name = "into_right", exact, explore)]
    |MatMul(a, b)| MatMul::new(a, Neg::new(b)),
];

static RELU: StaticFolder<Relu> = folder![
    #[rule(name = "twice", exact)]
    |inner @ Relu(_)| inner,
];

static TRANSPOSE: StaticFolder<Transpose> = folder![
    #[rule(name = "twice", exact)]
    |Transpose(a)| a,
    #[rule(name = "product", exact, explore)]
    |MatMul(a, b)| MatMul::new(Transpose::new(b), Transpose::new(a)),
    #[rule(name = "row_sum", exact, explore)]
    |Sum { axis: Rows, input }| Sum::new(Transpose::new(input), Columns),
];

static SUM: StaticFolder<Sum> = folder![
    #[rule(name = "twice", exact)]
    |inner @ Sum { axis }, Op(Sum { axis, .. })| inner,
    #[rule(name = "product", exact, explore)]
    |MatMul(a, b), Op(sum)| match sum.axis {
        Rows => MatMul::new(Sum::new(a, Rows), b),
        Columns => MatMul::new(a, Sum::new(b, Columns)),
    },
];

static CONCAT: StaticFolder<Concat> = folder![
    #[rule(name = "neighbours", exact)]
    |Slice { input, start, end: middle }, Slice { input, start: middle, end }| Slice::new(input, start, end),
    #[rule(name = "products", exact, explore)]
    |MatMul(x, a), MatMul(x, b)| MatMul::new(x, Concat::new(a, b)),
];

static SLICE: StaticFolder<Slice> = folder![
    #[rule(name = "whole", exact)]
    |a, Op(Slice { start: 0, end, .. })| if end == Columns.size(a.ty()) {
        a
    },
    #[rule(name = "twice", exact)]
    |Slice { input, start }, Op(outer)| Slice::new(input, start + outer.start, start + outer.end),
    #[rule(name = "product", exact, explore)]
    |MatMul(a, b), Op(slice)| MatMul::new(a, Slice::new(b, slice.start, slice.end)),
];
