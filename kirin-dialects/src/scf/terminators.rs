//! `scf.yield` and `scf.condition`.

use kirin_core::Result;
use kirin_core::text::Argument;
use kirin_fold::prelude::*;

use super::{ExecuteRegion, For, If, IndexSwitch, While};

/// Ends a region, and passes values to its parent statement.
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
#[statement(parents(While), traits(traits::Yield, crate::cf::conditions::TRUE_OR_FALSE))]
pub struct Condition {
    /// Whether the loop goes on.
    #[operand(= Type::I1)]
    pub condition: Value,
    /// The arguments of the second region if it does, and the loop's results if not.
    #[operand]
    pub values: Vec<Value>,
}

/// Reads a region whose `scf.yield` may be left out.
pub(super) fn parse_body<'a>(parser: &mut Parser<'a>, arguments: &[Argument<'a>]) -> Result<Region> {
    let region = parser.region(arguments)?;
    parser.ensure_terminator(region, Yield::new(None::<Value>))?;
    Ok(region)
}
