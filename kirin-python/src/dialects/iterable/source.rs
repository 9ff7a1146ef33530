//! What a loop takes its items from. `enumerate`, `zip`, `map`, `filter`, `reversed` and generator expressions are
//! never values: each becomes part of the loop that uses it, so it is as lazy as in CPython.
//!
//! This is loop fusion. A tree of [`Source`]s shares one induction variable, the position. Each emits the code that
//! takes its item at that position, with a branch out of the loop where it has none. A filter skips by continuing the
//! loop, which would put `zip` and `enumerate` out of step, so it is refused inside them.

use kirin_core::Result;

use super::operands::{Callee, Operands};
use super::{Iter, Next};
use crate::dialects::binop::{Add, Sub};
use crate::dialects::declare::prelude::*;
use crate::dialects::sequence::{Append, Len, List, ToList};
use crate::lower::{Exit, Local};
use crate::primitives::Tuple;
use crate::syntax::{Arguments, Clause, Comprehension};

const LAZY: [&str; 5] = ["enumerate", "zip", "map", "filter", "reversed"];

/// No variable of a kernel has this name.
const TOTAL: &str = "<total>";

/// An argument that has been evaluated, and is yet to be looped over.
pub(super) enum Iterable<'e> {
    Lazy(Source<'e>),
    /// A value, which the arguments after it may still change.
    Plain(Value),
}

impl<'e> Iterable<'e> {
    /// Evaluates what CPython does before the first item is asked for.
    pub fn evaluate(lowering: &mut Lowering<'_>, expr: &'e Expr) -> Result<Self> {
        match &expr.kind {
            ExprKind::Generator(parts) => Source::generated(lowering, parts).map(Self::Lazy),
            ExprKind::Call(function, given) if is_lazy(lowering, expr) => {
                let name = lowering.path(function).unwrap_or_default();
                Source::of_call(lowering, &name, given).map(Self::Lazy)
            }
            // Nothing else can see this list, and a tuple's length is known.
            ExprKind::List(items) => {
                let tuple = Expr { kind: ExprKind::Tuple(items.clone()), location: expr.location.clone() };
                lowering.expr(&tuple).map(Self::Plain)
            }
            _ => lowering.expr(expr).map(Self::Plain),
        }
    }

    pub fn open(self, lowering: &mut Lowering<'_>) -> Result<Source<'e>> {
        match self {
            Self::Lazy(source) => Ok(source),
            Self::Plain(value) => lowering.emit(Iter::new(value)).map(Source::Items),
        }
    }

    /// A new list of the items.
    pub fn into_list(self, lowering: &mut Lowering<'_>) -> Result<Value> {
        match self {
            Self::Lazy(source) => source.collect(lowering),
            Self::Plain(value) => lowering.emit(ToList::new(value)),
        }
    }
}

/// An iterator that has been set up, and that a loop can take items from.
pub(super) enum Source<'e> {
    /// What an [`Iter`] gave.
    Items(Value),
    /// `reversed(sequence)`, whose last item is at the position `last`.
    Reversed { sequence: Value, last: Value },
    /// `enumerate(items, start)`.
    Enumerated { items: Box<Self>, start: Value },
    /// `map(function, ..)`, or without a function `zip(..)`.
    Mapped(Option<Callee<'e>>, Vec<Self>),
    /// `filter(test, items)`.
    Filtered(Callee<'e>, Box<Self>),
    /// A generator expression, with the source of its first `for`.
    Generated { parts: &'e Comprehension, first: Box<Self>, variables: Vec<(String, Local)> },
}

/// One step of a [`Source`].
pub(super) struct Taken {
    pub item: Value,
    /// The paths on which there was no item.
    pub exhausted: Vec<Exit>,
}

/// Whether `expr` makes an iterator.
pub(crate) fn is_lazy(lowering: &Lowering<'_>, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(function, _) => {
            lowering.path(function).is_some_and(|path| LAZY.contains(&&*path) && !lowering.is_statement(&path))
        }
        kind => matches!(kind, ExprKind::Generator(_)),
    }
}

impl<'e> Source<'e> {
    pub fn open(lowering: &mut Lowering<'_>, expr: &'e Expr) -> Result<Self> {
        Iterable::evaluate(lowering, expr)?.open(lowering)
    }

    /// The items of `sequence`, from the last to the first.
    pub fn reversed(lowering: &mut Lowering<'_>, sequence: Value) -> Result<Self> {
        let sequence = lowering.emit(Iter::new(sequence))?;
        let length = lowering.emit(Len::new(sequence))?;
        let one = lowering.constant(&1.into())?;
        Ok(Self::Reversed { sequence, last: lowering.emit(Sub::new(length, one))? })
    }

