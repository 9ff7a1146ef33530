//! Affine expressions, which are simplified as they are built.
//!
//! The normal form is a flat linear combination with sorted terms, so sums that are equal by associativity,
//! commutativity and distribution of constants compare equal.
//! A product or a quotient that no identity removes is one opaque term.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

/// A constant plus multiples of dimensions, symbols, products and quotients.
///
/// Its arithmetic wraps at 64 bits. Quotients are simplified on the assumption, which MLIR makes too, that nothing
/// overflows.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AffineExpr {
    /// In order, and none with a factor of zero.
    pub(crate) terms: Vec<(Term, i64)>,
    pub(crate) constant: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Term {
    Dim(usize),
    Symbol(usize),
    Product(Arc<[AffineExpr; 2]>),
    Divided(Division, Arc<[AffineExpr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Division {
    Floor,
    Ceil,
    Mod,
}

/// The least and the most that something can be, both included.
#[derive(Clone, Copy)]
pub(crate) struct Interval {
    pub least: i64,
    pub most: i64,
}

impl Division {
    /// `None` unless the divisor is positive.
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        if b <= 0 {
            return None;
        }
        Some(match self {
            Self::Floor => a.div_euclid(b),
            Self::Ceil => a.div_euclid(b) + i64::from(a.rem_euclid(b) != 0),
            Self::Mod => a.rem_euclid(b),
        })
    }
}

impl From<i64> for AffineExpr {
    fn from(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl AffineExpr {
    pub(crate) fn of(term: Term) -> Self {
        Self { terms: vec![(term, 1)], constant: 0 }
    }

    /// `d0`, `d1` and so on.
    pub fn dim(index: usize) -> Self {
        Self::of(Term::Dim(index))
    }

    /// `s0`, `s1` and so on.
    pub fn symbol(index: usize) -> Self {
        Self::of(Term::Symbol(index))
    }

    /// The number, if it is one.
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn as_term(&self) -> Option<&Term> {
        match &self.terms[..] {
            [(term, 1)] if self.constant == 0 => Some(term),
            _ => None,
        }
    }

    /// `self floordiv divisor`.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        self.divide(Division::Floor, divisor.into())
    }

    /// `self ceildiv divisor`.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        self.divide(Division::Ceil, divisor.into())
    }

    /// `self mod divisor`, which is never negative.
    pub fn modulo(self, divisor: impl Into<Self>) -> Self {
        self.divide(Division::Mod, divisor.into())
    }

    fn scaled(mut self, factor: i64) -> Self {
        self.terms.retain_mut(|(_, own)| {
            *own = own.wrapping_mul(factor);
            *own != 0
        });
        Self { constant: self.constant.wrapping_mul(factor), ..self }
    }

    /// `(q * d + r) div d = q + r div d`, and `(q * d + r) mod d = r mod d`.
    pub(crate) fn divide(self, kind: Division, divisor: Self) -> Self {
        let (quotient, divided_rest) = match divisor.as_constant() {
            Some(by @ 1..) => {
                let (quotient, rest) = self.split_constant_multiples(by);
                (quotient, rest.divide_rest(kind, by))
            }
            // It is undefined when it runs.
            Some(_) => return self.divide_unsimplified(kind, divisor),
            None => {
                let (quotient, rest) = self.split_multiples(&divisor, kind);
                let is_exact = rest.as_constant() == Some(0);
                (quotient, if is_exact { rest } else { rest.divide_unsimplified(kind, divisor) })
            }
        };
        if kind == Division::Mod { divided_rest } else { quotient + divided_rest }
    }

    fn divide_unsimplified(self, kind: Division, divisor: Self) -> Self {
        Self::of(Term::Divided(kind, Arc::new([self, divisor])))
    }

    /// `q` and `r` such that it is `q * by + r`, where `q` has the terms whose factors are multiples of `by`.
    fn split_constant_multiples(self, by: i64) -> (Self, Self) {
        let (multiples, others): (Vec<_>, Vec<_>) = self.terms.into_iter().partition(|(_, factor)| factor % by == 0);
        let constant_multiple = if self.constant % by == 0 { self.constant } else { 0 };
        let quotient = Self {
            terms: multiples.into_iter().map(|(term, factor)| (term, factor / by)).collect(),
            constant: constant_multiple / by,
        };
        (quotient, Self { terms: others, constant: self.constant - constant_multiple })
    }

    /// Divides what [`Self::split_constant_multiples`] has left.
    fn divide_rest(self, kind: Division, by: i64) -> Self {
        debug_assert!(by > 0);
        if let Some(number) = self.as_constant() {
            return kind.apply(number, by).unwrap_or_default().into();
        }
        if let Some(Term::Divided(inner_kind, parts)) = self.as_term()
            && *inner_kind == kind
            && let Some(inner_by @ 1..) = parts[1].as_constant()
        {
            // x mod (k * c) mod c = x mod c
            if kind == Division::Mod && inner_by % by == 0 {
                return parts[0].clone().modulo(by);
            }
            // x div a div b = x div (a * b)
            if kind != Division::Mod
                && let Some(product) = inner_by.checked_mul(by)
            {
                return parts[0].clone().divide(kind, product.into());
            }
        }
        // (g * x) div (g * c) = x div c
        let common = self.terms.iter().map(|(_, factor)| *factor).chain([self.constant]).fold(by, gcd);
        if common > 1 && kind != Division::Mod {
            let terms = self.terms.into_iter().map(|(term, factor)| (term, factor / common)).collect();
            return Self { terms, constant: self.constant / common }.divide(kind, (by / common).into());
        }
        self.divide_unsimplified(kind, by.into())
    }

    /// `q` and `r` such that it is `q * divisor + r`, for a divisor that is no constant.
    /// For a `mod`, only `r` is meaningful.
    fn split_multiples(self, divisor: &Self, kind: Division) -> (Self, Self) {
        let mut quotient = Self::from(0);
        let mut rest = Self::from(self.constant);
        for (term, factor) in self.terms {
            match &term {
                _ if divisor.as_term() == Some(&term) => quotient = quotient + factor,
                Term::Product(parts) if parts.contains(divisor) => {
                    let other = if parts[0] == *divisor { &parts[1] } else { &parts[0] };
                    quotient = quotient + other.clone().scaled(factor);
                }
                // (x mod d + y) mod d = (x + y) mod d
                Term::Divided(Division::Mod, parts) if kind == Division::Mod && parts[1] == *divisor => {
                    rest = rest + parts[0].clone().scaled(factor);
                }
                _ => rest = rest + Self::of(term).scaled(factor),
            }
        }
        if rest == *divisor { (quotient + 1, 0.into()) } else { (quotient, rest) }
    }

    /// The expression with each variable replaced, and without the divisions that `range` shows to be needless.
    pub(crate) fn substitute(
        &self,
        replace: &impl Fn(&Term) -> Self,
        range: &impl Fn(&Term) -> Option<Interval>,
    ) -> Self {
        let mut sum = Self::from(self.constant);
        for (term, factor) in &self.terms {
            let new = match term {
                Term::Product(parts) => parts[0].substitute(replace, range) * parts[1].substitute(replace, range),
                Term::Divided(kind, parts) => {
                    let [dividend, divisor] = parts.each_ref().map(|part| part.substitute(replace, range));
                    let rounding = if *kind == Division::Mod { Division::Floor } else { *kind };
                    match dividend.constant_quotient(rounding, &divisor, range) {
                        // x mod d = x - d * (x floordiv d)
                        Some(quotient) if *kind == Division::Mod => dividend - divisor.scaled(quotient),
                        Some(quotient) => quotient.into(),
                        None => dividend.divide(*kind, divisor),
                    }
                }
                variable => replace(variable),
            };
            sum = sum + new.scaled(*factor);
        }
        sum
    }

    /// The quotient, if it is the same at both ends of the dividend's range, and so throughout.
    fn constant_quotient(
        &self,
        rounding: Division,
        divisor: &Self,
        range: &impl Fn(&Term) -> Option<Interval>,
    ) -> Option<i64> {
        let by = divisor.as_constant()?;
        let Interval { least, most } = self.range(range)?;
        let quotient = rounding.apply(least, by)?;
        (rounding.apply(most, by) == Some(quotient)).then_some(quotient)
    }

    /// Its bounds by interval arithmetic, given those of its variables.
    pub(crate) fn range(&self, of_variable: &impl Fn(&Term) -> Option<Interval>) -> Option<Interval> {
        let mut sum = Interval { least: self.constant, most: self.constant };
        for (term, factor) in &self.terms {
            let range = match term {
                Term::Product(_) => return None,
                Term::Divided(Division::Mod, parts) => {
                    let by = parts[1].as_constant().filter(|&by| by > 0)?;
                    Interval { least: 0, most: by - 1 }
                }
                Term::Divided(kind, parts) => {
                    let dividend = parts[0].range(of_variable)?;
                    let by = parts[1].as_constant()?;
                    Interval { least: kind.apply(dividend.least, by)?, most: kind.apply(dividend.most, by)? }
                }
                variable => of_variable(variable)?,
            };
            // A negative factor swaps the ends.
            let first = range.least.checked_mul(*factor)?;
            let second = range.most.checked_mul(*factor)?;
            sum.least = sum.least.checked_add(first.min(second))?;
            sum.most = sum.most.checked_add(first.max(second))?;
        }
        Some(sum)
    }

    /// At twice the width, so that an overflow shows.
    pub(crate) fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i128> {
        let part = |parts: &[Self; 2], at: usize| parts[at].evaluate(dims, symbols);
        let mut sum = i128::from(self.constant);
        for (term, factor) in &self.terms {
            let value: i128 = match term {
                Term::Dim(index) => (*dims.get(*index)?).into(),
                Term::Symbol(index) => (*symbols.get(*index)?).into(),
                Term::Product(parts) => part(parts, 0)?.wrapping_mul(part(parts, 1)?),
                Term::Divided(kind, parts) => kind.apply(part(parts, 0)? as i64, part(parts, 1)? as i64)?.into(),
            };
            sum = sum.wrapping_add(value.wrapping_mul((*factor).into()));
        }
        Some(sum)
    }

    /// Visits every term, at any depth, in the order of the text.
    pub(crate) fn walk_terms(&self, visit: &mut impl FnMut(&Term)) {
        for (term, _) in &self.terms {
            visit(term);
            if let Term::Product(parts) | Term::Divided(_, parts) = term {
                parts[0].walk_terms(visit);
                parts[1].walk_terms(visit);
            }
        }
    }

    /// How many terms, at any depth, pass `test`.
    pub(crate) fn count(&self, test: impl Fn(&Term) -> bool) -> usize {
        let mut count = 0;
        self.walk_terms(&mut |term| count += usize::from(test(term)));
        count
    }

    pub(crate) fn has_dims(&self) -> bool {
        self.count(|term| matches!(term, Term::Dim(_))) > 0
    }

    /// Whether every divisor is a positive constant.
    pub(crate) fn is_total(&self) -> bool {
        self.count(|term| matches!(term, Term::Divided(_, parts) if parts[1].as_constant().is_none_or(|by| by <= 0)))
            == 0
    }

    /// Finds `x floordiv c * c + x mod c`, times any factor.
    /// Returns those two terms, and the multiple of `x` that they add up to.
    fn find_quotient_and_remainder(&self) -> Option<([Term; 2], Self)> {
        for (term, factor) in &self.terms {
            let Term::Divided(Division::Mod, parts) = term else { continue };
            let Some(quotient_factor) = parts[1].as_constant().and_then(|by| factor.checked_mul(by)) else { continue };
            let quotient = Term::Divided(Division::Floor, parts.clone());
            if self.terms.iter().any(|(other, factor)| *other == quotient && *factor == quotient_factor) {
                return Some(([term.clone(), quotient], parts[0].clone().scaled(*factor)));
            }
        }
        None
    }
}

/// The greatest common divisor, by Euclid's algorithm. `a` is positive.
fn gcd(a: i64, b: i64) -> i64 {
    if b % a == 0 { a } else { gcd((b % a).abs(), a) }
}

impl<T: Into<Self>> Add<T> for AffineExpr {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        for (term, factor) in other.terms {
            match self.terms.binary_search_by(|(own, _)| own.cmp(&term)) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(factor),
                Err(at) => self.terms.insert(at, (term, factor)),
            }
        }
        self.terms.retain(|(_, factor)| *factor != 0);
        self.constant = self.constant.wrapping_add(other.constant);
        let Some((pair, sum)) = self.find_quotient_and_remainder() else { return self };
        self.terms.retain(|(term, _)| !pair.contains(term));
        self.add(sum)
    }
}

impl<T: Into<Self>> Sub<T> for AffineExpr {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        self.scaled(-1)
    }
}

impl<T: Into<Self>> Mul<T> for AffineExpr {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let mut parts = [self, other.into()];
        parts.sort();
        // `x floordiv y * y` is `x - x mod y`.
        for (quotient, other) in [(&parts[0], &parts[1]), (&parts[1], &parts[0])] {
            if let [(Term::Divided(Division::Floor, inner), factor)] = &quotient.terms[..]
                && quotient.constant == 0
                && other.as_constant().is_none()
                && inner[1] == *other
            {
                return inner[0].clone().sub(inner[0].clone().modulo(other.clone())).scaled(*factor);
            }
        }
        // A constant has no terms, so it was sorted first.
        if let Some(factor) = parts[0].as_constant() {
            let [_, other] = parts;
            return other.scaled(factor);
        }
        Self::of(Term::Product(Arc::new(parts)))
    }
}
