//! The buffers of compiled code.
//!
//! Each live buffer has a record, which compiled code reads before an access. Records are used again but never given
//! back, so the one that a descriptor names can always be read. Its key is the buffer's ticket, which no other buffer
//! gets, plus a number for the layout of its cells. So one comparison shows that the buffer is live, and has the cells
//! that the code expects.

use std::cell::Cell;
use std::mem::offset_of;
use std::rc::Rc;

use kirin_core::meaning::Fault;
use rustc_hash::FxHashMap;

use crate::layout::{Descriptor, Layout};
use crate::machine::Cells;

/// Tickets are this far apart, and the numbers of layouts lie between.
const TICKET_STEP: i64 = 1 << 16;

#[derive(Default)]
#[repr(C)]
pub struct Record {
    /// 0 while no buffer has it.
    key: Cell<i64>,
    start: Cell<u64>,
    /// In cells.
    readable: Cell<u64>,
    writable: Cell<u64>,
}

impl Record {
    pub const KEY: i32 = offset_of!(Self, key) as i32;
    pub const START: i32 = offset_of!(Self, start) as i32;
    pub const READABLE: i32 = offset_of!(Self, readable) as i32;
    pub const WRITABLE: i32 = offset_of!(Self, writable) as i32;
}

fn address(record: &Rc<Record>) -> i64 {
    Rc::as_ptr(record).expose_provenance() as i64
}

pub struct Allocation {
    record: Rc<Record>,
    pub cells: Rc<Cells>,
    pub element: Rc<Layout>,
}

impl Allocation {
    pub fn length(&self) -> u64 {
        self.record.readable.get()
    }
}

#[derive(Default)]
pub struct Heap {
    /// No buffer gets this one. Descriptors count from its address, so that one of zeros names it.
    dead: Rc<Record>,
    spare: Vec<Rc<Record>>,
    /// By ticket.
    live: FxHashMap<i64, Allocation>,
    last_ticket: i64,
    layouts: FxHashMap<Rc<Layout>, i64>,
}

pub fn too_large() -> Fault {
    Fault::unsupported("there is no memory for the buffer")
}

impl Heap {
    /// What the first word of a descriptor is added to.
    pub fn origin(&self) -> i64 {
        address(&self.dead)
    }

    /// What a key has above its ticket.
    pub fn number_of(&mut self, element: &Rc<Layout>) -> Result<i64, Fault> {
        let next = self.layouts.len() as i64 + 1;
        let number = *self.layouts.entry(element.clone()).or_insert(next);
        if number < TICKET_STEP { Ok(number) } else { Err(Fault::unsupported("buffers have too many types of cell")) }
    }

    /// A new buffer of zeros.
    pub fn allocate(&mut self, length: u64, element: &Rc<Layout>) -> Result<Descriptor<i64>, Fault> {
        let size = usize::try_from(length).ok().and_then(|length| length.checked_mul(element.size()));
        self.adopt(Rc::new(size.and_then(Cells::zeroed).ok_or_else(too_large)?), element)
    }

    /// Makes `cells` a buffer, and gives a descriptor of its first cell.
    pub fn adopt(&mut self, cells: Rc<Cells>, element: &Rc<Layout>) -> Result<Descriptor<i64>, Fault> {
        let number = self.number_of(element)?;
        let ticket = self.last_ticket.checked_add(TICKET_STEP).ok_or_else(too_large)?;
        self.last_ticket = ticket;
        let length = (cells.size() / element.size()) as u64;
        let record = self.spare.pop().unwrap_or_default();
        record.key.set(ticket + number);
        record.start.set(cells.address());
        record.readable.set(length);
        record.writable.set(if cells.is_writable() { length } else { 0 });
        let place = address(&record).wrapping_sub(self.origin());
        self.live.insert(ticket, Allocation { record, cells, element: element.clone() });
        Ok(Descriptor { record: place, ticket, offset: 0, rank: None, sizes: Vec::new(), strides: Vec::new() })
    }

    pub fn get(&self, ticket: i64) -> Result<&Allocation, Fault> {
        self.live.get(&ticket).ok_or_else(|| {
            Fault::undefined(if ticket == 0 { "the memref is poison" } else { "the buffer has been freed" })
        })
    }

    /// Says whether it was live.
    pub fn free(&mut self, ticket: i64) -> bool {
        let Some(Allocation { record, .. }) = self.live.remove(&ticket) else { return false };
        record.key.set(0);
        self.spare.push(record);
        true
    }

    pub fn last_ticket(&self) -> i64 {
        self.last_ticket
    }

    pub fn free_all_after(&mut self, last_kept: i64) {
        if self.last_ticket > last_kept {
            for ticket in Vec::from_iter(self.live.keys().copied().filter(|&ticket| ticket > last_kept)) {
                self.free(ticket);
            }
        }
    }
}
