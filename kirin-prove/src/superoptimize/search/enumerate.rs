//! Builds inner terms, and tries roots on them against the samples.

use std::ops::ControlFlow;
use std::rc::Rc;

use kirin_core::Int;

use super::{Behaviours, Entry, Pool, Search, Step};
use crate::superoptimize::samples::Cell;

/// How many constants of each type a statement with three operands is tried with.
const FEW_CONSTANTS: usize = 4;

impl Search<'_> {
    /// Tries a constant, and each leaf, as the whole answer.
    pub(super) fn try_existing(&mut self, leaves: &Pool) -> ControlFlow<()> {
        let ty = self.root_type();
        let first_result = match self.wanted.iter().flatten().next() {
            Some(&bits) => self.machine.int(self.widths[ty], bits),
            None => Int::zero(self.widths[ty]),
        };
        let constant = self.constant(ty, first_result);
        for entry in [&constant].into_iter().chain(leaves).filter(|entry| entry.ty == ty) {
            if self.wanted.iter().enumerate().all(|(row, &wanted)| wanted.is_none() || entry.at(row) == wanted) {
                self.propose(entry.term.clone(), self.price(entry.kept, 0))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The new terms of one statement on an entry of `mains`, that leave room for `more` statements above them.
    pub(super) fn combine(
        &mut self,
        mains: &[Rc<Entry>],
        others: &[Rc<Entry>],
        constants: &[Rc<Entry>],
        more: u64,
        seen: &mut Behaviours,
    ) -> ControlFlow<(), Pool> {
        let steps = self.steps.clone();
        let bound = self.bound.saturating_sub(self.cheapest.saturating_mul(more));
        let for_two = self.by_type(others.iter().chain(constants));
        let mut for_three = self.by_type(others);
        for (list, constants) in for_three.iter_mut().zip(self.by_type(constants)) {
            list.extend(constants.into_iter().take(FEW_CONSTANTS));
        }

        let mut pool = Pool::new();
        for main in mains {
            for step in steps.iter().filter(|step| step.operands.contains(&main.ty)) {
                if self.price(main.kept, main.cost + step.cost) >= bound {
                    continue;
                }
                let others = if step.operands.len() > 2 { &for_three } else { &for_two };
                step.each_use(main, others, |operands| {
                    let (kept, cost) = step.totals(operands);
                    if self.price(kept, cost) < bound
                        && let Some(values) = self.useful_values(step, operands)
                        && seen.insert((step.result, values.clone()))
                    {
                        pool.push(Rc::new(Entry { term: step.term(operands), ty: step.result, values, kept, cost }));
                    }
                    ControlFlow::Continue(())
                })?;
                if self.is_spent() {
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(pool)
    }

    /// Tries each root on an entry of `mains`, with `others`, `constants`, and those that the samples suggest.
    pub(super) fn try_roots(
        &mut self,
        mains: &[Rc<Entry>],
        others: &[Rc<Entry>],
        constants: &[Rc<Entry>],
    ) -> ControlFlow<()> {
        let ty = self.root_type();
        let steps = self.steps.clone();
        let common_results = self.common_results();
        let for_three = self.by_type(others.iter().filter(|other| other.cost == 0).chain(&common_results));
        for main in mains {
            let mut partners: Vec<&Rc<Entry>> = others.iter().filter(|other| self.can_join(main, other)).collect();
            self.machine.work += others.len() as u64 / 8;
            let fitting;
            if !constants.is_empty() && self.decides(main) {
                fitting = self.fitting_constants(main);
                partners.extend(constants.iter().chain(&fitting));
            }
            let for_two = self.by_type(partners);

            for step in steps.iter().filter(|step| step.result == ty && step.operands.contains(&main.ty)) {
                let others = if step.operands.len() > 2 { &for_three } else { &for_two };
                step.each_use(main, others, |operands| self.try_root(step, operands))?;
                if self.is_spent() {
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn try_root(&mut self, step: &Step, operands: &[&Entry]) -> ControlFlow<()> {
        let (kept, cost) = step.totals(operands);
        if self.has_needed_inputs(kept) && self.price(kept, cost) < self.bound && self.fits(step, operands) {
            self.propose(step.term(operands), self.price(kept, cost))?;
        }
        ControlFlow::Continue(())
    }

    /// Whether the nodes `kept` include each input on which the samples show the result to depend.
    fn has_needed_inputs(&self, kept: u64) -> bool {
        kept & self.samples.needed == self.samples.needed
    }

    /// Whether a root on these two could be an answer.
    fn can_join(&self, main: &Entry, other: &Entry) -> bool {
        let kept = main.kept | other.kept;
        let cost = (main.cost + other.cost).saturating_add(self.cheapest);
        self.has_needed_inputs(kept) && self.price(kept, 0).saturating_add(cost) < self.bound
    }

    /// Whether the result is a function of `entry`, so that one statement with a constant could give it.
    fn decides(&self, entry: &Entry) -> bool {
        if !self.has_needed_inputs(entry.kept) {
            return false;
        }
        for row in (0..self.wanted.len()).filter(|&row| self.wanted[row].is_some()) {
            for earlier in (0..row).filter(|&earlier| self.wanted[earlier].is_some()) {
                if entry.at(earlier) == entry.at(row) && self.wanted[earlier] != self.wanted[row] {
                    return false;
                }
            }
        }
        true
    }

    fn by_type<'e>(&self, entries: impl IntoIterator<Item = &'e Rc<Entry>>) -> Vec<Vec<&'e Entry>> {
        let mut lists = vec![Vec::new(); self.types.len()];
        for entry in entries {
            lists[entry.ty].push(&**entry);
        }
        lists
    }

    /// What `step` gives on one row, unless it faults.
    #[inline]
    fn apply(&mut self, step: &Step, operands: &[&Entry], row: usize) -> Option<Cell> {
        self.machine.apply(&step.operation, operands.iter().map(|operand| (self.widths[operand.ty], operand.at(row))))
    }

    /// Its values, unless it faults on a row, is often poison where a value is wanted, or is the same everywhere.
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

    /// Whether it refines the slice on every row. The row that rejected the last candidate goes first.
    fn fits(&mut self, step: &Step, operands: &[&Entry]) -> bool {
        for row in (self.telling_row..self.wanted.len()).chain(0..self.telling_row) {
            let wanted = self.wanted[row];
            if !self.apply(step, operands, row).is_some_and(|given| wanted.is_none() || given == wanted) {
                self.telling_row = row;
                return false;
            }
        }
        true
    }
}
