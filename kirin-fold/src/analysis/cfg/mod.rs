//! The control-flow graph: dominance, loops, and a walk in dominator order.
//!
//! [`DominatorTree`] is the tree of one region, and all else here is built on it. A pass takes [`Dominance`] and
//! [`Loops`] from [`PassContext::analysis`](crate::PassContext::analysis), which keeps them until control flow is
//! edited. [`StmtRef::flow_edges`] gives the edges that start at a statement.

mod dominance;
pub(crate) mod graph_region;
mod loops;
mod walk;

pub use dominance::Dominance;
#[doc(no_inline)]
pub use kirin_core::DominatorTree;
use kirin_core::{Block, Ir, Region, StmtRef};
pub use loops::{LoopId, Loops};
use rustc_hash::FxHashMap;
pub(crate) use walk::Place;
pub use walk::{DominatorWalk, WalkStep};

use super::components::targets_first;

/// The blocks that `block` may branch to.
pub fn successors(ir: &Ir, block: Block) -> impl Iterator<Item = Block> {
    ir.last_stmt(block).into_iter().flat_map(StmtRef::successor_blocks)
}

/// The blocks of `region` that lie on a cycle of branches, reducible or not.
pub fn cyclic_blocks(ir: &Ir, region: Region) -> Vec<Block> {
    if ir.single_block(region).is_some() {
        return Vec::new();
    }
    let blocks: Vec<Block> = ir.blocks(region).collect();
    let positions: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
    let mut edges: Vec<Vec<usize>> = Vec::new();
    for &block in &blocks {
        edges.push(successors(ir, block).map(|target| positions[&target]).collect());
    }
    let order = targets_first(blocks.len(), |position| &edges[position]);
    order.into_iter().filter(|&(_, is_cyclic)| is_cyclic).map(|(position, _)| blocks[position]).collect()
}
