//! Deletes the blocks that an edit has cut off, before any rule can see them: there a value can depend on itself.
//!
//! Blocks have ranks, and each is reached by a path along which they never fall. So a block is still reached if a
//! search against the edges finds one of lower rank, which is nearly always one step. Blocks are judged in the order of
//! their ranks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use kirin_core::{Block, DominatorTree, EntityMap, Ir, Region, Result, Stmt};
use rustc_hash::FxHashMap;

use crate::analysis::cfg::{self, DominatorWalk};
use crate::driver::dead_code;

/// The rank of a block that is new to its region.
const UNRANKED: u32 = u32::MAX;

/// How many predecessors are looked at before a search starts.
const QUICK_LOOK: usize = 4;

#[derive(Default)]
pub(super) struct Reach {
    /// A rank holds only in the region in which it was given.
    ranks: EntityMap<Block, Option<(Region, u32)>>,
    /// How many more blocks searches may visit in a region, before ranking it afresh is cheaper.
    allowance: FxHashMap<Region, usize>,
    /// The incoming edge from a lower rank that a search found last. It is tried first, since a block may have
    /// very many.
    witnesses: FxHashMap<Block, (Stmt, usize)>,
    is_dead: EntityMap<Block, bool>,
    /// The number of the last search that saw each block.
    seen_by: EntityMap<Block, u32>,
    searches: u32,
    // These are empty between calls, and are kept for their capacity.
    doubtful: Vec<Block>,
    pending: BinaryHeap<Reverse<(u32, Block)>>,
    visited: Vec<Visited>,
    dead: Vec<Block>,
}

/// A block that a search has come to.
#[derive(Clone, Copy)]
struct Visited {
    block: Block,
    /// The position of the visited block that it branches to. The first has none.
    leads_to: Option<usize>,
}

enum Found {
    Reached,
    /// All the visited blocks are.
    CutOff,
    RanksAreStale,
}

impl Reach {
    /// Ranks the blocks in the order of `walk`.
    pub fn rank(&mut self, ir: &Ir, walk: &DominatorWalk) {
        if !walk.has_branches() {
            return;
        }
        self.ranks = EntityMap::with_capacity(ir.block_capacity());
        for (rank, block) in (0..).zip(walk.blocks()) {
            if ir.has_block(block) {
                self.ranks[block] = Some((ir.parent_region(block), rank));
            }
        }
    }

    /// Notes that `block` has lost an incoming edge, or that one has moved.
    #[inline]
    pub fn doubt(&mut self, block: Block) {
        self.doubtful.push(block);
    }

    /// Deletes those of the doubted blocks that no path reaches, with all that only they lead to.
    #[inline]
    pub fn delete_cut_off(&mut self, ir: &mut Ir) -> Result<()> {
        while let Some(block) = self.doubtful.pop() {
            if ir.has_block(block) && !self.is_plainly_reached(ir, block) {
                self.pending.push(Reverse((self.rank_of(ir, block), block)));
            }
        }
        if self.pending.is_empty() { Ok(()) } else { self.judge_pending(ir) }
    }

