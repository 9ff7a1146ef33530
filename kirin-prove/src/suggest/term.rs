//! The two sides of a rule, as trees.

use std::rc::Rc;
use std::sync::Arc;

use kirin_core::{Datum, Int, Type};

use super::formula::Formula;
use crate::superoptimize::operation::{Failure, Operation};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term {
    /// A leaf of the expression that was found, by position.
    Leaf(usize),
    Number(Type, Int),
    /// A constant that is worked out from the named ones.
    Computed(Type, Formula),
    Apply(Arc<Operation>, Rc<[Term]>),
}

impl Term {
    pub fn evaluate(&self, leaves: &[Datum]) -> Result<Datum, Failure> {
        match self {
            Self::Leaf(index) => Ok(leaves[*index].clone()),
            Self::Number(_, number) => Ok(number.clone().into()),
            Self::Computed(_, formula) => Ok(formula.evaluate(&|leaf| number_of(&leaves[leaf])).into()),
            Self::Apply(operation, operands) => {
                operation.apply(operands.iter().map(|operand| operand.evaluate(leaves)).collect::<Result<Vec<_>, _>>()?)
            }
        }
    }

    /// Itself and all below it, in the order in which they are written.
    pub fn parts(&self) -> Vec<&Self> {
        let below = if let Self::Apply(_, operands) = self { &operands[..] } else { &[] };
        [self].into_iter().chain(below.iter().flat_map(Self::parts)).collect()
    }
}

/// Whether it is 0, 1 or -1, which every width has.
pub fn is_plain(number: &Int) -> bool {
    number.is_below(2) || number.is_ones()
}

/// The value of a leaf that is a constant, and so never poison.
pub fn number_of(datum: &Datum) -> Int {
    datum.as_int().cloned().unwrap_or(Int::zero(1))
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub ty: Type,
    pub constant: Option<Int>,
}

/// A term whose leaves are numbered as they are first met.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expression {
    pub term: Term,
    pub leaves: Vec<Leaf>,
}

impl Expression {
    pub fn ty<'a>(&'a self, term: &'a Term) -> &'a Type {
        match term {
            Term::Leaf(index) => &self.leaves[*index].ty,
            Term::Number(ty, _) | Term::Computed(ty, _) => ty,
            Term::Apply(operation, _) => operation.result(),
        }
    }

    /// How many distinct statements `term` has.
    pub fn size(&self, term: &Term) -> usize {
        rustc_hash::FxHashSet::from_iter(term.parts().into_iter().filter(|part| matches!(part, Term::Apply(..)))).len()
    }
}
