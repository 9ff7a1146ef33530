//! Simplifies the results of a statement that runs one of its regions.

use kirin_core::{Result, ValueList};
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
    if !may_simplify_results(stmt) {
        return Ok(());
    }
    let results: ValueList = stmt.results().collect();
    let regions: Vec<Region> = stmt.regions().collect();
    let stmt = stmt.id();

    // A row for each region, and a column for each result.
    let rows: Vec<ValueList> = regions.iter().map(|&region| yielded(ir, region)).collect();
    let column = |index: usize| rows.iter().map(move |row| row[index]);
    let duplicates = earlier_duplicates((0..results.len()).map(|index| column(index).collect::<ValueList>()));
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

/// A quick test: some result is unused, or the first region yields a value from outside, or yields one value twice.
fn may_simplify_results(stmt: StmtRef<'_>) -> bool {
    /// More than this many are not compared in pairs.
    const FEW: usize = 8;
    let ir = stmt.ir();
    let Some(region) = stmt.regions().next() else { return true };
    let Some(values) = terminator(ir, region).map(StmtRef::operands) else { return true };
    let is_repeated = |(index, value)| values.clone().take(index).any(|earlier| earlier == value);
    values.len() > FEW
        || stmt.results().any(|result| !ir.is_used(result))
        || values.clone().any(|value| is_from_outside(ir, value, region))
        || values.clone().enumerate().any(is_repeated)
}
