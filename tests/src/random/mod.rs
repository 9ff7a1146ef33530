//! Seeded random programs, full of poison and edges, and a way to compare what they do.

pub mod cases;
mod control;
mod floats;
mod vectors;
pub mod views;

use std::cell::RefCell;
use std::fmt::Write;

use fastrand::Rng;
use kirin_core::FloatFormat;
use kirin_core::interp::{Flow, Interpreter, Table};
use kirin_core::meaning::FaultKind;
use kirin_core::prelude::*;

pub use floats::FLOAT_PREDICATES;

/// A dialect with one effect.
#[dialect(name = "effect", statements(Log), tables(LOGGING))]
pub struct Effects;

/// Notes a value.
#[derive(Statement)]
#[statement(format = "$value : type($value)")]
pub struct Log {
    #[operand]
    value: Value,
}

thread_local!(static LOG: RefCell<Vec<Datum>> = const { RefCell::new(Vec::new()) });

static LOGGING: Table = Table::new("main", |table| {
    table.on(|log: &Log, frame| {
        LOG.with_borrow_mut(|entries| entries.push(frame.get(log.value).clone()));
        Ok(Flow::Next)
    });
});

/// `datum` with one NaN for all, since it is left open which one a statement gives.
fn settled(datum: &Datum) -> Datum {
    match (datum, datum.shape()) {
        (Datum::Float(float), _) if float.is_nan() => Float::nan(float.format()).into(),
        (_, Some(shape)) => Datum::from_lanes(shape.to_vec(), datum.lanes().iter().map(settled).collect()),
        _ => datum.clone(),
    }
}

/// What `@f` logs, then what it returns; `None` if its behaviour is undefined.
fn behaviour(ir: &Ir, arguments: &[Datum]) -> Option<Vec<Datum>> {
    let outcome = Interpreter::new(ir).with_fuel(1_000_000).call("f", arguments.to_vec());
    let logged = LOG.take();
    let results = match outcome {
        Ok(results) => results,
        Err(failure) if failure.fault().kind() == FaultKind::Undefined => return None,
        Err(failure) if failure.fault().kind() == FaultKind::Raised => Vec::new(),
        Err(failure) => panic!("{failure}\n{ir}"),
    };
    Some(logged.iter().chain(&results).map(settled).collect())
}

/// The seeds of the programs to test. `KIRIN_PROGRAMS=100000` tries more.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("KIRIN_PROGRAMS").map_or(800, |count| count.parse().unwrap())
}

/// A random integer of `width` bits, often an edge.
pub fn int(rng: &mut Rng, width: u32) -> Int {
    match rng.u8(..6) {
        0 => Int::min_signed(width) - Int::new(width, rng.i128(0..2)),
        1 => Int::from_bits(width, rng.u128(..)),
        2 => Int::new(width, i128::from(width) + rng.i128(-1..2)),
        _ => Int::new(width, rng.i128(-2..5)),
    }
}

/// One of `values`, mostly of the last few.
fn recent(rng: &mut Rng, values: &[String]) -> Option<String> {
    let first = if rng.u8(..4) > 0 { values.len().saturating_sub(4) } else { 0 };
    rng.choice(&values[first..]).cloned()
}

const WRAPPING: [&str; 4] = ["addi", "subi", "muli", "shli"];
const PLAIN: [&str; 10] = ["addi", "subi", "andi", "ori", "xori", "xori", "minsi", "maxsi", "minui", "maxui"];
const ROUNDING: [&str; 4] = ["divui", "divsi", "shrui", "shrsi"];
const DIVIDING: [&str; 5] = ["remui", "remsi", "ceildivui", "ceildivsi", "floordivsi"];
/// The predicates of `arith.cmpi`.
pub const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

