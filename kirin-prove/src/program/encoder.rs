//! Values that may be unknown, and the paths of one meaning, which are merged rather than searched.

use std::cell::RefCell;
use std::panic::Location;

use kirin_core::__private::Primitive;
use kirin_core::__private::trace::{self, Tracer};
use kirin_core::{Datum, Int};

use crate::solve::{Literal, Term, Terms};

const MOST_PATHS: usize = 600;

/// Why a program cannot be followed.
pub struct Stuck(pub String);

/// An integer of one bit.
pub type Condition = Int;

/// The condition's value, if it does not depend on an unknown.
pub fn decided(condition: &Condition) -> Option<bool> {
    trace::term_of(condition).is_none().then(|| condition.is_one())
}

pub fn is_never(condition: &Condition) -> bool {
    decided(condition) == Some(false)
}

pub fn equal(a: &Int, b: &Int) -> Condition {
    Primitive::Equal.apply(a, b)
}

pub fn select(condition: &Condition, a: &Int, b: &Int) -> Int {
    let mask = condition.resize(a.width(), true);
    if trace::term_of(a).is_some() && trace::term_of(a) == trace::term_of(b) {
        a.clone()
    } else {
        a & &mask | b & !mask
    }
}

/// A value, and when it is poison instead.
#[derive(Clone)]
pub struct Content {
    pub datum: Datum,
    pub poison: Condition,
}

impl From<Datum> for Content {
    fn from(datum: Datum) -> Self {
        Self { poison: datum.is_poison().into(), datum }
    }
}

impl Content {
    /// This where `condition` holds, and else `other`.
    pub fn or_else(self, condition: &Condition, other: Option<Self>) -> Result<Self, Stuck> {
        let Some(other) = other.filter(|_| decided(condition) != Some(true)) else { return Ok(self) };
        let datum = match (self.datum, other.datum) {
            (Datum::Poison, only) | (only, Datum::Poison) => only,
            (Datum::Int(a), Datum::Int(b)) if a.width() == b.width() => select(condition, &a, &b).into(),
            _ => return Err(Stuck("it has values that are not integers".into())),
        };
        Ok(Self { datum, poison: select(condition, &self.poison, &other.poison) })
    }

    /// The value on the current path.
    pub fn read(&self) -> Datum {
        if self.poison.is_one() { Datum::Poison } else { self.datum.clone() }
    }

    /// When `other` may not take its place. A NaN may take that of any other.
    pub fn differs(&self, other: &Self) -> Condition {
        let allows = |(own, other): (&Datum, &Datum)| match (own, other) {
            (Datum::Float(own), Datum::Float(other)) if own.is_nan() => other.is_nan(),
            _ => own.is_poison() || own == other,
        };
        let is_other = match (&self.datum, &other.datum) {
            (Datum::Int(a), Datum::Int(b)) if a.width() == b.width() => !equal(a, b),
            (a, b) => {
                (0..a.lanes().len().max(b.lanes().len())).any(|lane| !allows((a.lane(lane), b.lane(lane)))).into()
            }
        };
        let is_all_poison = self.datum.lanes().iter().all(Datum::is_poison);
        !&self.poison & Int::from(!is_all_poison) & (&other.poison | is_other)
    }
}

#[derive(Default)]
pub struct Encoder {
    pub terms: RefCell<Terms>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    unknowns: u32,
    path: Vec<Literal>,
    position: usize,
    escape: Option<String>,
}

impl Encoder {
    /// What `run` gives on each of its paths, and when it takes that one.
    pub fn paths<T>(&self, mut run: impl FnMut() -> T) -> Result<Vec<(Condition, T)>, Stuck> {
        let mut all = Vec::new();
        self.state.borrow_mut().path.clear();
        loop {
            self.state.borrow_mut().position = 0;
            let (outcome, mut state) = (run(), self.state.borrow_mut());
            if let Some(reason) =
                state.escape.take().or_else(|| (all.len() == MOST_PATHS).then(|| "a meaning has too many paths".into()))
            {
                return Err(Stuck(reason));
            }
            let literal = |&(term, truth): &Literal| trace::traced(1, term.0.into()) ^ Int::from(!truth);
            all.push((state.path.iter().map(literal).fold(true.into(), |all: Int, next| all & next), outcome));
            let Some(last) = state.path.iter().rposition(|&(_, truth)| !truth) else { return Ok(all) };
            state.path.truncate(last + 1);
            state.path[last].1 = true;
        }
    }
}

impl Tracer for Encoder {
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int {
        let mut terms = self.terms.borrow_mut();
        let (a, b) = (terms.of_int(a), terms.of_int(b));
        let result = terms.apply(primitive, a, b);
        terms.to_int(result)
    }

    fn decide(&self, term: u64) -> bool {
        let (mut state, term) = (self.state.borrow_mut(), Term(term as u32));
        if let Some(&(_, truth)) = state.path[..state.position].iter().find(|(own, _)| *own == term) {
            return truth;
        }
        if state.position == state.path.len() {
            state.path.push((term, false));
        }
        state.position += 1;
        // A loop in a meaning may go on either way.
        if state.position > MOST_PATHS {
            state.escape = Some("a meaning has too many paths".into());
            return state.position % 2 == 0;
        }
        state.path[state.position - 1].1
    }

    fn reveal(&self, int: &Int, caller: &'static Location<'static>) -> Int {
        self.state.borrow_mut().escape.get_or_insert_with(|| crate::rule::search::escape(caller));
        int.like(1)
    }

    fn hashed(&self) {
        self.state.borrow_mut().escape = Some("a value escapes the trace by being hashed".into());
    }

    fn unknown(&self, width: u32) -> Int {
        let (mut terms, mut state) = (self.terms.borrow_mut(), self.state.borrow_mut());
        state.unknowns += 1;
        let term = terms.unknown(state.unknowns, width);
        terms.to_int(term)
    }

    // Only the cases of a rule have choices.
    fn choose(&self, _: usize) -> usize {
        0
    }

    fn fork(&self) -> (usize, u32) {
        (0, 0)
    }

    fn widen(&self, _: usize, _: u32) {}

    fn set_watching(&self, _: bool) {}
}
