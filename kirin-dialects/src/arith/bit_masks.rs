//! For each integer statement, the two masks that demanded-bits simplification compares.
//!
//! A statement on `x` can be replaced by `x` if no bit that it has [`changed`] is [`needed`] by its users. The analysis
//! of a whole function, in `demands.rs`, and the rules that look at one user, in `algebra/demand.rs`, both take their
//! masks from here.

/// The bits of the operand `x` on which the `wanted` bits of a result depend.
pub mod needed {
    use kirin_fold::prelude::*;

    /// `x & y`: a known zero of `y` hides that bit.
    pub fn by_and(wanted: &Int, y: KnownBits) -> Int {
        wanted & y.maybe_ones()
    }

    /// `x | y`: a known one of `y` hides that bit.
    pub fn by_or(wanted: &Int, y: KnownBits) -> Int {
        wanted & y.maybe_zeros()
    }

    /// `x + y` and `x - y`: a carry comes from any lower bit.
    pub fn by_add(wanted: &Int) -> Int {
        wanted.filled_down()
    }

    /// `x * y`: as for a sum, but the `trailing_zeros` of `y` shift that many top bits out.
    pub fn by_mul(wanted: &Int, trailing_zeros: u32) -> Int {
        by_add(wanted).shift_right_unsigned(trailing_zeros)
    }

    /// `x << amount`.
    pub fn by_shl(wanted: &Int, amount: &Int) -> Int {
        wanted >> amount
    }

    /// `x >>u amount`; and `x >>s amount`, apart from the copies of the sign.
    pub fn by_shr(wanted: &Int, amount: &Int) -> Int {
        wanted << amount
    }

    /// `x >>s amount`.
    pub fn by_signed_shr(wanted: &Int, amount: &Int) -> Int {
        let moved = by_shr(wanted, amount);
        let wants_sign_copies = &moved >> amount != *wanted;
        if wants_sign_copies { with_sign(moved) } else { moved }
    }

    /// `trunc(x)` and `zext(x)`, where `x` has `width` bits.
    pub fn by_resize(wanted: &Int, width: u32) -> Int {
        wanted.resize(width, UNSIGNED)
    }

    /// `sext(x)`, where `x` has `width` bits.
    pub fn by_sign_extension(wanted: &Int, width: u32) -> Int {
        let low = by_resize(wanted, width);
        let wants_sign_copies = low.resize(wanted.width(), UNSIGNED) != *wanted;
        if wants_sign_copies { with_sign(low) } else { low }
    }

    fn with_sign(mask: Int) -> Int {
        Int::min_signed(mask.width()) | mask
    }
}

/// The bits in which a result may differ from the operand `x`.
pub mod changed {
    use kirin_fold::prelude::*;

    /// `x & y` clears the ones of `x` that `y` lacks.
    pub fn by_and(x: KnownBits, y: KnownBits) -> Int {
        x.maybe_ones() & y.maybe_zeros()
    }

    /// `x | y` sets the ones of `y` that `x` lacks.
    pub fn by_or(x: KnownBits, y: KnownBits) -> Int {
        x.maybe_zeros() & y.maybe_ones()
    }

    /// `x ^ y` flips the ones of `y`.
    pub fn by_xor(y: KnownBits) -> Int {
        y.maybe_ones()
    }

    /// `x + y` and `x - y`: a carry can reach every bit above the lowest one of `y`.
    pub fn by_add(y: KnownBits) -> Int {
        y.maybe_ones().filled_up()
    }

    /// `y - x`, whose lowest bit is that of `x ^ y`.
    pub fn by_sub_from(y: KnownBits, width: u32) -> Int {
        by_xor(y) | all_but_lowest(width)
    }

    /// `x * y`, which is `x + x * (y - 1)`.
    pub fn by_mul(y: KnownBits, width: u32) -> Int {
        by_add(y - KnownBits::from(Int::new(width, 1)))
    }

    /// `x * x`, which is odd exactly if `x` is.
    pub fn by_square(width: u32) -> Int {
        all_but_lowest(width)
    }

    /// `x` truncated to `narrow` bits, and extended again to `wide` ones.
    pub fn by_round_trip(narrow: u32, wide: u32) -> Int {
        !Int::ones(narrow).resize(wide, UNSIGNED)
    }

    fn all_but_lowest(width: u32) -> Int {
        Int::new(width, -2)
    }
}
