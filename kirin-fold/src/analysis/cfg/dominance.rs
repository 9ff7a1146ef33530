//! Which blocks every path to another passes through.

use kirin_core::DominatorTree;
use kirin_core::{Block, Ir, Region};
use rustc_hash::FxHashMap;

use crate::IrAnalysis;

/// The dominators of the blocks of an IR, but not of those in its isolated statements. Each query takes constant time.
#[derive(Clone, Debug, Default)]
pub struct Dominance {
    /// The reachable blocks in preorder. A region's entry hangs below the block that holds its statement.
    blocks: Vec<Block>,
    nodes: FxHashMap<Block, Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<Block>,
    /// Where it and the blocks that it dominates stand in the preorder.
    start: usize,
    end: usize,
}

impl IrAnalysis for Dominance {
    const ONLY_CONTROL_FLOW: bool = true;

    fn of(ir: &Ir) -> Self {
        let mut dominance = Self::default();
        for region in ir.root().regions() {
            dominance.add(ir, region, None);
        }
        for block in dominance.blocks.iter().rev() {
            let Node { parent, end, .. } = dominance.nodes[block];
            if let Some(parent) = parent.and_then(|parent| dominance.nodes.get_mut(&parent)) {
                parent.end = parent.end.max(end);
            }
        }
        dominance
    }
}

impl Dominance {
    fn add(&mut self, ir: &Ir, region: Region, outer: Option<Block>) {
        let mut path = Vec::new();
        for &(block, depth) in DominatorTree::new(ir, region).preorder() {
            path.truncate(depth as usize);
            let start = self.blocks.len();
            self.nodes.insert(block, Node { parent: path.last().copied().or(outer), start, end: start + 1 });
            self.blocks.push(block);
            path.push(block);
            for inner in ir.stmts(block).flat_map(|stmt| stmt.own_regions()) {
                self.add(ir, inner, Some(block));
            }
        }
    }

    /// The reachable blocks in preorder: each stands right before those that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.blocks
    }

    /// The position of a reachable block in the [`preorder`](Dominance::preorder).
    pub fn position(&self, block: Block) -> Option<usize> {
        Some(self.nodes.get(&block)?.start)
    }

    /// Whether some path from the entry leads to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.contains_key(&block)
    }

    /// Whether every path to `other` enters `block`. A block dominates itself, the regions of its statements, and all
    /// that cannot be reached.
    pub fn dominates(&self, block: Block, other: Block) -> bool {
        match (self.nodes.get(&block), self.nodes.get(&other)) {
            (_, None) => true,
            (None, Some(_)) => false,
            (Some(own), Some(other)) => (own.start..own.end).contains(&other.start),
        }
    }

    /// The nearest other block that dominates `block`.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.nodes.get(&block)?.parent
    }
}
