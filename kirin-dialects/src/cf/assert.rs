//! `cf.assert`.

use kirin_fold::prelude::*;

/// Ends the program with a message unless its condition holds.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$condition, $message", meaning = Self::meaning, traits(kirin_core::memory::Untouched))]
pub struct Assert {
    /// What must hold.
    #[operand(= Type::I1)]
    pub condition: Value,
    /// What is said if it does not.
    #[attribute(name = "msg")]
    pub message: Text,
}

impl Assert {
    fn meaning(&self, condition: Option<bool>) -> Result<(), Fault> {
        match condition {
            Some(true) => Ok(()),
            Some(false) => Err(Fault::raised(format!("assertion failed: {}", self.message))),
            None => Err(Fault::undefined("an assertion depends on poison")),
        }
    }
}

pub(super) static ASSERT: Rewrites<Assert> = Rewrites::new(&[Rewrite::new("holds", |assert, ir| {
    if ir.constant(assert.condition).and_then(Constant::splat) == Some(true) {
        ir.replace_with_values(&[])?;
    }
    Ok(())
})]);
