//! Comparison of floats.

use std::cmp::Ordering;

use kirin_fold::prelude::*;

use super::compare::AsPredicate;

use super::{CmpI, FastMath, SIToFP, UIToFP};

/// What [`CmpF`] asks. With a NaN operand an ordered predicate is false, and an unordered one is true.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatPredicate {
    /// Never.
    False,
    /// Ordered and equal.
    Oeq,
    /// Ordered and greater.
    Ogt,
    /// Ordered, and greater or equal.
    Oge,
    /// Ordered and less.
    Olt,
    /// Ordered, and less or equal.
    Ole,
    /// Ordered and not equal.
    One,
    /// Ordered.
    Ord,
    /// Unordered or equal.
    Ueq,
    /// Unordered or greater.
    Ugt,
    /// Unordered, greater or equal.
    Uge,
    /// Unordered or less.
    Ult,
    /// Unordered, less or equal.
    Ule,
    /// Unordered or not equal.
    Une,
    /// Unordered.
    Uno,
    /// Always.
    True,
}

impl FloatPredicate {
    /// The outcomes that it accepts, as bits: less is 1, equal is 2, greater is 4 and unordered is 8.
    fn outcomes(self) -> u8 {
        [0, 2, 4, 6, 1, 3, 5, 7, 10, 12, 14, 9, 11, 13, 8, 15][self as usize]
    }

    /// Whether it holds of operands in this order; `None` is unordered.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        self.outcomes() >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    /// The predicate that holds exactly when this one does not.
    #[must_use]
    pub fn negated(self) -> Self {
        Self::samples().into_iter().find(|other| other.outcomes() == self.outcomes() ^ 15).unwrap_or(self)
    }
}

/// Compares two floats.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "cmpf", pure, elementwise, cost = 2)]
#[statement(format = "$predicate, $lhs, $rhs (fastmath$fastmath)? : type($lhs)")]
#[statement(meaning = |cmp: &Self, a: Float, b: Float| {
    (!cmp.fastmath.forbids(a) && !cmp.fastmath.forbids(b)).then(|| cmp.predicate.accepts(a.compare(b)))
})]
pub struct CmpF {
    /// What is asked.
    #[attribute]
    pub predicate: FloatPredicate,
    /// The left operand.
    #[operand(T: FloatLike)]
    pub lhs: Value,
    /// The right operand.
    #[operand(T)]
    pub rhs: Value,
    /// The answer.
    #[result(= T.with_element(Type::I1))]
    pub result: Value,
    /// What it may assume.
    #[attribute(default)]
    pub fastmath: FastMath,
}

/// The comparison of the integer `x` that says what `predicate` says of `x` as a float, and `bound`.
fn compare_converted(x: Any<'_>, is_signed: bool, predicate: FloatPredicate, bound: Float) -> Option<Operand> {
    let (format, answer) = (bound.format(), |holds: bool| Constant::new(x.ty().with_element(Type::I1), holds).into());
    // Rounding keeps the order, and cannot reach a bound among the integers that are all exact.
    let is_exact = x.width() <= format.precision() || bound.to_int(format.precision(), true).is_some();
    if bound.is_nan() || !is_exact {
        return None;
    }
    let Some(whole) = bound.to_int(x.width(), is_signed) else {
        return Some(answer(predicate.accepts(Some(if bound.is_negative() {
            Ordering::Greater
        } else {
            Ordering::Less
        }))));
    };
    let at_whole = predicate.accepts(Float::from_int(format, &whole, is_signed).compare(bound));
    let [less, greater] = [Ordering::Less, Ordering::Greater].map(|order| predicate.accepts(Some(order)));
    let orders = kirin_core::Orders { less, equal: at_whole, greater };
    Some(orders.predicate(is_signed).map_or_else(|| answer(at_whole), |int| CmpI::new(int, x, x.like(whole)).into()))
}

pub(super) static CMP: StaticFolder<CmpF> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "trivial")]
    |_: Typed<super::float::Ieee>, _, Op(cmp)| if matches!(cmp.predicate, FloatPredicate::False | FloatPredicate::True)
    {
        cmp.predicate.accepts(None)
    },
    #[rule(name = "same")]
    |x: Typed<super::float::Ieee>, y, Op(cmp)| {
        let answer = cmp.predicate.accepts(Some(Ordering::Equal));
        if x == y && (cmp.predicate.accepts(None) == answer || cmp.fastmath.contains(FastMath::NNAN)) {
            answer
        }
    },
    #[rule(name = "nan_left")]
    |c @ Const, _, Op(cmp)| if c.all(Float::is_nan) {
        cmp.predicate.accepts(None)
    },
    #[rule(name = "nan_right")]
    |_, c @ Const, Op(cmp)| if c.all(Float::is_nan) {
        cmp.predicate.accepts(None)
    },
    #[rule(name = "of_signed")]
    |SIToFP(x), Splat::<Float>(bound), Op(cmp)| compare_converted(x, true, cmp.predicate, bound),
    #[rule(name = "of_unsigned")]
    |UIToFP(x), Splat::<Float>(bound), Op(cmp)| compare_converted(x, false, cmp.predicate, bound),
];
