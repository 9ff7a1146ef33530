//! A list of passes, and how it is cut into stages.

use std::fmt;
use std::sync::Arc;

use kirin_core::__engine::GroupInternals;
use kirin_core::{Error, Ir, Result, Severity};

use super::stage::{Stage, is_error};
use super::transform::NestedPass;
use super::{Scope, Transform, text};
use crate::{Optimizer, Report};

/// Passes in order. They run on the threads of the IR's group, if it [has any](kirin_core::Group::with_executor).
///
/// ```
/// # use kirin_fold::{Pipeline, prelude::*};
/// let group = Group::new();
/// let mut ir = Ir::parse(&group, "module {}")?;
/// let pipeline = Pipeline::new().then(Pass::Canonicalize).then(Pass::Cse);
/// let report = pipeline.run(&Optimizer::new(&group), &mut ir)?;
/// assert_eq!(report.passes()[1].name(), "cse");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Pipeline {
    passes: Vec<NestedPass>,
}

/// What is told the name of a pass, and shown the IR after it.
type Observer<'a> = &'a mut dyn FnMut(&str, &Ir) -> Result<()>;

impl Pipeline {
    /// No passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads MLIR's form, as in `builtin.module(func.func(cse, saturate{max-rounds=1}), inline)`, with these passes to
    /// choose from.
    pub fn parse(text: &str, passes: &[Arc<dyn Transform>]) -> Result<Self> {
        Ok(Self { passes: text::parse(text, passes)? })
    }

    /// Adds a pass, with its default options.
    #[must_use]
    pub fn then(mut self, pass: impl Transform) -> Self {
        let options = text::default_options(&pass);
        self.passes.push(NestedPass { pass: Arc::new(pass), options, anchors: Vec::new() });
        self
    }

    /// Adds a pass, with options such as `limit=4 strict`.
    pub fn then_with(mut self, pass: impl Transform, options: &str) -> Result<Self> {
        let options = text::options(&pass, options)?;
        self.passes.push(NestedPass { pass: Arc::new(pass), options, anchors: Vec::new() });
        Ok(self)
    }

    /// Runs the passes. If one fails, the error holds every diagnostic so far, of all functions:
    /// see [`Error::into_each`].
    pub fn run(&self, optimizer: &Optimizer, ir: &mut Ir) -> Result<Report> {
        self.run_stages(optimizer, ir, None)
    }

    /// The same, but one pass at a time, and shows `observe` the name of each and the IR after it.
    pub fn run_observed(
        &self,
        optimizer: &Optimizer,
        ir: &mut Ir,
        mut observe: impl FnMut(&str, &Ir) -> Result<()>,
    ) -> Result<Report> {
        self.run_stages(optimizer, ir, Some(&mut observe))
    }

    fn run_stages(&self, optimizer: &Optimizer, ir: &mut Ir, mut observer: Option<Observer<'_>>) -> Result<Report> {
        if !optimizer.group.has_kinds_of(ir.group()) {
            let message =
                format!("the optimizer is for the group {:?}, but the IR is of {:?}", optimizer.group, ir.group());
            return Err(Error::new(message));
        }
        for pass in &self.passes {
            pass.check_anchors(ir)?;
        }
        let is_observed = observer.is_some();
        let mut total = Report::default();
        for passes in self.passes.chunk_by(|first, next| !is_observed && can_share_stage(&*first.pass, &*next.pass)) {
            let mut outcome = Stage::run_on_root(passes, optimizer, ir);
            if let Some(observe) = &mut observer
                && !outcome.diagnostics.iter().any(is_error)
                && let Err(error) = observe(passes[0].pass.name(), ir)
            {
                outcome.diagnostics.push(error);
            }
            for report in outcome.reports {
                for message in &report.option_warnings {
                    let warning = Error::new(format!("`{}`: {message}", report.name));
                    total.diagnostics.push(warning.with_severity(Severity::Warning));
                }
                total.append(report.clone());
                total.passes.push(report);
            }
            total.diagnostics.extend(outcome.diagnostics);
            if let Some(position) = total.diagnostics.iter().position(is_error) {
                let first = total.diagnostics.remove(position);
                return Err(total.diagnostics.into_iter().fold(first, Error::and));
            }
        }
        Ok(total)
    }
}

/// Whether `next` may start on one function before `first` is through with the others.
fn can_share_stage(first: &dyn Transform, next: &dyn Transform) -> bool {
    first.scope() != Scope::Module && next.scope() != Scope::Module && !next.needs_callee_effects()
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.passes.iter().map(|nested| nested.pass.name())).finish()
    }
}

impl Optimizer {
    /// Runs a pass on `ir` and on every function in it, as a [`Pipeline`] of just that pass does. The IR must verify,
    /// types included.
    ///
    /// An error from a [`Pass`](crate::Pass) means that a rule is faulty, and names it. After one from a fold, the IR
    /// is still valid.
    pub fn run(&self, pass: impl Transform, ir: &mut Ir) -> Result<Report> {
        Pipeline::new().then(pass).run(self, ir)
    }
}
