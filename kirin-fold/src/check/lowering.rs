//! Judges a lowering rule: what it builds must give the converted form of what the statement gave.

use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Datum, Ir, Position, StmtRef, Type, Value};

use super::case::Case;
use super::outcomes::{Outcome, Outcomes, Program, describe, refines};
use super::rounds::{self, Bench, Trial, describe_inputs};
use super::{Checker, Verdict};
use crate::Conversion;
use crate::analysis::facts::FactCache;
use crate::driver::convert::{Attempt, Driver};
use crate::rule::lowering::Lowering;
use crate::rule::set::Rule;

/// A case, with what the rule made of it.
pub(super) struct Lowered {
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
        let (mut ir, mut lowering) = (case.ir.checkpoint(), Lowering::new(conversion.types.clone()));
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
    pub fn program(&self, case: &Case, registers: &mut [Datum]) -> Result<Program, String> {
        let is_built = |stmt: &StmtRef<'_>| !case.ir.has_stmt(stmt.id()) && !stmt.is::<Cast>();
        Program::new(self.ir.root().children().filter(is_built), registers)
    }

    pub fn convert_inputs(&self, conversion: &Conversion, registers: &mut [Datum]) {
        for (old, pieces) in &self.inputs {
            let data = convert(conversion, &registers[old.index()], self.ir.ty(*old), pieces.len());
            pieces.iter().zip(data).for_each(|(piece, datum)| registers[piece.index()] = datum);
        }
    }

    pub fn convert_outcome(&self, conversion: &Conversion, case: &Case, outcome: Outcome) -> Outcome {
        let types = case.ir.stmt(case.user).operands().map(|value| case.ir.ty(value));
        let changes = |ty: &Type| conversion.types.as_ref().is_some_and(|mapping| mapping(ty).is_some());
        let each = outcome?.into_iter().zip(types).zip(&self.counts);
        Ok(each
            .flat_map(
                |((datum, ty), &count)| if changes(ty) { convert(conversion, &datum, ty, count) } else { vec![datum] },
            )
            .collect())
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

pub(super) fn check(checker: &Checker, conversion: &Conversion, rule: &Rule) -> Verdict {
    rounds::judge(checker, rule.to_string(), rule.kind, None, |case, bench| {
        match Lowered::new(conversion, rule, case, &mut FactCache::new(&checker.facts)) {
            Ok(Some(lowered)) => compare(conversion, case, &lowered, bench).unwrap_or_else(|reason| bench.skip(reason)),
            Ok(None) => Trial::Skipped,
            Err(error) => Trial::Failed(format!("{}\n  on\n{}", error.message(), case.listing())),
        }
    })
}

fn compare(conversion: &Conversion, case: &Case, lowered: &Lowered, bench: &mut Bench<'_>) -> Result<Trial, String> {
    let mut registers = vec![Datum::Poison; lowered.ir.value_capacity()];
    let before = Program::new(case.ir.root().children().filter(|stmt| stmt.id() != case.user), &mut registers)?;
    let (after, old): (_, Vec<Value>) =
        (lowered.program(case, &mut registers)?, case.ir.stmt(case.user).operands().collect());
    Ok(bench.each_input(case, &mut registers, |registers, bench| {
        let (samples, random) = (&bench.checker.samples, &mut bench.random);
        let had = before.outcomes(registers, &old, samples, random, conversion.values.is_none());
        lowered.convert_inputs(conversion, registers);
        let has = after.outcomes(registers, &lowered.results, samples, random, false);
        if bench.is_blocked_by(&had) {
            return Ok(false);
        }
        let expected: Outcomes = had.into_iter().map(|outcome| lowered.convert_outcome(conversion, case, outcome)).collect();
        let Some(wrong) = has.iter().find(|&outcome| !refines(outcome, &expected)) else { return Ok(true) };
        let after: String = lowered.ir.root().children().filter(|stmt| stmt.id() != case.user).map(|stmt| format!("    {stmt}\n")).collect();
        let [was, is] = [&expected[0], wrong].map(|outcome| describe(outcome, &lowered.ir, &lowered.results));
        let (before, inputs) = (case.listing(), describe_inputs(case, registers));
        Err(format!("it does not refine its statement\n  before\n{before}  after\n{after}{inputs}  before gives, converted, {was}\n  after gives {is}"))
    }))
}
