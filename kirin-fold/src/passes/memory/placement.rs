//! Decides which blocks need an argument (a phi) for a promoted slot: pruned SSA form.
//!
//! The candidates are the iterated dominance frontier of the slot's stores, as in Cytron et al. Of those, only the ones
//! that a load can reach are kept. They are found from the loads backwards, by looking up the nearest dominating
//! definition, so the work for a slot follows its accesses and not the size of the function.

use std::collections::BTreeMap;

use kirin_core::DominatorTree;
use kirin_core::{Block, Ir};
use rustc_hash::{FxHashMap, FxHashSet};

/// What one block does with one slot, at any depth of regions.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    /// Whether it may read what the slot holds on entry to the block.
    pub reads_incoming: bool,
    pub stores: bool,
}

/// The blocks of one region that use a slot, in the preorder of the dominator tree.
pub(super) type Usages = Vec<(Block, Usage)>;

/// The dominator tree of one region, with its frontiers. A block is known by its position in the preorder.
pub(super) struct Placement {
    blocks: Vec<Block>,
    positions: FxHashMap<Block, usize>,
    nodes: Vec<Node>,
    /// The blocks that leave the region.
    exits: Vec<usize>,
}

#[derive(Default)]
struct Node {
    dominator: Option<usize>,
    depth: u32,
    /// The position after the last block that this one dominates.
    end: usize,
    predecessors: Vec<usize>,
    frontier: Vec<usize>,
}

impl Placement {
    /// Every block of the region must be reachable.
    pub fn new(ir: &Ir, tree: &DominatorTree) -> Self {
        let blocks: Vec<Block> = tree.preorder().iter().map(|&(block, _)| block).collect();
        let positions: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let mut nodes: Vec<Node> = Vec::new();
        let mut exits = Vec::new();
        let mut path: Vec<usize> = Vec::new();
        for (position, &(block, depth)) in tree.preorder().iter().enumerate() {
            for left in path.drain(depth as usize..) {
                nodes[left].end = position;
            }
            let sources = ir.predecessors(block).filter_map(|edge| edge.stmt.parent_block());
            let predecessors = sources.map(|source| positions[&source]).collect();
            nodes.push(Node {
                dominator: path.last().copied(),
                depth,
                end: blocks.len(),
                predecessors,
                ..Node::default()
            });
            path.push(position);
            if ir.last_stmt(block).is_none_or(|last| last.successors().len() == 0) {
                exits.push(position);
            }
        }
        add_frontiers(&mut nodes);
        Self { blocks, positions, nodes, exits }
    }

    /// The blocks that need an argument for a slot that is allocated in `home`. If it `is_yielded`, each exit reads it.
    pub fn blocks_with_argument(&self, usages: &Usages, home: Option<Block>, is_yielded: bool) -> Vec<Block> {
        let usages: BTreeMap<usize, Usage> =
            usages.iter().map(|(block, usage)| (self.positions[block], *usage)).collect();
        let stores: FxHashSet<usize> =
            usages.iter().filter(|(_, usage)| usage.stores).map(|(&position, _)| position).collect();
        let candidates = self.iterated_frontier(&stores, self.least_depth(&usages, home, is_yielded));
        let definitions = Definitions::new(&self.nodes, stores.union(&candidates).copied().collect());

        // Positions at whose end the value is needed, and candidates that turned out to be.
        let mut needed_at_end = if is_yielded { self.exits.clone() } else { Vec::new() };
        let mut live = FxHashSet::default();
        for (&position, usage) in &usages {
            if !usage.reads_incoming {
                continue;
            }
            if candidates.contains(&position) {
                live.insert(position);
                needed_at_end.extend(&self.nodes[position].predecessors);
            } else {
                needed_at_end.extend(self.nodes[position].dominator);
            }
        }
        while let Some(position) = needed_at_end.pop() {
            let Some(definition) = definitions.nearest(position) else { continue };
            if !stores.contains(&definition) && live.insert(definition) {
                needed_at_end.extend(&self.nodes[definition].predecessors);
            }
        }
        live.into_iter().map(|position| self.blocks[position]).collect()
    }

    /// The least depth of a block that may need an argument. The slot holds nothing of use above its allocation, nor
    /// above a store that dominates all its other accesses.
    fn least_depth(&self, usages: &BTreeMap<usize, Usage>, home: Option<Block>, is_yielded: bool) -> u32 {
        if let (Some((&first, usage)), Some((&last, _))) = (usages.first_key_value(), usages.last_key_value())
            && !usage.reads_incoming
            && !is_yielded
            && last < self.nodes[first].end
        {
            return self.nodes[first].depth + 1;
        }
        match home.and_then(|home| self.positions.get(&home)) {
            Some(&home) => self.nodes[home].depth + 1,
            None => 0,
        }
    }

    fn iterated_frontier(&self, stores: &FxHashSet<usize>, least_depth: u32) -> FxHashSet<usize> {
        let mut found = FxHashSet::default();
        let mut pending: Vec<usize> = stores.iter().copied().collect();
        while let Some(position) = pending.pop() {
            for &join in &self.nodes[position].frontier {
                if self.nodes[join].depth >= least_depth && found.insert(join) {
                    pending.push(join);
                }
            }
        }
        found
    }
}

/// Cooper, Harvey and Kennedy's method: a join is in the frontier of each block between a predecessor and the
/// join's dominator.
fn add_frontiers(nodes: &mut [Node]) {
    for join in 0..nodes.len() {
        for index in 0..nodes[join].predecessors.len() {
            let mut runner = Some(nodes[join].predecessors[index]);
            while let Some(position) = runner
                && runner != nodes[join].dominator
                && nodes[position].frontier.last() != Some(&join)
            {
                nodes[position].frontier.push(join);
                runner = nodes[position].dominator;
            }
        }
    }
}

/// Cuts the preorder into runs of blocks that have the same nearest dominating definition. Each entry is the start of
/// a run.
struct Definitions(Vec<(usize, Option<usize>)>);

impl Definitions {
    fn new(nodes: &[Node], mut definitions: Vec<usize>) -> Self {
        definitions.sort_unstable();
        let mut runs = vec![(0, None)];
        let mut open: Vec<usize> = Vec::new();
        // The position past the last block closes all that is still open.
        for position in definitions.into_iter().chain([nodes.len()]) {
            while let Some(closed) = open.pop_if(|&mut definition| nodes[definition].end <= position) {
                runs.push((nodes[closed].end, open.last().copied()));
            }
            runs.push((position, Some(position)));
            open.push(position);
        }
        debug_assert!(runs.is_sorted_by_key(|&(start, _)| start));
        Self(runs)
    }

    /// The definition nearest to the end of the block at `position`.
    fn nearest(&self, position: usize) -> Option<usize> {
        self.0[self.0.partition_point(|&(start, _)| start <= position) - 1].1
    }
}
