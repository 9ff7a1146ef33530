//! What the statements that run one of their regions share.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::carried::{Dropped, first_twins, shrink, shrink_terminator};
use super::terminators::{Yield, terminator, yielded};

/// Puts the statements of `region`, which is one block or none, in the place of the statement that holds it.
pub(crate) fn inline(ir: &mut Rewriter<'_>, region: Region, arguments: &[Value]) -> Result<()> {
    let results = ir.entry_block(region).map_or(Ok(Vec::new()), |block| ir.inline(block, arguments))?;
    ir.replace_with_values(&results)
}

/// Whether `value`, which `region` yields, is defined outside it.
pub(super) fn is_from_outside(ir: &Ir, value: Value, region: Region) -> bool {
    ir.defining_block(value) != ir.entry_block(region)
}

/// Replaces the results that every region gives from one value outside, or that repeat another, and drops those unused.
pub(crate) fn simplify_results(ir: &mut Rewriter<'_>) -> Result<()> {
    let stmt = ir.current();
    if stmt.results().is_empty()
        || !stmt.regions().all(|region| terminator(ir, region).is_some_and(StmtRef::has_trait::<traits::Yield>))
    {
        return Ok(());
    }
    let (stmt, results, regions): (_, Vec<Value>, Vec<Region>) =
        (stmt.id(), stmt.results().collect(), stmt.regions().collect());
    let rows: Vec<Vec<Value>> = regions.iter().map(|&region| yielded(ir, region)).collect();
    let column = |index: usize| rows.iter().map(move |row| row[index]);
    for (index, twin) in
        first_twins((0..results.len()).map(|index| column(index).collect::<Vec<_>>())).into_iter().enumerate()
    {
        let first = rows[0][index];
        if is_from_outside(ir, first, regions[0]) && column(index).all(|value| value == first) {
            ir.replace_uses(results[index], first)?;
        } else if let Some(twin) = twin {
            ir.replace_uses(results[index], results[twin])?;
        }
    }
    let unused: Vec<bool> = results.iter().map(|&result| !ir.is_used(result)).collect();
    if !unused.contains(&true) {
        return Ok(());
    }
    regions.iter().try_for_each(|&region| shrink_terminator(ir, region, Dropped(0, &unused)))?;
    shrink(ir, stmt, Dropped::NONE, Dropped(0, &unused))
}

/// Reads `-> types`, if it is next.
pub(crate) fn parse_result_types(parser: &mut Parser<'_>) -> Result<Vec<Type>> {
    if parser.eat("->") { parser.result_types() } else { Ok(Vec::new()) }
}

pub(crate) fn print_result_types(printer: &mut Printer<'_>, results: &[Value]) {
    if !results.is_empty() {
        printer.text(" -> (").types_of(results.iter().copied()).text(")");
    }
}

/// Reads a region whose `scf.yield` may be left out.
pub(super) fn parse_body<'a>(parser: &mut Parser<'a>, arguments: &[kirin_core::text::Argument<'a>]) -> Result<Region> {
    let region = parser.region(arguments)?;
    parser.ensure_terminator(region, Yield::new(None::<Value>)).map(|()| region)
}
