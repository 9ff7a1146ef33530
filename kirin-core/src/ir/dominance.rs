//! The dominator tree of a region, by the Semi-NCA algorithm, which LLVM uses too.
//!
//! A depth-first search numbers the blocks. Semidominators are then computed in reverse order of those numbers, with path
//! compression, as in Lengauer and Tarjan's algorithm. The immediate dominator of a block is the nearest common ancestor (NCA),
//! in the dominator tree, of its parent in the search and its semidominator. Both have smaller numbers than the block, so one
//! pass in increasing order finds it in the part of the tree that is already built.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Block, Ir, NONE, Region};

/// The dominator tree of the reachable blocks of one region. It takes near-linear time to build (Semi-NCA).
#[derive(Clone, Debug)]
pub struct DominatorTree {
    preorder: SmallVec<[(Block, u32); 1]>,
}

impl DominatorTree {
    /// Builds the tree. An edge that leaves the region is ignored.
    pub fn new(ir: &Ir, region: Region) -> Self {
        match (ir.single_block(region), ir.entry_block(region)) {
            (Some(block), _) => Self { preorder: [(block, 0)].into() },
            (None, None) => Self { preorder: SmallVec::new() },
            (None, Some(entry)) => Self::from_search(&DepthFirstSearch::new(ir, region, entry)),
        }
    }

    /// The reachable blocks with their depths in the tree. Those that a block dominates come right after it, and a block
    /// comes after all its predecessors but those on a cycle through it.
    pub fn preorder(&self) -> &[(Block, u32)] {
        &self.preorder
    }

    fn from_search(search: &DepthFirstSearch) -> Self {
        let dominators = search.immediate_dominators();
        let mut children = vec![SmallVec::<[u32; 4]>::new(); dominators.len()];
        for &node in search.postorder.iter().filter(|&&node| node != 0) {
            children[dominators[node as usize] as usize].push(node);
        }
        let mut preorder = SmallVec::with_capacity(dominators.len());
        let mut stack = vec![(0, 0)];
        while let Some((node, depth)) = stack.pop() {
            preorder.push((search.blocks[node as usize], depth));
            stack.extend(children[node as usize].iter().map(|&child| (child, depth + 1)));
        }
        Self { preorder }
    }
}

/// A depth-first search. A node is a block's number in the order of discovery.
struct DepthFirstSearch {
    blocks: Vec<Block>,
    parents: Vec<u32>,
    predecessors: Vec<SmallVec<[u32; 4]>>,
    postorder: Vec<u32>,
}

impl DepthFirstSearch {
    fn new(ir: &Ir, region: Region, entry: Block) -> Self {
        let count = ir.blocks(region).count();
        let mut search = Self {
            blocks: Vec::with_capacity(count),
            parents: Vec::with_capacity(count),
            predecessors: Vec::with_capacity(count),
            postorder: Vec::with_capacity(count),
        };
        let mut numbers = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
        numbers.insert(entry, search.add(entry, 0));
        let edge_count = |block: Block| ir.last_stmt(block).map_or(0, |last| last.successors().len());
        // The last edge is followed first, so that reverse postorder keeps the order of the text.
        let mut stack = Vec::with_capacity(count);
        stack.push((0, edge_count(entry)));
        while let Some((node, remaining)) = stack.pop() {
            let last = match ir.last_stmt(search.blocks[node as usize]) {
                Some(last) if remaining > 0 => last,
                _ => {
                    search.postorder.push(node);
                    continue;
                }
            };
            stack.push((node, remaining - 1));
            let (target, _) = last.successor(remaining - 1);
            if ir.has_block(target) && ir.parent_region(target) == region {
                let number = *numbers.entry(target).or_insert_with(|| {
                    stack.push((search.blocks.len() as u32, edge_count(target)));
                    search.add(target, node)
                });
                search.predecessors[number as usize].push(node);
            }
        }
        search
    }

    fn add(&mut self, block: Block, parent: u32) -> u32 {
        self.blocks.push(block);
        self.parents.push(parent);
        self.predecessors.push(SmallVec::new());
        self.blocks.len() as u32 - 1
    }

    fn immediate_dominators(&self) -> Vec<u32> {
        let count = self.blocks.len();
        let mut semi: Vec<u32> = (0..count as u32).collect();
        // A forest of the nodes done so far. `least` is the least semidominator on the path to `ancestor`.
        let mut ancestor = vec![NONE; count];
        let mut least = semi.clone();
        let mut path = Vec::new();
        for node in (1..count).rev() {
            for &predecessor in &self.predecessors[node] {
                // Path compression, with an explicit stack.
                let mut step = predecessor as usize;
                while ancestor[step] != NONE && ancestor[ancestor[step] as usize] != NONE {
                    path.push(step);
                    step = ancestor[step] as usize;
                }
                while let Some(below) = path.pop() {
                    let above = ancestor[below] as usize;
                    least[below] = least[below].min(least[above]);
                    ancestor[below] = ancestor[above];
                }
                semi[node] = semi[node].min(least[predecessor as usize]);
            }
            debug_assert!(semi[node] <= self.parents[node], "a node's parent is one of its predecessors");
            least[node] = semi[node];
            ancestor[node] = self.parents[node];
        }
        // Climb from the parent to the first dominator that is not below the semidominator.
        let mut dominators = self.parents.clone();
        for node in 1..count {
            while dominators[node] > semi[node] {
                dominators[node] = dominators[dominators[node] as usize];
            }
        }
        dominators
    }
}
