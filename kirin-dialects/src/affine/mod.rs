//! MLIR's `affine` dialect: loops, conditions and accesses whose indices are affine maps of loop counters and symbols.

mod access;
mod applied;
mod apply;
mod conditional;
mod for_loop;
mod linearize;
mod lower;
mod parallel;
mod scope;

pub use access::{Load, Store};
pub use apply::{Apply, Max, Min};
pub use conditional::{If, Yield};
pub use for_loop::For;
use kirin_core::{PassedThrough, dialect};
pub use linearize::{DelinearizeIndex, LinearizeIndex};
pub use lower::lower;
pub use parallel::{Parallel, Reduction};

pub use crate::maps::{AffineExpr, AffineMap, IntegerSet};
use crate::{arith, memref, scf, ub};

/// The `affine` dialect.
#[dialect(
    name = "affine",
    requires(memref::MemRefDialect, scf::Scf),
    constants(arith::Constant, ub::Poison),
    tables(UNDECLARED),
    statements(Apply, Min, Max, For, If, Parallel, Yield, Load, Store, LinearizeIndex, DelinearizeIndex),
    rewrites(apply::RULES, access::RULES, for_loop::FOR, conditional::IF, parallel::PARALLEL, linearize::RULES)
)]
#[derive(Clone, Copy, Debug)]
pub struct Affine;

static UNDECLARED: PassedThrough = PassedThrough(&["dma_start", "dma_wait", "prefetch", "vector_load", "vector_store"]);
