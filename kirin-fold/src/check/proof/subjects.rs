//! What must hold of a fold, a lowering rule, a meaning and a transfer function.

use kirin_core::__engine::{Chooser, Condition, StmtRefInternals};
use kirin_core::__prover::trace;
use kirin_core::{Datum, StmtRef, Value};

use super::Run;
use super::attempt::{Attempt, EachChoice, OrEnd, program, run, unwatched};
use crate::Conversion;
use crate::analysis::facts::{Seen, TransferSite};
use crate::check::laws;
use crate::check::lowering::Lowered;
use crate::check::outcomes::{Outcomes, describe, ill_typed, refines};
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::matcher::Cursor;
use crate::rule::set::Rule;

impl Attempt<'_> {
    pub fn fold(&mut self, rule: &Rule) -> OrEnd<()> {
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

    pub fn lowering(&mut self, conversion: &Conversion, rule: &Rule) -> OrEnd<()> {
        self.case.widen_operands();
        let lowered = unwatched(|| Lowered::new(conversion, rule, &self.case, &mut self.facts));
        // The rule saw converted values, of which the shapes know nothing.
        let is_cast = |info: &kirin_core::__engine::StatementInfo| {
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

    pub fn meaning(&mut self) -> OrEnd<()> {
        // A meaning sees only values. A condition or a check may also ask which operands are constants.
        let info = self.case.ir.stmt(self.case.root).info();
        if info.check_type.is_some()
            || [&info.pure, &info.speculatable].iter().any(|condition| matches!(condition, Condition::If(_)))
        {
            self.case.widen_operands();
        }
        self.case.widen_flags(|_| true);
        self.learn()?;
        let (ir, root) = (&self.case.ir, self.case.ir.stmt(self.case.root));
        let (operands, results): (Vec<Value>, Vec<Value>) = (root.operands().collect(), root.results().collect());
        let mut registers = self.inputs(ir, usize::MAX)?;
        let meaning = program([root], &mut registers)?;
        let outcomes = self.allowed(&meaning, &mut registers, &results)?;
        let is_refined_by = |mut other: Vec<Datum>| Ok(refines(&run(&meaning, &mut other, &results)?.0, &outcomes));

        // One operand at a time, and one pair of neighbours: the rest follows.
        let place = trace::choose(operands.len());
        let filled = operands.get(place).filter(|operand| registers[operand.index()].is_poison()).map(|&operand| {
            let mut filled = registers.clone();
            filled[operand.index()] = EachChoice(false).any_value(ir.ty(operand), Datum::Poison);
            filled
        });

        let problem = if outcomes.iter().any(|outcome| ill_typed(outcome, ir, &results).is_some()) {
            "its meaning gives what is no value of the result's type"
        } else if let Some(problem) = laws::belied_mark(root, &outcomes) {
            problem
        } else if !filled.map_or(Ok(true), is_refined_by)? {
            laws::NOT_MONOTONE
        } else if laws::without_flags(root, &registers, &mut EachChoice(false))
            .is_some_and(|bare| !refines(&bare, &outcomes))
        {
            laws::NOT_ONLY_POISON
        } else if !laws::swapped(root, place, &registers).map_or(Ok(true), is_refined_by)? {
            laws::NOT_COMMUTATIVE
        } else {
            return Ok(());
        };
        Err(self
            .counterexample(problem, ir, &registers, || format!("  it gives {}", describe(&outcomes[0], ir, &results))))
    }

    pub fn transfer(&mut self, site: &TransferSite) -> OrEnd<()> {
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
