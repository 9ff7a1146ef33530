//! Deletes the blocks that an edit has cut off, before any rule can see them: there a value can depend on itself.
//!
//! Blocks have ranks, and each is reached by a path along which they never fall. So a block is still reached if a search
//! against the edges finds one of lower rank, which is nearly always one step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use kirin_core::DominatorTree;
use kirin_core::{Block, Ir, Region, Result, Stmt, StmtRef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::dead_code;

/// The rank of a block that is new to its region.
const UNRANKED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Reach {
    ranks: FxHashMap<(Region, Block), u32>,
    /// How many more blocks searches may visit in a region, before ranking it afresh is cheaper.
    allowance: FxHashMap<Region, usize>,
    /// The incoming edge from a lower rank that was found last. It is tried first, since a block may have very many.
    witnesses: FxHashMap<Block, (Stmt, usize)>,
    /// Blocks that have lost an incoming edge, or one of whose incoming edges has moved.
    pub doubtful: Vec<Block>,
}

enum Found {
    Reached,
    CutOff(Vec<Block>),
    RanksAreStale,
}

impl Reach {
    fn rank(&self, ir: &Ir, block: Block) -> u32 {
        self.ranks.get(&(ir.parent_region(block), block)).copied().unwrap_or(UNRANKED)
    }

    pub fn delete_cut_off(&mut self, ir: &mut Ir) -> Result<()> {
        let doubtful = std::mem::take(&mut self.doubtful).into_iter().filter(|&block| ir.has_block(block));
        let mut pending: BinaryHeap<_> = doubtful.map(|block| Reverse((self.rank(ir, block), block))).collect();
        let (mut dead, mut stale) = (FxHashSet::default(), Vec::new());
        while let Some(Reverse((_, block))) = pending.pop() {
            let region = ir.parent_region(block);
            if dead.contains(&block) || stale.contains(&region) || ir.entry_block(region) == Some(block) {
                continue;
            }
            match self.search(ir, block, &dead) {
                Found::Reached => {}
                Found::RanksAreStale => stale.push(region),
                Found::CutOff(blocks) => {
                    let targets = blocks.iter().filter_map(|&block| ir.last_stmt(block)).flat_map(StmtRef::successors);
                    pending.extend(targets.map(|(target, _)| Reverse((self.rank(ir, target), target))));
                    dead.extend(blocks);
                }
            }
        }
        let mut dead: Vec<Block> =
            dead.into_iter().filter(|&block| !stale.contains(&ir.parent_region(block))).collect();
        dead.sort_unstable();
        ir.delete_blocks(&dead)?;
        stale
            .into_iter()
            .try_for_each(|region| if ir.has_region(region) { self.rank_afresh(ir, region) } else { Ok(()) })
    }

    /// The block that the remembered edge into `block` comes from, if that edge is still there.
    fn witness(&self, ir: &Ir, block: Block) -> Option<Block> {
        let &(stmt, index) = self.witnesses.get(&block).filter(|(stmt, _)| ir.has_stmt(*stmt))?;
        let stmt = ir.stmt(stmt);
        stmt.parent_block().filter(|_| index < stmt.successors().len() && stmt.successor(index).0 == block)
    }

    fn search(&mut self, ir: &Ir, start: Block, dead: &FxHashSet<Block>) -> Found {
        let (region, own) = (ir.parent_region(start), self.rank(ir, start));
        if self.witness(ir, start).is_some_and(|source| !dead.contains(&source) && self.rank(ir, source) < own)
            && own != UNRANKED
        {
            return Found::Reached;
        }
        let sources = |block: Block| {
            let edges = ir.predecessors(block).filter_map(|edge| Some((edge.stmt.parent_block()?, edge)));
            edges.filter(|(source, _)| !dead.contains(source))
        };
        // Each block with the position of the one that it leads to.
        let (mut visited, mut seen, mut next) = (vec![(start, 0)], FxHashSet::from_iter([start]), 0);
        while let Some(&(block, _)) = visited.get(next) {
            for (source, edge) in sources(block) {
                let rank = self.rank(ir, source);
                if rank < own {
                    self.witnesses.insert(block, (edge.stmt.id(), edge.index));
                    let path = std::iter::successors(Some(next), |&at| (at > 0).then_some(visited[at].1));
                    for block in path.map(|at| visited[at].0) {
                        let raised = if own == UNRANKED { rank } else { own };
                        if *self.ranks.entry((region, block)).or_insert(raised) > raised {
                            return Found::RanksAreStale;
                        }
                    }
                    return Found::Reached;
                }
                if seen.insert(source) {
                    let allowance = self.allowance.entry(region).or_default();
                    if *allowance == 0 || ir.entry_block(region) == Some(source) {
                        return Found::RanksAreStale;
                    }
                    *allowance -= 1;
                    visited.push((source, next));
                }
            }
            next += 1;
        }
        Found::CutOff(visited.into_iter().map(|(block, _)| block).collect())
    }

    fn rank_afresh(&mut self, ir: &mut Ir, region: Region) -> Result<()> {
        dead_code::remove_unreachable_in(ir, region)?;
        let tree = DominatorTree::new(ir, region);
        self.ranks.extend((0..).zip(tree.preorder()).map(|(rank, &(block, _))| ((region, block), rank)));
        self.allowance.insert(region, 2 * tree.preorder().len());
        Ok(())
    }
}
