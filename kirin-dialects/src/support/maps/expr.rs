//! Affine expressions, which are simplified as they are built.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

/// A constant plus multiples of dimensions, symbols, products and quotients.
///
/// Its arithmetic wraps at 64 bits. Quotients are simplified on the assumption, which MLIR makes too, that nothing overflows.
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

/// The least and the most that something can be.
pub(crate) type Interval = (i64, i64);

impl Division {
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        (b > 0).then(|| match self {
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
        if let ([(term, 1)], 0) = (&self.terms[..], self.constant) { Some(term) } else { None }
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

    pub(crate) fn divide(self, kind: Division, divisor: Self) -> Self {
        let plain = |dividend, divisor| Self::of(Term::Divided(kind, Arc::new([dividend, divisor])));
        let by = match divisor.as_constant() {
            Some(by @ 1..) => by,
            Some(_) => return plain(self, divisor),
            None => {
                let (whole, rest) = self.split_multiples(&divisor, kind == Division::Mod);
                let divided = if rest.as_constant() == Some(0) { rest } else { plain(rest, divisor) };
                return if kind == Division::Mod { divided } else { whole + divided };
            }
        };
        // The multiples of the divisor pass through.
        let (whole, terms): (Vec<_>, Vec<_>) = self.terms.into_iter().partition(|(_, factor)| factor % by == 0);
        let carried = if self.constant % by == 0 { self.constant } else { 0 };
        let whole = Self {
            terms: whole.into_iter().map(|(term, factor)| (term, factor / by)).collect(),
            constant: carried / by,
        };
        let rest = Self { terms, constant: self.constant - carried };
        let inner = rest.as_term().and_then(|term| match term {
            Term::Divided(inner, parts) => {
                Some((*inner, &parts[0], parts[1].as_constant().filter(|&first| first > 0)?))
            }
            _ => None,
        });
        let common = rest.terms.iter().map(|(_, factor)| *factor).chain([rest.constant]).fold(by, common_divisor);
        let divided = match (rest.as_constant(), inner) {
            (Some(number), _) => kind.apply(number, by).unwrap_or_default().into(),
            (_, Some((Division::Mod, dividend, first))) if kind == Division::Mod && first % by == 0 => {
                dividend.clone().modulo(by)
            }
            (_, Some((inner, dividend, first)))
                if inner == kind && kind != Division::Mod && first.checked_mul(by).is_some() =>
            {
                dividend.clone().divide(kind, (first * by).into())
            }
            _ if common > 1 && kind != Division::Mod => {
                let terms = rest.terms.into_iter().map(|(term, factor)| (term, factor / common)).collect();
                Self { terms, constant: rest.constant / common }.divide(kind, (by / common).into())
            }
            _ => plain(rest, divisor),
        };
        if kind == Division::Mod { divided } else { whole + divided }
    }

    /// How many times `divisor`, which is no constant, plainly goes into it, and the rest. If the quotient `is_unused`, a
    /// remainder by the same divisor counts as its dividend.
    fn split_multiples(self, divisor: &Self, is_unused: bool) -> (Self, Self) {
        let (mut whole, mut rest) = (Self::from(0), Self::from(self.constant));
        for (term, factor) in self.terms {
            match &term {
                _ if divisor.as_term() == Some(&term) => whole = whole + factor,
                Term::Product(parts) if parts.contains(divisor) => {
                    whole = whole + parts[usize::from(parts[0] == *divisor)].clone().scaled(factor)
                }
                Term::Divided(Division::Mod, parts) if is_unused && parts[1] == *divisor => {
                    rest = rest + parts[0].clone().scaled(factor)
                }
                _ => rest = rest + Self::of(term).scaled(factor),
            }
        }
        if rest == *divisor { (whole + 1, 0.into()) } else { (whole, rest) }
    }

    /// The expression with each variable replaced, and without the divisions that `range` shows to be needless.
    pub(crate) fn substitute(
        &self,
        replace: &impl Fn(&Term) -> Self,
        range: &impl Fn(&Term) -> Option<Interval>,
    ) -> Self {
        self.terms.iter().fold(self.constant.into(), |sum: Self, (term, factor)| {
            let new = match term {
                Term::Product(parts) => parts[0].substitute(replace, range) * parts[1].substitute(replace, range),
                Term::Divided(kind, parts) => {
                    let [dividend, divisor] = parts.each_ref().map(|part| part.substitute(replace, range));
                    let rounding = if *kind == Division::Mod { Division::Floor } else { *kind };
                    let quotient = dividend.range(range).zip(divisor.as_constant()).and_then(|((least, most), by)| {
                        rounding.apply(least, by).filter(|&first| rounding.apply(most, by) == Some(first))
                    });
                    match quotient {
                        Some(quotient) if *kind == Division::Mod => dividend - divisor.scaled(quotient),
                        Some(quotient) => quotient.into(),
                        None => dividend.divide(*kind, divisor),
                    }
                }
                variable => replace(variable),
            };
            sum + new.scaled(*factor)
        })
    }

    pub(crate) fn range(&self, of_variable: &impl Fn(&Term) -> Option<Interval>) -> Option<Interval> {
        self.terms.iter().try_fold((self.constant, self.constant), |(least, most), (term, factor)| {
            let (low, high) = match term {
                Term::Product(_) => return None,
                Term::Divided(Division::Mod, parts) => (0, parts[1].as_constant().filter(|&by| by > 0)? - 1),
                Term::Divided(kind, parts) => {
                    let ((low, high), by) = (parts[0].range(of_variable)?, parts[1].as_constant()?);
                    (kind.apply(low, by)?, kind.apply(high, by)?)
                }
                variable => of_variable(variable)?,
            };
            let (low, high) = (low.checked_mul(*factor)?, high.checked_mul(*factor)?);
            Some((least.checked_add(low.min(high))?, most.checked_add(low.max(high))?))
        })
    }

    /// At twice the width, so that an overflow shows.
    pub(crate) fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i128> {
        self.terms.iter().try_fold(self.constant.into(), |sum: i128, (term, factor)| {
            let part = |parts: &[Self; 2], at: usize| parts[at].evaluate(dims, symbols);
            let value: i128 = match term {
                Term::Dim(index) => (*dims.get(*index)?).into(),
                Term::Symbol(index) => (*symbols.get(*index)?).into(),
                Term::Product(parts) => part(parts, 0)?.wrapping_mul(part(parts, 1)?),
                Term::Divided(kind, parts) => kind.apply(part(parts, 0)? as i64, part(parts, 1)? as i64)?.into(),
            };
            Some(sum.wrapping_add(value.wrapping_mul((*factor).into())))
        })
    }

    /// Visits every term, at any depth, in the order of the text.
    pub(crate) fn each_variable(&self, visit: &mut impl FnMut(&Term)) {
        for (term, _) in &self.terms {
            visit(term);
            if let Term::Product(parts) | Term::Divided(_, parts) = term {
                parts.iter().for_each(|part| part.each_variable(visit));
            }
        }
    }

    pub(crate) fn count(&self, test: impl Fn(&Term) -> bool) -> usize {
        let mut count = 0;
        self.each_variable(&mut |term| count += usize::from(test(term)));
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
}

fn common_divisor(a: i64, b: i64) -> i64 {
    if b % a == 0 { a } else { common_divisor((b % a).abs(), a) }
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
        // `x floordiv c * c + x mod c` is `x`.
        let pair = self.terms.iter().find_map(|(term, factor)| {
            let Term::Divided(Division::Mod, parts) = term else { return None };
            let quotient =
                (Term::Divided(Division::Floor, parts.clone()), factor.checked_mul(parts[1].as_constant()?)?);
            self.terms.contains(&quotient).then(|| ([term.clone(), quotient.0], parts[0].clone().scaled(*factor)))
        });
        let Some((halves, whole)) = pair else { return self };
        self.terms.retain(|(term, _)| !halves.contains(term));
        self.add(whole)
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
            if let ([(Term::Divided(Division::Floor, inner), factor)], 0, None) =
                (&quotient.terms[..], quotient.constant, other.as_constant())
                && inner[1] == *other
            {
                return inner[0].clone().sub(inner[0].clone().modulo(other.clone())).scaled(*factor);
            }
        }
        match (parts[0].as_constant(), parts) {
            (Some(factor), [_, other]) => other.scaled(factor),
            (None, parts) => Self::of(Term::Product(Arc::new(parts))),
        }
    }
}
