//! Transfer functions: how dialects declare them, what they may ask, and the tables that hold those of a group.

use std::any::Any;
use std::panic::Location;

use kirin_core::__engine::{GroupInternals, Parts, StatementInfo};
use kirin_core::{Constant, Extension, Group, Ir, Statement, Type, Value};

use super::erased::AnyTable;
use super::{Fact, FactCache, GivenFacts, IntRange, KnownBits, Seen};
use crate::graph::Graph;

/// A dialect's transfer functions for the fact `F`. List the `static` that holds them in its `facts(..)`.
pub struct Transfers<F>(fn(&mut TransferTable<F>));

impl<F> Transfers<F> {
    /// Wraps the function that fills the table.
    pub const fn new(fill: fn(&mut TransferTable<F>)) -> Self {
        Self(fill)
    }
}

type TransferFn<F> = Box<dyn Fn(&Parts<'_>, &Facts<'_>) -> F + Send + Sync>;

/// The transfer functions for one [`Fact`].
pub struct TransferTable<F> {
    entries: Vec<Entry<F>>,
}

struct Entry<F> {
    info: &'static StatementInfo,
    location: &'static Location<'static>,
    transfer: TransferFn<F>,
}

impl<F: Fact> TransferTable<F> {
    /// Says what is known about the one result of an `S`, given what is known about its operands.
    /// The rule checker holds this to the statement's meaning.
    #[track_caller]
    pub fn on<S: Statement>(&mut self, transfer: impl Fn(S, Facts<'_>) -> F + Send + Sync + 'static) {
        let transfer: TransferFn<F> = Box::new(move |parts, facts| transfer(S::read(parts), *facts));
        self.entries.push(Entry { info: S::info(), location: Location::caller(), transfer });
    }
}

/// What a transfer function can ask about its statement's operands.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    graph: Graph<'a>,
    source: Source<'a>,
}

/// Where the facts of operands come from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Cache(&'a FactCache<'a>),
    Given(&'a GivenFacts<'a>),
}

impl<'a> Facts<'a> {
    #[inline]
    pub(crate) fn new(graph: Graph<'a>, cache: &'a FactCache<'a>) -> Self {
        Self { graph, source: Source::Cache(cache) }
    }

    #[inline]
    pub(super) fn given(ir: &'a Ir, facts: &'a GivenFacts<'a>) -> Self {
        Self { graph: Graph::Ir(ir), source: Source::Given(facts) }
    }

    /// What is known about an operand. It may be another fact than the one being worked out.
    #[inline]
    pub fn of<F: Fact>(self, operand: Value) -> F {
        match self.source {
            Source::Cache(cache) => cache.get(self.graph, operand),
            Source::Given(facts) => facts.get(operand),
        }
    }

    /// A statement of kind `S` that defines an operand, if one does.
    pub fn definition<S: Statement>(self, operand: Value) -> Option<S> {
        let mut definitions = self.graph.definitions(operand);
        if let Source::Cache(cache) = self.source
            && cache.watch.is_some()
        {
            cache.notice(|| Seen::Opened { value: operand, info: S::INFO, is_declared: false });
            for definition in definitions.clone() {
                cache.notice(|| Seen::Statement(definition));
            }
        }
        let definition = definitions.find(|&definition| self.graph.info(definition).is(S::info()))?;
        Some(S::read(&self.graph.parts(definition)))
    }

    /// The type of an operand or result.
    #[inline]
    pub fn ty(self, value: Value) -> &'a Type {
        self.graph.ty(value)
    }

    /// The constant that an operand is, if it is one.
    pub fn constant(self, operand: Value) -> Option<&'a Constant> {
        if let Source::Cache(cache) = self.source {
            cache.notice(|| Seen::Constant { value: operand, is_declared: false });
        }
        self.graph.constant(operand)
    }
}

/// A transfer function, for the rule checker to name.
pub(crate) struct TransferSite {
    pub dialect: &'static str,
    pub kind: u16,
    /// See [`FactTables::at`].
    pub fact: usize,
    /// Its place among the functions for this fact and statement.
    pub position: usize,
    pub location: &'static Location<'static>,
}

/// The transfer functions of one fact for one kind of statement. Several dialects may each have one.
pub(super) struct KindTransfers<F> {
    first: TransferFn<F>,
    rest: Vec<TransferFn<F>>,
}

impl<F: Fact> KindTransfers<F> {
    /// The meet of what they say.
    #[inline(always)]
    pub fn run(&self, parts: &Parts<'_>, facts: &Facts<'_>) -> F {
        let mut fact = (self.first)(parts, facts);
        for transfer in &self.rest {
            fact = fact.meet(&transfer(parts, facts));
        }
        fact
    }

