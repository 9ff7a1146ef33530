//! The handles that users hold: an id, with the stamp of the IR that gave it out.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Id;

/// A stamp that no other IR or e-graph has. It never affects output.
pub fn new_owner() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $id:ident, $noun:literal, $count:literal) => {
        crate::__ids! {
            #[doc = concat!("The id of a ", $noun, ", which does not say of which IR.")]
            pub $id;
        }

        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) owner: u32,
            pub(crate) id: $id,
        }

        #[allow(dead_code, reason = "not every sort of handle is asked")]
        impl $name {
            #[doc = concat!("A small number for indexing side tables: less than [`Ir::", $count, "`](crate::Ir::", $count, ").")]
            #[inline]
            pub fn index(self) -> usize {
                self.id.index()
            }

            #[inline]
            pub(crate) fn from_raw(owner: u32, id: $id) -> Self {
                Self { owner, id }
            }

            #[inline]
            pub(crate) fn raw(self) -> $id {
                self.id
            }

            #[inline]
            pub(crate) fn owner(self) -> u32 {
                self.owner
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($noun, " {}"), self.index())
            }
        }
    };
}

handle! {
    /// An SSA value: the result of a statement, or the argument of a block.
    ///
    /// ```
    /// # use kirin_core::prelude::*;
    /// let group = Group::new().allow_unknown(true);
    /// let ir = Ir::parse(&group, r#"%x = "io.read"() : () -> i8  "io.write"(%x) : (i8) -> ()"#)?;
    /// let x: Value = ir.root().children().next().unwrap().single_result()?;
    /// assert_eq!(*ir.ty(x), Type::int(8));
    /// assert!(ir.has_one_use(x));
    /// # Ok::<(), Error>(())
    /// ```
    Value, ValueId, "value", "value_capacity"
}

handle! {
    /// A handle to a statement. It does not borrow the IR, so it can be kept across edits;
    /// [`Ir::stmt`](crate::Ir::stmt) reads it.
    ///
    /// ```
    /// # use kirin_core::prelude::*;
    /// let mut ir = Ir::parse(&Group::new(), "module @a {} module @b {}")?;
    /// let first: Stmt = ir.root().children().next().unwrap().id();
    /// ir.delete(first)?;
    /// assert!(!ir.has_stmt(first));
    /// # Ok::<(), Error>(())
    /// ```
    Stmt, StmtId, "statement", "stmt_capacity"
}

handle! {
    /// A basic block: a list of statements, with arguments. The arguments take the place of phi nodes.
    ///
    /// ```
    /// # use kirin_core::prelude::*;
    /// let mut ir = Ir::new(&Group::new());
    /// let region = ir.create_region();
    /// let block: Block = ir.append_block(region, [Type::INDEX]);
    /// let phi = ir.arguments(block).next().unwrap();
    /// assert_eq!(ir.defining_block(phi), Some(block));
    /// ```
    Block, BlockId, "block", "block_capacity"
}

handle! {
    /// A control-flow graph that is nested in a statement: a list of blocks, of which the first is the entry.
    ///
    /// ```
    /// # use kirin_core::prelude::*;
    /// let mut ir = Ir::new(&Group::new());
    /// let region: Region = ir.create_region();
    /// let entry = ir.append_block(region, []);
    /// ir.append_block(region, []);
    /// assert_eq!(ir.entry_block(region), Some(entry));
    /// assert_eq!(ir.blocks(region).count(), 2);
    /// ```
    Region, RegionId, "region", "region_capacity"
}

impl StmtId {
    /// The module or function that an IR holds.
    pub(crate) const ROOT: Self = Self(0);
}
