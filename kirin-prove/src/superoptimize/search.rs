//! Counterexample-guided search for a cheaper term.
//!
//! Terms are enumerated bottom-up, by the number of their new statements, over the slice's own values and some constants. Of the inner
//! terms that have the same values on all samples only the first is kept (observational equivalence). That may miss an answer, but admits
//! no wrong one, since each is proved. A counterexample joins the samples, and the level at which it was found is searched again.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use kirin_core::{Group, Int, Type};
use rustc_hash::FxHashSet;

use super::catalog::Offer;
use super::constants;
use super::operation::{Operation, width};
use super::proof::{Constants, Verdict, prove};
use super::samples::{Cell, Machine, Samples};
use super::slice::{Node, Slice, Term};

pub const DEFAULT_BUDGET: u64 = 1_000_000;

/// How often one level is searched again, and after how many counterexamples it is.
const MOST_ROUNDS: usize = 6;
const COUNTEREXAMPLES_A_ROUND: usize = 3;

/// How many derived constants an inner statement is tried with, divided among the inputs.
const DERIVED_CONSTANTS: usize = 72;

/// What is tried, in this order.
#[derive(Clone, Copy, PartialEq)]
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

/// An offer, with its types by position.
struct Step {
    operation: Arc<Operation>,
    cost: u64,
    operands: Vec<usize>,
    result: usize,
}

struct Search<'a> {
    slice: &'a Slice,
    group: &'a Group,
    types: Vec<Type>,
    widths: Vec<u32>,
    steps: Rc<[Step]>,
    machine: Machine,
    samples: Samples<'a>,
    /// What the slice gives on the rows that the current round began with.
    wanted: Vec<Cell>,
    /// The row that last rejected a candidate.
    telling_row: usize,
    counterexamples: usize,
    budget: u64,
    proof_budget: u64,
    given_up: FxHashSet<Term>,
    /// An answer must cost less.
    bound: u64,
    best: Option<Term>,
}

