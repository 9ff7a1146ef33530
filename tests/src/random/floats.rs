//! The floats of random programs. Nothing shows the bits of a NaN, or a zero whose sign is left open.

use kirin_core::{Float, Type};

use super::{Generator, recent};

const EDGES: [f64; 12] =
    [0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 65504.0, 6e-8, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
/// The statements of `arith` on two floats that leave open only which NaN they give.
pub(super) const OPERATORS: [&str; 7] = ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf"];
/// The predicates of `arith.cmpf`.
pub const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];

impl Generator {
    pub(super) fn float_type(&self) -> String {
        Type::from(self.format).to_string()
    }

    pub(super) fn float_value(&mut self) -> Float {
        let value =
            if self.rng.u8(..4) > 0 { EDGES[self.rng.usize(..EDGES.len())] } else { 20.0 * self.rng.f64() - 8.0 };
        Float::new(self.format, value)
    }

    pub(super) fn float(&mut self) -> String {
        recent(&mut self.rng, &self.floats).filter(|_| self.rng.u8(..3) > 0).unwrap_or_else(|| {
            let value = self.float_value();
            self.define(format!("arith.constant {value} : {}", self.float_type()))
        })
    }

    pub(super) fn float_comparison(&mut self) -> String {
        format!(
            "arith.cmpf {}, {}, {} : {}",
            self.pick(&FLOAT_PREDICATES),
            self.float(),
            self.float(),
            self.float_type()
        )
    }

    pub(super) fn float_expression(&mut self) -> String {
        let ty = self.float_type();
        let text = match self.rng.u8(..10) {
            0 => format!("arith.negf {} : {ty}", self.float()),
            1 => format!("arith.select {}, {}, {} : {ty}", self.condition(), self.float(), self.float()),
            2 => format!("arith.{} {} : {} to {ty}", self.pick(&["sitofp", "uitofp"]), self.operand(), self.ty),
            3 => {
                let wide = format!("arith.extf {} : {ty} to f128", self.float());
                format!("arith.truncf {} : f128 to {ty}", self.define(wide))
            }
            _ => {
                let flags = self.pick(&["", "", "", " fastmath<nnan>", " fastmath<ninf>"]);
                format!("arith.{} {}, {}{flags} : {ty}", self.pick(&OPERATORS), self.float(), self.float())
            }
        };
        self.define(text)
    }
}
