//! Counterexample-guided search for a cheaper term.
//!
//! Terms are enumerated bottom-up, by the number of their new statements, over the slice's own values and some
//! constants. Of the inner terms that have the same values on all samples only the first is kept (observational
//! equivalence). That may miss an answer, but admits no wrong one, since each is proved. A counterexample joins the
//! samples, and the level at which it was found is searched again.

mod enumerate;
mod leaves;
mod step;
mod verify;

use std::ops::ControlFlow;
use std::rc::Rc;

use kirin_core::{Group, Type};
use rustc_hash::FxHashSet;

use self::step::Step;
use super::catalog::Offer;
use super::operation::width;
use super::samples::{Cell, Machine, Samples};
use super::slice::{Slice, Term};

pub const DEFAULT_BUDGET: u64 = 1_000_000;

/// How often one level is searched again after a counterexample.
const MOST_ROUNDS: usize = 6;

/// How many derived constants an inner statement is tried with, divided among the inputs.
const DERIVED_CONSTANTS: usize = 72;

/// The shapes of term that are tried.
#[derive(Clone, Copy)]
enum Level {
    /// A constant, or a value that exists.
    NoStatement,
    One,
    TwoWithPlainConstants,
    Two,
    /// A root on two new statements.
    ThreeAsTree,
    ThreeAsChain,
}

/// The levels in the order in which they are tried, each with the number of its new statements.
const LEVELS: [(Level, u64); 6] = [
    (Level::NoStatement, 0),
    (Level::One, 1),
    (Level::TwoWithPlainConstants, 2),
    (Level::Two, 2),
    (Level::ThreeAsTree, 3),
    (Level::ThreeAsChain, 3),
];

/// A value that a term may use.
struct Entry {
    term: Term,
    /// By position among the slice's types.
    ty: usize,
    /// On each row; or one for all, if it is a constant.
    values: Vec<Cell>,
    /// The nodes that it keeps alive, as a set.
    kept: u64,
    /// Of its new statements.
    cost: u64,
}

impl Entry {
    #[inline]
    fn at(&self, row: usize) -> Cell {
        self.values[row.min(self.values.len() - 1)]
    }
}

type Pool = Vec<Rc<Entry>>;

/// The type and the values of each term that is in a pool.
type Behaviours = FxHashSet<(usize, Vec<Cell>)>;

struct Search<'a> {
    slice: &'a Slice,
    group: &'a Group,
    types: Vec<Type>,
    widths: Vec<u32>,
    steps: Rc<[Step]>,
    /// The cost of the cheapest step.
    cheapest: u64,
    machine: Machine,
    samples: Samples<'a>,
    /// What the slice gives on the rows that the current round began with.
    wanted: Vec<Cell>,
    /// The row that last rejected a candidate.
    telling_row: usize,
    /// How many the current round has found.
    counterexamples: usize,
    budget: u64,
    proof_budget: u64,
    given_up: FxHashSet<Term>,
    /// An answer must cost less.
    bound: u64,
    best: Option<Term>,
}

/// The cheapest term that is found and proved within `budget`. That counts operations on samples, and as many steps of
/// the solver.
pub fn search(slice: &Slice, offers: &[Offer], group: &Group, budget: u64) -> Option<Term> {
    let mut search = Search::new(slice, offers, group, budget);
    for (level, statements) in LEVELS {
        for _ in 0..MOST_ROUNDS {
            if search.cheapest.saturating_mul(statements) >= search.bound || search.is_spent() {
                return search.best;
            }
            _ = search.round(level);
            if search.counterexamples == 0 {
                break;
            }
        }
    }
    search.best
}

fn position_of(ty: &Type, types: &[Type]) -> usize {
    types.iter().position(|own| own == ty).unwrap_or_default()
}

impl<'a> Search<'a> {
    fn new(slice: &'a Slice, offers: &[Offer], group: &'a Group, budget: u64) -> Self {
        let types = slice.types();
        let mut machine = Machine::default();
        Self {
            slice,
            group,
            widths: types.iter().filter_map(width).collect(),
            steps: offers.iter().map(|offer| Step::new(offer, &types)).collect(),
            cheapest: offers.iter().map(|offer| offer.cost).min().unwrap_or(u64::MAX),
            types,
            samples: Samples::new(slice, &mut machine),
            machine,
            wanted: Vec::new(),
            telling_row: 0,
            counterexamples: 0,
            budget,
            proof_budget: budget,
            given_up: FxHashSet::default(),
            bound: slice.cost(),
            best: None,
        }
    }

    fn is_spent(&self) -> bool {
        self.machine.work > self.budget || self.proof_budget == 0
    }

    /// Tries the terms of one level on the samples as they are now.
    fn round(&mut self, level: Level) -> ControlFlow<()> {
        let root = self.slice.root();
        self.wanted = self.samples.rows.iter().map(|row| row[root]).collect();
        self.telling_row = 0;
        self.counterexamples = 0;

        let leaves = self.leaves();
        let plain = self.plain_constants();
        // A new term may still be cheaper than an equal leaf that would otherwise die.
        let free_leaves = leaves.iter().filter(|leaf| self.price(leaf.kept, 0) == 0);
        let mut seen: Behaviours = free_leaves.map(|leaf| (leaf.ty, leaf.values.clone())).collect();
        match level {
            Level::NoStatement => self.try_existing(&leaves),
            Level::One => {
                let derived = self.derived_constants(&leaves, usize::MAX);
                self.try_roots(&leaves, &leaves, &derived)
            }
            Level::TwoWithPlainConstants => {
                let inner = self.combine(&leaves, &leaves, &plain, 1, &mut seen)?;
                self.try_roots(&inner, &leaves, &plain)
            }
            Level::Two => {
                let derived = self.derived_constants(&leaves, DERIVED_CONSTANTS / self.samples.inputs.len().max(1));
                let inner = self.combine(&leaves, &leaves, &derived, 1, &mut seen)?;
                self.try_roots(&inner, &leaves, &plain)
            }
            Level::ThreeAsTree => {
                let inner = self.combine(&leaves, &leaves, &plain, 2, &mut seen)?;
                self.try_roots(&inner, &inner, &[])
            }
            Level::ThreeAsChain => {
                for first in self.combine(&leaves, &leaves, &plain, 2, &mut seen)? {
                    let second = self.combine(&[first], &leaves, &plain, 1, &mut seen)?;
                    self.try_roots(&second, &leaves, &plain)?;
                }
                ControlFlow::Continue(())
            }
        }
    }

    /// What a term costs, with the statements that it keeps from dying.
    #[inline]
    fn price(&self, mut kept: u64, mut cost: u64) -> u64 {
        while kept != 0 {
            cost += self.slice.nodes[kept.trailing_zeros() as usize].saving();
            kept &= kept - 1;
        }
        cost
    }

    fn root_type(&self) -> usize {
        position_of(self.slice.nodes[self.slice.root()].ty(), &self.types)
    }
}
