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
//! static OR: StaticFolder<Or> = folder![|x, x| x, |_, ones @ Ones| ones];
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

// The e-graph is the only user of some of what rules and drivers share.
#![cfg_attr(not(feature = "saturate"), allow(dead_code, unused_imports))]

// Lets `folder!` name this crate from inside it.
extern crate self as kirin_fold;

#[macro_use]
mod example;

mod analysis;
mod check;
mod debug;
mod driver;
mod graph;
mod manager;
mod passes;
mod rule;

pub use analysis::call_graph::CallGraph;
pub use analysis::cfg::{Dominance, Loops};
pub use analysis::dataflow::solver::Dataflow;
pub use analysis::demand::{DemandTable, DemandedBits, Demands};
pub use analysis::facts::{Fact, FactCache, Facts, IntRange, KnownBits, TransferTable, Transfers};
pub use analysis::symbol_uses::SymbolUses;
pub use analysis::{IrAnalysis, alias, cfg, formula};
pub use check::{CheckReport, Checker, Examples, Outcome, Verdict, check};
pub use driver::budget::{Budget, StopReason};
pub use driver::convert::{Conversion, Lowerings};
pub use driver::cost::Candidate;
pub use driver::dead_code;
pub use driver::dot::to_dot;
pub use driver::greedy::{Greedy, GreedyDriver};
pub use driver::optimizer::Optimizer;
pub use driver::report::Report;
pub use driver::saturation::Saturation;
/// Writes a [`StaticFolder`]: closures over patterns, tried in order.
///
/// Each closure has a pattern for each operand, or a parameter whose type is a [`Matcher`], and returns a
/// [`Replacement`]. A name is any operand, and a repeated name the same one; `S(a, b)` is a result of the statement
/// `S`; a matcher's name is that matcher; `name @ pattern` binds what matched. `S { field: pattern }` matches operands
/// and attributes by name, and `Sibling(S(a, b))` a second root. An `if` without `else` and a `?` decline.
///
/// The first that answers wins; if none does, constant operands are folded by the statement's meaning. Saturation tries
/// them all, so each must be right on its own. A commutative statement's rules are tried in both orders of
/// its operands.
///
/// `..OTHER` splices in another folder. `#[rule(..)]` before a closure takes:
///
/// | Key | Meaning |
/// |---|---|
/// | `name = ".."` | what reports call it, and what switches it off |
/// | `exact` | the two sides are equal on all inputs, poison included, so saturation may unite them |
/// | `explore` | it does not simplify, so only saturation runs it |
///
/// ```
/// use kirin_dialects::arith::{AddI, SubI};
/// use kirin_fold::prelude::*;
///
/// static ADD: StaticFolder<AddI> = folder![
///     #[rule(name = "zero", exact)]
///     |x, Zero| x,
///     // (x - y) + y = x
///     #[rule(name = "cancel_sub")]
///     |SubI(x, y), y| x,
/// ];
/// static RULES: RuleSet = RuleSet::new("example", &[&ADD]);
///
/// let group = kirin_dialects::all();
/// let mut ir = Ir::parse(&group, "func.func @f(%x: i8, %y: i8) -> i8 {
///     %difference = arith.subi %x, %y : i8
///     %sum = arith.addi %y, %difference : i8
///     return %sum : i8
/// }")?;
/// Optimizer::new(&group).with_rules(&RULES).run(Pass::Canonicalize, &mut ir)?;
/// assert!(ir.to_string().contains("return %arg0"));
/// # Ok::<(), Error>(())
/// ```
pub use kirin_macros::folder;
/// Makes a type with one lifetime a [`Matcher`] of one operand that has any of several shapes.
///
/// A case is a pattern as in [`folder!`], with an optional `if`, and gives a `Self` or an `Option` of one; `?`
/// declines. A case with a type, `pattern: Matcher`, gives an `Option`. Every case that matches is tried, in order.
///
/// A rule can take the value apart, as in `|Gate { x, .. }, x|`. If each case is a literal `Self { .. }` or `Self(..)`
/// in which that field is an operand of its pattern, the rule is tried only where the two can be one value.
///
/// ```
/// use kirin_dialects::arith::{AddI, MulI};
/// use kirin_fold::prelude::*;
///
/// /// An operand that is a value times a constant.
/// #[derive(Clone)]
/// struct Multiple<'a>(Any<'a>, Int);
///
/// matcher! {
///     Multiple<'a> {
///         MulI(x, Splat(factor)) => Self(x, factor),
///         AddI(x, x) => Self(x, Int::new(x.width(), 2)),
///     }
/// }
///
/// // x * n + x = x * (n + 1)
/// static ADD: StaticFolder<AddI> = folder![|Multiple(x, n), x| MulI::new(x, &n + n.like(1))];
/// static RULES: RuleSet = RuleSet::new("example", &[&ADD]);
///
/// let group = kirin_dialects::all();
/// let mut ir = Ir::parse(&group, "func.func @f(%x: i8) -> i8 {
///     %twice = arith.addi %x, %x : i8
///     %sum = arith.addi %twice, %x : i8
///     return %sum : i8
/// }")?;
/// Optimizer::new(&group).with_rules(&RULES).run(Pass::Canonicalize, &mut ir)?;
/// assert!(ir.to_string().contains("arith.constant 3"));
/// # Ok::<(), Error>(())
/// ```
pub use kirin_macros::matcher;
pub use manager::{CustomPass, Legalize, PassContext, PassOption, PassRules, Pipeline, Scope, Transform};
pub use passes::{Pass, standard_passes};
pub use rule::casts::reconcile_casts;
pub use rule::folder::StaticFolder;
pub use rule::matcher::{
    Any, AnyPoison, Build, Const, ConstOrPoison, Def, Matcher, Number, One, Ones, Op, OperandMatcher, Operands,
    Patterns, Poison, Rest, Sole, Splat, Typed, Zero, Zeros,
};
pub use rule::pattern::Made;
pub use rule::poison::poison_in_poison_out;
pub use rule::replacement::{ExactIf, Replacement, Unused};
pub use rule::rewrite::{Rewrite, Rewrites};
pub use rule::rewriter::Rewriter;
pub use rule::set::{Rule, RuleSet, Rules};

/// All of `kirin_core`'s prelude, and what writing rules usually needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use kirin_core::prelude::*;

    #[doc(no_inline)]
    pub use crate::{
        Any, AnyPoison, Build, Candidate, Const, ConstOrPoison, Def, ExactIf, IntRange, KnownBits, One, Ones, Op,
        Optimizer, Pass, Poison, Rest, Rewrite, Rewriter, Rewrites, RuleSet, Sole, Splat, StaticFolder, Typed, Unused,
        Zero, Zeros, folder, for_each, matcher, poison_in_poison_out,
    };
}

/// What `kirin-prove` shares with the checker. It is no part of the API, and changes between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __prover {
    pub use crate::check::proof::{Claim, PathEnd, claims};
    pub use crate::check::{Limits, Sampler};
    pub use crate::graph::evaluate::FirstChoice;
}

/// What the code that `folder!` and `matcher!` generate refers to. It is no part of the API, and changes
/// between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use crate::rule::folder::{Entry, Signature, from_entries};
    pub use crate::rule::matcher::Cursor;
    pub use crate::rule::pattern::{
        AsField, Definition, FieldPattern, List, MatcherInfo, Nested, Part, RestPattern, SlotMatcher, Table, Test,
        is_number, read,
    };
    pub use crate::rule::replacement::Branch;
    pub use crate::rule::site::{Cases, Site, call, each_case, finish};
}
