//! The passes that suit every dialect. They use only the public API, so each is also an example of how to write one.

mod canonicalize;
mod cse;
mod inline;
mod licm;
mod memory;
mod saturate;
mod sccp;
mod simplify;
mod symbol_dce;
mod unroll;

use std::sync::Arc;

use kirin_core::{Ir, Result};

use crate::{PassContext, PassOption, Scope, Transform, dead_code, reconcile_casts};
use sccp::CleanUp;

/// A standard pass. Give it to [`Optimizer::run`](crate::Optimizer::run), or to a [`Pipeline`](crate::Pipeline).
///
/// ```
/// # use kirin_fold::prelude::*;
/// let group = Group::new();
/// let mut ir = Ir::parse(&group, r#"module @unused attributes {sym_visibility = "private"} {}  module {}"#)?;
/// Optimizer::new(&group).run(Pass::SymbolDce, &mut ir)?;
/// assert!(!ir.to_string().contains("unused"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// The greedy driver: applies folds and rewrites until none answers, merges and hoists constants, and removes what
    /// is dead.
    Canonicalize,
    /// Common subexpression elimination: merges each pure statement into an equal one that dominates it, and gives
    /// loads the values that are known.
    Cse,
    /// Dead code elimination: removes unreachable blocks, unused pure statements and unused block arguments.
    Dce,
    /// The three above, with the rewrites that [explore](crate::Rewrite::explore), hoisting, demanded bits and the
    /// passes over memory.
    Simplify,
    /// [`Pass::Simplify`] and the dataflow solver, then all the folds in an e-graph, from which the cheapest program
    /// found is taken.
    Saturate,
    /// Replaces calls by their callees' bodies, unless those are recursive, and deletes the private functions that this
    /// leaves unused.
    Inline,
    /// Moves invariant loads and speculatable statements out of [`Loop`](kirin_core::traits::Loop)s, and loops
    /// of branches.
    LoopInvariantCodeMotion,
    /// Turns private allocations of one cell into SSA values.
    Mem2Reg,
    /// Scalar replacement of aggregates: does that for private allocations of any size whose indices are constants.
    Sroa,
    /// Sparse conditional constant propagation, across calls too.
    Sccp,
    /// [`Pass::Sccp`], and then the folds with the facts that cross blocks and calls.
    IntRangeOptimizations,
    /// Canonicalizes, and fully unrolls the loops whose trip counts are known.
    Unroll,
    /// Removes the private and nested symbols that nothing public leads to.
    SymbolDce,
    /// Cancels the `builtin.unrealized_conversion_cast`s that conversions left.
    ReconcileUnrealizedCasts,
}

/// Each [`Pass`], for [`Pipeline::parse`](crate::Pipeline::parse) to choose from.
pub fn standard_passes() -> Vec<Arc<dyn Transform>> {
    Pass::ALL.into_iter().map(|pass| Arc::new(pass) as Arc<dyn Transform>).collect()
}

impl Pass {
    const ALL: [Self; 14] = [
        Self::Canonicalize,
        Self::Cse,
        Self::Dce,
        Self::Simplify,
        Self::Saturate,
        Self::Inline,
        Self::LoopInvariantCodeMotion,
        Self::Mem2Reg,
        Self::Sroa,
        Self::Sccp,
        Self::IntRangeOptimizations,
        Self::Unroll,
        Self::SymbolDce,
        Self::ReconcileUnrealizedCasts,
    ];
}

impl Transform for Pass {
    fn name(&self) -> &str {
        match self {
            Self::Canonicalize => "canonicalize",
            Self::Cse => "cse",
            Self::Dce => "dce",
            Self::Simplify => "simplify",
            Self::Saturate => "saturate",
            Self::Inline => "inline",
            Self::LoopInvariantCodeMotion => "loop-invariant-code-motion",
            Self::Mem2Reg => "mem2reg",
            Self::Sroa => "sroa",
            Self::Sccp => "sccp",
            Self::IntRangeOptimizations => "int-range-optimizations",
            Self::Unroll => "unroll",
            Self::SymbolDce => "symbol-dce",
            Self::ReconcileUnrealizedCasts => "reconcile-unrealized-casts",
        }
    }

    fn help(&self) -> &str {
        match self {
            Self::Canonicalize => "Apply fold rules and rewrites until none answers",
            Self::Cse => "Merge equal pure statements, and loads of known values",
            Self::Dce => "Remove what is unused or unreachable",
            Self::Simplify => "Do the three above, flatten branches, skip unread bits and optimize memory",
            Self::Saturate => "Simplify, then search an e-graph for a cheaper program",
            Self::Inline => "Replace calls by their callees' bodies",
            Self::LoopInvariantCodeMotion => "Move speculatable statements out of loops",
            Self::Mem2Reg => "Turn private allocations of one cell into values",
            Self::Sroa => "Turn private allocations with constant indices into values",
            Self::Sccp => "Replace values that are constant on every path, across calls too",
            Self::IntRangeOptimizations => "Do that, and apply the folds with the facts that cross blocks and calls",
            Self::Unroll => "Canonicalize, and unroll the loops of known length",
            Self::SymbolDce => "Remove private and nested symbols that nothing public leads to",
            Self::ReconcileUnrealizedCasts => "Cancel the casts that conversions left",
        }
    }

    fn scope(&self) -> Scope {
        match self {
            Self::Inline | Self::Sccp | Self::IntRangeOptimizations | Self::SymbolDce => Scope::Module,
            Self::Mem2Reg | Self::Sroa | Self::Unroll => Scope::Function,
            Self::Canonicalize
            | Self::Cse
            | Self::Dce
            | Self::Simplify
            | Self::Saturate
            | Self::LoopInvariantCodeMotion
            | Self::ReconcileUnrealizedCasts => Scope::Everywhere,
        }
    }

    fn needs_module(&self) -> bool {
        matches!(self, Self::Inline | Self::SymbolDce)
    }

    fn needs_callee_effects(&self) -> bool {
        matches!(self, Self::Simplify | Self::Saturate | Self::LoopInvariantCodeMotion)
    }

    fn options(&self) -> Vec<PassOption> {
        match self {
            Self::Canonicalize => canonicalize::options(),
            Self::Saturate => saturate::options(),
            Self::Unroll => unroll::options(),
            _ => Vec::new(),
        }
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        match self {
            Self::Canonicalize => canonicalize::run(ir, context),
            Self::Cse => cse::run(ir),
            Self::Dce => dead_code::remove_all(ir),
            Self::Simplify => simplify::run(ir, context),
            Self::Saturate => saturate::run(ir, context),
            Self::Inline => inline::run(ir, context),
            Self::LoopInvariantCodeMotion => licm::run(ir, context),
            Self::Mem2Reg => memory::run_promotion(ir, 1, context),
            Self::Sroa => memory::run_promotion(ir, usize::MAX, context),
            Self::Sccp => sccp::run(ir, CleanUp::Rewrites, context),
            Self::IntRangeOptimizations => sccp::run(ir, CleanUp::FoldsWithFacts, context),
            Self::Unroll => unroll::run(ir, context),
            Self::SymbolDce => symbol_dce::run(ir, context),
            Self::ReconcileUnrealizedCasts => reconcile_casts(ir),
        }
    }
}
