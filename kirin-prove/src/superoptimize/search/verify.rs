//! Hands a candidate to the solver, and learns from its counterexample.

use std::ops::ControlFlow;

use super::Search;
use crate::superoptimize::proof::{Constants, Verdict, prove};
use crate::superoptimize::slice::Term;

/// After this many, the pools are too far out of date, and are built again.
const COUNTEREXAMPLES_A_ROUND: usize = 3;

impl Search<'_> {
    /// Tries to prove a term that fits the rows of this round. It breaks off the round after a few counterexamples.
    pub(super) fn propose(&mut self, term: Term, price: u64) -> ControlFlow<()> {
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
}
