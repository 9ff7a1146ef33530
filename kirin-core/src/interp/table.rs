//! Implementations of statements, filed under keys.

use std::any::Any;

use super::{Domain, Flow, Frame};
use crate::meaning::Fault;
use crate::statement::info::{StatementInfo, UNKNOWN};
use crate::{Datum, Extension, Group, Statement, StmtRef};

/// The key under which every statement runs by its meaning or its [`Control`](super::Control).
pub const MAIN: &str = "main";

/// Implementations of some statements over the domain `V`, under a key.
///
/// List the `static` that holds one in a dialect's `tables(..)`, or give it to
/// [`Interpreter::with_table`](super::Interpreter::with_table). The statements may be of any dialect.
pub struct Table<V: 'static = Datum> {
    key: &'static str,
    fill: fn(&mut Implementations<V>),
}

impl<V> Table<V> {
    /// Wraps the function that fills the table.
    pub const fn new(key: &'static str, fill: fn(&mut Implementations<V>)) -> Self {
        Self { key, fill }
    }
}

impl<V: Domain> Extension for Table<V> {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(self)
    }
}

/// An implementation, with its statement's struct read.
pub(super) type BoundImplementation<V> = Box<dyn Fn(&mut Frame<'_, '_, V>) -> Result<Flow, Fault>>;
type Binder<V> = Box<dyn Fn(StmtRef<'_>) -> BoundImplementation<V>>;

/// The contents of a [`Table`].
pub struct Implementations<V> {
    entries: Vec<(&'static StatementInfo, Binder<V>)>,
}

impl<V: Domain> Implementations<V> {
    /// Says how an `S` runs: `step` sets the results and answers [`Flow::Next`], or sends control elsewhere.
    pub fn on<S: Statement>(
        &mut self,
        step: impl Fn(&S, &mut Frame<'_, '_, V>) -> Result<Flow, Fault> + Clone + 'static,
    ) {
        let bind = move |stmt: StmtRef<'_>| -> BoundImplementation<V> {
            let statement = S::read(&stmt.parts());
            let step = step.clone();
            Box::new(move |frame| step(&statement, frame))
        };
        self.entries.push((S::info(), Box::new(bind)));
    }
}

/// The tables that are at hand, and the order in which their keys are tried.
pub(super) struct Tables<V> {
    pub keys: Vec<String>,
    filled: Vec<(&'static str, Implementations<V>)>,
}

impl<V: Domain> Tables<V> {
    pub fn new(group: &Group) -> Self {
        let mut tables = Self { keys: vec![MAIN.to_owned()], filled: Vec::new() };
        for (_, table) in group.extensions::<&'static Table<V>>() {
            tables.add(table);
        }
        tables
    }

    pub fn add(&mut self, table: &Table<V>) {
        let mut implementations = Implementations { entries: Vec::new() };
        (table.fill)(&mut implementations);
        self.filled.push((table.key, implementations));
    }

    /// The fault of running `stmt`, which has no implementation.
    #[cold]
    pub fn missing(&self, stmt: StmtRef<'_>) -> Fault {
        let is_declared = stmt.info().name != UNKNOWN.name && self.keys.iter().any(|key| key == MAIN);
        let hint = if !is_declared || stmt.info().meaning.is_some() {
            ""
        } else if stmt.has_structure() {
            "; its declaration has no `implements(Control)`"
        } else {
            "; its declaration has no `meaning`"
        };
        Fault::unsupported(format!("`{}` has no implementation under {}{hint}", stmt.name(), self.keys.join(", ")))
    }

    /// Whether a table is tried for `stmt` before its declaration is.
    pub fn overrides(&self, stmt: StmtRef<'_>) -> bool {
        for key in &self.keys {
            if self.find(key, stmt).is_some() {
                return true;
            }
            if key == MAIN {
                break;
            }
        }
        false
    }

    /// Whether a table of the main key has this kind of statement.
    pub fn implements(&self, kind: &StatementInfo) -> bool {
        let mut tables = self.filled.iter().filter(|(key, _)| *key == MAIN);
        tables.any(|(_, table)| table.entries.iter().any(|(info, _)| info.is(kind)))
    }

    /// The implementation of `stmt` under `key`. Of several, the one that was added last wins.
    pub fn find(&self, key: &str, stmt: StmtRef<'_>) -> Option<BoundImplementation<V>> {
        let entries = self.filled.iter().filter(|(own, _)| *own == key).flat_map(|(_, table)| &table.entries);
        entries.rev().find(|(info, _)| info.is(stmt.info())).map(|(_, bind)| bind(stmt))
    }
}
