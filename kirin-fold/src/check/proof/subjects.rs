//! Sets up the symbolic inputs of a fold, a lowering rule, a meaning, a transfer function and a demand, and checks the
//! claims on them.

use std::ops::Range;
use std::slice;

use kirin_core::__engine::{Chooser, Condition, StmtRefInternals};
use kirin_core::__prover::{NanEquality, trace};
use kirin_core::builtin::UnrealizedConversionCast;
use kirin_core::meaning::Fault;
use kirin_core::{Datum, Statement, StmtRef, Value};

use super::PathEnd;
use super::attempt::{Attempt, FactsOf, SymbolicChooser, program, run, unwatched};
use crate::Conversion;
use crate::analysis::demand::DemandEntry;
use crate::analysis::facts::{Seen, TransferSite};
use crate::check::claims::{self, Converse, Flaw, Folded, Law, Rerun};
use crate::check::outcomes::{Bytecode, RunResult, RunResults, refines};
use crate::check::report::text::describe;
use crate::check::subjects::approximate;
use crate::check::subjects::demands::{Demand, Violation};
use crate::check::subjects::lowering::Lowered;
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::matcher::Cursor;
use crate::rule::set::Rule;

impl Attempt<'_> {
    pub fn fold(&mut self, rule: &Rule) -> Result<(), PathEnd> {
        let answers = Answers { wanted: usize::MAX.into(), matches_left: usize::MAX.into(), ..Answers::default() };
        let context = Context {
            graph: Graph::Ir(&self.case.ir),
            root: NodeId::of(self.case.root),
            facts: &self.facts,
            answers: &answers,
        };
        let _ = rule.run(Cursor::new(&context, context.root));
        self.widen_case()?;
        if let Some(mistake) = answers.mistake.take() {
            return Err(self.violated(|| format!("{mistake}\n  on\n{}", self.case.listing())));
        }
        let mut plans = answers.complete.take();
        if plans.is_empty() {
            return Err(PathEnd::Vacuous);
        }
        let plan = plans.swap_remove(trace::choose(plans.len()));
        let folded =
            unwatched(|| Folded::new(&mut self.case, rule, plan)).map_err(|error| PathEnd::Stuck(error.to_string()))?;
        self.check_fold(&folded)
    }

    fn check_fold(&self, folded: &Folded) -> Result<(), PathEnd> {
        let Folded { old, new, .. } = folded;
        let ir = &self.case.ir;
        let root = ir.stmt(self.case.root);

        // Flags matter on a statement that the new side or a fact depends on. Elsewhere a flag only makes the old side
        // more poisonous, which `meaning` shows.
        let known: Vec<Value> = self.watch().assumed.borrow().iter().map(|&(value, _)| value).collect();
        let kept = |result| {
            new.iter().any(|&new| self.case.is_made_from(new, result))
                || known.iter().any(|&known| self.case.is_made_from(known, result))
        };
        self.case.widen_flags(|stmt| ir.stmt(stmt).results().any(kept));

        // Meanings are monotone, so once the results are poison, more poison inputs need not be tried.
        let cannot_fault = folded.built(ir).chain(folded.roots(ir)).all(StmtRef::is_speculatable);
        let holds_already = |registers: &mut [Datum]| {
            Ok(cannot_fault
                && gives_poison(folded.roots(ir), registers, old)?
                && (!folded.is_exact || gives_poison(folded.built(ir), registers, new)?))
        };
        let mut registers = self.inputs_unless(ir, folded.first_new, &holds_already)?;

        let before = program(folded.roots(ir), &mut registers)?;
        let allowed = self.allowed(&before, &mut registers, old)?;
        if let [Ok(_)] = allowed[..] {
            self.assume(&registers, FactsOf::RootResults)?;
        }
        let after = program(folded.built(ir), &mut registers)?;
        // What allows undefined behaviour allows anything, so the new side's paths need not be explored.
        if !folded.is_exact && refines(&Err(Fault::undefined("")), &allowed, NanEquality::Bitwise) {
            return Ok(());
        }
        let observed = run(&after, &mut registers, new)?;
        let observed_after = slice::from_ref(&observed.result);

        // A side is run again, in its other role, only if it is nondeterministic.
        let converse = || {
            let allowed_after = if observed.has_choices {
                self.allowed(&after, &mut registers.clone(), new)?.into_vec().into()
            } else {
                observed_after.into()
            };
            let observed_before = if allowed.len() > 1 {
                vec![run(&before, &mut registers.clone(), old)?.result].into()
            } else {
                allowed[..].into()
            };
            Ok(Converse { observed_before, allowed_after })
        };
        let violation = folded.check::<PathEnd>(&self.case, &registers, &allowed, observed_after, converse)?;
        let Some(violation) = violation else { return Ok(()) };
        if approximate::is_allowed(self.case.operand_stmts(folded.first_new).chain([root])) {
            return Err(PathEnd::Approximate);
        }
        Err(self.counterexample(violation.problem, ir, &registers, || {
            format!(
                "  before, {} gives {}\n  after, {} gives {}",
                ir.value_names(old.clone()).join(", "),
                describe(&violation.before, ir, old),
                ir.value_names(new.clone()).join(", "),
                describe(&violation.after, ir, new)
            )
        }))
    }

    pub fn lowering(&mut self, conversion: &Conversion, rule: &Rule) -> Result<(), PathEnd> {
        self.case.widen_operands();
        let lowered = unwatched(|| Lowered::new(conversion, rule, &self.case, &mut self.facts));
        // The rule saw converted values, of which the shapes know nothing.
        let opens_definition =
            |seen: &Seen| matches!(seen, Seen::Opened { info, .. } if !info.is(UnrealizedConversionCast::INFO));
        let opens = self.watch().seen.take().iter().any(opens_definition);
        self.watch().is_untraced.set(opens || !self.watch().assumed.take().is_empty());
        self.widen_case()?;
        let case = &self.case;
        let lowered = match lowered {
            Ok(Some(lowered)) => lowered,
            Ok(None) => return Err(PathEnd::Vacuous),
            Err(error) => return Err(self.violated(|| format!("{}\n  on\n{}", error.message(), case.listing()))),
        };

        let mut registers = self.inputs(&lowered.ir, usize::MAX)?;
        let before = program([case.ir.stmt(case.root)], &mut registers)?;
        let old: Vec<Value> = case.ir.stmt(case.user).operands().collect();
        let allowed = self.allowed(&before, &mut registers, &old)?;
        if allowed.len() > 1 && conversion.values.is_some() {
            return Err(PathEnd::Stuck("its statement leaves a choice".into()));
        }
        lowered.convert_inputs(conversion, &mut registers);
        let after = lowered.program(case, &mut registers).map_err(PathEnd::Stuck)?;
        let observed = run(&after, &mut registers, &lowered.results)?.result;
        let Some(violation) = lowered.check(conversion, case, allowed, &[observed]) else { return Ok(()) };
        Err(self.counterexample(violation.problem, &lowered.ir, &registers, || {
            format!("  before\n{}{}", case.listing(), lowered.describe(&violation))
        }))
    }

    pub fn meaning(&mut self) -> Result<(), PathEnd> {
        // A meaning sees only values. A condition or a check may also ask which operands are constants.
        let info = self.case.ir.stmt(self.case.root).info();
        if info.check_type.is_some()
            || [&info.pure, &info.speculatable].iter().any(|condition| matches!(condition, Condition::If(_)))
        {
            self.case.widen_operands();
        }
        self.case.widen_flags(|_| true);
        self.widen_case()?;
        let ir = &self.case.ir;
        let root = ir.stmt(self.case.root);
        let results: Vec<Value> = root.results().collect();
        let mut registers = self.inputs(ir, usize::MAX)?;
        let meaning = program([root], &mut registers)?;
        let allowed = self.allowed(&meaning, &mut registers, &results)?;

        let mut rerun = SymbolicRerun::new(root, &meaning, &results, &registers);
        let problem = match claims::check_meaning(root, &results, &registers, &allowed, &mut rerun)? {
            None => return Ok(()),
            Some(Flaw::IllTyped(..)) => "its meaning gives what is no value of the result's type",
            Some(Flaw::Other(problem)) => problem,
        };
        Err(self
            .counterexample(problem, ir, &registers, || format!("  it gives {}", describe(&allowed[0], ir, &results))))
    }

    pub fn transfer(&mut self, site: &TransferSite) -> Result<(), PathEnd> {
        let ir = &self.case.ir;
        let root = ir.stmt(self.case.root);
        let result = root.single_result().map_err(|_| PathEnd::NoCase)?;
        let fact =
            self.checker.facts.at(site.fact).conclude(&self.facts, Graph::Ir(ir), NodeId::of(root.id()), site.position);
        self.widen_case()?;
        self.case.widen_flags(|_| true);
        let mut registers = self.inputs(ir, usize::MAX)?;
        let meaning = program([root], &mut registers)?;
        let Ok(results) = run(&meaning, &mut registers, &[result])?.result else { return Err(PathEnd::Vacuous) };
        self.assume(&registers, FactsOf::RootResults)?;
        if fact.holds_of(ir.ty(result), &results[0]) {
            return Ok(());
        }
        Err(self.counterexample("its conclusion leaves out a result", ir, &registers, || {
            format!("  it concludes {fact:?}")
        }))
    }

    pub fn demand(&mut self, entry: &DemandEntry) -> Result<(), PathEnd> {
        let ir = &self.case.ir;
        let root = ir.stmt(self.case.root);
        let demand = Demand::new(entry, root, &self.facts, trace::unknown);
        // An operand may stand twice.
        for operand in root.operands() {
            self.facts.notice(|| Seen::Identity(operand));
        }
        self.widen_case()?;
        let demand = demand.ok_or(PathEnd::Vacuous)?;
        self.case.widen_flags(|_| true);
        let mut registers = self.inputs(ir, usize::MAX)?;
        let observed = run(&program([root], &mut registers)?, &mut registers, &[demand.result])?;
        if observed.has_choices {
            return Err(PathEnd::Stuck("its statement leaves a choice".into()));
        }
        if observed.result.is_err() {
            return Err(PathEnd::Vacuous);
        }
        self.assume(&registers, FactsOf::RootResults)?;
        let Some(violation) = demand.violation(&registers, trace::unknown) else { return Ok(()) };
        Err(self.counterexample(Violation::PROBLEM, ir, &registers, || demand.describe(&violation)))
    }
}

