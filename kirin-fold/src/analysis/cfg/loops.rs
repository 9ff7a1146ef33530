//! The forest of natural loops.
//!
//! A block is a header if it dominates one of its predecessors. The body is found by walking backwards from those
//! latches. Headers are taken innermost first, so the walk meets each inner loop whole, and steps over it through a
//! union-find structure. This is the algorithm of LLVM's `LoopInfo`.

use kirin_core::traits::Loop;
use kirin_core::{Block, Ir, Stmt, StmtRef};
use rustc_hash::FxHashMap;

use super::Dominance;
use crate::IrAnalysis;

/// The natural loops of an IR: the cycles of branches that are entered only through one block, their header. A loop is
/// known by its header. Statements with the trait [`Loop`] are not among them; [`Loops::around`] gives both kinds.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    dominance: Dominance,
    headers: Vec<Block>,
    innermost: FxHashMap<Block, Block>,
    parents: FxHashMap<Block, Block>,
}

impl IrAnalysis for Loops {
    const ONLY_CONTROL_FLOW: bool = true;

    fn of(ir: &Ir) -> Self {
        let dominance = Dominance::of(ir);
        let mut loops = Self::default();
        // For each header, that of a loop around it. Paths are compressed as they are followed.
        let mut outer: FxHashMap<Block, Block> = FxHashMap::default();
        let predecessors = |block| {
            let sources = ir.predecessors(block).filter_map(|edge| edge.stmt.parent_block());
            sources.filter(|&source| dominance.is_reachable(source))
        };
        for &header in dominance.preorder().iter().rev() {
            let mut pending: Vec<Block> =
                predecessors(header).filter(|&latch| dominance.dominates(header, latch)).collect();
            if !pending.is_empty() {
                loops.headers.push(header);
                loops.innermost.insert(header, header);
            }
            while let Some(block) = pending.pop() {
                debug_assert!(dominance.dominates(header, block), "a natural loop is entered only through its header");
                let Some(mut inner) = loops.innermost(block) else {
                    loops.innermost.insert(block, header);
                    pending.extend(predecessors(block));
                    continue;
                };
                while inner != header {
                    let Some(next) = outer.insert(inner, header) else {
                        loops.parents.insert(inner, header);
                        pending.extend(predecessors(inner));
                        break;
                    };
                    inner = next;
                }
            }
        }
        Self { dominance, ..loops }
    }
}

impl Loops {
    /// The dominance that they were found with.
    pub fn dominance(&self) -> &Dominance {
        &self.dominance
    }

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

    /// The loops of both kinds around `stmt`, the innermost first; their number is its loop depth. A cycle of branches
    /// with several entries is no natural loop: [`cyclic_blocks`](super::cyclic_blocks) finds those too.
    pub fn around(&self, stmt: StmtRef<'_>) -> Vec<LoopId> {
        let mut around = Vec::new();
        for level in stmt.ancestors() {
            let mut next = level.parent_block().and_then(|block| self.innermost(block));
            while let Some(header) = next {
                around.push(LoopId::Natural(header));
                next = self.parent(header);
            }
            if let Some(parent) = level.parent_stmt()
                && parent.has_trait::<Loop>()
            {
                around.push(LoopId::Structured(parent.id()));
            }
        }
        around
    }
}

/// A loop of either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopId {
    /// A natural loop, by its header.
    Natural(Block),
    /// A statement with the trait [`Loop`], such as `scf.for`.
    Structured(Stmt),
}
