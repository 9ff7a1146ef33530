//! Facts on demand: a depth-limited search through definitions, as in LLVM's `computeKnownBits`, whose answers are remembered.
//!
//! A transfer function is sound for any sound facts of its operands, and the unknown fact is always sound. So the search may stop
//! anywhere: at its limit of depth, or where it comes back to a class that it is working on.

use std::any::Any;
use std::cell::{Cell, RefCell};

use kirin_core::__engine::{IdVec, ValueId, ValueInternals};
use kirin_core::{Constant, Ir, Value};

use super::transfer::Table;
use super::{Fact, FactTables, Facts, IntRange, KnownBits, Watch, of_lanes};
use crate::graph::Graph;

/// How far one question looks for facts that are not yet known. Statements are mostly visited in order, so in effect
/// facts flow much further.
const DEPTH: u32 = 8;

/// How many of a class's nodes are asked.
const DEFINITIONS: usize = 4;

/// Where a column keeps the fact of one value.
#[derive(Clone, Copy)]
struct Place(u32);

impl Place {
    /// Set in the place of a fact that was forgotten. That puts it past the end of any column, so a look-up needs no other test.
    const FORGOTTEN: u32 = 1 << 31;

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn is_known(self) -> bool {
        self.0 & Self::FORGOTTEN == 0
    }

    #[inline]
    fn forgotten(self) -> Self {
        Self(self.0 | Self::FORGOTTEN)
    }

    #[inline]
    fn reused(self) -> Self {
        Self(self.0 & !Self::FORGOTTEN)
    }
}

/// The place of a value that never had a fact is past the end even if it is reused.
impl Default for Place {
    fn default() -> Self {
        Self(u32::MAX)
    }
}

/// One fact about each value, as far as it has been asked for.
pub(super) struct Column<F>(RefCell<Entries<F>>);

/// Most values are never asked about, and a fact may be large.
struct Entries<F> {
    places: IdVec<ValueId, Place>,
    facts: Vec<F>,
}

impl<F: Fact> Column<F> {
    pub fn new() -> Self {
        Self(RefCell::new(Entries { places: IdVec::default(), facts: Vec::new() }))
    }

    #[inline(always)]
    fn set(&self, value: Value, fact: &F) {
        let Entries { places, facts } = &mut *self.0.borrow_mut();
        let place = places.reach(value.raw());
        if let Some(entry) = facts.get_mut(place.reused().index()) {
            entry.clone_from(fact);
            *place = place.reused();
        } else {
            *place = Place(facts.len() as u32);
            facts.extend_from_slice(std::slice::from_ref(fact));
        }
    }
}

pub(crate) trait AnyColumn: Any + Send {
    /// Whether there was anything to forget.
    fn forget(&self, value: Value) -> bool;

    fn clear(&self);
}

impl<F: Fact> AnyColumn for Column<F> {
    #[inline]
    fn forget(&self, value: Value) -> bool {
        let mut entries = self.0.borrow_mut();
        let Some(place) = entries.places.get_mut(value.raw()) else { return false };
        let was_known = place.is_known();
        *place = place.forgotten();
        was_known
    }

    fn clear(&self) {
        let mut entries = self.0.borrow_mut();
        entries.places.storage().clear();
        entries.facts.clear();
    }
}

/// Works out the facts of one IR when they are asked for, and remembers them. [`Optimizer::facts`](crate::Optimizer::facts) makes one.
///
/// It does not hear of edits. What it has remembered of a value is outdated once anything that the value is computed from changes.
pub struct FactCache<'a> {
    pub(super) tables: &'a FactTables,
    known_bits: Column<KnownBits>,
    ranges: Column<IntRange>,
    custom: Vec<Box<dyn AnyColumn>>,
    depth: Cell<u32>,
    /// The values of the IR at which a question gave up. Asked again, it may get further.
    pub(crate) given_up: RefCell<Vec<Value>>,
    /// If it is set, nothing is worked out of any other value but a constant, and nothing is remembered of any.
    pub(crate) only: Cell<Option<Value>>,
    /// Only in a proof.
    pub(crate) watch: Option<Box<Watch>>,
}

impl<'a> FactCache<'a> {
    pub(crate) fn new(tables: &'a FactTables) -> Self {
        Self {
            tables,
            known_bits: Column::new(),
            ranges: Column::new(),
            custom: tables.custom.iter().map(|table| table.new_column()).collect(),
            depth: Cell::new(0),
            given_up: RefCell::default(),
            only: Cell::new(None),
            watch: None,
        }
    }

