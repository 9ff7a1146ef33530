//! Judges a lowering rule: what it builds must give the converted form of what the statement gave.

use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Datum, Ir, Position, StmtRef, Type, Value};

use crate::Conversion;
use crate::analysis::facts::FactCache;
use crate::check::case::Case;
use crate::check::claims::{Violation, check_refinement, nan_equality};
use crate::check::outcomes::{AnyValue, Bytecode, RunResult, RunResults};
use crate::check::report::text::{describe, describe_inputs};
use crate::check::rounds;
use crate::check::tester::{Tester, Trial};
use crate::check::{Checker, Verdict};
use crate::driver::convert::{Attempt, Driver};
use crate::rule::lowering::Lowering;
use crate::rule::set::Rule;

/// A case, with what the rule made of it.
pub(in crate::check) struct Lowered {
    pub ir: Ir,
    /// The values that stand for each input and constant of the case whose type changes.
    inputs: Vec<(Value, Vec<Value>)>,
    /// The converted results, and how many there are of each old one.
    pub results: Vec<Value>,
    counts: Vec<usize>,
}

impl Lowered {
    /// `None` if the rule does not apply.
    pub fn new(
        conversion: &Conversion,
        rule: &Rule,
        case: &Case,
        facts: &mut FactCache<'_>,
    ) -> kirin_core::Result<Option<Self>> {
        let mut ir = case.ir.checkpoint();
        let mut lowering = Lowering::new(conversion.types.clone());
        if !conversion.is_illegal(ir.stmt(case.root)) {
            return Ok(None);
        }
        // A rule would meet its constant operands converted.
        for (index, operand) in case.ir.stmt(case.root).operands().enumerate() {
            if let Some((constant, types)) = case.ir.constant(operand).zip(lowering.changed(case.ir.ty(operand))?) {
                let data = convert(conversion, constant.datum(), constant.ty(), types.len());
                let here = Position::Before(case.root);
                let pieces = types.iter().zip(data).map(|(ty, datum)| ir.emit(here, ty.constant(datum)?).ok());
                if let Some(pieces) = pieces.collect::<Option<Vec<Value>>>() {
                    let cast = ir.emit(here, Cast::new(pieces, [constant.ty().clone()]))?;
                    ir.set_operand(case.root, index, cast);
                }
            }
        }
        let Attempt::Lowered = Driver::new(conversion, facts, &mut ir).attempt(rule, case.root)? else {
            return Ok(None);
        };
        let used: Vec<Value> = ir.stmt(case.user).operands().collect();
        let pieces =
            used.into_iter().map(|value| lowering.pieces(&mut ir, value)).collect::<kirin_core::Result<Vec<_>>>()?;
        let casts = ir.root().children().filter_map(StmtRef::cast::<Cast>);
        let inputs = casts
            .filter(|cast| matches!(cast.inputs[..], [old] if case.ir.has_value(old)))
            .map(|cast| (cast.inputs[0], cast.outputs));
        let inputs = inputs.collect();
        Ok(Some(Self { inputs, counts: pieces.iter().map(|own| own.len()).collect(), results: pieces.concat(), ir }))
    }

    /// The statements that the rule built, ready to run.
    pub fn program(&self, case: &Case, registers: &mut [Datum]) -> Result<Bytecode, String> {
        let is_built = |stmt: &StmtRef<'_>| !case.ir.has_stmt(stmt.id()) && !stmt.is::<Cast>();
        Bytecode::new(self.ir.root().children().filter(is_built), registers)
    }

    pub fn convert_inputs(&self, conversion: &Conversion, registers: &mut [Datum]) {
        for (old, pieces) in &self.inputs {
            let data = convert(conversion, &registers[old.index()], self.ir.ty(*old), pieces.len());
            for (piece, datum) in pieces.iter().zip(data) {
                registers[piece.index()] = datum;
            }
        }
    }

