//! Random `i32` arithmetic as a front end leaves it: mostly needed, with some constants, twins and identities.

use std::fmt::Display;
use std::io::{Result, Write};

use fastrand::Rng;

/// Repeats are weights.
const OPERATORS: [&str; 10] = ["addi", "addi", "addi", "subi", "subi", "muli", "muli", "xori", "andi", "ori"];
const IDENTITIES: [(&str, i32); 5] = [("addi", 0), ("muli", 1), ("ori", 0), ("andi", -1), ("shli", 0)];
/// Operands are drawn from this many recent values.
const WINDOW: usize = 16;

/// Writes statements whose results are `%v0`, `%v1` and so on.
pub struct Writer<'a> {
    pub out: &'a mut dyn Write,
    pub rng: Rng,
    /// How many values have been named, which is close to how many statements were written.
    pub count: usize,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, rng: Rng::with_seed(1), count: 0 }
    }

    pub fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count - 1
    }

    pub fn define(&mut self, statement: impl Display) -> Result<usize> {
        let value = self.fresh();
        writeln!(self.out, "  %v{value} = {statement}").map(|()| value)
    }

    pub fn constant(&mut self, value: impl Display) -> Result<usize> {
        self.define(format_args!("arith.constant {value} : i32"))
    }

    pub fn binary(&mut self, operator: &str, x: usize, y: usize) -> Result<usize> {
        self.define(format_args!("arith.{operator} %v{x}, %v{y} : i32"))
    }

    pub fn compare(&mut self, x: usize, y: usize) -> Result<usize> {
        let predicate = self.pick(&["slt", "sge", "ult", "ne"]);
        self.define(format_args!("arith.cmpi {predicate}, %v{x}, %v{y} : i32"))
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        // `u32`, so that the choice does not depend on the width of `usize`.
        items[self.rng.u32(..items.len() as u32) as usize]
    }

    /// Writes a function of four arguments, around a body that gives the value to return.
    pub fn function(&mut self, body: impl FnOnce(&mut Self, [usize; 4]) -> Result<usize>) -> Result<()> {
        let arguments @ [a, b, c, d] = [(); 4].map(|()| self.fresh());
        writeln!(self.out, "func.func @f{a}(%v{a}: i32, %v{b}: i32, %v{c}: i32, %v{d}: i32) -> i32 {{")?;
        let result = body(self, arguments)?;
        writeln!(self.out, "  return %v{result} : i32\n}}")
    }

    /// Writes about `length` statements over `inputs`, and gives a value that depends on nearly all of them.
    pub fn straight_line(&mut self, inputs: &[usize], length: usize) -> Result<usize> {
        let end = self.count + length;
        let mut recent = inputs.to_vec();
        // Three strands of work are interleaved, and joined at the end.
        let mut strands = [0, 1, 2].map(|strand| inputs[strand % inputs.len()]);
        while self.count < end {
            let strand = self.pick(&[0, 1, 2]);
            let x = strands[strand];
            // Without the inputs, products would in the end make every value zero.
            let others: Vec<_> = recent.iter().chain(inputs).copied().filter(|&other| other != x).collect();
            let y = self.pick(&others);
            strands[strand] = self.step(x, y)?;
            if recent.len() == WINDOW {
                recent.remove(0);
            }
            recent.push(strands[strand]);
        }
        let joined = self.binary("addi", strands[0], strands[1])?;
        self.binary("xori", joined, strands[2])
    }

    fn step(&mut self, x: usize, y: usize) -> Result<usize> {
        let operator = self.pick(&OPERATORS);
        let small = self.rng.i32(2..200);
        let (operator, x, y) = match self.rng.u8(..100) {
            0..62 => (operator, x, y),
            62..76 => (self.pick(&["addi", "subi", "muli", "xori"]), x, self.constant(small)?),
            76..80 => (self.pick(&["shli", "shrui", "shrsi"]), x, self.constant(small % 7 + 1)?),
            80..85 => {
                let (operator, neutral) = self.pick(&IDENTITIES);
                (operator, x, self.constant(neutral)?)
            }
            85..90 => ("muli", self.binary(operator, x, y)?, self.binary(operator, x, y)?),
            90..93 => {
                let a = self.constant(small)?;
                let b = self.constant(4)?;
                ("addi", x, self.binary("muli", a, b)?)
            }
            93..95 => ("subi", self.binary("addi", x, y)?, y),
            95..97 => {
                let _dead = self.binary("muli", y, y)?;
                (operator, x, y)
            }
            _ => {
                let condition = self.compare(x, y)?;
                return self.define(format_args!("arith.select %v{condition}, %v{x}, %v{y} : i32"));
            }
        };
        self.binary(operator, x, y)
    }
}
