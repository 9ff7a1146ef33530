//! One run on one case: its inputs, what may be assumed of them, and the text of a counterexample.

use std::cell::Cell;

use kirin_core::__engine::Chooser;
use kirin_core::__prover::trace;
use kirin_core::meaning::FaultKind;
use kirin_core::{Datum, Ir, StmtRef, Type, Value};

use super::Run;
use crate::analysis::facts::{FactCache, Watch};
use crate::check::Checker;
use crate::check::case::{Case, Limits};
use crate::check::choices::Random;
use crate::check::outcomes::{Outcome, Outcomes, Program, is_unsupported};
use crate::check::rounds::{describe_inputs, describe_values};

/// What ends a run early.
pub(super) type OrEnd<T> = Result<T, Run>;

/// Any of what a meaning allows.
pub(super) struct EachChoice(pub bool);

impl Chooser for EachChoice {
    fn index_below(&mut self, count: usize) -> usize {
        self.0 |= count > 1;
        trace::choose(count)
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        self.0 = true;
        ty.storage().int_width().map(|width| trace::unknown(width).into()).filter(|any| ty.holds(any)).unwrap_or(first)
    }
}

pub(super) struct Attempt<'a> {
    pub checker: &'a Checker,
    pub case: Case,
    pub facts: FactCache<'a>,
    pub limits: &'a Cell<Limits>,
    pub is_plain: bool,
    pub target: &'a Type,
}

/// Does the work of the IR itself, whose hashes nobody sees.
pub(super) fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    trace::tracer().set_watching(false);
    let outcome = work();
    trace::tracer().set_watching(true);
    outcome
}

pub(super) fn program<'a>(stmts: impl IntoIterator<Item = StmtRef<'a>>, registers: &mut [Datum]) -> OrEnd<Program> {
    Program::new(stmts, registers).map_err(Run::Stuck)
}

/// One of the outcomes, and whether there are others.
pub(super) fn run(program: &Program, registers: &mut [Datum], results: &[Value]) -> OrEnd<(Outcome, bool)> {
    let mut chooser = EachChoice(false);
    match program.run(registers, &mut chooser) {
        Err(fault) if fault.kind() == FaultKind::Unsupported => Err(Run::Stuck(fault.to_string())),
        ran => Ok((ran.map(|()| results.iter().map(|result| registers[result.index()].clone()).collect()), chooser.0)),
    }
}

impl Attempt<'_> {
    pub fn watch(&self) -> &Watch {
        self.facts.watch.as_deref().expect("an attempt is watched")
    }

    pub fn broken(&self, text: impl FnOnce() -> String) -> Run {
        Run::Broken(if self.is_plain { text() } else { String::new() })
    }

    /// Widens the shapes by what was seen. A shape without the type that is being proved is of use only for that.
    pub fn learn(&self) -> OrEnd<()> {
        let (ir, watch) = (&self.case.ir, self.watch());
        let is_covered =
            watch.seen.take().into_iter().fold(!watch.is_untraced.get(), |all, seen| self.case.widen_for(seen) && all);
        self.limits.update(|limits| Limits {
            looks_further: limits.looks_further || !is_covered,
            joined: limits.joined.or(watch.joined.get()),
            ..limits
        });
        let mut values = ir.root().children().flat_map(|stmt| stmt.operands().chain(stmt.results()));
        if values.any(|value| ir.ty(value) == self.target) { Ok(()) } else { Err(Run::NoShape) }
    }

    /// Registers for `ir` with the inputs in them, and the values of the statements before the root that were there at first.
    pub fn inputs(&self, ir: &Ir, first_new: usize) -> OrEnd<Vec<Datum>> {
        self.inputs_unless(ir, first_new, &|_| Ok(false))
    }

    /// The same; but the claim holds, whichever other inputs are poison, once one is and `is_settled` says so of the registers.
    pub fn inputs_unless(
        &self,
        ir: &Ir,
        first_new: usize,
        is_settled: &dyn Fn(&mut [Datum]) -> OrEnd<bool>,
    ) -> OrEnd<Vec<Datum>> {
        let (case, mut registers) = (&self.case, vec![Datum::Poison; ir.value_capacity()]);
        for value in case.variables.iter().map(|variable| variable.value) {
            let lane = case.ir.ty(value).storage().int_width().map(trace::unknown);
            registers[value.index()] =
                lane.map(Datum::from).filter(|lane| case.ir.ty(value).holds(lane)).ok_or(Run::Idle)?;
        }
        let above = || {
            case.ir
                .root()
                .children()
                .take_while(|stmt| stmt.id() != case.root)
                .filter(|stmt| stmt.id().index() < first_new)
        };
        let operands = program(above(), &mut registers)?;
        let mut ran = None;
        for value in case.variables.iter().map(|variable| variable.value) {
            if case.ir.ty(value).has_poison() && trace::choose(2) == 1 {
                registers[value.index()] = Datum::Poison;
                if ran.insert(run(&operands, &mut registers, &[])?.0).is_ok() && is_settled(&mut registers)? {
                    return Err(Run::Held);
                }
            }
        }
        ran.map_or_else(|| Ok(run(&operands, &mut registers, &[])?.0), Ok)?.map_err(|_| Run::Idle)?;
        let is_typed =
            above().flat_map(StmtRef::results).all(|value| case.ir.ty(value).holds(&registers[value.index()]));
        self.assume(&registers, false).and_then(|()| if is_typed { Ok(registers) } else { Err(Run::Idle) })
    }

    /// Leaves the run unless the facts that were given hold: those of the root's results, or those of the other values.
    pub fn assume(&self, registers: &[Datum], of_results: bool) -> OrEnd<()> {
        let (ir, assumed) = (&self.case.ir, self.watch().assumed.borrow());
        let mut chosen = assumed
            .iter()
            .filter(|(value, _)| ir.stmt(self.case.root).results().any(|result| result == *value) == of_results);
        if chosen.all(|(value, fact)| fact.holds_of(ir.ty(*value), &registers[value.index()])) {
            Ok(())
        } else {
            Err(Run::Idle)
        }
    }

    /// All that the program may give.
    pub fn allowed(&self, program: &Program, registers: &mut [Datum], results: &[Value]) -> OrEnd<Outcomes> {
        let outcomes = program.outcomes(registers, results, &self.checker.samples, &mut Random(0), true);
        is_unsupported(&outcomes).map(|fault| Run::Stuck(fault.to_string())).map_or(Ok(outcomes), Err)
    }

    pub fn facts_text(&self) -> String {
        let assumed = self.watch().assumed.borrow();
        assumed
            .iter()
            .map(|(value, fact)| format!("  knowing of {}: {fact:?}\n", self.case.ir.value_names([*value]).concat()))
            .collect()
    }

    pub fn counterexample(&self, problem: &str, ir: &Ir, registers: &[Datum], end: impl FnOnce() -> String) -> Run {
        self.broken(|| {
            let (values, inputs) = (describe_values(ir, registers), describe_inputs(&self.case, registers));
            format!("{problem}\n{values}{inputs}{}{}", self.facts_text(), end())
        })
    }
}
