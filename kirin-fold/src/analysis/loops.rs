//! Loops that are made of branches.

use kirin_core::{Block, Ir};
use rustc_hash::FxHashMap;

use super::IrAnalysis;
use super::dominance::Dominance;

/// The natural loops of an IR: the cycles of branches that are entered only through one block, their header. A loop is known by
/// its header. Statements with the trait [`Loop`](kirin_core::traits::Loop) are not among them.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    headers: Vec<Block>,
    innermost: FxHashMap<Block, Block>,
    parents: FxHashMap<Block, Block>,
}

impl IrAnalysis for Loops {
    const ONLY_CONTROL_FLOW: bool = true;

    fn of(ir: &Ir) -> Self {
        let (dominance, mut loops) = (Dominance::of(ir), Self::default());
        // For each header, that of a loop around it; shortened as it is followed.
        let mut outer: FxHashMap<Block, Block> = FxHashMap::default();
        let sources = |block| {
            ir.predecessors(block)
                .filter_map(|edge| edge.stmt.parent_block())
                .filter(|&source| dominance.is_reachable(source))
        };
        for &header in dominance.blocks.iter().rev() {
            let mut pending: Vec<Block> =
                sources(header).filter(|&source| dominance.dominates(header, source)).collect();
            if !pending.is_empty() {
                loops.headers.push(header);
                loops.innermost.insert(header, header);
            }
            while let Some(block) = pending.pop() {
                let Some(&(mut inner)) = loops.innermost.get(&block) else {
                    loops.innermost.insert(block, header);
                    pending.extend(sources(block));
                    continue;
                };
                while inner != header {
                    let Some(next) = outer.insert(inner, header) else {
                        loops.parents.insert(inner, header);
                        pending.extend(sources(inner));
                        break;
                    };
                    inner = next;
                }
            }
        }
        loops
    }
}

impl Loops {
    /// The headers, each before those of the loops around it.
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    /// The header of the innermost loop of its region that `block` is in.
    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.innermost.get(&block).copied()
    }

    /// The header of the next loop around that of `header`.
    pub fn parent(&self, header: Block) -> Option<Block> {
        self.parents.get(&header).copied()
    }
}
