//! Dynamic symbolic execution (concolic testing) of one claim: a depth-first search of its paths.
//!
//! The claim is ordinary Rust code, which runs once for each path. A run replays the decisions of the current path, and
//! past its end branches as the solver's latest model says. Then the last decision that has an untried side is flipped,
//! unless the SAT solver shows the new path condition unsatisfiable. So only infeasible paths are skipped, and if none
//! of the others fails, the claim holds on every input. A failing path refutes the claim only if it fails again on the
//! concrete values of its model.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::rc::Rc;

use kirin_core::__prover::{
    FloatPrimitive, Primitive,
    trace::{self, Tracer},
};
use kirin_core::{FloatFormat, Int};
use kirin_fold::__prover::PathEnd;
use rustc_hash::FxHashMap;

use crate::solve::{Answer, Literal, Node, Polynomial, Solver, Term, Terms};
use crate::tracing::describe_escape;

/// The work that one run counts for.
const WORK_OF_A_RUN: u64 = 150;
/// The work after which a branch is followed without knowing that any input takes it. Only a path that fails must be
/// known to.
const FEASIBILITY_BUDGET: u64 = 150_000;
/// The work of building the circuit of one question. The remainder of two wide floats needs more.
const CIRCUIT_BUDGET: u64 = 8_000_000;
const LONGEST_PATH: usize = 2_000;

const NONDETERMINISTIC: &str = "it does not do the same on the same input";

enum Decision {
    /// A choice of the case or of a meaning. `taken` is a position in `alternatives`.
    Choice { alternatives: Vec<u32>, taken: usize },
    /// A branch on a symbolic condition. It `is_last` if the other side is done, or infeasible.
    Branch { literal: Literal, is_last: bool },
}

/// Why a claim is neither proved nor refuted.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    Budget,
    Approximate,
    Other(String),
}

pub enum Ending {
    /// No program has the type.
    NoCase,
    /// No path fails. That is vacuous if none got as far as a comparison.
    Exhausted {
        is_vacuous: bool,
    },
    Stopped(Obstacle),
    Refuted(String),
}

/// The state of one run.
#[derive(Default)]
struct Walk {
    /// How many decisions of the path it has passed.
    position: usize,
    unknowns: u32,
    /// The conditions on which it has branched.
    known: FxHashMap<Term, bool>,
    /// The polynomials that are zero on this path.
    zeros: Vec<Polynomial>,
    /// False while the IR does its own work.
    is_watching: bool,
    obstacle: Option<Obstacle>,
}

struct State {
    terms: Terms,
    solver: Solver,
    path: Vec<Decision>,

    walk: Walk,
    /// Whether the unknowns are the model's concrete values.
    is_replay: bool,
    #[cfg(test)]
    unsat_queries: Vec<String>,
}

pub struct Search(RefCell<State>);

impl State {
    fn path_condition(&self) -> Vec<Literal> {
        let literal =
            |decision: &Decision| if let Decision::Branch { literal, .. } = decision { Some(*literal) } else { None };
        self.path.iter().filter_map(literal).collect()
    }

    fn stop(&mut self, reason: impl Into<String>) {
        self.walk.obstacle.get_or_insert(Obstacle::Other(reason.into()));
    }

    /// The position of the decision in the path, and the alternative that it takes.
    fn choice(&mut self, count: usize) -> (usize, u32) {
        // Concrete values do not report their branches.
        while self.is_replay && matches!(self.path.get(self.walk.position), Some(Decision::Branch { .. })) {
            self.walk.position += 1;
        }
        let position = self.walk.position;
        self.walk.position += 1;
        if position >= self.path.len() {
            self.path.push(Decision::Choice { alternatives: (0..count as u32).collect(), taken: 0 });
        }
        match self.path.get(position) {
            Some(Decision::Choice { alternatives, taken }) if count == 1 || alternatives.len() == count => {
                (position, alternatives[*taken])
            }
            _ => {
                self.stop(NONDETERMINISTIC);
                (usize::MAX, 0)
            }
        }
    }

