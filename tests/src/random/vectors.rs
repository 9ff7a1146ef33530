//! The vectors of random programs.

use super::{DIVIDING, Generator, PLAIN, PREDICATES, ROUNDING, WRAPPING, floats, int, recent};

pub(super) const LANES: u64 = 3;

/// The type of vectors of `lane`.
pub(super) fn of(lane: &str) -> String {
    format!("vector<{LANES}x{lane}>")
}

impl Generator {
    fn vector(&mut self) -> String {
        recent(&mut self.rng, &self.vectors).filter(|_| self.rng.u8(..3) > 0).unwrap_or_else(|| {
            let lanes: Vec<String> = (0..LANES).map(|_| int(&mut self.rng, self.width).to_string()).collect();
            let value = match self.rng.u8(..12) {
                0 => "ub.poison".into(),
                1..7 => format!("arith.constant dense<{}>", lanes[0]),
                _ => format!("arith.constant dense<[{}]>", lanes.join(", ")),
            };
            self.define(format!("{value} : {}", of(&self.ty)))
        })
    }

    pub(super) fn vector_expression(&mut self) -> String {
        let ty = of(&self.ty);
        let x = self.vector();
        let y = self.vector();
        let text = match self.rng.u8(..16) {
            0..3 => format!("arith.{} {x}, {y}{} : {ty}", self.pick(&WRAPPING), self.flags()),
            3 => {
                let operators = if self.rng.bool() { &ROUNDING[..] } else { &DIVIDING };
                format!("arith.{} {x}, {y} : {ty}", self.pick(operators))
            }
            4 => format!("arith.select {}, {x}, {y} : {ty}", self.condition()),
            5 | 6 => {
                let mask = format!("arith.cmpi {}, {x}, {} : {ty}", self.pick(&PREDICATES), self.vector());
                format!("arith.select {}, {x}, {y} : {}, {ty}", self.define(mask), of("i1"))
            }
            7 => {
                let half = of(&format!("i{}", self.width / 2));
                let cut = self.define(format!("arith.trunci {x} : {ty} to {half}"));
                format!("arith.{} {cut} : {half} to {ty}", self.pick(&["extsi", "extui"]))
            }
            8 => {
                let float = of(&self.float_type());
                let [x, y] = [x, y].map(|operand| self.define(format!("arith.sitofp {operand} : {ty} to {float}")));
                let result = format!("arith.{} {x}, {y} : {float}", self.pick(&floats::OPERATORS));
                format!("arith.fptosi {} : {float} to {ty}", self.define(result))
            }
            _ => format!("arith.{} {x}, {y} : {ty}", self.pick(&PLAIN)),
        };
        self.define(text)
    }
}
