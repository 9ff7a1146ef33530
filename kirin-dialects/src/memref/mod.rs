//! MLIR's `memref` dialect: buffers, and views of them.

mod access;
mod allocate;
mod global;
mod layout;
mod query;
mod reshape;
mod retype;
mod slice;
mod ty;
mod window;

pub use access::{Copy, Load, Store};
pub(crate) use access::{check_rank, in_bounds, look_through_casts, subscript, subscripts_in};
pub use allocate::{Alloc, Alloca, AllocaScope, AllocaScopeReturn, Dealloc};
pub use global::{GetGlobal, Global};
use kirin_core::{PassedThrough, dialect};
pub use layout::Strided;
pub use query::{Dim, ExtractStridedMetadata, Rank};
pub use reshape::{CollapseShape, ExpandShape};
pub use retype::{AssumeAlignment, Cast, MemorySpaceCast, Transpose, View};
pub use slice::{ReinterpretCast, SubView};
pub use ty::MemRef;
pub use window::Window;

pub use crate::mixed::StaticList;
use crate::{arith, maps, ub};

/// The `memref` dialect.
#[dialect(
    name = "memref",
    requires(arith::Arith),
    constants(arith::Constant, ub::Poison),
    types(MemRef),
    attributes(Strided, maps::AffineMap, maps::IntegerSet),
    tables(UNDECLARED),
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
    ),
    rewrites(allocate::RULES, access::RULES, query::RULES, retype::RULES, slice::RULES, reshape::RULES)
)]
#[derive(Clone, Copy, Debug)]
pub struct MemRefDialect;

static UNDECLARED: PassedThrough = PassedThrough(&[
    "atomic_rmw",
    "atomic_yield",
    "distinct_objects",
    "dma_start",
    "dma_wait",
    "extract_aligned_pointer_as_index",
    "generic_atomic_rmw",
    "prefetch",
    "realloc",
    "reshape",
]);
