//! What each firing matched and added, so that a change can be traced to all the rules that led to it.
//!
//! egg's own explanations would give nodes other ids, and so let asking for one change the output. They also leave out
//! why a rule matched.
//!
//! The unions form a *proof forest*: each links two nodes whose classes differed until then, so there is at most one
//! path between any two nodes.

use std::ops::Range;

use egg::Id;
use kirin_core::__engine::IdVec;

use crate::graph::ClassId;
use crate::rule::set::RuleId;

struct Firing {
    rule: RuleId,
    /// In `History::matched`.
    matched: Range<u32>,
    /// The ids of the nodes that it added.
    added: Range<u32>,
}

/// A union, seen from one of its ends. The edges `2 * n` and `2 * n + 1` are each other's reverse.
struct Edge {
    to: Id,
    firing: u32,
    /// The next edge from the same node.
    sibling: Option<u32>,
}

/// A firing is named by its position, so a later one has a greater number.
pub(super) struct History {
    firings: Vec<Firing>,
    matched: Vec<Id>,
    edges: Vec<Edge>,
    first_edges: IdVec<ClassId, Option<u32>>,
}

impl History {
    pub fn with_capacity(firings: usize) -> Self {
        Self {
            firings: Vec::with_capacity(firings),
            matched: Vec::with_capacity(2 * firings),
            edges: Vec::with_capacity(2 * firings),
            first_edges: IdVec::default(),
        }
    }

    /// The number that the next firing to be recorded gets.
    pub fn next_firing(&self) -> u32 {
        self.firings.len() as u32
    }

    /// Notes that the next firing has united the classes of two nodes.
    pub fn unite(&mut self, first: Id, second: Id) {
        for (from, to) in [(first, second), (second, first)] {
            let sibling = self.first_edges.reach(from.into()).replace(self.edges.len() as u32);
            self.edges.push(Edge { to, firing: self.next_firing(), sibling });
        }
    }

    /// Records a firing that came to something. `matched` starts with its root.
    pub fn record(&mut self, rule: RuleId, matched: impl Iterator<Item = Id>, added: Range<usize>) {
        let start = self.matched.len() as u32;
        self.matched.extend(matched);
        let matched = start..self.matched.len() as u32;
        self.firings.push(Firing { rule, matched, added: added.start as u32..added.end as u32 });
    }

    pub fn rule(&self, firing: u32) -> RuleId {
        self.firings[firing as usize].rule
    }

    /// The nodes that `firing` matched, the root first.
    pub fn matched(&self, firing: u32) -> &[Id] {
        let range = &self.firings[firing as usize].matched;
        &self.matched[range.start as usize..range.end as usize]
    }

    /// The firing that added `node`, unless it is of the input.
    pub fn maker(&self, node: Id) -> Option<u32> {
        let node = usize::from(node) as u32;
        let position = self.firings.partition_point(|firing| firing.added.end <= node);
        if self.firings.get(position)?.added.contains(&node) { Some(position as u32) } else { None }
    }

    fn first_edge(&self, node: Id) -> Option<u32> {
        *self.first_edges.get(node.into())?
    }

    /// The firings, all earlier than `before`, whose unions link the two nodes. There are none if the nodes are equal
    /// only because their operands are.
    pub fn link(&self, start: Id, goal: Id, before: u32) -> Vec<u32> {
        if start == goal {
            return Vec::new();
        }
        // A depth-first search. In a forest it need only avoid the edge by which it came.
        let mut path: Vec<u32> = Vec::new();
        let mut next = self.first_edge(start);
        loop {
            let Some(index) = next else {
                let Some(dead_end) = path.pop() else { return Vec::new() };
                next = self.edges[dead_end as usize].sibling;
                continue;
            };
            let edge = &self.edges[index as usize];
            if edge.firing >= before || path.last() == Some(&(index ^ 1)) {
                next = edge.sibling;
                continue;
            }
            path.push(index);
            if edge.to == goal {
                return path.into_iter().map(|index| self.edges[index as usize].firing).collect();
            }
            next = self.first_edge(edge.to);
        }
    }
}
