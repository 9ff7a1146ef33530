//! What the drivers, analyses and checker of `kirin-fold` need: raw ids, the edit journal, and the descriptions of
//! statements. Its passes use none of it.

pub use crate::attr::Attributes;
pub use crate::attr::field::{AttrField, Presence};
pub use crate::dialect::info::DialectInfo;
pub use crate::entity::{BlockId, Id, IdRange, IdVec, Interner, StmtId, ValueId, new_owner};
pub use crate::interp::runnable_kinds;
pub use crate::ir::{Change, Stamp};
pub use crate::meaning::bound::Bound;
pub use crate::statement::contents::Contents;
pub use crate::statement::evaluation::{Chooser, Placement};
pub use crate::statement::field::{Arity, Field, Side, TypeScope};
pub use crate::statement::info::{Condition, StatementInfo, flag, mark};
pub use crate::statement::parts::Parts;
pub use crate::statement::typing::{Types, accepts_uniform, check_types, infer_results};
pub use crate::statement::{Interface, Sealed};
pub use crate::{__ids as ids, __opaque_debug as opaque_debug};

use crate::dialect::entry::Kind;
use crate::dialect::executor::Executor;
use crate::{Block, Constant, Draft, Group, Ir, Location, Region, Stmt, StmtRef, Type, Value, Values};

expose!(IrInternals for Ir {
    fn owner(self: &Self) -> u32;
    fn early_users(self: &Self, block: crate::Block) -> impl Iterator<Item = StmtRef<'_>>;
    fn free_attributes(self: &mut Self);
    fn stored_kinds(self: &Self) -> impl Iterator<Item = u16>;
    fn record_failed_casts(self: &mut Self);
    fn take_failed_casts(self: &mut Self) -> Vec<&'static StatementInfo>;
    fn has_journal(self: &Self) -> bool;
    fn set_journal(self: &mut Self, enabled: bool);
    fn without_journal<T>(self: &mut Self, edit: impl FnOnce(&mut Self) -> T) -> T;
    fn pop_change(self: &mut Self) -> Option<Change>;
    fn has_changes(self: &Self) -> bool;
    fn record_nested_edits(self: &mut Self);
    fn version(self: &Self) -> u64;
    fn nested_version(self: &Self) -> u64;
    fn stamp(self: &Self) -> Stamp;
    fn stmts_since(self: &Self, capacity: usize) -> Vec<Stmt>;
    fn hidden_symbols(self: &Self) -> rustc_hash::FxHashSet<crate::Text>;
    fn symbols_named_in(self: &Self, stmt: Stmt, most: usize) -> rustc_hash::FxHashSet<crate::Text>;
    fn locate(self: &Self, stored: u32) -> Location;
    fn type_id(self: &Self, value: Value) -> u32;
    fn insert_checked(
        self: &mut Self,
        before: Stmt,
        kind: u16,
        attributes: Attributes,
        operands: &[ValueId],
        types: &[Type]
    ) -> Stmt;
});

expose!(StmtRefInternals<'a> for StmtRef<'a> {
    fn kind(self: Self) -> u16;
    fn info(self: Self) -> &'static StatementInfo;
    fn attributes(self: Self) -> &'a Attributes;
    fn attributes_id(self: Self) -> u32;
    fn parts(self: Self) -> Parts<'a>;
    fn origin(self: Self) -> u32;
    fn marked(self: Self, side: Side, marks: u16) -> impl Iterator<Item = Value>;
    fn is_graph_region(self: Self, region: Region) -> bool;
    fn declared_region_types(self: Self, index: usize) -> [Option<Types>; 2];
});

expose!(GroupInternals for Group {
    fn has_kinds_of(self: &Self, other: &Group) -> bool;
    fn dialects(self: &Self) -> impl Iterator<Item = &'static DialectInfo>;
    fn executor(self: &Self) -> &Executor;
    fn kinds(self: &Self) -> &[Kind];
    fn kind(self: &Self, index: u16) -> &Kind;
    fn kind_of(self: &Self, info: &StatementInfo) -> Option<u16>;
    fn constant_holder(self: &Self, user: Option<u16>, constant: &Constant) -> Option<(u16, Attributes)>;
});

expose!(ValueInternals for Value {
    fn from_raw(owner: u32, id: ValueId) -> Self;
    fn raw(self: Self) -> ValueId;
    fn owner(self: Self) -> u32;
});

expose!(StmtInternals for Stmt {
    fn from_raw(owner: u32, id: StmtId) -> Self;
    fn raw(self: Self) -> StmtId;
});

expose!(BlockInternals for Block {
    fn raw(self: Self) -> BlockId;
});

expose!(ValuesInternals<'a> for Values<'a> {
    fn from_ids(owner: u32, ids: &'a [ValueId]) -> Self;
    fn from_range(owner: u32, range: IdRange<ValueId>) -> Self;
    fn ids(self: &Self) -> &'a [ValueId];
});

#[inline]
pub fn contents<S>(draft: Draft<S>) -> Contents {
    draft.contents
}

#[inline]
pub fn contents_of(draft: &Draft) -> &Contents {
    &draft.contents
}

#[inline]
pub fn contents_mut<S>(draft: &mut Draft<S>) -> &mut Contents {
    &mut draft.contents
}
