//! What a running pass can ask for, and what it can report.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use kirin_core::__private::methods::*;
use kirin_core::{Error, Group, Ir, Location, Result, Value};
use rustc_hash::FxHashMap;

use super::PassReport;
use crate::analysis::IrAnalysis;
use crate::analysis::facts::{Fact, FactCache};
use crate::graph::Graph;
use crate::rule::set::RuleTable;
use crate::{Optimizer, Report, RuleSet};

/// The options, analyses, diagnostics and statistics of one run of a pass.
pub struct PassContext<'a> {
    pub(super) optimizer: &'a Optimizer,
    pub(super) options: &'a [(&'static str, String)],
    pub(super) report: &'a mut PassReport,
    pub(super) diagnostics: &'a mut Vec<Error>,
    pub(super) analyses: &'a mut Analyses,
    /// With the IR and the count of edits that they are for.
    pub(super) facts: Option<((u32, u64), FactCache<'a>)>,
    pub(super) is_nested: bool,
}

/// By type and IR, each with the count of edits that it is for.
pub(super) type Analyses = FxHashMap<(TypeId, u32), (u64, Rc<dyn Any>)>;

impl<'a> PassContext<'a> {
    /// The optimizer that the pipeline was given, with the group's rules.
    pub fn optimizer(&self) -> &'a Optimizer {
        self.optimizer
    }

    /// The value of an option, as it was given or by default. It fails if the pass declares no such option of this type.
    pub fn option<T: FromStr>(&self, name: &str) -> Result<T> {
        let value = self.options.iter().rfind(|(own, _)| *own == name).and_then(|(_, text)| text.parse().ok());
        value.ok_or_else(|| Error::new(format!("the pass `{}` has no option `{name}` of this type", self.report.name)))
    }

    /// The items of an option that is a list with commas, over all the times that it was given.
    pub(crate) fn list_option(&self, name: &str) -> Vec<&'a str> {
        let lists = self.options.iter().filter(|(own, _)| *own == name);
        lists.flat_map(|(_, list)| list.split(',')).map(str::trim).filter(|item| !item.is_empty()).collect()
    }

    pub(crate) fn warn_of_option(&mut self, message: String) {
        self.report.option_warnings.insert(message);
    }

    /// Whether the pass runs on something inside the IR that the pipeline was given.
    pub(crate) fn is_nested(&self) -> bool {
        self.is_nested
    }

    /// An analysis of `ir`. It is worked out again only after an edit that outdates it, also by a later pass on the function.
    pub fn analysis<A: IrAnalysis>(&mut self, ir: &Ir) -> Rc<A> {
        let (key, stamp) = ((TypeId::of::<A>(), ir.owner()), ir.stamp());
        let edits = if A::ONLY_CONTROL_FLOW { stamp.control_flow } else { stamp.any };
        let kept = self
            .analyses
            .get(&key)
            .filter(|(then, _)| *then == edits)
            .and_then(|(_, kept)| kept.clone().downcast().ok());
        kept.unwrap_or_else(|| {
            let analysis = Rc::new(A::of(ir));
            self.analyses.insert(key, (edits, analysis.clone()));
            analysis
        })
    }

    /// What is known about a value of `ir`.
    pub fn fact<F: Fact>(&mut self, ir: &Ir, value: Value) -> F {
        let now = (ir.owner(), ir.stamp().any);
        self.facts.take_if(|(then, _)| *then != now);
        self.facts.get_or_insert_with(|| (now, FactCache::new(&self.optimizer.0.facts))).1.get(Graph::Ir(ir), value)
    }

    /// Reports an error, a warning or a remark, and goes on. After an error, the pass fails when it ends.
    pub fn emit(&mut self, diagnostic: Error) {
        self.diagnostics.extend(diagnostic.into_each());
    }

    /// Counts one change of this kind for `--stats`, and lists it for `--explain`.
    pub fn changed(&mut self, what: &'static str, location: Location) {
        *self.report.counts.entry(what).or_default() += 1;
        self.report.changes.extend(self.optimizer.0.explains.then_some((what, location)));
    }

    /// Adds what a run of the optimizer reported to the pass's own report.
    pub fn record(&mut self, report: Report) {
        self.report.rules.append(report);
    }
}

kirin_core::__private::opaque_debug!([] PassContext<'_>;);

/// The table of a pass's own rules, for the group that it last ran in.
#[derive(Default)]
pub(crate) struct Tables(Mutex<Option<(Group, Arc<RuleTable>)>>);

impl Tables {
    pub fn get(&self, group: &Group, rules: &RuleSet) -> Arc<RuleTable> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(own, _)| !own.has_kinds_of(group));
        last.get_or_insert_with(|| (group.clone(), RuleTable::of_set(group, rules).into())).1.clone()
    }
}
