//! The programs on which a rule has fired, by what it did to them.
//!
//! A rule often has several branches, of which the trivial one fires most. Its code is not instrumented, so its
//! *effect* stands in for the branch. Each effect gets the same share of the mutations, and a common one is run less
//! and less often.

use kirin_core::__engine::StmtRefInternals;
use kirin_core::{Dim, Ir, Stmt};

use super::Program;
use crate::check::choices::Random;
use crate::check::signature::shape_of;

/// How many programs are kept for each effect.
const MOST_KEPT: usize = 16;
/// So many programs with one effect are all run.
const ALWAYS_RUN: usize = 96;

/// What one firing did, in outline.
#[derive(PartialEq)]
pub(super) struct Effect {
    made: Vec<u16>,
    /// The definitions of the operands that have lost a use, other than constants.
    bypassed: Vec<u16>,
    /// The rank, and how many sizes are dynamic, of the first operand of each of those.
    shapes: Vec<(usize, usize)>,
}

impl Effect {
    /// `after` is a copy of `before` in which the rule has fired on `root`.
    pub fn new(before: &Ir, after: &Ir, root: Stmt) -> Self {
        let is_new = |stmt: Stmt| stmt.index() >= before.stmt_capacity();
        let made = after.own_stmts().filter(|stmt| is_new(stmt.id()) && !stmt.is_constant());
        let mut effect =
            Self { made: made.map(|stmt| stmt.kind()).collect(), bypassed: Vec::new(), shapes: Vec::new() };
        for operand in before.stmt(root).operands() {
            let has_lost_use = !after.has_value(operand) || after.uses(operand).count() < before.uses(operand).count();
            if let Some(definition) = before.defining_stmt(operand)
                && !definition.is_constant()
                && has_lost_use
                && before.stmt(root).has_used_result()
            {
                effect.bypassed.push(definition.kind());
                let dims = definition.operands().next().and_then(|source| shape_of(before.ty(source)));
                effect
                    .shapes
                    .extend(dims.map(|dims| (dims.len(), dims.iter().filter(|&&dim| dim == Dim::Dynamic).count())));
            }
        }
        for kinds in [&mut effect.made, &mut effect.bypassed] {
            kinds.sort_unstable();
            kinds.dedup();
        }
        effect
    }
}

struct Class {
    effect: Effect,
    firings: usize,
    kept: Vec<Program>,
}

#[derive(Default)]
pub(super) struct Corpus(Vec<Class>);

impl Corpus {
    pub fn is_new(&self, effect: &Effect) -> bool {
        self.0.iter().all(|class| class.effect != *effect)
    }

    /// Counts a firing, and gives the position of its class, if the program is worth running.
    pub fn admit(&mut self, effect: Effect, random: &mut Random) -> Option<usize> {
        let position = self.0.iter().position(|class| class.effect == effect).unwrap_or(self.0.len());
        if position == self.0.len() {
            self.0.push(Class { effect, firings: 0, kept: Vec::new() });
        }
        self.0[position].firings += 1;
        if random.below(self.0[position].firings) < ALWAYS_RUN { Some(position) } else { None }
    }

    pub fn keep(&mut self, position: usize, program: Program, random: &mut Random) {
        let kept = &mut self.0[position].kept;
        if kept.len() == MOST_KEPT {
            kept.swap_remove(random.below(MOST_KEPT));
        }
        kept.push(program);
    }

    /// A program to mutate. Of two classes, the one that has fired less is taken.
    pub fn pick(&self, random: &mut Random) -> Option<&Program> {
        let classes: Vec<&Class> = self.0.iter().filter(|class| !class.kept.is_empty()).collect();
        let pair = [random.pick(&classes)?, random.pick(&classes)?];
        let rarer = pair.into_iter().min_by_key(|class| class.firings)?;
        random.pick(&rarer.kept)
    }
}
