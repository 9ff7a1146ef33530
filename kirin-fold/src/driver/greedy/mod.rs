//! The greedy driver: applies rules until none answers.
//!
//! A pass goes forward over the IR in dominator order, so a statement is folded after its operands. The IR's journal
//! says what each edit touched. What lies ahead of the pass is only marked; what lies behind it goes on a worklist, and
//! is visited at once. A rule may look further than the worklist can know, so passes are repeated until one edits
//! nothing. The later ones try only the folds that can see a change.

mod blocks;
mod decide;
mod driver;
mod edits;
mod fire;
mod fold_cache;
mod joins;
mod reach;
mod worklist;

pub use driver::GreedyDriver;
use kirin_core::{Ir, Result};

use crate::analysis::dataflow::solver::Dataflow;
use crate::{Optimizer, Report};

/// The greedy driver, as a pass calls it. It applies folds and rewrites from a worklist, merges and hoists constants,
/// and removes what is dead. It works on the statements that one IR stores itself, not on the functions nested in it.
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
}

impl<'a> Greedy<'a> {
    /// A driver for the rules of `optimizer` that do not explore.
    pub fn new(optimizer: &'a Optimizer) -> Self {
        Self { optimizer, explores: false, skips_folds: false, keeps_block_arguments: false }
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

    /// Applies the rules until none answers.
    pub fn run(self, ir: &mut Ir, report: &mut Report) -> Result<()> {
        self.attach(ir).run(&Dataflow::default(), report)
    }

    /// A driver that stays with `ir`, for a pass that has facts to give it, or that runs it more than once.
    pub fn attach(self, ir: &'a mut Ir) -> GreedyDriver<'a> {
        GreedyDriver::new(self, ir)
    }
}
