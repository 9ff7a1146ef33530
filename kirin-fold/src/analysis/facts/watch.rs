//! In a proof: what a rule has looked at, and the facts that it was given.

use std::any::Any;
use std::cell::{Cell, RefCell};

use kirin_core::__engine::StatementInfo;
use kirin_core::__prover::{trace, unknown_value};
use kirin_core::{Datum, Type, Value};

use super::erased::AnyFact;
use super::{Fact, FactCache, name_of, of_lanes};
use crate::graph::{Graph, NodeId};

/// How many values stand in for a fact that has no [`Fact::arbitrary`].
const JOINED_VALUES: usize = 3;

/// Something that a rule could tell about the program. What `is_declared` was asked by a step of its patterns.
#[derive(Clone, Copy)]
pub(crate) enum Seen {
    Constant {
        value: Value,
        is_declared: bool,
    },
    Opened {
        value: Value,
        info: &'static StatementInfo,
        is_declared: bool,
    },
    Compared(Value, Value),
    /// It got the `Value`, and may compare that with any other.
    Identity(Value),
    /// It got the attributes and the `Value`s of the statement.
    Statement(NodeId),
    /// It got only the attributes.
    Attributes(NodeId),
}

#[derive(Default)]
pub(crate) struct Watch {
    pub seen: RefCell<Vec<Seen>>,
    /// Each must hold of its value for the run to count.
    pub assumed: RefCell<Vec<(Value, Box<dyn AnyFact>)>>,
    /// The name of a fact that is not arbitrary, but a join.
    pub joined: Cell<Option<&'static str>>,
    pub is_untraced: Cell<bool>,
    /// The cases of `matcher!`s that are tried on each value. On a value that has none here, all are.
    pub cases: Vec<(Value, usize)>,
}

impl Watch {
    /// The cases that are tried on `value`, unless all are.
    #[cold]
    pub fn cases_of(&self, value: Value) -> Option<Vec<usize>> {
        let cases: Vec<usize> = self.cases.iter().filter(|(own, _)| *own == value).map(|&(_, case)| case).collect();
        if cases.is_empty() { None } else { Some(cases) }
    }

    /// Whether `value` is the one that `other` gives. That `Value` goes no further, so its identity is not seen.
    #[cold]
    pub fn compare(&self, value: Value, other: &dyn Fn() -> Value) -> bool {
        let seen_before = self.seen.borrow().len();
        let other = other();
        let mut seen = self.seen.borrow_mut();
        if matches!(seen[seen_before..], [Seen::Identity(own)] if own == other) {
            seen.pop();
        }
        seen.push(Seen::Compared(value, other));
        value == other
    }

    /// Any fact at all. That covers what a constant or a definition would give, so neither need be tried.
    #[cold]
    #[inline(never)]
    pub fn fact<F: Fact>(&self, graph: Graph<'_>, value: Value) -> F {
        let ty = graph.ty(value).element();
        if let Some(constant) = graph.constant(value) {
            return of_lanes(ty, constant.datum().lanes());
        }
        for (other, fact) in self.assumed.borrow().iter() {
            if *other == value
                && let Some(fact) = (&**fact as &dyn Any).downcast_ref::<F>()
            {
                return fact.clone();
            }
        }
        let arbitrary = ty.storage().int_width().and_then(|width| F::arbitrary(ty, &mut || trace::unknown(width)));
        let Some(fact) = arbitrary.or_else(|| self.join_of_unknowns(ty)) else {
            self.is_untraced.set(true);
            return F::unknown(ty);
        };
        self.assumed.borrow_mut().push((value, Box::new(fact.clone())));
        fact
    }

    /// On one path the unknown fact, and on another that of some symbolic values.
    fn join_of_unknowns<F: Fact>(&self, ty: &Type) -> Option<F> {
        self.joined.set(Some(name_of::<F>()));
        let count = JOINED_VALUES * trace::choose(2);
        let lanes: Vec<Datum> = (0..count).map(|_| unknown_value(ty)).collect::<Option<_>>()?;
        Some(of_lanes(ty, &lanes))
    }
}

impl FactCache<'_> {
    /// Tells the prover, if there is one, whether a rule's own code is running.
    pub(crate) fn set_watching(&self, is_watching: bool) {
        if self.watch.is_some() {
            trace::tracer().set_watching(is_watching);
        }
    }

    /// Tells the prover, if there is one, what a rule has looked at.
    #[inline]
    pub(crate) fn notice(&self, seen: impl FnOnce() -> Seen) {
        #[cold]
        fn record(watch: &Watch, seen: Seen) {
            watch.seen.borrow_mut().push(seen);
        }
        if let Some(watch) = &self.watch {
            record(watch, seen());
        }
    }
}
