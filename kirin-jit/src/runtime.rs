//! What compiled code keeps in Rust: its heap, its boxed values, and the failure that is ending a run.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Datum, Location};
use rustc_hash::FxHashMap;

use crate::heap::Heap;
use crate::machine::Service;

/// One call of a function that has boxed values or stack buffers.
#[derive(Default)]
pub struct Frame {
    /// Like the interpreter's registers, so that a loop takes no more memory in each round.
    slots: Vec<Datum>,
    /// The tickets of the buffers that die with it.
    pub stack_buffers: Vec<i64>,
}

impl Frame {
    pub fn get(&self, slot: usize) -> Datum {
        self.slots.get(slot).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, slot: usize, datum: Datum) {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, Datum::Poison);
        }
        self.slots[slot] = datum;
    }
}

/// A global, once it is allocated.
#[derive(Clone)]
pub enum Global {
    Bytes(Vec<u8>),
    Boxed(Datum),
}

#[derive(Default)]
pub struct Runtime {
    pub heap: Heap,
    pub frame: Frame,
    /// Those of the callers.
    waiting: Vec<Frame>,
    /// Boxed values on their way to a callee, a caller or another block.
    pub passed: Vec<Datum>,
    /// By the number of their definition.
    pub globals: FxHashMap<usize, Global>,
    /// Whether a global can hold a memref, so that a buffer may outlive the run that made it.
    pub keeps_buffers: bool,
    /// Of the current run.
    pub max_depth: usize,
    pub fault: Option<Fault>,
    pub trace: Vec<Location>,
}

pub fn out_of_fuel() -> Fault {
    Fault::new(FaultKind::OutOfFuel, "the fuel is spent")
}

impl Runtime {
    pub fn enter_frame(&mut self) {
        self.waiting.push(std::mem::take(&mut self.frame));
    }

    pub fn leave_frame(&mut self) {
        let left = std::mem::replace(&mut self.frame, self.waiting.pop().unwrap_or_default());
        for ticket in left.stack_buffers {
            self.heap.free(ticket);
        }
    }

    /// Drops what a run has left. The buffers up to `last_ticket` are older.
    pub fn end_run(&mut self, last_ticket: i64) {
        while !self.waiting.is_empty() {
            self.leave_frame();
        }
        self.passed.clear();
        if !self.keeps_buffers {
            self.heap.free_all_after(last_ticket);
        }
    }
}

/// A service that does `action` for the statement at `location`. Its fault or its panic ends the run.
pub fn service(
    runtime: &Rc<RefCell<Runtime>>,
    location: Location,
    [input_size, output_size]: [usize; 2],
    action: impl Fn(&mut Runtime, &[u8], &mut [u8]) -> Result<(), Fault> + 'static,
) -> Service {
    let runtime = runtime.clone();
    let serve = move |input: &[u8], output: &mut [u8]| {
        let Ok(mut runtime) = runtime.try_borrow_mut() else { return false };
        let fault = match panic::catch_unwind(AssertUnwindSafe(|| action(&mut runtime, input, output))) {
            Ok(Ok(())) => return true,
            Ok(Err(fault)) => fault,
            Err(payload) => panicked(&*payload),
        };
        // The first fault is the run's. Each caller then only adds its place.
        runtime.fault.get_or_insert(fault);
        runtime.trace.push(location.clone());
        false
    };
    Service { input_size, output_size, serve: Box::new(serve) }
}

fn panicked(payload: &(dyn Any + Send)) -> Fault {
    match payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str)) {
        Some(message) => Fault::raised(format!("the Rust code that it calls panicked: {message}")),
        None => Fault::raised("the Rust code that it calls panicked"),
    }
}
