//! `py.assign`: assignments to names and to items.

use super::declare::prelude::*;
use super::sequence::GetItem;
use crate::datum::none;
use crate::fast_path::store;

python_dialect! {
    /// The `py.assign` dialect.
    Assign = "py.assign", statements(Alias, SetItem), folders(ALIAS), tables(LOWERING, TYPES, JULIA)
}

operation! {
    /// `target = name`: the same value under another name.
    #[statement(pure, meaning = |value: Datum| value)]
    Alias(value) {
        /// The new name.
        #[attribute]
        pub target: Text,
    }
}

static ALIAS: StaticFolder<Alias> = folder![
    #[rule(name = "same_value", exact)]
    |x| x
];

operation! {
    /// `object[index] = value`. It gives `None`.
    #[statement(name = "setitem", format = "$object[$index] = $value : type($object), type($index), type($value) -> type($result)")]
    #[statement(meaning = Self::meaning)]
    SetItem: |this| [this.object, this.index, this.value], {
        /// The list.
        #[operand(PyType)]
        pub object: Value,
        /// An int or a slice.
        #[operand(PyType)]
        pub index: Value,
        /// What is stored.
        #[operand(PyType)]
        pub value: Value,
    }
}

impl SetItem {
    #[inline(always)]
    fn meaning(&self, operands: Borrowed<'_>) -> impl Output + use<> {
        if let Some((list, index)) = list_and_index(operands)
            && let Some(value) = operands.get(2)
            && store(&mut list.write(), index, value)
        {
            return Either::Left(none());
        }
        Either::Right(SlowPath(Self::in_general))
    }

    fn in_general(operands: Borrowed<'_>) -> Outcome<Datum> {
        on_values(operands, |[object, index, value]| {
            object.set_item(&index, &value)?;
            Ok(PyValue::None)
        })
    }
}

/// `target op= operand`. A list on the left is changed if `in_place`, and is otherwise replaced by a new one.
pub(super) fn augmented(
    lowering: &mut Lowering<'_>,
    target: &Expr,
    op: crate::BinaryOp,
    operand: &Expr,
    in_place: bool,
) -> Result<(), Error> {
    // The list and the index are evaluated once.
    let place = if let ExprKind::Subscript(object, index) = &target.kind {
        Some((lowering.expr(object)?, lowering.expr(index)?))
    } else {
        None
    };
    let old = match place {
        Some((object, index)) => lowering.emit(GetItem::new(object, index))?,
        None => lowering.expr(target)?,
    };
    let operand = lowering.expr(operand)?;
    let new = lowering.emit(super::binop::draft(op, old, operand, in_place))?;
    if let Some((object, index)) = place {
        lowering.insert(SetItem::new(object, index, new))?;
        Ok(())
    } else {
        lowering.assign(target, new)
    }
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.statement(|lowering, stmt| match &stmt.kind {
        // `a, b = b, a` needs no tuple.
        StmtKind::Assign(targets, Expr { kind: ExprKind::Tuple(sources), .. })
            if let [Expr { kind: ExprKind::Tuple(targets), .. }] = &targets[..]
                && targets.len() == sources.len()
                && !sources.iter().any(|source| matches!(source.kind, ExprKind::Starred(_))) =>
        {
            let values = lowering.exprs(sources)?;
            for (target, value) in targets.iter().zip(values) {
                lowering.assign(target, value)?;
            }
            Ok(true)
        }
        StmtKind::Assign(targets, source) => {
            let mut value = lowering.expr(source)?;
            if let ([Expr { kind: ExprKind::Name(target), .. }], ExprKind::Name(_)) = (&targets[..], &source.kind) {
                value = lowering.emit(Alias::new(value, target[..].into()))?;
            }
            for target in targets {
                lowering.assign(target, value)?;
            }
            Ok(true)
        }
        StmtKind::Delete(targets) if targets.iter().all(|target| matches!(target.kind, ExprKind::Subscript(..))) => {
            for target in targets {
                let ExprKind::Subscript(object, index) = &target.kind else { continue };
                let operands = lowering.exprs([&**object, index])?;
                lowering.builtin("_delete", operands)?;
            }
            Ok(true)
        }
        StmtKind::AugmentedAssign(target, op, operand) => {
            augmented(lowering, target, *op, operand, true)?;
            Ok(true)
        }
        _ => Ok(false),
    });
    table.expression(|lowering, expr| {
        let ExprKind::Named(parts) = &expr.kind else { return Ok(None) };
        let [target, source] = &**parts;
        let value = lowering.expr(source)?;
        lowering.assign(target, value)?;
        Ok(Some(value))
    });
    table.target(|lowering, target, value| match &target.kind {
        ExprKind::Name(name) => {
            lowering.store(name, value)?;
            Ok(true)
        }
        ExprKind::Subscript(object, index) => {
            let object = lowering.expr(object)?;
            let index = lowering.expr(index)?;
            lowering.insert(SetItem::new(object, index, value))?;
            Ok(true)
        }
        _ => Ok(false),
    });
});

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |_: &Alias, typing| Some(typing.operands[0].clone()));
    infer::result(table, |_: &SetItem, typing| {
        let [object, index, value] = typing.operands else { return None };
        let stored = by_member(index, value.join(&value.item()), |index| match index {
            PyType::Bool | PyType::Int => Some(value.clone()),
            PyType::Slice => Some(value.item()),
            _ => None,
        });
        *typing.stored = typing.stored.join(&stored?);
        PyType::None.instantiate(&[PyType::list(PyType::Any)], std::slice::from_ref(object))
    });
});

static JULIA: Emitters = Emitters::new(|table| {
    table.call::<Alias>("");
    table.call::<SetItem>("Py.setitem");
});
