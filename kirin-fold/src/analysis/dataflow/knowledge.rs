//! All that the solver knows of one value.

use std::rc::Rc;

use kirin_core::{Datum, Orders, Type, Value};

use crate::analysis::facts::{AnyFact, FactCache, FactTables, Merge};

#[derive(Default)]
pub(crate) struct Knowledge {
    /// What the value is, unless it is poison.
    pub constant: Option<Datum>,
    /// One for each table of the group.
    pub facts: Vec<Box<dyn AnyFact>>,
}

impl Knowledge {
    pub fn of(tables: &FactTables, ty: &Type, constant: Option<Datum>) -> Rc<Self> {
        let lanes = constant.as_ref().map_or(&[][..], Datum::lanes);
        let facts = tables.tables.iter().map(|table| table.of_lanes(ty.element(), lanes)).collect();
        Rc::new(Self { constant, facts })
    }

    pub fn from_facts(tables: &FactTables, ty: &Type, facts: Vec<Box<dyn AnyFact>>) -> Rc<Self> {
        match facts.iter().find_map(|fact| fact.only_lane()).filter(|lane| !ty.is_shaped() && ty.holds(lane)) {
            Some(lane) => Self::of(tables, ty, Some(lane)),
            None => Rc::new(Self { constant: None, facts }),
        }
    }

    pub fn is_poison(&self) -> bool {
        self.constant.as_ref().is_some_and(Datum::is_poison)
    }

    pub fn merge(self: &Rc<Self>, tables: &FactTables, ty: &Type, how: Merge, other: &Rc<Self>) -> Rc<Self> {
        let facts =
            || self.facts.iter().zip(&other.facts).map(|(own, other)| own.merge(ty.element(), how, &**other)).collect();
        match how {
            _ if other.is_poison() => self.clone(),
            Merge::Refine(..) if self.constant.is_some() => self.clone(),
            Merge::Refine(Orders::EQUAL, _) if other.constant.is_some() => other.clone(),
            Merge::Refine(..) => Self::from_facts(tables, ty, facts()),
            _ if self.is_poison() => other.clone(),
            _ if self.constant.is_some() && self.constant == other.constant => self.clone(),
            _ => Rc::new(Self { constant: None, facts: facts() }),
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.constant == other.constant && self.facts.iter().zip(&other.facts).all(|(own, other)| own.equals(&**other))
    }

    /// Has `cache` give these facts for `value`.
    pub fn lend(&self, cache: &FactCache<'_>, value: Value) {
        self.facts.iter().for_each(|fact| fact.lend(cache, value));
    }
}
