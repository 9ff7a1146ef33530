//! MLIR's `affine` dialect: loops, conditions and accesses whose indices are affine maps of induction variables and
//! symbols.

mod access;
mod applied;
mod apply;
mod conditional;
mod dma;
mod for_loop;
mod linearize;
mod lower;
mod parallel;
mod scope;

pub use access::{Load, Prefetch, Store, VectorLoad, VectorStore};
pub use apply::{Apply, Max, Min};
pub use conditional::{If, Yield};
pub use dma::{DmaStart, DmaWait};
pub use for_loop::For;
use kirin_core::dialect;
pub use linearize::{DelinearizeIndex, LinearizeIndex};
pub use lower::lower;
pub use parallel::Parallel;

pub use crate::arith::Reduction;
pub use crate::support::maps::{AffineExpr, AffineMap, IntegerSet};
use crate::{arith, memref, scf, ub};

/// The `affine` dialect.
#[dialect(
    name = "affine",
    requires(memref::MemRefDialect, scf::Scf),
    constants(arith::Constant, ub::Poison),
    statements(
        Apply,
        Min,
        Max,
        For,
        If,
        Parallel,
        Yield,
        Load,
        Store,
        LinearizeIndex,
        DelinearizeIndex,
        VectorLoad,
        VectorStore,
        Prefetch,
        DmaStart,
        DmaWait
    ),
    rewrites(
        EXAMPLES,
        apply::RULES,
        access::RULES,
        for_loop::FOR,
        conditional::IF,
        parallel::PARALLEL,
        linearize::RULES
    )
)]
#[derive(Clone, Copy, Debug)]
pub struct Affine;

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("examples.mlir"));
