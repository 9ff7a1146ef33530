//! Runs the statements of a case, and compares what two runs may give.

use kirin_core::__engine::{Bound, Chooser, Placement, StmtRefInternals, ValuesInternals};
use kirin_core::__prover::{NanEquality, lane_refines};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Datum, Ir, Object, StmtRef, Type, Value};
use smallvec::SmallVec;

use super::case::Case;
use super::choices::{Choices, Random};
use super::samples::Samples;

/// How many times a program that leaves something open is run with random decisions.
const RANDOM_RUNS: usize = 6;
/// How many mixes of open signs are tried.
const MOST_SIGN_MIXES: usize = 128;

/// Stands, in a result, for every value but poison.
#[derive(PartialEq, Eq, Hash)]
struct Wildcard;

impl std::fmt::Display for Wildcard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("any value")
    }
}

fn is_wildcard(lane: &Datum) -> bool {
    lane.downcast_ref::<Wildcard>().is_some()
}

/// The results of one run, or its fault.
pub(super) type RunResult = Result<SmallVec<[Datum; 2]>, Fault>;
/// Those of several runs on one input. There is more than one only if a meaning is nondeterministic.
pub(super) type RunResults = SmallVec<[RunResult; 1]>;

/// Some statements in a row, ready to be run many times. Registers are indexed by value.
#[derive(Default)]
pub(super) struct Bytecode(Vec<Instruction>);

struct Instruction {
    meaning: Bound,
    placement: Placement,
    operands: SmallVec<[usize; 3]>,
    first_result: usize,
}

/// What a meaning gets where it may give any value, as `freeze` of poison does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AnyValue {
    /// A [`Wildcard`], so that the runs show all that is allowed. No later statement can compute with it.
    Wildcard,
    Sampled,
}

/// Decides what meanings leave open.
pub(super) struct Decider<'a> {
    pub samples: &'a Samples,
    pub random: &'a mut Random,
    /// The option to take at every decision; random ones if there is none.
    pub option: Option<usize>,
    pub any_value: AnyValue,
    /// The most options that a decision had.
    pub most_options: usize,
}

impl Chooser for Decider<'_> {
    fn index_below(&mut self, count: usize) -> usize {
        self.most_options = self.most_options.max(count);
        self.option.unwrap_or_else(|| self.random.below(count)).min(count.saturating_sub(1))
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        self.most_options = self.most_options.max(2);
        if self.any_value == AnyValue::Wildcard {
            return Object::new(Wildcard).into();
        }
        self.samples.random_lane(ty, &[], &[], self.random).unwrap_or(first)
    }
}

/// Decides the signs that one statement leaves open, all alike.
struct Signs {
    flips: bool,
    is_open: bool,
    has_other_choice: bool,
}

impl Chooser for Signs {
    fn index_below(&mut self, count: usize) -> usize {
        self.has_other_choice |= count > 1;
        0
    }

    fn any_value(&mut self, _: &Type, first: Datum) -> Datum {
        self.has_other_choice = true;
        first
    }

    fn flips_sign(&mut self) -> bool {
        self.is_open = true;
        self.flips
    }
}

