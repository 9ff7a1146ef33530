//! The types that annotations stand for, where they are checked.

use super::Lowering;
use super::vocabulary::is_for_annotations;
use crate::syntax::{Expr, ExprKind};
use crate::{BinaryOp, PyType, PyValue};

/// As in Python's typing rules, `int` admits `bool`, and `float` admits both. A name that stands for nothing else is a
/// user's class. What is not understood admits all.
pub(super) fn read(lowering: &Lowering<'_>, annotation: &Expr) -> PyType {
    let all = |types: &[Expr]| types.iter().map(|inner| read(lowering, inner)).collect::<Vec<_>>();
    let (head, parts) = match &annotation.kind {
        ExprKind::Constant(PyValue::None) => return PyType::None,
        ExprKind::Binary(left, BinaryOp::BitOr, right) => {
            return PyType::union([left, right].map(|side| read(lowering, side)));
        }
        ExprKind::Subscript(head, inner) => match &inner.kind {
            ExprKind::Tuple(parts) => (&**head, Some(&parts[..])),
            _ => (&**head, Some(std::slice::from_ref(&**inner))),
        },
        _ => (annotation, None),
    };
    let Some(path) = lowering.global_path(head) else { return PyType::Any };
    match (path.strip_prefix("typing.").unwrap_or(&path), parts) {
        ("bool", None) => PyType::Bool,
        ("int", None) => PyType::union([PyType::Int, PyType::Bool]),
        ("float", None) => PyType::union([PyType::Float, PyType::Int, PyType::Bool]),
        ("str", None) => PyType::Str,
        ("range", None) => PyType::Range,
        ("slice", None) => PyType::Slice,
        ("list" | "List", None) => PyType::list(PyType::Any),
        ("list" | "List", Some([item])) => PyType::list(read(lowering, item)),
        ("tuple" | "Tuple", None) => PyType::variadic_tuple(PyType::Any),
        ("tuple" | "Tuple", Some([item, Expr { kind: ExprKind::Ellipsis, .. }])) => {
            PyType::variadic_tuple(read(lowering, item))
        }
        ("tuple" | "Tuple", Some(items)) => PyType::tuple(all(items)),
        ("Optional", Some([only])) => PyType::union([read(lowering, only), PyType::None]),
        ("Union", Some(members)) => PyType::union(all(members)),
        (name, None)
            if !is_for_annotations(&path) && !["Any", "object", "Sequence", "Iterable", "Callable"].contains(&name) =>
        {
            PyType::class(name.rsplit('.').next().unwrap_or(name))
        }
        _ => PyType::Any,
    }
}
