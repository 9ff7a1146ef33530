//! Writes regions and blocks.

use super::printer::Printer;
use super::statement::Around;
use crate::{Block, Dictionary, Ir, Region, StmtRef};

/// Which parts of a region its statement's syntax has already said, or implies.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    entry_header: bool,
    empty_terminator: bool,
}

impl RegionStyle {
    /// Everything is written.
    pub const FULL: Self = Self { entry_header: true, empty_terminator: true };
    /// The entry block's label and arguments are left out.
    pub const BARE: Self = Self { entry_header: false, empty_terminator: true };

    /// Also leaves out a final terminator that has no operands, attributes or written location.
    #[must_use]
    pub const fn with_implied_terminator(self) -> Self {
        Self { empty_terminator: false, ..self }
    }
}

fn is_empty_terminator(stmt: StmtRef<'_>) -> bool {
    stmt.is_terminator()
        && stmt.operands().is_empty()
        && !stmt.has_structure()
        && stmt.attributes_id() == 0
        && stmt.annotation().is_none()
}

impl<'a> Printer<'a> {
    /// Writes `{ .. }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        let ir = self.names.ir(region.owner());
        let around = Around::new(self.stmt, self.stmt_is_generic);
        let stmt_is_generic = self.stmt_is_generic;
        self.text("{");
        for (index, block) in ir.blocks(region).enumerate() {
            let needs_header = index > 0
                || (style.entry_header && (!ir.arguments(block).is_empty() || ir.first_stmt(block).is_none()));
            if needs_header {
                self.block_header(ir, block);
            }
            self.indent += 1;
            let mut next = ir.first_stmt(block);
            while let Some(stmt) = next {
                let decoded = stmt.decode();
                if style.empty_terminator || !is_empty_terminator(stmt) {
                    self.newline().statement_inline(&decoded, &around);
                }
                next = decoded.next();
            }
            self.indent -= 1;
        }
        self.stmt = around.stmt;
        self.stmt_is_generic = stmt_is_generic;
        self.newline().text("}")
    }

    #[inline(never)]
    fn block_header(&mut self, ir: &'a Ir, block: Block) {
        self.newline().block_name(block);
        let arguments = ir.arguments(block);
        if !arguments.is_empty() {
            self.text("(").separated(arguments, |printer, value| printer.argument(value, &Dictionary::EMPTY)).text(")");
        }
        self.text(":");
    }
}
