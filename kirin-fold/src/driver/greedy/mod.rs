//! The greedy driver: applies rules until none answers.

mod blocks;
mod decide;
mod joins;
mod reach;

mod fold_cache;
mod worklist;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, Error, Ir, Result, Stmt};
use smallvec::SmallVec;

use crate::Optimizer;
use crate::Report;
use crate::analysis::cfg::graph_region;
use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::analysis::dataflow::solver::Dataflow;
use crate::analysis::facts::FactCache;
use crate::driver::dead_code;
use crate::graph::constants::Constants;
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::rewriter::Rewriter;
use crate::rule::set::{Body, RuleId};

use fold_cache::FoldCache;
use worklist::{Item, Worklist};

/// Rules that reach a fixed point fire a few times for each statement; these allow far more.
const FIRINGS_PER_STATEMENT: usize = 64;
const SPARE_FIRINGS: usize = 10_000;
/// How many of the last firings are blamed when the rules reach no fixed point.
const BLAMED_FIRINGS: usize = 256;

/// The greedy driver, as a pass calls it. It applies folds and rewrites from a worklist, merges and hoists constants, and removes
/// what is dead. It works on the statements that one IR stores itself, not on the functions nested in it.
///
/// ```
/// # use kirin_fold::{Greedy, Report, prelude::*};
/// # let group = Group::new();
/// # let mut ir = Ir::new(&group);
/// let optimizer = Optimizer::new(&group);
/// let mut report = Report::default();
/// Greedy::new(&optimizer).run(&mut ir, &mut report)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Greedy<'a> {
    optimizer: &'a Optimizer,
    explores: bool,
    skips_folds: bool,
    keeps_block_arguments: bool,
    seeds: Option<&'a Dataflow>,
}

impl<'a> Greedy<'a> {
    /// A driver for the rules of `optimizer` that do not explore.
    pub fn new(optimizer: &'a Optimizer) -> Self {
        Self { optimizer, explores: false, skips_folds: false, keeps_block_arguments: false, seeds: None }
    }

    /// Also runs the rewrites that [explore](crate::Rewrite::explore), and moves statements across block arguments.
    #[must_use]
    pub fn with_exploring_rewrites(self) -> Self {
        Self { explores: true, ..self }
    }

    /// Leaves out the folds, but for that of constants.
    #[must_use]
    pub fn without_folds(self) -> Self {
        Self { skips_folds: true, ..self }
    }

    /// Leaves the arguments of blocks alone, dead and redundant ones too.
    #[must_use]
    pub fn keeping_block_arguments(self) -> Self {
        Self { keeps_block_arguments: true, ..self }
    }

    /// Seeds the rules' facts with those of the dataflow solver. They are used in the first pass over the IR, until a rewrite fires.
    #[must_use]
    pub fn with_facts(self, facts: &'a Dataflow) -> Self {
        Self { seeds: Some(facts), ..self }
    }

    /// Goes over the whole IR until that changes nothing, since a rule may look further than the worklist can know.
    pub fn run(self, ir: &mut Ir, report: &mut Report) -> Result<()> {
        let mut progress = Progress::new(self);
        while run_once(ir, self.optimizer, report, &mut progress)? {}
        Ok(())
    }

    /// Visits every statement, and again those that the edits are known to concern. Tells whether any edit was made.
    pub fn run_once(self, ir: &mut Ir, report: &mut Report) -> Result<bool> {
        run_once(ir, self.optimizer, report, &mut Progress::new(self))
    }
}

/// What one pass over the IR hands to the next.
struct Progress<'a> {
    options: Greedy<'a>,
    firings_left: Option<usize>,
    /// The version of the IR in which a sweep last found nothing.
    swept: Option<u64>,
    fold_cache: FoldCache,
}

impl<'a> Progress<'a> {
    fn new(options: Greedy<'a>) -> Self {
        Self { options, firings_left: None, swept: None, fold_cache: FoldCache::default() }
    }
}

struct Driver<'a> {
    ir: &'a mut Ir,
    optimizer: &'a Optimizer,
    report: &'a mut Report,
    worklist: Worklist,
    constants: Constants,
    facts: FactCache<'a>,
    answers: Answers,
    firings_left: usize,
    /// The blocks of graph regions that use a value above its definition.
    unordered: Vec<Block>,
    has_changed: bool,
    has_blocks: bool,
    is_seeded: bool,
    skips_folds: bool,
    keeps_block_arguments: bool,
    explores: bool,
    swept: Option<u64>,
    blamed: BTreeSet<RuleId>,
}

