//! IEEE 754 arithmetic on the bits of floats, for any format, written on [`Int`] without a branch.
//!
//! Run on symbolic integers it yields a formula that can be bit-blasted. Each operation unpacks its operands into an
//! integer and a power of two, computes exactly or with a sticky bit, and rounds once. The special cases are selected
//! at the end.

mod layout;
mod round;
#[cfg(test)]
pub(super) mod tests;

use kirin_core::__prover::{FloatPrimitive, Primitive};
use kirin_core::{Int, Rounding, SIGNED, UNSIGNED};
pub use layout::Layout;
use layout::Unpacked;
use round::{Finite, rounds_up, shift_right_sticky};

use super::branchless::{Bit, equal, less, select};

fn is_zero(a: &Int) -> Bit {
    equal(a, &a.like(0))
}

/// The `count` bits from the place `lowest` up.
fn field(a: &Int, lowest: u32, count: u32) -> Int {
    a.shift_right_unsigned(lowest).resize(count, UNSIGNED)
}

/// `a` with `count` zeros below it.
fn padded(a: &Int, count: u32) -> Int {
    a.resize(a.width() + count, UNSIGNED).shift_left(count)
}

/// An unsigned `amount` as one by which integers of `width` bits can be shifted.
fn shift_amount(amount: &Int, width: u32) -> Int {
    let wide = amount.resize(amount.width().max(width), UNSIGNED);
    wide.lesser(&wide.like(width.into()), UNSIGNED).resize(width, UNSIGNED)
}

/// What [`FloatPrimitive::apply`] gives. A NaN that it makes is quiet, and takes its other bits from `payload`.
pub fn apply(primitive: FloatPrimitive, layout: Layout, operands: &[Int], payload: &Int) -> Int {
    let result_layout = if let FloatPrimitive::Convert(to, _) = primitive { to.into() } else { layout };
    // Exponents must hold any sum of two, and any count of bits.
    let widest = match primitive {
        FloatPrimitive::ToInt(width, _) | FloatPrimitive::FitsInt(width, _) => width.max(layout.width()),
        _ => operands[0].width().max(layout.width()).max(result_layout.width()),
    };
    let exponent_width = 3 + layout.exponent.max(result_layout.exponent).max(widest.ilog2() + 2);
    let float = |index: usize| layout.unpack(&operands[index], exponent_width);
    let outcome = match primitive {
        FloatPrimitive::Add => add(layout, &float(0), &float(1)),
        FloatPrimitive::Sub => add(layout, &float(0), &layout.unpack(&layout.negated(&operands[1]), exponent_width)),
        FloatPrimitive::Mul => multiply(layout, &float(0), &float(1)),
        FloatPrimitive::Div => divide(layout, &float(0), &float(1)),
        FloatPrimitive::Rem => remainder(layout, &float(0), &float(1)),
        FloatPrimitive::MulAdd => multiply_add(layout, &float(0), &float(1), &float(2)),
        FloatPrimitive::Round(rounding) => round_to_whole(layout, &float(0), rounding),
        FloatPrimitive::Convert(_, rounding) => {
            Outcome::like(&float(0), result_layout.round(&float(0).finite, rounding))
        }
        FloatPrimitive::Negate => return layout.negated(&operands[0]),
        FloatPrimitive::FromInt(is_signed) => return from_int(layout, &operands[0], is_signed, exponent_width),
        FloatPrimitive::ToInt(width, is_signed) => {
            let (fits, int) = to_int(&float(0), width, is_signed);
            return select(&fits, &int, &int.like(0));
        }
        FloatPrimitive::FitsInt(width, is_signed) => {
            let (fits, _) = to_int(&float(0), width, is_signed);
            return fits;
        }
        FloatPrimitive::IsNan => return float(0).is_nan,
        FloatPrimitive::IsInfinite => return float(0).is_infinite,
        FloatPrimitive::IsZero => return float(0).is_zero,
        FloatPrimitive::IsNormal => return float(0).is_normal,
        FloatPrimitive::IsNegative => return float(0).finite.sign,
        FloatPrimitive::Less => return is_less(&float(0), &float(1)),
        FloatPrimitive::Equal => return is_equal(&float(0), &float(1)),
    };
    let magnitude = select(&outcome.is_infinite, &result_layout.infinity(), &outcome.magnitude);
    let number = result_layout.pack(&outcome.sign, &magnitude);
    select(&outcome.is_nan, &(payload | result_layout.quiet_nan()), &number)
}

/// A result with its special cases, of which a NaN comes first.
struct Outcome {
    is_nan: Bit,
    is_infinite: Bit,
    sign: Bit,
    magnitude: Int,
}

