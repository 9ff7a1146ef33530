//! Proves rules as they are written, and that one program refines another.
//!
//! Rules are proved by *symbolic execution*: the closures of rules and meanings run on integers that record what is
//! done with them, as bit-vector terms. Those are *bit-blasted* for an embedded SAT solver, which finds inputs for each
//! branch that has not been taken. When none is left, the rule is proved at that width. [`Validator`] does *translation
//! validation* with the same terms, and [`Superoptimizer`] searches for cheaper expressions, and [`suggest_rules`]
//! turns what it finds into rules.
//!
//! ```
//! use kirin_fold::prelude::*;
//!
//! #[dialect(name = "toy", statements(Xor), folders(XOR))]
//! struct Toy;
//!
//! #[derive(Statement)]
//! #[statement(pure, commutative, meaning = |a: Int, b: Int| a ^ b)]
//! struct Xor {
//!     #[operand(T: Integer)]
//!     lhs: Value,
//!     #[operand(T)]
//!     rhs: Value,
//!     #[result(T)]
//!     result: Value,
//! }
//!
//! static XOR: StaticFolder<Xor> = folder![|Xor(x, y), y| x];
//!
//! kirin_prove::prove::<Toy>()?.demand([8, 32, 64])?;
//! # Ok::<(), Error>(())
//! ```

mod program;
mod rule;
mod solve;
mod suggest;
mod superoptimize;
mod tracing;

pub use program::{Judgement, Refinement, Validator};
pub use rule::report::{Proof, ProofReport};
pub use rule::{Prover, prove};
pub use suggest::{Suggestion, suggest_rules};
pub use superoptimize::Superoptimizer;