    #[inline(never)]
    fn judge_pending(&mut self, ir: &mut Ir) -> Result<()> {
        let mut stale: Vec<Region> = Vec::new();
        while let Some(Reverse((_, block))) = self.pending.pop() {
            let region = ir.parent_region(block);
            if self.is_dead[block] || stale.contains(&region) || self.is_plainly_reached(ir, block) {
                continue;
            }
            match self.search(ir, block) {
                Found::Reached => {}
                Found::RanksAreStale => stale.push(region),
                Found::CutOff => self.condemn_visited(ir),
            }
        }
        self.dead.retain(|&block| !stale.contains(&ir.parent_region(block)));
        self.dead.sort_unstable();
        ir.delete_blocks(&self.dead)?;
        self.dead.clear();
        for region in stale {
            if ir.has_region(region) {
                self.rank_afresh(ir, region)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn rank_of(&self, ir: &Ir, block: Block) -> u32 {
        match self.ranks[block] {
            Some((region, rank)) if region == ir.parent_region(block) => rank,
            _ => UNRANKED,
        }
    }

    /// Whether it is an entry, or one of the edges that are quick to find comes from a lower rank.
    fn is_plainly_reached(&self, ir: &Ir, block: Block) -> bool {
        if ir.entry_block(ir.parent_region(block)) == Some(block) {
            return true;
        }
        let own = self.rank_of(ir, block);
        if own == UNRANKED {
            return false;
        }
        let is_lower = |source: Block| !self.is_dead[source] && self.rank_of(ir, source) < own;
        ir.predecessors(block).take(QUICK_LOOK).any(|edge| edge.stmt.parent_block().is_some_and(is_lower))
            || self.witness(ir, block).is_some_and(is_lower)
    }

    /// The block that the remembered edge into `block` comes from, if that edge is still there.
    fn witness(&self, ir: &Ir, block: Block) -> Option<Block> {
        let &(branch, index) = self.witnesses.get(&block)?;
        if !ir.has_stmt(branch) {
            return None;
        }
        let branch = ir.stmt(branch);
        if index < branch.successors().len() && branch.successor(index).0 == block {
            branch.parent_block()
        } else {
            None
        }
    }

    /// A breadth-first search against the edges, for a block of lower rank than `start`.
    fn search(&mut self, ir: &Ir, start: Block) -> Found {
        let region = ir.parent_region(start);
        let own = self.rank_of(ir, start);
        self.searches += 1;
        self.visited.clear();
        self.visited.push(Visited { block: start, leads_to: None });
        let mut position = 0;
        while let Some(&Visited { block, .. }) = self.visited.get(position) {
            for edge in ir.predecessors(block) {
                let Some(source) = edge.stmt.parent_block() else { continue };
                if self.is_dead[source] || source == start {
                    continue;
                }
                let rank = self.rank_of(ir, source);
                if rank < own {
                    self.witnesses.insert(block, (edge.stmt.id(), edge.index));
                    return self.rank_path(ir, position, if own == UNRANKED { rank } else { own });
                }
                if self.seen_by[source] == self.searches {
                    continue;
                }
                self.seen_by[source] = self.searches;
                let allowance = self.allowance.entry(region).or_insert_with(|| 2 * ir.blocks(region).count());
                if *allowance == 0 || ir.entry_block(region) == Some(source) {
                    return Found::RanksAreStale;
                }
                *allowance -= 1;
                self.visited.push(Visited { block: source, leads_to: Some(position) });
            }
            position += 1;
        }
        Found::CutOff
    }

    /// Gives `rank` to the unranked blocks on the path from the visited one at `first` to the start of the search.
    fn rank_path(&mut self, ir: &Ir, first: usize, rank: u32) -> Found {
        let mut next = Some(first);
        while let Some(position) = next {
            let Visited { block, leads_to } = self.visited[position];
            match self.rank_of(ir, block) {
                UNRANKED => self.ranks[block] = Some((ir.parent_region(block), rank)),
                own if own > rank => return Found::RanksAreStale,
                _ => {}
            }
            next = leads_to;
        }
        Found::Reached
    }

    fn condemn_visited(&mut self, ir: &Ir) {
        for position in 0..self.visited.len() {
            let block = self.visited[position].block;
            self.is_dead[block] = true;
            self.dead.push(block);
            for target in cfg::successors(ir, block) {
                self.pending.push(Reverse((self.rank_of(ir, target), target)));
            }
        }
    }

    fn rank_afresh(&mut self, ir: &mut Ir, region: Region) -> Result<()> {
        let tree = DominatorTree::new(ir, region);
        dead_code::remove_blocks_outside(ir, region, &tree)?;
        for (rank, &(block, _)) in (0..).zip(tree.preorder()) {
            self.ranks[block] = Some((region, rank));
        }
        self.allowance.insert(region, 2 * tree.preorder().len());
        Ok(())
    }
}
