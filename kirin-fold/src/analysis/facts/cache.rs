//! Facts on demand: a depth-limited search through definitions, as in LLVM's `computeKnownBits`, whose answers
//! are remembered.
//!
//! A transfer function is sound for any sound facts of its operands, and the unknown fact is always sound. So the
//! search may stop anywhere: at its limit of depth, or where it comes back to a class that it is working on.

use std::any::Any;
use std::cell::{Cell, RefCell};

use kirin_core::__engine::{Id, IdVec, Parts, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::{Ir, Value};

use super::transfer::KindTransfers;
use super::{Fact, FactTables, Facts, IntRange, KnownBits, Watch, of_constant};
use crate::graph::{Graph, Snapshot};

/// How far one question looks for facts that are not yet known. Statements are mostly visited in order, so in effect
/// facts flow much further.
const DEPTH: u32 = 8;

/// How many of a class's nodes are asked.
const DEFINITIONS: usize = 4;

/// How many facts a column has memory for at first. Most functions need no more, and growing costs as much as
/// several facts.
const FIRST_CAPACITY: usize = 64;

/// Where a column keeps the fact of one value.
#[derive(Clone, Copy)]
struct Place(u32);

impl Place {
    /// Set in the place of a fact that was forgotten. That puts it past the end of any column, so a look-up needs no
    /// other test.
    const FORGOTTEN: u32 = 1 << 31;
    /// Of a value that never had a fact. It is past the end even if it is reused.
    const NONE: Self = Self(u32::MAX);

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
        let entries = &mut *self.0.borrow_mut();
        if value.index() >= entries.places.count() {
            grow_places(&mut entries.places, value.raw());
        }
        let place = &mut entries.places[value.raw()];
        if let Some(entry) = entries.facts.get_mut(place.reused().index()) {
            entry.clone_from(fact);
            *place = place.reused();
            return;
        }
        if entries.facts.len() == entries.facts.capacity() {
            entries.facts.reserve(FIRST_CAPACITY);
        }
        *place = Place(entries.facts.len() as u32);
        entries.facts.push(fact.clone());
    }
}

#[cold]
fn grow_places(places: &mut IdVec<ValueId, Place>, value: ValueId) {
    places.storage().resize(value.index() + value.index() / 4 + 4 * FIRST_CAPACITY, Place::NONE);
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

/// Works out the facts of one IR when they are asked for, and remembers them.
/// [`Optimizer::facts`](crate::Optimizer::facts) makes one.
///
/// It does not hear of edits. What it has remembered of a value is outdated once anything that the value is computed
/// from changes.
pub struct FactCache<'a> {
    tables: &'a FactTables,
    known_bits: Column<KnownBits>,
    ranges: Column<IntRange>,
    custom: Vec<Box<dyn AnyColumn>>,
    depth: Cell<u32>,
    /// The values of the IR at which a question gave up. Asked again, it may get further.
    pub(crate) given_up: RefCell<Vec<Value>>,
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
        match (&self.watch, graph) {
            (Some(watch), _) => watch.fact(graph, value),
            (None, Graph::Ir(ir)) => self.work_out_value(ir, value),
            (None, Graph::Classes(classes)) => self.work_out_class(classes, value),
        }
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
    fn work_out_value<F: Fact>(&self, ir: &Ir, value: Value) -> F {
        let definition = ir.defining_stmt(value);
        if definition.is_some_and(|stmt| stmt.is_constant())
            && let Some(constant) = ir.constant(value)
        {
            let fact = of_constant(constant);
            // Forgetting it would send the greedy driver to every user of the constant: worth it only for many lanes.
            if constant.datum().lanes().len() > 1 {
                self.set_out_of_line(value, &fact);
            }
            return fact;
        }
        if self.depth.get() == DEPTH {
            self.given_up.borrow_mut().push(value);
            return F::unknown(ir.ty(value).element());
        }
        let Some(table) = self.tables.find::<F>() else { return F::unknown(ir.ty(value).element()) };
        let fact = if let Some(stmt) = definition
            && let Some(transfers) = table.of_kind(stmt.kind())
            && stmt.results().len() == 1
        {
            self.transfer(Graph::Ir(ir), &stmt.parts(), transfers)
        } else {
            F::unknown(ir.ty(value).element())
        };
        self.set(value, &fact);
        fact
    }

    /// What is true of one node of a class is true of the class, so their facts are met.
    #[inline(never)]
    fn work_out_class<F: Fact>(&self, classes: &Snapshot, value: Value) -> F {
        let graph = Graph::Classes(classes);
        if let Some(constant) = graph.constant(value) {
            let fact = of_constant(constant);
            self.set(value, &fact);
            return fact;
        }
        let mut fact = F::unknown(graph.ty(value).element());
        let table = match self.tables.find::<F>() {
            Some(table) if self.depth.get() < DEPTH => table,
            _ => return fact,
        };
        // A class can be among its own operands.
        self.set(value, &fact);
        let mut is_first = true;
        for definition in graph.definitions(value).take(DEFINITIONS) {
            let Some(transfers) = table.of_kind(graph.kind(definition)) else { continue };
            let parts = graph.parts(definition);
            if parts.results.len() == 1 {
                let next = self.transfer(graph, &parts, transfers);
                fact = if is_first { next } else { fact.meet(&next) };
                is_first = false;
            }
        }
        if !is_first {
            self.set(value, &fact);
        }
        fact
    }

    /// Runs the transfer functions of one statement, one level deeper.
    #[inline(always)]
    fn transfer<F: Fact>(&self, graph: Graph<'_>, parts: &Parts<'_>, transfers: &KindTransfers<F>) -> F {
        let depth = self.depth.replace(self.depth.get() + 1);
        let fact = transfers.run(parts, &Facts::new(graph, self));
        self.depth.set(depth);
        fact
    }

    #[cold]
    #[inline(never)]
    fn set_out_of_line<F: Fact>(&self, value: Value, fact: &F) {
        self.set(value, fact);
    }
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
