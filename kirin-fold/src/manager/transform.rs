//! What a pass is.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use kirin_core::{Ir, Result};

use super::PassContext;
use crate::{Conversion, RuleSet};

/// A pass, as a [`Pipeline`](crate::Pipeline) runs it. [`CustomPass`](crate::CustomPass) makes one of a closure or of a
/// set of rules.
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

    /// Whether a pipeline that nests it under a function is refused. So it is for a pass of [`Scope::Module`] that is
    /// no conversion. One that can also work on a single function says no, and then gets each as its root.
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

    /// Whether it reads [`PassContext::callee_effects`]. The passes before it are then through with every function when
    /// it starts.
    fn needs_callee_effects(&self) -> bool {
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
    Lowering(&'a Conversion),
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

/// A pass in its place in a pipeline.
#[derive(Clone)]
pub(super) struct NestedPass {
    pub pass: Arc<dyn Transform>,
    /// The defaults, and then what was given.
    pub options: Vec<(&'static str, String)>,
    /// The names of the statements that it runs in, from the root inwards; `any` stands for each.
    pub anchors: Vec<String>,
}

/// So that one pass can stand in several pipelines.
impl<T: Transform + ?Sized> Transform for Arc<T> {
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

    fn needs_callee_effects(&self) -> bool {
        (**self).needs_callee_effects()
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

impl Transform for Conversion {
    fn name(&self) -> &str {
        self.rules.name()
    }

    fn help(&self) -> &str {
        self.help
    }

    fn scope(&self) -> Scope {
        Scope::Module
    }

    fn rules(&self) -> Option<PassRules<'_>> {
        Some(PassRules::Lowering(self))
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        let report = self.apply(context.optimizer(), ir)?;
        context.record(report);
        Ok(())
    }
}
