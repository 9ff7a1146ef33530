//! What generated code and `kirin-fold` need. It is no part of the API, and changes between releases.

#![allow(missing_docs, reason = "plumbing for generated code")]

pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Ok};
pub use std::boxed::Box;

pub use std::vec::Vec;

pub use crate::attr::Attributes;
pub use crate::attr::field::{AttrField, Presence};
pub use crate::data::int::primitive::Primitive;
pub use crate::data::int::trace;
pub use crate::dialect::info::{AttrEntry, DialectInfo, StatementEntry, StatementList, TypeEntry};
pub use crate::entity::{BlockId, Id, IdRange, IdVec, Interner, StmtId, ValueId, new_owner};
pub use crate::interp::frame::Registers;
pub use crate::ir::{Change, Stamp};
pub use crate::meaning::bound::{Bound, meaning};
pub use crate::memory::buffer::Cells;
pub use crate::statement::contents::Contents;
pub use crate::statement::evaluation::Chooser;
pub use crate::statement::field::*;
pub use crate::statement::info::*;
pub use crate::statement::parts::{FieldOf, Parts, field, present};
pub use crate::statement::typing::{IntoType, Types, check_types, infer_results};
pub use crate::statement::{Interface, Sealed};
pub use crate::text::parse::mentions::references;
pub use crate::{__ids as ids, __opaque_debug as opaque_debug};

use crate::dialect::executor::Executor;
use crate::dialect::group::Kind;
use crate::{Block, Constant, Draft, Group, Ir, Location, Region, Stmt, StmtRef, Type, Value, Values};

/// Writes a trait that hands on the crate-private methods of the same names, so that no public type has them in sight.
macro_rules! expose {
    ($name:ident $(<$lifetime:lifetime>)? for $ty:ty {
        $(fn $method:ident $(<$generic:ident>)? ($($parameter:ident: $kind:ty),*) $(-> $output:ty)?;)*
    }) => {
        pub trait $name $(<$lifetime>)?: Sized {
            $(fn $method $(<$generic>)? ($($parameter: $kind),*) $(-> $output)?;)*
        }

        impl $(<$lifetime>)? $name $(<$lifetime>)? for $ty {
            $(#[inline]
            #[track_caller]
            fn $method $(<$generic>)? ($($parameter: $kind),*) $(-> $output)? {
                Self::$method($($parameter),*)
            })*
        }
    };
}

expose!(IrInternals for Ir {
    fn owner(self: &Self) -> u32;
    fn early_users(self: &Self, block: crate::Block) -> impl Iterator<Item = StmtRef<'_>>;
        fn free_attributes(self: &mut Self);
    fn set_journal(self: &mut Self, enabled: bool);
    fn without_journal<T>(self: &mut Self, edit: impl FnOnce(&mut Self) -> T) -> T;
    fn take_changes(self: &mut Self, empty: &mut Vec<Change>);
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
    fn insert_checked(self: &mut Self, before: Stmt, kind: u16, attributes: Attributes, operands: &[ValueId], types: &[Type]) -> Stmt;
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

expose!(TypeInternals for Type {
    fn cell_type(self: &Self) -> Option<Type>;
    fn value_of_list(self: &Self, shape: &[u64], items: &[crate::Datum]) -> Option<crate::Datum>;
    fn sample_view(self: &Self, number: &mut dyn FnMut() -> u64, buffer: &mut dyn FnMut(u64) -> crate::Datum) -> Option<crate::Datum>;
    fn view(self: &Self, datum: &crate::Datum) -> Option<crate::BufferView>;
});

expose!(BufferInternals for crate::memory::Buffer {
    fn is_freed(self: &Self) -> bool;
    fn cells(self: &Self) -> Option<Cells>;
    fn refill(self: &Self, pattern: Vec<crate::Datum>);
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

/// Brings the methods above into sight.
pub mod methods {
    pub use super::Id as _;
    pub use super::{
        BlockInternals as _, GroupInternals as _, IrInternals as _, StmtInternals as _, StmtRefInternals as _,
        ValueInternals as _, ValuesInternals as _,
    };
}

pub fn contents_of(draft: &Draft) -> &Contents {
    &draft.contents
}

/// The aliases that text which is passed through refers to, with their definitions.
pub fn aliases(file: &Ir) -> &[(String, String)] {
    &file.remarks.aliases
}

/// The `{-# .. #-}` sections.
pub fn metadata(file: &Ir) -> &str {
    &file.remarks.metadata
}
