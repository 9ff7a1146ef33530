//! The passes of the greedy driver over one IR, and what it keeps between them.

use std::collections::BTreeSet;
use std::rc::Rc;

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, Ir, Result, Stmt};

use super::edits::EditListener;
use super::fire::Visit;
use super::fold_cache::FoldCache;
use super::worklist::Item;
use super::{Greedy, blocks, decide, joins};
use crate::Report;
use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::analysis::dataflow::solver::Dataflow;
use crate::analysis::facts::FactCache;
use crate::driver::dead_code;
use crate::graph::constants::Constants;
use crate::rule::context::Answers;
use crate::rule::set::RuleId;

/// Rules that reach a fixed point fire a few times for each statement; these allow far more.
const FIRINGS_PER_STATEMENT: usize = 64;
const SPARE_FIRINGS: usize = 10_000;

/// A [`Greedy`] driver that is attached to one IR. It hears of the edits that are made between its runs, so a later run
/// tries the folds only where something has changed.
///
/// ```
/// # use kirin_fold::{Dataflow, Greedy, Report, prelude::*};
/// # let group = Group::new().allow_unknown(true);
/// # let mut ir = Ir::new(&group);
/// # let (optimizer, mut report) = (Optimizer::new(&group), Report::default());
/// let mut driver = Greedy::new(&optimizer).attach(&mut ir);
/// driver.run(&Dataflow::default(), &mut report)?;
/// assert!(!driver.run_once(&Dataflow::default(), &mut report)?);
///
/// let end = Position::End(driver.ir().body_block().unwrap());
/// driver.ir().insert(end, Draft::unknown("io.flush"))?;
/// assert!(driver.run_once(&Dataflow::default(), &mut report)?);
/// # Ok::<(), Error>(())
/// ```
pub struct GreedyDriver<'a> {
    pub(super) options: Greedy<'a>,
    pub(super) ir: &'a mut Ir,
    pub(super) listener: EditListener<'a>,
    pub(super) constants: Constants,
    pub(super) facts: FactCache<'a>,
    /// Whether `facts` holds some from the dataflow solver.
    pub(super) is_seeded: bool,
    pub(super) answers: Answers,
    /// The blocks of graph regions that use a value above its definition.
    pub(super) unordered: Vec<Block>,
    /// Whether the pass has come to where the exploring rewrites run too.
    pub(super) is_exploring: bool,
    pub(super) firings_left: usize,
    /// The rules that fired last, once few firings are left.
    pub(super) blamed: BTreeSet<RuleId>,
    /// The last walk, with the IR's stamp at that time.
    walk: Option<(u64, Rc<DominatorWalk>)>,
    /// How many times the journal had edits. Each step below notes the count at which it last found nothing to do.
    edit_count: u64,
    swept_at: Option<u64>,
    joined_at: Option<u64>,
    passed_at: Option<u64>,
}

impl<'a> GreedyDriver<'a> {
    pub(super) fn new(options: Greedy<'a>, ir: &'a mut Ir) -> Self {
        ir.set_journal(false);
        let answers = Answers::default();
        answers.wanted.set(1);
        answers.matches_left.set(usize::MAX);
        Self {
            options,
            ir,
            listener: EditListener::new(&options.optimizer.rules),
            constants: Constants::default(),
            facts: FactCache::new(&options.optimizer.facts),
            is_seeded: false,
            answers,
            unordered: Vec::new(),
            is_exploring: false,
            firings_left: 0,
            blamed: BTreeSet::new(),
            walk: None,
            edit_count: 0,
            swept_at: None,
            joined_at: None,
            passed_at: None,
        }
    }

    /// The IR, to read or to edit.
    pub fn ir(&mut self) -> &mut Ir {
        self.ir
    }

    /// The walk of the IR as it is now. It is made again only after an edit.
    pub fn walk(&mut self) -> Rc<DominatorWalk> {
        let now = self.ir.stamp().any;
        self.walk.take_if(|(stamp, _)| *stamp != now);
        let (_, walk) = self.walk.get_or_insert_with(|| (now, Rc::new(DominatorWalk::new(self.ir))));
        walk.clone()
    }

