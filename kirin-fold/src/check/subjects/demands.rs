//! What the functions of [`Demands`](crate::Demands) claim, and its test on sampled inputs.

use kirin_core::__engine::{Arity, Bound, GroupInternals, StatementInfo, StmtRefInternals, flag};
use kirin_core::{Datum, Int, StmtRef, Type, Value};

use crate::analysis::demand::{self, DemandEntry, DemandFunction};
use crate::analysis::facts::{FactCache, Facts};
use crate::check::case::Case;
use crate::check::claims::run_without_flags;
use crate::check::outcomes::{AnyValue, Bytecode};
use crate::check::report::text::describe_inputs;
use crate::check::tester::{Tester, Trial};
use crate::check::{Checker, Verdict, rounds};
use crate::graph::Graph;
use crate::graph::evaluate::FirstChoice;
use crate::rule::matcher::Pattern;

/// How many sets of wanted bits are tried on one case.
const MASKS: usize = 3;

/// What a function has said of one statement, of whose result some bits are wanted.
pub(in crate::check) struct Demand<'ir> {
    stmt: StmtRef<'ir>,
    pub result: Value,
    wanted: Int,
    answer: Answer,
}

enum Answer {
    /// A mask for each operand.
    Needs(Vec<Int>),
    Instead(Value),
}

impl<'ir> Demand<'ir> {
    /// `None` if the analysis would not ask about `stmt`, or gets no answer. `any_bits` gives an integer of a width.
    pub fn new(
        entry: &DemandEntry,
        stmt: StmtRef<'ir>,
        cache: &FactCache<'_>,
        any_bits: impl FnOnce(u32) -> Int,
    ) -> Option<Self> {
        let ir = stmt.ir();
        let result = stmt.single_result().ok().filter(|&result| !ir.ty(result).is_shaped())?;
        let wanted = any_bits(demand::width(ir, result)?);
        let facts = Facts::new(Graph::Ir(ir), cache);
        let answer = match &entry.function {
            DemandFunction::Needs(_) if !stmt.is_speculatable() => return None,
            DemandFunction::Needs(needs) => {
                let mut masks = Vec::new();
                needs(&stmt.parts(), wanted.clone(), facts, &mut masks);
                Answer::Needs(masks)
            }
            DemandFunction::Instead(instead) => {
                let other = instead(&stmt.parts(), wanted.clone(), facts)?;
                if ir.ty(other) != ir.ty(result) {
                    return None;
                }
                Answer::Instead(other)
            }
        };
        Some(Self { stmt, result, wanted, answer })
    }

    /// The claim: the wanted bits stay as they are in `registers`, where the statement has run. It gives what the
    /// result is instead.
    pub fn violation(&self, registers: &[Datum], mut any_bits: impl FnMut(u32) -> Int) -> Option<Violation> {
        let old = registers[self.result.index()].as_int()?;
        let mut changed = registers.to_vec();
        let new = match &self.answer {
            Answer::Instead(other) => registers[other.index()].clone(),
            Answer::Needs(masks) => {
                for operand in self.stmt.operands() {
                    if let Some(needed) = self.needed_of(operand, masks)
                        && let Some(bits) = registers[operand.index()].as_int()
                    {
                        changed[operand.index()] = ((bits & &needed) | (any_bits(bits.width()) & !needed)).into();
                    }
                }
                self.run_again(&changed)?
            }
        };
        let is_kept = new.as_int().is_some_and(|new| ((new ^ old) & &self.wanted).is_zero());
        if is_kept { None } else { Some(Violation { old: old.clone(), new, changed }) }
    }

    /// The bits of `operand` that stay, unless all of them do.
    fn needed_of(&self, operand: Value, masks: &[Int]) -> Option<Int> {
        let ir = self.stmt.ir();
        if ir.constant(operand).is_some() {
            return None;
        }
        let mut needed = Int::zero(demand::width(ir, operand)?);
        for (index, _) in self.stmt.operands().enumerate().filter(|&(_, other)| other == operand) {
            needed = &needed | masks.get(index).filter(|mask| mask.width() == needed.width())?;
        }
        Some(needed)
    }

    /// The result without the attributes that add poison, which a change of operands drops. `None` if there is
    /// a choice.
    fn run_again(&self, registers: &[Datum]) -> Option<Datum> {
        let mut chooser = FirstChoice(false);
        let results = match run_without_flags(self.stmt, registers, &mut chooser) {
            Some(outcome) => outcome.ok()?,
            None => {
                let operands = self.stmt.operands().map(|operand| registers[operand.index()].clone());
                Bound::new(&self.stmt.parts(), self.stmt.ir())?.apply(operands, Some(&mut chooser)).ok()?.collect()
            }
        };
        let FirstChoice(has_chosen) = chooser;
        if has_chosen { None } else { results.into_iter().next() }
    }

