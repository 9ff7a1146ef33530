//! Dead-store elimination (DSE): deletes the stores whose cell is overwritten, freed or out of reach before anything
//! can read it.
//!
//! One walk goes backwards through each block. It keeps, for each cell and object, when it was last seen to be killed,
//! and a log of the reads that may run later. A store is dead if no read that may alias it was logged after the kill. A
//! private object is also killed when the function ends.

use kirin_core::{DominatorTree, Ir, Result, ScopedMap, Stmt, StmtRef};

use crate::alias::only_runs_its_regions;
use crate::alias::{AliasAnalysis, CalleeEffects, CellAccess, Effect, LastClobber, MemoryAccess, ObjectId, Origin};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Killed {
    Cell(u32),
    Object(ObjectId),
}

struct Walker<'a> {
    aliases: &'a AliasAnalysis,
    reads: LastClobber<'a>,
    /// The time in the log of reads at which each was killed.
    kills: ScopedMap<Killed, usize>,
    dead: Vec<Stmt>,
}

/// Tells whether any store was deleted.
pub(in crate::passes) fn remove_dead_stores(ir: &mut Ir, callees: &CalleeEffects) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    let aliases = AliasAnalysis::new(ir, callees);
    let mut walker =
        Walker { aliases: &aliases, reads: LastClobber::new(&aliases), kills: ScopedMap::new(), dead: Vec::new() };
    walker.visit_regions(ir.root());
    for &store in &walker.dead {
        ir.delete(store)?;
    }
    Ok(!walker.dead.is_empty())
}

impl Walker<'_> {
    fn visit_regions(&mut self, stmt: StmtRef<'_>) {
        let ir = stmt.ir();
        let runs_once = stmt == ir.root() || (only_runs_its_regions(stmt) && stmt.is_choice());
        for region in stmt.own_regions() {
            let tree = DominatorTree::new(ir, region);
            let is_ordered = stmt.runs_in_order(region);
            if !runs_once || !is_ordered || !tree.back_edge_targets().is_empty() {
                self.log_reads_of_later_trips(stmt);
            }
            if !is_ordered {
                continue;
            }
            for &(block, _) in tree.preorder().iter().rev() {
                // The block may not run, so what it kills counts only inside it.
                let mark = self.kills.mark();
                for inner in std::iter::successors(ir.last_stmt(block), |inner| inner.prev()) {
                    self.visit(inner);
                }
                self.kills.roll_back(mark);
            }
        }
    }

    /// In a later trip a subscript may have another value, so only a fixed cell is still known.
    fn log_reads_of_later_trips(&mut self, stmt: StmtRef<'_>) {
        for access in self.aliases.accesses_within(stmt) {
            if access.effect == Effect::Read {
                self.reads.record(MemoryAccess { cell: access.cell.filter(|cell| cell.is_fixed), ..access });
            }
        }
    }

    fn visit(&mut self, stmt: StmtRef<'_>) {
        if let Some(store) = self.aliases.cell_access(stmt)
            && store.access.effect == Effect::Write
        {
            if self.is_dead(store) && stmt.results().is_empty() {
                self.dead.push(stmt.id());
            } else {
                self.kills.insert(Killed::Cell(store.cell.id), self.reads.now());
            }
            return;
        }
        // A statement that does both reads before it frees.
        let accesses = self.aliases.accesses(stmt.id());
        for free in accesses.iter().filter(|access| access.effect == Effect::Free) {
            self.kills.insert(Killed::Object(free.object), self.reads.now());
        }
        for &read in accesses.iter().filter(|access| access.effect == Effect::Read) {
            self.reads.record(read);
        }
        if stmt.has_structure() {
            self.visit_regions(stmt);
        }
    }

    fn is_dead(&self, store: CellAccess) -> bool {
        let object = store.access.object;
        let at_exit = (self.aliases.object(object).origin == Origin::Private).then_some(0);
        let killed =
            self.kills.get(Killed::Cell(store.cell.id)).max(self.kills.get(Killed::Object(object))).max(at_exit);
        killed.is_some_and(|time| time >= self.reads.last(store.access))
    }
}
