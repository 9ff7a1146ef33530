//! Simplifies the results of a statement that runs one of its regions.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::shrink::{Dropped, earlier_duplicates, shrink, shrink_terminator};
use crate::support::regions::{is_from_outside, terminator, yielded};

/// Replaces the results for which another value is known, and then drops those that are unused.
///
/// ```text
/// %r = if %c { yield %x } else { yield %x }                  =>  %r is %x
/// %r, %s = if %c { yield %a, %a } else { yield %b, %b }      =>  %s is %r
/// ```
pub(crate) fn simplify_results(ir: &mut Rewriter<'_>) -> Result<()> {
    let stmt = ir.current();
    let ends_in_yield = |region| terminator(ir, region).is_some_and(StmtRef::has_trait::<traits::Yield>);
    if stmt.results().is_empty() || !stmt.regions().all(ends_in_yield) {
        return Ok(());
    }
    let results: Vec<Value> = stmt.results().collect();
    let regions: Vec<Region> = stmt.regions().collect();
    let stmt = stmt.id();

    // A row for each region, and a column for each result.
    let rows: Vec<Vec<Value>> = regions.iter().map(|&region| yielded(ir, region)).collect();
    let column = |index: usize| rows.iter().map(move |row| row[index]);
    let duplicates = earlier_duplicates((0..results.len()).map(|index| column(index).collect::<Vec<_>>()));
    for (index, duplicate) in duplicates.into_iter().enumerate() {
        let first = rows[0][index];
        if is_from_outside(ir, first, regions[0]) && column(index).all(|value| value == first) {
            ir.replace_uses(results[index], first)?;
        } else if let Some(earlier) = duplicate {
            ir.replace_uses(results[index], results[earlier])?;
        }
    }

    let unused: Vec<bool> = results.iter().map(|&result| !ir.is_used(result)).collect();
    if !unused.contains(&true) {
        return Ok(());
    }
    for region in regions {
        shrink_terminator(ir, region, Dropped::marked(&unused))?;
    }
    shrink(ir, stmt, Dropped::NONE, Dropped::marked(&unused))
}
