//! Runs two versions of a program in the interpreter, on the same inputs, and compares all that they show.
//!
//! A run is a list of *events*: one for each statement that observes, and one for the return. An event has the operands
//! and, after them, the inputs as they are at that moment, since a buffer or an object may have changed.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use kirin_core::__engine::{Bound, StmtRefInternals};
use kirin_core::__prover::{BufferInternals, Cells, NanEquality, TypeInternals, common_lanes, lane_refines};
use kirin_core::interp::Interpreter;
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::memory::Buffer;
use kirin_core::{Datum, FromDatum, StmtRef, Type};

use super::{Fuzzer, Program, Trial, entry_of};
use crate::check::choices::Random;
use crate::check::dialect::{Observe, Return};
use crate::check::report::text::panic_message;
use crate::check::samples::{Samples, shaped};
use crate::graph::evaluate::FirstChoice;

/// On how many inputs a program is compared; and how many are drawn at most, since a program may be undefined on most.
const RUNS: usize = 8;
const MOST_RUNS: usize = 64;
/// How many statements the old version may run. The new one may run many times more.
const FUEL: u64 = 250;
const MORE_FUEL: u64 = 50 * FUEL;
/// How many events are compared. A run with more counts as not followed to its end.
const MOST_EVENTS: usize = 16;
/// After so many runs that spend their fuel, a program gets no more.
const MOST_LONG_RUNS: usize = 2;

/// A value as it was at an event.
struct Shown {
    datum: Datum,
    /// For an object, since it may change later.
    text: Option<String>,
    memory: Option<Memory>,
}

/// What a value shows of a buffer.
struct Memory {
    /// The first input that shows the same buffer; none if the program has allocated it.
    input: Option<usize>,
    layout: String,
    /// `None` if it is freed.
    cells: Option<Cells>,
}

struct Event {
    operands: Vec<Shown>,
    inputs: Vec<Shown>,
}

#[derive(Default)]
struct Run {
    events: Vec<Event>,
    fault: Option<Fault>,
    /// Whether a value was not of its type. A dynamic language's types are claims, and so is the layout of a view.
    has_false_claim: bool,
    /// Whether an integer was so large that a loop up to it would not end in time, even if it did nothing.
    has_large_number: bool,
    /// Whether a meaning left something open. It is only looked for on request.
    has_choice: bool,
}

fn fits((datum, ty): (&Datum, &Type)) -> bool {
    // A statement that leaves a type open may have been given a number's for its objects, which claims nothing.
    let is_stand_in = matches!(datum, Datum::Object(_)) && (ty.bit_width().is_some() || ty.is_index());
    is_stand_in || (ty.holds(datum) && ty.view(datum).is_none_or(|view| view.fits_type))
}

fn buffer_of(datum: &Datum, ty: &Type) -> Option<(Buffer, String)> {
    match ty.view(datum) {
        Some(view) => Some((Buffer::from_datum(&view.buffer)?, view.layout)),
        None => Some((Buffer::from_datum(datum)?, String::new())),
    }
}

/// The arguments of one run. They are drawn anew for each, which may change them.
fn draw_inputs(samples: &Samples, types: &[Type], seed: u64) -> Option<Vec<Datum>> {
    let mut random = Random(seed);
    let has_poison = random.one_in(8);
    // Large numbers are out of bounds as indices, and too many as counts.
    let small_in_eight = [8, 8, 6, 2][random.below(4)];
    let mut inputs: Vec<Datum> = Vec::new();
    for ty in types {
        let earlier: Vec<(&Datum, &Type)> = inputs.iter().zip(types).collect();
        let other = match random.pick(&earlier) {
            Some(&other) if random.one_in(2) => Some(other),
            _ => None,
        };
        let input = match other {
            Some((other, other_type)) if other_type == ty && random.one_in(2) => other.clone(),
            _ if samples.cell_type(ty).is_some() => {
                let alias = other.filter(|(_, other_type)| samples.cell_type(other_type) == samples.cell_type(ty));
                let shared = alias.and_then(|(other, other_type)| buffer_of(other, other_type));
                samples.random_view(ty, shared.as_ref().map(|(buffer, _)| buffer), &mut random)?
            }
            _ if has_poison && ty.has_poison() && random.one_in(3) => Datum::Poison,
            _ if random.below(8) < small_in_eight => {
                let most = if ty.is_index() || random.one_in(2) { 3 } else { 9 };
                shaped(ty, None, &mut random, |random| samples.plain_lane(ty.element(), 0, most, random))?
            }
            _ => shaped(ty, None, &mut random, |random| samples.random_lane(ty.element(), &inputs, &[], random))?,
        };
        inputs.push(input);
    }
    Some(inputs)
}

impl Program {
    fn input_types(&self) -> Vec<Type> {
        let ir = self.body();
        entry_of(ir).into_iter().flat_map(|entry| ir.arguments(entry)).map(|argument| ir.ty(argument).clone()).collect()
    }