    fn check_feasible(&mut self, limit: u64) -> Answer {
        let literals = self.path_condition();
        let answer = self.solver.check(&self.terms, &literals, limit);
        #[cfg(test)]
        if answer == Answer::Unsat {
            self.unsat_queries.push(crate::solve::smt::query(&self.terms, &literals));
        }
        answer
    }

    /// Turns the path into the start of the next one, if any is left.
    fn advance(&mut self) -> bool {
        while let Some(last) = self.path.pop() {
            match last {
                Decision::Choice { alternatives, taken } if taken + 1 < alternatives.len() => {
                    self.path.push(Decision::Choice { alternatives, taken: taken + 1 });
                    return true;
                }
                Decision::Branch { literal: (term, truth), is_last: false } => {
                    self.path.push(Decision::Branch { literal: (term, !truth), is_last: true });
                    if self.check_feasible(self.solver.work + FEASIBILITY_BUDGET) != Answer::Unsat {
                        return true;
                    }
                }
                _ => {}
            }
        }
        false
    }
}

impl Tracer for Search {
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int {
        let terms = &mut self.0.borrow_mut().terms;
        let a = terms.of_int(a);
        let b = terms.of_int(b);
        let result = terms.apply(primitive, a, b);
        trace::traced(terms.width(result), result.0.into())
    }

    fn apply_float(&self, primitive: FloatPrimitive, format: FloatFormat, operands: &[Int]) -> Int {
        let terms = &mut self.0.borrow_mut().terms;
        let result = terms.apply_float(primitive, format, operands);
        trace::traced(terms.width(result), result.0.into())
    }

    fn decide(&self, term: u64) -> bool {
        let state = &mut *self.0.borrow_mut();
        let term = Term(term as u32);
        if let Some(truth) = state.terms.constant(term).map(Int::is_one).or(state.walk.known.get(&term).copied()) {
            return truth;
        }
        // The IR is looking for equal attributes, and must not take an unknown constant for another attribute's number.
        if !state.walk.is_watching
            && matches!(*state.terms.node(term), Node::Apply(Primitive::Equal, _, b) if state.terms.constant(b).is_some())
        {
            return false;
        }
        let difference = state.terms.difference(term);
        if state.walk.position == state.path.len() {
            // A new branch. If algebra shows it true, the false side need not be tried.
            let follows = difference.as_ref().is_some_and(|difference| difference.follows_from(&state.walk.zeros));
            let truth = follows || state.solver.model().value(&state.terms, term).is_one();
            state.path.push(Decision::Branch { literal: (term, truth), is_last: follows });
        }
        let truth = match state.path.get(state.walk.position) {
            Some(&Decision::Branch { literal: (own, truth), .. }) if own == term => truth,
            _ => {
                state.stop(NONDETERMINISTIC);
                state.solver.model().value(&state.terms, term).is_one()
            }
        };
        state.walk.position = state.path.len().min(state.walk.position + 1);
        state.walk.known.insert(term, truth);
        if truth {
            state.walk.zeros.extend(difference);
        }
        if state.path.len() > LONGEST_PATH {
            state.walk.obstacle = Some(Obstacle::Budget);
            // The claim may be in a loop. This unwinds without a message.
            std::panic::resume_unwind(Box::new(()));
        }
        truth
    }

    fn reveal(&self, int: &Int, caller: &'static Location<'static>) -> Int {
        let state = &mut *self.0.borrow_mut();
        let term = state.terms.of_int(int);
        if state.terms.constant(term).is_none() {
            state.stop(describe_escape(caller));
        }
        state.solver.model().value(&state.terms, term)
    }

    fn hashed(&self) {
        let mut state = self.0.borrow_mut();
        if state.walk.is_watching {
            state.stop("a value escapes the trace by being hashed");
        }
    }

    fn unknown(&self, width: u32) -> Int {
        let state = &mut *self.0.borrow_mut();
        let term = state.terms.unknown(state.walk.unknowns, width);
        state.walk.unknowns += 1;
        if state.is_replay { state.solver.model().value(&state.terms, term) } else { state.terms.to_int(term) }
    }

