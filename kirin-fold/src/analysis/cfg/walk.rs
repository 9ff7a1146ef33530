//! The statements of one IR in an order in which every definition comes before its uses.

use kirin_core::__engine::StmtRefInternals;
use kirin_core::traits::Loop;
use kirin_core::{Block, DominatorTree, EntityMap, Ir, Region, Stmt, StmtRef};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::graph_region;

/// One step of a [`DominatorWalk`].
#[derive(Clone, Copy, Debug)]
pub enum WalkStep {
    /// The block's values are in scope until it is left, which is after the blocks that it dominates.
    Enter(Block),
    /// A statement. It comes after what is in its regions.
    Stmt(Stmt),
    /// The block's values go out of scope.
    Leave(Block),
}

/// Where a block stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// See [`DominatorWalk::enclosure`].
    pub enclosure: u32,
    /// Of two statements in one zone, the one that dominates runs at least as often. Each loop starts a new zone.
    pub zone: u32,
}

/// A depth-first walk of the dominator trees of an IR, through regions but not into isolated statements. It is a list,
/// so the IR can be edited while it is followed.
///
/// It leaves out unreachable blocks. In a graph region only a cycle puts a use before its definition.
#[derive(Clone, Debug, Default)]
pub struct DominatorWalk {
    pub(crate) steps: Vec<WalkStep>,
    pub(crate) places: EntityMap<Block, Place>,
    /// The regions with more than one block.
    pub(crate) branching: Vec<Region>,
    /// Those of them that have an unreachable block.
    pub(crate) cut_off: Vec<Region>,
    /// The blocks of graph regions that use a value above its definition.
    pub(crate) unordered: Vec<Block>,
    /// The statements on cycles that no register cuts.
    pub(crate) cyclic: FxHashSet<Stmt>,
    block_count: usize,
    last_zone: u32,
}

impl DominatorWalk {
    /// The walk of `ir` as it is now.
    pub fn new(ir: &Ir) -> Self {
        let mut walk = Self {
            steps: Vec::with_capacity(ir.stmt_capacity() + 2 * ir.block_capacity()),
            places: EntityMap::with_capacity(ir.block_capacity()),
            ..Self::default()
        };
        walk.add_regions(ir.root(), Place::default());
        walk
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[WalkStep] {
        &self.steps
    }

    /// The statements, in order.
    pub fn stmts(&self) -> impl DoubleEndedIterator<Item = Stmt> {
        self.steps.iter().filter_map(|step| if let WalkStep::Stmt(stmt) = step { Some(*stmt) } else { None })
    }

    /// The blocks, each after those that dominate it.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.steps.iter().filter_map(|step| if let WalkStep::Enter(block) = step { Some(*block) } else { None })
    }

    /// Whether there is more than one block.
    pub fn has_blocks(&self) -> bool {
        self.block_count > 1
    }

    /// Whether some region has more than one block.
    pub fn has_branches(&self) -> bool {
        !self.branching.is_empty()
    }

    /// Whether some graph region uses a value above its definition.
    pub fn has_early_uses(&self) -> bool {
        !self.unordered.is_empty()
    }

    /// A number that two blocks share if no unknown statement lies between them. An unknown statement may be isolated,
    /// so a pass must make no new use that reaches from one enclosure into another.
    pub fn enclosure(&self, block: Block) -> u32 {
        self.places[block].enclosure
    }

    fn new_zone(&mut self) -> u32 {
        self.last_zone += 1;
        self.last_zone
    }

    #[inline(always)]
    fn add_stmt(&mut self, stmt: StmtRef<'_>, place: Place) {
        if stmt.has_structure() && !stmt.is_isolated() && stmt.regions().len() > 0 {
            self.add_regions(stmt, place);
        }
        self.steps.push(WalkStep::Stmt(stmt.id()));
    }

    #[inline(never)]
    fn add_regions(&mut self, parent: StmtRef<'_>, mut place: Place) {
        let ir = parent.ir();
        let is_enclosure = parent.is_unknown() || parent.is_isolated();
        let starts_zones = is_enclosure || parent.has_trait::<Loop>();
        for region in parent.regions() {
            if starts_zones {
                place.zone = self.new_zone();
            }
            if is_enclosure {
                place.enclosure = place.zone;
            }
            let Some(block) = ir.single_block(region) else {
                self.add_tree(ir, region, place);
                continue;
            };
            self.enter(block, place);
            if parent.is_graph_region(region) && !graph_region::is_ordered(ir, block) {
                self.add_unordered(ir, block, place);
            } else {
                self.add_stmts(ir, block, place);
            }
            self.steps.push(WalkStep::Leave(block));
        }
    }

    #[inline]
    fn enter(&mut self, block: Block, place: Place) {
        self.block_count += 1;
        self.places[block] = place;
        self.steps.push(WalkStep::Enter(block));
    }

    #[inline(always)]
    fn add_stmts(&mut self, ir: &Ir, block: Block, place: Place) {
        for stmt in ir.stmts(block) {
            self.add_stmt(stmt, place);
        }
    }

    /// Adds a region that has several blocks, or none.
    #[inline(never)]
    fn add_tree(&mut self, ir: &Ir, region: Region, outer: Place) {
        let tree = DominatorTree::new(ir, region);
        if tree.preorder().len() > 1 || tree.has_unreachable_blocks() {
            self.branching.push(region);
        }
        if tree.has_unreachable_blocks() {
            self.cut_off.push(region);
        }
        let mut headers = tree.back_edge_targets().iter().peekable();
        // The dominators of the block, with their places.
        let mut path: SmallVec<[(Block, Place); 16]> = SmallVec::new();
        for &(block, depth) in tree.preorder() {
            debug_assert!(depth as usize <= path.len(), "in preorder a block follows its dominators");
            while path.len() > depth as usize
                && let Some((left, _)) = path.pop()
            {
                self.steps.push(WalkStep::Leave(left));
            }
            let mut place = path.last().map_or(outer, |&(_, place)| place);
            // In an irreducible region any block may start a loop.
            if headers.next_if_eq(&&block).is_some() || !tree.is_reducible() {
                place.zone = self.new_zone();
            }
            path.push((block, place));
            self.enter(block, place);
            self.add_stmts(ir, block, place);
        }
        self.steps.extend(path.iter().rev().map(|&(left, _)| WalkStep::Leave(left)));
    }

    #[cold]
    fn add_unordered(&mut self, ir: &Ir, block: Block, place: Place) {
        self.unordered.push(block);
        for (stmt, is_cyclic) in graph_region::order(ir, block) {
            if is_cyclic {
                self.cyclic.insert(stmt.id());
            }
            self.add_stmt(stmt, place);
        }
    }
}
