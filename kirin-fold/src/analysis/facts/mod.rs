//! What is known about values, worked out from the statements that define them.

mod erased;
mod int_range;
mod intervals;
mod known_bits;
mod masks;
mod number;
mod packed;
mod watch;

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::panic::Location;

use kirin_core::__engine::{GroupInternals, IdVec, Parts, StatementInfo, ValueId, ValueInternals};
use kirin_core::{Constant, Datum, Extension, Group, Orders, Statement, Type, Value};

pub(crate) use erased::{AnyFact, AnyTable, Merge};
pub use int_range::IntRange;
pub use known_bits::KnownBits;
pub(crate) use watch::{Seen, Watch};

use crate::graph::Graph;

/// A set of values that a value is known to be in, in each lane that is not poison.
///
/// Rules read one with [`Any::fact`](crate::Any::fact). Dialects say how it flows through statements with [`Transfers`].
pub trait Fact: Clone + PartialEq + Debug + Send + Sync + 'static {
    /// The set of all values of the scalar type `ty`.
    fn unknown(ty: &Type) -> Self;

    /// The least set that holds `lane`, a value of the scalar type `ty` that is not poison.
    fn of_lane(ty: &Type, lane: &Datum) -> Self;

    /// A set that holds both.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// A set that holds all that is in both. It is used where two statements are known to give one value.
    #[must_use]
    fn meet(&self, other: &Self) -> Self;

    /// Whether it holds of a lane of type `ty` that is not poison.
    fn admits(&self, ty: &Type, lane: &Datum) -> bool {
        self.join(&Self::of_lane(ty, lane)) == *self
    }

    /// A set that holds `next`, which has grown from this one around a loop. Repeating it must soon change nothing.
    #[must_use]
    fn widen(&self, ty: &Type, next: &Self) -> Self {
        if next == self { self.clone() } else { Self::unknown(ty) }
    }

    /// What is left of this set where its value stands in one of `orders` to a value of `other`.
    #[must_use]
    fn refine(&self, orders: Orders, is_signed: bool, other: &Self) -> Self {
        let _ = (orders, is_signed, other);
        self.clone()
    }

    /// The value, if the set has just one.
    fn only_lane(&self) -> Option<Datum> {
        None
    }

    /// For the prover: a fact that may be any one at all, as the integers from `unknown` decide. They have the width of `ty`.
    /// Without this, a proof covers only `unknown` and the joins of up to three values, and says so.
    fn arbitrary(ty: &Type, unknown: &mut dyn FnMut() -> kirin_core::Int) -> Option<Self> {
        let _ = (ty, unknown);
        None
    }
}

fn of_lanes<'a, F: Fact>(ty: &Type, lanes: impl IntoIterator<Item = &'a Datum>) -> F {
    let defined = lanes.into_iter().filter(|lane| !lane.is_poison()).map(|lane| F::of_lane(ty, lane));
    defined.reduce(|all, next| all.join(&next)).unwrap_or_else(|| F::unknown(ty))
}

/// A dialect's transfer functions for the fact `F`. List the `static` that holds them in its `facts(..)`.
pub struct Transfers<F>(fn(&mut TransferTable<F>));

impl<F> Transfers<F> {
    /// Wraps the function that fills the table.
    pub const fn new(fill: fn(&mut TransferTable<F>)) -> Self {
        Self(fill)
    }
}

type TransferFn<F> = Box<dyn Fn(&Parts<'_>, Facts<'_>) -> F + Send + Sync>;

/// The transfer functions for one [`Fact`].
pub struct TransferTable<F> {
    entries: Vec<(&'static StatementInfo, &'static Location<'static>, TransferFn<F>)>,
}

impl<F: Fact> TransferTable<F> {
    /// Says what is known about the one result of an `S`, given what is known about its operands.
    /// The rule checker holds this to the statement's meaning.
    #[track_caller]
    pub fn on<S: Statement>(&mut self, transfer: impl Fn(S, Facts<'_>) -> F + Send + Sync + 'static) {
        self.entries.push((
            S::info(),
            Location::caller(),
            Box::new(move |parts, facts| transfer(S::read(parts), facts)),
        ));
    }
}

/// What a transfer function can ask about its statement's operands.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    graph: Graph<'a>,
    cache: &'a FactCache<'a>,
}

impl<'a> Facts<'a> {
    pub(crate) fn new(graph: Graph<'a>, cache: &'a FactCache<'a>) -> Self {
        Self { graph, cache }
    }
    /// What is known about an operand. It may be another fact than the one being worked out.
    pub fn of<F: Fact>(self, operand: Value) -> F {
        self.cache.get(self.graph, operand)
    }

