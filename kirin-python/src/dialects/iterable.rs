//! `py.iterable`: `for` and `range`.

use super::declare::prelude::*;

python_dialect! {
    /// The `py.iterable` dialect.
    Iterable = "py.iterable", statements(Range, Iter, Next), tables(LOWERING, TYPES, JULIA)
}

operation! {
    /// `range(stop)`, `range(start, stop)` or `range(start, stop, step)`.
    #[statement(traits(PythonCall("range")), meaning = |meaning::Variadic(bounds): meaning::Variadic<PyValue>| -> Outcome { Ok(PyValue::range(&bounds)?) })]
    #[statement(pure_if = |this, lookup| matches!(this.items.len(), 1 | 2) && this.items.iter().all(|&bound| is::<Integral>(lookup, bound)))]
    Range(..items)
}

operation! {
    /// What a `for` walks through: its operand, or the characters of a str.
    #[statement(meaning = |value: PyValue| -> Outcome { Ok(value.iterable()?) })]
    #[statement(pure_if = |this, lookup| kinds::all(lookup.ty(this.value), |ty| matches!(ty, PyType::Range | PyType::Tuple(..) | PyType::List(_))))]
    Iter(value)
}

/// One step of a `for`. A list is read afresh each time, so what the loop appends is seen.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$sequence[$position] : type($sequence), type($position) -> type($item), type($next)")]
#[statement(meaning = |sequence: PyValue, position: PyValue| {
    let PyValue::Int(position) = position else { return Err(Fault::unsupported("a position must be an int")) };
    let item = sequence.item_at(position);
    Ok((item.is_some(), Datum::from(item), Datum::from(PyValue::Int(position.saturating_add(1)))))
})]
pub struct Next {
    /// What an [`Iter`] gave.
    #[operand(PyType)]
    pub sequence: Value,
    /// How many items have been taken.
    #[operand(PyType)]
    pub position: Value,
    /// Whether there was another.
    #[result(= Type::I1)]
    pub has_item: Value,
    /// That item; poison if there was none.
    #[result(= PyType::Any)]
    pub item: Value,
    /// The position after it.
    #[result(= PyType::Int)]
    pub next: Value,
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.statement(|lowering, stmt| {
        let StmtKind::For(target, iterable, body, otherwise) = &stmt.kind else { return Ok(false) };
        let sequence = lowering.expr(iterable).and_then(|iterable| lowering.emit(Iter::new(iterable)))?;
        let start = lowering.constant(&PyValue::Int(0))?;
        lowering.repeat(stmt, (body, otherwise), Some(start), |lowering, position| {
            let results: Vec<Value> =
                lowering.insert(Next::new(sequence, position.unwrap_or(start)))?.results().collect();
            let done = lowering.fork_on(results[0], true, None)?;
            lowering.assign(target, results[1]).map(|()| (done, Some(results[2])))
        })?;
        Ok(true)
    });
});

/// The type of the items of `iterable`; `None` if it is not iterable.
pub(super) fn items(iterable: &PyType) -> Option<PyType> {
    by_member(iterable, PyType::Any, |member| {
        matches!(member, PyType::Str | PyType::Range | PyType::Tuple(..) | PyType::List(_)).then(|| member.item())
    })
}

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |_: &Range, typing| {
        let parameters = vec![PyType::Int.join(&PyType::Bool); typing.operands.len()];
        PyType::Range.instantiate(&parameters, typing.operands).filter(|_| matches!(parameters.len(), 1..=3))
    });
    infer::result(table, |_: &Iter, typing| {
        by_member(&typing.operands[0], PyType::Any, |member| {
            items(member).map(|item| if *member == PyType::Str { PyType::variadic_tuple(item) } else { member.clone() })
        })
    });
    infer::results(table, |_: &Next, typing| Some([PyType::Any, typing.operands[0].item(), PyType::Int]));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.call::<Range>("Py.range");
    table.call::<Iter>("Py.iter");
    table.call::<Next>("Py.next");
});
