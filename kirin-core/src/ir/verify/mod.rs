//! Checks that IR is well formed. This file has the checks of one statement, and `walk` applies them to all.

mod lint;
mod nesting;
mod passed;
mod walk;

use passed::{Key, PassedChecks};
use walk::Checks;

use super::Decoded;
use crate::statement::field::Side;
use crate::statement::info::flag;
use crate::statement::typing::{accepts_uniform, check_fields, check_types};
use crate::traits::GraphRegions;
use crate::{Block, Error, Ir, Region, Result, StmtRef, Value};

impl StmtRef<'_> {
    /// Checks the structure of this statement alone, and runs its own `check`.
    pub fn check(self) -> Result<()> {
        self.check_references()?;
        check_structure(&self.decode())
    }

    /// Checks the types of this statement alone against its fields' constraints, and runs its own `check_type`.
    pub fn check_type(self) -> Result<()> {
        self.check_references()?;
        check_field_types(&self.decode(), None)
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
    #[inline]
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

#[inline(always)]
fn check_structure(decoded: &Decoded<'_>) -> Result<()> {
    if decoded.kind.has_structural_rules { check_structural_rules(decoded.stmt) } else { Ok(()) }
}

#[inline(never)]
fn check_structural_rules(stmt: StmtRef<'_>) -> Result<()> {
    let kind = stmt.entry();
    if kind.is_single_block {
        nesting::check_single_block(stmt)?;
    }
    // The root of a nested IR sees neither its parent nor its operands; it is checked from outside.
    if !kind.info.parents.is_empty() && stmt != stmt.ir().root() {
        nesting::check_parent(stmt)?;
    }
    if stmt.is_partial() {
        return Ok(());
    }
    if !kind.info.region_types.is_empty() && stmt.has_structure() {
        nesting::check_regions(stmt)?;
    }
    match kind.info.check {
        Some(check) => check(stmt).map_err(|message| stmt.error(message)),
        None => Ok(()),
    }
}

/// The statement's references must have been checked. `passed` must be of its IR.
#[inline(always)]
fn check_field_types(decoded: &Decoded<'_>, passed: Option<&mut PassedChecks>) -> Result<()> {
    let info = decoded.kind.info;
    if info.has(flag::CONSTANT | flag::POISON) {
        check_custom_constant(decoded)?;
    }
    if !decoded.kind.has_type_rules {
        return Ok(());
    }
    if info.has(flag::UNIFORM) && info.check_type.is_none() && has_one_accepted_type(decoded) {
        return Ok(());
    }
    match passed {
        Some(passed) => check_type_rules_once(decoded, passed),
        None => check_type_rules(decoded),
    }
}

#[inline(always)]
fn check_type_rules_once(decoded: &Decoded<'_>, passed: &mut PassedChecks) -> Result<()> {
    let key = Key::of(decoded);
    if key.as_ref().is_some_and(|key| passed.contains(key)) {
        return Ok(());
    }
    check_type_rules(decoded)?;
    // The root of a nested IR lacks its values, so it has not been checked.
    if let Some(key) = key
        && !decoded.stmt.is_partial()
    {
        passed.insert(key);
    }
    Ok(())
}

/// Whether all the operands and results of a `UNIFORM` statement have one type, and it may have that one.
#[inline(always)]
fn has_one_accepted_type(decoded: &Decoded<'_>) -> bool {
    let ir = decoded.stmt.ir();
    let Some((&first, others)) = decoded.operands.split_first() else { return false };
    let ty = ir.values[first].ty;
    others.iter().all(|&operand| ir.values[operand].ty == ty)
        && decoded.results().all(|result| ir.values[result].ty == ty)
        && accepts_uniform(decoded.kind.info, ir.types[ty].ty())
}

#[inline(never)]
fn check_type_rules(decoded: &Decoded<'_>) -> Result<()> {
    let stmt = decoded.stmt;
    let ir = stmt.ir();
    let info = decoded.kind.info;
    if stmt.is_partial() {
        return Ok(());
    }
    if !info.is_fixed(Side::Operands) || !info.is_fixed(Side::Results) {
        return check_variadic_types(stmt);
    }
    // With one value to a field, the types come straight from the arena.
    let operands = info.operands.iter().zip(decoded.operands).map(|(field, &id)| (field, ir.type_of_id(id)));
    let results = info.results.iter().zip(decoded.results()).map(|(field, id)| (field, ir.type_of_id(id)));
    check_fields(info, decoded.attributes(), operands, results).map_err(|message| stmt.error(message))?;
    match info.check_type {
        Some(check) => check(&decoded.parts(), ir).map_err(|message| stmt.error(message)),
        None => Ok(()),
    }
}

#[inline(never)]
fn check_variadic_types(stmt: StmtRef<'_>) -> Result<()> {
    check_types(&stmt.parts(), stmt.ir()).map_err(|message| stmt.error(message))
}

/// Checks that a constant of a custom type is a value of it. The parser has fitted those of built-in types to them.
#[inline(always)]
fn check_custom_constant(decoded: &Decoded<'_>) -> Result<()> {
    let ir = decoded.stmt.ir();
    if let Some(result) = decoded.results().find(|&result| ir.type_of_id(result).hooks().is_some())
        && let Some(constant) = ir.constant(Value::from_raw(ir.owner(), result))
        && !constant.is_well_typed()
    {
        return Err(decoded.stmt.error(format!("its value is not one of type `{}`", constant.ty())));
    }
    Ok(())
}