    pub fn generated(lowering: &mut Lowering<'_>, parts: &'e Comprehension) -> Result<Self> {
        let first = Self::open(lowering, &parts.clauses[0].iterable)?;
        let mut variables = Vec::new();
        for variable in &parts.variables {
            let is_cell = variable.is_captured && !lowering.captures_by_value();
            variables.push((variable.name.clone(), lowering.variable(None, is_cell)?));
        }
        Ok(Self::Generated { parts, first: first.into(), variables })
    }

    fn of_call(lowering: &mut Lowering<'_>, name: &str, given: &'e Arguments) -> Result<Self> {
        Ok(match (name, &given.positional[..], &given.keywords[..]) {
            ("enumerate", ..) => {
                let operands = Operands::evaluate(lowering, name, "iterable, start=", given)?;
                let start = operands.value_or(lowering, 0.into())?;
                let start = lowering.builtin("_index", [start])?;
                Self::Enumerated { items: Self::open_in_step(lowering, name, operands.items)?.into(), start }
            }
            ("reversed", [sequence], []) => {
                let sequence = lowering.expr(sequence)?;
                Self::reversed(lowering, sequence)?
            }
            ("zip", all @ [_, ..], []) => Self::Mapped(None, Self::open_all_in_step(lowering, name, all)?),
            ("zip", all @ [_, ..], [(strict, Expr { kind: ExprKind::Constant(PyValue::Bool(false)), .. })])
                if strict == "strict" =>
            {
                Self::Mapped(None, Self::open_all_in_step(lowering, name, all)?)
            }
            ("map", [function, only], []) => {
                Self::Mapped(Some(Callee::of(lowering, function)?), vec![Self::open(lowering, only)?])
            }
            ("map", [function, all @ ..], []) if !all.is_empty() => {
                Self::Mapped(Some(Callee::of(lowering, function)?), Self::open_all_in_step(lowering, name, all)?)
            }
            ("filter", [test, items], []) => {
                Self::Filtered(Callee::optional(lowering, test)?, Self::open(lowering, items)?.into())
            }
            _ => return Err(lowering.error(format!("`{name}` with these arguments is not supported"))),
        })
    }

    /// Opens an argument of `name`. It shares its position with a count or with other sources, so it may not skip.
    fn open_in_step(lowering: &mut Lowering<'_>, name: &str, items: Iterable<'e>) -> Result<Self> {
        let source = items.open(lowering)?;
        if source.skips() {
            let message = format!("a filter or a second `for` inside `{name}` is not supported; make it a list");
            return Err(lowering.error(message));
        }
        Ok(source)
    }

    fn open_all_in_step(lowering: &mut Lowering<'_>, name: &str, exprs: &'e [Expr]) -> Result<Vec<Self>> {
        let all: Vec<Iterable<'e>> =
            exprs.iter().map(|expr| Iterable::evaluate(lowering, expr)).collect::<Result<_>>()?;
        all.into_iter().map(|items| Self::open_in_step(lowering, name, items)).collect()
    }

    /// Whether its items may get out of step with the position.
    fn skips(&self) -> bool {
        match self {
            Self::Filtered(..) => true,
            Self::Generated { parts, first, .. } => {
                parts.clauses.len() > 1 || !parts.clauses[0].tests.is_empty() || first.skips()
            }
            Self::Mapped(_, all) => all.iter().any(Self::skips),
            Self::Items(_) | Self::Reversed { .. } | Self::Enumerated { .. } => false,
        }
    }

    /// Emits the code that takes the item at `position`, and advances the innermost loop.
    pub fn take(&self, lowering: &mut Lowering<'_>, position: Value) -> Result<Taken> {
        match self {
            &Self::Items(sequence) => {
                let (taken, next_position) = take_at(lowering, sequence, position)?;
                lowering.advance(next_position);
                Ok(taken)
            }
            &Self::Reversed { sequence, last } => {
                let index = lowering.emit(Sub::new(last, position))?;
                let one = lowering.constant(&1.into())?;
                let next_position = lowering.emit(Add::new(position, one))?;
                lowering.advance(next_position);
                let (taken, _) = take_at(lowering, sequence, index)?;
                Ok(taken)
            }
            Self::Enumerated { items, start } => {
                let Taken { item, exhausted } = items.take(lowering, position)?;
                let count = lowering.emit(Add::new(position, *start))?;
                Ok(Taken { item: lowering.emit(Tuple::new([count, item]))?, exhausted })
            }
            Self::Mapped(function, sources) => {
                let mut items = Vec::new();
                let mut exhausted = Vec::new();
                for source in sources {
                    let taken = source.take(lowering, position)?;
                    items.push(taken.item);
                    exhausted.extend(taken.exhausted);
                }
                let item = match function {
                    Some(function) => function.call(lowering, &items)?,
                    None => lowering.emit(Tuple::new(items))?,
                };
                Ok(Taken { item, exhausted })
            }
            Self::Filtered(test, items) => {
                let taken = items.take(lowering, position)?;
                let tested = test.call(lowering, &[taken.item])?;
                lowering.skip_unless(tested)?;
                Ok(taken)
            }
            Self::Generated { parts, .. } if parts.clauses.len() > 1 => {
                Err(lowering.error("a generator expression with two `for`s is not supported here; make it a list"))
            }
            Self::Generated { parts, first, variables } => {
                let Taken { item, exhausted } = first.take(lowering, position)?;
                let shadowed = lowering.declare(variables.clone());
                bind_and_filter(lowering, &parts.clauses[0], item)?;
                let item = lowering.expr(&parts.item)?;
                lowering.release(shadowed);
                Ok(Taken { item, exhausted })
            }
        }
    }

