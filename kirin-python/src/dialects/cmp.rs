//! `py.cmp`: the ten comparisons.

use super::declare::prelude::*;
use super::type_tests;
use crate::CompareOp;
use crate::value::satisfies;

python_dialect! {
    /// The `py.cmp` dialect.
    Cmp = "py.cmp",
    statements(Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn),
    folders(EQ, NOT_EQ, LT, LTE, GT, GTE, IS, IS_NOT),
    rewrites(EQ_OF_CLASSES, NOT_EQ_OF_CLASSES, IS_OF_CLASSES, IS_NOT_OF_CLASSES),
    tables(LOWERING, TYPES, JULIA)
}

fn cannot_raise(op: CompareOp, lookup: &dyn Lookup, lhs: Value, rhs: Value) -> bool {
    let are = |test: fn(&dyn Lookup, Value) -> bool| test(lookup, lhs) && test(lookup, rhs);
    match op {
        CompareOp::Is | CompareOp::IsNot => true,
        CompareOp::Eq | CompareOp::NotEq => are(is::<Inert>),
        CompareOp::In | CompareOp::NotIn => are(is::<Strings>) || (are(is::<Inert>) && is::<Tuples>(lookup, rhs)),
        _ => are(is::<Numbers>) || are(is::<Strings>),
    }
}

fn result_type(op: CompareOp, operands: &[PyType]) -> Option<PyType> {
    use PyType::{Bool, Class, Float, Int, List, Range, Str, Tuple};
    let allows = |a: &PyType, b: &PyType| match op {
        CompareOp::Is | CompareOp::IsNot | CompareOp::Eq | CompareOp::NotEq => true,
        CompareOp::In | CompareOp::NotIn => matches!((a, b), (Str, Str) | (_, List(_) | Tuple(..) | Range | Class(_))),
        _ => matches!(
            (a, b),
            (Bool | Int | Float, Bool | Int | Float)
                | (Str, Str)
                | (List(_), List(_))
                | (Tuple(..), Tuple(..))
                | (Class(_), _)
                | (_, Class(_))
                | (PyType::Slice, PyType::Slice)
        ),
    };
    by_member(&operands[0], Bool, |a| by_member(&operands[1], Bool, |b| allows(a, b).then_some(Bool)))
}

