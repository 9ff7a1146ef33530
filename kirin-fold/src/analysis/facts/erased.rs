//! Facts and their tables, for code that does not know their types.

use std::any::{Any, TypeId};

use std::fmt::Debug;

use kirin_core::{Datum, Orders, Type, Value};

use super::{AnyColumn, Column, Fact, FactCache, Facts, Seen, Table, of_lanes};
use crate::graph::Graph;

/// How two facts of one type are made one.
#[derive(Clone, Copy)]
pub(crate) enum Merge {
    Join,
    Widen,
    /// The first value stands in one of these orders to the second, read as signed numbers or not.
    Refine(Orders, bool),
}

pub(crate) trait AnyFact: Any + Debug + Send {
    fn holds_of(&self, ty: &Type, datum: &Datum) -> bool;
    fn merge(&self, ty: &Type, how: Merge, other: &dyn AnyFact) -> Box<dyn AnyFact>;
    fn equals(&self, other: &dyn AnyFact) -> bool;
    fn only_lane(&self) -> Option<Datum>;
    /// Has `cache` give this fact for `value`.
    fn seed(&self, cache: &FactCache<'_>, value: Value);
}

impl<F: Fact> AnyFact for F {
    fn holds_of(&self, ty: &Type, datum: &Datum) -> bool {
        datum.is_poison() || self.admits(ty, datum)
    }

    fn merge(&self, ty: &Type, how: Merge, other: &dyn AnyFact) -> Box<dyn AnyFact> {
        Box::new((other as &dyn Any).downcast_ref().map_or_else(
            || F::unknown(ty),
            |other| match how {
                Merge::Join => self.join(other),
                Merge::Widen => self.widen(ty, &self.join(other)),
                Merge::Refine(Orders::EQUAL, _) => self.meet(other),
                Merge::Refine(orders, is_signed) => self.refine(orders, is_signed, other),
            },
        ))
    }

    fn equals(&self, other: &dyn AnyFact) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn only_lane(&self) -> Option<Datum> {
        Fact::only_lane(self)
    }

    fn seed(&self, cache: &FactCache<'_>, value: Value) {
        cache.find::<F>().into_iter().for_each(|(_, column)| column.set(value, self.clone()));
    }
}

/// What can be done with a fact without knowing its type.
pub(crate) trait AnyTable: Any + Send + Sync {
    fn name(&self) -> &'static str;
    /// The least fact that holds of `lanes`; with none, the unknown one.
    fn of_lanes(&self, ty: &Type, lanes: &[Datum]) -> Box<dyn AnyFact>;
    fn get(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value) -> Box<dyn AnyFact>;
    fn new_column(&self) -> (TypeId, Box<dyn AnyColumn>);
    /// Takes it as known that `value` is one of `lanes`.
    fn assume(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, lanes: &[Datum]);
    /// Whether `datum` agrees with what is known about `value`.
    fn admits(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, datum: &Datum) -> bool;
    fn describe(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value) -> String;
    /// Runs the transfer function at `position` among those of the statement, and gives its result.
    fn conclude(
        &self,
        cache: &FactCache<'_>,
        graph: Graph<'_>,
        stmt: crate::graph::NodeId,
        position: usize,
    ) -> Box<dyn AnyFact>;
}

impl<F: Fact> AnyTable for Table<F> {
    fn of_lanes(&self, ty: &Type, lanes: &[Datum]) -> Box<dyn AnyFact> {
        Box::new(of_lanes::<F>(ty, lanes))
    }

    fn get(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value) -> Box<dyn AnyFact> {
        Box::new(cache.get::<F>(graph, value))
    }

    fn name(&self) -> &'static str {
        std::any::type_name::<F>().rsplit("::").next().unwrap_or_default()
    }

    fn new_column(&self) -> (TypeId, Box<dyn AnyColumn>) {
        (TypeId::of::<F>(), Box::new(Column::<F>::new()))
    }

    fn assume(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, lanes: &[Datum]) {
        if let Some((_, column)) = cache.find::<F>() {
            column.set(value, of_lanes(graph.ty(value).element(), lanes));
        }
    }

    fn admits(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value, datum: &Datum) -> bool {
        let (fact, ty) = (cache.get::<F>(graph, value), graph.ty(value).element());
        datum.lanes().iter().all(|lane| lane.is_poison() || fact.admits(ty, lane))
    }

    fn conclude(
        &self,
        cache: &FactCache<'_>,
        graph: Graph<'_>,
        stmt: crate::graph::NodeId,
        position: usize,
    ) -> Box<dyn AnyFact> {
        cache.notice(|| Seen::Statement(stmt));
        Box::new(self.0[usize::from(graph.kind(stmt))][position](&graph.parts(stmt), Facts { graph, cache }))
    }

    fn describe(&self, cache: &FactCache<'_>, graph: Graph<'_>, value: Value) -> String {
        format!("{:?}", cache.get::<F>(graph, value))
    }
}
