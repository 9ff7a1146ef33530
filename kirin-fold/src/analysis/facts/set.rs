//! Every fact of a group about one value.

use std::any::Any;
use std::sync::Arc;

use kirin_core::{Datum, Orders, Type, Value};

use super::erased::AnyFact;
use super::{Fact, FactCache, FactTables, GivenFacts, IntRange, KnownBits, of_lanes};

/// How two facts of one type are made one.
#[derive(Clone, Copy)]
pub(crate) enum Merge {
    Join,
    Widen,
    /// The first value stands in one of `orders` to the second.
    Refine {
        orders: Orders,
        is_signed: bool,
    },
}

impl Merge {
    #[inline(always)]
    pub(super) fn apply<F: Fact>(self, ty: &Type, first: &F, second: &F) -> F {
        match self {
            Self::Join => first.join(second),
            Self::Widen => first.widen(ty, &first.join(second)),
            Self::Refine { orders: Orders::EQUAL, .. } => first.meet(second),
            Self::Refine { orders, is_signed } => first.refine(orders, is_signed, second),
        }
    }
}

/// The facts of one value. The types that its methods take are those of a lane.
#[derive(Clone)]
pub(crate) struct FactSet {
    known_bits: KnownBits,
    range: IntRange,
    /// One for each custom table of the group, if it has any.
    custom: Option<Arc<[Box<dyn AnyFact>]>>,
}

impl FactSet {
    /// The least facts that hold of `lanes`; with none, the unknown ones.
    #[inline(always)]
    pub fn of_lanes(tables: &FactTables, ty: &Type, lanes: &[Datum]) -> Self {
        let mut custom = None;
        if !tables.custom.is_empty() {
            custom = Some(tables.custom.iter().map(|table| table.of_lanes(ty, lanes)).collect());
        }
        Self { known_bits: of_lanes(ty, lanes), range: of_lanes(ty, lanes), custom }
    }

    #[inline(always)]
    pub(super) fn of_result(given: &GivenFacts<'_>) -> Self {
        let known_bits = given.of_result();
        let range = given.of_result();
        let mut custom = None;
        if !given.tables.custom.is_empty() {
            custom = Some(given.tables.custom.iter().map(|table| table.of_result(given)).collect());
        }
        Self { known_bits, range, custom }
    }

    /// There is none of a fact that no dialect of the group lists.
    #[inline(always)]
    pub(super) fn get<F: Fact>(&self) -> Option<&F> {
        if let Some(fact) = (&self.known_bits as &dyn Any).downcast_ref() {
            return Some(fact);
        }
        if let Some(fact) = (&self.range as &dyn Any).downcast_ref() {
            return Some(fact);
        }
        self.custom().iter().find_map(|fact| (&**fact as &dyn Any).downcast_ref())
    }

    #[inline]
    fn custom(&self) -> &[Box<dyn AnyFact>] {
        self.custom.as_deref().unwrap_or_default()
    }

    #[inline(always)]
    pub fn merge(&self, ty: &Type, how: Merge, other: &Self) -> Self {
        let mut custom = None;
        if let Some(own) = &self.custom {
            custom = Some(own.iter().zip(other.custom()).map(|(own, other)| own.merge(ty, how, &**other)).collect());
        }
        Self {
            known_bits: how.apply(ty, &self.known_bits, &other.known_bits),
            range: how.apply(ty, &self.range, &other.range),
            custom,
        }
    }

    /// The value, if some fact allows just one.
    #[inline]
    pub fn only_lane(&self) -> Option<Datum> {
        if let Some(value) = self.known_bits.value().or_else(|| self.range.value()) {
            return Some(value.into());
        }
        self.custom().iter().find_map(|fact| fact.single_lane())
    }

    /// Whether none of them says anything.
    #[inline]
    pub fn is_unknown(&self, ty: &Type) -> bool {
        self.known_bits == KnownBits::unknown(ty)
            && self.range == IntRange::unknown(ty)
            && self.custom().iter().all(|fact| fact.is_unknown(ty))
    }

    /// Whether all of them hold of `lane`.
    pub fn admits(&self, ty: &Type, lane: &Datum) -> bool {
        self.known_bits.admits(ty, lane)
            && self.range.admits(ty, lane)
            && self.custom().iter().all(|fact| fact.holds_of(ty, lane))
    }

    /// Has `cache` give these facts for `value`.
    pub fn seed(&self, cache: &FactCache<'_>, value: Value) {
        cache.set(value, &self.known_bits);
        cache.set(value, &self.range);
        for fact in self.custom() {
            fact.seed(cache, value);
        }
    }
}

impl PartialEq for FactSet {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range
            && self.known_bits == other.known_bits
            && self.custom().iter().zip(other.custom()).all(|(own, other)| own.equals(&**other))
    }
}