    fn run(&self, inputs: Vec<Datum>, fuel: u64, looks_for_choices: bool) -> Run {
        let types = self.input_types();
        let buffers: Vec<_> = inputs.iter().zip(&types).map(|(input, ty)| buffer_of(input, ty)).collect();
        let show = |(datum, ty): (&Datum, &Type)| {
            let memory = buffer_of(datum, ty).map(|(buffer, layout)| {
                let input = buffers.iter().position(|own| own.as_ref().is_some_and(|(own, _)| *own == buffer));
                Memory { input, layout, cells: buffer.cells() }
            });
            let text = (matches!(datum, Datum::Object(_)) && memory.is_none()).then(|| datum.to_string());
            Shown { datum: datum.clone(), text, memory }
        };

        let run = RefCell::new(Run::default());
        let watch = |stmt: StmtRef<'_>, operands: &[Datum], depth: usize| {
            let mut run = run.borrow_mut();
            if run.events.len() > MOST_EVENTS {
                return;
            }
            let typed = || operands.iter().zip(stmt.operands().map(|operand| stmt.ir().ty(operand)));
            run.has_false_claim |= !typed().all(fits);
            run.has_large_number |=
                operands.iter().filter_map(Datum::as_int).any(|int| !int.is_below(32) && !(-int).is_below(32));
            run.has_choice |= looks_for_choices && leaves_a_choice(stmt, operands);
            if stmt.is::<Observe>() || (stmt.is::<Return>() && depth == 0) {
                let objects = inputs.iter().zip(&types).filter(|(input, _)| matches!(input, Datum::Object(_)));
                run.events.push(Event { operands: typed().map(show).collect(), inputs: objects.map(show).collect() });
            }
        };
        let outcome = Interpreter::new(&self.module).with_fuel(fuel).with_trace(watch).call(Self::NAME, inputs.clone());
        Run { fault: outcome.err().map(|failure| failure.fault().clone()), ..run.into_inner() }
    }
}

fn leaves_a_choice(stmt: StmtRef<'_>, operands: &[Datum]) -> bool {
    let mut chooser = FirstChoice(false);
    if let Some(meaning) = Bound::new(&stmt.parts(), stmt.ir())
        && stmt.is_pure()
    {
        _ = meaning.apply(operands.iter().cloned(), Some(&mut chooser));
    }
    let FirstChoice(has_chosen) = chooser;
    has_chosen
}

impl Fuzzer<'_> {
    pub(super) fn compare(&mut self, before: &Program, after: &Program, seed: u64) -> Trial {
        let types = before.input_types();
        let mut seeds = Random(seed);
        let mut trial = Trial::Inconclusive;
        let mut long_runs = 0;
        let mut defined_runs = 0;
        let most_runs = if types.is_empty() { 1 } else { MOST_RUNS };
        for _ in 0..most_runs {
            if long_runs == MOST_LONG_RUNS || defined_runs == RUNS {
                break;
            }
            let seed = seeds.next();
            let run = |program: &Program, fuel: u64, looks_for_choices: bool| {
                let inputs = draw_inputs(&self.checker.samples, &types, seed);
                let inputs = inputs.ok_or("an argument has a type without `sample_values`")?;
                catch_unwind(AssertUnwindSafe(|| program.run(inputs, fuel, looks_for_choices)))
                    .map_err(|panic| format!("a run panics: {}", panic_message(&*panic)))
            };
            let old = match run(before, FUEL, false) {
                Ok(old) => old,
                Err(obstacle) => {
                    self.obstacle = Some(obstacle);
                    return Trial::Inconclusive;
                }
            };
            long_runs += usize::from(old.is_out_of_fuel());
            if old.has_false_claim || (old.events.is_empty() && !old.has_ended()) {
                self.obstacle = old.obstacle().or(self.obstacle.take());
                continue;
            }
            defined_runs += 1;
            let difference = match run(after, if old.has_ended() { MORE_FUEL } else { 2 * FUEL }, false) {
                Ok(new) if new.obstacle().is_some() => {
                    self.obstacle = new.obstacle();
                    continue;
                }
                Ok(new) if new.is_out_of_fuel() && old.has_large_number => continue,
                Ok(new) => difference(&old, &new),
                Err(panic) => Some(format!("after, {panic}")),
            };
            match difference {
                None if old.has_ended() => trial = Trial::Passed,
                // The interpreter takes one of the results that a meaning allows, and another might explain
                // the difference.
                Some(difference) if run(before, FUEL, true).is_ok_and(|old| !old.has_choice) => {
                    let inputs =
                        describe_inputs(&draw_inputs(&self.checker.samples, &types, seed).unwrap_or_default(), &types);
                    let listings = format!("  before\n{}  after\n{}", before.listing(), after.listing());
                    return Trial::Failed(format!(
                        "it changes what the program does\n{listings}{inputs}  {difference}"
                    ));
                }
                None | Some(_) => {}
            }
        }
        trial
    }
}

