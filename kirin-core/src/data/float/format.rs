//! The formats of floats, and the directions of rounding.

use rustc_apfloat::Round;

/// A float type that has arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
// A `Datum` keeps its tag in here, and one that is narrower than a word stalls each copy.
#[repr(u64)]
pub enum FloatFormat {
    /// Half precision.
    F16,
    /// The top half of an `f32`.
    BF16,
    /// Single precision.
    F32,
    /// Double precision.
    F64,
    /// The x87's extended precision.
    F80,
    /// Quadruple precision.
    F128,
}

impl FloatFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::F16, Self::BF16, Self::F32, Self::F64, Self::F80, Self::F128];

    /// The number of bits.
    pub fn width(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
            Self::F80 => 80,
            Self::F128 => 128,
        }
    }

    /// The number of significant bits, the leading one included.
    pub fn precision(self) -> u32 {
        match self {
            Self::F16 => 11,
            Self::BF16 => 8,
            Self::F32 => 24,
            Self::F64 => 53,
            Self::F80 => 64,
            Self::F128 => 113,
        }
    }

    /// The type's name in text.
    pub fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::F80 => "f80",
            Self::F128 => "f128",
        }
    }
}

/// The direction in which an inexact result is rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// To the nearest, a tie to the even one.
    #[default]
    NearestEven,
    /// Towards negative infinity.
    Downward,
    /// Towards positive infinity.
    Upward,
    /// Towards zero.
    TowardZero,
    /// To the nearest, a tie away from zero.
    NearestAway,
}

impl Rounding {
    pub(super) fn mode(self) -> Round {
        match self {
            Self::NearestEven => Round::NearestTiesToEven,
            Self::Downward => Round::TowardNegative,
            Self::Upward => Round::TowardPositive,
            Self::TowardZero => Round::TowardZero,
            Self::NearestAway => Round::NearestTiesToAway,
        }
    }
}
