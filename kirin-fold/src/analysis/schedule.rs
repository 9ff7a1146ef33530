//! The statements of one IR in an order in which every definition comes before its uses.

use kirin_core::__private::methods::*;
use kirin_core::__private::{BlockId, DominatorTree, IdVec};
use kirin_core::traits::Loop;
use kirin_core::{Block, Ir, Region, Stmt, StmtRef};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::graph_region;

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The block's values are in scope until it is closed.
    Open(Block),
    /// A statement comes after what is in its regions.
    Stmt(Stmt),
    Close(Block),
}

/// Where a block stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    /// Shared by blocks with no unknown statement between them. An unknown statement may be isolated, so no new use may
    /// reach into it.
    pub enclosure: u32,
    /// Of two statements in one zone, the one that dominates runs at least as often. Each loop starts a new zone.
    pub zone: u32,
}

/// Leaves out unreachable blocks. In a graph region only a cycle puts a use before its definition.
#[derive(Default)]
pub(crate) struct Schedule {
    pub steps: Vec<Step>,
    pub places: IdVec<BlockId, Place>,
    /// The regions with more than one block.
    pub branching: Vec<Region>,
    /// Those of them that have a block which nothing reaches.
    pub cut_off: Vec<Region>,
    /// The blocks of graph regions that use a value above its definition.
    pub unordered: Vec<Block>,
    /// The statements on cycles that no register cuts.
    pub cyclic: FxHashSet<Stmt>,
    next_id: u32,
}

impl Schedule {
    pub fn new(ir: &Ir) -> Self {
        let mut schedule = Self { places: IdVec::filled(ir.block_capacity(), Place::default()), ..Self::default() };
        schedule.steps.reserve(ir.stmt_capacity() + 2 * ir.block_capacity());
        schedule.regions(ir.root(), Place::default());
        schedule
    }

    pub fn stmts(&self) -> impl DoubleEndedIterator<Item = Stmt> {
        self.steps.iter().filter_map(|step| if let Step::Stmt(stmt) = step { Some(*stmt) } else { None })
    }

    /// Whether there is more than one block.
    pub fn has_blocks(&self) -> bool {
        self.steps.iter().filter(|step| matches!(step, Step::Open(_))).nth(1).is_some()
    }

    fn fresh(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    #[inline]
    fn stmt(&mut self, stmt: StmtRef<'_>, place: Place) {
        if stmt.has_structure() && !stmt.is_isolated() {
            self.regions(stmt, place);
        }
        self.steps.push(Step::Stmt(stmt.id()));
    }

    fn regions(&mut self, parent: StmtRef<'_>, mut place: Place) {
        let ir = parent.ir();
        let is_enclosure = parent.is_unknown() || parent.is_isolated();
        for region in parent.regions() {
            if is_enclosure || parent.has_trait::<Loop>() {
                place.zone = self.fresh();
                place.enclosure = if is_enclosure { place.zone } else { place.enclosure };
            }
            self.region(ir, region, place, parent.is_graph_region(region));
        }
    }

    fn region(&mut self, ir: &Ir, region: Region, place: Place, is_graph: bool) {
        let tree = DominatorTree::new(ir, region);
        let mut headers = FxHashSet::default();
        if ir.blocks(region).nth(1).is_some() {
            self.branching.push(region);
            self.cut_off.extend(ir.blocks(region).nth(tree.preorder().len()).map(|_| region));
            headers = loop_headers(ir, &tree);
        }
        let mut open: Vec<Block> = Vec::new();
        for &(block, depth) in tree.preorder() {
            self.steps.extend(open.drain(depth as usize..).rev().map(Step::Close));
            let mut place = open.last().map_or(place, |dominator| self.places[dominator.raw()]);
            if headers.contains(&block) {
                place.zone = self.fresh();
            }
            self.places[block.raw()] = place;
            self.steps.push(Step::Open(block));
            open.push(block);
            if is_graph && !graph_region::is_ordered(ir, block) {
                self.unordered.push(block);
                for (stmt, is_cyclic) in graph_region::order(ir, block) {
                    self.cyclic.extend(is_cyclic.then_some(stmt.id()));
                    self.stmt(stmt, place);
                }
            } else {
                ir.stmts(block).for_each(|stmt| self.stmt(stmt, place));
            }
        }
        self.steps.extend(open.into_iter().rev().map(Step::Close));
    }
}

/// The blocks at which a loop starts; all of them, if some loop has two ways in.
fn loop_headers(ir: &Ir, tree: &DominatorTree) -> FxHashSet<Block> {
    let headers = back_edges(ir, tree).into_iter().map(|(target, is_to_dominator)| is_to_dominator.then_some(target));
    headers.collect::<Option<_>>().unwrap_or_else(|| tree.preorder().iter().map(|&(block, _)| block).collect())
}

/// The target of each edge that leads to an earlier block of the tree, and whether it dominates the edge's source.
pub(crate) fn back_edges(ir: &Ir, tree: &DominatorTree) -> Vec<(Block, bool)> {
    let (mut edges, mut path) = (Vec::new(), Vec::new());
    let mut depths = FxHashMap::with_capacity_and_hasher(tree.preorder().len(), FxBuildHasher);
    for &(block, depth) in tree.preorder() {
        path.truncate(depth as usize);
        path.push(block);
        depths.insert(block, depth as usize);
        for (target, _) in ir.last_stmt(block).into_iter().flat_map(StmtRef::successors) {
            edges.extend(depths.get(&target).map(|&depth| (target, path.get(depth) == Some(&target))));
        }
    }
    edges
}