fn describe_inputs(inputs: &[Datum], types: &[Type]) -> String {
    let mut texts = Vec::new();
    for (index, (input, ty)) in inputs.iter().zip(types).enumerate() {
        let buffer = |input, ty| buffer_of(input, ty).map(|(buffer, _)| buffer);
        let own = buffer(input, ty);
        let alias = inputs[..index].iter().zip(types).position(|(other, ty)| own.is_some() && buffer(other, ty) == own);
        let alias = alias.map(|other| format!(" in the buffer of argument {other}")).unwrap_or_default();
        texts.push(format!("{}{alias}", input.display(ty)));
    }
    if texts.is_empty() { String::new() } else { format!("  with the arguments {}\n", texts.join(", ")) }
}

impl Run {
    /// Whether it has returned, or raised an error.
    fn has_ended(&self) -> bool {
        self.events.len() <= MOST_EVENTS && self.fault.as_ref().is_none_or(|fault| fault.kind() == FaultKind::Raised)
    }

    fn is_out_of_fuel(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.kind() == FaultKind::OutOfFuel)
    }

    fn obstacle(&self) -> Option<String> {
        self.fault.as_ref().filter(|fault| fault.kind() == FaultKind::Unsupported).map(Fault::to_string)
    }

    fn ending(&self) -> String {
        match &self.fault {
            Some(fault) => format!("{fault}, after {} of its events", self.events.len()),
            None => format!("it returns at event {}", self.events.len()),
        }
    }
}

/// How `new` does what `old` does not allow. After undefined behaviour, or where `old` was not followed, anything
/// may happen.
fn difference(old: &Run, new: &Run) -> Option<String> {
    for (number, (old, new)) in (1..).zip(old.events.iter().zip(&new.events)) {
        let list = |event: &Event| event.operands.iter().map(Shown::to_string).collect::<Vec<_>>().join(", ");
        let mut operands = old.operands.iter().zip(&new.operands);
        if old.operands.len() != new.operands.len() || operands.any(|(old, new)| !old.is_refined_by(new)) {
            return Some(format!("event {number} shows ({}) before, and ({}) after", list(old), list(new)));
        }
        let mut values = old.operands.iter().zip(&new.operands).chain(old.inputs.iter().zip(&new.inputs));
        if let Some(difference) = values.find_map(|(old, new)| old.difference_inside(new)) {
            return Some(format!("at event {number}, {difference}"));
        }
    }
    let ends_otherwise = old.has_ended() && (new.events.len() != old.events.len() || new.fault != old.fault);
    let ends_early = new.events.len() < old.events.len() && !new.is_out_of_fuel();
    if ends_otherwise || ends_early {
        return Some(format!("before: {}\n  after: {}", old.ending(), new.ending()));
    }
    None
}

fn refines(new: &Datum, old: &Datum) -> bool {
    // The objects of two runs are never the same, and may be equal only to themselves.
    let lane_refines = |new: &Datum, old: &Datum| {
        lane_refines(new, old, NanEquality::AnyPayload)
            || (matches!((new, old), (Datum::Object(_), Datum::Object(_))) && new.to_string() == old.to_string())
    };
    common_lanes(old, new).is_some_and(|lanes| (0..lanes).all(|lane| lane_refines(new.lane(lane), old.lane(lane))))
}

impl Shown {
    /// Leaving aside the cells of a buffer.
    fn is_refined_by(&self, new: &Self) -> bool {
        match (&self.memory, &new.memory) {
            // A dangling view is of as much use as poison.
            (Some(old), _) if old.cells.is_none() => true,
            (Some(old), Some(new)) => old.input == new.input && old.layout == new.layout,
            _ if self.text.is_some() => self.text == new.text || self.datum == new.datum,
            _ => refines(&new.datum, &self.datum),
        }
    }

    /// How an object or a buffer differs that is otherwise the same.
    fn difference_inside(&self, new: &Self) -> Option<String> {
        let (Some(old), Some(new)) = (&self.memory, &new.memory) else {
            if self.is_refined_by(new) {
                return None;
            }
            return Some(format!("an argument is {self} before, and {new} after"));
        };
        let old_cells = old.cells.as_ref()?;
        let Some(new_cells) = &new.cells else {
            // Only the program's own buffers may be freed sooner.
            return if old.input.is_some() { Some(format!("{old} is freed, but only after")) } else { None };
        };
        let written = old_cells.written.keys().chain(new_cells.written.keys()).copied();
        let index = written.chain([0]).filter(|&index| !refines(new_cells.get(index), old_cells.get(index))).min()?;
        Some(format!("cell {index} of {old} holds {} before, and {} after", old_cells.get(index), new_cells.get(index)))
    }
}

impl Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.input {
            Some(input) => write!(f, "the buffer of argument {input}"),
            None => f.write_str("a new buffer"),
        }
    }
}

impl Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.memory, &self.text) {
            (Some(memory), _) if memory.layout.is_empty() => memory.fmt(f),
            (Some(memory), _) => write!(f, "{memory} with {}", memory.layout),
            (None, Some(text)) => f.write_str(text),
            (None, None) => self.datum.fmt(f),
        }
    }
}
