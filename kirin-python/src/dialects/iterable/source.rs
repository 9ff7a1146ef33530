//! What a loop takes its items from. `enumerate`, `zip`, `map`, `filter`, `reversed` and generator expressions are never
//! values: each becomes part of the loop that uses it, so it is as lazy as in CPython.

use kirin_core::Result;

use super::operands::{Callee, Operands};
use super::{Iter, Next};
use crate::dialects::binop::{Add, Sub};
use crate::dialects::declare::prelude::*;
use crate::dialects::sequence::{Append, Len, List, ToList};
use crate::lower::{Exit, Local};
use crate::primitives::Tuple;
use crate::syntax::{Arguments, Comprehension};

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

pub(super) enum Source<'e> {
    Items(Value),
    /// With the position of the last item.
    Reversed(Value, Value),
    /// With the first count.
    Counted(Box<Self>, Value),
    /// Without a function it gives tuples.
    Mapped(Option<Callee<'e>>, Vec<Self>),
    Filtered(Callee<'e>, Box<Self>),
    /// With the source of its first `for`, and its variables.
    Generated(&'e Comprehension, Box<Self>, Vec<(String, Local)>),
}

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
        Ok(Self::Reversed(sequence, lowering.emit(Sub::new(length, one))?))
    }

    pub fn generated(lowering: &mut Lowering<'_>, parts: &'e Comprehension) -> Result<Self> {
        let first = Self::open(lowering, &parts.clauses[0].1)?;
        let mut variables = Vec::new();
        for (name, is_captured) in &parts.variables {
            let is_cell = *is_captured && !lowering.captures_by_value();
            variables.push((name.clone(), lowering.variable(None, is_cell)?));
        }
        Ok(Self::Generated(parts, first.into(), variables))
    }

    fn of_call(lowering: &mut Lowering<'_>, name: &str, given: &'e Arguments) -> Result<Self> {
        Ok(match (name, &given.positional[..], &given.keywords[..]) {
            ("enumerate", ..) => {
                let operands = Operands::evaluate(lowering, name, "iterable, start=", given)?;
                let start = operands.value_or(lowering, 0.into())?;
                let start = lowering.builtin("_index", [start])?;
                Self::Counted(Self::open_in_step(lowering, name, operands.items)?.into(), start)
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

    fn skips(&self) -> bool {
        match self {
            Self::Filtered(..) => true,
            Self::Generated(parts, first, _) => {
                parts.clauses.len() > 1 || !parts.clauses[0].2.is_empty() || first.skips()
            }
            Self::Mapped(_, all) => all.iter().any(Self::skips),
            Self::Items(_) | Self::Reversed(..) | Self::Counted(..) => false,
        }
    }

    /// The item at `position` of the innermost loop, and the ways on which there is none.
    pub fn take(&self, lowering: &mut Lowering<'_>, position: Value) -> Result<(Value, Vec<Exit>)> {
        let next = |lowering: &mut Lowering<'_>, sequence, at| {
            let results: Vec<Value> = lowering.insert(Next::new(sequence, at))?.results().collect();
            Ok::<_, Error>((results[1], vec![lowering.fork_on(results[0], true, None)?], results[2]))
        };
        match self {
            &Self::Items(sequence) => next(lowering, sequence, position).map(|(item, done, after)| {
                lowering.advance(after);
                (item, done)
            }),
            &Self::Reversed(sequence, last) => {
                let (at, one) = (lowering.emit(Sub::new(last, position))?, lowering.constant(&1.into())?);
                let after = lowering.emit(Add::new(position, one))?;
                lowering.advance(after);
                next(lowering, sequence, at).map(|(item, done, _)| (item, done))
            }
            Self::Counted(items, start) => {
                let (item, done) = items.take(lowering, position)?;
                let count = lowering.emit(Add::new(position, *start))?;
                Ok((lowering.emit(Tuple::new([count, item]))?, done))
            }
            Self::Mapped(function, all) => {
                let (items, done): (Vec<Value>, Vec<Vec<Exit>>) =
                    all.iter().map(|source| source.take(lowering, position)).collect::<Result<_>>()?;
                let item = if let Some(function) = function {
                    function.call(lowering, &items)
                } else {
                    lowering.emit(Tuple::new(items))
                };
                Ok((item?, done.into_iter().flatten().collect()))
            }
            Self::Filtered(test, items) => {
                let (item, done) = items.take(lowering, position)?;
                let tested = test.call(lowering, &[item])?;
                lowering.skip_unless(tested).map(|()| (item, done))
            }
            Self::Generated(parts, _, _) if parts.clauses.len() > 1 => {
                Err(lowering.error("a generator expression with two `for`s is not supported here; make it a list"))
            }
            Self::Generated(parts, first, variables) => {
                let (item, done) = first.take(lowering, position)?;
                let hidden = lowering.declare(variables.clone());
                admit(lowering, &parts.clauses[0], item)?;
                lowering.expr(&parts.item).inspect(|_| lowering.release(hidden)).map(|item| (item, done))
            }
        }
    }

    /// Writes loops that run `body` on each item. It may assign the variables `carried`.
    pub fn each(
        &self,
        lowering: &mut Lowering<'_>,
        carried: &[&str],
        body: &mut dyn FnMut(&mut Lowering<'_>, Value) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Generated(parts, first, variables) if parts.clauses.len() > 1 => {
                first.each(lowering, carried, &mut |lowering, item| {
                    let hidden = lowering.declare(variables.clone());
                    nest(lowering, parts, 0, item, carried, body).map(|()| lowering.release(hidden))
                })
            }
            _ => {
                let start = lowering.constant(&0.into())?;
                let trip = |lowering: &mut Lowering<'_>, position: Option<Value>| {
                    let (item, done) = self.take(lowering, position.unwrap_or(start))?;
                    body(lowering, item).map(|()| done)
                };
                lowering.cycle(carried.iter().copied(), Some(start), trip).map(drop)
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
        let hidden = lowering.declare([(TOTAL.to_owned(), Local::holding(start))]);
        self.each(lowering, &[TOTAL], &mut |lowering, item| {
            let total = lowering.load(TOTAL)?;
            let total = step(lowering, total, item)?;
            lowering.store(TOTAL, total)
        })?;
        let total = lowering.load(TOTAL)?;
        lowering.release(hidden);
        Ok(total)
    }

    pub fn append_to(&self, lowering: &mut Lowering<'_>, list: Value) -> Result<()> {
        self.each(lowering, &[], &mut |lowering, item| lowering.insert(Append::new(list, item)).map(drop))
    }

    /// A new list of the items.
    pub fn collect(&self, lowering: &mut Lowering<'_>) -> Result<Value> {
        let list = lowering.emit(List::new(None::<Value>))?;
        self.append_to(lowering, list)?;
        Ok(list)
    }
}

fn admit(lowering: &mut Lowering<'_>, (target, _, tests): &(Expr, Expr, Vec<Expr>), item: Value) -> Result<()> {
    lowering.assign(target, item)?;
    tests.iter().try_for_each(|test| lowering.expr(test).and_then(|tested| lowering.skip_unless(tested)))
}

/// What follows the clause at `index`, which has just given `item`.
fn nest(
    lowering: &mut Lowering<'_>,
    parts: &Comprehension,
    index: usize,
    item: Value,
    carried: &[&str],
    body: &mut dyn FnMut(&mut Lowering<'_>, Value) -> Result<()>,
) -> Result<()> {
    admit(lowering, &parts.clauses[index], item)?;
    match parts.clauses.get(index + 1) {
        Some((_, iterable, _)) => Source::open(lowering, iterable)?
            .each(lowering, carried, &mut |lowering, item| nest(lowering, parts, index + 1, item, carried, body)),
        None => lowering.expr(&parts.item).and_then(|item| body(lowering, item)),
    }
}
