//! What a loop takes its items from. `enumerate`, `zip`, `map`, `filter`, `reversed` and generator expressions are never
//! values: each becomes part of the loop that uses it, so it is as lazy as in CPython.

use kirin_core::Result;

use super::{Iter, Next};
use crate::dialects::binop::{Add, Sub};
use crate::dialects::declare::prelude::*;
use crate::dialects::sequence::Len;
use crate::lower::signature::{Parameter, bind};
use crate::lower::{Exit, Local};
use crate::primitives::Tuple;
use crate::syntax::{Arguments, Comprehension};

const LAZY: [&str; 5] = ["enumerate", "zip", "map", "filter", "reversed"];

/// What is called on each item.
pub(super) enum Callee<'e> {
    /// A built-in or a function of the file, which need be no value.
    Named(&'e Expr),
    Value(Value),
}

impl<'e> Callee<'e> {
    pub fn of(lowering: &mut Lowering<'_>, expr: &'e Expr) -> Result<Self> {
        if lowering.path(expr).is_some() || lowering.function(expr).is_some() {
            Ok(Self::Named(expr))
        } else {
            lowering.expr(expr).map(Self::Value)
        }
    }

    pub fn call(&self, lowering: &mut Lowering<'_>, arguments: &[Value]) -> Result<Value> {
        let call = |function: Expr, positional| {
            ExprKind::Call(function.into(), Arguments { positional, keywords: Vec::new() })
        };
        match *self {
            Self::Named(function) => lowering.expr_of(arguments, |names| call(function.clone(), names)),
            Self::Value(function) => {
                lowering.expr_of(&[&[function], arguments].concat(), |mut names| call(names.remove(0), names))
            }
        }
    }
}

/// The expression for each of `parameters`, of which the first `least` must be given.
pub(super) fn arguments<'e, const N: usize>(
    lowering: &Lowering<'_>,
    name: &str,
    (parameters, least): (&str, usize),
    given: &'e Arguments,
) -> Result<[Option<&'e Expr>; N]> {
    let parameters = Parameter::read_all(parameters);
    let bound = bind(name, &parameters, &given.all(), &given.names()).map_err(|message| lowering.error(message))?;
    match bound[..least].iter().position(Option::is_none) {
        Some(missing) => Err(lowering.error(parameters[missing].missing(name))),
        None => Ok(std::array::from_fn(|index| bound[index])),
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
    Filtered(Option<Callee<'e>>, Box<Self>),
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
    /// Evaluates what CPython does before the first item is asked for.
    pub fn open(lowering: &mut Lowering<'_>, expr: &'e Expr) -> Result<Self> {
        let iterable = match &expr.kind {
            ExprKind::Generator(parts) => return Self::generated(lowering, parts),
            ExprKind::Call(function, given) if is_lazy(lowering, expr) => {
                return Self::of_call(lowering, &lowering.path(function).unwrap_or_default(), given);
            }
            // Nothing else can see this list, and a tuple's length is known.
            ExprKind::List(items) => {
                lowering.expr(&Expr { kind: ExprKind::Tuple(items.clone()), location: expr.location.clone() })?
            }
            _ => lowering.expr(expr)?,
        };
        lowering.emit(Iter::new(iterable)).map(Self::Items)
    }

    pub fn generated(lowering: &mut Lowering<'_>, parts: &'e Comprehension) -> Result<Self> {
        let first = Self::open(lowering, &parts.clauses[0].1)?;
        let variables =
            parts.variables.iter().map(|(name, is_cell)| Ok((name.clone(), lowering.variable(None, *is_cell)?)));
        Ok(Self::Generated(parts, first.into(), variables.collect::<Result<_>>()?))
    }

    fn of_call(lowering: &mut Lowering<'_>, name: &str, given: &'e Arguments) -> Result<Self> {
        // They share one position, so none may skip.
        let in_step =
            |lowering: &mut Lowering<'_>, expr: &'e Expr| match Self::open(lowering, expr)? {
                source if source.skips() => Err(lowering
                    .error(format!("a filter or a second `for` inside `{name}` is not supported; make it a list"))),
                source => Ok(source),
            };
        let all_in_step = |lowering: &mut Lowering<'_>, exprs: &'e [Expr]| {
            exprs.iter().map(|expr| in_step(lowering, expr)).collect::<Result<_>>()
        };
        Ok(match (name, &given.positional[..], &given.keywords[..]) {
            ("enumerate", ..)
                if let [Some(items), start] = arguments(lowering, name, ("iterable, start", 1), given)? =>
            {
                let items = in_step(lowering, items)?.into();
                let start = start.map(|start| lowering.expr(start)).unwrap_or_else(|| lowering.constant(&0.into()))?;
                Self::Counted(items, lowering.builtin("_index", [start])?)
            }
            ("reversed", [sequence], []) => {
                let sequence = lowering.expr(sequence).and_then(|sequence| lowering.emit(Iter::new(sequence)))?;
                let (length, one) = (lowering.emit(Len::new(sequence))?, lowering.constant(&1.into())?);
                Self::Reversed(sequence, lowering.emit(Sub::new(length, one))?)
            }
            ("zip", all @ [_, ..], []) => Self::Mapped(None, all_in_step(lowering, all)?),
            ("zip", all @ [_, ..], [(strict, Expr { kind: ExprKind::Constant(PyValue::Bool(false)), .. })])
                if strict == "strict" =>
            {
                Self::Mapped(None, all_in_step(lowering, all)?)
            }
            ("map", [function, only], []) => {
                Self::Mapped(Some(Callee::of(lowering, function)?), vec![Self::open(lowering, only)?])
            }
            ("map", [function, all @ ..], []) if !all.is_empty() => {
                Self::Mapped(Some(Callee::of(lowering, function)?), all_in_step(lowering, all)?)
            }
            ("filter", [test, items], []) => {
                let test = (!matches!(test.kind, ExprKind::Constant(PyValue::None)))
                    .then(|| Callee::of(lowering, test))
                    .transpose()?;
                Self::Filtered(test, Self::open(lowering, items)?.into())
            }
            _ => return Err(lowering.error(format!("`{name}` with these arguments is not supported"))),
        })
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
                let tested = test.as_ref().map_or(Ok(item), |test| test.call(lowering, &[item]))?;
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