fn run_once(ir: &mut Ir, optimizer: &Optimizer, report: &mut Report, progress: &mut Progress<'_>) -> Result<bool> {
    let (walk, before) = (DominatorWalk::new(ir), ir.stamp().any);
    for &region in &walk.cut_off {
        dead_code::remove_unreachable_in(ir, region)?;
    }
    dead_code::remove_dead_statements(ir, &walk)?;
    // The journal has not heard of those edits.
    if ir.stamp().any != before || !walk.unordered.is_empty() {
        progress.fold_cache = FoldCache::default();
    }
    let seeds = progress.options.seeds.take().map_or(&[][..], |facts| &facts.values);
    let mut driver = Driver {
        has_blocks: walk.has_blocks(),
        is_seeded: !seeds.is_empty(),
        skips_folds: progress.options.skips_folds,
        keeps_block_arguments: progress.options.keeps_block_arguments,
        explores: false,
        swept: progress.swept,
        worklist: Worklist::new(ir, &walk, optimizer.rules.depth, std::mem::take(&mut progress.fold_cache)),
        ir,
        optimizer,
        report,
        constants: Constants::default(),
        facts: FactCache::new(&optimizer.facts),
        answers: Answers { opaque: walk.cyclic, ..Answers::default() },
        firings_left: progress.firings_left.unwrap_or(SPARE_FIRINGS + FIRINGS_PER_STATEMENT * walk.steps.len()),
        unordered: walk.unordered,
        has_changed: false,
        blamed: BTreeSet::new(),
    };
    drop(walk.steps);
    seeds.iter().for_each(|(value, known)| known.seed(&driver.facts, *value));
    driver.answers.wanted.set(1);
    driver.answers.matches_left.set(usize::MAX);
    driver.ir.set_journal(true);
    let outcome = driver.run_to_fixed_point(progress.options.explores);
    driver.ir.set_journal(false);
    (progress.firings_left, progress.swept) = (Some(driver.firings_left), driver.swept);
    progress.fold_cache = driver.worklist.fold_cache;
    driver.facts.given_up.take().into_iter().for_each(|value| progress.fold_cache.touch(value));
    outcome.map(|()| driver.has_changed)
}

