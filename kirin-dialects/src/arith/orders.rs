//! Sets of the three ways in which two numbers can stand to each other.

use std::ops::{BitAnd, BitOr, Not};

use kirin_fold::IntRange;

use super::IntPredicate::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub struct Orders {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
}

impl Orders {
    pub const LESS: Self = Self { less: true, equal: false, greater: false };
    pub const EQUAL: Self = Self { less: false, equal: true, greater: false };
    pub const GREATER: Self = Self::LESS.swapped();
    pub const AT_MOST: Self = Self { equal: true, ..Self::LESS };
    pub const AT_LEAST: Self = Self::AT_MOST.swapped();
    pub const DIFFERENT: Self = Self { greater: true, ..Self::LESS };

    /// How a value of range `a` can stand to one of range `b`.
    pub fn between(a: IntRange, b: IntRange, is_signed: bool) -> Self {
        let (low, high) = ((a.least(is_signed), b.most(is_signed)), (b.least(is_signed), a.most(is_signed)));
        let (less, greater) = (low.0.is_less(&low.1, is_signed), high.0.is_less(&high.1, is_signed));
        Self { less, equal: (less || low.0 == low.1) && (greater || high.0 == high.1), greater }
    }

    /// The same, seen from the other number.
    pub const fn swapped(self) -> Self {
        Self { less: self.greater, equal: self.equal, greater: self.less }
    }

    /// The predicate that holds of just these orders, unless they are all or none.
    pub fn predicate(self, is_signed: bool) -> Option<IntPredicate> {
        let predicates = if is_signed { [Slt, Eq, Sle, Sgt, Ne, Sge] } else { [Ult, Eq, Ule, Ugt, Ne, Uge] };
        predicates.into_iter().find(|predicate| predicate.orders() == self)
    }

    pub fn is_within(self, other: Self) -> bool {
        self & other == self
    }
}

impl Not for Orders {
    type Output = Self;

    fn not(self) -> Self {
        Self { less: !self.less, equal: !self.equal, greater: !self.greater }
    }
}

impl BitAnd for Orders {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { less: self.less && other.less, equal: self.equal && other.equal, greater: self.greater && other.greater }
    }
}

impl BitOr for Orders {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}
