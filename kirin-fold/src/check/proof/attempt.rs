//! One run on one case: its inputs, what may be assumed of them, and the text of a counterexample.

use std::cell::Cell;

use kirin_core::__engine::Chooser;
use kirin_core::__prover::{trace, unknown_value};
use kirin_core::meaning::FaultKind;
use kirin_core::{Datum, Ir, StmtRef, Type, Value};

use super::PathEnd;
use crate::analysis::facts::{FactCache, Watch};
use crate::check::Checker;
use crate::check::case::{Case, Limits};
use crate::check::choices::Random;
use crate::check::outcomes::{AnyValue, Bytecode, RunResult, RunResults, unsupported_fault};
use crate::check::report::text::{describe_inputs, describe_values};

/// Resolves nondeterminism symbolically, so that the paths together take all that a meaning allows.
#[derive(Default)]
pub(super) struct SymbolicChooser {
    has_chosen: bool,
}

impl Chooser for SymbolicChooser {
    fn index_below(&mut self, count: usize) -> usize {
        self.has_chosen |= count > 1;
        trace::choose(count)
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        self.has_chosen = true;
        unknown_value(ty).filter(|any| ty.holds(any)).unwrap_or(first)
    }
}

/// One path. Its methods give `Err` to end the path early, which need not be a failure.
pub(super) struct Attempt<'a> {
    pub checker: &'a Checker,
    pub case: Case,
    pub facts: FactCache<'a>,
    pub limits: &'a Cell<Limits>,
    /// Whether this replays a failing path on the values that the solver found.
    pub is_concrete: bool,
    /// The type that is being proved.
    pub target: &'a Type,
}

/// Does the work of the IR itself, whose hashes nobody sees.
pub(super) fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    trace::tracer().set_watching(false);
    let outcome = work();
    trace::tracer().set_watching(true);
    outcome
}

pub(super) fn program<'a>(
    stmts: impl IntoIterator<Item = StmtRef<'a>>,
    registers: &mut [Datum],
) -> Result<Bytecode, PathEnd> {
    Bytecode::new(stmts, registers).map_err(PathEnd::Stuck)
}

/// What a program gives on the current path.
pub(super) struct Observed {
    pub result: RunResult,
    /// Whether it could have given something else.
    pub has_choices: bool,
}

pub(super) fn run(program: &Bytecode, registers: &mut [Datum], results: &[Value]) -> Result<Observed, PathEnd> {
    let mut chooser = SymbolicChooser::default();
    let result = match program.run(registers, &mut chooser) {
        Ok(()) => Ok(results.iter().map(|result| registers[result.index()].clone()).collect()),
        Err(fault) if fault.kind() == FaultKind::Unsupported => return Err(PathEnd::Stuck(fault.to_string())),
        Err(fault) => Err(fault),
    };
    Ok(Observed { result, has_choices: chooser.has_chosen })
}

/// The values whose facts are assumed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FactsOf {
    RootResults,
    OtherValues,
}

