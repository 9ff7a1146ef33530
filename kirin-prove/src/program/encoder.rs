//! Turns Rust code on numbers into terms, by symbolic execution of all its paths.
//!
//! The code runs on numbers that report each operation. Where it branches on an unknown, the encoder takes the false
//! side, and notes the branch. It then runs the code again with the last untried branch flipped, until none is left: a
//! depth-first search. The conditions of the paths therefore exclude each other and cover every input. No solver is
//! asked, so some may be impossible. Anything that lets a value out of the trace is recorded, and fails the encoding.

use std::cell::RefCell;
use std::panic::Location;

use kirin_core::__prover::{
    FloatPrimitive, Primitive,
    trace::{self, Tracer},
};
use kirin_core::{FloatFormat, Int};

use super::budget::{Budget, Stuck};
use super::content::{Condition, always};
use crate::solve::{Literal, Term, Terms};

const MOST_PATHS: usize = 600;
const TOO_MANY_PATHS: &str = "a meaning has too many paths";

/// What a new term of a machine word counts as. It stays in memory, with its polynomial.
const NEW_TERM: u64 = 64;

pub struct Encoder {
    pub terms: RefCell<Terms>,
    pub budget: Budget,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    unknowns: u32,
    /// Whether [`Encoder::paths`] is running, and so will come back for the other side of a branch.
    is_exploring: bool,
    /// The branches of the current path, and how many of them this run has passed.
    path: Vec<Literal>,
    position: usize,
    /// How a value has left the trace.
    escape: Option<String>,
}

impl Encoder {
    pub fn new(budget: u64) -> Self {
        Self { terms: RefCell::default(), budget: Budget::new(budget), state: RefCell::default() }
    }

    /// What `run` gives on each of its paths, and when it takes that one.
    pub fn paths<T>(&self, mut run: impl FnMut() -> T) -> Result<Vec<(Condition, T)>, Stuck> {
        let mut all = Vec::new();
        self.state.borrow_mut().path.clear();
        loop {
            self.set_exploring(true);
            let outcome = run();
            self.set_exploring(false);
            self.check()?;
            if all.len() == MOST_PATHS {
                return Err(Stuck::because(TOO_MANY_PATHS));
            }

            let mut state = self.state.borrow_mut();
            let mut taken = always();
            for &(term, truth) in &state.path {
                taken = taken & (trace::traced(1, term.0.into()) ^ Int::from(!truth));
            }
            all.push((taken, outcome));

            let Some(untried) = state.path.iter().rposition(|&(_, truth)| !truth) else { return Ok(all) };
            state.path.truncate(untried + 1);
            let (_, truth) = &mut state.path[untried];
            *truth = true;
        }
    }

    fn set_exploring(&self, is_exploring: bool) {
        let mut state = self.state.borrow_mut();
        state.is_exploring = is_exploring;
        state.position = 0;
    }

    /// Fails if a value has left the trace since the last check, or if the budget is spent.
    pub fn check(&self) -> Result<(), Stuck> {
        match self.state.borrow_mut().escape.take() {
            Some(reason) => Err(Stuck::Unmodelled(reason)),
            None => self.budget.spend(0),
        }
    }
}

impl Tracer for Encoder {
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int {
        let mut terms = self.terms.borrow_mut();
        let count = terms.count();
        let first = terms.of_int(a);
        let second = terms.of_int(b);
        let result = terms.apply(primitive, first, second);
        let added = (terms.count() - count) as u64;
        self.budget.record(1 + added * (NEW_TERM + u64::from(a.width() / 16)));
        terms.to_int(result)
    }

    fn apply_float(&self, primitive: FloatPrimitive, format: FloatFormat, operands: &[Int]) -> Int {
        let mut terms = self.terms.borrow_mut();
        let count = terms.count();
        let result = terms.apply_float(primitive, format, operands);
        self.budget.record(1 + (terms.count() - count) as u64 * NEW_TERM);
        terms.to_int(result)
    }

    fn decide(&self, term: u64) -> bool {
        let mut state = self.state.borrow_mut();
        let term = Term(term as u32);
        if !state.is_exploring {
            state.escape = Some("a value is looked at outside a meaning".into());
            return false;
        }
        if let Some(&(_, truth)) = state.path[..state.position].iter().find(|(earlier, _)| *earlier == term) {
            return truth;
        }
        if state.position == state.path.len() {
            state.path.push((term, false));
        }
        state.position += 1;
        // The meaning may be in a loop, which either answer could keep going.
        if state.position > MOST_PATHS {
            state.escape = Some(TOO_MANY_PATHS.into());
            return state.position.is_multiple_of(2);
        }
        let (_, truth) = state.path[state.position - 1];
        truth
    }

    fn reveal(&self, int: &Int, caller: &'static Location<'static>) -> Int {
        self.state.borrow_mut().escape.get_or_insert_with(|| crate::tracing::describe_escape(caller));
        int.like(1)
    }

    fn hashed(&self) {
        self.state.borrow_mut().escape = Some("a value escapes the trace by being hashed".into());
    }

    fn unknown(&self, width: u32) -> Int {
        let mut terms = self.terms.borrow_mut();
        let mut state = self.state.borrow_mut();
        state.unknowns += 1;
        self.budget.record(NEW_TERM);
        let term = terms.unknown(state.unknowns, width);
        terms.to_int(term)
    }
}
