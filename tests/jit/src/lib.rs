//! What the tests of the JIT share with the others. This package is apart from theirs, so that they need no Cranelift.

#[path = "../../src/random/mod.rs"]
pub mod random;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/native.md")]
struct Native;