/// Writes a function `@f` of three integers of one width, a float, and a vector of such integers.
pub struct Generator {
    rng: Rng,
    /// The width of its arguments.
    pub width: u32,
    ty: String,
    text: String,
    values: Vec<String>,
    conditions: Vec<String>,
    format: FloatFormat,
    floats: Vec<String>,
    vectors: Vec<String>,
    names: usize,
    depth: usize,
    /// Whether the innermost region may have several blocks.
    may_branch: bool,
    /// The functions that have been written, which `@f` may call.
    helpers: String,
}

impl Generator {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let width = [2, 4, 4, 8, 8, 32, 64, 100][rng.usize(..8)];
        let format = [FloatFormat::F16, FloatFormat::F32, FloatFormat::F64][rng.usize(..3)];
        let values = ["%a", "%b", "%c"].map(String::from).into();
        Self {
            rng,
            width,
            ty: format!("i{width}"),
            text: String::new(),
            values,
            conditions: Vec::new(),
            format,
            floats: Vec::new(),
            vectors: Vec::new(),
            names: 0,
            depth: 0,
            may_branch: true,
            helpers: String::new(),
        }
    }

    /// The function, with about `size` statements.
    pub fn function(&mut self, size: usize) -> String {
        self.helper("first");
        self.helper("second");
        self.floats.push("%x".into());
        self.vectors.push("%v".into());
        self.fill(size);
        let last = |values: &[String], count: usize| values[values.len() - count..].join(", ");
        let results = [last(&self.values, 3), last(&self.floats, 1), last(&self.vectors, 1)].join(", ");
        let ty = &self.ty;
        let float = self.float_type();
        let vector = vectors::of(&self.ty);
        let types = format!("{ty}, {ty}, {ty}, {float}, {vector}");
        format!(
            "{}func.func @f(%a: {ty}, %b: {ty}, %c: {ty}, %x: {float}, %v: {vector}) -> ({types}) {{\n{}return {results} : {types}\n}}",
            self.helpers, self.text
        )
    }

    /// Runs both programs on random arguments. Gives how many of the runs were defined, or else tells of one in which
    /// `changed` does what `original` may not.
    pub fn compare(&mut self, original: &Ir, changed: &Ir) -> Result<u64, String> {
        let mut judged = 0;
        for arguments in (0..12).map(|_| self.arguments()) {
            let Some(before) = behaviour(original, &arguments) else { continue };
            let after = behaviour(changed, &arguments);
            let refines = after.as_ref().is_some_and(|after| {
                after.len() == before.len() && after.iter().zip(&before).all(|(new, old)| new.refines(old))
            });
            if !refines {
                return Err(format!("on {arguments:?}:\n{before:?}\n{after:?}\n{original}{changed}"));
            }
            judged += 1;
        }
        Ok(judged)
    }

    /// Arguments for the function, some of them poison.
    pub fn arguments(&mut self) -> Vec<Datum> {
        let float = (self.rng.u8(..12) > 0).then(|| self.float_value()).into();
        let mut integer = || Datum::from((self.rng.u8(..12) > 0).then(|| int(&mut self.rng, self.width)));
        let vector = Datum::from_lanes(vec![vectors::LANES], (0..vectors::LANES).map(|_| integer()).collect());
        vec![integer(), integer(), integer(), float, vector]
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}v{}", self.names)
    }

    fn line(&mut self, text: impl std::fmt::Display) {
        writeln!(self.text, "{text}").unwrap();
    }

    fn define(&mut self, text: impl std::fmt::Display) -> String {
        let name = self.name('%');
        self.line(format_args!("{name} = {text}"));
        name
    }

    fn constant(&mut self, value: impl std::fmt::Display) -> String {
        self.define(format!("arith.constant {value} : {}", self.ty))
    }

    fn value(&mut self) -> String {
        recent(&mut self.rng, &self.values).expect("the arguments are values")
    }

    fn operand(&mut self) -> String {
        match self.rng.u8(..30) {
            0 => self.define(format!("ub.poison : {}", self.ty)),
            1..10 => {
                let value = int(&mut self.rng, self.width);
                self.constant(value)
            }
            _ => self.value(),
        }
    }

    fn condition(&mut self) -> String {
        let ty = self.ty.clone();
        let known = self.rng.choice(&self.conditions).cloned();
        let condition = match (self.rng.u8(..8), known) {
            (0 | 1, Some(known)) => return known,
            (2, Some(known)) => {
                let other = if self.rng.bool() { self.define("arith.constant true") } else { self.condition() };
                let gate = self.pick(&["xori", "andi", "ori"]);
                format!("arith.{gate} {known}, {other} : i1")
            }
            (3, _) => format!(
                "bit.cmp {} {}, {} : {ty}",
                self.pick(&["eq", "ne", "true", "false"]),
                self.value(),
                self.operand()
            ),
            (4, _) => self.float_comparison(),
            _ => format!("arith.cmpi {}, {}, {} : {ty}", self.pick(&PREDICATES), self.operand(), self.operand()),
        };
        let name = self.define(condition);
        self.conditions.push(name.clone());
        name
    }

    fn flags(&mut self) -> &'static str {
        self.pick(&["", "", "", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"])
    }

    fn expression(&mut self) -> String {
        let ty = self.ty.clone();
        let x = self.value();
        let y = self.operand();
        let text = match self.rng.u8(..24) {
            0..4 => format!("arith.{} {x}, {y}{} : {ty}", self.pick(&WRAPPING), self.flags()),
            4 => format!("arith.{} {x}, {y}{} : {ty}", self.pick(&ROUNDING), self.pick(&["", " exact"])),
            5 => format!("arith.{} {x}, {y} : {ty}", self.pick(&DIVIDING)),
            6..9 => format!("{}.select {}, {x}, {y} : {ty}", self.pick(&["arith", "arith", "bit"]), self.condition()),
            9 => {
                let cut = format!("arith.trunci {x}{} : {ty} to i{}", self.flags(), self.width / 2);
                format!("arith.{} {} : i{} to {ty}", self.pick(&["extsi", "extui"]), self.define(cut), self.width / 2)
            }
            10 => {
                let name = self.name('%');
                let kind = self.pick(&["mulsi", "mului"]);
                self.line(format_args!("{name}:2 = arith.{kind}_extended {x}, {y} : {ty}"));
                self.values.push(format!("{name}#0"));
                return format!("{name}#1");
            }
            11..14 => format!("bit.{} {x}, {y} : {ty}", self.pick(&["and", "or", "xor"])),
            14 => {
                let amount = self.rng.u32(..=2 * self.width);
                let amount = self.define(format!("arith.constant {amount} : index"));
                let fill = format!(":{y}");
                format!(
                    "bit.{} {x}{}, {amount} : {ty}",
                    self.pick(&["shl", "shr"]),
                    if self.rng.bool() { &fill } else { "" }
                )
            }
            15 => {
                format!("arith.{} {} : {} to {ty}", self.pick(&["fptosi", "fptoui"]), self.float(), self.float_type())
            }
            _ => format!("arith.{} {y}, {x} : {ty}", self.pick(&PLAIN)),
        };
        self.define(text)
    }

    fn fill(&mut self, size: usize) {
        let end = self.names + size;
        while self.names < end {
            let (value, ty, values) = match self.rng.u8(..10) {
                0 | 1 => (self.float_expression(), self.float_type(), &mut self.floats),
                2 | 3 => (self.vector_expression(), vectors::of(&self.ty), &mut self.vectors),
                4 if self.depth < 3 => (self.control(), self.ty.clone(), &mut self.values),
                _ => (self.expression(), self.ty.clone(), &mut self.values),
            };
            values.push(value.clone());
            if self.rng.u8(..6) == 0 {
                self.line(format!("effect.log {value} : {ty}"));
            }
        }
    }
}
