//! Polynomials over terms, modulo a power of two.
//!
//! They are a normal form for `+`, `-` and `*`, and so decide ring identities, which are hard for a SAT solver once
//! bit-blasted.

use std::collections::BTreeMap;

use kirin_core::Int;
use smallvec::SmallVec;

use super::Term;

const MOST_MONOMIALS: usize = 24;
const HIGHEST_DEGREE: usize = 6;

/// A product of terms. The derived order is graded: a higher degree sorts last.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Monomial {
    degree: usize,
    /// Sorted.
    factors: SmallVec<[Term; 3]>,
}

impl Monomial {
    fn new(factors: SmallVec<[Term; 3]>) -> Self {
        Self { degree: factors.len(), factors }
    }

    fn times(&self, other: &Self) -> Self {
        let mut factors: SmallVec<[Term; 3]> = self.factors.iter().chain(&other.factors).copied().collect();
        factors.sort_unstable();
        Self::new(factors)
    }

    /// `None` unless it has all the factors of `divisor`.
    fn divided_by(&self, divisor: &Self) -> Option<Self> {
        let mut factors = self.factors.clone();
        for factor in &divisor.factors {
            let position = factors.iter().position(|own| own == factor)?;
            factors.remove(position);
        }
        Some(Self::new(factors))
    }
}

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Monomial, Int>);

impl Polynomial {
    pub fn constant(value: &Int) -> Self {
        Self::default().with(Monomial::default(), value.clone())
    }

    pub fn of_term(term: Term, width: u32) -> Self {
        Self::default().with(Monomial::new(smallvec::smallvec![term]), Int::new(width, 1))
    }

    fn with(mut self, monomial: Monomial, coefficient: Int) -> Self {
        let sum = match self.0.remove(&monomial) {
            Some(own) => own + coefficient,
            None => coefficient,
        };
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
        self
    }

    pub fn is_small(&self) -> bool {
        self.0.len() <= MOST_MONOMIALS && self.0.keys().all(|monomial| monomial.degree <= HIGHEST_DEGREE)
    }

    pub fn as_constant(&self, width: u32) -> Option<Int> {
        match self.0.last_key_value() {
            None => Some(Int::zero(width)),
            Some((Monomial { degree: 0, .. }, value)) => Some(value.clone()),
            Some(_) => None,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        for (monomial, coefficient) in &other.0 {
            sum = sum.with(monomial.clone(), coefficient.clone());
        }
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|(monomial, coefficient)| (monomial.clone(), -coefficient)).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (a, a_coefficient) in &self.0 {
            for (b, b_coefficient) in &other.0 {
                product = product.with(a.times(b), a_coefficient * b_coefficient);
            }
        }
        product
    }

    /// Whether it is seen to be zero wherever all of `zeros` are, by multivariate division. That is sound, but not
    /// complete.
    pub fn follows_from(&self, zeros: &[Self]) -> bool {
        let mut rest = self.clone();
        for _ in 0..4 * MOST_MONOMIALS {
            if !rest.is_small() {
                break;
            }
            let Some(multiple) = zeros.iter().find_map(|zero| rest.multiple_of(zero)) else { break };
            rest = rest.minus(&multiple);
        }
        rest.0.is_empty()
    }

    /// A multiple of `zero` whose highest monomial is one of this one's.
    fn multiple_of(&self, zero: &Self) -> Option<Self> {
        let (leading, sign) = zero.0.last_key_value()?;
        // A coefficient of 1 or -1 is its own inverse, so dividing by it is multiplying.
        if leading.degree == 0 || !(sign.is_one() || sign.is_ones()) {
            return None;
        }
        for (monomial, coefficient) in self.0.iter().rev() {
            if let Some(quotient) = monomial.divided_by(leading) {
                return Some(Self::default().with(quotient, coefficient * sign).times(zero));
            }
        }
        None
    }
}
