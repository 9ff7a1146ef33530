//! Remembers the type checks that the statements of one IR have passed.
//!
//! The rules on fields read nothing but a statement's kind, its attributes and the types of its values, and those are
//! the key. A statement's own `check_type` can also ask which operands are constants, or are one value. So one that has
//! such a check is remembered only if it has no operands, successors or regions.

use crate::ir::Decoded;
use crate::statement::field::Side;

const SLOTS: usize = 64;

/// The most operands and results that a key holds.
const MOST_VALUES: usize = 3;

/// All that a type check has read. The default is of the unknown kind, which is never checked.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Key {
    kind: u32,
    attributes: u32,
    /// Those of the operands and then the results. The kind tells how many there are.
    types: [u32; MOST_VALUES],
}

impl Key {
    /// The key of a statement, if one can hold all that its check reads.
    #[inline(always)]
    pub fn of(decoded: &Decoded<'_>) -> Option<Self> {
        let stmt = decoded.stmt;
        let info = decoded.kind.info;
        if !info.is_fixed(Side::Operands) || !info.is_fixed(Side::Results) {
            return None;
        }
        if info.check_type.is_some() && (!decoded.operands.is_empty() || decoded.has_structure()) {
            return None;
        }
        let operands = decoded.operands.get(..info.operands.len())?;
        let results = decoded.results();
        if operands.len() + results.len() > MOST_VALUES {
            return None;
        }
        let mut types = [0; MOST_VALUES];
        for (position, &operand) in operands.iter().enumerate() {
            types[position] = stmt.ir().values[operand].ty;
        }
        for (position, result) in results.enumerate() {
            types[operands.len() + position] = stmt.ir().values[result].ty;
        }
        Some(Self { kind: stmt.kind().into(), attributes: stmt.attributes_id(), types })
    }

    #[inline]
    fn slot(&self) -> usize {
        // Ids are dense, so a small sum spreads them well.
        let sum = self.attributes.wrapping_add(self.kind).wrapping_add(self.types[0].wrapping_mul(8));
        sum as usize % SLOTS
    }
}

/// A direct-mapped cache: a key that comes later takes the place of the one before.
#[derive(Default)]
pub(super) struct PassedChecks {
    /// Empty until a check has passed.
    slots: Vec<Key>,
}

impl PassedChecks {
    #[inline(always)]
    pub fn contains(&self, key: &Key) -> bool {
        self.slots.get(key.slot()) == Some(key)
    }

    #[inline]
    pub fn insert(&mut self, key: Key) {
        if self.slots.is_empty() {
            self.slots = vec![Key::default(); SLOTS];
        }
        self.slots[key.slot()] = key;
    }
}
