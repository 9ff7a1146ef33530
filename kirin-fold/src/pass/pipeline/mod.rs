//! Runs passes in order, and neighbouring ones together on each function.

mod anchors;
pub(super) mod context;
mod report;
mod text;
mod transform;

use std::sync::Arc;
use std::time::Instant;

use context::Analyses;
pub use context::PassContext;
use kirin_core::__private::methods::*;
use kirin_core::traits::SymbolScope;
use kirin_core::{Error, Ir, Result, Severity};
pub use report::{PassReport, PipelineReport};
pub use transform::{CustomPass, PassOption, PassRules, Scope, Transform};

use crate::Optimizer;

/// Passes in order. They run on the threads of the IR's group, if it [has any](kirin_core::Group::with_executor).
#[derive(Clone, Default)]
pub struct Pipeline {
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    pass: Arc<dyn Transform>,
    options: Vec<(&'static str, String)>,
    /// The names of the statements that it runs in, from the root inwards; `any` stands for each.
    anchors: Vec<String>,
}

impl Pipeline {
    /// No passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads MLIR's form, as in `builtin.module(func.func(cse, saturate{max-rounds=1}), inline)`, with these passes to choose from.
    pub fn parse(text: &str, passes: &[Arc<dyn Transform>]) -> Result<Self> {
        text::parse(text, passes)
    }

    /// Adds a pass, with its default options.
    #[must_use]
    pub fn then(mut self, pass: impl Transform) -> Self {
        let options = pass.options().into_iter().map(|option| (option.name, option.default)).collect();
        self.steps.push(Step { pass: Arc::new(pass), options, anchors: Vec::new() });
        self
    }

    /// Adds a pass, with options such as `limit=4 strict`.
    pub fn then_with(mut self, pass: impl Transform, options: &str) -> Result<Self> {
        self.steps.push(Step { options: text::options(&pass, options)?, pass: Arc::new(pass), anchors: Vec::new() });
        Ok(self)
    }

    /// Runs the passes. If one fails, the error holds every diagnostic so far, of all functions: see [`Error::into_each`].
    pub fn run(&self, optimizer: &Optimizer, ir: &mut Ir) -> Result<PipelineReport> {
        self.run_stages(optimizer, ir, |step| step.pass.scope() == Scope::Module, &mut |_, _| Ok(()))
    }

    /// The same, but one pass at a time, and shows `observe` the name of each and the IR after it.
    pub fn run_observed(
        &self,
        optimizer: &Optimizer,
        ir: &mut Ir,
        mut observe: impl FnMut(&str, &Ir) -> Result<()>,
    ) -> Result<PipelineReport> {
        self.run_stages(optimizer, ir, |_| true, &mut observe)
    }

    fn run_stages(
        &self,
        optimizer: &Optimizer,
        ir: &mut Ir,
        stands_alone: fn(&Step) -> bool,
        observe: &mut dyn FnMut(&str, &Ir) -> Result<()>,
    ) -> Result<PipelineReport> {
        let mut report = PipelineReport::default();
        self.steps.iter().try_for_each(|step| step.check_anchors(ir))?;
        for steps in self.steps.chunk_by(|a, b| !stands_alone(a) && !stands_alone(b) && !b.pass.asks_about_callees()) {
            let stage = Stage { steps, optimizer };
            let mut own = stage.blank();
            stage.run(ir, &[], &mut own);
            if !own.diagnostics.iter().any(is_error) {
                own.diagnostics.extend(observe(steps[0].pass.name(), ir).err());
            }
            for pass in &own.passes {
                for message in &pass.option_warnings {
                    let warning = Error::new(format!("`{}`: {message}", pass.name));
                    report.diagnostics.push(warning.with_severity(Severity::Warning));
                }
            }
            report.passes.extend(own.passes);
            report.diagnostics.extend(own.diagnostics);
            if let Some(first) = report.diagnostics.iter().position(is_error) {
                let first = report.diagnostics.remove(first);
                return Err(report.diagnostics.into_iter().fold(first, Error::and));
            }
        }
        Ok(report)
    }
}

fn is_error(diagnostic: &Error) -> bool {
    diagnostic.severity() == Severity::Error
}

impl Step {
    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        self.pass.run(ir, context)?;
        if self.pass.scope() == Scope::Module {
            super::legalize::run_everywhere(ir, &context.optimizer().0)
        } else {
            super::legalize::run(ir, &context.optimizer().0)
        }
    }

