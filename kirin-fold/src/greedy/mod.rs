//! The greedy driver: applies rules until none answers.

mod blocks;
mod constants;
mod worklist;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use kirin_core::__private::methods::*;
use kirin_core::{Error, Ir, Result, Stmt, Value};
use smallvec::SmallVec;

use crate::context::{Answers, Context};
use crate::facts::FactCache;
use crate::graph::Graph;
use crate::plan::Plan;
use crate::rewrite::Rewriter;
use crate::rules::Body;
use crate::schedule::Schedule;
use crate::setup::Setup;
use crate::{Report, dce};
pub(crate) use constants::Constants;
use worklist::{Item, Worklist};

/// Rules that settle fire a few times for each statement; these allow far more.
const FIRINGS_PER_STATEMENT: usize = 64;
const SPARE_FIRINGS: usize = 10_000;
/// How many of the last firings are blamed when the rules do not settle.
const BLAMED_FIRINGS: usize = 256;

struct Driver<'a> {
    ir: &'a mut Ir,
    setup: &'a Setup,
    report: &'a mut Report,
    worklist: Worklist,
    constants: Constants,
    facts: FactCache<'a>,
    answers: Answers,
    firings_left: usize,
    /// How many firings may pass between two sweeps of the control flow.
    sweep_interval: usize,
    blamed: BTreeSet<u32>,
}

pub(crate) fn run(ir: &mut Ir, setup: &Setup, report: &mut Report) -> Result<()> {
    let schedule = Schedule::new(ir);
    // In unreachable code a statement can use its own result, which no rule expects.
    for &region in &schedule.branching {
        dce::remove_unreachable_blocks(ir, region)?;
    }
    dce::remove_dead_statements(ir, &schedule)?;
    let size = schedule.steps.len();
    let mut driver = Driver {
        worklist: Worklist::new(ir, schedule, setup.rules.depth),
        ir,
        setup,
        report,
        constants: Constants::default(),
        facts: FactCache::new(&setup.facts),
        answers: Answers::default(),
        firings_left: SPARE_FIRINGS + FIRINGS_PER_STATEMENT * size,
        sweep_interval: size + BLAMED_FIRINGS,
        blamed: BTreeSet::new(),
    };
    driver.answers.wanted.set(1);
    driver.answers.matches_left.set(usize::MAX);
    driver.ir.set_journal(true);
    let outcome = driver.settle();
    driver.ir.set_journal(false);
    outcome
}

