//! Fold rules as closures over typed matchers, and the passes that run them.
//!
//! Write a statement's rules with [`folder!`], list them in its dialect, run them with an [`Optimizer`], and test them
//! with [`check()`].
//!
//! ```
//! use kirin_fold::prelude::*;
//!
//! #[dialect(name = "toy", statements(Or), folders(OR))]
//! struct Toy;
//!
//! #[derive(Statement)]
//! #[statement(pure, commutative, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a | b)]
//! struct Or {
//!     #[operand(T: Integer)]
//!     lhs: Value,
//!     #[operand(T)]
//!     rhs: Value,
//!     #[result(T)]
//!     result: Value,
//! }
//!
//! static OR: StaticFolder<Or> = folder![|x: Any, y: Any| (x == y).then_some(x), |_: Any, ones: Ones| ones];
//!
//! kirin_fold::check::<Toy>()?;
//!
//! let group = Group::new().with::<Toy>().allow_unknown(true);
//! let text = r#"%x = "io.read"() : () -> i8  %y = toy.or %x, %x : i8  "io.write"(%y) : (i8) -> ()"#;
//! let mut ir = Ir::parse(&group, text)?;
//! Optimizer::new(&group).run(Pass::Canonicalize, &mut ir)?;
//! assert!(!ir.to_string().contains("toy.or"));
//! # Ok::<(), Error>(())
//! ```

// Lets `folder!` name this crate from inside it.
extern crate self as kirin_fold;

mod analysis;
mod check;
mod debug;
mod graph;
mod pass;
mod rule;
mod run;

pub use analysis::facts::{Fact, Facts, IntRange, KnownBits, TransferTable, Transfers};
pub use check::{CheckReport, Checker, Outcome, Verdict, check};
/// Writes a [`StaticFolder`]: closures over matchers, tried in order.
///
/// Each closure has one [`Matcher`] for each operand, and returns a [`Replacement`]. The first that answers wins; if none
/// does, constant operands are folded by the statement's meaning. Saturation tries them all, so each must be right on its
/// own. A commutative statement's rules are tried both ways round.
///
/// `..OTHER` splices in another folder. `#[rule(..)]` before a closure takes:
///
/// | Key | Meaning |
/// |---|---|
/// | `name = ".."` | what reports call it, and what switches it off |
/// | `exact` | the two sides are equal on all inputs, poison included, so saturation may unite them |
/// | `explore` | it does not simplify, so only saturation runs it |
pub use kirin_macros::folder;
pub use pass::optimizer::{Optimizer, Pass};
pub use rule::folder::StaticFolder;
pub use rule::matcher::{
    Any, AnyPoison, Both, Build, Const, ConstOrPoison, Def, Known, Matcher, Of, One, Ones, Op, OperandMatcher,
    Operands, Patterns, Poison, Rest, Sole, Splat, Typed, Zero, Zeros,
};
pub use rule::poison::poison_in_poison_out;
pub use rule::replacement::{ExactIf, Replacement, Unused};
pub use rule::rewrite::{Rewrite, Rewriter, Rewrites};
pub use rule::set::Rule;
pub use run::budget::{Budget, StopReason};
pub use run::cost::Candidate;
pub use run::dot::to_dot;
pub use run::report::Report;

/// All of `kirin_core`'s prelude, and what writing rules usually needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use kirin_core::prelude::*;

    #[doc(no_inline)]
    pub use crate::{
        Any, AnyPoison, Both, Build, Candidate, Const, ConstOrPoison, Def, ExactIf, IntRange, Known, KnownBits, Of,
        One, Ones, Op, Optimizer, Pass, Poison, Rest, Rewrite, Rewriter, Rewrites, Sole, Splat, StaticFolder, Typed,
        Unused, Zero, Zeros, folder, matcher, poison_in_poison_out,
    };
}

/// What `folder!` needs. It is no part of the API, and changes between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use crate::rule::folder::{Entry, Signature, from_entries};
    pub use crate::rule::site::call;
}
