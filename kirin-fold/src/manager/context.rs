//! What a running pass can ask for, and what it can report.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::str::FromStr;
use std::time::Duration;

use kirin_core::__engine::IrInternals;
use kirin_core::{Error, Ir, Location, Result, Value};
use rustc_hash::FxHashMap;

use crate::alias::CalleeEffects;
use crate::{Fact, FactCache, IrAnalysis, Optimizer, Report};

/// The options, analyses, diagnostics and statistics of one run of a pass.
pub struct PassContext<'a> {
    pub(super) optimizer: &'a Optimizer,
    pub(super) callees: &'a CalleeEffects,
    pub(super) options: &'a [(&'static str, String)],
    pub(super) report: &'a mut Report,
    pub(super) diagnostics: &'a mut Vec<Error>,
    pub(super) analyses: &'a mut AnalysisCache,
    pub(super) facts: Option<(Version, FactCache<'a>)>,
    pub(super) is_nested: bool,
}

/// One state of one IR.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Version {
    owner: u32,
    edits: u64,
}

/// By the analysis's type and the owner of the IR, each with the state that it is for.
pub(super) type AnalysisCache = FxHashMap<(TypeId, u32), (Version, Rc<dyn Any>)>;

impl<'a> PassContext<'a> {
    /// The optimizer that the pipeline was given, with the group's rules.
    pub fn optimizer(&self) -> &'a Optimizer {
        self.optimizer
    }

    /// The side effects of the functions beside this one, if the pass
    /// [needs them](crate::Transform::needs_callee_effects). Otherwise none is known.
    pub fn callee_effects(&self) -> &'a CalleeEffects {
        self.callees
    }

    /// Whether the pass runs on something inside the IR that the pipeline was given.
    pub fn is_nested(&self) -> bool {
        self.is_nested
    }

    /// The value of an option, as it was given or by default. It fails if the pass declares no such option of
    /// this type.
    pub fn option<T: FromStr>(&self, name: &str) -> Result<T> {
        let value = self.options.iter().rfind(|(own, _)| *own == name).and_then(|(_, text)| text.parse().ok());
        value.ok_or_else(|| Error::new(format!("the pass `{}` has no option `{name}` of this type", self.report.name)))
    }

    /// The items of an option that is a list with commas, over all the times that it was given.
    pub fn list_option(&self, name: &str) -> Vec<&'a str> {
        let lists = self.options.iter().filter(|(own, _)| *own == name);
        lists.flat_map(|(_, list)| list.split(',')).map(str::trim).filter(|item| !item.is_empty()).collect()
    }

    /// Warns of an option's value: once, however many functions the pass runs on.
    pub fn warn_of_option(&mut self, message: String) {
        self.report.option_warnings.insert(message);
    }

    /// An analysis of `ir`. It is worked out again only after an edit that outdates it, also by a later pass on
    /// the function.
    pub fn analysis<A: IrAnalysis>(&mut self, ir: &Ir) -> Rc<A> {
        let key = (TypeId::of::<A>(), ir.owner());
        let edits = if A::ONLY_CONTROL_FLOW { ir.stamp().control_flow } else { ir.stamp().any };
        let now = Version { owner: ir.owner(), edits };
        if let Some((version, cached)) = self.analyses.get(&key)
            && *version == now
            && let Ok(analysis) = cached.clone().downcast()
        {
            return analysis;
        }
        let analysis = Rc::new(A::of(ir));
        self.analyses.insert(key, (now, analysis.clone()));
        analysis
    }

    /// What is known about a value of `ir`.
    pub fn fact<F: Fact>(&mut self, ir: &Ir, value: Value) -> F {
        let now = Version { owner: ir.owner(), edits: ir.stamp().any };
        self.facts.take_if(|(version, _)| *version != now);
        let (_, cache) = self.facts.get_or_insert_with(|| (now, self.optimizer.facts()));
        cache.of(ir, value)
    }

    /// Reports an error, a warning or a remark, and goes on. After an error, the pass fails when it ends.
    pub fn emit(&mut self, diagnostic: Error) {
        self.diagnostics.extend(diagnostic.into_each());
    }

    /// Counts one change of this kind for `--stats`, and lists it for `--explain`.
    pub fn changed(&mut self, what: &'static str, location: Location) {
        self.changed_with(what, location, || what.into());
    }

    /// The same, where `--explain` shows what `describe` gives.
    pub fn changed_with(&mut self, what: &'static str, location: Location, describe: impl FnOnce() -> String) {
        self.report.record_edit(what, self.optimizer.explains.then(|| (describe(), location)));
    }

    /// The pass's report, for a driver to write to.
    pub fn report(&mut self) -> &mut Report {
        self.report
    }

    /// Adds what a driver, or a run of other passes, reported to the pass's own report.
    pub fn record(&mut self, mut report: Report) {
        self.diagnostics.append(&mut report.diagnostics);
        report.passes.clear();
        // The pass's own clock ran meanwhile.
        report.time = Duration::ZERO;
        self.report.append(report);
    }
}

kirin_core::__engine::opaque_debug!([] PassContext<'_>;);
