//! The dominator tree of a region, by the Semi-NCA algorithm, which LLVM uses too.
//!
//! A depth-first search numbers the blocks. Semidominators are then computed in reverse order of those numbers, with
//! path compression, as in Lengauer and Tarjan's algorithm. The immediate dominator of a block is the nearest common
//! ancestor (NCA), in the dominator tree, of its parent in the search and its semidominator. Both have smaller numbers
//! than the block, so one pass in increasing order finds it in the part of the tree that is already built.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Block, Ir, NONE, Region};
use crate::entity::{BlockId, Id};
use crate::statement::parts::Edge;

/// The dominator tree of the reachable blocks of one region. It takes near-linear time to build (Semi-NCA).
#[derive(Clone, Debug)]
pub struct DominatorTree {
    preorder: SmallVec<[(Block, u32); 1]>,
    back_edge_targets: Vec<Block>,
    is_reducible: bool,
    has_unreachable_blocks: bool,
}

impl DominatorTree {
    /// Builds the tree. An edge that leaves the region is ignored.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut tree = Self {
            preorder: SmallVec::new(),
            back_edge_targets: Vec::new(),
            is_reducible: true,
            has_unreachable_blocks: false,
        };
        if let Some(only) = ir.single_block(region) {
            tree.preorder.push((only, 0));
        } else if let Some(entry) = ir.entry_block(region) {
            let block_count = ir.blocks(region).count();
            let mut graph = Graph::search(ir, region, entry.id, block_count);
            graph.find_semidominators();
            graph.find_dominators();
            tree.list_in_preorder(&mut graph, region.owner);
            tree.find_back_edges(&graph);
            tree.has_unreachable_blocks = tree.preorder.len() < block_count;
        }
        tree
    }

    /// The reachable blocks with their depths in the tree. Those that a block dominates come right after it, and a
    /// block comes after all its predecessors but those on a cycle through it.
    pub fn preorder(&self) -> &[(Block, u32)] {
        &self.preorder
    }

    /// Whether the region has a block that is not in the tree.
    pub fn has_unreachable_blocks(&self) -> bool {
        self.has_unreachable_blocks
    }

    /// The blocks that have a predecessor at or after them in the preorder, in that order. Every cycle has one.
    pub fn back_edge_targets(&self) -> &[Block] {
        &self.back_edge_targets
    }

    /// Whether the target of each back edge dominates its source, so that every loop is entered only through
    /// its header.
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    fn list_in_preorder(&mut self, graph: &mut Graph<'_>, owner: u32) {
        let nodes = &mut graph.nodes[..];
        // Each goes to the front of its siblings, which leaves them in reverse postorder.
        for &node in &graph.postorder {
            if node != ENTRY {
                let dominator = nodes[node as usize].dominator as usize;
                nodes[node as usize].next_sibling = nodes[dominator].first_child;
                nodes[dominator].first_child = node;
            }
        }

        self.preorder.reserve_exact(nodes.len());
        let mut node = ENTRY as usize;
        let mut depth = 0;
        loop {
            nodes[node].subtree_start = self.preorder.len() as u32;
            self.preorder.push((Block { owner, id: nodes[node].block }, depth));
            if nodes[node].first_child != NONE {
                node = nodes[node].first_child as usize;
                depth += 1;
                continue;
            }
            nodes[node].subtree_end = self.preorder.len() as u32;
            while nodes[node].next_sibling == NONE {
                if depth == 0 {
                    return;
                }
                node = nodes[node].dominator as usize;
                depth -= 1;
                nodes[node].subtree_end = self.preorder.len() as u32;
            }
            node = nodes[node].next_sibling as usize;
        }
    }

    fn find_back_edges(&mut self, graph: &Graph<'_>) {
        let mut positions: SmallVec<[u32; 8]> = SmallVec::new();
        for edge in &graph.edges {
            let source = graph.nodes[edge.source as usize].subtree_start;
            let target = &graph.nodes[edge.target as usize];
            if source >= target.subtree_start {
                positions.push(target.subtree_start);
                self.is_reducible &= source < target.subtree_end;
            }
        }
        positions.sort_unstable();
        positions.dedup();
        self.back_edge_targets = positions.iter().map(|&position| self.preorder[position as usize].0).collect();
    }
}

/// The number of the entry block.
const ENTRY: u32 = 0;

/// The reachable blocks, numbered in the order in which a depth-first search discovers them.
struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    edges: Vec<NumberedEdge>,
    postorder: Vec<u32>,
}

