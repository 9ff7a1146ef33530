//! What a rule or a meaning claims, stated once for the checker and the prover.
//!
//! The checker tests these claims on sampled inputs, and the prover runs the same code on symbolic ones, where each
//! comparison of integers is a branch that the solver explores. They differ only in how they get inputs and
//! resolve nondeterminism.
//!
//! A meaning may leave a choice, so a claim compares two sets: each result that is *observed* of one side must refine
//! some result that is *allowed* by the other. The checker observes several runs. The prover observes one on each path,
//! and takes all paths.

use std::borrow::Cow;
use std::ops::Range;

use kirin_core::__engine::{Bound, Chooser, Presence, StmtRefInternals, flag};
use kirin_core::__prover::NanEquality;
use kirin_core::meaning::FaultKind;
use kirin_core::traits::KeepsNans;
use kirin_core::{Datum, Ir, Stmt, StmtRef, Type, Value};

use super::case::Case;
use super::outcomes::{Bytecode, RunResult, RunResults, ill_typed, refines};
use crate::graph::insert::insert_plan;
use crate::graph::plan::Plan;
use crate::rule::set::Rule;

/// A pair of results that refutes a rule.
pub(super) struct Violation {
    pub problem: &'static str,
    pub before: RunResult,
    pub after: RunResult,
}

/// The claim of every fold and lowering rule: whatever the new code gives, the old statement allowed.
pub(super) fn check_refinement(
    allowed_before: &[RunResult],
    observed_after: &[RunResult],
    nans: NanEquality,
) -> Option<Violation> {
    let wrong = observed_after.iter().find(|&result| !refines(result, allowed_before, nans))?;
    Some(Violation {
        problem: "it does not refine its statement",
        before: allowed_before[0].clone(),
        after: wrong.clone(),
    })
}

/// Any NaN stands for a NaN, unless all the statements of the case only move bits.
pub(super) fn nan_equality(case: &Case) -> NanEquality {
    let mut stmts = case.operand_stmts(usize::MAX).chain([case.ir.stmt(case.root)]);
    let only_moves_bits = stmts.all(|stmt| stmt.is_constant() || stmt.has_trait::<KeepsNans>());
    if only_moves_bits { NanEquality::Bitwise } else { NanEquality::AnyPayload }
}

/// What a fold made of a case. The new statements stand above the root, which is still there.
pub(super) struct Folded {
    /// The index of the first statement that the fold built.
    pub first_new: usize,
    /// The statements that it replaces, in their order: the sibling, if the rule has one, and the root.
    roots: Vec<Stmt>,
    /// Their used results that are replaced, and their replacements.
    pub old: Vec<Value>,
    pub new: Vec<Value>,
    /// Whether the fold claims that the old side refines the new one too.
    pub is_exact: bool,
    nans: NanEquality,
}

/// The two sides of a fold with their roles exchanged.
pub(super) struct Converse<'a> {
    pub observed_before: Cow<'a, [RunResult]>,
    pub allowed_after: Cow<'a, [RunResult]>,
}

impl Folded {
    /// Inserts into `case` what `rule` has planned.
    pub fn new(case: &mut Case, rule: &Rule, mut plan: Plan) -> kirin_core::Result<Self> {
        let is_exact = rule.is_exact() && !plan.is_inexact;
        let first_new = case.ir.stmt_capacity();
        let nans = nan_equality(case);
        let sibling = plan.sibling.map(|sibling| sibling.stmt_in(&case.ir).id());
        let replacements = insert_plan(&mut case.ir, case.root, &mut plan, None)?;
        let roots: Vec<Stmt> = sibling.into_iter().chain([case.root]).collect();
        let results: Vec<Value> = roots.iter().rev().flat_map(|&root| case.ir.stmt(root).results()).collect();
        let mut folded = Self { first_new, roots, old: Vec::new(), new: Vec::new(), is_exact, nans };
        for (result, replacement) in results.into_iter().zip(replacements) {
            if let Some(replacement) = replacement
                && case.ir.is_used(result)
            {
                folded.old.push(result);
                folded.new.push(replacement);
            }
        }
        Ok(folded)
    }

