//! The control-flow graph: dominance, loops, and a walk in dominator order.
//!
//! [`DominatorTree`] is the tree of one region, and all else here is built on it. A pass takes [`Dominance`] and [`Loops`] from
//! [`PassContext::analysis`](crate::PassContext::analysis), which keeps them until control flow is edited.
//! [`StmtRef::flow_edges`] gives the edges that start at a statement.

mod dominance;
pub(crate) mod graph_region;
mod loops;
mod walk;

pub use dominance::Dominance;
#[doc(no_inline)]
pub use kirin_core::DominatorTree;
use kirin_core::{Block, Ir, Region, StmtRef};
pub use loops::{LoopId, Loops};
use rustc_hash::{FxBuildHasher, FxHashMap};
pub(crate) use walk::Place;
pub use walk::{DominatorWalk, WalkStep};

use super::components::targets_first;

/// The edges of one region that lead to an earlier block in the preorder of its dominator tree. Every cycle has one.
#[derive(Clone, Debug)]
pub struct BackEdges {
    /// The target of each.
    pub targets: Vec<Block>,
    /// Whether each target dominates its edge's source, so that every loop is entered only through its header.
    pub is_reducible: bool,
}

impl BackEdges {
    /// Finds them in the region of `tree`.
    pub fn of(ir: &Ir, tree: &DominatorTree) -> Self {
        let mut edges = Self { targets: Vec::new(), is_reducible: true };
        let mut path = Vec::new();
        let mut depths = FxHashMap::with_capacity_and_hasher(tree.preorder().len(), FxBuildHasher);
        for &(block, depth) in tree.preorder() {
            path.truncate(depth as usize);
            path.push(block);
            depths.insert(block, depth as usize);
            for target in successors(ir, block) {
                if let Some(&depth) = depths.get(&target) {
                    edges.targets.push(target);
                    edges.is_reducible &= path.get(depth) == Some(&target);
                }
            }
        }
        edges
    }
}

/// The blocks that `block` may branch to.
pub fn successors(ir: &Ir, block: Block) -> impl Iterator<Item = Block> {
    ir.last_stmt(block).into_iter().flat_map(StmtRef::successors).map(|(target, _)| target)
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
