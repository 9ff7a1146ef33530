//! Passes that are closures, or sets of rules.

use std::fmt::Display;
use std::str::FromStr;

use kirin_core::{Ir, Result};

use super::{PassContext, PassOption, PassRules, Scope, Transform};
use crate::driver::optimizer::RuleTableCache;
use crate::{Greedy, RuleSet};

type Run = dyn Fn(&mut Ir, &mut PassContext<'_>) -> Result<()> + Send + Sync;

/// A pass that is a closure or a set of rules.
///
/// ```
/// # use kirin_fold::{CustomPass, Scope, prelude::*};
/// let pass = CustomPass::new("count", "Count the statements", Scope::Module, |ir, context| {
///     for stmt in ir.root().children() {
///         context.changed("saw a statement", stmt.location());
///     }
///     Ok(())
/// });
/// let group = Group::new();
/// let report = Optimizer::new(&group).run(pass, &mut Ir::parse(&group, "module {} module {}")?)?;
/// assert!(report.counts().eq([("saw a statement", 2)]));
/// # Ok::<(), Error>(())
/// ```
pub struct CustomPass {
    name: &'static str,
    help: &'static str,
    scope: Scope,
    needs_callee_effects: bool,
    options: Vec<PassOption>,
    rules: Option<RuleSet>,
    run: Box<Run>,
}

impl CustomPass {
    /// A pass that calls `run` on each function, or on whatever else `scope` says.
    pub fn new(
        name: &'static str,
        help: &'static str,
        scope: Scope,
        run: impl Fn(&mut Ir, &mut PassContext<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name, help, scope, needs_callee_effects: false, options: Vec::new(), rules: None, run: Box::new(run) }
    }

    /// A pass that applies just these rules until none answers. It has the set's name.
    pub fn of_rules(rules: &RuleSet, help: &'static str) -> Self {
        let rules = *rules;
        let tables = RuleTableCache::default();
        let run = move |ir: &mut Ir, context: &mut PassContext<'_>| {
            let optimizer = tables.with_rules(context.optimizer(), ir.group(), &[rules]);
            Greedy::new(&optimizer).run(ir, context.report())
        };
        Self { rules: Some(rules), ..Self::new(rules.name(), help, Scope::Everywhere, run) }
    }

    /// Lets it read [`PassContext::callee_effects`].
    #[must_use]
    pub fn with_callee_effects(self) -> Self {
        Self { needs_callee_effects: true, ..self }
    }

    /// Gives it an option.
    #[must_use]
    pub fn with_option<T: FromStr<Err: Display> + Display>(
        mut self,
        name: &'static str,
        default: T,
        help: &'static str,
    ) -> Self {
        self.options.push(PassOption::new(name, default, help));
        self
    }
}

impl Transform for CustomPass {
    fn name(&self) -> &str {
        self.name
    }

    fn help(&self) -> &str {
        self.help
    }

    fn scope(&self) -> Scope {
        self.scope
    }

    fn needs_callee_effects(&self) -> bool {
        self.needs_callee_effects
    }

    fn options(&self) -> Vec<PassOption> {
        self.options.clone()
    }

    fn rules(&self) -> Option<PassRules<'_>> {
        self.rules.as_ref().map(PassRules::Set)
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        (self.run)(ir, context)
    }
}

kirin_core::__engine::opaque_debug!([] CustomPass;);
