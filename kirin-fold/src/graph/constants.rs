//! Keeps one of each constant, at the top of its function, as MLIR's `OperationFolder` does.
//!
//! A constant has no operands and no side effect, and the entry block dominates every use, so hoisting it is always valid.

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef};
use rustc_hash::FxHashMap;

/// How many lanes may be hoisted, beyond one for each statement, before those of dead constants are freed.
const SPARE_LANES: usize = 1 << 16;

/// Two constants with one key are interchangeable.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    home: Block,
    kind: u16,
    attributes: u32,
    ty: u32,
}

#[derive(Default)]
pub(crate) struct Constants {
    known: FxHashMap<Key, Stmt>,
    /// The constant that was hoisted last, after which the next goes so that their order is kept.
    last: Option<Stmt>,
    /// The lanes of the shaped constants that were hoisted since dead ones were last freed.
    lanes: usize,
}

/// The block to which a constant rises. It stops below an unknown statement, which may be isolated.
fn home(stmt: StmtRef<'_>) -> Option<Block> {
    let is_boundary = |parent: StmtRef<'_>| parent.is_unknown() || parent.is_isolated();
    let top = stmt.ancestors().find(|inner| inner.parent_stmt().is_none_or(is_boundary))?;
    stmt.ir().entry_block(top.parent_region()?)
}

impl Constants {
    /// Hoists the constant `stmt`, or merges it with an equal one. Gives the statement that remains.
    pub fn hoist(&mut self, ir: &mut Ir, stmt: Stmt) -> Result<Stmt> {
        let view = ir.stmt(stmt);
        let Some(home) = home(view) else { return Ok(stmt) };
        let Some(result) = view.results().next() else { return Ok(stmt) };
        // What was remembered may have been deleted or moved since.
        let is_at_home = |other: Stmt| ir.has_stmt(other) && ir.stmt(other).parent_block() == Some(home);
        let key = Key { home, kind: view.kind(), attributes: view.attributes_id(), ty: ir.type_id(result) };
        if let Some(&equal) = self.known.get(&key)
            && is_at_home(equal)
        {
            if equal != stmt {
                ir.replace(stmt, &[ir.stmt(equal).single_result()?])?;
            }
            return Ok(equal);
        }

        let position = match self.last {
            Some(last) if is_at_home(last) => Position::After(last),
            _ => Position::Start(home),
        };
        self.known.insert(key, stmt);
        self.last = Some(stmt);
        if let Some(constant) = ir.constant(result) {
            self.lanes += constant.datum().lanes().len().saturating_sub(1);
        }
        if self.lanes > SPARE_LANES + ir.stmt_capacity() {
            self.lanes = 0;
            ir.free_attributes();
        }
        // Rules can see that a block has lost a statement, but not the order within one.
        if ir.stmt(stmt).parent_block() == Some(home) {
            ir.without_journal(|ir| ir.move_stmt(stmt, position))?;
        } else {
            ir.move_stmt(stmt, position)?;
        }
        Ok(stmt)
    }
}