impl Driver<'_> {
    fn run_to_fixed_point(&mut self, explores: bool) -> Result<()> {
        // A branch must have told what it knows before a rewrite that explores does without it.
        self.explores = explores && !self.has_blocks;
        self.work_off()?;
        if explores && self.has_blocks {
            (self.explores, self.swept) = (true, None);
            for stmt in DominatorWalk::new(self.ir).stmts() {
                let rewrites = &self.optimizer.rules.by_kind[usize::from(self.ir.stmt(stmt).kind())].rewrites;
                if rewrites.iter().any(|&rule| self.optimizer.rules.rules[rule].explores()) {
                    self.worklist.push(self.ir, stmt);
                }
            }
            self.work_off()?;
        }
        Ok(())
    }

    fn work_off(&mut self) -> Result<()> {
        loop {
            while let Some(item) = self.worklist.pop(self.ir) {
                match item {
                    Item::Stmt(stmt) => self.visit(stmt)?,
                    Item::Block(block) if self.keeps_block_arguments => blocks::merge_into_predecessor(self.ir, block)?,
                    Item::Block(block) => blocks::simplify(self.ir, block)?,
                }
                self.absorb()?;
            }
            if !self.sweep()? {
                return Ok(());
            }
        }
    }

    /// Does what needs a whole region in view, and tells whether that changed anything.
    fn sweep(&mut self) -> Result<bool> {
        if !self.has_blocks || self.swept == Some(self.ir.stamp().any) {
            return Ok(false);
        }
        let walk = DominatorWalk::new(self.ir);
        walk.cut_off.iter().rev().try_for_each(|&region| dead_code::remove_unreachable_in(self.ir, region))?;
        decide::run(self.ir, &walk, &self.facts);
        for &step in walk.steps.iter().filter(|_| self.explores && !walk.branching.is_empty()) {
            if let WalkStep::Enter(block) = step
                && self.ir.has_block(block)
            {
                joins::simplify(self.ir, block)?;
            }
        }
        if !self.keeps_block_arguments {
            dead_code::remove_dead_cycles(self.ir, &walk)?;
        }
        let has_changed = self.absorb()?;
        self.swept = (!has_changed).then(|| self.ir.stamp().any);
        Ok(has_changed)
    }

    /// Acts on the edits since the last call, and tells whether there were any.
    #[inline]
    fn absorb(&mut self) -> Result<bool> {
        let has_changes = self.ir.has_changes();
        self.has_changed |= has_changes;
        while self.ir.has_changes() {
            self.worklist.absorb(self.ir, &self.facts);
            if !self.worklist.reach.doubtful.is_empty() {
                self.worklist.reach.delete_cut_off(self.ir)?;
            }
        }
        Ok(has_changes)
    }

    /// Finds the cycles that no register cuts. Rules that looked into one could unroll it for ever.
    fn find_cycles(&mut self) {
        let blocks = self.unordered.iter().filter(|&&block| self.ir.has_block(block));
        let stmts = blocks.flat_map(|&block| graph_region::order(self.ir, block));
        self.answers.opaque = stmts.filter(|&(_, is_cyclic)| is_cyclic).map(|(stmt, _)| stmt.id()).collect();
    }

    fn visit(&mut self, id: Stmt) -> Result<()> {
        let stmt = self.ir.stmt(id);
        if dead_code::is_dead(stmt) {
            return self.ir.delete(id);
        }
        if stmt.is_constant() {
            self.constants.hoist(self.ir, id)?;
            return Ok(());
        }
        let is_due = self.worklist.fold_cache.is_due(stmt);
        if stmt.is_pinned_by_unknown() {
            return Ok(());
        }
        let (optimizer, kind) = (self.optimizer, usize::from(stmt.kind()));
        let lists = &optimizer.rules.by_kind[kind];
        if is_due && !lists.folds.is_empty() && !stmt.is_terminator() {
            let context =
                Context { graph: Graph::Ir(self.ir), root: NodeId::of(id), facts: &self.facts, answers: &self.answers };
            let allows = |rule| !self.skips_folds || matches!(optimizer.rules.rules[rule].body, Body::Meaning);
            if let Some(rule) = optimizer.rules.try_each(&context, &lists.folds, allows, ControlFlow::Break) {
                return self.apply(id, rule);
            }
        }
        let is_cyclic = !self.unordered.is_empty() && self.answers.opaque.contains(&id);
        let is_register = !self.unordered.is_empty() && !graph_region::is_combinational(stmt);
        for &index in lists.rewrites.iter().filter(|_| !is_cyclic) {
            let rule = &optimizer.rules.rules[index];
            let Body::Rewrite(rewrite) = rule.body else { continue };
            if !self.explores && rule.explores() {
                continue;
            }
            let origin = self.ir.stmt(id).origin();
            let outcome = rewrite.run(&mut Rewriter {
                ir: self.ir,
                stmt: id,
                facts: std::sync::Mutex::new(&mut self.facts),
                lowering: None,
            });
            self.ir.record_nested_edits();
            let outcome = outcome.and_then(|()| {
                if optimizer.verifies && self.ir.has_changes() { self.ir.verify_type() } else { Ok(()) }
            });
            outcome.map_err(|error| rule.blame(error.message(), self.ir.locate(origin)))?;
            if self.ir.has_changes() {
                if std::mem::take(&mut self.is_seeded) {
                    self.facts.clear();
                }
                self.worklist.push(self.ir, id);
                if is_register {
                    self.find_cycles();
                }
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

    fn apply(&mut self, stmt: Stmt, rule: RuleId) -> Result<()> {
        let origin = self.ir.stmt(stmt).origin();
        if let Some(mistake) = self.answers.mistake.take() {
            return Err(self.optimizer.rules.rules[rule].blame(&mistake, self.ir.locate(origin)));
        }
        let Some(mut plan) = self.answers.complete.get_mut().pop() else { return Ok(()) };
        let view = self.ir.stmt(stmt);
        let is_constant =
            plan.steps.len() == plan.results.len() && plan.steps.iter().all(|step| step.constant.is_some());
        let may_close_cycle = !self.unordered.is_empty() && !is_constant && !graph_region::is_combinational(view);
        let first_new = self.ir.stmt_capacity();
        let replacements = insert_plan(self.ir, stmt, &mut plan, Some(&mut self.constants))?;
        self.answers.spare.get_mut().push(plan);
        for (result, new) in self.ir.stmt(stmt).results().zip(replacements).collect::<SmallVec<[_; 2]>>() {
            new.map_or(Ok(()), |new| self.ir.replace_uses(result, new))?;
        }
        self.ir.delete(stmt)?;
        if may_close_cycle {
            self.find_cycles();
        } else if !self.unordered.is_empty() && self.answers.opaque.remove(&stmt) {
            self.answers.opaque.extend(self.ir.stmts_since(first_new));
        }
        self.count(rule, origin)
    }

    fn count(&mut self, rule: RuleId, origin: u32) -> Result<()> {
        self.report.record(&self.optimizer.rules.rules[rule], self.optimizer.explains.then(|| self.ir.locate(origin)));
        self.firings_left -= 1;
        if self.firings_left < BLAMED_FIRINGS {
            self.blamed.insert(rule);
        }
        if self.firings_left == 0 {
            let rules: Vec<String> =
                self.blamed.iter().map(|&rule| self.optimizer.rules.rules[rule].to_string()).collect();
            let message =
                format!("these rules never settle: {}; if one only explores, mark it `explore`", rules.join(", "));
            return Err(Error::new(message).at(self.ir.locate(origin)));
        }

        Ok(())
    }
}
