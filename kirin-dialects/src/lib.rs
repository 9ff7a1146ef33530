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
