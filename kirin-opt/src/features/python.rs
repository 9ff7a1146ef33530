//! What the `python` feature adds, and what is said without it.

pub use available::*;

#[cfg(feature = "python")]
mod available {
    use kirin_core::interp::Interpreter;
    use kirin_core::{Error, Group, Ir, Result, Source, Symbol};
    use kirin_python::{PyType, Python};
    pub use kirin_python::{julia::emit as emit_julia, passes};

    pub fn lower(group: &Group, source: &std::sync::Arc<Source>, arguments: &crate::Arguments) -> Result<Ir> {
        let mut options = kirin_python::Options::default();
        options.checks_annotations = arguments.check_annotations;
        options.defers_refusals = arguments.run.is_some();
        kirin_python::lower_with(group, source, options)
    }

    pub fn add_dialects(group: Group) -> Group {
        group.with::<Python>()
    }

    /// Whether the program has Python values, so that `--run` takes a call in Python.
    pub fn is_python(ir: &Ir) -> bool {
        let is_python = |stmt: kirin_core::StmtRef<'_>| {
            stmt.operands().any(|value| stmt.ir().ty(value).downcast_ref::<PyType>().is_some())
        };
        ir.root().walk().any(is_python)
    }

    pub fn defer_type_errors(ir: &mut Ir) -> Result<()> {
        if is_python(ir) { kirin_python::defer_type_errors(ir) } else { Ok(()) }
    }

    pub fn prepare_call(ir: &mut Ir, call: &str) -> Result<Symbol> {
        kirin_python::prepare_call(ir, &Source::new("--run", call))
    }

    /// The `repr` of what `function` gives.
    pub fn evaluate_call(interpreter: &mut Interpreter<'_>, function: Symbol) -> Result<String> {
        kirin_python::evaluate_call(interpreter, function)?.repr().map_err(|raised| Error::new(raised.to_string()))
    }
}

#[cfg(not(feature = "python"))]
mod available {
    use std::sync::Arc;

    use kirin_core::interp::Interpreter;
    use kirin_core::{Group, Ir, Result, Source, Symbol};

    fn missing<T>() -> Result<T> {
        crate::features::missing("python")
    }

    pub fn add_dialects(group: Group) -> Group {
        group
    }

    pub fn is_python(_: &Ir) -> bool {
        false
    }

    pub fn lower(_: &Group, _: &Arc<Source>, _: &crate::Arguments) -> Result<Ir> {
        missing()
    }

    pub fn passes() -> Vec<Arc<dyn kirin_fold::Transform>> {
        let help = "Find the types of Python values";
        vec![Arc::new(kirin_fold::CustomPass::new("infer-types", help, kirin_fold::Scope::Module, |_, _| missing()))]
    }

    pub fn emit_julia(_: &Ir) -> Result<String> {
        missing()
    }

    pub fn defer_type_errors(_: &mut Ir) -> Result<()> {
        Ok(())
    }

    pub fn prepare_call(_: &mut Ir, _: &str) -> Result<Symbol> {
        missing()
    }

    pub fn evaluate_call(_: &mut Interpreter<'_>, _: Symbol) -> Result<String> {
        missing()
    }
}
