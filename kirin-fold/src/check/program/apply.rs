//! Gives a program to the rule, as its driver would.

use std::sync::Mutex;

use kirin_core::__engine::IrInternals;
use kirin_core::{Error, Ir, Result, Stmt};

use super::{Fuzzer, Program};
use crate::analysis::facts::FactCache;
use crate::check::choices::Random;
use crate::driver::convert::{Attempt, Driver};
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::manager::legalize;
use crate::rule::context::{Answers, Context};
use crate::rule::matcher::Cursor;
use crate::rule::set::Body;
use crate::{Rewriter, dead_code};

impl Fuzzer<'_> {
    /// Tries the rule on the statements of its kind, in an order that follows from `seed`, until it fires. Gives
    /// that statement.
    pub(super) fn apply(&mut self, program: &mut Program, seed: u64) -> Result<Option<Stmt>> {
        let mut stmts = program.stmts_of_kind(self.rule.kind);
        Random(seed).shuffle(&mut stmts);
        let ir = program.body_mut();
        for stmt in stmts {
            ir.record_failed_casts();
            let has_fired = self.fire(ir, stmt)?;
            self.neighbours.add_sought(ir.take_failed_casts());
            if has_fired {
                dead_code::remove_unreachable_blocks(ir)?;
                legalize::run(ir, &self.checker.facts)?;
                program.module.verify_type()?;
                return Ok(Some(stmt));
            }
        }
        Ok(None)
    }

    fn fire(&self, ir: &mut Ir, stmt: Stmt) -> Result<bool> {
        let mut facts = FactCache::new(&self.checker.facts);
        if let Some(conversion) = &self.checker.conversion {
            let is_illegal = conversion.is_illegal(ir.stmt(stmt));
            let mut driver = Driver::new(conversion, &mut facts, ir);
            return Ok(is_illegal && matches!(driver.attempt(self.rule, stmt)?, Attempt::Lowered));
        }
        let Body::Rewrite(rewrite) = self.rule.body else { return self.fold(ir, stmt, &facts) };
        let before = ir.stamp().any;
        rewrite.run(&mut Rewriter { ir, stmt, facts: Mutex::new(&mut facts), lowering: None })?;
        Ok(ir.stamp().any != before)
    }

    fn fold(&self, ir: &mut Ir, stmt: Stmt, facts: &FactCache<'_>) -> Result<bool> {
        let answers = Answers { wanted: 1.into(), matches_left: usize::MAX.into(), ..Answers::default() };
        let context = Context { graph: Graph::Ir(ir), root: NodeId::of(stmt), facts, answers: &answers };
        self.rule.run_in_both_orders(Cursor::new(&context, context.root));
        if let Some(mistake) = answers.mistake.take() {
            return Err(Error::new(mistake));
        }
        let Some(mut plan) = answers.complete.take().pop() else { return Ok(false) };
        let results: Vec<_> = ir.stmt(stmt).results().collect();
        for (old, new) in results.into_iter().zip(insert_plan(ir, stmt, &mut plan, None)?) {
            if let Some(new) = new {
                ir.replace_uses(old, new)?;
            }
        }
        ir.delete(stmt)?;
        Ok(true)
    }
}
