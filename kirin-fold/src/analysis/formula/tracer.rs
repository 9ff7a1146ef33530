//! Runs code on symbolic numbers, again and again, until it has taken each of its paths.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe, Location};
use std::rc::Rc;

use kirin_core::__prover::trace::{self, Tracer};
use kirin_core::{Datum, FloatFormat, Int, Type, UNSIGNED};

use super::range::range;
use super::term::{bit_width, with_bits};
use super::{FloatPrimitive, Primitive, Term, TermId, Terms};

const MOST_PATHS: usize = 4096;
/// On one path.
const MOST_DECISIONS: usize = 256;
const MOST_TERMS: usize = 1 << 20;

/// What some code gives on each of its paths.
#[derive(Debug)]
pub enum Tree<T> {
    /// The end of a path.
    Leaf(T),
    /// A condition, the paths on which it holds, and the others.
    Branch(TermId, Box<[Tree<T>; 2]>),
}

impl<T> Tree<T> {
    /// The ends of all paths.
    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Branch(_, arms) => arms.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// One term for all paths, from that of each. `None` may be anything.
    pub(super) fn merge(&self, terms: &mut Terms, of_leaf: &impl Fn(&T) -> Option<TermId>) -> Option<TermId> {
        match self {
            Self::Leaf(leaf) => of_leaf(leaf),
            Self::Branch(condition, arms) => {
                let [if_true, if_false] = arms.each_ref().map(|arm| arm.merge(terms, of_leaf));
                terms.select(*condition, if_true, if_false)
            }
        }
    }
}

/// A branch that a path took.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub condition: TermId,
    pub holds: bool,
}

/// Why code cannot be traced.
#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    pub what: String,
    pub advice: &'static str,
}

impl Obstacle {
    pub fn new(what: impl Into<String>, advice: &'static str) -> Self {
        Self { what: what.into(), advice }
    }

    fn too_long() -> Self {
        let advice = "a loop must not depend on an operand; `lesser`, `greater`, `ctpop`, `ctlz`, `cttz` and shifts by an `Int` do not branch";
        Self::new(format!("has more than {MOST_PATHS} paths, or more than {MOST_DECISIONS} branches on one"), advice)
    }

    /// Leaves the traced code at once, so that it does nothing with a made-up number. No panic hook hears of this.
    fn abandon(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    pub terms: RefCell<Terms>,
    /// The decisions of the running path so far.
    path: RefCell<Vec<Decision>>,
    /// How the running path begins. After that it takes each condition to hold.
    prefix: RefCell<Vec<bool>>,
}

impl Recorder {
    /// A symbolic value of `ty`, if that is stored as a number.
    pub fn input(&self, position: usize, ty: &Type) -> Option<Datum> {
        let bits = self.add(Term::Input(position), bit_width(ty)?);
        Some(with_bits(ty, bits))
    }

    /// The term of a value of `ty`, or `None` for poison.
    pub fn output(&self, datum: &Datum, ty: &Type) -> Option<TermId> {
        if datum.is_poison() {
            return None;
        }
        match datum.to_bits() {
            Some(bits) if Some(bits.width()) == bit_width(ty) => Some(self.terms.borrow_mut().of_int(&bits)),
            _ => Obstacle::new(
                format!("gives what is no value of `{ty}`"),
                "the rule checker finds an input that shows it",
            )
            .abandon(),
        }
    }

    fn add(&self, term: Term, width: u32) -> Int {
        let mut terms = self.terms.borrow_mut();
        let id = terms.add(term, width);
        terms.to_int(id)
    }

    /// Calls `run` once for each path.
    pub fn explore<T>(self: &Rc<Self>, run: impl Fn() -> T) -> Result<Tree<T>, Obstacle> {
        let outer = trace::replace_tracer(Some(self.clone()));
        let mut paths_left = MOST_PATHS;
        let tree = panic::catch_unwind(AssertUnwindSafe(|| self.explore_from(Vec::new(), &run, &mut paths_left)));
        trace::replace_tracer(outer);
        tree.map_err(|payload| match payload.downcast() {
            Ok(obstacle) => *obstacle,
            Err(_) => Obstacle::new("panics on one of its paths", "return `None` for a case that cannot happen"),
        })
    }

    /// The paths that begin with `prefix`.
    fn explore_from<T>(&self, prefix: Vec<bool>, run: &impl Fn() -> T, paths_left: &mut usize) -> Tree<T> {
        *paths_left = paths_left.checked_sub(1).unwrap_or_else(|| Obstacle::too_long().abandon());
        let start = prefix.len();
        self.prefix.replace(prefix);
        self.path.take();
        let mut tree = Tree::Leaf(run());
        let mut path = self.path.take();
        while path.len() > start
            && let Some(last) = path.pop()
        {
            let other_way = path.iter().map(|decision| decision.holds).chain([false]).collect();
            tree = Tree::Branch(last.condition, Box::new([tree, self.explore_from(other_way, run, paths_left)]));
        }
        tree
    }
}

impl Tracer for Recorder {
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int {
        let mut terms = self.terms.borrow_mut();
        if terms.len() > MOST_TERMS {
            Obstacle::too_long().abandon();
        }
        let path = self.path.borrow();
        let width = a.width();
        let [a, b] = [a, b].map(|int| terms.of_int(int));
        if primitive == Primitive::Less(UNSIGNED) {
            let [left, right] = [a, b].map(|id| range(&terms, &path, id));
            if left.most.is_less(&right.least, UNSIGNED) || !left.least.is_less(&right.most, UNSIGNED) {
                return left.most.is_less(&right.least, UNSIGNED).into();
            }
        }
        let mut result = terms.apply(primitive, a, b);
        let is_shift = matches!(primitive, Primitive::ShiftLeft | Primitive::ShiftRight(_));
        if is_shift && result != a && range(&terms, &path, b).most.is_below(width) {
            result = terms.add(Term::ShiftInRange(primitive, [a, b]), width);
        }
        terms.to_int(result)
    }

    fn apply_float(&self, primitive: FloatPrimitive, format: FloatFormat, operands: &[Int]) -> Int {
        let operands = operands.iter().map(|operand| self.terms.borrow_mut().of_int(operand)).collect();
        self.add(Term::Float(primitive, format, operands), primitive.result_width(format))
    }

    fn decide(&self, term: u64) -> bool {
        let condition = self.terms.borrow_mut().of_int(&trace::traced(1, term));
        let mut path = self.path.borrow_mut();
        if let Some(earlier) = path.iter().find(|decision| decision.condition == condition) {
            return earlier.holds;
        }
        if path.len() == MOST_DECISIONS {
            Obstacle::too_long().abandon();
        }
        let holds = self.prefix.borrow().get(path.len()).copied().unwrap_or(true);
        path.push(Decision { condition, holds });
        holds
    }

    fn reveal(&self, _: &Int, caller: &'static Location<'static>) -> Int {
        if trace::is_formatting(caller) {
            Obstacle::new("formats a number", "give a fault a fixed message").abandon();
        }
        let advice = "in place of `to_i128`, `to_u128`, `to_f64` and `to_bits`, compute on the `Int` or `Float` itself: \
            with its operators, `resize`, `div_rem`, `is_less`, `compare` or `bits`";
        Obstacle::new(format!("takes a plain number at {}:{}", caller.file(), caller.line()), advice).abandon()
    }

    fn hashed(&self) {
        Obstacle::new("hashes a number", "compare it with `==` instead").abandon()
    }

    fn unknown(&self, _: u32) -> Int {
        Obstacle::new("starts a proof", "a meaning only computes").abandon()
    }
}