    /// Applies the rules until none answers. They know `facts`, from the dataflow solver, until the first
    /// rewrite fires.
    pub fn run(&mut self, facts: &Dataflow, report: &mut Report) -> Result<()> {
        self.run_once(facts, report)?;
        while self.passed_at != Some(self.edit_count) {
            // Whoever has rewrites checked does not trust the cache either.
            if self.options.optimizer.verifies {
                self.listener.fold_cache = FoldCache::new(self.ir);
            }
            self.pass(&Dataflow::default(), report)?;
        }
        Ok(())
    }

    /// Makes one pass, which leaves only what a rule can see from afar. It does nothing if there is no new edit and
    /// no fact.
    ///
    /// Tells whether the IR may differ from what the last run left, by the edits of this one or of the caller.
    pub fn run_once(&mut self, facts: &Dataflow, report: &mut Report) -> Result<bool> {
        self.ir.record_nested_edits();
        if self.ir.has_journal() && !self.ir.has_changes() && facts.is_empty() {
            return Ok(false);
        }
        let is_first = !self.ir.has_journal();
        let edits_before = self.edit_count;
        self.firings_left =
            SPARE_FIRINGS + FIRINGS_PER_STATEMENT * (self.ir.stmt_capacity() + self.ir.block_capacity());
        // The caller may have put a statement above the constants.
        self.constants.clear();
        self.pass(facts, report)?;
        Ok(is_first || self.edit_count != edits_before)
    }

    fn pass(&mut self, facts: &Dataflow, report: &mut Report) -> Result<()> {
        // The journal is also off after the IR was restored from a checkpoint, or another driver ran on it.
        let is_first = !self.ir.has_journal();
        let walk = if is_first { self.start_afresh()? } else { self.catch_up()? };
        let edits_before = self.edit_count;
        self.prepare(&walk);
        self.seed(facts);

        // A branch must have told what it knows before an exploring rewrite does without it.
        let has_blocks = walk.has_blocks();
        self.is_exploring = self.options.explores && !has_blocks;
        for &step in walk.steps() {
            match step {
                WalkStep::Stmt(stmt) => self.arrive_at(stmt, is_first, report)?,
                WalkStep::Enter(block) if self.listener.worklist.arrive_at_block(self.ir, block) => {
                    self.visit_block(block)?;
                }
                WalkStep::Enter(_) | WalkStep::Leave(_) => continue,
            }
            self.absorb()?;
            while let Some(item) = self.listener.worklist.pop_urgent() {
                self.visit_item(item, report)?;
                self.absorb()?;
            }
        }
        drop(walk);
        self.work_off(has_blocks, report)?;
        if self.options.explores && has_blocks {
            self.is_exploring = true;
            self.queue_explorers();
            self.work_off(has_blocks, report)?;
        }

        if std::mem::take(&mut self.is_seeded) {
            self.facts.clear();
        }
        self.passed_at = Some(edits_before);
        Ok(())
    }

    /// Forgets all that was known of the IR, deletes what is dead, and starts the journal.
    fn start_afresh(&mut self) -> Result<Rc<DominatorWalk>> {
        self.listener = EditListener::new(&self.options.optimizer.rules);
        self.listener.fold_cache = FoldCache::new(self.ir);
        self.facts.clear();
        self.swept_at = None;
        self.joined_at = None;
        let walk = self.walk();
        self.remove_dead_code(&walk)?;
        self.ir.set_journal(true);
        self.listener.worklist.start_pass(self.ir);
        Ok(walk)
    }

    /// Acts on the edits that were made since the last pass.
    fn catch_up(&mut self) -> Result<Rc<DominatorWalk>> {
        self.listener.worklist.start_pass(self.ir);
        self.absorb()?;
        let walk = self.walk();
        // The journal tells of all other dead code.
        if self.ir.has_memory() || walk.has_early_uses() || !walk.cut_off.is_empty() {
            self.remove_dead_code(&walk)?;
            self.absorb()?;
        }
        // Changes are handed down from definitions to uses, which a use above its definition would miss.
        if walk.has_early_uses() {
            self.listener.fold_cache = FoldCache::new(self.ir);
            self.facts.clear();
        }
        // A question that gave up may get further when it is asked again.
        let given_up = self.facts.given_up.take();
        if !given_up.is_empty() {
            self.facts.clear();
        }
        for value in given_up {
            self.listener.fold_cache.touch(value);
        }
        Ok(walk)
    }

    fn remove_dead_code(&mut self, walk: &DominatorWalk) -> Result<()> {
        dead_code::remove_cut_off(self.ir, walk)?;
        dead_code::remove_dead_statements(self.ir, walk)
    }

