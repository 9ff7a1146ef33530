//! Expressions over nullable integers, as a database has them. There are meanings and rules here, and no lowering.

use std::fmt;

use kirin_fold::prelude::*;

#[dialect(
    name = "query",
    statements(Literal, Add, Sub, Mul, Div, Less, Case, Coalesce),
    types(Nullable),
    folders(ADD, SUB, MUL, DIV, CASE, COALESCE)
)]
pub struct Query;

/// The least `i64` stands for null, so a column is a plain slice.
pub const NULL: i64 = i64::MIN;

/// `!query.int`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Nullable;

impl fmt::Display for Nullable {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl CustomType for Nullable {
    const NAME: &'static str = "query.int";

    fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
        Ok(Self)
    }

    fn storage(&self) -> Option<Type> {
        Some(Type::int(64))
    }

    fn samples() -> Vec<Self> {
        vec![Self]
    }
}

fn null() -> Int {
    Int::new(64, NULL.into())
}

/// Null if either operand is, or if `operation` has no answer.
fn unless_null(a: Int, b: Int, operation: impl Fn(Int, Int) -> Option<Int>) -> Int {
    if a == null() || b == null() {
        return null();
    }
    operation(a, b).unwrap_or_else(null)
}

#[derive(Statement)]
#[statement(name = "constant", constant, format = "$value")]
pub struct Literal {
    #[attribute]
    value: Constant,
    #[result(Nullable = value.ty())]
    result: Value,
}

macro_rules! binary {
    ($(#[$meta:meta])* $name:ident, $meaning:expr) => {
        #[derive(Statement)]
        #[statement(pure, format = "$lhs, $rhs", meaning = $meaning)]
        $(#[$meta])*
        pub struct $name {
            #[operand(= Type::from(Nullable))]
            lhs: Value,
            #[operand(= Type::from(Nullable))]
            rhs: Value,
            #[result(= Type::from(Nullable))]
            result: Value,
        }
    };
}

binary! {
    /// The sum, or null if that overflows.
    #[statement(commutative)]
    Add, |a: Int, b: Int| unless_null(a, b, |a, b| a.checked_add(&b, SIGNED))
}

binary! {
    /// The difference, or null if that overflows.
    Sub, |a: Int, b: Int| unless_null(a, b, |a, b| a.checked_sub(&b, SIGNED))
}

binary! {
    /// The product, or null if that overflows.
    #[statement(commutative, cost = 3)]
    Mul, |a: Int, b: Int| unless_null(a, b, |a, b| a.checked_mul(&b, SIGNED))
}

binary! {
    /// The quotient, or null for a divisor of 0.
    #[statement(cost = 20)]
    Div, |a: Int, b: Int| unless_null(a, b, |a, b| a.div_rem(&b, SIGNED).map(|(quotient, _)| quotient))
}

binary! {
    /// 1, 0 or null.
    Less, |a: Int, b: Int| unless_null(a, b, |a, b| Some(a.like(a.is_less(&b, SIGNED).into())))
}

binary! {
    /// The first that is not null.
    Coalesce, |a: Int, b: Int| if a == null() { b } else { a }
}

/// SQL's `CASE WHEN`: a condition of null does not hold.
#[derive(Statement)]
#[statement(pure, format = "$condition then $if_true else $otherwise")]
#[statement(meaning = |condition: Int, a: Int, b: Int| if condition.is_zero() || condition == null() { b } else { a })]
pub struct Case {
    #[operand(= Type::from(Nullable))]
    condition: Value,
    #[operand(= Type::from(Nullable))]
    if_true: Value,
    #[operand(= Type::from(Nullable))]
    otherwise: Value,
    #[result(= Type::from(Nullable))]
    result: Value,
}

// There is no `x * 0 = 0` and no `x - x = 0`: the checker would answer with null.
static ADD: StaticFolder<Add> = folder![|x, Zero| x];
static SUB: StaticFolder<Sub> = folder![|x, Zero| x];
static MUL: StaticFolder<Mul> = folder![|x, One| x, |x, Splat(n)| if n == 2 {
    Add::new(x, x)
}];
static DIV: StaticFolder<Div> = folder![|x, One| x];
static CASE: StaticFolder<Case> = folder![|_, x, x| x, |Zero, _, x| x];

static COALESCE: StaticFolder<Coalesce> = folder![
    |x, x| x,
    |x, Splat(n)| if n == null() {
        x
    },
    // What has a default is never null.
    |inner @ Coalesce(_, Splat(default)), _| if default != null() {
        inner
    },
];
