//! Keeps one of each constant, at the top of its function, as MLIR's `OperationFolder` does.
//!
//! A constant has no operands and no side effect, and the entry block dominates every use, so hoisting it is
//! always valid.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, EntityMap, Ir, Position, Result, Stmt, StmtRef};
use rustc_hash::FxHashMap;

/// How many lanes may be hoisted, beyond one for each statement, before those of dead constants are freed.
const SPARE_LANES: usize = 1 << 16;

/// How many constants the table first has room for.
const USUAL_COUNT: usize = 48;

/// Two constants with one key are interchangeable.
#[derive(PartialEq, Eq)]
struct Key {
    home: Block,
    kind: u16,
    attributes: u32,
    ty: u32,
}

impl Hash for Key {
    /// One word is quicker to hash than five.
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let place = (self.home.index() as u64) << 40 ^ u64::from(self.ty) << 28;
        hasher.write_u64(place ^ u64::from(self.attributes));
    }
}

#[derive(Default)]
pub(crate) struct Constants {
    known: FxHashMap<Key, Stmt>,
    /// The attributes that each statement of `known` had when it was hoisted.
    hoisted_with: EntityMap<Stmt, Option<u32>>,
    /// The constant that was hoisted last, after which the next goes so that their order is kept.
    last: Option<Stmt>,
    /// The lanes of the shaped constants that were hoisted since dead ones were last freed.
    lanes: usize,
}

/// The block to which a constant rises. It stops below an unknown statement, which may be isolated.
#[inline(always)]
fn home(stmt: StmtRef<'_>) -> Option<Block> {
    let ir = stmt.ir();
    let mut region = stmt.parent_region()?;
    while let Some(parent) = ir.parent_stmt(region)
        && !parent.is_isolated()
        && !parent.is_unknown()
    {
        region = parent.parent_region()?;
    }
    ir.entry_block(region)
}

impl Constants {
    /// Starts again at the top of each block.
    pub fn clear(&mut self) {
        self.known.clear();
        self.hoisted_with = EntityMap::new();
        self.last = None;
    }

    /// Hoists the constant `stmt`, or merges it with an equal one. Gives the statement that remains.
    pub fn hoist(&mut self, ir: &mut Ir, stmt: Stmt) -> Result<Stmt> {
        let view = ir.stmt(stmt);
        let Some(home) = home(view) else { return Ok(stmt) };
        let was_at_home = view.parent_block() == Some(home);
        if was_at_home && self.hoisted_with[stmt] == Some(view.attributes_id()) {
            return Ok(stmt);
        }
        let Some(result) = view.results().next() else { return Ok(stmt) };
        // What was remembered may have been deleted, moved or changed since.
        let is_at_home = |other: Stmt| ir.has_stmt(other) && ir.stmt(other).parent_block() == Some(home);
        let key = Key { home, kind: view.kind(), attributes: view.attributes_id(), ty: ir.type_id(result) };
        if self.known.capacity() == 0 {
            self.known.reserve(USUAL_COUNT);
            self.hoisted_with = EntityMap::with_capacity(2 * ir.stmt_capacity());
        }
        let is_still_equal = |other: Stmt| is_at_home(other) && ir.stmt(other).attributes_id() == view.attributes_id();
        match self.known.entry(key) {
            Entry::Occupied(known) if is_still_equal(*known.get()) => {
                let equal = *known.get();
                if equal != stmt {
                    ir.replace(stmt, &[ir.stmt(equal).single_result()?])?;
                }
                return Ok(equal);
            }
            entry => _ = entry.insert_entry(stmt),
        }

        self.hoisted_with[stmt] = Some(view.attributes_id());
        let previous = self.last.replace(stmt).filter(|&last| is_at_home(last));
        let is_in_place = was_at_home && view.prev().map(StmtRef::id) == previous;
        let position = previous.map_or(Position::Start(home), Position::After);
        if ir.ty(result).is_shaped()
            && let Some(constant) = ir.constant(result)
        {
            self.lanes += constant.datum().lanes().len().saturating_sub(1);
        }
        if self.lanes > SPARE_LANES + ir.stmt_capacity() {
            self.lanes = 0;
            ir.free_attributes();
        }
        // Rules can see that a block has lost a statement, but not the order within one.
        if !was_at_home {
            ir.move_stmt(stmt, position)?;
        } else if !is_in_place {
            ir.without_journal(|ir| ir.move_stmt(stmt, position))?;
        }
        Ok(stmt)
    }
}
