//! The `cf` dialect: branches between blocks. A branch on poison is undefined behaviour.
//!
//! Merging blocks, and removing unreachable ones and needless arguments, is the greedy driver's work for every dialect.

mod assert;
mod branch;
mod chain;
pub(crate) mod conditions;
mod edges;
mod flatten;
mod narrow;
mod switch;
mod thread;

use kirin_core::dialect;

pub use assert::Assert;
pub use branch::{Br, CondBr, Weights};
pub use switch::Switch;

use crate::{arith, ub};

/// The `cf` dialect.
#[dialect(
    name = "cf",
    requires(arith::Arith),
    constants(arith::Constant, ub::Poison),
    statements(Br, CondBr, Switch, Assert),
    rewrites(EXAMPLES, branch::BR, branch::COND_BR, switch::SWITCH, assert::ASSERT)
)]
#[derive(Clone, Copy, Debug)]
pub struct Cf;

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("examples.mlir"));