/// The meaning of every comparison, with fast paths for two machine ints and for two floats.
#[inline(always)]
fn compare(op: CompareOp, operands: Borrowed<'_>) -> impl Output + use<> {
    let is_membership = matches!(op, CompareOp::In | CompareOp::NotIn);
    if !is_membership && let Some((a, b)) = both(operands, Datum::as_i64) {
        return Either::Left(satisfies(a.cmp(&b), op));
    }
    // `0.0` equals `-0.0`, but is another object.
    let is_identity = matches!(op, CompareOp::Is | CompareOp::IsNot);
    if !is_membership
        && !is_identity
        && let Some((a, b)) = both(operands, Datum::as_f64)
        && let Some(order) = a.partial_cmp(&b)
    {
        return Either::Left(satisfies(order, op));
    }
    Either::Right(SlowPath(move |operands: Borrowed<'_>| on_values(operands, |[a, b]| a.compare(op, &b))))
}

macro_rules! comparisons {
    ($($(#[$meta:meta])* $name:ident = $text:literal, $julia:literal;)*) => {
        $(operation! {
            $(#[$meta])*
            #[statement(name = $text, pure_if = |this, lookup| cannot_raise(CompareOp::$name, lookup, this.lhs, this.rhs))]
            #[statement(meaning = |_: &Self, operands: Borrowed<'_>| compare(CompareOp::$name, operands))]
            $name(lhs, rhs)
        })*

        fn draft(op: CompareOp, lhs: Value, rhs: Value) -> Draft {
            match op {
                $(CompareOp::$name => $name::new(lhs, rhs).erase(),)*
            }
        }

        static TYPES: Table<PyType> = Table::new(INFER, |table| {
            $(infer::result(table, |_: &$name, typing| result_type(CompareOp::$name, typing.operands));)*
        });

        static JULIA: Emitters = Emitters::new(|table| {
            $(table.call::<$name>($julia);)*
        });
    };
}

comparisons! {
    /// `a == b`.
    Eq = "eq", "Py.eq";
    /// `a != b`.
    NotEq = "ne", "Py.ne";
    /// `a < b`.
    Lt = "lt", "Py.lt";
    /// `a <= b`.
    LtE = "lte", "Py.lte";
    /// `a > b`.
    Gt = "gt", "Py.gt";
    /// `a >= b`.
    GtE = "gte", "Py.gte";
    /// `a is b`. Two immutable values are the same object if they are the same constant.
    Is = "is", "Py.is";
    /// `a is not b`.
    IsNot = "is_not", "Py.is_not";
    /// `a in b`.
    In = "in", "Py.is_in";
    /// `a not in b`.
    NotIn = "not_in", "Py.not_in";
}

/// `x op x = $holds`, for an int or a bool. A float may be a NaN, which differs from itself.
macro_rules! with_itself {
    ($holds:literal) => {
        folder![
            #[rule(name = "same")]
            |x: Typed<Integral>, y| if x == y {
                $holds
            },
        ]
    };
}

/// The rules of `is` and `is not`: values of disjoint types are never one object, and two `None`s always are.
macro_rules! identity {
    ($if_same:literal) => {
        folder![
            #[rule(name = "other_types")]
            |x, y| if PyType::of(x.ty()).meet(PyType::of(y.ty())) == PyType::Bottom {
                !$if_same
            },
            #[rule(name = "both_none")]
            |x, y| if [x, y].iter().all(|operand| *PyType::of(operand.ty()) == PyType::None) {
                $if_same
            },
        ]
    };
}

static EQ: StaticFolder<Eq> = with_itself!(true);
static NOT_EQ: StaticFolder<NotEq> = with_itself!(false);
static LT: StaticFolder<Lt> = with_itself!(false);
static LTE: StaticFolder<LtE> = with_itself!(true);
static GT: StaticFolder<Gt> = with_itself!(false);
static GTE: StaticFolder<GtE> = with_itself!(true);
static IS: StaticFolder<Is> = identity!(true);
static IS_NOT: StaticFolder<IsNot> = identity!(false);

/// The rule for a comparison of two classes, such as `type(x) == int`. It gives `$if_same` where they are one.
macro_rules! known_classes {
    ($if_same:literal) => {
        Rewrites::new(&[Rewrite::new("known_classes", |comparison, ir| {
            let is_same = type_tests::is_same_class(ir, comparison.lhs, comparison.rhs);
            type_tests::replace_if_known(ir, is_same.map(|is_same| is_same == $if_same))
        })])
    };
}

static EQ_OF_CLASSES: Rewrites<Eq> = known_classes!(true);
static NOT_EQ_OF_CLASSES: Rewrites<NotEq> = known_classes!(false);
static IS_OF_CLASSES: Rewrites<Is> = known_classes!(true);
static IS_NOT_OF_CLASSES: Rewrites<IsNot> = known_classes!(false);

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        let ExprKind::Compare(first, rest) = &expr.kind else { return Ok(None) };
        // `a < b < c` is `a < b and b < c`, with `b` evaluated once.
        let mut lhs = lowering.expr(first)?;
        let mut holds = None;
        let mut failed = Vec::new();
        for (op, operand) in rest {
            if let Some(previous) = holds {
                failed.push(lowering.fork(previous, true, Some(previous))?);
            }
            let rhs = lowering.expr(operand)?;
            holds = Some(lowering.emit(draft(*op, lhs, rhs))?);
            lhs = rhs;
        }
        lowering.join_value(holds.unwrap_or(lhs), failed)
    });
});
