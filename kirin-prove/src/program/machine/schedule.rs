//! The order in which the blocks of a region run, with their loops unrolled.
//!
//! The blocks are numbered so that only an edge on a cycle goes backwards. A loop is the span from the target of such
//! an edge, its header, to the last block that goes back there; spans are widened until they nest. The waiting block
//! with the lowest number runs next. The guards of all back edges to a header are gathered until nothing in its span
//! waits, and then start one trip together. So a path that has gone round `n` times is in trip `n`, by whichever
//! latches it went, and also if the graph is irreducible.

use std::collections::BTreeMap;
use std::mem::replace;

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::DominatorTree;
use kirin_core::{Block, Region, StmtRef};
use rustc_hash::FxHashMap;

use crate::program::budget::Stuck;
use crate::program::content::{Condition, decided, is_never, never};

pub struct BlockOrder {
    blocks: Vec<Block>,
    places: FxHashMap<Block, usize>,
    /// For each place, the last place of the loop that starts there; or itself.
    loop_ends: Vec<usize>,
}

impl BlockOrder {
    pub fn new(parent: StmtRef<'_>, region: Region) -> Result<Self, Stuck> {
        let ir = parent.ir();
        if parent.is_graph_region(region) && ir.blocks(region).any(|block| ir.early_users(block).next().is_some()) {
            return Err(Stuck::because("a value is used above its definition"));
        }
        let blocks: Vec<Block> = DominatorTree::new(ir, region).preorder().iter().map(|&(block, _)| block).collect();
        if blocks.is_empty() {
            return Err(Stuck::because("a region without blocks is entered"));
        }
        let places: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();

        let mut loop_ends: Vec<usize> = (0..blocks.len()).collect();
        for (place, &block) in blocks.iter().enumerate() {
            for (target, _) in ir.last_stmt(block).into_iter().flat_map(StmtRef::successors) {
                let header = places[&target];
                loop_ends[header] = loop_ends[header].max(place);
            }
        }
        // A loop takes in the whole of each loop that starts inside it.
        for header in (0..blocks.len()).rev() {
            let mut inner = header + 1;
            while inner <= loop_ends[header] {
                loop_ends[header] = loop_ends[header].max(loop_ends[inner]);
                inner = loop_ends[inner] + 1;
            }
        }
        Ok(Self { blocks, places, loop_ends })
    }
}

/// A loop that is being unrolled.
struct Unrolling {
    /// When it goes round again.
    again: Condition,
    /// How often it has done so by a condition that is not decided.
    trips: usize,
}

/// One run of a region.
pub struct Schedule<'a> {
    order: &'a BlockOrder,
    most_trips: usize,
    /// The place of the block that is running.
    current: usize,
    /// The guards of the blocks that wait to run, by place.
    waiting: BTreeMap<usize, Condition>,
    /// By the place of the header, so the innermost is last.
    loops: BTreeMap<usize, Unrolling>,
    /// When a loop goes past the bound.
    pub cut_off: Condition,
}

impl<'a> Schedule<'a> {
    pub fn new(order: &'a BlockOrder, guard: Condition, most_trips: usize) -> Self {
        Self { order, most_trips, current: 0, waiting: [(0, guard)].into(), loops: BTreeMap::new(), cut_off: never() }
    }

    /// Takes an edge from the block that is running.
    pub fn jump(&mut self, target: Block, guard: Condition) {
        let place = self.order.places[&target];
        let gathered = if place > self.current {
            self.waiting.entry(place).or_insert_with(never)
        } else {
            &mut self.loops.entry(place).or_insert_with(|| Unrolling { again: never(), trips: 0 }).again
        };
        *gathered = &*gathered | guard;
    }

    /// The next block to run, with its guard.
    pub fn next_block(&mut self) -> Option<(Block, Condition)> {
        while let Some(mut innermost) = self.loops.last_entry() {
            let header = *innermost.key();
            if self.waiting.first_key_value().is_some_and(|(&first, _)| first <= self.order.loop_ends[header]) {
                break;
            }
            let unrolling = innermost.get_mut();
            let again = replace(&mut unrolling.again, never());
            unrolling.trips += usize::from(decided(&again).is_none());
            if is_never(&again) || unrolling.trips > self.most_trips {
                self.cut_off = &self.cut_off | again;
                innermost.remove();
            } else {
                self.waiting.insert(header, again);
            }
        }
        let (place, guard) = self.waiting.pop_first()?;
        self.current = place;
        Some((self.order.blocks[place], guard))
    }
}
