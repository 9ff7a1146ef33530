//! Walks every path of a run, by making it again for each choice and each branch that some input can take.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::rc::Rc;

use kirin_core::__prover::{
    Primitive,
    trace::{self, Tracer},
};
use kirin_core::Int;
use kirin_fold::__prover::Run;
use rustc_hash::FxHashMap;

use crate::solve::{Answer, Literal, Node, Polynomial, Solver, Term, Terms};

/// The work that one run counts for.
const RUN: u64 = 150;
/// The work after which a branch is followed without knowing that any input takes it. Only a path that fails must be known to.
const PATIENCE: u64 = 150_000;
const LONGEST_PATH: usize = 2_000;

enum Decision {
    Choice { ways: Vec<u32>, taken: usize },
    Branch { literal: Literal, is_last: bool },
}

/// Why a claim is neither proved nor refuted.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    Budget,
    Other(String),
}

pub enum Ending {
    /// No program has the type.
    NoShape,
    /// No path fails; with whether any got as far as a comparison.
    Exhausted(bool),
    Stopped(Obstacle),
    Refuted(String),
}

#[derive(Default)]
struct Walk {
    position: usize,
    unknowns: u32,
    known: FxHashMap<Term, bool>,
    zeros: Vec<Polynomial>,
    is_watching: bool,
    obstacle: Option<Obstacle>,
}

struct State {
    terms: Terms,
    solver: Solver,
    path: Vec<Decision>,

    walk: Walk,
    /// Whether the unknowns are the model's plain values.
    is_replay: bool,
    #[cfg(test)]
    impossible: Vec<String>,
}

pub struct Search(RefCell<State>);

/// Puts back the thread's tracer, also after a panic.
pub struct Installed(Option<Rc<dyn Tracer>>);

impl Installed {
    pub fn new(tracer: Rc<dyn Tracer>) -> Self {
        Self(trace::replace_tracer(Some(tracer)))
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        trace::replace_tracer(self.0.take());
    }
}

/// Where a value left the trace.
pub fn escape(caller: &Location<'_>) -> String {
    // Formatting calls back from the standard library.
    match caller.file().contains("library/") || caller.file().contains("kirin-core") {
        true => "a value escapes the trace by being formatted or converted to a float".into(),
        false => format!("a value escapes the trace at {}:{}", caller.file(), caller.line()),
    }
}

impl State {
    fn literals(&self) -> Vec<Literal> {
        let literal =
            |decision: &Decision| if let Decision::Branch { literal, .. } = decision { Some(*literal) } else { None };
        self.path.iter().filter_map(literal).collect()
    }

    fn stop(&mut self, reason: impl Into<String>) {
        self.walk.obstacle.get_or_insert(Obstacle::Other(reason.into()));
    }

    fn choice(&mut self, count: usize) -> (usize, u32) {
        while self.is_replay && matches!(self.path.get(self.walk.position), Some(Decision::Branch { .. })) {
            self.walk.position += 1;
        }
        let position = self.walk.position;
        self.walk.position += 1;
        if position >= self.path.len() {
            self.path.push(Decision::Choice { ways: (0..count as u32).collect(), taken: 0 });
        }
        match self.path.get(position) {
            Some(Decision::Choice { ways, taken }) if count == 1 || ways.len() == count => (position, ways[*taken]),
            _ => {
                self.stop("it does not do the same on the same input");
                (usize::MAX, 0)
            }
        }
    }

    fn ask(&mut self, limit: u64) -> Answer {
        let literals = self.literals();
        let answer = self.solver.ask(&self.terms, &literals, limit);
        #[cfg(test)]
        self.impossible
            .extend((answer == Answer::Impossible).then(|| crate::solve::smt::query(&self.terms, &literals)));

        answer
    }

