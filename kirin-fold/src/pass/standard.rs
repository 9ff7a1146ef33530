//! The passes that suit every dialect, as a pipeline runs them.

use std::sync::Arc;

use kirin_core::{Ir, Result};

use super::pipeline::{CustomPass, PassContext, PassOption, Scope, Transform};
use crate::{Optimizer, Pass};

/// Each [`Pass`], and `mem2reg`, `sroa`, `sccp`, `int-range-optimizations`, `unroll`, `symbol-dce` and `reconcile-unrealized-casts`.
pub fn standard_passes() -> Vec<Arc<dyn Transform>> {
    let own = [Pass::Canonicalize, Pass::Cse, Pass::Dce, Pass::Saturate, Pass::Inline, Pass::LoopInvariantCodeMotion];
    let others = [
        CustomPass::new("mem2reg", "Turn private allocations of one cell into values", Scope::Function, promoting(1)),
        CustomPass::new(
            "sroa",
            "Turn private allocations with constant indices into values",
            Scope::Function,
            promoting(usize::MAX),
        ),
        CustomPass::new(
            "sccp",
            "Replace values that are constant on every path, across calls too",
            Scope::Module,
            propagating(false),
        )
        .also_on_functions(),
        CustomPass::new(
            "int-range-optimizations",
            "Do that, and apply the folds with the facts that cross blocks and calls",
            Scope::Module,
            propagating(true),
        )
        .also_on_functions(),
        CustomPass::new("unroll", "Canonicalize, and unroll the loops of known length", Scope::Function, unroll)
            .with_option("budget", 10_000usize, "by how many statements a function may grow"),
        CustomPass::new(
            "symbol-dce",
            "Remove private and nested symbols that nothing public leads to",
            Scope::Module,
            super::symbol_dce::run,
        ),
        CustomPass::new(
            "reconcile-unrealized-casts",
            "Cancel the casts that conversions left",
            Scope::Everywhere,
            |ir, _| crate::rule::casts::reconcile(ir),
        ),
    ];
    own.map(|pass| Arc::new(pass) as _).into_iter().chain(others.map(|pass| Arc::new(pass) as _)).collect()
}

fn propagating(folds: bool) -> impl Fn(&mut Ir, &mut PassContext<'_>) -> Result<()> {
    move |module, context| {
        let mut report = crate::Report::default();
        super::propagate::run(module, &context.optimizer().0, folds, &mut report)?;
        context.record(report);
        Ok(())
    }
}

fn unroll(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    let mut report = crate::Report::default();
    let count = super::unroll::run(ir, &context.optimizer().0, context.option("budget")?, &mut report)?;
    (0..count).for_each(|_| context.changed("unrolled a loop", ir.root().location()));
    context.record(report);
    Ok(())
}

fn promoting(most_cells: usize) -> impl Fn(&mut Ir, &mut PassContext<'_>) -> Result<()> {
    move |ir, context| {
        // A slot that held the address of another had let it escape.
        for _ in 0..super::memory::MEMORY_ROUNDS {
            if !super::memory::promote::run(ir, most_cells)? {
                break;
            }
            context.changed("promoted allocations", ir.root().location());
        }
        Ok(())
    }
}

impl Pass {
    fn name_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Canonicalize => ("canonicalize", "Apply fold rules and rewrites until none answers"),
            Self::Cse => ("cse", "Merge equal pure statements, and loads of known values"),
            Self::Dce => ("dce", "Remove what is unused or unreachable"),
            Self::Saturate => ("saturate", "Do the three above, then search an e-graph for a cheaper program"),
            Self::Inline => ("inline", "Replace calls by their callees' bodies"),
            Self::LoopInvariantCodeMotion => {
                ("loop-invariant-code-motion", "Move speculatable statements out of loops")
            }
        }
    }
}

impl Transform for Pass {
    fn name(&self) -> &str {
        self.name_and_help().0
    }

    fn help(&self) -> &str {
        self.name_and_help().1
    }

    fn scope(&self) -> Scope {
        if *self == Self::Inline { Scope::Module } else { Scope::Everywhere }
    }

    fn asks_about_callees(&self) -> bool {
        matches!(self, Self::Saturate | Self::LoopInvariantCodeMotion)
    }

    fn options(&self) -> Vec<PassOption> {
        let budget = |name| PassOption::new(name, 0usize, "as the flag of this name; 0 leaves that as it is");
        match self {
            Self::Canonicalize => super::canonicalize::options(),
            Self::Saturate => ["max-nodes", "max-matches", "max-iterations", "max-rounds"].map(budget).into(),
            _ => Vec::new(),
        }
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        let report = match self {
            Self::Inline => context.optimizer().run(*self, ir)?,
            Self::Canonicalize => super::canonicalize::optimizer(context)?.run_own(*self, ir)?,
            Self::Saturate => {
                let mut setup = context.optimizer().0.clone();
                let crate::Budget { nodes, matches, iterations, rounds, .. } = &mut setup.budget;
                for (name, limit) in [
                    ("max-nodes", nodes),
                    ("max-matches", matches),
                    ("max-iterations", iterations),
                    ("max-rounds", rounds),
                ] {
                    *limit = Some(context.option(name)?).filter(|&given| given > 0).unwrap_or(*limit);
                }
                Optimizer(setup).run_own(*self, ir)?
            }
            _ => context.optimizer().run_own(*self, ir)?,
        };
        context.record(report);
        Ok(())
    }
}