/// The cheapest term that is found and proved within `budget`. That counts operations on samples, and as many steps of the solver.
pub fn search(slice: &Slice, offers: &[Offer], group: &Group, budget: u64) -> Option<Term> {
    let types = slice.types();
    let position = |ty: &Type| types.iter().position(|own| own == ty).unwrap_or_default();
    let step = |Offer { operation, cost }: &Offer| Step {
        operands: operation.operands().iter().map(position).collect(),
        result: position(operation.result()),
        operation: operation.clone(),
        cost: *cost,
    };
    let steps = offers.iter().map(step).collect();
    let mut machine = Machine::default();
    let mut search = Search {
        slice,
        group,
        widths: types.iter().filter_map(width).collect(),
        types,
        steps,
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
    };
    let cheapest = offers.iter().map(|offer| offer.cost).min().unwrap_or(u64::MAX);
    let levels = [
        (Level::NoStatement, 0),
        (Level::One, 1),
        (Level::TwoWithPlainConstants, 2),
        (Level::Two, 2),
        (Level::ThreeAsTree, 3),
        (Level::ThreeAsChain, 3),
    ];
    for (level, statements) in levels {
        for _ in 0..MOST_ROUNDS {
            if cheapest.saturating_mul(statements) >= search.bound || search.is_spent() {
                return search.best;
            }
            search.counterexamples = 0;
            _ = search.run(level);
            if search.counterexamples == 0 {
                break;
            }
        }
    }
    search.best
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.machine.work > self.budget || self.proof_budget == 0
    }

    fn run(&mut self, level: Level) -> ControlFlow<()> {
        let root = self.slice.root();
        self.wanted = self.samples.rows.iter().map(|row| row[root]).collect();
        self.telling_row = 0;
        let leaves = self.leaves();
        let plain = self.constants(|search, ty| constants::plain(search.slice, search.widths[ty]));
        let mut seen: FxHashSet<(usize, Vec<Cell>)> = leaves
            .iter()
            .filter(|leaf| self.price(leaf.kept, 0) == 0)
            .map(|leaf| (leaf.ty, leaf.values.clone()))
            .collect();
        match level {
            Level::NoStatement => self.try_existing(&leaves),
            Level::One => {
                let derived = self.derived_constants(&leaves, usize::MAX);
                self.try_roots(&leaves, &leaves, &derived)
            }
            Level::TwoWithPlainConstants | Level::Two => {
                let count = DERIVED_CONSTANTS / self.samples.inputs.len().max(1);
                let constants =
                    if level == Level::Two { self.derived_constants(&leaves, count) } else { plain.clone() };
                let inner = self.combine(&leaves, &leaves, &constants, 1, &mut seen)?;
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

    fn type_position(&self, ty: &Type) -> usize {
        self.types.iter().position(|own| own == ty).unwrap_or_default()
    }

    /// The values of the slice but its root and its constants, the cheapest to keep first.
    fn leaves(&self) -> Pool {
        let mut kept: Vec<u64> = Vec::new();
        let mut leaves = Pool::new();
        for (index, node) in self.slice.nodes[..self.slice.root()].iter().enumerate() {
            let operands = if let Node::Apply { operands, .. } = node { &operands[..] } else { &[] };
            kept.push(operands.iter().fold(1 << index, |all, &operand| all | kept[operand]));
            if !matches!(node, Node::Constant(..)) {
                let values = self.samples.rows.iter().map(|row| row[index]).collect();
                leaves.push(Rc::new(Entry {
                    term: Term::Node(index),
                    ty: self.type_position(node.ty()),
                    values,
                    kept: kept[index],
                    cost: 0,
                }));
            }
        }
        leaves.retain(|leaf| self.price(leaf.kept, 0) < self.bound);
        leaves.sort_by_key(|leaf| self.price(leaf.kept, 0));
        leaves
    }

    fn constant(&mut self, ty: usize, number: Int) -> Rc<Entry> {
        let values = vec![Some(self.machine.bits(&number))];
        Rc::new(Entry { term: Term::Number(self.types[ty].clone(), number), ty, values, kept: 0, cost: 0 })
    }

    fn constants(&mut self, of_type: impl Fn(&Self, usize) -> Vec<Int>) -> Pool {
        let mut pool = Pool::new();
        for ty in 0..self.types.len() {
            for number in of_type(self, ty) {
                if self.types[ty].holds(&number.clone().into()) {
                    pool.push(self.constant(ty, number));
                }
            }
        }
        pool
    }

    /// At most `count` for each type.
    fn derived_constants(&mut self, leaves: &Pool, count: usize) -> Pool {
        self.constants(|search, ty| {
            let mut seen = Vec::new();
            for (&input, demanded) in search.samples.inputs.iter().zip(&search.samples.demanded) {
                if let Some(leaf) = leaves.iter().find(|leaf| leaf.term == Term::Node(input) && leaf.ty == ty) {
                    seen.extend(constants::preparing(&search.pairs(leaf), demanded));
                }
            }
            // With several inputs the samples say little of any one.
            if search.samples.inputs.len() > 1 {
                seen.truncate(2);
            }
            let mut all = constants::derived(search.slice, search.widths[ty], &search.widths, seen);
            all.truncate(count);
            all
        })
    }

    /// The value of `entry` and what is wanted, on each row on which neither is poison.
    fn pairs(&self, entry: &Entry) -> Vec<(Int, Int)> {
        let widths = (self.widths[entry.ty], self.samples.widths[self.slice.root()]);
        let rows = entry.values.iter().zip(&self.wanted).filter_map(|(given, wanted)| given.zip(*wanted));
        rows.map(|(given, wanted)| (self.machine.int(widths.0, given), self.machine.int(widths.1, wanted))).collect()
    }

    /// Whether `entry` decides the result, so that one statement with a constant could give that.
    fn decides(&self, entry: &Entry) -> bool {
        let rows = || entry.values.iter().zip(&self.wanted).filter(|(_, wanted)| wanted.is_some());
        entry.kept & self.samples.needed == self.samples.needed
            && rows().enumerate().all(|(position, (given, wanted))| {
                rows().take(position).all(|other| other.0 != given || other.1 == wanted)
            })
    }

    fn try_existing(&mut self, leaves: &Pool) -> ControlFlow<()> {
        let ty = self.type_position(self.slice.nodes[self.slice.root()].ty());
        let first = self
            .wanted
            .iter()
            .flatten()
            .next()
            .map_or(Int::zero(self.widths[ty]), |&bits| self.machine.int(self.widths[ty], bits));
        let constant = self.constant(ty, first);
        for entry in [&constant].into_iter().chain(leaves).filter(|entry| entry.ty == ty) {
            if (0..self.wanted.len()).all(|row| self.wanted[row].is_none() || entry.at(row) == self.wanted[row]) {
                self.propose(entry.term.clone(), self.price(entry.kept, 0))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Calls `visit` on each list of operands for `step` that has `main` in it, and otherwise entries of `others`.
    fn each_use(
        &mut self,
        step: &Step,
        main: &Entry,
        others: &[Vec<&Entry>],
        visit: &mut impl FnMut(&mut Self, &[&Entry]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let places = if step.operation.commutes() && step.operands.len() == 2 && step.operands[0] == step.operands[1] {
            1
        } else {
            step.operands.len()
        };
        for place in (0..places).filter(|&place| step.operands[place] == main.ty) {
            let only_main = [main];
            let choices = |position: usize| {
                if position == place || position >= step.operands.len() {
                    &only_main[..]
                } else {
                    &others[step.operands[position]]
                }
            };
            for &a in choices(0) {
                // A statement that gives another type compares its operands, and its mirror image is among the steps.
                if a.kept == 0
                    && step.operands.len() == 2
                    && step.operands[0] == step.operands[1]
                    && step.operands[0] != step.result
                    && self.widths[step.result] == 1
                {
                    continue;
                }
                for &b in choices(1) {
                    for &c in choices(2) {
                        visit(self, &[a, b, c][..step.operands.len()])?;
                    }
                }
            }
        }
        if self.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn by_type<'e>(&self, entries: impl IntoIterator<Item = &'e Rc<Entry>>) -> Vec<Vec<&'e Entry>> {
        let mut lists = vec![Vec::new(); self.types.len()];
        for entry in entries {
            lists[entry.ty].push(&**entry);
        }
        lists
    }

    #[inline]
    fn apply(&mut self, step: &Step, operands: &[&Entry], row: usize) -> Option<Cell> {
        self.machine.apply(&step.operation, operands.iter().map(|operand| (self.widths[operand.ty], operand.at(row))))
    }

    /// The new terms of one statement on an entry of `main`, that leave room for `more` statements above them.
    fn combine(
        &mut self,
        main: &[Rc<Entry>],
        others: &[Rc<Entry>],
        constants: &[Rc<Entry>],
        more: u64,
        seen: &mut FxHashSet<(usize, Vec<Cell>)>,
    ) -> ControlFlow<(), Pool> {
        let steps = self.steps.clone();
        let reserve = steps.iter().map(|step| step.cost).min().unwrap_or_default().saturating_mul(more);
        let for_two = self.by_type(others.iter().chain(constants));
        let few: Pool = (0..self.types.len())
            .flat_map(|ty| constants.iter().filter(move |constant| constant.ty == ty).take(4).cloned())
            .collect();
        let for_three = self.by_type(others.iter().chain(&few));
        let mut pool = Pool::new();
        for main in main {
            for step in steps.iter().filter(|step| step.operands.contains(&main.ty)) {
                if self.price(main.kept, main.cost + step.cost).saturating_add(reserve) >= self.bound {
                    continue;
                }
                self.each_use(
                    step,
                    main,
                    if step.operands.len() > 2 { &for_three } else { &for_two },
                    &mut |search, operands| {
                        let (kept, cost) = totals(step, operands);
                        if search.price(kept, cost).saturating_add(reserve) < search.bound
                            && let Some(values) = search.useful_values(step, operands)
                            && seen.insert((step.result, values.clone()))
                        {
                            pool.push(Rc::new(Entry {
                                term: applied(step, operands),
                                ty: step.result,
                                values,
                                kept,
                                cost,
                            }));
                        }
                        ControlFlow::Continue(())
                    },
                )?;
            }
        }
        ControlFlow::Continue(pool)
    }

    /// Its values, unless it faults on a row, is mostly poison where a value is wanted, or is the same everywhere.
    fn useful_values(&mut self, step: &Step, operands: &[&Entry]) -> Option<Vec<Cell>> {
        let mut values = Vec::with_capacity(self.wanted.len());
        let mut spoiled = 0;
        for row in 0..self.wanted.len() {
            let value = self.apply(step, operands, row)?;
            spoiled += usize::from(value.is_none() && self.wanted[row].is_some());
            if spoiled > self.wanted.len() / 4 {
                return None;
            }
            values.push(value);
        }
        values.iter().any(|value| *value != values[0]).then_some(values)
    }

    /// Tries each root on an entry of `main`, with `others`, with `constants`, and with those that the samples suggest.
    fn try_roots(&mut self, main: &[Rc<Entry>], others: &[Rc<Entry>], constants: &[Rc<Entry>]) -> ControlFlow<()> {
        let ty = self.type_position(self.slice.nodes[self.slice.root()].ty());
        let steps = self.steps.clone();
        // What a choice gives is often a constant.
        let mut results: Vec<u64> = self.wanted.iter().flatten().copied().collect();
        results
            .sort_by_key(|bits| std::cmp::Reverse(self.wanted.iter().filter(|wanted| **wanted == Some(*bits)).count()));
        let mut arms = Pool::new();
        for bits in results {
            if arms.len() < 2 && arms.iter().all(|arm| arm.at(0) != Some(bits)) {
                arms.push(self.constant(ty, self.machine.int(self.widths[ty], bits)));
            }
        }
        let needed = self.samples.needed;
        let cheapest = steps.iter().map(|step| step.cost).min().unwrap_or_default();
        let for_three = self.by_type(others.iter().filter(|other| other.cost == 0).chain(&arms));
        for main in main {
            let mut fitting = Pool::new();
            let decides = !constants.is_empty() && self.decides(main);
            if decides {
                self.machine.work += self.wanted.len() as u64;
                for number in constants::fitting(&self.pairs(main)) {
                    fitting.push(self.constant(main.ty, number));
                }
            }
            let can_join = |other: &&Rc<Entry>| {
                (main.kept | other.kept) & needed == needed
                    && self.price(main.kept | other.kept, main.cost + other.cost + cheapest) < self.bound
            };
            let for_two = self
                .by_type(others.iter().filter(can_join).chain(constants.iter().filter(|_| decides)).chain(&fitting));
            self.machine.work += others.len() as u64 / 8;
            for step in steps.iter().filter(|step| step.result == ty && step.operands.contains(&main.ty)) {
                self.each_use(
                    step,
                    main,
                    if step.operands.len() > 2 { &for_three } else { &for_two },
                    &mut |search, operands| {
                        let (kept, cost) = totals(step, operands);
                        if kept & needed == needed
                            && search.price(kept, cost) < search.bound
                            && search.fits(step, operands)
                        {
                            search.propose(applied(step, operands), search.price(kept, cost))?;
                        }
                        ControlFlow::Continue(())
                    },
                )?;
            }
        }
        ControlFlow::Continue(())
    }

    fn fits(&mut self, step: &Step, operands: &[&Entry]) -> bool {
        let count = self.wanted.len();
        for row in (self.telling_row..count).chain(0..self.telling_row) {
            let wanted = self.wanted[row];
            if !self.apply(step, operands, row).is_some_and(|given| wanted.is_none() || given == wanted) {
                self.telling_row = row;
                return false;
            }
        }
        true
    }

    /// Whether each constant of `term` is a value of its type, which some statement can give.
    fn can_write(&self, term: &Term) -> bool {
        match term {
            Term::Node(_) => true,
            Term::Number(ty, number) => {
                ty.holds(&number.clone().into())
                    && ty.constant(number.clone().into()).is_some_and(|constant| self.group.can_hold(&constant))
            }
            Term::Apply(_, operands) => operands.iter().all(|operand| self.can_write(operand)),
        }
    }

    /// Tries to prove a term that fits the rows of this round. It breaks off the round if that has changed much.
    fn propose(&mut self, term: Term, price: u64) -> ControlFlow<()> {
        let new_rows = &self.samples.rows[..self.samples.rows.len() - self.wanted.len()];
        let fits = new_rows.iter().all(|row| self.samples.accepts(&term, row, &mut self.machine));
        if !fits || price >= self.bound || self.given_up.contains(&term) || !self.can_write(&term) {
            return ControlFlow::Continue(());
        }
        // One proof may take a third, so that a hard one leaves room for others.
        let granted = self.proof_budget.min(self.budget / 3);
        let mut left = granted;
        let verdict = prove(&self.slice.nodes, self.slice.root(), &term, &Constants::NONE, &mut left);
        self.proof_budget -= granted - left;
        match verdict {
            Verdict::Proved => {
                self.bound = price;
                self.best = Some(term);
                return ControlFlow::Continue(());
            }
            Verdict::Refuted(inputs) => {
                self.samples.add_counterexample(&inputs, &mut self.machine);
                self.counterexamples += 1;
            }
            Verdict::Open => {}
        }
        self.given_up.insert(term);
        if self.counterexamples >= COUNTEREXAMPLES_A_ROUND || self.is_spent() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// The nodes that a statement on `operands` keeps alive, and the cost of the new statements.
#[inline]
fn totals(step: &Step, operands: &[&Entry]) -> (u64, u64) {
    operands.iter().fold((0, step.cost), |(kept, cost), operand| (kept | operand.kept, cost + operand.cost))
}

fn applied(step: &Step, operands: &[&Entry]) -> Term {
    Term::Apply(step.operation.clone(), operands.iter().map(|operand| operand.term.clone()).collect())
}
