//! One run of what a subject claims, on unknown integers. The prover makes the runs, and every choice and branch in them.

#![allow(missing_docs, reason = "plumbing for the prover")]

use std::cell::Cell;

use kirin_core::__private::methods::*;
use kirin_core::__private::{Bound, Chooser, Presence, flag, trace};
use kirin_core::meaning::FaultKind;
use kirin_core::{Datum, Ir, StmtRef, Type, Value};

use super::case::{Case, Limits, Palette};
use super::choices::{Choices, Random};
use super::lowering::Lowered;
use super::outcomes::{Outcome, Outcomes, Program, describe, ill_typed, is_unsupported, refines};
use super::rounds::{describe_inputs, describe_values};
use super::{Checker, Subject, Verdict};
use crate::Conversion;
use crate::analysis::facts::{FactCache, Seen, TransferSite, Watch};
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::matcher::{Cursor, Pattern};
use crate::rule::set::{Body, Rule};

/// A fold, a lowering rule, a meaning or a transfer function, as something to prove.
pub struct Claim<'a> {
    checker: &'a Checker,
    subject: &'a Subject,
    patterns: Option<Vec<Pattern>>,
}

/// How a run ended.
pub enum Run {
    /// The choices gave no valid program with the type that is being proved.
    NoShape,
    /// The rule declined, or the run assumed what is not so.
    Idle,
    Held,
    /// Why the run could not be made.
    Stuck(String),
    /// The counterexample, if the integers are plain.
    Broken(String),
}

/// What ends a run early.
type Step<T> = Result<T, Run>;

/// Any of what a meaning allows.
struct EachChoice(bool);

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

pub fn claims(checker: &Checker) -> Vec<Claim<'_>> {
    let patterns = |subject: &Subject| match *subject {
        Subject::Rule(index) if checker.conversion.is_none() => match checker.rules.rules[index].body {
            Body::Fold(fold) => Some(fold.patterns()),
            _ => None,
        },
        _ => None,
    };
    checker.subjects.iter().map(|(_, subject)| Claim { checker, subject, patterns: patterns(subject) }).collect()
}

impl Claim<'_> {
    /// What the sampling checker says.
    pub fn test(&self) -> Verdict {
        self.checker.judge(self.subject)
    }

    /// Whether it is neither a rewrite nor a folder without a statement.
    pub fn is_provable(&self) -> bool {
        match *self.subject {
            Subject::Rule(index) => !self.checker.rules.rules[index].is_rewrite(),
            Subject::Transfer(_) => true,
            Subject::Stray(_) => false,
        }
    }

    pub fn is_fold(&self) -> bool {
        self.patterns.is_some()
    }

    /// The samples of the group's own types whose values are integers.
    pub fn own_types(&self) -> Vec<Type> {
        let is_own = |ty: &&Type| ty.storage() != *ty && ty.storage().int_width().is_some();
        self.checker.samples.types.iter().filter(is_own).cloned().collect()
    }

    /// One run on a program of `types` that has the first of them.
    pub fn run(&self, types: &[Type], limits: &Cell<Limits>, is_plain: bool) -> Run {
        let Self { checker, subject, patterns } = self;
        let kind = match **subject {
            Subject::Rule(index) => checker.rules.rules[index].kind,
            Subject::Transfer(index) => checker.facts.sites[index].kind,
            Subject::Stray(_) => return Run::NoShape,
        };
        trace::tracer().set_watching(false);
        let case =
            Case::build(checker, kind, patterns.as_deref(), Palette::Unknowns(types, limits), &mut Choices::Traced);
        let Some(case) = case else { return Run::NoShape };
        let mut values = case.ir.root().children().flat_map(|stmt| stmt.operands().chain(stmt.results()));
        if values.any(|value| case.ir.ty(value).storage().int_width().is_none()) {
            limits.update(|limits| Limits { lacks_types: true, ..limits });
            return Run::NoShape;
        }
        drop(values);
        let mut facts = FactCache::new(&checker.facts);
        facts.watch = Some(Box::default());
        let mut trial = Trial { checker, case, facts, limits, is_plain, target: &types[0] };
        trace::tracer().set_watching(true);
        let ended = match (*subject, &checker.conversion) {
            (&Subject::Transfer(index), _) => trial.transfer(&checker.facts.sites[index]),
            (&Subject::Rule(index), Some(conversion)) => trial.lowering(conversion, &checker.rules.rules[index]),
            (&Subject::Rule(index), _) if patterns.is_some() => trial.fold(&checker.rules.rules[index]),
            _ => trial.meaning(),
        };
        ended.map_or_else(|early| early, |()| Run::Held)
    }
}

