//! Which blocks every path to another passes through.

use kirin_core::__private::DominatorTree;
use kirin_core::{Block, Ir, Region};
use rustc_hash::FxHashMap;

use super::IrAnalysis;

/// The dominators of the blocks of an IR, but not of those in its isolated statements. Each query takes constant time.
#[derive(Clone, Debug)]
pub struct Dominance {
    /// The reachable blocks in preorder. A region's entry hangs below the block that holds its statement.
    pub(crate) blocks: Vec<Block>,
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
        let mut dominance = Self { blocks: Vec::new(), nodes: FxHashMap::default() };
        ir.root().regions().for_each(|region| dominance.add(ir, region, None));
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
            let inner = ir.stmts(block).filter(|stmt| !stmt.is_isolated()).flat_map(|stmt| stmt.regions());
            inner.for_each(|region| self.add(ir, region, Some(block)));
        }
    }

    /// Whether some path from the entry leads to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.contains_key(&block)
    }

    /// Whether every path to `other` enters `block`. A block dominates itself, the regions of its statements, and all that
    /// cannot be reached.
    pub fn dominates(&self, block: Block, other: Block) -> bool {
        let contains =
            |other: &Node| self.nodes.get(&block).is_some_and(|own| (own.start..own.end).contains(&other.start));
        self.nodes.get(&other).is_none_or(contains)
    }

    /// The nearest other block that dominates `block`.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.nodes.get(&block)?.parent
    }
}