    /// Turns the path into the start of the next one, if any is left.
    fn advance(&mut self) -> bool {
        while let Some(last) = self.path.pop() {
            match last {
                Decision::Choice { ways, taken } if taken + 1 < ways.len() => {
                    self.path.push(Decision::Choice { ways, taken: taken + 1 });
                    return true;
                }
                Decision::Branch { literal: (term, truth), is_last: false } => {
                    self.path.push(Decision::Branch { literal: (term, !truth), is_last: true });
                    if self.ask(self.solver.work + PATIENCE) != Answer::Impossible {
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
        let (a, b) = (terms.of_int(a), terms.of_int(b));
        let result = terms.apply(primitive, a, b);
        trace::traced(terms.width(result), result.0.into())
    }

    fn decide(&self, term: u64) -> bool {
        let (state, term) = (&mut *self.0.borrow_mut(), Term(term as u32));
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
            let follows = difference.as_ref().is_some_and(|difference| difference.follows_from(&state.walk.zeros));
            let truth = follows || state.solver.model().value(&state.terms, term).is_one();
            state.path.push(Decision::Branch { literal: (term, truth), is_last: follows });
        }
        let truth = match state.path.get(state.walk.position) {
            Some(&Decision::Branch { literal: (own, truth), .. }) if own == term => truth,
            _ => {
                state.stop("it does not do the same on the same input");
                state.solver.model().value(&state.terms, term).is_one()
            }
        };
        state.walk.position = state.path.len().min(state.walk.position + 1);
        state.walk.known.insert(term, truth);
        state.walk.zeros.extend(difference.filter(|_| truth));
        if state.path.len() > LONGEST_PATH {
            state.walk.obstacle = Some(Obstacle::Budget);
            std::panic::resume_unwind(Box::new(()));
        }
        truth
    }

    fn reveal(&self, int: &Int, caller: &'static Location<'static>) -> Int {
        let state = &mut *self.0.borrow_mut();
        let term = state.terms.of_int(int);
        if state.terms.constant(term).is_none() {
            state.stop(escape(caller));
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
        self.0.borrow_mut().choice(count).1 as usize
    }

    fn fork(&self) -> (usize, u32) {
        self.0.borrow_mut().choice(1)
    }

    fn widen(&self, fork: usize, way: u32) {
        if let Some(Decision::Choice { ways, .. }) = self.0.borrow_mut().path.get_mut(fork)
            && !ways.contains(&way)
        {
            ways.push(way);
        }
    }

    fn set_watching(&self, is_watching: bool) {
        self.0.borrow_mut().walk.is_watching = is_watching;
    }
}

impl Search {
    pub fn new() -> Rc<Self> {
        let (terms, path, walk, is_replay) = Default::default();
        Rc::new(Self(RefCell::new(State {
            terms,
            solver: Solver::new(),
            path,
            walk,
            is_replay,
            #[cfg(test)]
            impossible: Vec::new(),
        })))
    }

    #[cfg(test)]
    pub fn impossible(&self) -> Vec<String> {
        self.0.borrow().impossible.clone()
    }

    fn run_once(&self, run: &mut dyn FnMut(bool) -> Run, is_replay: bool) -> (Run, Option<Obstacle>) {
        self.0.borrow_mut().walk = Walk::default();
        self.0.borrow_mut().is_replay = is_replay;
        let ran = catch_unwind(AssertUnwindSafe(|| run(is_replay))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Run::Broken(format!("it panics: {}", message.unwrap_or_default()))
        });
        let mut state = self.0.borrow_mut();
        if !is_replay && state.walk.position < state.path.len() {
            state.stop("it does not do the same on the same input");
        }
        state.solver.work += RUN;
        (ran, state.walk.obstacle.take())
    }

    /// The thread's tracer must lead here. `run` is told whether its integers are plain.
    pub fn explore(&self, budget: u64, run: &mut dyn FnMut(bool) -> Run) -> Ending {
        let (mut has_shape, mut has_held) = (false, false);
        loop {
            let (ran, obstacle) = self.run_once(run, false);
            has_shape |= !matches!(ran, Run::NoShape);
            has_held |= matches!(ran, Run::Held);
            let is_broken = matches!(ran, Run::Broken(_));
            let obstacle = if let Run::Stuck(reason) = ran { Some(Obstacle::Other(reason)) } else { obstacle };
            if is_broken || obstacle.is_some() {
                let answer = self.0.borrow_mut().ask(budget);
                match (answer, obstacle) {
                    (Answer::Impossible, _) => {}
                    (Answer::OutOfWork, obstacle) => return Ending::Stopped(obstacle.unwrap_or(Obstacle::Budget)),
                    (Answer::Possible, obstacle) => {
                        let unconfirmed = Obstacle::Other("a failure did not happen again with plain integers".into());
                        return match (is_broken && obstacle != Some(Obstacle::Budget))
                            .then(|| self.run_once(run, true).0)
                        {
                            Some(Run::Broken(counterexample)) => Ending::Refuted(counterexample),
                            _ => Ending::Stopped(obstacle.unwrap_or(unconfirmed)),
                        };
                    }
                }
            }
            let mut state = self.0.borrow_mut();
            if !state.advance() {
                return if has_shape { Ending::Exhausted(has_held) } else { Ending::NoShape };
            } else if state.solver.work > budget {
                return Ending::Stopped(Obstacle::Budget);
            }
        }
    }
}
