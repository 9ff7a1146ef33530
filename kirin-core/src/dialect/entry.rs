//! What a group keeps for each kind of statement.

#![allow(missing_docs, reason = "plumbing for `kirin-fold`")]

use crate::statement::Interface;
use crate::statement::field::Field;
use crate::statement::info::StatementInfo;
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
/// Finding a trait takes a search, so the answers that are needed for every statement of a file are worked out once, here.
#[derive(Clone)]
pub struct Kind {
    /// With the dialect's in front.
    pub name: Box<str>,
    pub info: &'static StatementInfo,
    /// The position of its dialect in the group.
    pub dialect: usize,
    /// The bytes of `name`, padded with zeros, if it leaves room for one.
    pub(crate) packed_name: Option<PackedName>,
    /// Whether any types could be wrong for it.
    pub(crate) has_type_rules: bool,
    pub(crate) is_single_block: bool,
    pub(crate) is_symbol_scope: bool,
    pub(crate) has_default_dialect: bool,
    /// Whether it calls a symbol without checking that the symbol exists.
    pub(crate) is_unchecked_call: bool,
    pub(crate) symbol_user: Option<&'static Interface<dyn SymbolUser>>,
    pub(crate) lint: Option<&'static Interface<dyn Lint>>,
}

impl Kind {
    pub(super) fn new(name: Box<str>, info: &'static StatementInfo, dialect: usize) -> Self {
        let has_rule =
            |field: &Field| field.constraint.is_some() || field.variable.is_some() || field.computed.is_some();
        let symbol_user = info.get_trait();
        Self {
            packed_name: pack(&name),
            name,
            info,
            dialect,
            has_type_rules: info.check_type.is_some() || info.operands.iter().chain(info.results).any(has_rule),
            is_single_block: info.get_trait::<SingleBlock>().is_some(),
            is_symbol_scope: info.get_trait::<SymbolScope>().is_some(),
            has_default_dialect: info.get_trait::<DefaultDialect>().is_some(),
            is_unchecked_call: symbol_user.is_none() && info.get_trait::<Interface<dyn Call>>().is_some(),
            symbol_user,
            lint: info.get_trait(),
        }
    }
}
