//! `int` and `float`: their arithmetic, and the conversions to them.

pub(super) mod convert;
pub(super) mod float;
pub(super) mod integer;

/// What `divmod` gives: the quotient is rounded down, so the remainder has the sign of the divisor.
pub(super) struct DivMod<T> {
    pub quotient: T,
    pub remainder: T,
}
