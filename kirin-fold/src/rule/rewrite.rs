//! Rules that edit the IR directly, for what a fold cannot say: regions, branches, and statements without results.

use std::any::Any;
use std::panic::Location;

use kirin_core::{Result, Statement, StmtRef};

use super::folder::Header;
use super::rewriter::Rewriter;

/// The rewrites of the statement `S`, in order. List the `static` that holds them in a dialect's `rewrites(..)`.
///
/// The greedy driver tries them after the statement's folder, on the same worklist.
///
/// ```
#[doc = example_setup!()]
/// static AND: Rewrites<AndI> = Rewrites::new(&[Rewrite::new("same", |and, ir| {
///     if and.lhs == and.rhs { ir.replace_with_values(&[and.lhs]) } else { Ok(()) }
/// })]);
///
/// let after = apply(&AND, "%r = arith.andi %x, %x : i8");
/// assert!(after.contains("return %arg0"));
/// ```
pub struct Rewrites<S: 'static>(pub(super) &'static [Rewrite<S>]);

/// A named function that may edit the IR around a statement of kind `S`.
///
/// It has fired if it changed anything, so it must look before it edits. It must leave the IR valid.
///
/// ```
#[doc = example_setup!()]
/// fn constant_last(add: &AddI, ir: &mut Rewriter<'_>) -> Result<(), Error> {
///     if ir.constant(add.lhs).is_some() && ir.constant(add.rhs).is_none() {
///         ir.replace_with(AddI::new(add.rhs, add.lhs))?;
///     }
///     Ok(())
/// }
///
/// static ADD: Rewrites<AddI> = Rewrites::new(&[Rewrite::new("constant_last", constant_last)]);
///
/// let after = apply(&ADD, "%c = arith.constant 3 : i8  %r = arith.addi %c, %x : i8");
/// assert!(after.contains("arith.addi %arg0, "));
/// ```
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

    /// Leaves it to `--simplify` and `--saturate`, as `#[rule(explore)]` does for a fold: it costs too much for the
    /// greedy passes, or changes more than their users expect. It must still reach a fixed point.
    #[must_use]
    pub const fn explore(self) -> Self {
        Self { header: Header { explores: true, ..self.header }, ..self }
    }
}

/// A rewrite, whatever its statement.
pub(crate) trait AnyRewrite: Sync {
    fn header(&self) -> Header;

    /// The struct of `stmt`, which any rewrite of that kind can run on.
    fn read(&self, stmt: StmtRef<'_>) -> Option<Box<dyn Any>>;

    fn run_on(&self, statement: &dyn Any, rewriter: &mut Rewriter<'_>) -> Result<()>;
}

impl dyn AnyRewrite + '_ {
    /// Runs it on the rewriter's statement.
    pub fn run(&self, rewriter: &mut Rewriter<'_>) -> Result<()> {
        match self.read(rewriter.current()) {
            Some(statement) => self.run_on(&*statement, rewriter),
            None => Ok(()),
        }
    }
}

impl<S: Statement> AnyRewrite for Rewrite<S> {
    fn header(&self) -> Header {
        self.header
    }

    fn read(&self, stmt: StmtRef<'_>) -> Option<Box<dyn Any>> {
        Some(Box::new(stmt.cast::<S>()?))
    }

    fn run_on(&self, statement: &dyn Any, rewriter: &mut Rewriter<'_>) -> Result<()> {
        match statement.downcast_ref() {
            Some(statement) => (self.run)(statement, rewriter),
            None => Ok(()),
        }
    }
}
