//! Proves that one term may take the place of another.

use std::rc::Rc;

use kirin_core::__prover::trace;
use kirin_core::{Datum, Int, Type};

use super::term::{Expression, Failure, Leaf, Operation, Term, width};
use crate::program::content::{Condition, Content, equal};
use crate::program::encoder::Encoder;
use crate::rule::search::Installed;
use crate::solve::{Answer, Solver};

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
        let _installed = Installed::new(encoder.clone());
        let unknown = |(leaf, &is_named): (&Leaf, &bool)| match leaf.constant.clone().filter(|_| !is_named) {
            Some(number) => Content::from(Datum::from(number)),
            None => {
                let may_be_poison = !is_named && leaf.ty.has_poison();
                let datum = trace::unknown(width(&leaf.ty).unwrap_or(1)).into();
                Content::new(datum, if may_be_poison { trace::unknown(1) } else { false.into() })
            }
        };
        let leaves: Vec<Content> = self.old.leaves.iter().zip(&self.named).map(unknown).collect();
        let Ok(paths) = encoder.paths(|| self.is_wrong(&leaves.iter().map(Content::read).collect::<Vec<_>>())) else {
            return Verdict::Open;
        };
        let wrong = paths.into_iter().fold(Int::from(false), |any, (taken, is_wrong)| any | (taken & is_wrong));
        let (mut terms, mut solver) = (encoder.terms.borrow_mut(), Solver::new());
        let question = terms.of_int(&wrong);
        match solver.ask(&terms, &[(question, true)], BUDGET) {
            Answer::Impossible => Verdict::Proved,
            Answer::OutOfWork => Verdict::Open,
            Answer::Possible => {
                let mut value = |int: &Int| {
                    let term = terms.of_int(int);
                    solver.model().value(&terms, term)
                };
                Verdict::Refuted(
                    leaves
                        .iter()
                        .map(|leaf| {
                            leaf.datum.as_int().map(&mut value).filter(|_| value(&leaf.poison).is_zero()).into()
                        })
                        .collect(),
                )
            }
        }
    }

    fn is_wrong(&self, leaves: &[Datum]) -> Condition {
        if !self.old.leaves.iter().zip(leaves).all(|(leaf, datum)| leaf.ty.holds(datum)) {
            return false.into();
        }
        match (self.old.term.evaluate(leaves), self.new.evaluate(leaves)) {
            (Err(Failure::Undefined), _) | (Ok(Datum::Poison), Ok(_)) => false.into(),
            (Ok(Datum::Int(old)), Ok(Datum::Int(new))) => !equal(&old, &new),
            _ => true.into(),
        }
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
        let number = |own: &Type, number: &Int| match own == main {
            true => (number.is_below(2) || number.is_ones()).then(|| number.resize(width, true)),
            false => Some(number.clone()),
        };
        let leaves = self.old.leaves.iter().zip(&self.named).map(|(leaf, &is_named)| {
            let constant =
                leaf.constant.as_ref().map(|own| if is_named { Some(own.clone()) } else { number(&leaf.ty, own) });
            Some(Leaf { ty: ty(&leaf.ty), constant: constant.map_or(Some(None), |own| own.map(Some))? })
        });
        let old = Expression { term: retyped(&self.old.term, &ty, &number)?, leaves: leaves.collect::<Option<_>>()? };
        Some(Self { old, new: retyped(&self.new, &ty, &number)?, named: self.named.clone() })
    }
}

fn retyped(term: &Term, ty: &dyn Fn(&Type) -> Type, number: &dyn Fn(&Type, &Int) -> Option<Int>) -> Option<Term> {
    Some(match term {
        Term::Leaf(_) => term.clone(),
        Term::Number(own, value) => Term::Number(ty(own), number(own, value)?),
        Term::Apply(own, operands) => Term::Apply(
            Operation::new(
                own.info,
                own.attributes.clone(),
                own.operands().iter().map(ty).collect(),
                Some(ty(own.result())),
            )
            .filter(|_| !own.info.constructor.contains(':'))?,
            operands.iter().map(|operand| retyped(operand, ty, number)).collect::<Option<_>>()?,
        ),
    })
}