/// A block. The fields that name another hold its number, or `NONE`.
struct Node<'a> {
    block: BlockId,
    /// The edges that the search has yet to follow.
    unfollowed: &'a [Edge],
    /// The start of a list in [`Graph::edges`].
    first_incoming: u32,
    semidominator: u32,
    /// Its parent in the forest of the nodes whose semidominators are known, and the least of those on the way there.
    ancestor: u32,
    least: u32,
    /// Its parent in the search, until the dominators are found.
    dominator: u32,
    first_child: u32,
    next_sibling: u32,
    /// The positions in the preorder of the blocks that it dominates.
    subtree_start: u32,
    subtree_end: u32,
}

struct NumberedEdge {
    source: u32,
    target: u32,
    /// The next edge with the same target.
    next: u32,
}

impl<'a> Graph<'a> {
    fn search(ir: &'a Ir, region: Region, entry: BlockId, block_count: usize) -> Self {
        let mut graph = Self {
            nodes: Vec::with_capacity(block_count),
            edges: Vec::with_capacity(2 * block_count),
            postorder: Vec::with_capacity(block_count),
        };
        let mut numbers = FxHashMap::with_capacity_and_hasher(block_count, FxBuildHasher);
        let mut source = graph.discover(ir, entry, ENTRY);
        numbers.insert(entry, source);
        loop {
            let node = &mut graph.nodes[source as usize];
            // The last edge is followed first, so that reverse postorder keeps the order of the text.
            let Some(edge) = node.unfollowed.split_off_last() else {
                graph.postorder.push(source);
                if source == ENTRY {
                    return graph;
                }
                source = node.dominator;
                continue;
            };
            if edge.block == Id::NONE || ir.blocks[edge.block].region != region.id {
                continue;
            }
            match numbers.entry(edge.block) {
                Entry::Occupied(known) => graph.add_edge(source, *known.get()),
                Entry::Vacant(unknown) => {
                    let target = *unknown.insert(graph.discover(ir, edge.block, source));
                    graph.add_edge(source, target);
                    source = target;
                }
            }
        }
    }

    #[inline]
    fn discover(&mut self, ir: &'a Ir, block: BlockId, parent: u32) -> u32 {
        let number = self.nodes.len() as u32;
        self.nodes.push(Node {
            block,
            unfollowed: ir.optional_view(ir.blocks[block].last).map_or(&[], |last| last.edges()),
            first_incoming: NONE,
            semidominator: number,
            ancestor: NONE,
            least: number,
            dominator: parent,
            first_child: NONE,
            next_sibling: NONE,
            subtree_start: 0,
            subtree_end: 0,
        });
        number
    }

    #[inline]
    fn add_edge(&mut self, source: u32, target: u32) {
        let next = std::mem::replace(&mut self.nodes[target as usize].first_incoming, self.edges.len() as u32);
        self.edges.push(NumberedEdge { source, target, next });
    }

    fn find_semidominators(&mut self) {
        let nodes = &mut self.nodes[..];
        let mut path = Vec::new();
        for node in (1..nodes.len()).rev() {
            let mut semidominator = nodes[node].semidominator;
            let mut incoming = nodes[node].first_incoming;
            while let Some(edge) = self.edges.get(incoming as usize) {
                compress_path(nodes, edge.source as usize, &mut path);
                semidominator = semidominator.min(nodes[edge.source as usize].least);
                incoming = edge.next;
            }
            let node = &mut nodes[node];
            debug_assert!(semidominator <= node.dominator, "a node's parent is one of its predecessors");
            node.semidominator = semidominator;
            node.least = semidominator;
            node.ancestor = node.dominator;
        }
    }

    /// Climbs from each node's parent to the first dominator that is not below the semidominator.
    fn find_dominators(&mut self) {
        let nodes = &mut self.nodes[..];
        for node in 1..nodes.len() {
            let mut dominator = nodes[node].dominator;
            while dominator > nodes[node].semidominator {
                dominator = nodes[dominator as usize].dominator;
            }
            nodes[node].dominator = dominator;
        }
    }
}

/// Hangs `start`, and the nodes above it in the forest, right below their root. `path` is an empty stack.
#[inline]
fn compress_path(nodes: &mut [Node<'_>], start: usize, path: &mut Vec<usize>) {
    let mut step = start;
    while nodes[step].ancestor != NONE && nodes[nodes[step].ancestor as usize].ancestor != NONE {
        path.push(step);
        step = nodes[step].ancestor as usize;
    }
    while let Some(below) = path.pop() {
        let above = nodes[below].ancestor as usize;
        nodes[below].least = nodes[below].least.min(nodes[above].least);
        nodes[below].ancestor = nodes[above].ancestor;
    }
}
