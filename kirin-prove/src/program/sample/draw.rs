//! Draws the values of samples.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use kirin_core::__prover::TypeInternals;
use kirin_core::{Constant, Datum, Float, Type};
pub use kirin_fold::__prover::Sampler;

use crate::program::budget::{Budget, Stuck, cost_of_lane};
use crate::program::function::Versions;

/// A vector or tensor with more lanes is drawn as a splat.
const MOST_LANES: u64 = 1024;
const MOST_CONSTANTS: usize = 64;

/// Numbers that depend on a key alone, so that both versions draw the same for an input, whatever else they have drawn.
pub struct Random(u64);

impl Random {
    pub fn new(key: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(key))
    }

    pub fn next(&mut self) -> u64 {
        *self = Self::new(self.0);
        self.0
    }

    /// A number below `count`, or 0.
    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }
}

/// What sort of values one sample has.
#[derive(Clone, Copy)]
pub struct Style {
    /// Of eight numbers, how many are small.
    small_in_eight: usize,
    has_poison: bool,
    /// The size of every dynamic dimension, if they are all the same, as many functions need them to be.
    size: Option<u64>,
    /// Whether buffers may overlap.
    pub has_aliases: bool,
    /// Whether the outside writes memory: public globals before the call, and all that it has seen at each event.
    pub has_interference: bool,
    /// Whether a statement with several allowed results gives another than the first.
    pub has_other_picks: bool,
}

impl Style {
    /// Nothing happens that is not asked for.
    pub const QUIET: Self = Self {
        small_in_eight: 8,
        has_poison: false,
        size: None,
        has_aliases: false,
        has_interference: false,
        has_other_picks: false,
    };

    pub fn new(seed: u64, prefers_small: bool) -> Self {
        let mut random = Random::new(seed);
        let shares = if prefers_small { [8, 8, 7, 5] } else { [0, 8, 3, 0] };
        Self {
            small_in_eight: shares[seed as usize % 4],
            has_poison: seed % 4 == 3,
            size: if random.one_in(2) { Some(1 + random.below(4) as u64) } else { None },
            has_aliases: random.one_in(2),
            has_interference: random.one_in(2),
            has_other_picks: random.one_in(4),
        }
    }

    /// The same with every dynamic dimension of this size.
    pub fn with_size(self, size: u64) -> Self {
        Self { size: Some(size), ..self }
    }

    /// A size, stride or offset.
    pub fn extent(&self, random: &mut Random) -> u64 {
        match self.size {
            Some(size) => size,
            None if random.one_in(16) => 0,
            None => 1 + random.below(4) as u64,
        }
    }

    /// A number that may well be a valid index or count.
    fn small_number(&self, random: &mut Random) -> u64 {
        match self.size {
            Some(size) if random.one_in(3) => size,
            Some(size) => random.below(size as usize) as u64,
            None if random.one_in(3) => random.below(13) as u64,
            None => random.below(4) as u64,
        }
    }
}

/// Where the values for one function come from.
pub struct Source<'a> {
    /// Gives edge values and random ones.
    sampler: &'a mut Sampler,
    /// Those of both versions. A function often treats the numbers around one of them specially.
    constants: Vec<Constant>,
    /// Whether a run has depended on its sample.
    pub is_used: bool,
}

impl<'a> Source<'a> {
    pub fn new(sampler: &'a mut Sampler, versions: Versions<'_, '_>) -> Self {
        let mut constants = Vec::new();
        for stmt in versions.old.stmt.walk().chain(versions.new.stmt.walk()) {
            if let Some(constant) = stmt.results().next().and_then(|result| stmt.ir().constant(result))
                && constant.ty().bit_width().is_some()
                && constant.datum().to_bits().is_some()
                && constants.len() < MOST_CONSTANTS
                && !constants.contains(constant)
            {
                constants.push(constant.clone());
            }
        }
        Self { sampler, constants, is_used: false }
    }

    /// A size past the usual ones. A buffer may need one for its constant indices to be in bounds.
    pub fn large_size(&self, random: &mut Random) -> u64 {
        let indices = self.constants.iter().filter(|constant| constant.ty().is_index());
        let largest = indices.filter_map(|index| u16::try_from(index.datum().as_i64()?).ok()).max();
        match largest {
            Some(largest) if random.one_in(2) => u64::from(largest) + 1,
            _ => [5, 6, 8, 12, 16][random.below(5)],
        }
    }

    /// Forgets the values that were drawn. Later ones are often related to them.
    pub fn restart(&mut self, random: &mut Random) {
        self.is_used = true;
        self.sampler.restart(random.next());
    }

    /// A value that is no buffer. `None` if the type has no samples.
    pub fn value(
        &mut self,
        ty: &Type,
        style: &Style,
        may_be_poison: bool,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Datum>, Stuck> {
        let is_small = random.below(8) < style.small_in_eight;
        let mut listed = ty.listed_values();
        if !listed.is_empty() {
            budget.spend(listed.len() as u64)?;
            let count = if is_small { listed.len().min(5) } else { listed.len() };
            return Ok(Some(listed.swap_remove(random.below(count))));
        }
        if is_small && let Some(number) = number_of_type(ty, style.small_number(random) as i128) {
            return Ok(Some(number));
        }
        if random.one_in(4)
            && let Some(near) = self.near_a_constant(ty, random)
        {
            return Ok(Some(near));
        }
        let (drawn_type, lanes) = match ty.lane_count() {
            Some(lanes) if lanes <= MOST_LANES => (ty, lanes),
            _ => (ty.element(), 1),
        };
        budget.spend(lanes * cost_of_lane(ty))?;
        Ok(self.sampler.value(drawn_type, style.has_poison && may_be_poison))
    }

    /// What a cell of a buffer holds. Mostly the cells differ, so that a wrong address shows.
    pub fn cell(
        &mut self,
        ty: &Type,
        style: &Style,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Datum>, Stuck> {
        budget.spend(cost_of_lane(ty))?;
        if style.small_in_eight > 0 && !style.has_poison && ty.listed_values().is_empty() {
            // Cells that hold indices must be valid ones.
            let number =
                if ty.is_index() { style.small_number(random) as i128 } else { random.below(120) as i128 - 20 };
            if let Some(number) = number_of_type(ty, number) {
                return Ok(Some(number));
            }
        }
        self.value(ty, style, true, random, budget)
    }

    fn near_a_constant(&self, ty: &Type, random: &mut Random) -> Option<Datum> {
        let fitting: Vec<&Constant> = self.constants.iter().filter(|constant| constant.ty() == ty).collect();
        let step = [0, 0, 1, -1][random.below(4)];
        Some(match fitting.get(random.below(fitting.len()))?.datum() {
            Datum::Int(int) => (int + int.like(step)).into(),
            Datum::Float(float) if step != 0 => (*float + Float::new(float.format(), step as f64)).into(),
            other => other.clone(),
        })
    }
}

fn number_of_type(ty: &Type, number: i128) -> Option<Datum> {
    if ty.is_shaped() {
        return None;
    }
    let datum = Constant::number(ty, number)?.datum().clone();
    if ty.holds(&datum) { Some(datum) } else { None }
}