    /// Whether the anchors agree with `path`, as far as both go.
    fn follows(&self, path: &[&str]) -> bool {
        self.anchors.iter().zip(path).all(|(anchor, name)| anchor == "any" || anchor == name)
    }

    /// `path` has the names of the statements from the outermost to the root of `ir`.
    fn runs_on(&self, ir: &Ir, path: &[&str]) -> bool {
        let root = ir.root();
        let is_in_scope = match self.pass.scope() {
            Scope::Function => !root.has_trait::<SymbolScope>() && root.children().next().is_some(),
            Scope::Module => path.len() == self.anchors.len().max(1),
            Scope::Everywhere => true,
        };
        is_in_scope && path.len() >= self.anchors.len() && self.follows(path)
    }
}

/// Passes that run together on each function.
#[derive(Clone, Copy)]
struct Stage<'a> {
    steps: &'a [Step],
    optimizer: &'a Optimizer,
}

impl Stage<'_> {
    fn blank(&self) -> PipelineReport {
        let passes =
            self.steps.iter().map(|step| PassReport { name: step.pass.name().into(), ..PassReport::default() });
        PipelineReport { passes: passes.collect(), diagnostics: Vec::new() }
    }

    fn run(&self, ir: &mut Ir, outer: &[&str], report: &mut PipelineReport) {
        let (name, earlier) = (ir.root().name().to_owned(), report.diagnostics.len());
        let path = [outer, &[&name]].concat();
        self.run_nested(ir, &path, report);
        let mut analyses = Analyses::default();
        for (index, step) in self.steps.iter().enumerate() {
            while step.runs_on(ir, &path) && !report.diagnostics[earlier..].iter().any(is_error) {
                let (before, start) = (ir.nested_version(), Instant::now());
                let (own, diagnostics) = (&mut report.passes[index], &mut report.diagnostics);
                let mut context = PassContext {
                    optimizer: self.optimizer,
                    options: &step.options,
                    report: own,
                    diagnostics,
                    analyses: &mut analyses,
                    facts: None,
                    is_nested: !outer.is_empty(),
                };
                let outcome = step.check_root(&name, ir.root().info()).and_then(|()| step.run(ir, &mut context));
                if let Err(error) = outcome {
                    context.emit(error.at(ir.root().location()));
                }
                drop(context);
                own.time += start.elapsed();
                if step.pass.scope() != Scope::Everywhere || ir.nested_version() <= before {
                    break;
                }
                let again = Stage { steps: std::slice::from_ref(step), ..*self };
                let mut more = again.blank();
                again.run_nested(ir, &path, &mut more);
                more.passes.splice(..0, vec![PassReport::default(); index]);
                report.merge(more);
            }
        }
        ir.shrink_to_fit();
    }

    fn run_nested(&self, ir: &mut Ir, path: &[&str], report: &mut PipelineReport) {
        let goes_deeper =
            |step: &Step| step.follows(path) && (step.pass.scope() != Scope::Module || step.anchors.len() > path.len());
        if !self.steps.iter().any(goes_deeper) || ir.nested_mut().next().is_none() {
            return;
        }
        let optimizer = &self.optimizer.for_functions_of(ir, self.steps[0].pass.asks_about_callees());
        let stage = Stage { optimizer, ..*self };
        let (group, mut nested) = (ir.group().clone(), Vec::from_iter(ir.nested_mut()));
        let reports = group.executor().share(&mut nested, &|functions| {
            let mut own = stage.blank();
            functions.iter_mut().for_each(|inner| stage.run(inner, path, &mut own));
            own
        });
        reports.into_iter().for_each(|own| report.merge(own));
    }
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.steps.iter().map(|step| step.pass.name())).finish()
    }
}
