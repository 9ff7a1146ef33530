//! MLIR's standard dialects, written with nothing but the public API of `kirin-core` and `kirin-fold`.

pub mod affine;
pub mod arith;
pub mod bit;
pub mod by_meaning;
pub mod cf;
pub mod func;
pub mod index;
pub mod math;
pub mod memref;
pub mod scf;
mod support;
pub mod ub;
pub mod vector;

use std::sync::Arc;

use kirin_core::Group;
use kirin_fold::Transform;

/// The group of every dialect in this crate.
///
/// `index`, `math`, `memref`, `affine` and `vector` give way to a dialect of the same name that is added to it.
pub fn all() -> Group {
    Group::new()
        .with::<func::FuncDialect>()
        .with::<arith::Arith>()
        .with::<scf::Scf>()
        .with::<bit::Bit>()
        .with_fallback::<index::Index>()
        .with_fallback::<math::Math>()
        .with_fallback::<memref::MemRefDialect>()
        .with_fallback::<affine::Affine>()
        .with_fallback::<vector::Vector>()
}

/// The passes of these dialects: [`scf::convert_to_cf`], [`arith::expand`], [`bit::convert_to_arith`],
/// [`affine::lower`] and [`by_meaning::lower`].
pub fn passes() -> Vec<Arc<dyn Transform>> {
    vec![
        Arc::new(scf::convert_to_cf()),
        Arc::new(arith::expand()),
        Arc::new(bit::convert_to_arith()),
        Arc::new(affine::lower()),
        Arc::new(by_meaning::lower()),
    ]
}