    pub fn roots<'ir>(&self, ir: &'ir Ir) -> impl Iterator<Item = StmtRef<'ir>> {
        self.roots.iter().map(|&root| ir.stmt(root))
    }

    /// The statements that the fold built.
    pub fn built<'ir>(&self, ir: &'ir Ir) -> impl Iterator<Item = StmtRef<'ir>> + use<'ir> {
        let first_new = self.first_new;
        ir.root().children().filter(move |stmt| stmt.id().index() >= first_new)
    }

    /// The claim of a fold: refinement, and in both directions if it is exact.
    ///
    /// The old side may count on the signs that suit it, where the statements above the root leave them open.
    /// `registers` has the inputs, and `converse` is called only for an exact fold.
    pub fn check<'a, Stop>(
        &self,
        case: &Case,
        registers: &[Datum],
        allowed_before: &[RunResult],
        observed_after: &[RunResult],
        converse: impl FnOnce() -> Result<Converse<'a>, Stop>,
    ) -> Result<Option<Violation>, Stop> {
        if let Some(violation) = check_refinement(allowed_before, observed_after, self.nans) {
            let mut allowed = allowed_before.to_vec();
            let old_side = case.operand_stmts(self.first_new).chain([case.ir.stmt(case.root)]);
            if let Ok(program) = Bytecode::new(old_side, &mut registers.to_vec()) {
                allowed.extend(program.outcomes_of_all_signs(registers, &self.old));
            }
            if check_refinement(&allowed, observed_after, self.nans).is_some() {
                return Ok(Some(violation));
            }
        }
        if !self.is_exact {
            return Ok(None);
        }
        let Converse { observed_before, allowed_after } = converse()?;
        let lost = observed_before.iter().find(|&result| !refines(result, &allowed_after, self.nans));
        Ok(lost.map(|lost| Violation {
            problem: "it is marked exact, but only refines its statement",
            before: lost.clone(),
            after: observed_after[0].clone(),
        }))
    }
}

/// A claim that a statement, run in some other way, refines what it gave.
#[derive(Clone, Copy)]
pub(super) enum Law {
    /// With a value in place of a poison operand.
    Monotone,
    /// Without its attributes that are marked `adds_poison`.
    FlagsOnlyAddPoison,
    /// With two operands exchanged, if it is marked commutative.
    Commutative,
}

impl Law {
    fn problem(self) -> &'static str {
        match self {
            Self::Monotone => "it is not monotone: a value in place of poison changes a defined result",
            Self::FlagsOnlyAddPoison => "an attribute that is marked `adds_poison` does more than that",
            Self::Commutative => "it is marked commutative, but the other order gives another result",
        }
    }
}

/// Runs a statement again for [`check_meaning`], on sampled or on symbolic inputs.
pub(super) trait Rerun {
    /// What ends the check without an answer.
    type Stop;

    /// Every law. If an input breaks several, the first is reported.
    const LAWS: [Law; 3];

    /// What the statement is observed to give on other operands.
    fn observe(&mut self, registers: &mut [Datum]) -> Result<RunResults, Self::Stop>;

    /// What [`run_without_flags`] gives, if that can be compared with the first run.
    fn observe_without_flags(&mut self, registers: &[Datum]) -> Option<RunResult>;

    /// The registers with values in place of some poison operands, if there are any.
    fn replace_poison(&mut self, registers: &[Datum]) -> Option<Vec<Datum>>;

    /// The positions of the operands to exchange with their next.
    fn swap_positions(&self) -> Range<usize>;
}

/// What is wrong with a meaning.
pub(super) enum Flaw<'a> {
    /// This result is not of this type.
    IllTyped(&'a Datum, &'a Type),
    Other(&'static str),
}

