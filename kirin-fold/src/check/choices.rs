//! The decisions from which an input is built: every sequence of them in turn, or random ones.

/// SplitMix64. It is written out so that a seed means the same inputs for ever, and a user compiles no more.
#[derive(Clone)]
pub(super) struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number below `count`, or 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Draws a number even if there are no `items`.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

pub(super) struct Decision {
    taken: usize,
    count: usize,
}

pub(super) enum Choices {
    /// Every sequence in turn, depth first.
    All {
        /// The decisions of the current sequence.
        path: Vec<Decision>,
        /// How many of them have been replayed.
        position: usize,
    },
    Random(Random),
    /// The prover makes them, along with its branches.
    Symbolic,
}

impl Choices {
    pub fn all() -> Self {
        Self::All { path: Vec::new(), position: 0 }
    }

    /// One of `count` options.
    pub fn below(&mut self, count: usize) -> usize {
        match self {
            _ if count <= 1 => 0,
            Self::Random(random) => random.below(count),
            Self::Symbolic => kirin_core::__prover::trace::choose(count),
            Self::All { path, position } => {
                if *position == path.len() {
                    path.push(Decision { taken: 0, count });
                }
                *position += 1;
                path[*position - 1].taken
            }
        }
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn random(&mut self) -> Option<&mut Random> {
        if let Self::Random(random) = self { Some(random) } else { None }
    }

    /// Goes on to the next sequence, like an odometer. False once all have been taken.
    pub fn advance(&mut self) -> bool {
        let Self::All { path, position } = self else { return true };
        *position = 0;
        while let Some(Decision { taken, count }) = path.pop() {
            if taken + 1 < count {
                path.push(Decision { taken: taken + 1, count });
                return true;
            }
        }
        false
    }
}
