//! The lattice of the solver: a constant, if there is one, together with every fact of the group.
//!
//! Poison is the bottom, since anything may stand for it. Above it are the constants, and above those the values of
//! which only facts are known.

use kirin_core::{Datum, Orders, Type, Value};

use crate::analysis::facts::{FactCache, FactSet, FactTables, Merge};

/// All that the solver knows of one value.
#[derive(Clone, PartialEq)]
pub(crate) struct LatticeValue {
    /// What the value is, unless it is poison.
    pub constant: Option<Datum>,
    pub facts: FactSet,
}

impl LatticeValue {
    /// The lattice value that says nothing.
    pub fn top(tables: &FactTables, ty: &Type) -> Self {
        Self { constant: None, facts: FactSet::of_lanes(tables, ty.element(), &[]) }
    }

    pub fn of_constant(tables: &FactTables, ty: &Type, constant: Datum) -> Self {
        Self { facts: FactSet::of_lanes(tables, ty.element(), constant.lanes()), constant: Some(constant) }
    }

    /// Facts that leave a scalar only one value make it a constant.
    #[inline(always)]
    pub fn of_facts(tables: &FactTables, ty: &Type, facts: FactSet) -> Self {
        match facts.only_lane() {
            Some(lane) if !ty.is_shaped() && ty.holds(&lane) => Self::of_constant(tables, ty, lane),
            _ => Self { constant: None, facts },
        }
    }

    #[inline]
    fn is_poison(&self) -> bool {
        matches!(self.constant, Some(Datum::Poison))
    }

    /// Whether nothing can raise it.
    #[inline]
    pub fn is_top(&self, ty: &Type) -> bool {
        self.constant.is_none() && self.facts.is_unknown(ty.element())
    }

    /// Raises this above `other`, by a [`Merge::Join`] or a [`Merge::Widen`]. Tells whether it changed.
    pub fn raise(&mut self, ty: &Type, how: Merge, other: &Self) -> bool {
        if other.is_poison() || (self.constant.is_some() && self.constant == other.constant) {
            return false;
        }
        if self.is_poison() {
            self.clone_from(other);
            return true;
        }
        let facts = self.facts.merge(ty.element(), how, &other.facts);
        if self.constant.is_none() && facts == self.facts {
            return false;
        }
        self.constant = None;
        self.facts = facts;
        true
    }

    /// What is left of this where its value stands in one of `orders` to that of `bound`.
    pub fn refined(&self, tables: &FactTables, ty: &Type, orders: Orders, is_signed: bool, bound: &Self) -> Self {
        if self.constant.is_some() || bound.is_poison() {
            return self.clone();
        }
        if orders == Orders::EQUAL && bound.constant.is_some() {
            return bound.clone();
        }
        Self::of_facts(tables, ty, self.facts.merge(ty.element(), Merge::Refine { orders, is_signed }, &bound.facts))
    }

    /// Has `cache` give these facts for `value`.
    #[inline]
    pub fn seed(&self, cache: &FactCache<'_>, value: Value) {
        self.facts.seed(cache, value);
    }
}
