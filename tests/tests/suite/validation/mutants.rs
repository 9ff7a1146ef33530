//! The validator, held to the interpreter on whole programs with calls, symbols, events and loops.
//!
//! A mutant differs from its program in one operand, operation, callee or attribute. The values have two bits, so the interpreter can
//! try every input. Each function works only for one 32-bit key, which sampling does not find: so the proof has to find the mutant.

use std::cell::{Cell, RefCell};
use std::fmt::Write;

use kirin_core::Symbol;
use kirin_core::interp::{Flow, Interpreter, Table};
use kirin_core::meaning::FaultKind;
use kirin_fold::prelude::*;
use kirin_prove::{Judgement, Validator};
use kirin_tests::group;

const TRIPS: usize = 2;
const MASK: i128 = 0x1234_5678;
const MASKED_KEY: i128 = 0x0fed_1a2b;

#[dialect(name = "outside", statements(Ask, Publish), tables(RECORDING))]
struct Outside;

/// An event with an answer.
#[derive(Statement)]
#[statement(format = "$channel, $value")]
struct Ask {
    #[attribute]
    channel: i64,
    #[operand(= Type::int(2))]
    value: Value,
    #[result(= Type::int(2))]
    answer: Value,
}

/// Lets the outside call a function.
#[derive(Statement)]
#[statement(format = "$function")]
struct Publish {
    #[attribute]
    function: Symbol,
}

#[derive(Clone, PartialEq)]
enum Event {
    Asked(i64, Datum),
    Published(Symbol),
}

thread_local!(static EVENTS: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) });

static RECORDING: Table = Table::new("main", |table| {
    table.on(|ask: &Ask, frame| {
        EVENTS.with_borrow_mut(|events| {
            events.push(Event::Asked(ask.channel, frame.get(ask.value).clone()));
            frame.set(ask.answer, Int::new(2, events.len() as i128).into());
        });
        Ok(Flow::Next)
    });
    table.on(|publish: &Publish, _| {
        EVENTS.with_borrow_mut(|events| events.push(Event::Published(publish.function.clone())));
        Ok(Flow::Next)
    });
});

/// Writes a program. Two writers with one seed differ only in the choice that is the `victim`.
struct Writer {
    random: fastrand::Rng,
    victim: usize,
    choices: usize,
    names: usize,
    text: String,
}

