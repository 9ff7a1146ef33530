//! Runs the statements of a case, and compares what two runs may give.

use kirin_core::__engine::{Bound, Chooser, StmtRefInternals, ValueId, ValuesInternals};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Datum, Ir, Object, StmtRef, Type, Value};
use smallvec::SmallVec;

use super::choices::Random;
use super::samples::Samples;

/// How many times a program that leaves something open is run with random decisions.
const RANDOM_RUNS: usize = 6;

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

pub(super) type Outcome = Result<SmallVec<[Datum; 2]>, Fault>;
pub(super) type Outcomes = SmallVec<[Outcome; 1]>;

/// Some statements in a row. Registers are indexed by value.
#[derive(Default)]
pub(super) struct Program(Vec<(Bound, Vec<ValueId>, usize)>);

/// Decides what meanings leave open.
pub(super) struct Decider<'a> {
    pub samples: &'a Samples,
    pub random: &'a mut Random,
    /// The option to take at every decision; random ones if there is none.
    pub option: Option<usize>,
    pub gives_wildcards: bool,
    /// The most options that a decision had.
    pub most: usize,
}

impl Chooser for Decider<'_> {
    fn index_below(&mut self, count: usize) -> usize {
        self.most = self.most.max(count);
        self.option.unwrap_or_else(|| self.random.below(count)).min(count.saturating_sub(1))
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        self.most = self.most.max(2);
        if self.gives_wildcards {
            return Object::new(Wildcard).into();
        }
        self.samples.random_lane(ty, &[], &[], self.random).unwrap_or(first)
    }
}

impl Program {
    /// Constants go straight into `registers`. The error is the name of a statement that has no meaning.
    pub fn new<'a>(stmts: impl IntoIterator<Item = StmtRef<'a>>, registers: &mut [Datum]) -> Result<Self, String> {
        let mut program = Self::default();
        for stmt in stmts {
            let (ir, first) = (stmt.ir(), stmt.results().next());
            if let Some((result, constant)) = first.and_then(|result| Some((result, ir.constant(result)?))) {
                registers[result.index()] = constant.datum().clone();
                continue;
            }
            let meaning = Bound::new(&stmt.parts(), ir).ok_or_else(|| format!("`{}` has no meaning", stmt.name()))?;
            program.0.push((meaning, stmt.operands().ids().to_vec(), first.map_or(0, Value::index)));
        }
        Ok(program)
    }

    pub fn run(&self, registers: &mut [Datum], decider: &mut dyn Chooser) -> Result<(), Fault> {
        self.0
            .iter()
            .try_for_each(|(meaning, operands, first)| meaning.evaluate(registers, operands, *first, Some(decider)))
    }

    /// What `values` can be after a run. With `gives_wildcards`, which suits one statement, that is all that they can be.
    pub fn outcomes(
        &self,
        registers: &mut [Datum],
        values: &[Value],
        samples: &Samples,
        random: &mut Random,
        gives_wildcards: bool,
    ) -> Outcomes {
        let mut decider = Decider { samples, random, option: None, gives_wildcards, most: 1 };
        let mut outcomes = Outcomes::new();
        while outcomes.len() < decider.most + if decider.most > 1 && !gives_wildcards { RANDOM_RUNS } else { 0 } {
            decider.option = Some(outcomes.len()).filter(|&option| option < decider.most);
            let ran = self.run(registers, &mut decider);
            outcomes.push(ran.map(|()| values.iter().map(|value| registers[value.index()].clone()).collect()));
        }
        outcomes
    }
}

pub(super) fn is_unsupported(outcomes: &Outcomes) -> Option<&Fault> {
    outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).find(|fault| fault.kind() == FaultKind::Unsupported)
}

/// Whether `outcome` may stand where one of `allowed` stood. Each lane decides on its own.
pub(super) fn refines(outcome: &Outcome, allowed: &Outcomes) -> bool {
    if allowed.iter().any(|old| {
        old.as_ref().is_err_and(|fault| fault.kind() == FaultKind::Undefined || outcome.as_ref().err() == Some(fault))
    }) {
        return true;
    }
    let Ok(results) = outcome else { return false };
    results.iter().enumerate().all(|(position, new)| {
        let olds = || allowed.iter().flatten().map(|results| &results[position]);
        if olds().any(|old| old.shape().zip(new.shape()).is_some_and(|(old, new)| old != new)) {
            return false;
        }
        let lanes = olds().map(|old| old.lanes().len()).fold(new.lanes().len(), usize::max);
        (0..lanes).all(|index| {
            let new = new.lane(index);
            let fits = |old: &Datum| old == new || old.is_poison() || (is_wildcard(old) && !new.is_poison());
            // A few runs cannot show every value, so more than one stands for them all.
            olds().any(|old| fits(old.lane(index)))
                || (is_wildcard(new) && olds().any(|old| old.lane(index) != olds().next().unwrap_or(old).lane(index)))
        })
    })
}

/// `outcome` in words. `values` are those whose contents it holds.
pub(super) fn describe(outcome: &Outcome, ir: &Ir, values: &[Value]) -> String {
    match outcome {
        Ok(results) => results
            .iter()
            .zip(values)
            .map(|(datum, &value)| datum.display(ir.ty(value)).to_string())
            .collect::<Vec<_>>()
            .join(", "),
        Err(fault) => fault.to_string(),
    }
}

/// The first result that is not of its type, with that type.
pub(super) fn ill_typed<'a>(outcome: &'a Outcome, ir: &'a Ir, values: &[Value]) -> Option<(&'a Datum, &'a Type)> {
    let mut typed = outcome.iter().flatten().zip(values).map(|(datum, &value)| (datum, ir.ty(value)));
    typed.find(|(datum, ty)| !ty.holds(datum) && !datum.lanes().iter().any(is_wildcard))
}

/// A number with the type that it really has; anything else as it would be shown for `claimed`.
pub(super) fn with_own_type(datum: &Datum, claimed: &Type) -> String {
    let own = match datum {
        Datum::Int(int) => Type::int(int.width()),
        Datum::Float(float) => float.format().into(),
        _ => return format!("`{}`", datum.display(claimed)),
    };
    format!("`{} : {own}`", datum.display(&own))
}
