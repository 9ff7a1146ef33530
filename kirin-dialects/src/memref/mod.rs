//! MLIR's `memref` dialect: buffers, and views of them.

mod access;
mod allocate;
mod atomic;
mod cast;
mod dma;
mod global;
mod hints;
mod infer;
mod layout;
mod query;
mod reshape;
mod retype;
mod slice;
mod ty;
mod window;

use access::lint_alignment;
pub use access::{Copy, Load, Store};
pub(crate) use access::{check_rank, in_bounds, subscript, subscripts_in};
pub use allocate::{Alloc, Alloca, AllocaScope, AllocaScopeReturn, Dealloc, Realloc};
pub use atomic::{AtomicRmw, AtomicYield, GenericAtomicRmw};
pub use cast::Cast;
pub(crate) use cast::look_through_casts;
pub use dma::{DmaStart, DmaWait};
pub(crate) use dma::{Transfer, take_place};
pub use global::{GetGlobal, Global};
pub(crate) use hints::PrefetchHints;
pub use hints::{DistinctObjects, Prefetch};
use kirin_core::dialect;
pub use layout::Strided;
pub use query::{Dim, ExtractAlignedPointerAsIndex, ExtractStridedMetadata, Rank};
pub use reshape::{CollapseShape, ExpandShape, Reshape};
pub use retype::{AssumeAlignment, MemorySpaceCast, Transpose, View};
pub use slice::{ReinterpretCast, SubView};
pub use ty::MemRef;
pub use window::Window;

use crate::support::maps;
pub use crate::support::mixed::StaticList;
use crate::{arith, ub};

/// The `memref` dialect.
#[dialect(
    name = "memref",
    requires(arith::Arith),
    constants(arith::Constant, ub::Poison),
    types(MemRef),
    attributes(Strided, maps::AffineMap, maps::IntegerSet),
    statements(
        Alloc,
        Alloca,
        AllocaScope,
        AllocaScopeReturn,
        Dealloc,
        Load,
        Store,
        Copy,
        Dim,
        Rank,
        Cast,
        SubView,
        ReinterpretCast,
        ExpandShape,
        CollapseShape,
        ExtractStridedMetadata,
        Global,
        GetGlobal,
        AssumeAlignment,
        MemorySpaceCast,
        Transpose,
        View,
        Realloc,
        Reshape,
        AtomicRmw,
        GenericAtomicRmw,
        AtomicYield,
        Prefetch,
        DmaStart,
        DmaWait,
        DistinctObjects,
        ExtractAlignedPointerAsIndex,
    ),
    rewrites(EXAMPLES, allocate::RULES, access::RULES, query::RULES, retype::RULES, slice::RULES, reshape::RULES)
)]
#[derive(Clone, Copy, Debug)]
pub struct MemRefDialect;

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("examples.mlir"));