impl Writer {
    fn choose<T: ToString>(&mut self, options: &[T]) -> String {
        let shift = usize::from(self.choices == self.victim);
        self.choices += 1;
        options[(self.random.usize(..options.len()) + shift) % options.len()].to_string()
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    /// Writes `count` statements, and gives a value for the block to end with.
    fn block(&mut self, outer: &[String], count: usize, callees: &[&str], is_top: bool) -> String {
        let mut values = outer.to_vec();
        for _ in 0..count {
            self.names += 1;
            let id = self.names;
            let recent = values[values.len().saturating_sub(3)..].to_vec();
            let a = self.choose(&recent[recent.len() - 2..]);
            let b = self.choose(&recent);
            let with = |name: String| [&values[..], &[name]].concat();
            match self.random.usize(..if is_top { 10 } else { 5 }) {
                0 | 1 => {
                    let channel = self.choose(&[0, 1]);
                    self.line(format!("%v{id} = outside.ask {channel}, {a}"));
                }
                2 if !callees.is_empty() => {
                    let callee = self.choose(callees);
                    self.line(format!("%v{id} = func.call {callee}(%key, {a}, {b}) : (i32, i2, i2) -> i2"));
                }
                5 if !callees.is_empty() => {
                    let function = self.choose(callees);
                    self.line(format!("outside.publish {function}"));
                    continue;
                }
                6 => {
                    let predicate = self.choose(&["ult", "ule", "slt"]);
                    self.line(format!("%c{id} = arith.cmpi {predicate}, {a}, {b} : i2"));
                    self.line(format!("%v{id} = scf.if %c{id} -> i2 {{"));
                    for closing in ["} else {", "}"] {
                        let result = self.block(&values, 1, callees, false);
                        self.line(format!("scf.yield {result} : i2 {closing}"));
                    }
                }
                7 => {
                    let bounds = format!("unsigned %i{id} = %zero to {a} step %one");
                    self.line(format!("%v{id} = scf.for {bounds} iter_args(%s{id} = {b}) -> i2 : i2 {{"));
                    self.line(format!("%t{id} = arith.addi %s{id}, %i{id} {{trip}} : i2"));
                    let result = self.block(&with(format!("%t{id}")), 1, callees, false);
                    self.line(format!("scf.yield {result} : i2 }}"));
                }
                // A loop with two latches, which may never end.
                8 => {
                    self.line(format!("cf.br ^head{id}({a}, {b} : i2, i2)  ^head{id}(%n{id}: i2, %v{id}: i2):"));
                    self.line(format!("%c{id} = arith.cmpi ne, %n{id}, %zero : i2"));
                    self.line(format!("cf.cond_br %c{id}, ^body{id}, ^exit{id}  ^body{id}:"));
                    self.line(format!("%d{id} = arith.cmpi ult, %n{id}, {b} {{trip}} : i2"));
                    self.line(format!("cf.cond_br %d{id}, ^left{id}, ^right{id}"));
                    for latch in ["left", "right"] {
                        self.line(format!("^{latch}{id}:"));
                        let step = self.choose(&["%one", "%one", "%zero"]);
                        let result = self.block(&with(format!("%v{id}")), 1, &[], false);
                        self.line(format!("%{latch}{id} = arith.subi %n{id}, {step} : i2"));
                        self.line(format!("cf.br ^head{id}(%{latch}{id}, {result} : i2, i2)"));
                    }
                    self.line(format!("^exit{id}:"));
                }
                9 => {
                    let predicate = self.choose(&["ule", "ne"]);
                    self.line(format!("%c{id} = arith.cmpi {predicate}, {a}, {b} : i2  cf.assert %c{id}, \"no\""));
                    continue;
                }
                _ => {
                    let operation = self.choose(&["addi", "subi", "muli", "xori", "shli", "ori", "divui"]);
                    self.line(format!("%v{id} = arith.{operation} {a}, {b} : i2"));
                }
            }
            values.push(format!("%v{id}"));
        }
        self.choose(&values[values.len() - 2..])
    }

    fn function(&mut self, header: &str, count: usize, callees: &[&str]) {
        self.line(format!(
            "func.func {header}(%key: i32, %x: i2, %y: i2) -> i2 {{
             %zero = arith.constant 0 : i2  %one = arith.constant 1 : i2
             %mask = arith.constant {MASK} : i32  %expected = arith.constant {MASKED_KEY} : i32
             %masked = arith.xori %key, %mask : i32  %opens = arith.cmpi eq, %masked, %expected : i32
             cf.cond_br %opens, ^open, ^shut  ^shut: return %zero : i2  ^open:"
        ));
        let result = self.block(&["%x".into(), "%y".into()], count, callees, true);
        self.line(format!("return {result} : i2 }}"));
    }
}

/// The text, and how many choices went into it.
fn program(seed: u64, victim: usize) -> (String, usize) {
    let mut writer =
        Writer { random: fastrand::Rng::with_seed(seed), victim, choices: 0, names: 0, text: String::new() };
    writer.function("private @p", 1, &[]);
    writer.function("private @q", 1, &[]);
    writer.function("@main", 4, &["@p", "@q"]);
    (writer.text, writer.choices)
}

struct Run {
    events: Vec<Event>,
    end: Result<Datum, FaultKind>,
    /// Of all loops together.
    trips: usize,
}

fn run(ir: &Ir, function: &Symbol, arguments: [&Datum; 2]) -> Run {
    let trips = Cell::new(0);
    let mut interpreter = Interpreter::new(ir).with_fuel(400).with_trace(|stmt, _, _| {
        trips.set(trips.get() + usize::from(stmt.extra_attributes().get("trip").is_some()));
    });
    let key = Int::new(32, MASK ^ MASKED_KEY).into();
    let end = match interpreter.call(function.clone(), [key, arguments[0].clone(), arguments[1].clone()]) {
        Ok(mut results) => Ok(results.remove(0)),
        Err(failure) => Err(failure.fault().kind()),
    };
    Run { events: EVENTS.take(), end, trips: trips.get() }
}

fn refines(old: &Run, new: &Run) -> bool {
    let events_agree = old.events.iter().zip(&new.events).all(|pair| match pair {
        (Event::Asked(old_channel, old), Event::Asked(new_channel, new)) => {
            old_channel == new_channel && new.refines(old)
        }
        (old, new) => old == new,
    });
    let has_as_many_events = old.events.len() == new.events.len();
    let ends_agree = match (&old.end, &new.end) {
        (Err(FaultKind::OutOfFuel), _) => true,
        (Err(FaultKind::Undefined), _) => new.events.len() >= old.events.len(),
        (Ok(old), Ok(new)) => has_as_many_events && new.refines(old),
        (old, new) => has_as_many_events && old == new,
    };
    events_agree && ends_agree
}

/// Whether an input with at most so many trips tells the two apart, in `function` or in one that it publishes.
fn differs(old: &Ir, new: &Ir, function: &Symbol, most_trips: usize) -> bool {
    let values: Vec<Datum> = (0..4).map(|value| Int::new(2, value).into()).chain([Datum::Poison]).collect();
    let mut published = Vec::new();
    for x in &values {
        for y in &values {
            let old_run = run(old, function, [x, y]);
            if old_run.trips > most_trips {
                continue;
            }
            if !refines(&old_run, &run(new, function, [x, y])) {
                return true;
            }
            for event in old_run.events {
                if let Event::Published(function) = event
                    && !published.contains(&function)
                {
                    published.push(function);
                }
            }
        }
    }
    published.iter().any(|function| differs(old, new, function, most_trips))
}

#[test]
fn no_mutant_of_a_program_is_proved_that_some_input_refutes() {
    let group = group().with::<Outside>();
    let validator = Validator::new().with_trips(TRIPS).with_budget(2_000_000);
    let main = Symbol::new("main");
    let mut proved = 0;
    let mut wrong = 0;
    let mut caught = 0;
    for seed in 0..150 {
        let (text, choices) = program(seed, usize::MAX);
        let (mutant_text, _) = program(seed, fastrand::Rng::with_seed(!seed).usize(..choices));
        let original = Ir::parse(&group, &text).unwrap();
        let mutant = Ir::parse(&group, &mutant_text).unwrap();

        let refinements = validator.run(&original, &mutant);
        let is_refuted = refinements.iter().any(|refinement| matches!(refinement.judgement, Judgement::Refuted(_)));
        let is_wrong_within_bound = differs(&original, &mutant, &main, TRIPS);
        let is_false_proof = match refinements[2].judgement {
            Judgement::Proved => differs(&original, &mutant, &main, usize::MAX),
            Judgement::ProvedUpTo { .. } => is_wrong_within_bound,
            _ => false,
        };
        assert!(!is_false_proof, "seed {seed}: {}\n{original}\n{mutant}", refinements[2]);
        proved += usize::from(matches!(refinements[2].judgement, Judgement::Proved | Judgement::ProvedUpTo { .. }));
        wrong += usize::from(is_wrong_within_bound);
        caught += usize::from(is_wrong_within_bound && is_refuted);
    }
    // A mutant that only fails to end is not refuted.
    assert!(proved > 30 && wrong > 30 && caught * 10 >= wrong * 9, "{proved} proved, {caught} of {wrong} refuted");
}

#[test]
fn the_same_programs_are_proved_against_their_lowered_form() {
    let tool = kirin_opt::Tool::new(group().with::<Outside>());
    let mut proved = 0;
    for seed in 0..20 {
        let flags = ["--validate", "--max-trips=2", "--proof-budget=2000000", "--convert-scf-to-cf", "--inline"];
        let mut log = Vec::new();
        let status = tool.run(flags, &mut program(seed, usize::MAX).0.as_bytes(), &mut Vec::new(), &mut log);
        let log = String::from_utf8(log).unwrap();
        assert_eq!(status, 0, "seed {seed}: {log}");
        proved += log.matches("@main: proved").count();
    }
    assert!(proved >= 32, "{proved} of 40");
}
