//! Terminators.

use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder};
use kirin_core::meaning::Fault;
use kirin_core::traits::Jump;
use kirin_core::{Result, StmtRef};
use kirin_dialects::cf::{CondBr, Switch};
use kirin_native::{Function, opcode};

use super::translator::{Translator, refuse};

impl Translator<'_, '_, '_> {
    pub fn terminator(&mut self, stmt: StmtRef<'_>) -> Result<()> {
        if Function::is_exit(stmt) {
            return self.leave(stmt);
        }
        if stmt.has_trait::<Jump>() {
            self.jump(stmt, 0);
            return Ok(());
        }
        // Each edge gets a block, in which its boxed arguments are moved. Cranelift drops those that stay empty.
        let edges: Vec<clif::Block> = stmt.successors().map(|_| self.builder.create_block()).collect();
        if let Some(branch) = stmt.cast::<CondBr>() {
            self.builder.ins().brif(self.values[&branch.condition][0], edges[0], &[], edges[1], &[]);
        } else if let Some(switch) = stmt.cast::<Switch>() {
            self.switch(stmt, &switch, &edges)?;
        } else if opcode(stmt) == Some("ub.unreachable") {
            self.fail(&[], |_, _| Fault::undefined("`ub.unreachable` was reached"));
        } else {
            return Err(refuse(stmt));
        }
        for (index, edge) in edges.into_iter().enumerate() {
            self.builder.switch_to_block(edge);
            self.jump(stmt, index);
        }
        Ok(())
    }

    fn switch(&mut self, stmt: StmtRef<'_>, switch: &Switch, edges: &[clif::Block]) -> Result<()> {
        let &[flag] = &self.values[&switch.flag][..] else {
            return Err(stmt.error("the JIT cannot switch on more than 128 bits"));
        };
        let mut table = cranelift_frontend::Switch::new();
        for ((value, _), &edge) in switch.each_case().zip(&edges[1..]) {
            if let Some(value) = value.to_u128().filter(|value| !table.entries().contains_key(value)) {
                table.set_entry(value, edge);
            }
        }
        table.emit(self.builder, flag, edges[0]);
        Ok(())
    }

    fn jump(&mut self, stmt: StmtRef<'_>, successor: usize) {
        let (block, arguments) = stmt.successor(successor);
        self.pass_boxed(arguments.clone());
        self.receive_boxed(self.ir.arguments(block));
        self.jump_with(self.blocks[&block], &self.pieces_of(arguments));
    }

    pub fn jump_with(&mut self, block: clif::Block, pieces: &[clif::Value]) {
        self.builder.ins().jump(block, &Vec::from_iter(pieces.iter().copied().map(BlockArg::Value)));
    }

    fn leave(&mut self, exit: StmtRef<'_>) -> Result<()> {
        if !exit.operands().map(|value| self.ir.ty(value)).eq(&self.function.results) {
            return Err(exit.error("the JIT cannot run it: it gives other types than the function's first return does"));
        }
        self.pass_boxed(exit.operands());
        if self.has_frame {
            self.run_in_host(|runtime| runtime.leave_frame());
        }
        self.return_with(&self.pieces_of(exit.operands()));
        Ok(())
    }

    pub fn return_with(&mut self, pieces: &[clif::Value]) {
        let fuel = self.builder.use_var(self.fuel);
        self.builder.ins().return_(&[&[fuel], pieces].concat());
    }
}
