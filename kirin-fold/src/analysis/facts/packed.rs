//! How the integers of a fact are stored, so that the fact is `Copy`.

use std::hash::{Hash, Hasher};

use kirin_core::__prover::trace;
use kirin_core::{Int, Type};

use super::number::{Bits, General, Number, out_of_line};

/// Facts know nothing of wider integers.
const WIDEST: u32 = 128;

/// The width of the integer type `ty`, if facts follow it.
#[inline]
pub(super) fn tracked_width(ty: &Type) -> Option<u32> {
    ty.int_width().filter(|&width| width <= WIDEST)
}

/// `N` integers of one width.
#[derive(Clone, Copy, Eq)]
pub(super) struct Packed<const N: usize> {
    low: [u64; N],
    high: [u64; N],
    pub width: u32,
    /// A bit for each integer that is a term of a proof.
    terms: u8,
    /// False for other types and wider integers, of which only the width is kept.
    pub is_tracked: bool,
    /// Whether `low` is all there is to the integers.
    pub fits_words: bool,
}

impl<const N: usize> Packed<N> {
    #[inline(always)]
    pub fn new<B: Bits>(numbers: [Number<B>; N]) -> Self {
        let width = numbers[0].width;
        debug_assert!(width <= WIDEST);
        let mut packed = Self { is_tracked: true, ..Self::untracked(width) };
        for (index, number) in numbers.iter().enumerate() {
            let bits = number.bits.to_general();
            packed.low[index] = bits.low;
            packed.high[index] = bits.high;
            packed.terms |= u8::from(bits.is_term) << index;
        }
        packed.fits_words = width <= 64 && packed.terms == 0;
        packed
    }

    /// Packs integers of any width.
    #[cold]
    pub fn of_ints(ints: [&Int; N]) -> Self {
        let width = ints[0].width();
        if width > WIDEST {
            return Self::untracked(width);
        }
        Self::new(ints.map(|int| Number { bits: General::of(int), width }))
    }

    #[inline(always)]
    pub fn untracked(width: u32) -> Self {
        Self { low: [0; N], high: [0; N], width, terms: 0, is_tracked: false, fits_words: false }
    }

    /// For a type without a [`tracked_width`]. One that is no integer counts as 64 bits.
    #[inline]
    pub fn of_untracked_type(ty: &Type) -> Self {
        Self::untracked(ty.int_width().unwrap_or(64))
    }

    /// Whether both can be computed with as machine words.
    ///
    /// # Panics
    ///
    /// If the widths differ.
    #[inline(always)]
    pub fn fits_words_with(&self, other: &Self) -> bool {
        assert!(self.width == other.width, "the two facts differ in width");
        self.fits_words && other.fits_words
    }

    #[inline(always)]
    pub fn number<B: Bits>(&self, index: usize) -> Number<B> {
        let bits = General { low: self.low[index], high: self.high[index], is_term: self.terms >> index & 1 == 1 };
        Number { bits: B::from_general(bits), width: self.width }
    }

    #[inline]
    pub fn int(&self, index: usize) -> Int {
        if self.fits_words { trace::from_word(self.width, self.low[index]) } else { self.general_int(index) }
    }

    #[cold]
    #[inline(never)]
    fn general_int(&self, index: usize) -> Int {
        self.number::<General>(index).bits.to_int(self.width)
    }
}

/// `int` as a machine word, if it is one.
#[inline(always)]
pub(super) fn word_of(int: &Int) -> Option<Number<u64>> {
    let (width, bits) = trace::word_of(int)?;
    Some(Number { bits, width })
}

impl<const N: usize> PartialEq for Packed<N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if self.width != other.width || self.is_tracked != other.is_tracked {
            return false;
        }
        if self.terms | other.terms == 0 {
            return self.low == other.low && self.high == other.high;
        }
        // One question for the prover, not one for each integer.
        out_of_line(|| {
            let mut difference = Number::<General>::new(self.width, 0);
            for index in 0..N {
                difference = difference | (self.number(index) ^ other.number(index));
            }
            difference.is_zero()
        })
    }
}

impl<const N: usize> Hash for Packed<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for index in 0..N {
            self.int(index).hash(state);
        }
    }
}

/// Evaluates `$body`, an operation that keeps the type, on unpacked facts. Of an untracked type it can tell
/// nothing new.
macro_rules! compute {
    (|$a:ident = $first:ident| $body:expr) => {
        if $first.0.is_tracked {
            with_bits!($first.0.fits_words, |B| {
                let $a = $first.unpack::<B>();
                Self::pack($body)
            })
        } else {
            Self(Packed::untracked($first.0.width))
        }
    };
    (|$a:ident = $first:ident, $b:ident = $second:ident| $body:expr) => {
        if $first.0.is_tracked && $second.0.is_tracked {
            with_bits!($first.0.fits_words_with(&$second.0), |B| {
                let $a = $first.unpack::<B>();
                let $b = $second.unpack::<B>();
                Self::pack($body)
            })
        } else {
            Self(Packed::untracked($first.0.width))
        }
    };
}

pub(super) use compute;
