//! Finds the stores whose cell is overwritten, freed or out of reach before anything can read it, in one walk backwards.

use kirin_core::__private::DominatorTree;
use kirin_core::traits::RegionFlow;
use kirin_core::{Ir, Stmt, StmtRef};

use crate::analysis::memory::clock::{Clock, Level, Scoped};
use crate::analysis::memory::{Class, Effect, Memory, Touch, is_sequential, is_transparent, own_regions};
use crate::analysis::schedule::back_edges;

struct Walker<'a> {
    memory: &'a Memory,
    reads: Clock<'a>,
    /// Since when each cell or root is sure to lose its contents.
    doomed: Scoped<Level, usize>,
    unseen: Vec<Stmt>,
}

pub(super) fn find(ir: &Ir, memory: &Memory) -> Vec<Stmt> {
    let mut walker = Walker { memory, reads: Clock::new(memory), doomed: Scoped::new(), unseen: Vec::new() };
    walker.regions(ir.root(), false);
    walker.unseen
}

impl Walker<'_> {
    /// Records the reads inside `stmt` as those of a later trip, in which a subscript may have another value.
    fn anticipate(&mut self, stmt: StmtRef<'_>) {
        for read in self.memory.touches_within(stmt).filter(|touch| touch.effect == Effect::Read) {
            self.reads.record(Touch { cell: read.cell.filter(|cell| cell.is_fixed), ..read });
        }
    }

    fn regions(&mut self, stmt: StmtRef<'_>, may_repeat: bool) {
        let ir = stmt.ir();
        for region in own_regions(stmt) {
            let (tree, is_ordered) = (DominatorTree::new(ir, region), is_sequential(stmt, region));
            if may_repeat || !is_ordered || !back_edges(ir, &tree).is_empty() {
                self.anticipate(stmt);
            }
            for &(block, _) in tree.preorder().iter().rev().filter(|_| is_ordered) {
                let mark = self.doomed.mark();
                std::iter::successors(ir.last_stmt(block), |stmt| stmt.prev()).for_each(|stmt| self.visit(stmt));
                self.doomed.undo(mark);
            }
        }
    }

    fn visit(&mut self, stmt: StmtRef<'_>) {
        if let Some((write @ Touch { effect: Effect::Write, .. }, cell, _)) = self.memory.access(stmt) {
            let at_exit = (self.memory.roots[write.root].class == Class::Private).then_some(0);
            let (own, whole) = (self.doomed.get(Level::Cell(cell.id)), self.doomed.get(Level::Root(write.root)));
            if own.max(whole).max(at_exit).is_some_and(|since| since >= self.reads.last(write))
                && stmt.results().is_empty()
            {
                return self.unseen.push(stmt.id());
            }
            return self.doomed.set(Level::Cell(cell.id), self.reads.now);
        }
        let touches = self.memory.touches(stmt.id());
        for free in touches.iter().filter(|touch| touch.effect == Effect::Free) {
            self.doomed.set(Level::Root(free.root), self.reads.now);
        }
        touches.iter().filter(|touch| touch.effect == Effect::Read).for_each(|&read| self.reads.record(read));
        if own_regions(stmt).next().is_some() {
            self.regions(stmt, !(is_transparent(stmt) && stmt.get_trait() == Some(&RegionFlow::Choice)));
        }
    }
}