    /// The claim of a lowering rule: refinement, of the converted form of what the statement allowed.
    pub fn check(
        &self,
        conversion: &Conversion,
        case: &Case,
        allowed_before: RunResults,
        observed_after: &[RunResult],
    ) -> Option<Violation> {
        let converted: RunResults =
            allowed_before.into_iter().map(|result| self.convert_outcome(conversion, case, result)).collect();
        check_refinement(&converted, observed_after, nan_equality(case))
    }

    /// The last lines of a counterexample.
    pub fn describe(&self, violation: &Violation) -> String {
        let before = describe(&violation.before, &self.ir, &self.results);
        let after = describe(&violation.after, &self.ir, &self.results);
        format!("  before gives, converted, {before}\n  after gives {after}")
    }

    fn convert_outcome(&self, conversion: &Conversion, case: &Case, outcome: RunResult) -> RunResult {
        let types = case.ir.stmt(case.user).operands().map(|value| case.ir.ty(value));
        let changes = |ty: &Type| conversion.types.as_ref().is_some_and(|mapping| mapping(ty).is_some());
        let mut converted = smallvec::SmallVec::new();
        for ((datum, ty), &count) in outcome?.into_iter().zip(types).zip(&self.counts) {
            if changes(ty) {
                converted.extend(convert(conversion, &datum, ty, count));
            } else {
                converted.push(datum);
            }
        }
        Ok(converted)
    }
}

/// The `count` values that stand for `datum`.
fn convert(conversion: &Conversion, datum: &Datum, ty: &Type, count: usize) -> Vec<Datum> {
    let data = match &conversion.values {
        _ if datum.is_poison() => vec![Datum::Poison; count],
        Some(mapping) => mapping(datum, ty),
        None => vec![datum.clone()],
    };
    assert!(data.len() == count, "`{ty}` becomes {count} values, but `with_values` gives {} for it", data.len());
    data
}

pub(in crate::check) fn check(checker: &Checker, conversion: &Conversion, rule: &Rule) -> Verdict {
    rounds::judge(checker, rule.to_string(), rule.kind, None, |case, tester| {
        match Lowered::new(conversion, rule, case, &mut FactCache::new(&checker.facts)) {
            Ok(Some(lowered)) => {
                compare(conversion, case, &lowered, tester).unwrap_or_else(|reason| tester.skip(reason))
            }
            Ok(None) => Trial::Skipped,
            Err(error) => Trial::Failed(format!("{}\n  on\n{}", error.message(), case.listing())),
        }
    })
}

fn compare(conversion: &Conversion, case: &Case, lowered: &Lowered, tester: &mut Tester<'_>) -> Result<Trial, String> {
    let mut registers = vec![Datum::Poison; lowered.ir.value_capacity()];
    let before = Bytecode::of_case(case, &mut registers)?;
    let after = lowered.program(case, &mut registers)?;
    let old: Vec<Value> = case.ir.stmt(case.user).operands().collect();
    Ok(tester.each_input(case, &mut registers, |registers, tester| {
        let samples = &tester.checker.samples;
        // A wildcard cannot be converted.
        let any_value = if conversion.values.is_none() { AnyValue::Wildcard } else { AnyValue::Sampled };
        let allowed = before.outcomes(registers, &old, samples, &mut tester.random, any_value);
        lowered.convert_inputs(conversion, registers);
        let observed = after.outcomes(registers, &lowered.results, samples, &mut tester.random, AnyValue::Sampled);
        if tester.is_blocked_by(&allowed) || tester.is_blocked_by(&observed) {
            return Ok(false);
        }
        let Some(violation) = lowered.check(conversion, case, allowed, &observed) else { return Ok(true) };

        let stmts = lowered.ir.root().children().filter(|stmt| stmt.id() != case.user);
        let after: String = stmts.map(|stmt| format!("    {stmt}\n")).collect();
        let before = case.listing();
        let inputs = describe_inputs(case, registers);
        let results = lowered.describe(&violation);
        Err(format!("{}\n  before\n{before}  after\n{after}{inputs}{results}", violation.problem))
    }))
}
