//! What the code that `kirin-macros` generates refers to.

pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Ok};
pub use std::boxed::Box;
pub use std::vec::Vec;

pub use super::engine::StmtRefInternals;
pub use crate::attr::field::{AttrField, Presence};
pub use crate::dialect::info::{AttrEntry, DialectInfo, StatementEntry, StatementList, TypeEntry};
pub use crate::meaning::bound::meaning;
pub use crate::statement::Interface;
pub use crate::statement::computed::{IntoType, IntoTypes};
pub use crate::statement::contents::Contents;
pub use crate::statement::field::{Arity, Constraint, Field, RegionTypes, Side, TypeSource};
pub use crate::statement::info::{Condition, Form, Item, StatementInfo, Step, UNKNOWN, flag, mark, to_attr};
pub use crate::statement::parts::{FieldOf, Parts, field, present};