struct Trial<'a> {
    checker: &'a Checker,
    case: Case,
    facts: FactCache<'a>,
    limits: &'a Cell<Limits>,
    is_plain: bool,
    target: &'a Type,
}

/// Does the work of the IR itself, whose hashes nobody sees.
fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    trace::tracer().set_watching(false);
    let outcome = work();
    trace::tracer().set_watching(true);
    outcome
}

fn program<'a>(stmts: impl IntoIterator<Item = StmtRef<'a>>, registers: &mut [Datum]) -> Step<Program> {
    Program::new(stmts, registers).map_err(Run::Stuck)
}

/// One of the outcomes, and whether there are others.
fn run(program: &Program, registers: &mut [Datum], results: &[Value]) -> Step<(Outcome, bool)> {
    let mut chooser = EachChoice(false);
    match program.run(registers, &mut chooser) {
        Err(fault) if fault.kind() == FaultKind::Unsupported => Err(Run::Stuck(fault.to_string())),
        ran => Ok((ran.map(|()| results.iter().map(|result| registers[result.index()].clone()).collect()), chooser.0)),
    }
}

impl Trial<'_> {
    fn watch(&self) -> &Watch {
        self.facts.watch.as_deref().expect("a trial is watched")
    }

    fn broken(&self, text: impl FnOnce() -> String) -> Run {
        Run::Broken(if self.is_plain { text() } else { String::new() })
    }

    /// Widens the shapes by what was seen. A shape without the type that is being proved is of use only for that.
    fn learn(&self) -> Step<()> {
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
    fn inputs(&self, ir: &Ir, first_new: usize) -> Step<Vec<Datum>> {
        self.inputs_unless(ir, first_new, &|_| Ok(false))
    }

    /// The same; but the claim holds, whichever other inputs are poison, once one is and `is_settled` says so of the registers.
    fn inputs_unless(
        &self,
        ir: &Ir,
        first_new: usize,
        is_settled: &dyn Fn(&mut [Datum]) -> Step<bool>,
    ) -> Step<Vec<Datum>> {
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
    fn assume(&self, registers: &[Datum], of_results: bool) -> Step<()> {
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
    fn allowed(&self, program: &Program, registers: &mut [Datum], results: &[Value]) -> Step<Outcomes> {
        let outcomes = program.outcomes(registers, results, &self.checker.samples, &mut Random(0), true);
        is_unsupported(&outcomes).map(|fault| Run::Stuck(fault.to_string())).map_or(Ok(outcomes), Err)
    }

    fn facts_text(&self) -> String {
        let assumed = self.watch().assumed.borrow();
        assumed
            .iter()
            .map(|(value, fact)| format!("  knowing of {}: {fact:?}\n", self.case.ir.value_names([*value]).concat()))
            .collect()
    }

    fn counterexample(&self, problem: &str, ir: &Ir, registers: &[Datum], end: impl FnOnce() -> String) -> Run {
        self.broken(|| {
            let (values, inputs) = (describe_values(ir, registers), describe_inputs(&self.case, registers));
            format!("{problem}\n{values}{inputs}{}{}", self.facts_text(), end())
        })
    }

    fn fold(&mut self, rule: &Rule) -> Step<()> {
        let answers = Answers { wanted: usize::MAX.into(), matches_left: usize::MAX.into(), ..Answers::default() };
        let context = Context {
            graph: Graph::Ir(&self.case.ir),
            root: NodeId::of(self.case.root),
            facts: &self.facts,
            answers: &answers,
        };
        let _ = rule.run(Cursor::new(&context, context.root));
        self.learn()?;
        if let Some(mistake) = answers.mistake.take() {
            return Err(self.broken(|| format!("{mistake}\n  on\n{}", self.case.listing())));
        }
        let mut plans = Some(answers.complete.take()).filter(|plans| !plans.is_empty()).ok_or(Run::Idle)?;
        let (plan, first_new) = (plans.swap_remove(trace::choose(plans.len())), self.case.ir.stmt_capacity());
        let is_exact = rule.is_exact() && !plan.is_inexact;
        let replacements = unwatched(|| insert_plan(&mut self.case.ir, self.case.root, &mut { plan }, None))
            .map_err(|error| Run::Stuck(error.to_string()))?;
        let (ir, root) = (&self.case.ir, self.case.ir.stmt(self.case.root));
        let pairs = root.results().zip(replacements).filter(|&(old, _)| ir.is_used(old));
        let (old, new): (Vec<Value>, Vec<Value>) = pairs.filter_map(|(old, new)| Some((old, new?))).unzip();

        // Elsewhere a flag only makes the old side more poisonous, which `meaning` shows.
        let known: Vec<Value> = self.watch().assumed.borrow().iter().map(|&(value, _)| value).collect();
        let kept = |result| {
            new.iter().any(|&new| self.case.is_made_from(new, result))
                || known.iter().any(|&known| self.case.is_made_from(known, result))
        };
        self.case.widen_flags(|stmt| ir.stmt(stmt).results().any(kept));
        let built = || ir.root().children().filter(|stmt| stmt.id().index() >= first_new);
        // Meanings are monotone, so more poison would leave the results poison.
        let cannot_fault = built().chain([root]).all(StmtRef::is_speculatable);
        let is_settled = |registers: &mut [Datum]| {
            let mut is_poison = |stmts: Vec<StmtRef<'_>>, results: &[Value]| {
                let (outcome, has_choices) = run(&program(stmts, registers)?, registers, results)?;
                Ok(!has_choices && outcome.is_ok_and(|data| data.iter().all(Datum::is_poison)))
            };
            Ok(cannot_fault && is_poison(vec![root], &old)? && (!is_exact || is_poison(built().collect(), &new)?))
        };
        let mut registers = self.inputs_unless(ir, first_new, &is_settled)?;
        let before = program([root], &mut registers)?;
        let had = self.allowed(&before, &mut registers, &old)?;
        if had.len() == 1 && had[0].is_ok() {
            self.assume(&registers, true)?;
        }
        let after = program(built(), &mut registers)?;
        if !is_exact && refines(&Err(kirin_core::meaning::Fault::undefined("")), &had) {
            return Ok(());
        }
        let (is, has_choices) = run(&after, &mut registers, &new)?;
        let (problem, was) = if !refines(&is, &had) {
            ("it does not refine its statement", had[0].clone())
        } else if is_exact {
            let has =
                if has_choices { self.allowed(&after, &mut registers.clone(), &new)? } else { [is.clone()].into() };
            let was = if had.len() > 1 { run(&before, &mut registers, &old)?.0 } else { had[0].clone() };
            if refines(&was, &has) {
                return Ok(());
            }
            ("it is marked exact, but only refines its statement", was)
        } else {
            return Ok(());
        };
        Err(self.counterexample(problem, ir, &registers, || {
            let (old_names, new_names) =
                (ir.value_names(old.clone()).join(", "), ir.value_names(new.clone()).join(", "));
            format!(
                "  before, {old_names} gives {}\n  after, {new_names} gives {}",
                describe(&was, ir, &old),
                describe(&is, ir, &new)
            )
        }))
    }

    fn lowering(&mut self, conversion: &Conversion, rule: &Rule) -> Step<()> {
        self.case.widen_operands();
        let lowered = unwatched(|| Lowered::new(conversion, rule, &self.case, &mut self.facts));
        // The rule saw converted values, of which the shapes know nothing.
        let is_cast = |info: &kirin_core::__private::StatementInfo| {
            info.is(<kirin_core::builtin::UnrealizedConversionCast as kirin_core::Statement>::INFO)
        };
        let opens = self
            .watch()
            .seen
            .take()
            .into_iter()
            .any(|seen| matches!(seen, Seen::Opened { info, .. } if !is_cast(info)));
        self.watch().is_untraced.set(opens || !self.watch().assumed.take().is_empty());
        self.learn()?;
        let lowered = lowered
            .map_err(|error| self.broken(|| format!("{}\n  on\n{}", error.message(), self.case.listing())))?
            .ok_or(Run::Idle)?;
        let (case, mut registers) = (&self.case, self.inputs(&lowered.ir, usize::MAX)?);
        let (before, old) =
            (program([case.ir.stmt(case.root)], &mut registers)?, Vec::from_iter(case.ir.stmt(case.user).operands()));
        let had = self.allowed(&before, &mut registers, &old)?;
        if had.len() > 1 && conversion.values.is_some() {
            return Err(Run::Stuck("its statement leaves a choice".into()));
        }
        lowered.convert_inputs(conversion, &mut registers);
        let (is, _) =
            run(&lowered.program(case, &mut registers).map_err(Run::Stuck)?, &mut registers, &lowered.results)?;
        let expected: Outcomes =
            had.into_iter().map(|outcome| lowered.convert_outcome(conversion, case, outcome)).collect();
        if refines(&is, &expected) {
            return Ok(());
        }
        Err(self.counterexample("it does not refine its statement", &lowered.ir, &registers, || {
            let [was, is] = [&expected[0], &is].map(|outcome| describe(outcome, &lowered.ir, &lowered.results));
            format!("  before\n{}  before gives, converted, {was}\n  after gives {is}", case.listing())
        }))
    }

    fn meaning(&mut self) -> Step<()> {
        self.case.widen_operands();
        self.learn()?;
        let (ir, root) = (&self.case.ir, self.case.ir.stmt(self.case.root));
        let (operands, results): (Vec<Value>, Vec<Value>) = (root.operands().collect(), root.results().collect());
        let mut registers = self.inputs(ir, usize::MAX)?;
        let meaning = program([root], &mut registers)?;
        let outcomes = self.allowed(&meaning, &mut registers, &results)?;
        let fault = outcomes.iter().find_map(|outcome| outcome.as_ref().err());
        let is_refined_by = |mut other: Vec<Datum>| Ok(refines(&run(&meaning, &mut other, &results)?.0, &outcomes));
        let commuting =
            if root.info().has(flag::UNORDERED) { operands.len() } else { 2 * usize::from(root.is_commutative()) };
        let is_single = |operand: &Value| operands.iter().filter(|other| *other == operand).count() == 1;
        // One operand at a time, and one pair of neighbours: the rest follows.
        let place = trace::choose(operands.len());
        let filled = operands.get(place).filter(|operand| registers[operand.index()].is_poison()).map(|&operand| {
            let mut filled = registers.clone();
            filled[operand.index()] = EachChoice(false).any_value(ir.ty(operand), Datum::Poison);
            filled
        });
        let pair = operands[..commuting]
            .get(place..place + 2)
            .filter(|pair| pair.iter().all(is_single) && ir.ty(pair[0]) == ir.ty(pair[1]));
        let swapped = pair.map(|pair| {
            let mut swapped = registers.clone();
            swapped.swap(pair[0].index(), pair[1].index());
            swapped
        });
        let problem = if outcomes.iter().any(|outcome| ill_typed(outcome, ir, &results).is_some()) {
            "its meaning gives what is no value of the result's type"
        } else if fault.is_some() && root.is_speculatable() {
            "it counts as speculatable, but faults; mark it `pinned` or `speculatable_if`"
        } else if fault.is_some_and(|fault| fault.kind() == FaultKind::Raised) && root.is_pure() {
            "it counts as pure, but raises; mark it `pure_if`"
        } else if !filled.map_or(Ok(true), is_refined_by)? {
            "it is not monotone: a value in place of poison changes a defined result"
        } else if !self.is_refined_without_flags(&registers, &outcomes)? {
            "an attribute that is marked `adds_poison` does more than that"
        } else if !swapped.map_or(Ok(true), is_refined_by)? {
            "it is marked commutative, but the other order gives another result"
        } else {
            return Ok(());
        };
        Err(self
            .counterexample(problem, ir, &registers, || format!("  it gives {}", describe(&outcomes[0], ir, &results))))
    }

    fn is_refined_without_flags(&self, registers: &[Datum], outcomes: &Outcomes) -> Step<bool> {
        let (root, mut parts) = (self.case.ir.stmt(self.case.root), self.case.ir.stmt(self.case.root).parts());
        let mut attributes = parts.attributes.clone();
        let flags = root
            .info()
            .adding_poison
            .iter()
            .filter(|&&index| !matches!(root.info().attributes[index].presence, Presence::Required));
        flags.for_each(|&index| attributes.set_declared(index, None));
        let is_same = attributes == *parts.attributes;
        parts.attributes = &attributes;
        let Some(meaning) = Bound::new(&parts, &self.case.ir).filter(|_| !is_same) else { return Ok(true) };
        let operands = root.operands().map(|operand| registers[operand.index()].clone());
        Ok(refines(&meaning.apply(operands, Some(&mut EachChoice(false))).map(Iterator::collect), outcomes))
    }

    fn transfer(&mut self, site: &TransferSite) -> Step<()> {
        let (ir, root) = (&self.case.ir, self.case.ir.stmt(self.case.root));
        let result = root.single_result().map_err(|_| Run::NoShape)?;
        let fact = self.checker.facts.tables[site.fact].conclude(
            &self.facts,
            Graph::Ir(ir),
            NodeId::of(root.id()),
            site.position,
        );
        self.learn()?;
        self.case.widen_flags(|_| true);
        let mut registers = self.inputs(ir, usize::MAX)?;
        let results = run(&program([root], &mut registers)?, &mut registers, &[result])?.0.map_err(|_| Run::Idle)?;
        self.assume(&registers, true)?;
        if fact.holds_of(ir.ty(result), &results[0]) {
            return Ok(());
        }
        Err(self.counterexample("its conclusion leaves out a result", ir, &registers, || {
            format!("  it concludes {fact:?}")
        }))
    }
}