impl Attempt<'_> {
    pub fn watch(&self) -> &Watch {
        self.facts.watch.as_deref().expect("an attempt is watched")
    }

    pub fn violated(&self, text: impl FnOnce() -> String) -> PathEnd {
        PathEnd::Violated(if self.is_concrete { text() } else { String::new() })
    }

    /// Has later paths try all that the rule could have seen instead. A case without the type that is being proved is
    /// of use only for that.
    pub fn widen_case(&self) -> Result<(), PathEnd> {
        let watch = self.watch();
        let mut is_covered = !watch.is_untraced.get();
        for seen in watch.seen.take() {
            is_covered &= self.case.widen_for(seen);
        }
        self.limits.update(|limits| Limits {
            looks_further: limits.looks_further || !is_covered,
            joined: limits.joined.or(watch.joined.get()),
            ..limits
        });
        if self.case.values().any(|value| self.case.ir.ty(value) == self.target) {
            Ok(())
        } else {
            Err(PathEnd::NoCase)
        }
    }

    /// Registers for `ir` with the inputs in them, and the values of the statements before the root that were there
    /// at first.
    pub fn inputs(&self, ir: &Ir, first_new: usize) -> Result<Vec<Datum>, PathEnd> {
        self.inputs_unless(ir, first_new, &|_| Ok(false))
    }

    /// The same; but the claim holds, whichever other inputs are poison, once one is and `holds_already` says so of
    /// the registers.
    pub fn inputs_unless(
        &self,
        ir: &Ir,
        first_new: usize,
        holds_already: &dyn Fn(&mut [Datum]) -> Result<bool, PathEnd>,
    ) -> Result<Vec<Datum>, PathEnd> {
        let case = &self.case;
        let mut registers = vec![Datum::Poison; ir.value_capacity()];
        for variable in &case.variables {
            let value = self.limits.get().any_value(case.ir.ty(variable.value));
            registers[variable.value.index()] = value.ok_or(PathEnd::Vacuous)?;
        }

        let operands = program(case.operand_stmts(first_new), &mut registers)?;
        let mut last_run = None;
        for variable in &case.variables {
            if case.ir.ty(variable.value).has_poison() && trace::choose(2) == 1 {
                registers[variable.value.index()] = Datum::Poison;
                let result = run(&operands, &mut registers, &[])?.result;
                if result.is_ok() && holds_already(&mut registers)? {
                    return Err(PathEnd::Held);
                }
                last_run = Some(result);
            }
        }
        let result = match last_run {
            Some(result) => result,
            None => run(&operands, &mut registers, &[])?.result,
        };
        // After a fault the root is not reached.
        if result.is_err() {
            return Err(PathEnd::Vacuous);
        }

        let mut defined = case.operand_stmts(first_new).flat_map(StmtRef::results);
        let is_typed = defined.all(|value| case.ir.ty(value).holds(&registers[value.index()]));
        self.assume(&registers, FactsOf::OtherValues)?;
        if is_typed { Ok(registers) } else { Err(PathEnd::Vacuous) }
    }

    /// Ends the path as vacuous unless the facts that the rule was given hold.
    pub fn assume(&self, registers: &[Datum], which: FactsOf) -> Result<(), PathEnd> {
        let ir = &self.case.ir;
        for (value, fact) in self.watch().assumed.borrow().iter() {
            let is_result = ir.stmt(self.case.root).results().any(|result| result == *value);
            let is_chosen = is_result == (which == FactsOf::RootResults);
            if is_chosen && !fact.holds_of(ir.ty(*value), &registers[value.index()]) {
                return Err(PathEnd::Vacuous);
            }
        }
        Ok(())
    }

    /// All that the program may give.
    pub fn allowed(
        &self,
        program: &Bytecode,
        registers: &mut [Datum],
        results: &[Value],
    ) -> Result<RunResults, PathEnd> {
        let outcomes = program.outcomes(registers, results, &self.checker.samples, &mut Random(0), AnyValue::Wildcard);
        match unsupported_fault(&outcomes) {
            Some(fault) => Err(PathEnd::Stuck(fault.to_string())),
            None => Ok(outcomes),
        }
    }

    pub fn facts_text(&self) -> String {
        let assumed = self.watch().assumed.borrow();
        assumed
            .iter()
            .map(|(value, fact)| format!("  knowing of {}: {fact:?}\n", self.case.ir.value_names([*value]).concat()))
            .collect()
    }

    pub fn counterexample(&self, problem: &str, ir: &Ir, registers: &[Datum], end: impl FnOnce() -> String) -> PathEnd {
        self.violated(|| {
            let values = describe_values(ir, registers);
            let inputs = describe_inputs(&self.case, registers);
            format!("{problem}\n{values}{inputs}{}{}", self.facts_text(), end())
        })
    }
}
