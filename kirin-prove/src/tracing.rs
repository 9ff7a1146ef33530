//! What the tracers of symbolic execution share. A thread's tracer is told of each operation on a symbolic integer.

use std::panic::Location;
use std::rc::Rc;

use kirin_core::__prover::trace::{self, Tracer};

/// Installs a tracer on this thread. Dropping it puts back the previous one, also after a panic.
pub struct TracerGuard(Option<Rc<dyn Tracer>>);

impl TracerGuard {
    pub fn new(tracer: Rc<dyn Tracer>) -> Self {
        Self(trace::replace_tracer(Some(tracer)))
    }
}

impl Drop for TracerGuard {
    fn drop(&mut self) {
        trace::replace_tracer(self.0.take());
    }
}

/// Says where the concrete value of a symbolic integer was asked for.
pub fn describe_escape(caller: &Location<'_>) -> String {
    if trace::is_formatting(caller) {
        "a value escapes the trace by being formatted".into()
    } else {
        format!("a value escapes the trace at {}:{}", caller.file(), caller.line())
    }
}
