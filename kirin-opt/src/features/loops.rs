//! What the `loop` feature adds, and what is said without it.

pub use available::*;

#[cfg(feature = "loop")]
mod available {
    use std::sync::Arc;

    use kirin_core::interp::Interpreter;
    use kirin_core::{Group, Result, Source};
    pub use kirin_loop::read;

    pub fn add_dialect(group: Group) -> Group {
        group.with::<kirin_loop::Loop>()
    }

    /// Runs every function on the JSON in `input`, and gives the results as JSON.
    pub fn run(interpreter: &mut Interpreter<'_>, input: &Arc<Source>) -> Result<String> {
        kirin_loop::run(interpreter, &kirin_loop::Data::from_json(input)?)?.to_json()
    }
}

#[cfg(not(feature = "loop"))]
mod available {
    use std::sync::Arc;

    use kirin_core::interp::Interpreter;
    use kirin_core::{Group, Ir, Result, Source};

    use crate::features::missing;

    pub fn add_dialect(group: Group) -> Group {
        group
    }

    pub fn read(_: &Group, _: &Arc<Source>) -> Result<Ir> {
        missing("loop")
    }

    pub fn run(_: &mut Interpreter<'_>, _: &Arc<Source>) -> Result<String> {
        missing("loop")
    }
}
