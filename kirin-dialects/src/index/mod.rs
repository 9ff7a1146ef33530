//! MLIR's `index` dialect: arithmetic on `index`, whose width the target decides.
//!
//! Programs run at 64 bits. Constants are folded only where a target of 32 bits would get the same, cut to its width.

mod binary;
mod compare;
mod value;

pub use binary::{
    Add, And, CeilDivS, CeilDivU, DivS, DivU, FloorDivS, MaxS, MaxU, MinS, MinU, Mul, Or, RemS, RemU, Shl, ShrS, ShrU,
    Sub, Xor,
};
pub use compare::{Cmp, Predicate};
use kirin_core::meaning::IsFolding;
use kirin_core::prelude::*;
pub use value::{BoolConstant, CastS, CastU, Constant, SizeOf};

use crate::{arith, ub};

/// The `index` dialect.
#[dialect(
    name = "index",
    requires(arith::Arith),
    constants(Constant, BoolConstant, arith::Constant, ub::Poison),
    attributes(Predicate),
    statements(
        Constant,
        BoolConstant,
        SizeOf,
        CastS,
        CastU,
        Cmp,
        Add,
        Sub,
        Mul,
        DivS,
        DivU,
        CeilDivS,
        CeilDivU,
        FloorDivS,
        RemS,
        RemU,
        MaxS,
        MaxU,
        MinS,
        MinU,
        Shl,
        ShrS,
        ShrU,
        And,
        Or,
        Xor,
    ),
    folders(binary::RULES, compare::CMP)
)]
#[derive(Clone, Copy, Debug)]
pub struct Index;

/// The narrowest that `index` may be.
const NARROW: u32 = 32;

/// The width of `index` when a program runs.
const WIDE: u32 = 64;

/// Stops a fold unless its result `is_portable` between the two widths. A program that runs is never stopped.
fn require_portable(IsFolding(is_folding): IsFolding, is_portable: impl FnOnce() -> bool) -> Result<(), Fault> {
    if is_folding && !is_portable() {
        return Err(Fault::unsupported("the result depends on the width of `index`"));
    }
    Ok(())
}