    /// What is known about `value`.
    pub fn of<F: Fact>(&self, ir: &Ir, value: Value) -> F {
        self.get(Graph::Ir(ir), value)
    }

    #[inline(never)]
    pub(crate) fn get<F: Fact>(&self, graph: Graph<'_>, value: Value) -> F {
        if let Some(column) = self.column::<F>() {
            let entries = column.0.borrow();
            if let Some(place) = entries.places.get(value.raw())
                && let Some(fact) = entries.facts.get(place.index())
            {
                return fact.clone();
            }
        }
        self.work_out(graph, value)
    }

    /// Takes `fact` as known of `value`.
    #[inline(always)]
    pub(crate) fn set<F: Fact>(&self, value: Value, fact: &F) {
        if let Some(column) = self.column::<F>() {
            column.set(value, fact);
        }
    }

    /// Forgets what is known about `value`, and tells whether anything was. What was worked out from it stays.
    #[inline]
    pub(crate) fn forget(&self, value: Value) -> bool {
        let mut was_known = self.known_bits.forget(value) | self.ranges.forget(value);
        for column in &self.custom {
            was_known |= column.forget(value);
        }
        was_known
    }

    pub(crate) fn clear(&self) {
        self.known_bits.clear();
        self.ranges.clear();
        for column in &self.custom {
            column.clear();
        }
    }

    /// There is none for a fact that no dialect of the group lists.
    #[inline(always)]
    fn column<F: Fact>(&self) -> Option<&Column<F>> {
        if let Some(column) = (&self.known_bits as &dyn Any).downcast_ref() {
            return Some(column);
        }
        if let Some(column) = (&self.ranges as &dyn Any).downcast_ref() {
            return Some(column);
        }
        self.custom.iter().find_map(|column| (&**column as &dyn Any).downcast_ref())
    }

    #[inline(never)]
    fn work_out<F: Fact>(&self, graph: Graph<'_>, value: Value) -> F {
        let constant = graph.constant(value);
        if let Some(watch) = &self.watch {
            return watch.fact(value, graph.ty(value).element(), constant);
        }
        if let Some(constant) = constant {
            return self.of_constant(graph, value, constant);
        }
        let depth = self.depth.get();
        let is_ir = graph.ir().is_some();
        if depth == DEPTH && is_ir {
            self.given_up.borrow_mut().push(value);
        }
        let is_in_reach = depth < DEPTH && self.only.get().is_none_or(|only| only == value);
        let table = match self.tables.find::<F>() {
            Some(table) if is_in_reach => table,
            _ => return unknown(graph, value),
        };
        if !is_ir {
            // A class can be among its own operands.
            self.set(value, &unknown::<F>(graph, value));
        }
        self.depth.set(depth + 1);
        let fact = self.of_definitions(graph, value, table);
        self.depth.set(depth);
        self.set(value, &fact);
        fact
    }

    #[inline(always)]
    fn of_constant<F: Fact>(&self, graph: Graph<'_>, value: Value, constant: &Constant) -> F {
        let lanes = constant.datum().lanes();
        let fact = of_lanes(constant.ty().element(), lanes);
        // In the IR, forgetting it sends the greedy driver to every user of the constant: worth it only for many lanes.
        if graph.ir().is_none() || (lanes.len() > 1 && self.only.get().is_none()) {
            self.set(value, &fact);
        }
        fact
    }

    /// The meet of what the transfer functions say of the definitions of `value`.
    #[inline(always)]
    fn of_definitions<F: Fact>(&self, graph: Graph<'_>, value: Value, table: &Table<F>) -> F {
        let facts = Facts::new(graph, self);
        let mut known: Option<F> = None;
        for definition in graph.definitions(value).take(DEFINITIONS) {
            let transfers = table.of_kind(graph.kind(definition));
            if transfers.is_empty() {
                continue;
            }
            let parts = graph.parts(definition);
            if parts.results.len() != 1 {
                continue;
            }
            for transfer in transfers {
                match &mut known {
                    Some(known) => *known = known.meet(&transfer(&parts, &facts)),
                    None => known = Some(transfer(&parts, &facts)),
                }
            }
        }
        known.unwrap_or_else(|| unknown(graph, value))
    }
}

#[inline(never)]
fn unknown<F: Fact>(graph: Graph<'_>, value: Value) -> F {
    F::unknown(graph.ty(value).element())
}

/// A cache with its lifetime hidden, so that it can be lent mutably for a shorter one.
pub(crate) trait LentFacts: Send {
    fn cache(&self) -> &FactCache<'_>;
}

impl LentFacts for FactCache<'_> {
    fn cache(&self) -> &FactCache<'_> {
        self
    }
}
