//! What a user can do as functions start and end, and as blocks are entered.

use super::Domain;
use super::code::{Code, Instruction};
use super::run::Run;
use crate::meaning::Fault;
use crate::{Block, Datum, StmtRef};

/// Takes part in every call and block of a run. Give it to [`Interpreter::with_hooks`](super::Interpreter::with_hooks).
///
/// A fault that a method gives ends the run.
#[allow(unused_variables)]
pub trait Hooks<V = Datum> {
    /// `function` is about to run. If this gives results, the call is skipped, and no other hook hears of it.
    fn enter_function(&mut self, function: StmtRef<'_>, arguments: &[V]) -> Result<Option<Vec<V>>, Fault> {
        Ok(None)
    }

    /// `function` is about to give `results`, which may be changed.
    fn leave_function(&mut self, function: StmtRef<'_>, results: &mut [V]) -> Result<(), Fault> {
        Ok(())
    }

    /// `block`, of a region of `parent`, is about to run with `arguments`, which may be changed.
    fn enter_block(&mut self, parent: StmtRef<'_>, block: Block, arguments: &mut [V]) -> Result<(), Fault> {
        Ok(())
    }
}

impl<'ir, V: Domain> Run<'ir, V> {
    /// Tells `hooks` of the function and the block that start at `instruction`. Gives the results that stand for
    /// the call.
    #[cold]
    pub(super) fn announce(
        &mut self,
        hooks: &mut dyn Hooks<V>,
        code: &Code<'ir, V>,
        instruction: &Instruction<'ir, V>,
    ) -> Result<Option<Vec<V>>, Fault> {
        let ir = code.function.stmt.body();
        let frame = &mut self.registers[self.base..];
        let Some(block) = instruction.stmt.parent_block() else { return Ok(None) };
        let starts_block = std::ptr::eq(instruction.stmt.ir(), ir) && code.starts[block.index()] == self.at;
        if !starts_block {
            return Ok(None);
        }
        let Some(parent) = instruction.stmt.parent_stmt() else { return Ok(None) };
        let mut arguments: Vec<V> = ir.arguments(block).map(|argument| frame[argument.index()].clone()).collect();
        if self.at == 0
            && let Some(results) = hooks.enter_function(code.function.stmt, &arguments)?
        {
            return Ok(Some(results));
        }
        hooks.enter_block(parent, block, &mut arguments)?;
        for (argument, value) in ir.arguments(block).zip(arguments) {
            frame[argument.index()] = value;
        }
        Ok(None)
    }
}
