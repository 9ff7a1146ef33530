//! What each firing matched and added, so that a change can be traced to all the rules that led to it.
//!
//! egg's own explanations would give nodes other ids, and so let asking for one change the output. They also leave out
//! why a rule matched.

use std::cell::OnceCell;
use std::collections::VecDeque;

use egg::Id;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::rule::set::RuleId;

pub(super) struct Firing {
    pub rule: RuleId,
    /// The nodes that it matched, the root first.
    pub matched: SmallVec<[Id; 4]>,
}

/// Two nodes whose classes a firing united.
struct Union {
    first: Id,
    second: Id,
    firing: u32,
}

/// A firing is named by its position, so a later one has a greater number.
#[derive(Default)]
pub(super) struct History {
    pub firings: Vec<Firing>,
    /// By node: the firing that added it, unless it is of the input.
    makers: Vec<Option<u32>>,
    unions: Vec<Union>,
    /// The same unions, from either end. It is first needed when saturation is over.
    neighbours: OnceCell<FxHashMap<Id, Vec<(Id, u32)>>>,
}

impl History {
    /// Starts a firing in an e-graph of this many `nodes`, and gives its number.
    pub fn begin(&mut self, rule: RuleId, matched: SmallVec<[Id; 4]>, nodes: usize) -> u32 {
        self.makers.resize(nodes, None);
        self.firings.push(Firing { rule, matched });
        self.current()
    }

    fn current(&self) -> u32 {
        self.firings.len() as u32 - 1
    }

    pub fn unite(&mut self, first: Id, second: Id) {
        self.unions.push(Union { first, second, firing: self.current() });
    }

    /// Ends the firing, which is forgotten if it came to nothing.
    pub fn end(&mut self, has_learned: bool, nodes: usize) {
        if has_learned || nodes > self.makers.len() {
            self.makers.resize(nodes, Some(self.current()));
        } else {
            self.firings.pop();
        }
    }

    /// The firing that added `node`.
    pub fn maker(&self, node: Id) -> Option<u32> {
        *self.makers.get(usize::from(node))?
    }

    /// The fewest firings, all earlier than `before`, whose unions link the two nodes. There are none if the nodes are
    /// equal only because their operands are.
    pub fn link(&self, start: Id, goal: Id, before: u32) -> Vec<u32> {
        if start == goal {
            return Vec::new();
        }
        let neighbours = self.neighbours.get_or_init(|| {
            let mut neighbours: FxHashMap<Id, Vec<(Id, u32)>> = FxHashMap::default();
            for &Union { first, second, firing } in &self.unions {
                neighbours.entry(first).or_default().push((second, firing));
                neighbours.entry(second).or_default().push((first, firing));
            }
            neighbours
        });
        // A breadth-first search, which finds a shortest path.
        let mut came_from = FxHashMap::default();
        let mut pending = VecDeque::from([start]);
        while !came_from.contains_key(&goal)
            && let Some(node) = pending.pop_front()
        {
            for &(next, firing) in neighbours.get(&node).into_iter().flatten() {
                if firing < before && next != start && !came_from.contains_key(&next) {
                    came_from.insert(next, (node, firing));
                    pending.push_back(next);
                }
            }
        }
        let mut firings = Vec::new();
        let mut node = goal;
        while let Some(&(previous, firing)) = came_from.get(&node) {
            firings.push(firing);
            node = previous;
        }
        firings
    }
}
