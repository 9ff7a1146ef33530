//! What a pass is.

use std::fmt::{self, Display};
use std::str::FromStr;

use kirin_core::{Ir, Result};

use super::PassContext;
use crate::{Pass, RuleSet};

/// A pass, as a [`Pipeline`](crate::Pipeline) runs it. [`CustomPass`] makes one of a closure or of a set of rules.
pub trait Transform: Send + Sync + 'static {
    /// What flags, pipelines and reports call it, such as `infer-shapes`.
    fn name(&self) -> &str;

    /// One line for `--help`.
    fn help(&self) -> &str {
        ""
    }

    /// What it is run on.
    fn scope(&self) -> Scope {
        Scope::Function
    }

    /// Whether a pipeline that nests it under a function is refused. So it is for a pass of [`Scope::Module`] that is no
    /// conversion. One that can also work on a single function says no, and then gets each as its root.
    fn needs_module(&self) -> bool {
        self.scope() == Scope::Module && !matches!(self.rules(), Some(PassRules::Lowering(_)))
    }

    /// The options that [`PassContext::option`] can read.
    fn options(&self) -> Vec<PassOption> {
        Vec::new()
    }

    /// Rules of its own, which the checker should see.
    fn rules(&self) -> Option<PassRules<'_>> {
        None
    }

    /// Whether it must be told what the module's functions do to memory when it starts.
    #[doc(hidden)]
    fn asks_about_callees(&self) -> bool {
        false
    }

    /// Runs it on one function or module, whose statement is `ir.root()`.
    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()>;
}

/// What a pass is run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// Each isolated statement that has a body and is no module. They may be run on several threads.
    Function,
    /// The whole module, once, after the passes before it are through with every function.
    Module,
    /// Each isolated statement, modules too, the inner ones first; and those again if it changed them from outside.
    Everywhere,
}

/// The rules that a pass brings with it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PassRules<'a> {
    /// Rules that keep types.
    Set(&'a RuleSet),
    /// The rules of a conversion.
    Lowering(&'a crate::Conversion),
}

/// An option of a pass, written `name=value`. A `bool` may be written as just its name.
///
/// As in MLIR, a `bool` may also be `0`, `1`, `True` and the like, and an integer may start with `0x`, `0o` or `0b`.
#[derive(Clone, Debug)]
pub struct PassOption {
    pub(super) name: &'static str,
    pub(super) default: String,
    help: &'static str,
    pub(super) check: fn(&str) -> std::result::Result<(), String>,
}

impl PassOption {
    /// An option whose values are those of `T`.
    pub fn new<T: FromStr<Err: Display> + Display>(name: &'static str, default: T, help: &'static str) -> Self {
        let check = |text: &str| text.parse::<T>().map(drop).map_err(|error| error.to_string());
        Self { name, default: default.to_string(), help, check }
    }
}

/// Its line of help.
impl Display for PassOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}: {}", self.name, self.default, self.help)
    }
}

type Run = dyn Fn(&mut Ir, &mut PassContext<'_>) -> Result<()> + Send + Sync;

/// A pass that is a closure or a set of rules.
pub struct CustomPass {
    name: &'static str,
    help: &'static str,
    scope: Scope,
    needs_module: bool,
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
        Self {
            name,
            help,
            scope,
            needs_module: scope == Scope::Module,
            options: Vec::new(),
            rules: None,
            run: Box::new(run),
        }
    }

    /// A pass that applies just these rules until none answers. It has the set's name.
    pub fn of_rules(rules: &RuleSet, help: &'static str) -> Self {
        let (rules, tables) = (*rules, super::context::Tables::default());
        let run = move |ir: &mut Ir, context: &mut PassContext<'_>| {
            let mut optimizer = crate::Optimizer(context.optimizer().0.clone());
            optimizer.0.rules = tables.get(&optimizer.0.group, &rules);
            optimizer.run_own(Pass::Canonicalize, ir).map(|report| context.record(report))
        };
        Self { rules: Some(rules), ..Self::new(rules.name(), help, Scope::Everywhere, run) }
    }

    /// Lets a pipeline nest this pass of [`Scope::Module`] under a function.
    pub(crate) fn also_on_functions(self) -> Self {
        Self { needs_module: false, ..self }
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

    fn needs_module(&self) -> bool {
        self.needs_module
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

/// So that one pass can stand in several pipelines.
impl<T: Transform + ?Sized> Transform for std::sync::Arc<T> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn help(&self) -> &str {
        (**self).help()
    }

    fn scope(&self) -> Scope {
        (**self).scope()
    }

    fn needs_module(&self) -> bool {
        (**self).needs_module()
    }

    fn options(&self) -> Vec<PassOption> {
        (**self).options()
    }

    fn rules(&self) -> Option<PassRules<'_>> {
        (**self).rules()
    }

    fn asks_about_callees(&self) -> bool {
        (**self).asks_about_callees()
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        (**self).run(ir, context)
    }
}

impl fmt::Debug for dyn Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

kirin_core::__private::opaque_debug!([] CustomPass;);
