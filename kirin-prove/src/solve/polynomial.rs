//! Polynomials over terms, modulo a power of two.
//!
//! They are a normal form for `+`, `-` and `*`, and so decide ring identities, which are hard for a SAT solver once bit-blasted.

use std::collections::BTreeMap;

use kirin_core::Int;
use smallvec::SmallVec;

use super::Term;

const MOST_MONOMIALS: usize = 24;
const HIGHEST_DEGREE: usize = 6;

/// Its degree, and its factors in order: so a higher degree sorts last.
type Monomial = (usize, SmallVec<[Term; 3]>);

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Monomial, Int>);

impl Polynomial {
    pub fn constant(value: &Int) -> Self {
        Self::default().with(Monomial::default(), value.clone())
    }

    pub fn of_term(term: Term, width: u32) -> Self {
        Self::default().with((1, smallvec::smallvec![term]), Int::new(width, 1))
    }

    fn with(mut self, monomial: Monomial, coefficient: Int) -> Self {
        let sum = self.0.remove(&monomial).map_or(coefficient.clone(), |own| own + coefficient);
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
        self
    }

    pub fn is_small(&self) -> bool {
        self.0.len() <= MOST_MONOMIALS && self.0.keys().all(|(degree, _)| *degree <= HIGHEST_DEGREE)
    }

    pub fn as_constant(&self, width: u32) -> Option<Int> {
        match self.0.last_key_value() {
            None => Some(Int::zero(width)),
            Some(((0, _), value)) => Some(value.clone()),
            Some(_) => None,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        other
            .0
            .iter()
            .fold(self.clone(), |sum, (monomial, coefficient)| sum.with(monomial.clone(), coefficient.clone()))
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|(monomial, coefficient)| (monomial.clone(), -coefficient)).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for ((_, a), p) in &self.0 {
            for ((_, b), q) in &other.0 {
                let mut factors: SmallVec<[Term; 3]> = a.iter().chain(b).copied().collect();
                factors.sort_unstable();
                product = product.with((factors.len(), factors), p * q);
            }
        }
        product
    }

    /// Whether it is seen to be zero wherever all of `zeros` are, by multivariate division. That is sound, but not complete.
    pub fn follows_from(&self, zeros: &[Self]) -> bool {
        let mut rest = self.clone();
        for _ in 0..4 * MOST_MONOMIALS {
            if !rest.is_small() {
                break;
            }
            let Some(multiple) = zeros.iter().find_map(|zero| rest.multiple_of(zero)) else { break };
            rest = rest.plus(&multiple.negated());
        }
        rest.0.is_empty()
    }

    /// A multiple of `zero` whose highest monomial is one of this one's.
    fn multiple_of(&self, zero: &Self) -> Option<Self> {
        let ((_, lead), sign) =
            zero.0.last_key_value().filter(|((degree, _), sign)| *degree > 0 && (sign.is_one() || sign.is_ones()))?;
        self.0.iter().rev().find_map(|((_, factors), coefficient)| {
            let mut left = factors.clone();
            for factor in lead {
                left.remove(left.iter().position(|own| own == factor)?);
            }
            Some(Self::default().with((left.len(), left), coefficient * sign).times(zero))
        })
    }
}