    /// A statement of kind `S` that defines an operand, if one does.
    pub fn definition<S: Statement>(self, operand: Value) -> Option<S> {
        self.cache.notice(|| Seen::Opened { value: operand, info: S::INFO, is_declared: false });
        self.graph.definitions(operand).for_each(|definition| self.cache.notice(|| Seen::Statement(definition)));
        self.graph.definitions(operand).find_map(|definition| self.graph.parts(definition).cast())
    }

    /// The type of an operand or result.
    pub fn ty(self, value: Value) -> &'a Type {
        self.graph.ty(value)
    }

    /// The constant that an operand is, if it is one.
    pub fn constant(self, operand: Value) -> Option<&'a Constant> {
        self.cache.notice(|| Seen::Constant { value: operand, is_declared: false });
        self.graph.constant(operand)
    }
}

/// A transfer function, for the rule checker to name.
pub(crate) struct TransferSite {
    pub dialect: &'static str,
    pub kind: u16,
    pub fact: usize,
    /// Its place among the functions for this fact and statement.
    pub position: usize,
    pub location: &'static Location<'static>,
}

/// The transfer functions of a whole group.
#[derive(Default)]
pub(crate) struct FactTables {
    pub tables: Vec<Box<dyn AnyTable>>,
    pub sites: Vec<TransferSite>,
}

/// The transfer functions of one fact, by kind of statement.
struct Table<F>(Vec<Vec<TransferFn<F>>>);

/// Adds one dialect's transfer functions to a group's.
struct Installer(Box<Install>);
type Install = dyn Fn(&mut FactTables, &Group, &'static str);

impl<F: Fact> Extension for Transfers<F> {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(Installer(Box::new(|all, group, dialect| {
            let mut own = TransferTable { entries: Vec::new() };
            (self.0)(&mut own);
            let fact =
                all.tables.iter().position(|table| (&**table as &dyn Any).is::<Table<F>>()).unwrap_or_else(|| {
                    all.tables.push(Box::new(Table::<F>(group.kinds().iter().map(|_| Vec::new()).collect())));
                    all.tables.len() - 1
                });
            let Some(table) = (&mut *all.tables[fact] as &mut dyn Any).downcast_mut::<Table<F>>() else { return };
            for (info, location, transfer) in own.entries {
                if let Some(kind) = group.kind_of(info) {
                    let position = table.0[usize::from(kind)].len();
                    table.0[usize::from(kind)].push(transfer);
                    all.sites.push(TransferSite { dialect, kind, fact, position, location });
                }
            }
        })))
    }
}

impl FactTables {
    pub fn new(group: &Group) -> Self {
        let mut tables = Self::default();
        group.extensions::<Installer>().for_each(|(dialect, install)| install.0(&mut tables, group, dialect));
        tables
    }
}

/// One fact about each value, as far as it has been asked for.
struct Column<F>(RefCell<Entries<F>>);

/// Most values are never asked about, and a fact may be large.
struct Entries<F> {
    /// Positions in `facts`, from 1.
    places: IdVec<ValueId, u32>,
    facts: Vec<Option<F>>,
}

pub(crate) trait AnyColumn: Any + Send {
    /// Whether there was anything to forget.
    fn forget(&self, value: Value) -> bool;
    fn clear(&self);
}

impl<F: Fact> AnyColumn for Column<F> {
    fn forget(&self, value: Value) -> bool {
        self.0.borrow_mut().entry(value).and_then(Option::take).is_some()
    }

    fn clear(&self) {
        let mut entries = self.0.borrow_mut();
        entries.places.storage().clear();
        entries.facts.clear();
    }
}

impl<F> Entries<F> {
    #[inline]
    fn entry(&mut self, value: Value) -> Option<&mut Option<F>> {
        self.facts.get_mut((*self.places.get(value.raw())? as usize).wrapping_sub(1))
    }
}

impl<F> Column<F> {
    fn new() -> Self {
        Self(RefCell::new(Entries { places: IdVec::default(), facts: Vec::new() }))
    }

    fn set(&self, value: Value, fact: F) {
        let entries = &mut *self.0.borrow_mut();
        match entries.entry(value) {
            Some(entry) => *entry = Some(fact),
            None => {
                entries.facts.push(Some(fact));
                *entries.places.reach(value.raw()) = entries.facts.len() as u32;
            }
        }
    }
}

