//! `--infer-types` as it is under `--run`.

use std::sync::Arc;

use kirin_core::{Ir, Result};
use kirin_fold::{PassContext, PassOption, Scope, Transform};

/// Inference that by default leaves type errors to be raised when the program gets to them, as in CPython.
struct Lenient(Arc<dyn Transform>);

impl Transform for Lenient {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn scope(&self) -> Scope {
        self.0.scope()
    }

    fn options(&self) -> Vec<PassOption> {
        vec![PassOption::new("verify", false, "")]
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        self.0.run(ir, context)
    }
}

/// The form of `pass` that suits a tool which does, or does not, go on to run the program.
pub fn where_run(pass: &Arc<dyn Transform>, is_run: bool) -> Arc<dyn Transform> {
    let is_lenient = pass.name() == "infer-types" && is_run;
    if is_lenient { Arc::new(Lenient(pass.clone())) } else { pass.clone() }
}
