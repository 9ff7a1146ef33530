//! What is outside a function: where its inputs come from, and who sees what it does.

use kirin_core::{Datum, Symbol, Type};

use super::behaviour::Observation;
use super::budget::Stuck;
use super::content::Content;

/// Something that a function is given. Both versions get the same for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Argument(usize),
    /// A result of an event, by how many events happened before.
    Answer {
        event: usize,
        result: usize,
    },
    /// What a statement gives that may give any value, by how many did so before.
    Choice(usize),
}

/// When the outside gets to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Event(usize),
    Return,
}

/// Either unknowns, for a proof, or one sample.
pub trait World {
    /// Whether every input is a plain value. A run then takes one path, so its statements may change memory.
    fn is_concrete(&self) -> bool;

    fn input(&mut self, input: Input, ty: &Type) -> Result<Content, Stuck>;

    /// Which of `count` allowed results a statement gives.
    fn pick(&mut self, count: usize) -> usize;

    /// The buffer of a global in the function's own module, and whether it holds what the program says.
    fn global(&mut self, name: &Symbol, ty: &Type) -> Result<(Datum, bool), Stuck>;

    /// Shows `values` to the outside. At an event, that may then change all the memory that it has seen.
    fn observe(&mut self, moment: Moment, values: Vec<Content>, types: Vec<Type>) -> Result<Observation, Stuck>;
}
