//! Where a format keeps the parts of a float.

use kirin_core::{FloatFormat, Int, UNSIGNED};

use super::round::Finite;
use super::{Bit, equal, field, is_zero, padded, select};

/// A binary format with IEEE's infinities, NaNs and subnormals.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The number of bits of the exponent.
    pub exponent: u32,
    /// The number of significant bits, the leading one included.
    pub precision: u32,
    /// Whether the leading bit is stored, as the x87 does.
    pub stores_leading_bit: bool,
}

impl From<FloatFormat> for Layout {
    fn from(format: FloatFormat) -> Self {
        let stores_leading_bit = format == FloatFormat::F80;
        let precision = format.precision();
        Self { exponent: format.width() - precision - u32::from(stores_leading_bit), precision, stores_leading_bit }
    }
}

pub(super) struct Unpacked {
    pub is_nan: Bit,
    pub is_infinite: Bit,
    pub is_zero: Bit,
    pub is_normal: Bit,
    /// Its value. An infinity is the power of two above all finite numbers.
    pub finite: Finite,
    /// The biased exponent above the fraction, without a leading bit. Larger numbers have larger ones.
    pub magnitude: Int,
}

impl Layout {
    pub(super) fn width(self) -> u32 {
        self.exponent + self.precision + u32::from(self.stores_leading_bit)
    }

    pub(super) fn bias(self) -> i128 {
        (1 << (self.exponent - 1)) - 1
    }

    /// The magnitude of an infinity.
    pub(super) fn infinity(self) -> Int {
        padded(&Int::ones(self.exponent), self.precision - 1)
    }

    /// The bits that every quiet NaN has set.
    pub(super) fn quiet_nan(self) -> Int {
        let infinity = self.infinity();
        self.pack(&false.into(), &(&infinity | infinity.like(1).shift_left(self.precision - 2)))
    }

    pub(super) fn negated(self, bits: &Int) -> Int {
        bits ^ Int::min_signed(self.width())
    }

    pub(super) fn unpack(self, bits: &Int, exponent_width: u32) -> Unpacked {
        let fraction_width = self.precision - 1;
        let fraction = field(bits, 0, fraction_width);
        let mut biased = field(bits, self.width() - 1 - self.exponent, self.exponent);
        let mut is_invalid = Bit::from(false);
        if self.stores_leading_bit {
            // Without that bit, only the lowest exponent is a number. With it, that one counts as the next.
            let stored = field(bits, fraction_width, 1);
            is_invalid = !&stored & !is_zero(&biased);
            biased = &biased | (stored & is_zero(&biased)).resize(self.exponent, UNSIGNED);
        }
        let is_lowest = is_zero(&biased);
        let is_highest = equal(&biased, &biased.like(-1));
        let leading_bit = padded(&!&is_lowest, fraction_width);
        // The subnormals have the exponent of the smallest normal numbers.
        let exponent = select(&is_lowest, &biased.like(1), &biased).resize(exponent_width, UNSIGNED);
        Unpacked {
            is_nan: (&is_highest & !is_zero(&fraction)) | &is_invalid,
            is_infinite: &is_highest & is_zero(&fraction) & !&is_invalid,
            is_zero: &is_lowest & is_zero(&fraction),
            is_normal: !(is_lowest | is_highest | is_invalid),
            finite: Finite {
                sign: field(bits, self.width() - 1, 1),
                significand: leading_bit | fraction.resize(self.precision, UNSIGNED),
                exponent: &exponent - exponent.like(self.bias() + i128::from(fraction_width)),
            },
            magnitude: padded(&biased, fraction_width) | fraction.resize(self.exponent + fraction_width, UNSIGNED),
        }
    }

    pub(super) fn pack(self, sign: &Bit, magnitude: &Int) -> Int {
        let width = self.width();
        let sign = padded(sign, width - 1);
        if !self.stores_leading_bit {
            return sign | magnitude.resize(width, UNSIGNED);
        }
        let fraction_width = self.precision - 1;
        let biased = field(magnitude, fraction_width, self.exponent);
        let leading_bit = padded(&!is_zero(&biased), fraction_width);
        let fraction = field(magnitude, 0, fraction_width);
        let parts = [padded(&biased, self.precision), leading_bit, fraction];
        parts.iter().fold(sign, |bits, part| bits | part.resize(width, UNSIGNED))
    }
}
