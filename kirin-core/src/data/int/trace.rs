//! The hook for symbolic execution: it shows a prover what is done with a symbolic [`Int`], or with a float whose bits
//! are one. Without a prover, nothing is traced.

#![allow(missing_docs, reason = "plumbing for the prover")]

use std::cell::RefCell;
use std::panic::Location;
use std::rc::Rc;

use super::primitive::Primitive;
use super::{Int, Repr};
use crate::data::FloatFormat;
use crate::data::float::primitive::FloatPrimitive;

pub trait Tracer {
    /// At least one operand is traced.
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int;
    /// Likewise.
    fn apply_float(&self, primitive: FloatPrimitive, format: FloatFormat, operands: &[Int]) -> Int;
    /// The code branches on a term of one bit.
    fn decide(&self, term: u64) -> bool;
    /// The code at `caller` needs a concrete value, so symbolic execution cannot follow it.
    fn reveal(&self, int: &Int, caller: &'static Location<'static>) -> Int;
    /// A symbolic integer was hashed.
    fn hashed(&self);
    /// A fresh symbolic integer. When a counterexample is replayed, it is a concrete one.
    fn unknown(&self, width: u32) -> Int;

    // Only the cases of a rule need the rest.

    /// Each number below `count`, in one run or another.
    fn choose(&self, _count: usize) -> usize {
        0
    }

    /// A point at which paths may split, and the case that this path takes: 0, or one that `widen` has added.
    fn fork(&self) -> (usize, u32) {
        (0, 0)
    }

    /// Adds a case to a fork, for a later path to take.
    fn widen(&self, _fork: usize, _case: u32) {}

    /// Says whether code of the user's is running, which might keep a hash.
    fn set_watching(&self, _is_watching: bool) {}
}

thread_local! {
    static TRACER: RefCell<Option<Rc<dyn Tracer>>> = const { RefCell::new(None) };
}

/// Sets this thread's tracer, and gives the one before.
pub fn replace_tracer(tracer: Option<Rc<dyn Tracer>>) -> Option<Rc<dyn Tracer>> {
    TRACER.replace(tracer)
}

/// Whether a number is revealed because it is formatted, which calls back from the standard library.
pub fn is_formatting(caller: &Location<'_>) -> bool {
    caller.file().contains("library/") || caller.file().contains("kirin-core")
}

pub fn unknown(width: u32) -> Int {
    tracer().unknown(width)
}

pub fn choose(count: usize) -> usize {
    if count > 1 { tracer().choose(count) } else { 0 }
}

pub fn tracer() -> Rc<dyn Tracer> {
    TRACER.with_borrow(Clone::clone).expect("an integer of a proof was kept after it, or sent to another thread")
}

pub fn traced(width: u32, term: u64) -> Int {
    Int(Repr::Traced { width, term })
}

/// The width and the bits of an integer that is neither traced nor wide.
#[inline]
pub fn word_of(int: &Int) -> Option<(u32, u64)> {
    int.as_word()
}

/// Puts together what [`word_of`] gave.
#[inline]
pub fn from_word(width: u32, bits: u64) -> Int {
    debug_assert!(width <= 64 && bits <= super::mask(width));
    Int::from_word(width, bits)
}

#[inline]
pub fn term_of(int: &Int) -> Option<u64> {
    if let Repr::Traced { term, .. } = int.0 { Some(term) } else { None }
}

pub(super) fn apply(primitive: Primitive, a: &Int, b: &Int) -> Int {
    tracer().apply(primitive, a, b)
}

pub(super) fn decide(term: u64) -> bool {
    tracer().decide(term)
}

#[cold]
#[track_caller]
pub(in crate::data) fn reveal(int: &Int) -> Int {
    tracer().reveal(int, Location::caller())
}

#[cold]
pub(in crate::data) fn hashed(term: u64) -> u64 {
    tracer().hashed();
    term
}
