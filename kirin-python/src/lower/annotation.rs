//! The types that annotations stand for.

use kirin_core::{Error, Result};

use crate::syntax::{Expr, ExprKind};
use crate::{BinaryOp, PyType, PyValue};

/// As in Python's typing rules, `int` admits `bool`, and `float` admits both. Any other name is a user's class.
pub(super) fn read(annotation: &Expr) -> Result<PyType> {
    let unsupported = || Error::new("this annotation is not supported").at(annotation.location.clone());
    let all = |types: &[Expr]| types.iter().map(read).collect::<Result<Vec<_>>>();
    Ok(match &annotation.kind {
        ExprKind::Constant(PyValue::None) => PyType::None,
        ExprKind::Binary(left, BinaryOp::BitOr, right) => PyType::union([read(left)?, read(right)?]),
        ExprKind::Name(name) => match &name[..] {
            "Any" | "object" => PyType::Any,
            "bool" => PyType::Bool,
            "int" => PyType::union([PyType::Int, PyType::Bool]),
            "float" => PyType::union([PyType::Float, PyType::Int, PyType::Bool]),
            "str" => PyType::Str,
            "range" => PyType::Range,
            "slice" => PyType::Slice,
            "list" | "List" => PyType::list(PyType::Any),
            "tuple" | "Tuple" => PyType::variadic_tuple(PyType::Any),
            _ => PyType::class(name),
        },
        ExprKind::Subscript(generic, inner) => {
            let ExprKind::Name(name) = &generic.kind else { return Err(unsupported()) };
            match (
                &name[..],
                if let ExprKind::Tuple(parts) = &inner.kind { &parts[..] } else { std::slice::from_ref(&**inner) },
            ) {
                ("list" | "List", [item]) => PyType::list(read(item)?),
                ("tuple" | "Tuple", [item, Expr { kind: ExprKind::Ellipsis, .. }]) => {
                    PyType::variadic_tuple(read(item)?)
                }
                ("tuple" | "Tuple", items) => PyType::tuple(all(items)?),
                ("Optional", [only]) => PyType::union([read(only)?, PyType::None]),
                ("Union", members) => PyType::union(all(members)?),
                _ => return Err(unsupported()),
            }
        }
        _ => return Err(unsupported()),
    })
}
