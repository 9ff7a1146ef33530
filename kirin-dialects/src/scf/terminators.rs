//! `scf.yield` and `scf.condition`, and how the statements that hold them are checked.

use kirin_fold::prelude::*;

use super::{ExecuteRegion, For, If, IndexSwitch, While};
use crate::support::signature::expect_types;

/// Ends a region, and hands values to the statement that holds it.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, terminator, format = "attr-dict ($values : type($values))?", traits(traits::Yield))]
#[statement(parents(If, For, While, ExecuteRegion, IndexSwitch))]
pub struct Yield {
    /// The values.
    #[operand]
    pub values: Vec<Value>,
}

/// Ends the first region of a [`While`].
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, terminator, format = "($condition) attr-dict ($values : type($values))?")]
#[statement(parents(While), traits(traits::Yield, crate::support::conditions::TRUE_OR_FALSE))]
pub struct Condition {
    /// Whether the loop goes on.
    #[operand(= Type::I1)]
    pub condition: Value,
    /// The arguments of the second region if it does, and the loop's results if not.
    #[operand]
    pub values: Vec<Value>,
}

/// The last statement of a region of one block.
pub(crate) fn terminator(ir: &Ir, region: Region) -> Option<StmtRef<'_>> {
    ir.last_stmt(ir.single_block(region)?)
}

/// The operands of a region's terminator.
pub(crate) fn yielded(ir: &Ir, region: Region) -> Vec<Value> {
    terminator(ir, region).into_iter().flat_map(StmtRef::operands).collect()
}

/// The arguments of a region.
pub(crate) fn arguments(ir: &Ir, region: Region) -> Vec<Value> {
    ir.entry_block(region).into_iter().flat_map(|block| ir.arguments(block)).collect()
}

/// Checks that `region` is one block that takes the types of `takes`, and ends in a `T` whose operands after the first
/// `skipped` have the types of `gives`.
pub(crate) fn check_region<T: Statement>(
    ir: &Ir,
    region: Region,
    takes: impl Iterator<Item = Value> + Clone,
    (skipped, gives): (usize, impl Iterator<Item = Value> + Clone),
) -> Result<(), String> {
    let (Some(block), Some(last)) = (ir.single_block(region), terminator(ir, region).filter(|last| last.is::<T>()))
    else {
        return Err(format!(
            "a region must be one block that ends in `{}`",
            ir.group().name_of::<T>().unwrap_or(T::NAME)
        ));
    };
    expect_types(ir, "a region takes", ir.arguments(block), takes.map(|value| ir.ty(value)))?;
    expect_types(ir, "a region gives", last.operands().skip(skipped), gives.map(|value| ir.ty(value)))
}
