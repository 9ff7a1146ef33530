//! `arith.constant`.

use kirin_core::Signedness;
use kirin_fold::prelude::*;

/// A number, or a vector or tensor of them.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(constant, format = "attr-dict $value", check_type = Self::check_type, implements(traits::Lint))]
pub struct Constant {
    /// The value. No lane of it can be poison.
    #[attribute]
    pub value: kirin_core::Constant,
    /// The result.
    #[result(= value.ty())]
    pub result: Value,
}

impl Constant {
    fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
        if matches!(self.value.ty().signedness(), Some(Signedness::Signed | Signedness::Unsigned)) {
            return Err("an integer must be signless".into());
        }
        if self.value.datum().has_poison() {
            return Err("it cannot hold poison; use `ub.poison`".into());
        }
        crate::support::lanes::check_numeric_constant(&self.value)
    }
}

impl traits::Lint for Constant {
    fn lint(&self, _: StmtRef<'_>) -> Result<(), String> {
        // An attribute of an unknown dialect is kept as its text, which starts with `#`.
        if self.value.is_opaque() && self.value.to_string().starts_with('#') {
            return Err("MLIR rejects a value that is not a number, or a list of numbers".into());
        }
        Ok(())
    }
}