    pub fn describe(&self, violation: &Violation) -> String {
        let ir = self.stmt.ir();
        let bits = |int: &Int| format!("{:#b}", int.to_u128().unwrap_or_default());
        let change = match &self.answer {
            Answer::Instead(other) => format!("it names {}, which is", ir.value_names([*other]).concat()),
            Answer::Needs(masks) => {
                let masks: Vec<String> = masks.iter().map(bits).collect();
                let show = |operand: Value| violation.changed[operand.index()].display(ir.ty(operand)).to_string();
                let operands: Vec<String> = self.stmt.operands().map(show).collect();
                format!("it needs {}; but on {} the result is", masks.join(" and "), operands.join(" and "))
            }
        };
        let new = violation.new.display(ir.ty(self.result));
        format!("  the bits {} of the result {} are wanted\n  {change} {new}", bits(&self.wanted), violation.old)
    }
}

pub(in crate::check) struct Violation {
    old: Int,
    new: Datum,
    /// The registers with the operands that gave `new`.
    changed: Vec<Datum>,
}

impl Violation {
    pub const PROBLEM: &str = "a wanted bit changes";
}

pub(in crate::check) fn check(checker: &Checker, kind: u16, entry: &DemandEntry) -> Verdict {
    let function = if matches!(entry.function, DemandFunction::Needs(_)) { "needs" } else { "instead" };
    let name = &checker.group.kind(kind).name;
    let subject = format!("{name}/{function} ({}:{})", entry.location.file(), entry.location.line());
    rounds::judge(checker, subject, kind, Some(&operands(checker, kind)), |case, tester| {
        let mut outcome = Trial::Skipped;
        for _ in 0..MASKS {
            match test(entry, case, tester) {
                Trial::Skipped => {}
                Trial::Passed => outcome = Trial::Passed,
                other => return other,
            }
        }
        outcome
    })
}

/// A function may ask for the facts of an operand, for its constant, or for its definition, which is taken to be of
/// its dialect.
fn operands(checker: &Checker, kind: u16) -> Vec<Pattern> {
    let own = checker.group.kind(kind);
    let is_neighbour = |info: &StatementInfo| info.meaning.is_some() && !info.has(flag::CONSTANT | flag::POISON);
    let neighbours =
        checker.group.kinds().iter().filter(|other| other.dialect == own.dialect && is_neighbour(other.info));
    let defined = Pattern::OneOf(neighbours.map(|other| Pattern::Def(other.info, Vec::new())).collect());
    let each = Pattern::OneOf(vec![Pattern::Known, Pattern::Constant, Pattern::Any, defined]);
    let pattern = |arity| match arity {
        Arity::One => each.clone(),
        Arity::Optional => Pattern::Optional(vec![each.clone()]),
        Arity::Variadic => Pattern::Rest(vec![each.clone()]),
    };
    own.info.operands.iter().map(|field| pattern(field.arity)).collect()
}

fn sampled_bits(width: u32, tester: &mut Tester<'_>) -> Int {
    let drawn = tester.checker.samples.random_lane(&Type::int(width), &[], &[], &mut tester.random);
    drawn.as_ref().and_then(Datum::as_int).cloned().unwrap_or(Int::zero(width))
}

fn test(entry: &DemandEntry, case: &Case, tester: &mut Tester<'_>) -> Trial {
    let ir = &case.ir;
    let root = ir.stmt(case.root);
    let width = root.results().next().and_then(|result| demand::width(ir, result));
    let wanted = sampled_bits(width.unwrap_or(1), tester);
    let Some(demand) = Demand::new(entry, root, &tester.facts, |_| wanted) else { return Trial::Skipped };
    let mut registers = vec![Datum::Poison; ir.value_capacity()];
    let program = match Bytecode::of_case(case, &mut registers) {
        Ok(program) => program,
        Err(reason) => return tester.skip(reason),
    };
    tester.runs_left = 0;
    tester.each_input(case, &mut registers, |registers, tester| {
        let samples = &tester.checker.samples;
        let outcomes = program.outcomes(registers, &[demand.result], samples, &mut tester.random, AnyValue::Sampled);
        if !matches!(outcomes[..], [Ok(_)]) {
            return Ok(false);
        }
        let Some(violation) = demand.violation(registers, |width| sampled_bits(width, tester)) else { return Ok(true) };
        let inputs = describe_inputs(case, registers);
        Err(format!("{}\n  on\n{}{inputs}{}", Violation::PROBLEM, case.listing(), demand.describe(&violation)))
    })
}
