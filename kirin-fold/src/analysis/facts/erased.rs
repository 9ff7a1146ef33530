//! Facts and their tables, for code that does not know their types.

use std::any::Any;
use std::fmt::Debug;

use kirin_core::{Datum, Type, Value};

use super::cache::{AnyColumn, Column};
use super::transfer::Table;
use super::{Fact, FactCache, Facts, GivenFacts, Merge, Seen, name_of, of_lanes};
use crate::graph::{Graph, NodeId};

pub(crate) trait AnyFact: Any + Debug + Send + Sync {
    fn holds_of(&self, ty: &Type, datum: &Datum) -> bool;

    fn merge(&self, ty: &Type, how: Merge, other: &dyn AnyFact) -> Box<dyn AnyFact>;

    fn equals(&self, other: &dyn AnyFact) -> bool;

    fn single_lane(&self) -> Option<Datum>;

    fn is_unknown(&self, ty: &Type) -> bool;

    /// Has `cache` give this fact for `value`.
    fn seed(&self, cache: &FactCache<'_>, value: Value);
}

impl<F: Fact> AnyFact for F {
    fn holds_of(&self, ty: &Type, datum: &Datum) -> bool {
        datum.is_poison() || self.admits(ty, datum)
    }

    fn merge(&self, ty: &Type, how: Merge, other: &dyn AnyFact) -> Box<dyn AnyFact> {
        match (other as &dyn Any).downcast_ref() {
            Some(other) => Box::new(how.apply(ty, self, other)),
            None => Box::new(F::unknown(ty)),
        }
    }

    fn equals(&self, other: &dyn AnyFact) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn single_lane(&self) -> Option<Datum> {
        self.only_lane()
    }

    fn is_unknown(&self, ty: &Type) -> bool {
        *self == F::unknown(ty)
    }

    fn seed(&self, cache: &FactCache<'_>, value: Value) {
        cache.set(value, self);
    }
}

/// What can be done with a fact without knowing its type.
pub(crate) trait AnyTable: Any + Send + Sync {
    fn name(&self) -> &'static str;

    fn has_transfers(&self) -> bool;

    fn new_column(&self) -> Box<dyn AnyColumn>;

    /// The least fact that holds of `lanes`; with none, the unknown one.
    fn of_lanes(&self, ty: &Type, lanes: &[Datum]) -> Box<dyn AnyFact>;

    fn of_result(&self, given: &GivenFacts<'_>) -> Box<dyn AnyFact>;

    /// Takes it as known that `value` is one of `lanes`.
    fn assume(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, lanes: &[Datum]);

    /// Whether `datum` agrees with what is known about `value`.
    fn admits(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, datum: &Datum) -> bool;

    fn describe(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value) -> String;

    /// Runs the transfer function at `position` among those of the statement, and gives its result.
    fn conclude(&self, cache: &FactCache<'_>, graph: Graph<'_>, stmt: NodeId, position: usize) -> Box<dyn AnyFact>;
}

impl<F: Fact> AnyTable for Table<F> {
    fn name(&self) -> &'static str {
        name_of::<F>()
    }

    fn has_transfers(&self) -> bool {
        Table::has_transfers(self)
    }

    fn new_column(&self) -> Box<dyn AnyColumn> {
        Box::new(Column::<F>::new())
    }

    fn of_lanes(&self, ty: &Type, lanes: &[Datum]) -> Box<dyn AnyFact> {
        Box::new(of_lanes::<F>(ty, lanes))
    }

    fn of_result(&self, given: &GivenFacts<'_>) -> Box<dyn AnyFact> {
        Box::new(given.of_result::<F>())
    }

    fn assume(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, lanes: &[Datum]) {
        cache.set(value, &of_lanes::<F>(graph.ty(value).element(), lanes));
    }

    fn admits(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, datum: &Datum) -> bool {
        let fact = cache.get::<F>(graph, value);
        let ty = graph.ty(value).element();
        datum.lanes().iter().all(|lane| fact.holds_of(ty, lane))
    }

    fn describe(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value) -> String {
        format!("{:?}", cache.get::<F>(graph, value))
    }

    fn conclude(&self, cache: &FactCache<'_>, graph: Graph<'_>, stmt: NodeId, position: usize) -> Box<dyn AnyFact> {
        cache.notice(|| Seen::Statement(stmt));
        let transfers = self.of_kind(graph.kind(stmt)).expect("a site names a transfer function");
        Box::new(transfers.run_one(position, &graph.parts(stmt), &Facts::new(graph, cache)))
    }
}
