//! The statements that a term is built from, and the lists of operands that each can take.

use std::ops::ControlFlow;
use std::sync::Arc;

use kirin_core::Type;

use super::{Entry, position_of};
use crate::superoptimize::catalog::Offer;
use crate::superoptimize::operation::{Operation, width};
use crate::superoptimize::slice::Term;

/// An offer, with its types by position.
pub struct Step {
    pub operation: Arc<Operation>,
    pub cost: u64,
    pub operands: Vec<usize>,
    pub result: usize,
    /// One order of its two operands stands for both.
    commutes: bool,
    /// It gives one bit for two operands of another type. Its mirror image is then among the steps too.
    compares: bool,
}

impl Step {
    pub fn new(offer: &Offer, types: &[Type]) -> Self {
        let operation = offer.operation.clone();
        let operands: Vec<usize> = operation.operands().iter().map(|ty| position_of(ty, types)).collect();
        let result = position_of(operation.result(), types);
        let takes_pair = matches!(operands[..], [left, right] if left == right);
        Self {
            commutes: takes_pair && operation.commutes(),
            compares: takes_pair && operands[0] != result && width(operation.result()) == Some(1),
            operation,
            cost: offer.cost,
            operands,
            result,
        }
    }

    /// Calls `visit` on each list of operands that has `main` in it, and otherwise `others`, which go by type.
    pub fn each_use(
        &self,
        main: &Entry,
        others: &[Vec<&Entry>],
        mut visit: impl FnMut(&[&Entry]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let count = self.operands.len();
        let places = if self.commutes { 1 } else { count };
        let only_main = [main];
        for place in (0..places).filter(|&place| self.operands[place] == main.ty) {
            // A step has at most three operands. The positions that it lacks get one choice, which is cut off again.
            let choices = |position: usize| {
                if position == place || position >= count { &only_main[..] } else { &others[self.operands[position]] }
            };
            for &first in choices(0) {
                let is_constant = first.kept == 0;
                if self.compares && is_constant {
                    continue;
                }
                for &second in choices(1) {
                    for &third in choices(2) {
                        visit(&[first, second, third][..count])?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The nodes that it keeps alive on these operands, and the cost of all the new statements.
    #[inline]
    pub fn totals(&self, operands: &[&Entry]) -> (u64, u64) {
        let mut kept = 0;
        let mut cost = self.cost;
        for operand in operands {
            kept |= operand.kept;
            cost += operand.cost;
        }
        (kept, cost)
    }

    pub fn term(&self, operands: &[&Entry]) -> Term {
        Term::Apply(self.operation.clone(), operands.iter().map(|operand| operand.term.clone()).collect())
    }
}
