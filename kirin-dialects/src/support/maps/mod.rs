//! Affine maps and integer sets, which both `memref` and `affine` use.

mod expr;
mod text;

use std::sync::Arc;

pub use expr::AffineExpr;
pub(crate) use expr::{Division, Interval, Term};
pub(crate) use text::{parse_expr, show_expr};

/// `affine_map<(d0, d1)[s0] -> (..)>`. Its expressions are simplified, so that equal spellings are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    dims: usize,
    symbols: usize,
    results: Arc<[AffineExpr]>,
}

impl AffineMap {
    /// A map of so many dimensions and symbols, or of more if `results` name more.
    pub fn new(mut dims: usize, mut symbols: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        let results: Arc<[AffineExpr]> = results.into_iter().collect();
        for result in results.iter() {
            result.walk_terms(&mut |term| match *term {
                Term::Dim(index) => dims = dims.max(index + 1),
                Term::Symbol(index) => symbols = symbols.max(index + 1),
                _ => {}
            });
        }
        Self { dims, symbols, results }
    }

    /// `(d0, d1, ..) -> (d0, d1, ..)`.
    pub fn identity(dims: usize) -> Self {
        Self::new(dims, 0, (0..dims).map(AffineExpr::dim))
    }

    /// How many dimensions it takes.
    pub fn dims(&self) -> usize {
        self.dims
    }

    /// How many symbols it takes, after the dimensions.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// What it computes.
    pub fn results(&self) -> &[AffineExpr] {
        &self.results
    }

    /// The results for these dimensions and symbols. `None` if there are too few, or a divisor is not positive.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        Some(self.evaluate_wide(inputs)?.into_iter().map(|result| result as i64).collect())
    }

    pub(crate) fn evaluate_wide(&self, inputs: &[i64]) -> Option<Vec<i128>> {
        let (dims, symbols) = inputs.split_at_checked(self.dims)?;
        self.results.iter().map(|result| result.evaluate(dims, symbols)).collect()
    }

    pub(crate) fn inputs(&self) -> usize {
        self.dims + self.symbols
    }

    /// The position among the inputs of a dimension or symbol.
    pub(crate) fn position(&self, variable: &Term) -> Option<usize> {
        match *variable {
            Term::Dim(index) => Some(index),
            Term::Symbol(index) => Some(self.dims + index),
            _ => None,
        }
    }
}

/// `affine_set<(d0)[s0] : (.. >= 0, .. == 0)>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    map: AffineMap,
    equalities: Arc<[bool]>,
}

impl IntegerSet {
    /// The points at which each expression is zero, if it comes with `true`, and otherwise at least zero.
    pub fn new(dims: usize, symbols: usize, constraints: impl IntoIterator<Item = (AffineExpr, bool)>) -> Self {
        let (mut results, mut equalities): (Vec<_>, Vec<_>) = constraints.into_iter().unzip();
        if results.is_empty() {
            // No constraint is written as `0 == 0`.
            results.push(0.into());
            equalities.push(true);
        }
        Self { map: AffineMap::new(dims, symbols, results), equalities: equalities.into() }
    }

    /// The constrained expressions.
    pub fn map(&self) -> &AffineMap {
        &self.map
    }

    /// For each of them, whether it must be zero.
    pub fn equalities(&self) -> &[bool] {
        &self.equalities
    }

    /// Whether the point is in the set; `None` as for [`AffineMap::evaluate`].
    pub fn contains(&self, inputs: &[i64]) -> Option<bool> {
        Some(self.is_met_by(&self.map.evaluate(inputs)?))
    }

    /// Whether the constraints hold, if their expressions have these `values`.
    pub(crate) fn is_met_by(&self, values: &[i64]) -> bool {
        let holds = |(&value, &is_equality): (&i64, &bool)| if is_equality { value == 0 } else { value >= 0 };
        values.iter().zip(self.equalities()).all(holds)
    }
}
