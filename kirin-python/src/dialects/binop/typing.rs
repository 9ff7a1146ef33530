//! What the operators give on each type, and where they cannot raise.

use PyType::{Any, Bool, Class, Float, Int, List, Str, Tuple};

use crate::BinaryOp::{self, *};
use crate::dialects::declare::prelude::{
    Floats, Integral, Lattice, Lookup, Strings, Tuples, Value, by_member, is, known,
};
use crate::infer::Typing;
use crate::{PyType, PyValue};

/// The greatest constant exponent or shift that is taken to fit in memory.
const SMALL: i64 = 64;

pub(super) fn cannot_raise(op: BinaryOp, lookup: &dyn Lookup, lhs: Value, rhs: Value) -> bool {
    let are = |test: fn(&dyn Lookup, Value) -> bool| test(lookup, lhs) && test(lookup, rhs);
    // An int too large for a float raises when it meets one.
    let converts = |value: Value| is::<Floats>(lookup, value) || matches!(known(lookup, value), Some(PyValue::Int(_)));
    let ints = are(is::<Integral>);
    let floats = converts(lhs) && converts(rhs);
    let right = known(lookup, rhs);
    match op {
        Add => ints || floats || are(is::<Strings>) || are(is::<Tuples>),
        Sub | Mult => ints || floats,
        BitAnd | BitOr | BitXor => ints,
        Div => floats && right.is_some_and(|divisor| divisor.is_true()),
        FloorDiv | Mod => (ints || floats) && right.is_some_and(|divisor| divisor.is_true()),
        Pow | LShift | RShift => ints && matches!(right, Some(PyValue::Int(0..=SMALL))),
        MatMult => false,
    }
}

/// The type of `lhs op rhs`; `None` if it raises on all that they can be.
pub(super) fn result(op: BinaryOp, in_place: bool, rhs: Value, typing: Typing<'_>) -> Option<PyType> {
    let left = &typing.operands[0];
    let right = &typing.operands[1];
    let may_extend = in_place && op == Add && left.members().iter().any(|member| matches!(member, Any | List(_)));
    if may_extend {
        *typing.stored = typing.stored.join(&right.item());
    }
    let is_whole_power = matches!(known(typing.ir, rhs), Some(PyValue::Int(0..)));
    by_member(left, Any, |a| by_member(right, Any, |b| of_members(op, in_place, is_whole_power, a, b)))
}

/// The same for two types that are no unions. `is_whole_power` says that `b` is a constant int that is not negative.
fn of_members(op: BinaryOp, in_place: bool, is_whole_power: bool, a: &PyType, b: &PyType) -> Option<PyType> {
    Some(match (op, a, b) {
        (_, Class(_), _) | (_, _, Class(_)) => Any,
        (BitAnd | BitOr | BitXor, Bool, Bool) => Bool,
        (Div, Bool | Int, Bool | Int) => Float,
        (Pow, Bool | Int, Int) if !is_whole_power => Int.join(&Float),
        (MatMult, ..) => return None,
        (_, Bool | Int, Bool | Int) => Int,
        (Add | Sub | Mult | Div | FloorDiv | Mod | Pow, Bool | Int | Float, Bool | Int | Float) => Float,
        (Add, List(_), List(_) | Tuple(..) | Str | PyType::Range) if in_place => a.clone(),
        (Add, List(_), List(_)) | (Add, Str, Str) => a.join(b),
        // The type does not tell a range from an `ilist.range`.
        (Add, List(_) | PyType::Range, List(_) | PyType::Range) => PyType::list(a.item().join(&b.item())),
        (Add, Tuple(first, rest), Tuple(second, more)) if **rest == PyType::Bottom => {
            Tuple([&first[..], second].concat().into(), more.clone())
        }
        (Add, Tuple(first, rest), Tuple(..)) => Tuple(first.clone(), rest.join(&b.item()).into()),
        (Mult, tuple @ Tuple(..), Bool | Int) | (Mult, Bool | Int, tuple @ Tuple(..)) => {
            PyType::variadic_tuple(tuple.item())
        }
        (Mult, same @ (List(_) | Str), Bool | Int) | (Mult, Bool | Int, same @ (List(_) | Str)) => same.clone(),
        (Mod, Str, _) => Str,
        _ => return None,
    })
}
