//! The `scf` dialect: control flow as nested regions.
//!
//! A condition, bound or step that is poison is undefined behaviour, as is a step that is not positive. So only a `for`
//! with constant bounds is speculatable. A `while` may never end, so it is never deleted for being unused.

mod build;
mod carried;
mod choice;
mod conditional;
mod execute;
mod for_loop;
mod index_switch;
mod terminators;
mod to_cf;
mod while_loop;

use kirin_core::dialect;

pub use conditional::If;
pub use execute::ExecuteRegion;
pub use for_loop::For;
pub use index_switch::{Cases, IndexSwitch};
pub use terminators::{Condition, Yield};
pub use to_cf::convert_to_cf;
pub use while_loop::While;

use crate::{arith, cf, ub};

/// The `scf` dialect.
#[dialect(
    name = "scf",
    requires(arith::Arith, cf::Cf),
    constants(arith::Constant, ub::Poison),
    tables(UNDECLARED),
    statements(If, For, While, ExecuteRegion, IndexSwitch, Yield, Condition),
    rewrites(conditional::IF, for_loop::FOR, while_loop::WHILE, execute::EXECUTE, index_switch::SWITCH)
)]
#[derive(Clone, Copy, Debug)]
pub struct Scf;

static UNDECLARED: kirin_core::PassedThrough =
    kirin_core::PassedThrough(&["parallel", "reduce", "reduce.return", "forall", "forall.in_parallel"]);