/// The claims of a meaning, which gave `allowed` for `results` on the operands in `registers`.
pub(super) fn check_meaning<'a, R: Rerun>(
    stmt: StmtRef<'a>,
    results: &[Value],
    registers: &[Datum],
    allowed: &'a [RunResult],
    rerun: &mut R,
) -> Result<Option<Flaw<'a>>, R::Stop> {
    if let Some((datum, ty)) = allowed.iter().find_map(|result| ill_typed(result, stmt.ir(), results)) {
        return Ok(Some(Flaw::IllTyped(datum, ty)));
    }
    if let Some(problem) = violated_mark(stmt, allowed) {
        return Ok(Some(Flaw::Other(problem)));
    }
    for law in R::LAWS {
        if !law_holds(law, stmt, registers, allowed, rerun)? {
            return Ok(Some(Flaw::Other(law.problem())));
        }
    }
    Ok(None)
}

fn law_holds<R: Rerun>(
    law: Law,
    stmt: StmtRef<'_>,
    registers: &[Datum],
    allowed: &[RunResult],
    rerun: &mut R,
) -> Result<bool, R::Stop> {
    let is_allowed = |result: &RunResult| refines(result, allowed, NanEquality::AnyPayload);
    let are_allowed = |observed: &[RunResult]| observed.iter().all(is_allowed);
    match law {
        Law::Monotone => match rerun.replace_poison(registers) {
            Some(mut defined) => Ok(are_allowed(&rerun.observe(&mut defined)?)),
            None => Ok(true),
        },
        Law::FlagsOnlyAddPoison => Ok(rerun.observe_without_flags(registers).is_none_or(|bare| is_allowed(&bare))),
        Law::Commutative => {
            for position in rerun.swap_positions() {
                if let Some(mut swapped) = swap_operands(stmt, position, registers)
                    && !are_allowed(&rerun.observe(&mut swapped)?)
                {
                    return Ok(false);
                }
            }
            Ok(true)
        }
    }
}

/// The complaint, if a fault among `results` contradicts how the statement is marked.
fn violated_mark(stmt: StmtRef<'_>, results: &[RunResult]) -> Option<&'static str> {
    let fault = results.iter().find_map(|result| result.as_ref().err())?;
    if stmt.is_speculatable() {
        Some("it counts as speculatable, but faults; mark it `pinned` or `speculatable_if`")
    } else if fault.kind() == FaultKind::Raised && stmt.is_pure() {
        Some("it counts as pure, but raises; mark it `pure_if`")
    } else {
        None
    }
}

/// The registers with the operand at `position` and the next one swapped, if those commute and nothing else changes
/// with them.
fn swap_operands(stmt: StmtRef<'_>, position: usize, registers: &[Datum]) -> Option<Vec<Datum>> {
    let first = stmt.operands().get(position)?;
    let second = stmt.operands().get(position + 1)?;
    let commute = stmt.is_commutative() && (position == 0 || stmt.info().has(flag::UNORDERED));
    let is_used_once = |operand: Value| stmt.operands().filter(|&other| other == operand).count() == 1;
    if !commute || !is_used_once(first) || !is_used_once(second) || stmt.ir().ty(first) != stmt.ir().ty(second) {
        return None;
    }
    let mut swapped = registers.to_vec();
    swapped.swap(first.index(), second.index());
    Some(swapped)
}

/// What the statement gives without its attributes that add poison, if it has any.
pub(super) fn run_without_flags(
    stmt: StmtRef<'_>,
    registers: &[Datum],
    chooser: &mut dyn Chooser,
) -> Option<RunResult> {
    let info = stmt.info();
    if !info.adds_poison(stmt.attributes()) {
        return None;
    }
    let mut attributes = stmt.attributes().clone();
    for &index in info.adding_poison {
        if !matches!(info.attributes[index].presence, Presence::Required) {
            attributes.set_declared(index, None);
        }
    }
    if attributes == *stmt.attributes() {
        return None;
    }
    let mut parts = stmt.parts();
    parts.attributes = &attributes;
    let operands = stmt.operands().map(|operand| registers[operand.index()].clone());
    Some(Bound::new(&parts, stmt.ir())?.apply(operands, Some(chooser)).map(Iterator::collect))
}