impl Outcome {
    /// A result with the sign and the special cases of `operand`.
    fn like(operand: &Unpacked, magnitude: Int) -> Self {
        Self {
            is_nan: operand.is_nan.clone(),
            is_infinite: operand.is_infinite.clone(),
            sign: operand.finite.sign.clone(),
            magnitude,
        }
    }
}

/// `a + b`, for significands of one width, of which the larger exponent goes with the larger magnitude.
///
/// The smaller is aligned with three more bits. It loses any only if it is less than a quarter of the larger, and then
/// the sum needs at most one shift to the left, so those three decide the rounding.
fn sum(a: &Finite, b: &Finite) -> Finite {
    let has_lower_significand = equal(&a.exponent, &b.exponent) & less(&a.significand, &b.significand, UNSIGNED);
    let is_swapped = less(&a.exponent, &b.exponent, SIGNED) | has_lower_significand;
    let larger = Finite::select(&is_swapped, b, a);
    let smaller = Finite::select(&is_swapped, a, b);
    let widened = |significand: &Int| padded(significand, 3).resize(significand.width() + 4, UNSIGNED);
    let first = widened(&larger.significand);
    let second = shift_right_sticky(&widened(&smaller.significand), &(&larger.exponent - &smaller.exponent));
    let significand = select(&(&a.sign ^ &b.sign), &(&first - &second), &(&first + &second));
    // Only two negative zeros add up to one.
    let sign = select(&is_zero(&significand), &(&a.sign & &b.sign), &larger.sign);
    Finite { sign, significand, exponent: &larger.exponent - larger.exponent.like(3) }
}

/// The exact product.
fn product(a: &Finite, b: &Finite) -> Finite {
    let width = 2 * a.significand.width();
    Finite {
        sign: &a.sign ^ &b.sign,
        significand: a.significand.resize(width, UNSIGNED) * b.significand.resize(width, UNSIGNED),
        exponent: &a.exponent + &b.exponent,
    }
}

fn add(layout: Layout, a: &Unpacked, b: &Unpacked) -> Outcome {
    let sum = sum(&a.finite, &b.finite);
    let infinities_cancel = &a.is_infinite & &b.is_infinite & (&a.finite.sign ^ &b.finite.sign);
    Outcome {
        is_nan: &a.is_nan | &b.is_nan | infinities_cancel,
        is_infinite: &a.is_infinite | &b.is_infinite,
        magnitude: layout.round(&sum, Rounding::NearestEven),
        // An infinity is unpacked as a number above all others, so it has given its sign.
        sign: sum.sign,
    }
}

fn is_product_nan(a: &Unpacked, b: &Unpacked) -> Bit {
    &a.is_nan | &b.is_nan | (&a.is_infinite & &b.is_zero) | (&a.is_zero & &b.is_infinite)
}

fn multiply(layout: Layout, a: &Unpacked, b: &Unpacked) -> Outcome {
    let product = product(&a.finite, &b.finite);
    Outcome {
        is_nan: is_product_nan(a, b),
        is_infinite: &a.is_infinite | &b.is_infinite,
        magnitude: layout.round(&product, Rounding::NearestEven),
        sign: product.sign,
    }
}

fn multiply_add(layout: Layout, a: &Unpacked, b: &Unpacked, c: &Unpacked) -> Outcome {
    let product = product(&a.finite, &b.finite);
    let addend =
        Finite { significand: c.finite.significand.resize(2 * layout.precision, UNSIGNED), ..c.finite.clone() };
    // A zero must be the smaller of the two, whatever its exponent.
    let ordered = |term: &Finite| {
        let term = term.normalized();
        let lowest = Int::min_signed(term.exponent.width()).shift_right_signed(1);
        Finite { exponent: select(&is_zero(&term.significand), &lowest, &term.exponent), ..term }
    };
    let sum = sum(&ordered(&product), &ordered(&addend));
    let is_product_infinite = &a.is_infinite | &b.is_infinite;
    let infinities_cancel = &is_product_infinite & &c.is_infinite & (&product.sign ^ &addend.sign);
    Outcome {
        is_nan: is_product_nan(a, b) | &c.is_nan | infinities_cancel,
        sign: select(&is_product_infinite, &product.sign, &select(&c.is_infinite, &addend.sign, &sum.sign)),
        is_infinite: is_product_infinite | &c.is_infinite,
        magnitude: layout.round(&sum, Rounding::NearestEven),
    }
}