/// Works out the facts of one IR when they are asked for, and remembers them. [`Optimizer::facts`](crate::Optimizer::facts) makes one.
///
/// It does not hear of edits. What it has remembered of a value is outdated once anything that the value is computed from changes.
pub struct FactCache<'a> {
    tables: &'a FactTables,
    /// Each with the id of its fact's type.
    columns: Vec<(TypeId, Box<dyn AnyColumn>)>,
    depth: Cell<u32>,
    /// The values of the IR at which a question gave up. Asked again, it may get further.
    pub(crate) given_up: RefCell<Vec<Value>>,
    /// If it is set, nothing is worked out of any other value.
    pub(crate) only: Option<Value>,
    /// Only in a proof.
    pub(crate) watch: Option<Box<Watch>>,
}

/// How far one question looks for facts that are not yet known. Statements are mostly visited in order, so in effect
/// facts flow much further.
const DEPTH: u32 = 8;

/// How many of a class's nodes are asked.
const DEFINITIONS: usize = 4;

impl<'a> FactCache<'a> {
    pub(crate) fn new(tables: &'a FactTables) -> Self {
        Self {
            tables,
            columns: tables.tables.iter().map(|table| table.new_column()).collect(),
            depth: Cell::new(0),
            given_up: RefCell::default(),
            only: None,
            watch: None,
        }
    }

    /// What is known about `value`.
    pub fn of<F: Fact>(&self, ir: &kirin_core::Ir, value: Value) -> F {
        self.get(Graph::Ir(ir), value)
    }

    /// The position of the fact's table, and its column.
    #[inline]
    fn find<F: Fact>(&self) -> Option<(usize, &Column<F>)> {
        let position = self.columns.iter().position(|&(fact, _)| fact == TypeId::of::<F>())?;
        Some((position, (&*self.columns[position].1 as &dyn Any).downcast_ref()?))
    }

    pub(crate) fn get<F: Fact>(&self, graph: Graph<'_>, value: Value) -> F {
        let known = self.find::<F>().and_then(|(_, column)| column.0.borrow_mut().entry(value)?.clone());
        known.unwrap_or_else(|| self.work_out(graph, value))
    }

    #[inline(never)]
    fn work_out<F: Fact>(&self, graph: Graph<'_>, value: Value) -> F {
        let found = self.find::<F>().and_then(|(position, column)| {
            Some(((&*self.tables.tables[position] as &dyn Any).downcast_ref::<Table<F>>()?, column))
        });
        let ty = graph.ty(value).element();
        if let Some(watch) = &self.watch {
            return watch.fact(value, ty, graph.constant(value));
        }
        if let Some(constant) = graph.constant(value) {
            let fact: F = match constant.datum() {
                lane @ Datum::Int(_) => F::of_lane(ty, lane),
                other => of_lanes(ty, other.lanes()),
            };
            // In the IR, forgetting it sends the greedy driver to every user of the constant: worth it only for many lanes.
            if let Some((_, column)) = found.filter(|_| graph.ir().is_none() || constant.datum().lanes().len() > 1) {
                column.set(value, fact.clone());
            }
            return fact;
        }
        if self.depth.get() == DEPTH && graph.ir().is_some() {
            self.given_up.borrow_mut().push(value);
        }
        let Some((table, column)) =
            found.filter(|_| self.depth.get() < DEPTH && self.only.is_none_or(|only| only == value))
        else {
            return F::unknown(ty);
        };
        if graph.ir().is_none() {
            // A class can be among its own operands.
            column.set(value, F::unknown(ty));
        }
        self.depth.set(self.depth.get() + 1);
        let mut known: Option<F> = None;
        for definition in graph.definitions(value).take(DEFINITIONS) {
            let (transfers, parts) = (&table.0[usize::from(graph.kind(definition))], graph.parts(definition));
            for transfer in transfers.iter().filter(|_| parts.results.len() == 1) {
                let next = transfer(&parts, Facts { graph, cache: self });
                known = Some(if let Some(all) = &known { all.meet(&next) } else { next });
            }
        }
        let fact = known.unwrap_or_else(|| F::unknown(ty));
        self.depth.set(self.depth.get() - 1);
        column.set(value, fact.clone());
        fact
    }

    /// Forgets what is known about `value`, and tells whether anything was.
    #[inline]
    pub(crate) fn forget(&self, value: Value) -> bool {
        self.columns.iter().fold(false, |any, (_, column)| column.forget(value) | any)
    }

    pub(crate) fn clear(&self) {
        self.columns.iter().for_each(|(_, column)| column.clear());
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
