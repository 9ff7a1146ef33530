//! Proves that one term may take the place of another.

use std::rc::Rc;

use kirin_core::__prover::trace;
use kirin_core::{Datum, Int, SIGNED, Type};

use super::term::{Expression, Leaf, Operation, Term, refines, width};
use crate::program::content::{Condition, Content, never};
use crate::program::encoder::Encoder;
use crate::solve::{Answer, Solver};
use crate::tracing::TracerGuard;

/// The solver's steps for one pair of terms.
const BUDGET: u64 = 1_000_000;

pub enum Verdict {
    Proved,
    /// Leaves on which it is wrong.
    Refuted(Vec<Datum>),
    Open,
}

#[derive(Clone)]
pub struct Rule {
    pub old: Expression,
    pub new: Term,
    /// For each leaf, whether it is a constant that may be any.
    pub named: Vec<bool>,
}

impl Rule {
    pub fn prove(&self) -> Verdict {
        let encoder = Rc::new(Encoder::new(u64::MAX));
        let _guard = TracerGuard::new(encoder.clone());
        let unknown = |(leaf, &is_named): (&Leaf, &bool)| match &leaf.constant {
            Some(number) if !is_named => Content::from(Datum::from(number.clone())),
            _ => {
                let may_be_poison = !is_named && leaf.ty.has_poison();
                let datum = trace::unknown(width(&leaf.ty).unwrap_or(1)).into();
                Content::new(datum, if may_be_poison { trace::unknown(1) } else { never() })
            }
        };
        let leaves: Vec<Content> = self.old.leaves.iter().zip(&self.named).map(unknown).collect();
        let Ok(paths) = encoder.paths(|| self.is_wrong(&leaves.iter().map(Content::read).collect::<Vec<_>>())) else {
            return Verdict::Open;
        };
        let wrong = paths.into_iter().fold(Int::from(false), |any, (taken, is_wrong)| any | (taken & is_wrong));
        let mut terms = encoder.terms.borrow_mut();
        let mut solver = Solver::new();
        let question = terms.of_int(&wrong);
        match solver.check(&terms, &[(question, true)], BUDGET) {
            Answer::Unsat => Verdict::Proved,
            Answer::Unknown => Verdict::Open,
            Answer::Sat => {
                let mut value = |int: &Int| {
                    let term = terms.of_int(int);
                    solver.model().value(&terms, term)
                };
                let mut counterexample = Vec::new();
                for leaf in &leaves {
                    counterexample.push(match leaf.datum.as_int() {
                        Some(int) if value(&leaf.poison).is_zero() => value(int).into(),
                        _ => Datum::Poison,
                    });
                }
                Verdict::Refuted(counterexample)
            }
        }
    }

    fn is_wrong(&self, leaves: &[Datum]) -> Condition {
        if !self.old.leaves.iter().zip(leaves).all(|(leaf, datum)| leaf.ty.holds(datum)) {
            return false.into();
        }
        !refines::<Condition>(&self.old.term.evaluate(leaves), &self.new.evaluate(leaves))
    }

    /// The one type beside `i1` that it has, if that is a plain integer.
    pub fn main_type(&self) -> Option<&Type> {
        let parts = self.old.term.parts().into_iter().chain(self.new.parts());
        let mut types = parts.map(|part| self.old.ty(part)).filter(|ty| **ty != Type::I1);
        types.next().filter(|first| first.is_signless_int() && types.all(|ty| ty == *first))
    }

    /// The same rule for integers of another width, if its numbers are those that every width has.
    pub fn at_width(&self, width: u32) -> Option<Self> {
        let main = self.main_type()?;
        let ty = |own: &Type| if own == main { Type::int(width) } else { own.clone() };
        let number = |own: &Type, number: &Int| {
            if own != main {
                Some(number.clone())
            } else if number.is_below(2) || number.is_ones() {
                Some(number.resize(width, SIGNED))
            } else {
                None
            }
        };
        let leaves = self.old.leaves.iter().zip(&self.named).map(|(leaf, &is_named)| {
            let constant = match &leaf.constant {
                Some(fixed) if !is_named => Some(number(&leaf.ty, fixed)?),
                other => other.clone(),
            };
            Some(Leaf { ty: ty(&leaf.ty), constant })
        });
        let old = Expression { term: retyped(&self.old.term, &ty, &number)?, leaves: leaves.collect::<Option<_>>()? };
        Some(Self { old, new: retyped(&self.new, &ty, &number)?, named: self.named.clone() })
    }
}

fn retyped(term: &Term, ty: &dyn Fn(&Type) -> Type, number: &dyn Fn(&Type, &Int) -> Option<Int>) -> Option<Term> {
    Some(match term {
        Term::Leaf(_) => term.clone(),
        Term::Number(own, value) => Term::Number(ty(own), number(own, value)?),
        // A result type that the constructor is given would have to be written for each width.
        Term::Apply(own, _) if own.info.constructor.contains(':') => return None,
        Term::Apply(own, operands) => {
            let operand_types = own.operands().iter().map(ty).collect();
            let operation = Operation::new(own.info, own.attributes.clone(), operand_types, Some(ty(own.result())))?;
            let operands = operands.iter().map(|operand| retyped(operand, ty, number)).collect::<Option<_>>()?;
            Term::Apply(operation, operands)
        }
    })
}
