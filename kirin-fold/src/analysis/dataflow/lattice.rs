//! The lattice of the solver: a constant, if there is one, together with every fact of the group.
//!
//! Poison is the bottom, since anything may stand for it. Above it are the constants, and above those the values of which only
//! facts are known.

use std::rc::Rc;

use kirin_core::{Datum, Orders, Type, Value};

use crate::analysis::facts::{AnyFact, FactCache, FactTables, Merge};

/// All that the solver knows of one value.
#[derive(Default)]
pub(crate) struct LatticeValue {
    /// What the value is, unless it is poison.
    pub constant: Option<Datum>,
    /// One for each table of the group.
    pub facts: Vec<Box<dyn AnyFact>>,
}

impl LatticeValue {
    /// The lattice value of `constant`; without one, the top.
    pub fn of(tables: &FactTables, ty: &Type, constant: Option<Datum>) -> Rc<Self> {
        let lanes = constant.as_ref().map_or(&[][..], Datum::lanes);
        let facts = tables.tables.iter().map(|table| table.of_lanes(ty.element(), lanes)).collect();
        Rc::new(Self { constant, facts })
    }

    /// Facts that leave a scalar only one value make it a constant.
    pub fn from_facts(tables: &FactTables, ty: &Type, facts: Vec<Box<dyn AnyFact>>) -> Rc<Self> {
        match facts.iter().find_map(|fact| fact.only_lane()) {
            Some(lane) if !ty.is_shaped() && ty.holds(&lane) => Self::of(tables, ty, Some(lane)),
            _ => Rc::new(Self { constant: None, facts }),
        }
    }

    pub fn is_poison(&self) -> bool {
        self.constant.as_ref().is_some_and(Datum::is_poison)
    }

    /// Joins or widens with `other`, or refines by a comparison with it.
    pub fn merge(self: &Rc<Self>, tables: &FactTables, ty: &Type, how: Merge, other: &Rc<Self>) -> Rc<Self> {
        let facts =
            || self.facts.iter().zip(&other.facts).map(|(own, other)| own.merge(ty.element(), how, &**other)).collect();
        if other.is_poison() {
            return self.clone();
        }
        if let Merge::Refine(orders, _) = how {
            return if self.constant.is_some() {
                self.clone()
            } else if orders == Orders::EQUAL && other.constant.is_some() {
                other.clone()
            } else {
                Self::from_facts(tables, ty, facts())
            };
        }
        if self.is_poison() {
            other.clone()
        } else if self.constant.is_some() && self.constant == other.constant {
            self.clone()
        } else {
            Rc::new(Self { constant: None, facts: facts() })
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.constant == other.constant && self.facts.iter().zip(&other.facts).all(|(own, other)| own.equals(&**other))
    }

    /// Has `cache` give these facts for `value`.
    pub fn seed(&self, cache: &FactCache<'_>, value: Value) {
        for fact in &self.facts {
            fact.seed(cache, value);
        }
    }
}
