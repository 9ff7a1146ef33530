//! The static description of a dialect, which `#[dialect]` writes.

#![allow(missing_docs, reason = "plumbing for generated code")]

use super::Extension;
use crate::statement::info::{StatementInfo, UNKNOWN};
use crate::text::Parser;
use crate::{Attr, Attribute, CustomAttr, CustomType, Result, Statement, Type};

pub struct DialectInfo {
    pub name: &'static str,
    pub statements: &'static [StatementEntry],
    /// The statements that hold its constants, if they are not just its own.
    pub constants: &'static [StatementEntry],
    pub types: &'static [TypeEntry],
    pub attributes: &'static [AttrEntry],
    pub requires: &'static [fn() -> &'static DialectInfo],
    pub extensions: &'static [&'static dyn Extension],
}

pub struct TypeEntry {
    pub name: &'static str,
    pub is_keyword: bool,
    pub parse: fn(&mut Parser<'_>) -> Result<Type>,
    pub samples: fn() -> Vec<Type>,
}

/// What stands before the first dot.
const fn prefix(name: &str) -> &str {
    let mut length = 0;
    while length < name.len() && name.as_bytes()[length] != b'.' {
        length += 1;
    }
    name.split_at(length).0
}

/// A name without a dot stands for a whole dialect, as in `#py<..>`. Any other stops compilation, at the caller.
#[track_caller]
const fn full_name(name: &'static str, dialect: &str) -> &'static str {
    assert!(
        prefix(name).len() < name.len() || name.eq_ignore_ascii_case(prefix(dialect)),
        "its `NAME` must start with the dialect's name, as in \"mod.int\""
    );
    name
}

impl TypeEntry {
    #[track_caller]
    pub const fn of<T: CustomType>(dialect: &str) -> Self {
        Self {
            name: if T::IS_KEYWORD { T::NAME } else { full_name(T::NAME, dialect) },
            is_keyword: T::IS_KEYWORD,
            parse: |parser| T::parse(parser).map(Type::from),
            samples: || T::samples().into_iter().map(Type::from).collect(),
        }
    }
}

pub struct AttrEntry {
    pub name: &'static str,
    pub is_keyword: bool,
    pub parse: fn(&mut Parser<'_>) -> Result<Attr>,
}

impl AttrEntry {
    #[track_caller]
    pub const fn of<T: CustomAttr>(dialect: &str) -> Self {
        Self {
            name: if T::IS_KEYWORD { T::NAME } else { full_name(T::NAME, dialect) },
            is_keyword: T::IS_KEYWORD,
            parse: |parser| <T as CustomAttr>::parse(parser).map(|value| value.to_attr()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct StatementEntry {
    name: &'static str,
    pub info: fn() -> &'static StatementInfo,
}

impl StatementEntry {
    pub const fn of<S: Statement>() -> Self {
        Self { name: S::NAME, info: S::info }
    }
}

/// Collects a dialect's statements at compile time.
pub struct StatementList<const N: usize> {
    pub entries: [StatementEntry; N],
    length: usize,
}

impl<const N: usize> StatementList<N> {
    pub const EMPTY: Self = Self { entries: [StatementEntry { name: "", info: || &UNKNOWN }; N], length: 0 };

    /// Adds `S`. A name that is taken stops compilation, at the caller.
    #[track_caller]
    pub const fn and<S: Statement>(mut self) -> Self {
        let mut index = 0;
        while index < self.length {
            assert!(
                !S::NAME.eq_ignore_ascii_case(self.entries[index].name),
                "an earlier statement has the same name; rename one with `#[statement(name = \"..\")]`"
            );
            index += 1;
        }
        self.entries[self.length] = StatementEntry::of::<S>();
        self.length += 1;
        self
    }
}