    fn prepare(&mut self, walk: &DominatorWalk) {
        self.listener.reach.rank(self.ir, walk);
        self.unordered.clone_from(&walk.unordered);
        self.answers.opaque.clone_from(&walk.cyclic);
    }

    fn seed(&mut self, facts: &Dataflow) {
        if facts.is_empty() {
            return;
        }
        // What was worked out without them is less exact.
        self.facts.clear();
        self.is_seeded = true;
        self.swept_at = None;
        for (value, known) in facts.iter() {
            known.seed(&self.facts, value);
            self.listener.fold_cache.touch(value);
        }
    }

    /// Visits the statement that the pass has come to, unless nothing can have changed for it.
    #[inline]
    fn arrive_at(&mut self, id: Stmt, is_first_pass: bool, report: &mut Report) -> Result<()> {
        if !self.listener.worklist.arrive_at(self.ir, id) {
            return Ok(());
        }
        let stmt = self.ir.stmt(id);
        if is_first_pass || self.listener.fold_cache.is_due(stmt) {
            self.visit(id, Visit::Whole, report)
        } else if stmt.is_constant() {
            self.constants.hoist(self.ir, id)?;
            Ok(())
        } else if stmt.has_structure() || self.listener.has_rewrites(stmt) {
            // A rewrite may look anywhere.
            self.visit(id, Visit::WithoutFolds, report)
        } else {
            Ok(())
        }
    }

    fn visit_item(&mut self, item: Item, report: &mut Report) -> Result<()> {
        match item {
            Item::Stmt(stmt) if self.listener.worklist.arrive_at(self.ir, stmt) => {
                self.visit(stmt, Visit::Whole, report)
            }
            Item::Block(block) if self.listener.worklist.arrive_at_block(self.ir, block) => self.visit_block(block),
            Item::Stmt(_) | Item::Block(_) => Ok(()),
        }
    }

    fn visit_block(&mut self, block: Block) -> Result<()> {
        if !self.options.keeps_block_arguments {
            blocks::replace_redundant_arguments(self.ir, block)?;
        }
        blocks::merge_into_predecessor(self.ir, block)
    }

    fn queue_explorers(&mut self) {
        let rules = &self.options.optimizer.rules;
        for id in self.walk().stmts() {
            let stmt = self.ir.stmt(id);
            let rewrites = &rules.by_kind[usize::from(stmt.kind())].rewrites;
            if rewrites.iter().any(|&rule| rules.rules[rule].explores()) {
                self.listener.worklist.push_stmt(stmt);
            }
        }
    }

    /// Empties the worklist, and sweeps, until neither has anything left to do.
    fn work_off(&mut self, has_blocks: bool, report: &mut Report) -> Result<()> {
        loop {
            while let Some(item) = self.listener.worklist.pop() {
                self.visit_item(item, report)?;
                self.absorb()?;
            }
            if !has_blocks || !self.sweep()? {
                return Ok(());
            }
        }
    }

    /// Does what needs a whole region in view, and tells whether that changed anything.
    fn sweep(&mut self) -> Result<bool> {
        let now = Some(self.edit_count);
        let is_swept = self.swept_at == now;
        let is_joined = self.joined_at == now || !self.is_exploring;
        if is_swept && is_joined {
            return Ok(false);
        }
        let walk = self.walk();
        dead_code::remove_cut_off(self.ir, &walk)?;
        if !is_swept {
            decide::run(self.ir, &walk, &self.facts);
        }
        if self.is_exploring && walk.has_branches() {
            for block in walk.blocks() {
                joins::simplify(self.ir, block)?;
            }
        }
        if !self.options.keeps_block_arguments && (!is_swept || self.ir.has_changes()) {
            dead_code::remove_dead_cycles(self.ir, &walk)?;
        }
        self.swept_at = now;
        if self.is_exploring {
            self.joined_at = now;
        }
        self.absorb()
    }

    /// Acts on the edits since the last call, and tells whether there were any.
    #[inline(always)]
    fn absorb(&mut self) -> Result<bool> {
        if !self.ir.has_changes() {
            return Ok(false);
        }
        self.edit_count += 1;
        self.listener.absorb(self.ir, &self.facts, &self.answers)?;
        Ok(true)
    }
}

impl Drop for GreedyDriver<'_> {
    fn drop(&mut self) {
        self.ir.set_journal(false);
    }
}

kirin_core::__engine::opaque_debug!([] GreedyDriver<'_>;);