/// Whether all of `results` are poison after `stmts`, whatever those choose.
fn gives_poison<'a>(
    stmts: impl IntoIterator<Item = StmtRef<'a>>,
    registers: &mut [Datum],
    results: &[Value],
) -> Result<bool, PathEnd> {
    let observed = run(&program(stmts, registers)?, registers, results)?;
    Ok(!observed.has_choices && observed.result.is_ok_and(|data| data.iter().all(Datum::is_poison)))
}

/// Runs a statement again on symbolic values. Each path varies one operand, and one pair of neighbours: the rest
/// follows by transitivity.
struct SymbolicRerun<'a> {
    stmt: StmtRef<'a>,
    meaning: &'a Bytecode,
    results: &'a [Value],
    /// The operand that this path varies.
    position: usize,
    /// The registers with a new symbol for that operand, if it is poison.
    defined: Option<Vec<Datum>>,
}

impl<'a> SymbolicRerun<'a> {
    fn new(stmt: StmtRef<'a>, meaning: &'a Bytecode, results: &'a [Value], registers: &[Datum]) -> Self {
        let position = trace::choose(stmt.operands().len());
        let mut rerun = Self { stmt, meaning, results, position, defined: None };
        if let Some(operand) = stmt.operands().get(position)
            && registers[operand.index()].is_poison()
        {
            let mut defined = registers.to_vec();
            defined[operand.index()] = SymbolicChooser::default().any_value(stmt.ir().ty(operand), Datum::Poison);
            rerun.defined = Some(defined);
        }
        rerun
    }
}

impl Rerun for SymbolicRerun<'_> {
    type Stop = PathEnd;

    const LAWS: [Law; 3] = [Law::Monotone, Law::FlagsOnlyAddPoison, Law::Commutative];

    fn observe(&mut self, registers: &mut [Datum]) -> Result<RunResults, PathEnd> {
        Ok([run(self.meaning, registers, self.results)?.result].into())
    }

    fn observe_without_flags(&mut self, registers: &[Datum]) -> Option<RunResult> {
        claims::run_without_flags(self.stmt, registers, &mut SymbolicChooser::default())
    }

    fn replace_poison(&mut self, _: &[Datum]) -> Option<Vec<Datum>> {
        self.defined.take()
    }

    fn swap_positions(&self) -> Range<usize> {
        self.position..self.position + 1
    }
}
