//! MLIR's standard dialects, written with nothing but the public API of `kirin-core` and `kirin-fold`.

pub mod arith;
pub mod bit;
pub mod cf;
pub mod func;
mod known;
mod lanes;
pub mod scf;
mod signature;
pub mod ub;

use kirin_core::Group;

/// The group of every dialect in this crate.
pub fn all() -> Group {
    Group::new().with::<func::FuncDialect>().with::<arith::Arith>().with::<scf::Scf>().with::<bit::Bit>()
}

/// The passes of these dialects: [`scf::convert_to_cf`], [`arith::expand`] and [`bit::convert_to_arith`].
pub fn passes() -> Vec<std::sync::Arc<dyn kirin_fold::Transform>> {
    [scf::convert_to_cf(), arith::expand(), bit::convert_to_arith()].map(|pass| std::sync::Arc::new(pass) as _).into()
}
