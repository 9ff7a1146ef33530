//! Checks that IR is well formed. This file has the checks of one statement, and `walk` applies them to all.

mod lint;
mod nesting;
mod walk;

use walk::Checks;

use crate::statement::info::flag;
use crate::statement::typing::{accepts_uniform, check_types};
use crate::traits::GraphRegions;
use crate::{Block, Error, Ir, Region, Result, StmtRef};

impl StmtRef<'_> {
    /// Checks the structure of this statement alone, and runs its own `check`.
    pub fn check(self) -> Result<()> {
        self.check_references()?;
        self.check_structure()
    }

    #[inline]
    fn check_structure(self) -> Result<()> {
        let kind = self.entry();
        if kind.is_single_block {
            nesting::check_single_block(self)?;
        }
        // The root of a nested IR sees neither its parent nor its operands; it is checked from outside.
        if !kind.info.parents.is_empty() && self != self.ir().root() {
            nesting::check_parent(self)?;
        }
        if !kind.info.region_types.is_empty() && self.has_structure() && !self.is_partial() {
            nesting::check_regions(self)?;
        }
        match kind.info.check {
            Some(check) if !self.is_partial() => check(self).map_err(|message| self.error(message)),
            _ => Ok(()),
        }
    }

    /// Checks the types of this statement alone against its fields' constraints, and runs its own `check_type`.
    pub fn check_type(self) -> Result<()> {
        self.check_references()?;
        self.check_field_types()
    }

    /// Runs [`StmtRef::check`] on this statement and all inside it, and checks dominance, terminators, the arguments of
    /// successors, isolation and symbols.
    pub fn verify(self) -> Result<()> {
        walk::verify(self, Checks::Structure)
    }

    /// Does what [`StmtRef::verify`] does, and runs [`StmtRef::check_type`] on each statement too.
    pub fn verify_type(self) -> Result<()> {
        walk::verify(self, Checks::StructureAndTypes)
    }

    /// Whether a value may be used above its definition in `region`, which is one of this statement's.
    pub(crate) fn is_graph_region(self, region: Region) -> bool {
        (self.is_unknown() || self.has_trait::<GraphRegions>()) && self.body().single_block(region).is_some()
    }

    #[inline]
    fn check_references(self) -> Result<()> {
        let ir = self.ir();
        if !self.operands().all(|operand| ir.has_value(operand)) {
            return Err(self.dangling_reference());
        }
        if self.has_structure() { self.check_targets() } else { Ok(()) }
    }

    /// Checks that the blocks that it branches to exist.
    #[inline]
    fn check_targets(self) -> Result<()> {
        let ir = self.ir();
        for edge in self.edges() {
            if !ir.has_block(Block::from_raw(ir.owner(), edge.block)) {
                return Err(self.dangling_reference());
            }
        }
        Ok(())
    }

    #[cold]
    fn dangling_reference(self) -> Error {
        self.error("it refers to a value or block that was deleted or dropped")
    }

    /// Its references must have been checked.
    #[inline]
    fn check_field_types(self) -> Result<()> {
        if self.is_constant() {
            self.check_custom_constant()?;
        }
        let kind = self.entry();
        if !kind.has_type_rules || self.is_partial() {
            return Ok(());
        }
        if kind.info.has(flag::UNIFORM) && kind.info.check_type.is_none() && self.has_one_accepted_type() {
            return Ok(());
        }
        check_types(&self.parts(), self.ir()).map_err(|message| self.error(message))
    }

    /// Whether all the operands and results of a `UNIFORM` statement have one type, and it may have that one.
    #[inline]
    fn has_one_accepted_type(self) -> bool {
        let ir = self.ir();
        let Some((&first, others)) = self.operands().ids().split_first() else { return false };
        let ty = ir.values[first].ty;
        others.iter().all(|&operand| ir.values[operand].ty == ty)
            && self.result_ids().all(|result| ir.values[result].ty == ty)
            && accepts_uniform(self.info(), ir.types[ty].ty())
    }

    /// Checks that a constant of a custom type is a value of it. The parser has fitted those of built-in types to them.
    #[inline]
    fn check_custom_constant(self) -> Result<()> {
        let ir = self.ir();
        if let Some(result) = self.results().find(|&result| ir.ty(result).hooks().is_some())
            && let Some(constant) = ir.constant(result)
            && !constant.is_well_typed()
        {
            return Err(self.error(format_args!("its value is not one of type `{}`", constant.ty())));
        }
        Ok(())
    }
}

impl Ir {
    /// [`StmtRef::verify`] on the root.
    pub fn verify(&self) -> Result<()> {
        self.root().verify()
    }

    /// [`StmtRef::verify_type`] on the root.
    pub fn verify_type(&self) -> Result<()> {
        self.root().verify_type()
    }
}
