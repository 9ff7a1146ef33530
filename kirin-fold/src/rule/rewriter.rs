//! What a rewrite edits the IR through.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError};

use kirin_core::{Block, Builder, Draft, Ir, Operand, Position, Region, Result, Stmt, StmtRef, Type, Value};

use super::lowering::Lowering;
use crate::analysis::facts::{Fact, LentFacts};
use crate::graph::Graph;

/// The [`Ir`], as a rewrite sees it. It has all the IR's methods, and the driver hears of every edit made through it.
///
/// ```
#[doc = example_setup!()]
/// fn subtract_self(sub: &SubI, ir: &mut Rewriter<'_>) -> Result<(), Error> {
///     if sub.lhs == sub.rhs && let Some(zero) = Constant::number(ir.ty(sub.result), 0) {
///         let zero = ir.value(zero)?;
///         ir.replace_with_values(&[zero])?;
///     }
///     Ok(())
/// }
///
/// static SUB: Rewrites<SubI> = Rewrites::new(&[Rewrite::new("self", subtract_self)]);
///
/// let after = apply(&SUB, "%r = arith.subi %x, %x : i8");
/// assert!(after.contains("arith.constant 0"));
/// ```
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
        match &mut self.lowering {
            Some(lowering) => Ok(lowering.pieces(self.ir, value)?.into_vec()),
            None => Ok(vec![value]),
        }
    }

    /// In a [`Conversion`](crate::Conversion), the types that `ty` becomes; elsewhere, just `ty`.
    pub fn converted_type(&mut self, ty: &Type) -> Result<Vec<Type>> {
        match &mut self.lowering {
            Some(lowering) => lowering.flat([ty]),
            None => Ok(vec![ty.clone()]),
        }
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
        if self.lowering.is_some() {
            let results: Vec<Value> = self.ir.stmt(new).results().collect();
            self.replace_with_values(&results)?;
        } else {
            self.ir.replace_by(self.stmt, new)?;
        }
        Ok(new)
    }

    /// Moves the statements of `block`, but for its terminator, to just before the statement, with `arguments` in place
    /// of the block's own. Deletes the block, and gives the terminator's operands.
    pub fn inline(&mut self, block: Block, arguments: &[Value]) -> Result<Vec<Value>> {
        let terminator = self.ir.last_stmt(block).map(StmtRef::id);
        self.ir.inline_block(block, self.here(), arguments)?;
        let Some(terminator) = terminator else { return Ok(Vec::new()) };
        let operands = self.ir.stmt(terminator).operands().collect();
        self.ir.delete(terminator)?;
        Ok(operands)
    }

    /// Like [`Rewriter::inline`], for a copy of the one block of `region`, which stays as it is. Each call unrolls a
    /// loop once.
    pub fn inline_copy(&mut self, region: Region, arguments: &[Value]) -> Result<Vec<Value>> {
        self.ir.inline_copy(region, self.here(), arguments)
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