impl Bytecode {
    /// Constants go straight into `registers`. The error is the name of a statement that has no meaning.
    pub fn new<'a>(stmts: impl IntoIterator<Item = StmtRef<'a>>, registers: &mut [Datum]) -> Result<Self, String> {
        let mut program = Self::default();
        for stmt in stmts {
            let ir = stmt.ir();
            let first = stmt.results().next();
            if let Some(result) = first
                && let Some(constant) = ir.constant(result)
            {
                registers[result.index()] = constant.datum().clone();
                continue;
            }
            let meaning = Bound::new(&stmt.parts(), ir).ok_or_else(|| format!("`{}` has no meaning", stmt.name()))?;
            let first_result = first.map_or(0, Value::index);
            let placement = Placement::new(stmt.operands().ids(), first_result, stmt.results().len());
            let operands = stmt.operands().map(Value::index).collect();
            program.0.push(Instruction { meaning, placement, operands, first_result });
        }
        Ok(program)
    }

    /// All the statements of `case`, but for the one that only keeps its results in use.
    pub fn of_case(case: &Case, registers: &mut [Datum]) -> Result<Self, String> {
        Self::new(case.ir.root().children().filter(|stmt| stmt.id() != case.user), registers)
    }

    pub fn run(&self, registers: &mut [Datum], decider: &mut dyn Chooser) -> Result<(), Fault> {
        for Instruction { meaning, placement, .. } in &self.0 {
            meaning.evaluate(registers, placement, Some(decider))?;
        }
        Ok(())
    }

    /// What `values` can be after a run in which each use of a float whose sign is open sees either. It gives nothing
    /// if a meaning faults, or leaves another kind of choice.
    pub fn outcomes_of_all_signs(&self, registers: &[Datum], values: &[Value]) -> Vec<RunResult> {
        let mut outcomes = Vec::new();
        let mut signs = Choices::all();
        while outcomes.len() < MOST_SIGN_MIXES {
            let Some(outcome) = self.run_with_signs(registers, values, &mut signs) else { return Vec::new() };
            outcomes.push(outcome);
            if !signs.advance() {
                break;
            }
        }
        outcomes
    }

    fn run_with_signs(&self, registers: &[Datum], values: &[Value], signs: &mut Choices) -> Option<RunResult> {
        let mut registers = registers.to_vec();
        // For each register whose sign is open, what it holds with the other sign.
        let mut flipped: Vec<Option<Datum>> = vec![None; registers.len()];
        let mut read = |registers: &[Datum], flipped: &[Option<Datum>], index: usize| match &flipped[index] {
            Some(other) if signs.below(2) == 1 => other.clone(),
            _ => registers[index].clone(),
        };
        for Instruction { meaning, operands, first_result, .. } in &self.0 {
            let operands: Vec<Datum> = operands.iter().map(|&index| read(&registers, &flipped, index)).collect();
            let mut chooser = Signs { flips: false, is_open: false, has_other_choice: false };
            let results = meaning.apply(operands.clone(), Some(&mut chooser));
            if chooser.has_other_choice {
                return None;
            }
            for (index, result) in (*first_result..).zip(results.ok()?) {
                registers[index] = result;
            }
            if chooser.is_open {
                chooser.flips = true;
                for (index, result) in (*first_result..).zip(meaning.apply(operands, Some(&mut chooser)).ok()?) {
                    flipped[index] = Some(result);
                }
            }
        }
        Some(Ok(values.iter().map(|value| read(&registers, &flipped, value.index())).collect()))
    }

    /// What `values` can be after a run. With wildcards, which suit one statement, that is all that they can be.
    pub fn outcomes(
        &self,
        registers: &mut [Datum],
        values: &[Value],
        samples: &Samples,
        random: &mut Random,
        any_value: AnyValue,
    ) -> RunResults {
        let mut decider = Decider { samples, random, option: None, any_value, most_options: 1 };
        let mut outcomes = RunResults::new();
        loop {
            // Each option is taken once. Without wildcards, some random runs follow.
            let random_runs = if decider.most_options > 1 && any_value == AnyValue::Sampled { RANDOM_RUNS } else { 0 };
            let run = outcomes.len();
            if run >= decider.most_options + random_runs {
                return outcomes;
            }
            decider.option = if run < decider.most_options { Some(run) } else { None };
            let ran = self.run(registers, &mut decider);
            outcomes.push(ran.map(|()| values.iter().map(|value| registers[value.index()].clone()).collect()));
        }
    }
}

pub(super) fn unsupported_fault(outcomes: &RunResults) -> Option<&Fault> {
    outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).find(|fault| fault.kind() == FaultKind::Unsupported)
}

/// Whether `outcome` may stand where one of `allowed` stood: [`lane_refines`], lifted to faults and to nondeterminism.
pub(super) fn refines(outcome: &RunResult, allowed: &[RunResult], nans: NanEquality) -> bool {
    // Undefined behaviour allows anything, and another fault allows only itself.
    let allows = |fault: &Fault| fault.kind() == FaultKind::Undefined || outcome.as_ref().err() == Some(fault);
    if allowed.iter().any(|old| old.as_ref().is_err_and(allows)) {
        return true;
    }
    let Ok(results) = outcome else { return false };
    results.iter().enumerate().all(|(position, new)| {
        let olds = allowed.iter().flatten().map(|results| &results[position]);
        refines_some(new, olds, nans)
    })
}

/// Whether each lane of `new` refines that lane of one of `olds`. The lanes make their choices independently.
fn refines_some<'a>(new: &Datum, olds: impl Iterator<Item = &'a Datum> + Clone, nans: NanEquality) -> bool {
    if olds.clone().any(|old| old.shape().zip(new.shape()).is_some_and(|(old, new)| old != new)) {
        return false;
    }
    let lanes = olds.clone().map(|old| old.lanes().len()).fold(new.lanes().len(), usize::max);
    (0..lanes).all(|index| {
        let new = new.lane(index);
        let old_lanes = || olds.clone().map(|old| old.lane(index));
        let allows = |old: &Datum| lane_refines::<bool>(new, old, nans) || (is_wildcard(old) && !new.is_poison());
        if old_lanes().any(allows) {
            return true;
        }
        // A few runs cannot show every value, so more than one stands for them all.
        is_wildcard(new) && old_lanes().next().is_some_and(|first| old_lanes().any(|old| old != first))
    })
}

/// The first result that is not of its type, with that type.
pub(super) fn ill_typed<'a>(outcome: &'a RunResult, ir: &'a Ir, values: &[Value]) -> Option<(&'a Datum, &'a Type)> {
    let mut typed = outcome.iter().flatten().zip(values).map(|(datum, &value)| (datum, ir.ty(value)));
    typed.find(|(datum, ty)| !ty.holds(datum) && !datum.lanes().iter().any(is_wildcard))
}
