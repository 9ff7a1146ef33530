//! Keeps the lists of uses and predecessors in step with operands and successors.
//!
//! Each operand and each edge has a slot in an arena. The slots that name one value or block form an intrusive doubly
//! linked list, so a use is added or removed in constant time.

use std::ops::Range;

use super::{Block, Change, Ir, NONE, Value};
use crate::Successor;
use crate::entity::{Id, StmtId, ValueId};
use crate::statement::parts::Edge;

/// A slot's place in a doubly linked list.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub user: StmtId,
    pub prev: u32,
    pub next: u32,
}

#[inline]
fn link(links: &mut [Link], head: &mut u32, slot: u32) {
    let next = std::mem::replace(head, slot);
    links[slot as usize].prev = NONE;
    links[slot as usize].next = next;
    if next != NONE {
        links[next as usize].prev = slot;
    }
}

#[inline]
fn unlink(links: &mut [Link], head: &mut u32, slot: u32) {
    let Link { prev, next, .. } = links[slot as usize];
    if prev == NONE {
        *head = next;
    } else {
        links[prev as usize].next = next;
    }
    if next != NONE {
        links[next as usize].prev = prev;
    }
}

/// The slots of the list that starts at `head`.
#[inline]
pub(super) fn slots(links: &[Link], head: u32) -> impl Iterator<Item = u32> + Clone {
    let present = |slot: u32| (slot != NONE).then_some(slot);
    std::iter::successors(present(head), move |&slot| present(links[slot as usize].next))
}

impl Ir {
    /// Makes a run of operand slots. A value of `NONE` leaves its slot empty.
    #[inline(always)]
    pub(super) fn push_operands(&mut self, user: StmtId, values: &[ValueId]) -> Range<u32> {
        let start = self.operands.len() as u32;
        for &value in values {
            let slot = self.operand_links.len() as u32;
            // The new slot goes to the head of the list. `NONE` is the id of no value, and the place of no link.
            let next = match self.values.get_mut(value) {
                Some(data) => std::mem::replace(&mut data.first_use, slot),
                None => NONE,
            };
            if let Some(old_head) = self.operand_links.get_mut(next as usize) {
                old_head.prev = slot;
            }
            self.operand_links.push(Link { user, prev: NONE, next });
            self.operands.push(value);
        }
        start..self.operands.len() as u32
    }

    #[inline(always)]
    pub(super) fn set_slot(&mut self, slot: u32, value: ValueId) {
        let old = std::mem::replace(&mut self.operands[slot as usize], value);
        if old != Id::NONE {
            unlink(&mut self.operand_links, &mut self.values[old].first_use, slot);
            self.record(|owner| Change::Released(Value { owner, id: old }));
        }
        if value != Id::NONE {
            link(&mut self.operand_links, &mut self.values[value].first_use, slot);
        }
    }

    /// Moves every use of `old` to `new`.
    pub(super) fn move_uses(&mut self, old: ValueId, new: ValueId) {
        if old == new || self.values[old].first_use == NONE {
            return;
        }
        let mut slot = std::mem::replace(&mut self.values[old].first_use, NONE);
        while slot != NONE {
            let Link { user, next, .. } = self.operand_links[slot as usize];
            self.operands[slot as usize] = new;
            link(&mut self.operand_links, &mut self.values[new].first_use, slot);
            self.record_modified(user);
            slot = next;
        }
        self.record(|owner| Change::Released(Value { owner, id: old }));
    }

    /// Makes a run of edges, whose arguments are the user's operands from `first_argument` on.
    pub(super) fn push_edges<'a>(
        &mut self,
        user: StmtId,
        mut first_argument: u32,
        successors: impl IntoIterator<Item = &'a Successor>,
    ) -> Range<u32> {
        let start = self.edges.len() as u32;
        for (slot, successor) in (start..).zip(successors) {
            let argument_count = successor.arguments.len() as u32;
            self.edges.push(Edge { block: successor.block.id, first_argument, argument_count });
            self.edge_links.push(Link { user, prev: NONE, next: NONE });
            link(&mut self.edge_links, &mut self.blocks[successor.block.id].first_edge, slot);
            first_argument += argument_count;
        }
        start..self.edges.len() as u32
    }

    /// Empties the statement's operand slots and edges.
    #[inline]
    pub(super) fn release(&mut self, stmt: StmtId) {
        let data = &self.stmts[stmt];
        let structure = data.structure as usize;
        for slot in data.operands.clone() {
            self.set_slot(slot, Id::NONE);
        }
        if structure != 0 {
            self.release_edges(structure);
        }
    }

    fn release_edges(&mut self, structure: usize) {
        for slot in self.structures[structure].edges.clone() {
            let id = std::mem::replace(&mut self.edges[slot as usize].block, Id::NONE);
            if id != Id::NONE {
                unlink(&mut self.edge_links, &mut self.blocks[id].first_edge, slot);
                self.record(|owner| Change::Unlinked(Block { owner, id }));
            }
        }
    }
}