fn divide(layout: Layout, a: &Unpacked, b: &Unpacked) -> Outcome {
    let top = a.finite.normalized();
    let bottom = b.finite.normalized();
    // That many more bits give a quotient with a guard bit. The remainder is its sticky bit.
    let extra = layout.precision + 1;
    let dividend = padded(&top.significand, extra);
    let divisor = bottom.significand.resize(dividend.width(), UNSIGNED);
    let quotient = Primitive::Quotient(UNSIGNED).apply(&dividend, &divisor).resize(extra + 1, UNSIGNED);
    let is_inexact = !is_zero(&Primitive::Remainder(UNSIGNED).apply(&dividend, &divisor));
    let quotient = Finite {
        sign: &top.sign ^ &bottom.sign,
        significand: padded(&quotient, 1) | is_inexact.resize(extra + 2, UNSIGNED),
        exponent: &top.exponent - &bottom.exponent - top.exponent.like((extra + 1).into()),
    };
    let magnitude = layout.round(&quotient, Rounding::NearestEven);
    Outcome {
        is_nan: &a.is_nan | &b.is_nan | (&a.is_zero & &b.is_zero) | (&a.is_infinite & &b.is_infinite),
        is_infinite: &a.is_infinite | &b.is_zero,
        sign: quotient.sign,
        magnitude: select(&b.is_infinite, &magnitude.like(0), &magnitude),
    }
}

/// C's `fmod`, which is exact. It takes integers as wide as the whole range of exponents.
fn remainder(layout: Layout, a: &Unpacked, b: &Unpacked) -> Outcome {
    let width = layout.precision + (1 << layout.exponent);
    let distance = shift_amount(&(&a.finite.exponent - &b.finite.exponent), width);
    let dividend = a.finite.significand.resize(width, UNSIGNED) << distance;
    let rest = Primitive::Remainder(UNSIGNED).apply(&dividend, &b.finite.significand.resize(width, UNSIGNED));
    let rest = Finite { significand: rest.resize(layout.precision, UNSIGNED), ..b.finite.clone() };
    let is_whole_rest = less(&a.magnitude, &b.magnitude, UNSIGNED);
    Outcome {
        is_nan: &a.is_nan | &b.is_nan | &a.is_infinite | &b.is_zero,
        is_infinite: false.into(),
        sign: a.finite.sign.clone(),
        magnitude: select(&is_whole_rest, &a.magnitude, &layout.round(&rest, Rounding::NearestEven)),
    }
}

fn round_to_whole(layout: Layout, a: &Unpacked, rounding: Rounding) -> Outcome {
    let Finite { sign, significand, exponent } = &a.finite;
    let shifted = shift_right_sticky(&padded(significand, 2), &-exponent);
    let truncated = field(&shifted, 2, layout.precision);
    let goes_up = rounds_up(rounding, sign, &shifted);
    let whole = Finite {
        sign: sign.clone(),
        significand: truncated + goes_up.resize(layout.precision, UNSIGNED),
        exponent: exponent.like(0),
    };
    let has_fraction = less(exponent, &exponent.like(0), SIGNED);
    Outcome::like(a, select(&has_fraction, &layout.round(&whole, Rounding::NearestEven), &a.magnitude))
}

fn from_int(layout: Layout, int: &Int, is_signed: bool, exponent_width: u32) -> Int {
    let sign = less(int, &int.like(0), is_signed);
    let exact = Finite { significand: select(&sign, &-int, int), sign, exponent: Int::zero(exponent_width) };
    layout.pack(&exact.sign, &layout.round(&exact, Rounding::NearestEven))
}

/// Whether its whole part fits `width` bits, and that part.
fn to_int(a: &Unpacked, width: u32, is_signed: bool) -> (Bit, Int) {
    let Finite { sign, significand, exponent } = &a.finite;
    let wide = significand.resize(significand.width() + width + 1, UNSIGNED);
    let magnitude = select(
        &less(exponent, &exponent.like(0), SIGNED),
        &(&wide >> shift_amount(&-exponent, wide.width())),
        &(&wide << shift_amount(exponent, wide.width())),
    );
    let exact = select(sign, &-&magnitude, &magnitude);
    let int = exact.resize(width, UNSIGNED);
    let is_huge = &a.is_nan | &a.is_infinite | less(&exponent.like(width.into()), exponent, SIGNED);
    (!is_huge & equal(&int.resize(exact.width(), is_signed), &exact), int)
}

fn is_less(a: &Unpacked, b: &Unpacked) -> Bit {
    let by_magnitude = select(
        &a.finite.sign,
        &less(&b.magnitude, &a.magnitude, UNSIGNED),
        &less(&a.magnitude, &b.magnitude, UNSIGNED),
    );
    let by_sign = &a.finite.sign & !(&a.is_zero & &b.is_zero);
    !(&a.is_nan | &b.is_nan) & select(&(&a.finite.sign ^ &b.finite.sign), &by_sign, &by_magnitude)
}

fn is_equal(a: &Unpacked, b: &Unpacked) -> Bit {
    let are_signs_equal = !(&a.finite.sign ^ &b.finite.sign);
    !(&a.is_nan | &b.is_nan) & equal(&a.magnitude, &b.magnitude) & (are_signs_equal | &a.is_zero)
}