    /// What the one at `position` says.
    pub fn run_one(&self, position: usize, parts: &Parts<'_>, facts: &Facts<'_>) -> F {
        let transfer = if position == 0 { &self.first } else { &self.rest[position - 1] };
        transfer(parts, facts)
    }
}

/// The transfer functions of one fact.
pub(super) struct Table<F> {
    by_kind: Vec<Option<KindTransfers<F>>>,
}

impl<F> Table<F> {
    fn new() -> Self {
        Self { by_kind: Vec::new() }
    }

    #[inline]
    pub fn of_kind(&self, kind: u16) -> Option<&KindTransfers<F>> {
        self.by_kind.get(usize::from(kind))?.as_ref()
    }

    pub fn has_transfers(&self) -> bool {
        !self.by_kind.is_empty()
    }

    /// Gives the function's position among those of its kind.
    fn add(&mut self, kind: u16, transfer: TransferFn<F>) -> usize {
        let kind = usize::from(kind);
        if kind >= self.by_kind.len() {
            self.by_kind.resize_with(kind + 1, || None);
        }
        match &mut self.by_kind[kind] {
            Some(transfers) => {
                transfers.rest.push(transfer);
                transfers.rest.len()
            }
            vacant => {
                *vacant = Some(KindTransfers { first: transfer, rest: Vec::new() });
                0
            }
        }
    }
}

/// How many facts are built in.
const BUILT_IN: usize = 2;

/// The transfer functions of a whole group.
///
/// Here and wherever something is kept for each fact, the built-in ones have fields of their own. Code that names such
/// a fact then compiles to a plain access, with no search by type and no box.
pub(crate) struct FactTables {
    known_bits: Table<KnownBits>,
    ranges: Table<IntRange>,
    pub(super) custom: Vec<Box<dyn AnyTable>>,
    pub sites: Vec<TransferSite>,
}

impl Default for FactTables {
    fn default() -> Self {
        Self { known_bits: Table::new(), ranges: Table::new(), custom: Vec::new(), sites: Vec::new() }
    }
}

impl FactTables {
    pub fn new(group: &Group) -> Self {
        let mut tables = Self::default();
        for (dialect, Installer(install)) in group.extensions::<Installer>() {
            install(&mut tables, group, dialect);
        }
        tables
    }

    /// The table of the fact with this number.
    pub fn at(&self, fact: usize) -> &dyn AnyTable {
        match fact {
            0 => &self.known_bits,
            1 => &self.ranges,
            _ => &*self.custom[fact - BUILT_IN],
        }
    }

    /// The tables of the facts that some statement has a transfer function for.
    pub fn in_use(&self) -> impl Iterator<Item = &dyn AnyTable> {
        (0..BUILT_IN + self.custom.len()).map(|fact| self.at(fact)).filter(|table| table.has_transfers())
    }

    #[inline(always)]
    pub(super) fn find<F: Fact>(&self) -> Option<&Table<F>> {
        if let Some(table) = (&self.known_bits as &dyn Any).downcast_ref() {
            return Some(table);
        }
        if let Some(table) = (&self.ranges as &dyn Any).downcast_ref() {
            return Some(table);
        }
        self.custom.iter().find_map(|table| (&**table as &dyn Any).downcast_ref())
    }

    /// The number of the fact `F`, and its table, which is added if it is missing.
    fn find_or_add<F: Fact>(&mut self) -> (usize, &mut Table<F>) {
        if self.find::<F>().is_none() {
            self.custom.push(Box::new(Table::<F>::new()));
        }
        let built_in: [&mut dyn Any; BUILT_IN] = [&mut self.known_bits, &mut self.ranges];
        let custom = self.custom.iter_mut().map(|table| &mut **table as &mut dyn Any);
        let mut tables = built_in.into_iter().chain(custom).enumerate();
        tables.find_map(|(fact, table)| Some((fact, table.downcast_mut()?))).expect("the table has been added")
    }

    fn install<F: Fact>(&mut self, transfers: &Transfers<F>, group: &Group, dialect: &'static str) {
        let mut own = TransferTable { entries: Vec::new() };
        (transfers.0)(&mut own);
        let (fact, table) = self.find_or_add::<F>();
        let mut sites = Vec::new();
        for Entry { info, location, transfer } in own.entries {
            if let Some(kind) = group.kind_of(info) {
                let position = table.add(kind, transfer);
                sites.push(TransferSite { dialect, kind, fact, position, location });
            }
        }
        self.sites.append(&mut sites);
    }
}

/// Adds one dialect's transfer functions to a group's.
struct Installer(Box<Install>);
type Install = dyn Fn(&mut FactTables, &Group, &'static str);

impl<F: Fact> Extension for Transfers<F> {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(Installer(Box::new(|tables, group, dialect| tables.install(self, group, dialect))))
    }
}
