//! What a group keeps for each kind of statement.

#![allow(missing_docs, reason = "plumbing for `kirin-fold`")]

use std::sync::Arc;

use crate::statement::Interface;
use crate::statement::field::Field;
use crate::statement::info::{StatementInfo, flag};
use crate::traits::{Call, DefaultDialect, Lint, SingleBlock, SymbolScope, SymbolUser};

/// A short name in a block of fixed size, which is compared and copied without a loop.
pub(crate) type PackedName = [u8; 16];

fn pack(name: &str) -> Option<PackedName> {
    let mut packed = PackedName::default();
    if name.len() >= packed.len() {
        return None;
    }
    packed[..name.len()].copy_from_slice(name.as_bytes());
    Some(packed)
}

/// A kind of statement, as a member of a group.
///
/// Finding a trait takes a search, so the answers that are needed for every statement of a file are worked out
/// once, here.
#[derive(Clone)]
pub struct Kind {
    /// With the dialect's in front.
    pub name: Arc<str>,
    pub info: &'static StatementInfo,
    /// The position of its dialect in the group.
    pub dialect: usize,
    /// The bytes of `name`, padded with zeros, if it leaves room for one.
    pub(crate) packed_name: Option<PackedName>,
    /// Whether any types could be wrong for it.
    pub(crate) has_type_rules: bool,
    /// Whether its parent, its regions or its own check could be wrong.
    pub(crate) has_structural_rules: bool,
    /// Whether it could deserve a warning.
    pub(crate) has_lints: bool,
    pub(crate) is_single_block: bool,
    pub(crate) is_symbol_scope: bool,
    pub(crate) has_default_dialect: bool,
    /// Whether it calls a symbol without checking that the symbol exists.
    pub(crate) is_unchecked_call: bool,
    pub(crate) symbol_user: Option<&'static Interface<dyn SymbolUser>>,
    pub(crate) lint: Option<&'static Interface<dyn Lint>>,
}

impl Kind {
    pub(super) fn new(name: Arc<str>, info: &'static StatementInfo, dialect: usize) -> Self {
        let has_rule =
            |field: &Field| field.constraint.is_some() || field.variable.is_some() || field.computed.is_some();
        let symbol_user = info.get_trait();
        let lint = info.get_trait();
        let is_single_block = info.get_trait::<SingleBlock>().is_some();
        let is_unchecked_call = symbol_user.is_none() && info.get_trait::<Interface<dyn Call>>().is_some();
        let has_nesting_rules = is_single_block || !info.parents.is_empty() || !info.region_types.is_empty();
        Self {
            packed_name: pack(&name),
            name,
            info,
            dialect,
            has_type_rules: info.check_type.is_some() || info.operands.iter().chain(info.results).any(has_rule),
            has_structural_rules: has_nesting_rules || info.check.is_some(),
            has_lints: lint.is_some() || is_unchecked_call || info.has(flag::ISOLATED),
            is_single_block,
            is_symbol_scope: info.get_trait::<SymbolScope>().is_some(),
            has_default_dialect: info.get_trait::<DefaultDialect>().is_some(),
            is_unchecked_call,
            symbol_user,
            lint,
        }
    }
}

/// Finds kinds by their packed names: a hash table with open addressing. A kind that it has no room for is found by its
/// name alone.
#[derive(Clone)]
pub(super) struct PackedNames {
    /// Positions among the kinds. Zero, that of the unknown kind, marks a free slot.
    slots: Box<[u16; SLOTS]>,
}

const SLOTS: usize = 1 << 11;

impl Default for PackedNames {
    fn default() -> Self {
        Self { slots: Box::new([0; SLOTS]) }
    }
}

#[inline(always)]
fn first_slot(name: u128) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let folded = (name as u64) ^ ((name >> 64) as u64).rotate_left(5);
    (folded.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOTS.ilog2())) as usize
}

impl PackedNames {
    pub fn insert(&mut self, name: PackedName, kind: u16) {
        // Half the slots stay free, so that every search ends soon.
        if usize::from(kind) < SLOTS / 2 {
            let mut slot = first_slot(u128::from_le_bytes(name));
            while self.slots[slot] != 0 {
                slot = (slot + 1) % SLOTS;
            }
            self.slots[slot] = kind;
        }
    }

    /// The one of `kinds` whose name has the little-endian bytes of `name`, with its position.
    #[inline(always)]
    pub fn find<'k>(&self, name: u128, kinds: &'k [Kind]) -> Option<(u16, &'k Kind)> {
        let mut slot = first_slot(name);
        while self.slots[slot] != 0 {
            let position = self.slots[slot];
            let kind = kinds.get(usize::from(position))?;
            if kind.packed_name.map(u128::from_le_bytes) == Some(name) {
                return Some((position, kind));
            }
            slot = (slot + 1) % SLOTS;
        }
        None
    }
}
