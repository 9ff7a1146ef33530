//! Holds a statement to what its declaration says of its parent and its regions.

use crate::statement::field::ranges;
use crate::statement::field::{Side, TypeScope, TypeSource};
use crate::statement::info::StatementInfo;
use crate::statement::typing::Types;
use crate::traits::Yield;
use crate::{Ir, Region, Result, StmtRef, Type, Values};

pub(super) fn check_single_block(stmt: StmtRef<'_>) -> Result<()> {
    let body = stmt.body();
    if stmt.regions().any(|region| body.blocks(region).nth(1).is_some()) {
        return Err(stmt.error("each of its regions can have only one block"));
    }
    Ok(())
}

pub(super) fn check_parent(stmt: StmtRef<'_>) -> Result<()> {
    let allowed = stmt.info().parents;
    if let Some(parent) = stmt.parent_stmt()
        && allowed.iter().any(|kind| kind().is(parent.info()))
    {
        return Ok(());
    }
    let group = stmt.ir().group();
    let name =
        |info: &StatementInfo| format!("`{}`", group.kind_of(info).map_or(info.name, |kind| &group.kind(kind).name));
    let names: Vec<String> = allowed.iter().map(|kind| name(kind())).collect();
    Err(stmt.error(format_args!("it must stand directly in {}", names.join(" or "))))
}

pub(super) fn check_regions(stmt: StmtRef<'_>) -> Result<()> {
    let body = stmt.body();
    for declared in stmt.info().region_types {
        let name = stmt.info().regions[declared.index].name;
        let takes = declared.takes.map(|sources| expected_types(stmt, sources)).transpose()?;
        let yields = declared.yields.map(|sources| expected_types(stmt, sources)).transpose()?;
        for region in stmt.parts().region_field(declared.index) {
            let Some(entry) = body.entry_block(region) else {
                return Err(stmt.error(format_args!("region `{name}` needs a block")));
            };
            if let Some(takes) = &takes
                && let Some(problem) = mismatch(body, body.arguments(entry), takes)
            {
                return Err(stmt.error(format_args!("region `{name}` takes {problem}")));
            }
            if let Some(yields) = &yields {
                check_yields(stmt, name, region, yields)?;
            }
        }
    }
    Ok(())
}

fn check_yields(stmt: StmtRef<'_>, name: &str, region: Region, expected: &[Type]) -> Result<()> {
    let ir = stmt.body();
    for block in ir.blocks(region) {
        match ir.last_stmt(block) {
            Some(last) if last.has_trait::<Yield>() => {
                last.check_references()?;
                if let Some(problem) = mismatch(ir, last.operands(), expected) {
                    let error = stmt.error(format_args!("region `{name}` yields {problem}"));
                    return Err(error.with_note("it yields here", last.location()));
                }
            }
            _ if stmt.entry().is_single_block => {
                return Err(stmt.error(format_args!("region `{name}` must end in a terminator that yields")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn expected_types(stmt: StmtRef<'_>, sources: &[TypeSource]) -> Result<Types> {
    let ir = stmt.ir();
    let parts = stmt.parts();
    let mut scope = TypeScope::new(parts.info, parts.attributes);
    for side in [Side::Operands, Side::Results] {
        for (field, value) in parts.values_with_fields(side) {
            scope.bind(field, ir.ty(value));
        }
    }
    let mut types = Types::new();
    for source in sources {
        match *source {
            TypeSource::Field(side, index) => types.extend(parts.field(side, index).map(|value| ir.ty(value).clone())),
            TypeSource::Computed(compute) => {
                if let Some(message) = scope.broken_constraint() {
                    return Err(stmt.error(message));
                }
                match compute(&scope) {
                    Some(computed) => types.extend(computed.map_err(|message| stmt.error(message))?),
                    None => return Err(stmt.error("its fields give a value of its region no type")),
                }
            }
        }
    }
    Ok(types)
}

/// The types of `values` beside the `expected` ones, if they differ.
fn mismatch(ir: &Ir, values: Values<'_>, expected: &[Type]) -> Option<String> {
    let actual = values.map(|value| ir.ty(value));
    if actual.len() == expected.len() && actual.clone().zip(expected).all(|(a, b)| a.is_compatible_with(b)) {
        return None;
    }
    let list = |types: Vec<&Type>| types.into_iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
    Some(format!("({}), where ({}) is expected", list(actual.collect()), list(expected.iter().collect())))
}

impl StmtRef<'_> {
    /// What its region at `index` is declared to take, and to yield.
    pub(crate) fn declared_region_types(self, index: usize) -> [Option<Types>; 2] {
        let mut fields = ranges(self.info().regions, self.regions().len(), &[]);
        let field = fields.position(|(_, range)| range.contains(&index));
        match self.info().region_types.iter().find(|declared| Some(declared.index) == field) {
            Some(declared) => [declared.takes, declared.yields].map(|sources| expected_types(self, sources?).ok()),
            None => [None, None],
        }
    }
}
