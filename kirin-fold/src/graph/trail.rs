//! The nodes of an e-graph that a running rule has matched below its root.

use std::cell::Cell;

use super::NodeId;

/// A stack. It serves only to give credit to the rules that added those nodes, so it keeps just the outermost.
#[derive(Default)]
pub(crate) struct Trail {
    nodes: [Cell<NodeId>; 32],
    depth: Cell<usize>,
}

impl Trail {
    /// Runs `then` with `node` on top.
    #[inline(always)]
    pub fn with<T>(&self, node: NodeId, then: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        if let Some(top) = self.nodes.get(depth) {
            top.set(node);
        }
        self.depth.set(depth + 1);
        let outcome = then();
        self.depth.set(depth);
        outcome
    }

    #[inline]
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().take(self.depth.get()).map(Cell::get)
    }
}
