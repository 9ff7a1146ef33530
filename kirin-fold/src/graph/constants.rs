//! Keeps one of each constant, at the top of its function.

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef};
use rustc_hash::FxHashMap;

/// How many lanes may be settled, beyond one for each statement, before those of dead constants are freed.
const SPARE_LANES: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Constants {
    /// By block, kind, attributes and type.
    known: FxHashMap<(Block, u16, u32, u32), Stmt>,
    /// The constant that was hoisted last, after which the next goes so that their order is kept.
    last: Option<Stmt>,
    /// Those of the tables that were settled since dead ones were last freed.
    lanes: usize,
}

/// The block to which a constant rises. It stops below an unknown statement, which may be isolated.
fn home(stmt: StmtRef<'_>) -> Option<Block> {
    let is_boundary = |parent: StmtRef<'_>| parent.is_unknown() || parent.is_isolated();
    let top = stmt.ancestors().find(|inner| inner.parent_stmt().is_none_or(is_boundary))?;
    stmt.ir().entry_block(top.parent_region()?)
}

impl Constants {
    /// Hoists the constant `stmt`, or merges it with its twin. Gives the statement that remains.
    pub fn settle(&mut self, ir: &mut Ir, stmt: Stmt) -> Result<Stmt> {
        let view = ir.stmt(stmt);
        let Some((home, result)) = home(view).zip(view.results().next()) else { return Ok(stmt) };
        let is_home = |other: &Stmt| ir.has_stmt(*other) && ir.stmt(*other).parent_block() == Some(home);
        let key = (home, view.kind(), view.attributes_id(), ir.type_id(result));
        match self.known.get(&key).copied().filter(is_home) {
            Some(twin) if twin == stmt => Ok(stmt),
            Some(twin) => ir.replace(stmt, &[ir.stmt(twin).single_result()?]).map(|()| twin),
            None => {
                let position = self.last.filter(is_home).map_or(Position::Start(home), Position::After);
                self.known.insert(key, stmt);
                self.last = Some(stmt);
                self.lanes +=
                    ir.constant(result).map_or(0, |constant| constant.datum().lanes().len().saturating_sub(1));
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
    }
}
