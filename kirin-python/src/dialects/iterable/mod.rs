//! `py.iterable`: `for` and `range`, comprehensions, and the built-ins that loop.

mod consumers;
pub(super) mod ilist;
mod operands;
mod ordering;
mod source;

use super::declare::prelude::*;
use crate::datum;
use crate::primitives::Tuple;
use crate::value::{Items, ListStorage};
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
    #[statement(meaning = Self::meaning)]
    #[statement(pure_if = |this, lookup| kinds::all(lookup.ty(this.value), |ty| matches!(ty, PyType::Range | PyType::Tuple(..) | PyType::List(_))))]
    Iter(value)
}

impl Iter {
    fn meaning(&self, operands: Borrowed<'_>) -> Outcome<Datum> {
        // These are walked as they are, and need no new object.
        if let Some(sequence) = operands.get(0)
            && let Some(datum::Literal(PyValue::Range(_) | PyValue::Tuple(_))) = sequence.downcast_ref()
        {
            return Ok(sequence.clone());
        }
        on_values(operands, |[value]| value.iterable())
    }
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

impl Next {
    #[inline(always)]
    fn meaning(&self, operands: Borrowed<'_>) -> impl Output + use<> {
        if let Some(sequence) = operands.get(0)
            && let Some(position) = operands.get(1).and_then(Datum::as_i64)
        {
            // Where there is an item, `position` is below a length, and the next one fits.
            match sequence.downcast_ref() {
                Some(datum::Literal(PyValue::Range(range))) if let Some(item) = range.small_item_at(position) => {
                    return Either::Left(Either::Left((true, Scalar::Int(item), Scalar::Int(position + 1))));
                }
                None if let Some(item) = scalar_in_list(sequence, position) => {
                    return Either::Left(Either::Right((true, item, Scalar::Int(position + 1))));
                }
                _ => {}
            }
        }
        Either::Right(SlowPath(Self::in_general))
    }

    fn in_general(operands: Borrowed<'_>) -> Outcome<(Option<bool>, Datum, Option<Scalar>)> {
        if has_poison(operands) {
            return Ok((None, Datum::Poison, None));
        }
        let (Some(sequence), Some(position)) = (operands.get(0), operands.get(1).and_then(Datum::as_i64)) else {
            return Err(Fault::unsupported("a position must be an int"));
        };
        let item = match sequence.downcast_ref() {
            Some(datum::Literal(value)) => value.item_at(position),
            None => PyValue::from_datum(sequence).and_then(|list| list.item_at(position)),
        };
        Ok((Some(item.is_some()), item.unwrap_or(PyValue::None).into(), Some(Scalar::Int(position.saturating_add(1)))))
    }
}

#[inline(never)]
fn scalar_in_list(list: &Datum, position: i64) -> Option<Scalar> {
    let position = usize::try_from(position).ok()?;
    match &*ListStorage::of(list)?.read() {
        Items::Ints(ints) => ints.get(position).copied().map(Scalar::Int),
        Items::Floats(floats) => floats.get(position).copied().map(Scalar::Float),
        Items::Bools(bits) => bits.get(position).copied().map(Scalar::Bool),
        Items::Values(values) => Scalar::of_value(values.get(position)?),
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