    /// Emits loops that run `body` on each item. It may assign the variables `carried`.
    pub fn loop_over(
        &self,
        lowering: &mut Lowering<'_>,
        carried: &[&str],
        body: &mut dyn FnMut(&mut Lowering<'_>, Value) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Generated { parts, first, variables } if parts.clauses.len() > 1 => {
                first.loop_over(lowering, carried, &mut |lowering, item| {
                    let shadowed = lowering.declare(variables.clone());
                    nest(lowering, parts, 0, item, carried, body)?;
                    lowering.release(shadowed);
                    Ok(())
                })
            }
            _ => {
                let start = lowering.constant(&0.into())?;
                lowering.emit_loop(carried.iter().copied(), Some(start), |lowering, position| {
                    let Taken { item, exhausted } = self.take(lowering, position.unwrap_or(start))?;
                    body(lowering, item)?;
                    Ok(exhausted)
                })?;
                Ok(())
            }
        }
    }

    /// What `step` makes of `start` and the first item, then of that and the second, and so on.
    pub fn fold(
        &self,
        lowering: &mut Lowering<'_>,
        start: Value,
        step: impl Fn(&mut Lowering<'_>, Value, Value) -> Result<Value>,
    ) -> Result<Value> {
        let shadowed = lowering.declare([(TOTAL.to_owned(), Local::holding(start))]);
        self.loop_over(lowering, &[TOTAL], &mut |lowering, item| {
            let total = lowering.load(TOTAL)?;
            let total = step(lowering, total, item)?;
            lowering.store(TOTAL, total)
        })?;
        let total = lowering.load(TOTAL)?;
        lowering.release(shadowed);
        Ok(total)
    }

    pub fn append_to(&self, lowering: &mut Lowering<'_>, list: Value) -> Result<()> {
        self.loop_over(lowering, &[], &mut |lowering, item| {
            lowering.insert(Append::new(list, item))?;
            Ok(())
        })
    }

    /// A new list of the items.
    pub fn collect(&self, lowering: &mut Lowering<'_>) -> Result<Value> {
        let list = lowering.emit(List::new(None::<Value>))?;
        self.append_to(lowering, list)?;
        Ok(list)
    }
}

/// Emits a [`Next`], and continues where it has an item. Also gives the position after `position`.
fn take_at(lowering: &mut Lowering<'_>, sequence: Value, position: Value) -> Result<(Taken, Value)> {
    let results: Vec<Value> = lowering.insert(Next::new(sequence, position))?.results().collect();
    let has_item = results[0];
    let item = results[1];
    let next_position = results[2];
    let exhausted = vec![lowering.fork_on(has_item, true, None)?];
    Ok((Taken { item, exhausted }, next_position))
}

/// Assigns `item` to the target of `clause`, and continues the loop unless all its tests hold.
fn bind_and_filter(lowering: &mut Lowering<'_>, clause: &Clause, item: Value) -> Result<()> {
    lowering.assign(&clause.target, item)?;
    for test in &clause.tests {
        let tested = lowering.expr(test)?;
        lowering.skip_unless(tested)?;
    }
    Ok(())
}

/// Emits the loops inside that of the clause at `index`, which has just given `item`; and `body` in the innermost.
fn nest(
    lowering: &mut Lowering<'_>,
    parts: &Comprehension,
    index: usize,
    item: Value,
    carried: &[&str],
    body: &mut dyn FnMut(&mut Lowering<'_>, Value) -> Result<()>,
) -> Result<()> {
    bind_and_filter(lowering, &parts.clauses[index], item)?;
    let Some(inner) = parts.clauses.get(index + 1) else {
        let result = lowering.expr(&parts.item)?;
        return body(lowering, result);
    };
    let source = Source::open(lowering, &inner.iterable)?;
    source.loop_over(lowering, carried, &mut |lowering, item| nest(lowering, parts, index + 1, item, carried, body))
}
