//! Fold rules as closures over typed matchers, and the passes that run them.

// Lets `folder!` name this crate from inside it.
extern crate self as kirin_fold;

mod check;
mod cse;
mod dce;
mod debug;
mod dot;
mod facts;
mod folder;
mod graph;
mod greedy;
mod hoist;
mod inline;
mod matcher;
mod optimizer;
mod plan;
mod replacement;
mod report;
mod rewrite;
mod rules;
mod saturate;
mod schedule;
mod site;

pub use check::{CheckReport, Checker, Outcome, Verdict, check};
pub use dot::to_dot;
pub use facts::{Fact, Facts, IntRange, KnownBits, TransferTable, Transfers};
pub use folder::{StaticFolder, poison_in_poison_out};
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
pub use matcher::{
    Any, AnyPoison, Both, Build, Const, ConstOrPoison, Def, Known, Matcher, Of, One, Ones, Op, OperandMatcher,
    Operands, Patterns, Poison, Rest, Sole, Splat, Typed, Zero, Zeros,
};
pub use optimizer::{Optimizer, Pass};
pub use replacement::{ExactIf, Replacement, Unused};
pub use report::Report;
pub use rewrite::{Rewrite, Rewriter, Rewrites};
pub use rules::Rule;
pub use saturate::{Budget, Candidate, StopReason};

/// All of `kirin_core`'s prelude, and what writing rules usually needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use kirin_core::prelude::*;

    #[doc(no_inline)]
    pub use crate::{
        Any, AnyPoison, Both, Build, Const, ConstOrPoison, Def, ExactIf, IntRange, Known, KnownBits, Of, One, Ones, Op,
        Optimizer, Pass, Poison, Rest, Rewrite, Rewriter, Rewrites, Sole, Splat, StaticFolder, Typed, Unused, Zero,
        Zeros, folder, matcher, poison_in_poison_out,
    };
}

/// What `folder!` needs. It is no part of the API, and changes between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use crate::folder::{Entry, Signature};
    pub use crate::site::call;
}
