//! Sets of the three ways in which two numbers can stand to each other.

use std::ops::{BitAnd, BitOr, Not};

/// A set of the three ways in which one number can stand to another.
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

    /// The same, seen from the other number.
    #[must_use]
    pub const fn swapped(self) -> Self {
        Self { less: self.greater, equal: self.equal, greater: self.less }
    }

    /// Whether a test for these orders holds, if it gives one answer on all that are `possible`.
    pub fn decided_by(self, possible: Self) -> Option<bool> {
        let never = possible.is_within(!self);
        (never || possible.is_within(self)).then_some(!never)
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
