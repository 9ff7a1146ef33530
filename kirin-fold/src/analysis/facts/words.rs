//! The integers of a fact, kept so that the fact is `Copy`.

use kirin_core::__prover::trace;
use kirin_core::{Int, Type};

/// Facts know nothing of wider integers.
const WIDEST: u32 = 128;

#[derive(Clone, Copy, Eq)]
pub(super) struct Words<const N: usize> {
    /// The low and the high half of each integer; or the number of its term, in a proof.
    halves: [[u64; 2]; N],
    pub width: u32,
    /// A bit for each integer that is a term.
    traced: u8,
    /// False for other types and wider integers, of which nothing is kept.
    pub is_tracked: bool,
}

impl<const N: usize> Words<N> {
    #[inline]
    pub fn zeros(width: u32) -> Self {
        Self { halves: [[0; 2]; N], width, traced: 0, is_tracked: width <= WIDEST }
    }

    #[inline]
    pub fn for_type(ty: &Type) -> Self {
        ty.int_width().map_or(Self { is_tracked: false, ..Self::zeros(64) }, Self::zeros)
    }

    /// Zeros for the same type.
    #[inline]
    pub fn blank<const M: usize>(&self) -> Words<M> {
        Words { is_tracked: self.is_tracked, ..Words::zeros(self.width) }
    }

    /// Other integers for the same type.
    #[inline]
    pub fn with(self, ints: [Int; N]) -> Self {
        let mut words = Self { traced: 0, ..self };
        for (index, int) in ints.iter().enumerate().filter(|_| self.is_tracked) {
            match trace::word_of(int) {
                Some((_, bits)) => words.halves[index] = [bits, 0],
                None => words.set_other(index, int),
            }
        }
        words
    }

    #[cold]
    #[inline(never)]
    fn set_other(&mut self, index: usize, int: &Int) {
        let term = trace::term_of(int);
        let bits = term.map_or_else(|| int.to_u128().unwrap_or_default(), u128::from);
        self.halves[index] = [bits as u64, (bits >> 64) as u64];
        self.traced |= u8::from(term.is_some()) << index;
    }

    #[inline]
    pub fn get(&self, index: usize) -> Int {
        let [low, high] = self.halves[index];
        match self.traced >> index & 1 {
            0 => Int::from_bits(self.width, u128::from(high) << 64 | u128::from(low)),
            _ => trace::traced(self.width, low),
        }
    }
}

impl<const N: usize> PartialEq for Words<N> {
    fn eq(&self, other: &Self) -> bool {
        let have_same_numbers = || match self.traced | other.traced {
            0 => self.halves == other.halves,
            // One question for the prover, not one for each integer.
            _ => (0..N).fold(Int::zero(self.width), |all, index| all | (self.get(index) ^ other.get(index))).is_zero(),
        };
        (self.width, self.is_tracked) == (other.width, other.is_tracked) && have_same_numbers()
    }
}

impl<const N: usize> std::hash::Hash for Words<N> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (0..N).for_each(|index| self.get(index).hash(state));
    }
}
