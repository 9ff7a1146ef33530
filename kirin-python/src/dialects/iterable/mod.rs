//! `py.iterable`: `for` and `range`, comprehensions, and the built-ins that loop.

mod consumers;
pub(super) mod ilist;
mod operands;
mod ordering;
mod source;

use super::declare::prelude::*;
use crate::primitives::Tuple;
pub(super) use source::is_lazy;
use source::{Source, Taken};

python_dialect! {
    /// The `py.iterable` dialect.
    Iterable = "py.iterable", statements(Range, Iter, Next), folders(ITER, NEXT), tables(LOWERING, TYPES, JULIA)
}

operation! {
    /// `range(stop)`, `range(start, stop)` or `range(start, stop, step)`.
    #[statement(traits(PythonCall("range")), meaning = Self::meaning)]
    #[statement(pure_if = |this, lookup| matches!(this.items.len(), 1 | 2) && this.items.iter().all(|&bound| is::<Integral>(lookup, bound)))]
    #[statement(format = "($items : type($items))? attr-dict -> type($result)")]
    Range: |this| this.items, {
        /// The operands.
        #[operand(PyType)]
        pub items: Vec<Value>,
        /// Whether it is Python Kirin's `ilist.range`, which is added and printed as a list.
        #[attribute(unit)]
        pub ilist: bool,
    }
}

impl Range {
    fn meaning(&self, meaning::Variadic(bounds): meaning::Variadic<PyValue>) -> Outcome {
        let range = PyValue::range(&bounds)?;
        Ok(if self.ilist { range.into_ilist() } else { range })
    }
}

operation! {
    /// What a `for` walks through: its operand, or the characters of a str.
    #[statement(meaning = |value: PyValue| -> Outcome { Ok(value.iterable()?) })]
    #[statement(pure_if = |this, lookup| kinds::all(lookup.ty(this.value), |ty| matches!(ty, PyType::Range | PyType::Tuple(..) | PyType::List(_))))]
    Iter(value)
}

static ITER: StaticFolder<Iter> = folder![
    // iter((a, b, ..)) = (a, b, ..)
    #[rule(name = "of_tuple", exact)]
    |tuple @ Tuple(..)| tuple
];

/// One step of a `for`. A list is read afresh each time, so what the loop appends is seen.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$sequence[$position] : type($sequence), type($position) -> type($item), type($next)")]
#[statement(pure_if = |this, lookup| is::<Ints>(lookup, this.position) && known(lookup, this.position).is_some() && is::<Tuples>(lookup, this.sequence))]
#[statement(meaning = Self::meaning)]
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
    /// That item; `None` if there was none.
    #[result(= PyType::Any)]
    pub item: Value,
    /// The position after it.
    #[result(= PyType::Int)]
    pub next: Value,
}

type Poisoned = (Datum, Datum, Datum);

impl Next {
    #[inline(always)]
    fn meaning(&self, operands: Borrowed<'_>) -> Either<(bool, Returned, Int), Outcome<Poisoned>> {
        let sequence = operands.get(0).filter(|sequence| !sequence.is_poison());
        let (Some(sequence), Some(position)) = (sequence, operands.get(1).and_then(Datum::as_i64)) else {
            if has_poison(operands) {
                return Either::Right(Ok((Datum::Poison, Datum::Poison, Datum::Poison)));
            }
            return Either::Right(Err(Fault::unsupported("a position must be an int")));
        };
        let after = Int::new(64, position.saturating_add(1).into());
        let step = |item: Option<&PyValue>| (item.is_some(), returned(item.unwrap_or(&PyValue::None)), after.clone());
        Either::Left(match sequence.downcast_ref() {
            Some(crate::datum::Literal(PyValue::Range(range))) if let Some(item) = range.small_item_at(position) => {
                (true, returned_int(item), after)
            }
            Some(crate::datum::Literal(other)) => step(other.item_at(position).as_ref()),
            _ => step(
                crate::value::ListStorage::of(sequence)
                    .and_then(|list| list.lock().get(usize::try_from(position).ok()?).cloned())
                    .as_ref(),
            ),
        })
    }
}

static NEXT: StaticFolder<Next> = folder![
    // next((x0, x1, ..), i) = (true, xi, i + 1), or (false, None, i + 1) past the end
    #[rule(name = "of_tuple")]
    |tuple @ Tuple(..), Splat(position): Literal| {
        let PyValue::Int(position) = position else { return None };
        let item = usize::try_from(position).ok().and_then(|at| tuple.items.get(at));
        let none = PyValue::None.to_constant()?;
        Some((
            item.is_some(),
            item.map_or(none.into(), |&item| Operand::from(item)),
            answer(position.saturating_add(1)),
        ))
    }
];

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(consumers::lower);
    table.expression(ilist::lower);
    table.statement(|lowering, stmt| {
        let StmtKind::For(target, iterable, body, otherwise) = &stmt.kind else { return Ok(false) };
        let source = Source::open(lowering, iterable)?;
        let start = lowering.constant(&PyValue::Int(0))?;
        lowering.lower_loop(stmt, body, otherwise, Some(start), |lowering, position| {
            let Taken { item, exhausted } = source.take(lowering, position.unwrap_or(start))?;
            lowering.assign(target, item)?;
            Ok(exhausted)
        })?;
        Ok(true)
    });
});

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |_: &Range, typing| {
        let parameters = vec![PyType::Int.join(&PyType::Bool); typing.operands.len()];
        if !(1..=3).contains(&parameters.len()) {
            return None;
        }
        PyType::Range.instantiate(&parameters, typing.operands)
    });
    infer::result(table, |_: &Iter, typing| {
        by_member(&typing.operands[0], PyType::Any, |member| {
            let item = infer::item_type(member)?;
            Some(match member {
                PyType::Str | PyType::Class(_) => PyType::variadic_tuple(item),
                _ => member.clone(),
            })
        })
    });
    infer::results(table, |_: &Next, typing| Some([PyType::Any, typing.operands[0].item(), PyType::Int]));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.on(|range: &Range, out| Ok(out.call(if range.ilist { "Py.ilist_range" } else { "Py.range" })));
    table.call::<Iter>("Py.iter");
    table.call::<Next>("Py.next");
});
