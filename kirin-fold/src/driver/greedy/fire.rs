//! Tries the rules of one statement, and applies the first that answers.

use std::ops::ControlFlow;
use std::sync::Mutex;

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Error, Result, Stmt};

use super::GreedyDriver;
use crate::Report;
use crate::analysis::cfg::graph_region;
use crate::driver::dead_code;
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::rule::context::Context;
use crate::rule::rewriter::Rewriter;
use crate::rule::set::{Body, RuleId};

/// How many of the last firings are blamed when the rules reach no fixed point.
const BLAMED_FIRINGS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visit {
    Whole,
    /// The folds are known to have no answer.
    WithoutFolds,
}

impl GreedyDriver<'_> {
    #[inline]
    pub(super) fn visit(&mut self, id: Stmt, visit: Visit, report: &mut Report) -> Result<()> {
        let stmt = self.ir.stmt(id);
        if dead_code::is_dead(stmt) {
            return self.ir.delete(id);
        }
        self.listener.fold_cache.mark_tried(stmt);
        if stmt.is_constant() {
            self.constants.hoist(self.ir, id)?;
            return Ok(());
        }
        if stmt.is_pinned_by_unknown() { Ok(()) } else { self.try_rules(id, visit, report) }
    }

    fn try_rules(&mut self, id: Stmt, visit: Visit, report: &mut Report) -> Result<()> {
        let stmt = self.ir.stmt(id);
        let table = &self.options.optimizer.rules;
        let rules = &table.by_kind[usize::from(stmt.kind())];
        if visit == Visit::Whole && !rules.folds.is_empty() && !stmt.is_terminator() {
            let context =
                Context { graph: Graph::Ir(self.ir), root: NodeId::of(id), facts: &self.facts, answers: &self.answers };
            let allows = |rule| !self.options.skips_folds || matches!(table.rules[rule].body, Body::Meaning);
            if let Some(rule) = table.try_each(&context, &rules.folds, allows, ControlFlow::Break) {
                return self.apply_fold(id, rule, report);
            }
        }
        if !rules.rewrites.is_empty() && self.try_rewrites(id, &rules.rewrites, report)? {
            return Ok(());
        }
        self.put_constant_last(id);
        Ok(())
    }

    #[inline(never)]
    fn apply_fold(&mut self, id: Stmt, rule: RuleId, report: &mut Report) -> Result<()> {
        let stmt = self.ir.stmt(id);
        let origin = stmt.origin();
        if let Some(mistake) = self.answers.mistake.take() {
            return Err(self.options.optimizer.rules.rules[rule].blame(&mistake, self.ir.locate(origin)));
        }
        let Some(mut plan) = self.answers.complete.get_mut().pop() else { return Ok(()) };
        let has_cycles = !self.unordered.is_empty();
        // To see through a register, other than to a constant, can close a cycle.
        let may_close_cycle = has_cycles
            && !graph_region::is_combinational(stmt)
            && !(plan.steps.len() == plan.results.len() && plan.steps.iter().all(|step| step.constant.is_some()));

        let first_new = self.ir.stmt_capacity();
        let replacements = insert_plan(self.ir, id, &mut plan, Some(&mut self.constants))?;
        self.answers.spare.get_mut().push(plan);
        for (index, &replacement) in replacements.iter().enumerate() {
            if let Some(new) = replacement
                && let Some(result) = self.ir.stmt(id).results().get(index)
            {
                self.ir.replace_uses(result, new)?;
            }
        }
        self.ir.delete(id)?;

        if may_close_cycle {
            self.find_cycles();
        } else if has_cycles && self.answers.opaque.remove(&id) {
            self.answers.opaque.extend(self.ir.stmts_since(first_new));
        }
        self.count_firing(rule, origin, report)
    }

    /// Tells whether one of `rewrites` fired.
    #[inline(never)]
    fn try_rewrites(&mut self, id: Stmt, rewrites: &[RuleId], report: &mut Report) -> Result<bool> {
        let optimizer = self.options.optimizer;
        let stmt = self.ir.stmt(id);
        let origin = stmt.origin();
        let has_cycles = !self.unordered.is_empty();
        if has_cycles && self.answers.opaque.contains(&id) {
            return Ok(false);
        }
        let is_register = has_cycles && !graph_region::is_combinational(stmt);

        // A rewrite that does not fire changes nothing, so one reading of the statement's struct serves them all.
        let mut statement = None;
        for &index in rewrites {
            let rule = &optimizer.rules.rules[index];
            let Body::Rewrite(rewrite) = rule.body else { continue };
            if !self.is_exploring && rule.explores() {
                continue;
            }
            if statement.is_none() {
                statement = rewrite.read(self.ir.stmt(id));
            }
            let Some(statement) = statement.as_deref() else { break };
            let mut rewriter = Rewriter { ir: self.ir, stmt: id, facts: Mutex::new(&mut self.facts), lowering: None };
            let mut outcome = rewrite.run_on(statement, &mut rewriter);
            self.ir.record_nested_edits();
            if optimizer.verifies && outcome.is_ok() && self.ir.has_changes() {
                outcome = self.ir.verify_type();
            }
            if let Err(error) = outcome {
                return Err(rule.blame(error.message(), self.ir.locate(origin)));
            }
            if self.ir.has_changes() {
                self.after_rewrite(id, is_register);
                self.count_firing(index, origin, report)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn after_rewrite(&mut self, id: Stmt, is_register: bool) {
        // It may have changed what reaches a block's arguments.
        if std::mem::take(&mut self.is_seeded) {
            self.facts.clear();
        }
        if self.ir.has_stmt(id) {
            self.listener.revisit(self.ir.stmt(id));
        }
        if is_register {
            self.find_cycles();
        }
    }

    /// Finds the cycles that no register cuts. Rules that looked into one could unroll it for ever.
    fn find_cycles(&mut self) {
        self.answers.opaque.clear();
        for &block in self.unordered.iter().filter(|&&block| self.ir.has_block(block)) {
            for (stmt, is_cyclic) in graph_region::order(self.ir, block) {
                if is_cyclic {
                    self.answers.opaque.insert(stmt.id());
                }
            }
        }
    }

    /// As MLIR does. Rules do not depend on it, so nothing needs to hear of it.
    fn put_constant_last(&mut self, id: Stmt) {
        let stmt = self.ir.stmt(id);
        if stmt.is_commutative()
            && let Some(lhs) = stmt.operands().get(0)
            && let Some(rhs) = stmt.operands().get(1)
            && self.ir.constant(lhs).is_some()
            && self.ir.constant(rhs).is_none()
        {
            self.ir.without_journal(|ir| {
                ir.set_operand(id, 0, rhs);
                ir.set_operand(id, 1, lhs);
            });
        }
    }

    fn count_firing(&mut self, rule: RuleId, origin: u32, report: &mut Report) -> Result<()> {
        let optimizer = self.options.optimizer;
        report.record(&optimizer.rules.rules[rule], optimizer.explains.then(|| self.ir.locate(origin)));
        self.firings_left -= 1;
        if self.firings_left < BLAMED_FIRINGS {
            self.blamed.insert(rule);
        }
        if self.firings_left > 0 {
            return Ok(());
        }
        let names: Vec<String> = self.blamed.iter().map(|&rule| optimizer.rules.rules[rule].to_string()).collect();
        let message =
            format!("these rules never settle: {}; if one only explores, mark it `explore`", names.join(", "));
        Err(Error::new(message).at(self.ir.locate(origin)))
    }
}