impl Driver<'_> {
    fn settle(&mut self) -> Result<()> {
        loop {
            while let Some(item) = self.worklist.pop(self.ir) {
                match item {
                    Item::Stmt(stmt) => self.visit(stmt)?,
                    Item::Block(block) => blocks::simplify(self.ir, block)?,
                }
                self.worklist.absorb(self.ir, &self.facts);
            }
            if !self.sweep()? {
                return Ok(());
            }
        }
    }

    /// Does what needs a whole region in view, and tells whether that changed anything.
    fn sweep(&mut self) -> Result<bool> {
        for region in self.worklist.branching_regions() {
            if self.ir.has_region(region) {
                dce::remove_unreachable_blocks(self.ir, region)?;
                dce::remove_dead_arguments(self.ir, region)?;
            }
        }
        let has_changed = self.ir.has_changes();
        self.worklist.absorb(self.ir, &self.facts);
        Ok(has_changed)
    }

    fn visit(&mut self, id: Stmt) -> Result<()> {
        let stmt = self.ir.stmt(id);
        if dce::is_dead(stmt) {
            return self.ir.delete(id);
        }
        if stmt.is_constant() {
            return self.constants.settle(self.ir, id).map(drop);
        }
        let (setup, kind) = (self.setup, usize::from(stmt.kind()));
        let lists = &setup.rules.by_kind[kind];
        if !lists.folds.is_empty() && !stmt.is_terminator() {
            let context = Context {
                graph: Graph::Ir(self.ir),
                root: id.index() as u32,
                facts: &self.facts,
                answers: &self.answers,
            };
            if let Some(rule) = setup.rules.try_each(&context, &lists.folds, ControlFlow::Break) {
                return self.apply(id, rule);
            }
        }
        for &index in &lists.rewrites {
            let rule = &setup.rules.rules[index as usize];
            let Body::Rewrite(rewrite) = rule.body else { continue };
            let origin = self.ir.stmt(id).origin();
            let outcome = rewrite.run(&mut Rewriter { ir: self.ir, stmt: id });
            let outcome = outcome
                .and_then(|()| if setup.verifies && self.ir.has_changes() { self.ir.verify_type() } else { Ok(()) });
            outcome.map_err(|error| rule.blame(error.message(), self.ir.locate(origin)))?;
            if self.ir.has_changes() {
                self.worklist.push(self.ir, id);
                return self.count(index, origin);
            }
        }
        self.put_constant_last(id);
        Ok(())
    }

    /// As MLIR does. Rules do not depend on it, so nothing needs to hear of it.
    fn put_constant_last(&mut self, id: Stmt) {
        let stmt = self.ir.stmt(id);
        let Some((lhs, rhs)) = stmt.operands().get(0).zip(stmt.operands().get(1)) else { return };
        if stmt.is_commutative() && self.ir.constant(lhs).is_some() && self.ir.constant(rhs).is_none() {
            self.ir.without_journal(|ir| {
                ir.set_operand(id, 0, rhs);
                ir.set_operand(id, 1, lhs);
            });
        }
    }

    fn apply(&mut self, stmt: Stmt, rule: u32) -> Result<()> {
        let origin = self.ir.stmt(stmt).origin();
        if let Some(mistake) = self.answers.mistake.take() {
            return Err(self.setup.rules.rules[rule as usize].blame(&mistake, self.ir.locate(origin)));
        }
        let Some(plan) = self.answers.complete.get_mut().pop() else { return Ok(()) };
        let replacements = insert_plan(self.ir, stmt, plan, Some(&mut self.constants))?;
        for (result, new) in self.ir.stmt(stmt).results().zip(replacements).collect::<SmallVec<[_; 2]>>() {
            new.map_or(Ok(()), |new| self.ir.replace_uses(result, new))?;
        }
        self.ir.delete(stmt)?;
        self.count(rule, origin)
    }

    fn count(&mut self, rule: u32, origin: u32) -> Result<()> {
        self.report.record(&self.setup.rules.rules[rule as usize], self.setup.explains.then(|| self.ir.locate(origin)));
        self.firings_left -= 1;
        if self.firings_left < BLAMED_FIRINGS {
            self.blamed.insert(rule);
        }
        if self.firings_left == 0 {
            let rules: Vec<String> =
                self.blamed.iter().map(|&rule| self.setup.rules.rules[rule as usize].to_string()).collect();
            let message =
                format!("these rules never settle: {}; if one only explores, mark it `explore`", rules.join(", "));
            return Err(Error::new(message).at(self.ir.locate(origin)));
        }
        // Rules can chase their tails in a loop that a rewrite has just cut off.
        if self.firings_left.is_multiple_of(self.sweep_interval) {
            self.sweep()?;
        }
        Ok(())
    }
}

/// Builds a plan's statements before `root`, and gives what replaces each of its results.
pub(crate) fn insert_plan(
    ir: &mut Ir,
    root: Stmt,
    plan: Plan,
    mut constants: Option<&mut Constants>,
) -> Result<SmallVec<[Option<Value>; 2]>> {
    let base = ir.value_capacity() as u32;
    let mut built: SmallVec<[u32; 4]> = SmallVec::new();
    let resolve = |built: &[u32], index: u32| index.checked_sub(base).map_or(index, |staged| built[staged as usize]);
    for mut step in plan.steps {
        step.operands.iter_mut().for_each(|operand| *operand = resolve(&built, *operand));
        let mut stmt = ir.insert_checked(root, step.kind, step.attributes, &step.operands, &step.types);
        if let Some(constants) = constants.as_deref_mut().filter(|_| step.constant.is_some()) {
            stmt = constants.settle(ir, stmt)?;
        }
        built.extend(ir.stmt(stmt).results().map(|result| result.index() as u32));
    }
    Ok(plan
        .results
        .iter()
        .map(|index| index.map(|index| Value::from_raw(ir.owner(), resolve(&built, index))))
        .collect())
}
