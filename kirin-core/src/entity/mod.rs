//! Typed ids, the tables that they index, and the handles that users hold.

mod handle;
mod id;
mod interner;
mod list;
mod map;
mod scoped;
mod values;

pub use handle::{Block, BlockId, Region, RegionId, Stmt, StmtId, Value, ValueId, new_owner};
pub(crate) use id::compact;
pub use id::{Id, IdRange, IdVec};
pub use interner::Interner;
pub use list::ValueList;
pub use map::{Entity, EntityMap};
pub use scoped::ScopedMap;
pub use values::Values;
