//! `arith.constant`.

use kirin_core::{Dim, Signedness};
use kirin_fold::prelude::*;

/// A number, or a vector or tensor of them.
#[derive(Statement, Clone, Debug)]
#[statement(constant, format = "attr-dict $value", check_type = Self::check_type)]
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
        let (ty, datum) = (self.value.ty(), self.value.datum());
        let problem = if matches!(ty.signedness(), Some(Signedness::Signed | Signedness::Unsigned)) {
            "an integer must be signless"
        } else if self.value.is_opaque() {
            return Ok(());
        } else if ty.element().bit_width().is_none() || !self.value.is_well_typed() {
            "its value must be a number, or a vector or tensor of numbers"
        } else if datum.has_poison() {
            "it cannot hold poison; use `ub.poison`"
        } else if ty.is_shaped() && ty.dims().is_none_or(|dims| dims.contains(&Dim::Dynamic)) {
            "its shape must be known"
        } else {
            return Ok(());
        };
        Err(problem.into())
    }
}
