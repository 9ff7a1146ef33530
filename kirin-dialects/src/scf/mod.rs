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
mod forall;
mod index_switch;
mod parallel;
mod shrink;
mod terminators;
mod to_cf;
mod while_loop;

use kirin_core::dialect;

pub(crate) use carried::{drop_dead_carried, forward_carried};
pub(crate) use choice::simplify_results;
pub use conditional::If;
pub use execute::ExecuteRegion;
pub use for_loop::For;
pub use forall::{Forall, InParallel};
pub use index_switch::{Cases, IndexSwitch};
pub use parallel::{Parallel, Reduce, ReduceReturn};
pub use terminators::{Condition, Yield};
pub use to_cf::convert_to_cf;
pub use while_loop::While;

use crate::{arith, cf, ub};

/// The `scf` dialect.
#[dialect(
    name = "scf",
    requires(arith::Arith, cf::Cf),
    constants(arith::Constant, ub::Poison),
    statements(
        If,
        For,
        While,
        ExecuteRegion,
        IndexSwitch,
        Yield,
        Condition,
        Parallel,
        Reduce,
        ReduceReturn,
        Forall,
        InParallel
    ),
    rewrites(
        EXAMPLES,
        conditional::IF,
        for_loop::FOR,
        while_loop::WHILE,
        execute::EXECUTE,
        index_switch::SWITCH,
        parallel::PARALLEL,
        forall::FORALL
    )
)]
#[derive(Clone, Copy, Debug)]
pub struct Scf;

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("examples.mlir"));
