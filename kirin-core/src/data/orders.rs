//! Comparison predicates, as sets of orderings.

use std::ops::{BitAnd, BitOr, Not};

/// A set of the orderings less, equal and greater: a comparison predicate, or what is known about two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orders {
    /// It may be less.
    pub less: bool,
    /// It may be equal.
    pub equal: bool,
    /// It may be greater.
    pub greater: bool,
}

impl Orders {
    /// `<`
    pub const LESS: Self = Self { less: true, equal: false, greater: false };
    /// `==`
    pub const EQUAL: Self = Self { less: false, equal: true, greater: false };
    /// `>`
    pub const GREATER: Self = Self::LESS.swapped();
    /// `<=`
    pub const AT_MOST: Self = Self { equal: true, ..Self::LESS };
    /// `>=`
    pub const AT_LEAST: Self = Self::AT_MOST.swapped();
    /// `!=`
    pub const DIFFERENT: Self = Self { greater: true, ..Self::LESS };

    /// The same predicate with its operands swapped.
    #[must_use]
    pub const fn swapped(self) -> Self {
        Self { less: self.greater, equal: self.equal, greater: self.less }
    }

    /// Whether a test for these orders holds, if it gives one answer on all that are `possible`.
    pub fn decided_by(self, possible: Self) -> Option<bool> {
        if possible.is_within(!self) {
            Some(false)
        } else if possible.is_within(self) {
            Some(true)
        } else {
            None
        }
    }

    /// Whether `other` has each of these.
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
