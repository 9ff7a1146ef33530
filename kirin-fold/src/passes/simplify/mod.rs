//! `--simplify`: all that makes a function smaller without an e-graph.
//!
//! The greedy driver runs with the exploring rewrites. Between its runs, equivalent statements are merged, statements
//! that change no demanded bit are skipped, and the passes over memory run. The driver stays attached to the IR, so
//! each later run tries the folds only where those steps changed something.

mod dead_bits;
mod gvn_hoist;

use kirin_core::{Ir, Result};

use super::cse;
use super::memory::{self, MEMORY_ROUNDS};
use crate::{Dataflow, Greedy, GreedyDriver, Optimizer, PassContext, Report};

/// How often the greedy driver runs again for what merging and demanded bits have changed.
const TIDYING_ROUNDS: usize = 3;

pub(super) fn run(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    let mut report = Report::default();
    let mut simplifier = Simplifier::new(ir, context.optimizer(), context);
    simplifier.tidy(&Dataflow::default(), &mut report)?;
    simplifier.optimize_memory(&mut report)?;
    drop(simplifier);
    context.record(report);
    Ok(())
}

pub(super) struct Simplifier<'a, 'c> {
    /// It lends the IR, and its walk.
    pub driver: GreedyDriver<'a>,
    optimizer: &'a Optimizer,
    context: &'a mut PassContext<'c>,
    /// Whether merging and demanded bits found nothing after the driver's last run.
    is_merged: bool,
}

impl<'a, 'c> Simplifier<'a, 'c> {
    pub fn new(ir: &'a mut Ir, optimizer: &'a Optimizer, context: &'a mut PassContext<'c>) -> Self {
        let driver = Greedy::new(optimizer).with_exploring_rewrites().attach(ir);
        Self { driver, optimizer, context, is_merged: false }
    }

    /// Simplifies greedily, with all that is too costly for `--canonicalize`. It does nothing if nothing is new since
    /// the last call.
    pub fn tidy(&mut self, facts: &Dataflow, report: &mut Report) -> Result<()> {
        if self.driver.run_once(facts, report)? {
            self.is_merged = false;
        }
        for _ in 0..TIDYING_ROUNDS {
            if self.is_merged || !self.merge()? {
                self.is_merged = true;
                break;
            }
            self.driver.run_once(&Dataflow::default(), report)?;
        }
        Ok(())
    }

    /// Tells whether anything changed.
    fn merge(&mut self) -> Result<bool> {
        // These two only delete statements and move them up, so one walk serves both.
        let walk = self.driver.walk();
        let mut has_changed = cse::merge_pure(self.driver.ir(), &walk)?;
        has_changed |= gvn_hoist::run(self.driver.ir(), &walk, self.context)?;
        drop(walk);
        let walk = self.driver.walk();
        has_changed |= dead_bits::run(self.driver.ir(), &walk, self.optimizer)?;
        Ok(has_changed)
    }

    /// Tells whether anything changed.
    pub fn optimize_memory(&mut self, report: &mut Report) -> Result<bool> {
        let callees = self.context.callee_effects();
        for round in 0..MEMORY_ROUNDS {
            let ir = self.driver.ir();
            let mut has_changed = memory::forward_loads(ir, callees)?;
            has_changed |= memory::remove_dead_stores(ir, callees)?;
            has_changed |= memory::promote(ir, usize::MAX)?;
            if !has_changed {
                return Ok(round > 0);
            }
            self.tidy(&Dataflow::default(), report)?;
        }
        Ok(true)
    }
}
