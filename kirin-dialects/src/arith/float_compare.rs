//! Comparison of floats.

use std::cmp::Ordering;

use kirin_core::Orders;
use kirin_fold::prelude::*;

use super::compare::AsPredicate;
use super::float::Ieee;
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

// The four outcomes of comparing two floats, as the bits of a set.
const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;
const ANY_OUTCOME: u8 = LESS | EQUAL | GREATER | UNORDERED;

impl FloatPredicate {
    /// The set of the outcomes that it accepts.
    fn outcomes(self) -> u8 {
        match self {
            Self::False => 0,
            Self::Oeq => EQUAL,
            Self::Ogt => GREATER,
            Self::Oge => GREATER | EQUAL,
            Self::Olt => LESS,
            Self::Ole => LESS | EQUAL,
            Self::One => LESS | GREATER,
            Self::Ord => LESS | EQUAL | GREATER,
            Self::Ueq => UNORDERED | EQUAL,
            Self::Ugt => UNORDERED | GREATER,
            Self::Uge => UNORDERED | GREATER | EQUAL,
            Self::Ult => UNORDERED | LESS,
            Self::Ule => UNORDERED | LESS | EQUAL,
            Self::Une => UNORDERED | LESS | GREATER,
            Self::Uno => UNORDERED,
            Self::True => ANY_OUTCOME,
        }
    }

    /// Whether it holds of operands in this order; `None` is unordered.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        let outcome = match order {
            Some(Ordering::Less) => LESS,
            Some(Ordering::Equal) => EQUAL,
            Some(Ordering::Greater) => GREATER,
            None => UNORDERED,
        };
        self.outcomes() & outcome != 0
    }

    /// The predicate that holds exactly when this one does not.
    #[must_use]
    pub fn negated(self) -> Self {
        Self::samples().into_iter().find(|other| other.outcomes() == self.outcomes() ^ ANY_OUTCOME).unwrap_or(self)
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
    let format = bound.format();
    let answer = |holds: bool| Constant::new(x.ty().with_element(Type::I1), holds).into();
    // Rounding keeps the order, and cannot reach a bound among the integers that are all exact.
    let is_exact = x.width() <= format.precision() || bound.to_int(format.precision(), SIGNED).is_some();
    if bound.is_nan() || !is_exact {
        return None;
    }
    let Some(whole) = bound.to_int(x.width(), is_signed) else {
        // The bound lies beyond every `x`.
        let order = if bound.is_negative() { Ordering::Greater } else { Ordering::Less };
        return Some(answer(predicate.accepts(Some(order))));
    };
    // No integer lies between the bound and its whole part, so only there can the two comparisons differ.
    let at_whole = predicate.accepts(Float::from_int(format, &whole, is_signed).compare(bound));
    let orders = Orders {
        less: predicate.accepts(Some(Ordering::Less)),
        equal: at_whole,
        greater: predicate.accepts(Some(Ordering::Greater)),
    };
    Some(match orders.predicate(is_signed) {
        Some(int_predicate) => CmpI::new(int_predicate, x, x.like(whole)).into(),
        None => answer(at_whole),
    })
}

pub(super) static CMP: StaticFolder<CmpF> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "trivial")]
    |_: Typed<Ieee>, _, Op(cmp)| if matches!(cmp.predicate, FloatPredicate::False | FloatPredicate::True) {
        cmp.predicate.accepts(None)
    },
    // x is equal to itself or, as a NaN, unordered. So cmp(x, x) is decided if both give one answer, or NaNs are ruled
    // out.
    #[rule(name = "same")]
    |x: Typed<Ieee>, y, Op(cmp)| {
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
    // For instance, float(x) < 2.5 is x <= 2.
    #[rule(name = "of_signed")]
    |SIToFP(x), Splat::<Float>(bound), Op(cmp)| compare_converted(x, SIGNED, cmp.predicate, bound),
    #[rule(name = "of_unsigned")]
    |UIToFP(x), Splat::<Float>(bound), Op(cmp)| compare_converted(x, UNSIGNED, cmp.predicate, bound),
];
