//! Refinement: whether one value may take the place of another.
//!
//! Poison is refined by anything, and any other value only by itself; vectors and tensors are compared lane by lane.
//! This is the one definition. [`Datum::refines`], the rule checker, the prover and translation validation all
//! apply it.

use super::float::primitive::FloatPrimitive;
use super::int::primitive::Primitive;
use super::{Datum, Float, Int};

/// When one NaN refines another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NanEquality {
    /// Only if the sign and the payload are the same. Statements that only move bits are held to this.
    Bitwise,
    /// Always, since arithmetic leaves the sign and the payload open.
    AnyPayload,
}

/// A truth value: a `bool`, or an integer of one bit, which may be symbolic.
pub trait Truth: From<bool> {
    /// Whether two integers of one width are equal.
    fn are_equal(a: &Int, b: &Int) -> Self;

    /// Whether two floats of one format have the same bits, or are both NaNs.
    fn are_equal_or_nans(a: Float, b: Float) -> Self;
}

/// On symbolic integers, execution branches.
impl Truth for bool {
    #[inline]
    fn are_equal(a: &Int, b: &Int) -> Self {
        a == b
    }

    fn are_equal_or_nans(a: Float, b: Float) -> Self {
        a == b || (a.is_nan() && b.is_nan())
    }
}

/// On symbolic integers, this builds a term and does not branch.
impl Truth for Int {
    fn are_equal(a: &Int, b: &Int) -> Self {
        Primitive::Equal.apply(a, b)
    }

    fn are_equal_or_nans(a: Float, b: Float) -> Self {
        Self::are_equal(&a.bits(), &b.bits()) | (FloatPrimitive::IsNan.on(&[a]) & FloatPrimitive::IsNan.on(&[b]))
    }
}

/// Whether the lane `new` may take the place of the lane `old`.
#[inline]
pub fn lane_refines<T: Truth>(new: &Datum, old: &Datum, nans: NanEquality) -> T {
    match (old, new) {
        (Datum::Poison, _) => true.into(),
        (Datum::Int(old), Datum::Int(new)) if old.width() == new.width() => T::are_equal(old, new),
        (Datum::Float(old), Datum::Float(new)) if old.format() == new.format() => match nans {
            NanEquality::Bitwise => T::are_equal(&old.bits(), &new.bits()),
            NanEquality::AnyPayload => T::are_equal_or_nans(*old, *new),
        },
        _ => (old == new).into(),
    }
}

/// How many lanes it takes to compare two values, of which either may be a splat. `None` if their shapes differ.
pub fn common_lanes(a: &Datum, b: &Datum) -> Option<usize> {
    match (a.shape(), b.shape()) {
        (Some(first), Some(second)) if first != second => None,
        (Some(_), _) => Some(a.lanes().len()),
        (None, _) => Some(b.lanes().len()),
    }
}
