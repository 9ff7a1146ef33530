//! Rules that edit the IR directly, for what a fold cannot say: regions, branches, and statements without results.

use std::ops::{Deref, DerefMut};
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use kirin_core::{Block, Draft, Extension, Ir, Operand, Position, Result, Statement, Stmt, StmtRef, Value};

use crate::analysis::facts::{Fact, LentFacts};
use crate::graph::Graph;
use crate::rule::folder::Header;
use crate::rule::lowering::Lowering;
use crate::rule::set::{Body, RuleList, Rules};
use kirin_core::{Builder, Type};

/// The rewrites of the statement `S`, in order. List the `static` that holds them in a dialect's `rewrites(..)`.
///
/// The greedy driver tries them after the statement's folder, on the same worklist.
pub struct Rewrites<S: 'static>(&'static [Rewrite<S>]);

/// A named function that may edit the IR around a statement of kind `S`.
///
/// It has fired if it changed anything, so it must look before it edits. It must leave the IR valid.
pub struct Rewrite<S> {
    header: Header,
    run: fn(&S, &mut Rewriter<'_>) -> Result<()>,
}

impl<S> Rewrites<S> {
    /// Lists the rewrites.
    pub const fn new(rewrites: &'static [Rewrite<S>]) -> Self {
        Self(rewrites)
    }
}

impl<S> Rewrite<S> {
    /// Names a rewrite.
    #[track_caller]
    pub const fn new(name: &'static str, run: fn(&S, &mut Rewriter<'_>) -> Result<()>) -> Self {
        Self { header: Header { name, is_exact: false, explores: false, location: Location::caller() }, run }
    }

    /// Leaves it to saturation, as `#[rule(explore)]` does for a fold: it costs too much for the greedy passes, or
    /// changes more than their users expect. It must still settle.
    #[must_use]
    pub const fn explore(self) -> Self {
        Self { header: Header { explores: true, ..self.header }, ..self }
    }
}

/// The [`Ir`], as a rewrite sees it. It has all the IR's methods, and the driver hears of every edit made through it.
pub struct Rewriter<'a> {
    pub(crate) ir: &'a mut Ir,
    pub(crate) stmt: Stmt,
    /// The lock only keeps a `Rewriter` `Sync`.
    pub(crate) facts: Mutex<&'a mut dyn LentFacts>,
    pub(crate) lowering: Option<&'a mut Lowering>,
}

impl Rewriter<'_> {
    /// The statement that is being rewritten.
    ///
    /// # Panics
    ///
    /// Once it has been deleted.
    pub fn current(&self) -> StmtRef<'_> {
        self.ir.stmt(self.stmt)
    }

    /// The place just before the statement.
    pub fn here(&self) -> Position {
        Position::Before(self.stmt)
    }

    /// A builder that inserts just before the statement.
    pub fn builder(&mut self) -> Builder<'_> {
        self.ir.at(self.here())
    }

    /// What is known about a value.
    pub fn fact<F: Fact>(&self, value: Value) -> F {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner).cache().get(Graph::Ir(self.ir), value)
    }

    /// In a [`Conversion`](crate::Conversion), the converted values that stand for `value`; elsewhere, just `value`.
    pub fn converted(&mut self, value: Value) -> Result<Vec<Value>> {
        self.lowering.as_mut().map_or(Ok(vec![value]), |lowering| Ok(lowering.pieces(self.ir, value)?.into_vec()))
    }

    /// In a [`Conversion`](crate::Conversion), the types that `ty` becomes; elsewhere, just `ty`.
    pub fn converted_type(&mut self, ty: &Type) -> Result<Vec<Type>> {
        self.lowering.as_mut().map_or(Ok(vec![ty.clone()]), |lowering| lowering.flat([ty]))
    }

    /// Makes a constant or a statement just before the statement, and gives its value.
    pub fn value(&mut self, operand: impl Into<Operand>) -> Result<Value> {
        self.ir.emit(self.here(), operand)
    }

    /// Uses `values` in place of the statement's results, and deletes it.
    pub fn replace_with_values(&mut self, values: &[Value]) -> Result<()> {
        match &mut self.lowering {
            Some(lowering) => lowering.replace(self.ir, self.stmt, values),
            None => self.ir.replace(self.stmt, values),
        }
    }

    /// Puts a new statement in the statement's place, and returns it.
    pub fn replace_with<S>(&mut self, draft: Draft<S>) -> Result<Stmt> {
        let new = self.ir.insert(self.here(), draft)?;
        if self.lowering.is_none() {
            return self.ir.replace_by(self.stmt, new).map(|()| new);
        }
        let results: Vec<Value> = self.ir.stmt(new).results().collect();
        self.replace_with_values(&results).map(|()| new)
    }

    /// Moves the statements of `block`, but for its terminator, to just before the statement, with `arguments` in place
    /// of the block's own. Deletes the block, and gives the terminator's operands.
    pub fn inline(&mut self, block: Block, arguments: &[Value]) -> Result<Vec<Value>> {
        let terminator = self.ir.last_stmt(block).map(StmtRef::id);
        self.ir.inline_block(block, self.here(), arguments)?;
        let Some(terminator) = terminator else { return Ok(Vec::new()) };
        let operands = self.ir.stmt(terminator).operands().collect();
        self.ir.delete(terminator).map(|()| operands)
    }
}

impl Deref for Rewriter<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Rewriter<'_> {
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}

/// A rewrite, whatever its statement.
pub(crate) trait AnyRewrite: Sync {
    fn header(&self) -> Header;
    fn run(&self, rewriter: &mut Rewriter<'_>) -> Result<()>;
}

impl<S: Statement> AnyRewrite for Rewrite<S> {
    fn header(&self) -> Header {
        self.header
    }

    fn run(&self, rewriter: &mut Rewriter<'_>) -> Result<()> {
        rewriter.current().cast().map_or(Ok(()), |statement| (self.run)(&statement, rewriter))
    }
}

impl<S: Statement> Rules for Rewrites<S> {
    fn list(&self, list: &mut RuleList) {
        self.0.iter().for_each(|rewrite| list.push(S::INFO, Body::Rewrite(rewrite)));
    }
}

impl<S: Statement> Extension for Rewrites<S> {
    fn contents(&'static self) -> Box<dyn std::any::Any> {
        Box::new(RuleList::of(self))
    }
}