    fn choose(&self, count: usize) -> usize {
        let (_, alternative) = self.0.borrow_mut().choice(count);
        alternative as usize
    }

    fn fork(&self) -> (usize, u32) {
        self.0.borrow_mut().choice(1)
    }

    fn widen(&self, fork: usize, alternative: u32) {
        if let Some(Decision::Choice { alternatives, .. }) = self.0.borrow_mut().path.get_mut(fork)
            && !alternatives.contains(&alternative)
        {
            alternatives.push(alternative);
        }
    }

    fn set_watching(&self, is_watching: bool) {
        self.0.borrow_mut().walk.is_watching = is_watching;
    }
}

impl Search {
    pub fn new() -> Rc<Self> {
        Rc::new(Self(RefCell::new(State {
            terms: Terms::default(),
            solver: Solver::with_circuit_budget(CIRCUIT_BUDGET),
            path: Vec::new(),
            walk: Walk::default(),
            is_replay: false,
            #[cfg(test)]
            unsat_queries: Vec::new(),
        })))
    }

    #[cfg(test)]
    pub fn unsat_queries(&self) -> Vec<String> {
        self.0.borrow().unsat_queries.clone()
    }

    fn run_once(&self, run: &mut dyn FnMut(bool) -> PathEnd, is_replay: bool) -> (PathEnd, Option<Obstacle>) {
        self.0.borrow_mut().walk = Walk::default();
        self.0.borrow_mut().is_replay = is_replay;
        let ran = catch_unwind(AssertUnwindSafe(|| run(is_replay))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            PathEnd::Violated(format!("it panics: {}", message.unwrap_or_default()))
        });
        let mut state = self.0.borrow_mut();
        if !is_replay && state.walk.position < state.path.len() {
            state.stop(NONDETERMINISTIC);
        }
        state.solver.work += WORK_OF_A_RUN;
        (ran, state.walk.obstacle.take())
    }

    /// The thread's tracer must lead here. `run` is told whether its integers are concrete. What it sees may lower the
    /// `budget`.
    pub fn explore(&self, budget: &dyn Fn() -> u64, run: &mut dyn FnMut(bool) -> PathEnd) -> Ending {
        let mut has_case = false;
        let mut is_vacuous = true;
        loop {
            let (end, mut obstacle) = self.run_once(run, false);
            has_case |= !matches!(end, PathEnd::NoCase);
            let mut is_violated = false;
            match end {
                PathEnd::NoCase | PathEnd::Vacuous => {}
                PathEnd::Held => is_vacuous = false,
                PathEnd::Violated(_) => is_violated = true,
                PathEnd::Approximate => obstacle = Some(Obstacle::Approximate),
                PathEnd::Stuck(reason) => obstacle = Some(Obstacle::Other(reason)),
            }
            if is_violated || obstacle.is_some() {
                // The path may have been followed without knowing that it is feasible.
                let answer = self.0.borrow_mut().check_feasible(budget());
                match answer {
                    Answer::Unsat => {}
                    Answer::Unknown => return Ending::Stopped(obstacle.unwrap_or(Obstacle::Budget)),
                    Answer::Sat => return self.confirm(run, is_violated, obstacle),
                }
            }
            let mut state = self.0.borrow_mut();
            if !state.advance() {
                return if has_case { Ending::Exhausted { is_vacuous } } else { Ending::NoCase };
            }
            if state.solver.work > budget() {
                return Ending::Stopped(Obstacle::Budget);
            }
        }
    }

    /// Ends the search at a feasible path that fails or is stuck. A failure is replayed on concrete values.
    fn confirm(&self, run: &mut dyn FnMut(bool) -> PathEnd, is_violated: bool, obstacle: Option<Obstacle>) -> Ending {
        if is_violated
            && obstacle != Some(Obstacle::Budget)
            && let (PathEnd::Violated(counterexample), _) = self.run_once(run, true)
        {
            return Ending::Refuted(counterexample);
        }
        let unconfirmed = Obstacle::Other("a failure did not happen again with plain values".into());
        Ending::Stopped(obstacle.unwrap_or(unconfirmed))
    }
}
