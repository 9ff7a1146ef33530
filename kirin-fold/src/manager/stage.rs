//! Runs neighbouring passes together on each function, the innermost first, and shares the functions among threads.

use std::time::Instant;

use kirin_core::__engine::{GroupInternals, IrInternals, StmtRefInternals};
use kirin_core::traits::SymbolScope;
use kirin_core::{Error, Ir, Result, Severity};

use super::context::{AnalysisCache, PassContext};
use super::transform::NestedPass;
use super::{Scope, legalize};
use crate::alias::CalleeEffects;
use crate::{IrAnalysis, Optimizer, Report};

/// Passes that run together on each function, while it is in the processor's cache.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    passes: &'a [NestedPass],
    optimizer: &'a Optimizer,
    /// Those of the module around the IR that the stage is run on.
    callees: &'a CalleeEffects,
}

/// What a stage did to some functions.
pub(super) struct StageOutcome {
    /// One for each pass.
    pub reports: Vec<Report>,
    pub diagnostics: Vec<Error>,
}

impl StageOutcome {
    fn new(passes: &[NestedPass]) -> Self {
        let mut reports = vec![Report::default(); passes.len()];
        for (report, nested) in reports.iter_mut().zip(passes) {
            report.name = nested.pass.name().into();
        }
        Self { reports, diagnostics: Vec::new() }
    }

    /// Adds the outcome of the passes from position `first` on.
    fn merge(&mut self, first: usize, other: Self) {
        debug_assert!(first + other.reports.len() <= self.reports.len());
        for (own, other) in self.reports[first..].iter_mut().zip(other.reports) {
            own.append(other);
        }
        self.diagnostics.extend(other.diagnostics);
    }
}

pub(super) fn is_error(diagnostic: &Error) -> bool {
    diagnostic.severity() == Severity::Error
}

impl Stage<'_> {
    pub fn run_on_root(passes: &[NestedPass], optimizer: &Optimizer, ir: &mut Ir) -> StageOutcome {
        let mut outcome = StageOutcome::new(passes);
        Stage { passes, optimizer, callees: &CalleeEffects::default() }.run(ir, &[], &mut outcome);
        outcome
    }

    /// `outer` has the names of the isolated statements around `ir`, from the outermost on.
    fn run(&self, ir: &mut Ir, outer: &[&str], outcome: &mut StageOutcome) {
        let name = ir.root().name().to_owned();
        let path = [outer, &[&name]].concat();
        let first_diagnostic = outcome.diagnostics.len();
        self.run_nested(ir, &path, outcome);

        let mut analyses = AnalysisCache::default();
        for (index, nested) in self.passes.iter().enumerate() {
            while runs_on(nested, ir, &path) && !outcome.diagnostics[first_diagnostic..].iter().any(is_error) {
                let version = ir.nested_version();
                let start = Instant::now();
                let mut context = PassContext {
                    optimizer: self.optimizer,
                    callees: self.callees,
                    options: &nested.options,
                    report: &mut outcome.reports[index],
                    diagnostics: &mut outcome.diagnostics,
                    analyses: &mut analyses,
                    facts: None,
                    is_nested: !outer.is_empty(),
                };
                if let Err(error) = run_pass(nested, ir, &mut context) {
                    context.emit(error.at(ir.root().location()));
                }
                drop(context);
                outcome.reports[index].time += start.elapsed();
                if nested.pass.scope() != Scope::Everywhere || ir.nested_version() <= version {
                    break;
                }
                // It changed the functions from outside, so they get it again.
                let again = Stage { passes: std::slice::from_ref(nested), ..*self };
                let mut more = StageOutcome::new(again.passes);
                again.run_nested(ir, &path, &mut more);
                outcome.merge(index, more);
            }
        }
        ir.shrink_to_fit();
    }

    fn run_nested(&self, ir: &mut Ir, path: &[&str], outcome: &mut StageOutcome) {
        let goes_deeper = |nested: &NestedPass| {
            follows(nested, path) && (nested.pass.scope() != Scope::Module || nested.anchors.len() > path.len())
        };
        if !self.passes.iter().any(goes_deeper) || ir.nested_mut().next().is_none() {
            return;
        }
        let needs_callees = self.passes[0].pass.needs_callee_effects();
        let callees = if needs_callees { CalleeEffects::of(ir) } else { CalleeEffects::default() };
        let stage = Stage { callees: &callees, ..*self };
        let group = ir.group().clone();
        let mut functions: Vec<&mut Ir> = ir.nested_mut().collect();
        let shares = group.executor().share(&mut functions, &|share| {
            let mut own = StageOutcome::new(stage.passes);
            for function in share {
                stage.run(function, path, &mut own);
            }
            own
        });
        for share in shares {
            outcome.merge(0, share);
        }
    }
}

fn run_pass(nested: &NestedPass, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    nested.check_root(ir.root().name(), ir.root().info())?;
    let before = ir.stamp().any;
    nested.pass.run(ir, context)?;
    if ir.stamp().any == before {
        Ok(())
    } else if nested.pass.scope() == Scope::Module {
        legalize::run_everywhere(ir, &context.optimizer().facts)
    } else {
        legalize::run(ir, &context.optimizer().facts)
    }
}

/// Whether the anchors agree with `path`, as far as both go.
fn follows(nested: &NestedPass, path: &[&str]) -> bool {
    nested.anchors.iter().zip(path).all(|(anchor, name)| anchor == "any" || anchor == name)
}

/// `path` has the names of the statements from the outermost to the root of `ir`.
fn runs_on(nested: &NestedPass, ir: &Ir, path: &[&str]) -> bool {
    let root = ir.root();
    let is_in_scope = match nested.pass.scope() {
        Scope::Function => !root.has_trait::<SymbolScope>() && root.children().next().is_some(),
        Scope::Module => path.len() == nested.anchors.len().max(1),
        Scope::Everywhere => true,
    };
    is_in_scope && path.len() >= nested.anchors.len() && follows(nested, path)
}
