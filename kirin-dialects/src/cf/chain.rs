//! Switch formation: makes one `cf.switch` of a chain of tests of one value against constants.
//!
//! ```text
//!         cond_br x == 1 || x == 2, ^a, ^next      =>      switch x [1: ^a, 2: ^a, 3: ^b, default: ^c]
//! ^next:  cond_br x == 3, ^b, ^c
//! ```
//!
//! A later test joins only if its block does nothing else, so skipping the block loses nothing. A switch takes the
//! first case that matches, so the cases keep the order of the tests.

use kirin_core::{Result, limits};
use kirin_fold::prelude::*;

use super::{CondBr, Switch};
use crate::arith::{AndI, CmpI, IntPredicate, OrI, Select};

/// The greatest depth to which a condition is taken apart, and the most equalities that are taken from it.
const MOST_EQUALITIES: usize = 16;

/// A terminator that only asks which constant `flag` is.
struct Test {
    flag: Value,
    cases: Vec<(Int, Successor)>,
    default: Successor,
    /// The statements that compute its condition, and that nothing else uses.
    condition_stmts: Vec<Stmt>,
}

impl Test {
    fn of(terminator: StmtRef<'_>) -> Option<Self> {
        if let Some(switch) = terminator.cast::<Switch>() {
            let cases = switch.each_case().map(|(value, case)| (value.clone(), case.clone())).collect();
            return Some(Self { flag: switch.flag, cases, default: switch.default, condition_stmts: Vec::new() });
        }
        let CondBr { condition, if_true, if_false, weights: None } = terminator.cast()? else { return None };
        // Either edge may be the one that the equalities take.
        for (truth, case, default) in [(true, &if_true, &if_false), (false, &if_false, &if_true)] {
            let mut disjunction = Disjunction::default();
            if disjunction.add(terminator.ir(), condition, truth, MOST_EQUALITIES).is_none() {
                continue;
            }
            let Disjunction { equalities, stmts } = disjunction;
            let flag = equalities[0].value;
            if equalities.iter().all(|equality| equality.value == flag) {
                let cases = equalities.into_iter().map(|equality| (equality.constant, case.clone())).collect();
                return Some(Self { flag, cases, default: default.clone(), condition_stmts: stmts });
            }
        }
        None
    }

    /// The test of the same flag that is all of the default's block.
    fn next(&self, ir: &Ir) -> Option<Self> {
        let block = self.default.block;
        if ir.single_predecessor(block).is_none() || !ir.arguments(block).is_empty() {
            return None;
        }
        let next = Self::of(ir.last_stmt(block).filter(|last| !last.has_unknown_properties())?)?;
        let only_tests = ir.stmts(block).all(|stmt| stmt.is_terminator() || next.condition_stmts.contains(&stmt.id()));
        let fits = (self.cases.len() + next.cases.len()) as u64 <= limits::FOLDED_LANES;
        (only_tests && next.flag == self.flag && fits).then_some(next)
    }
}

struct Equality {
    value: Value,
    constant: Int,
}

/// A condition, read as `x == c1 || y == c2 || ..`.
#[derive(Default)]
struct Disjunction {
    equalities: Vec<Equality>,
    /// The statements that compute it.
    stmts: Vec<Stmt>,
}

impl Disjunction {
    /// Adds the equalities of which one holds exactly when `condition` is `truth`. `None` if it has no such form.
    fn add(&mut self, ir: &Ir, condition: Value, truth: bool, depth: usize) -> Option<()> {
        let stmt = ir.defining_stmt(condition)?;
        if depth == 0 || self.equalities.len() >= MOST_EQUALITIES || !ir.has_one_use(condition) {
            return None;
        }
        self.stmts.push(stmt.id());
        if let Some(cmp) = stmt.cast::<CmpI>() {
            let wanted = if truth { IntPredicate::Eq } else { IntPredicate::Ne };
            if cmp.predicate != wanted || !ir.ty(cmp.lhs).is_signless_int() {
                return None;
            }
            self.equalities.push(Equality { value: cmp.lhs, constant: ir.constant(cmp.rhs)?.splat()? });
            return Some(());
        }
        // `a || b` is true if either is true, and `a && b` is false if either is false. A `select` with a constant arm
        // is the short-circuit form of one of them.
        let is_truth = |arm| ir.constant(arm).and_then(Constant::splat) == Some(truth);
        let alternatives = match stmt.cast::<Select>() {
            Some(select) if is_truth(select.if_true) => [(select.condition, true), (select.if_false, truth)],
            Some(select) if is_truth(select.if_false) => [(select.condition, false), (select.if_true, truth)],
            _ if truth => stmt.cast().map(|or: OrI| [(or.lhs, true), (or.rhs, true)])?,
            _ => stmt.cast().map(|and: AndI| [(and.lhs, false), (and.rhs, false)])?,
        };
        for (part, truth) in alternatives {
            self.add(ir, part, truth, depth - 1)?;
        }
        Some(())
    }
}

/// A quick test: the condition is made of several, or some successor could be the next test of a chain.
fn may_have_more_cases(terminator: StmtRef<'_>) -> bool {
    let ir = terminator.ir();
    let condition = terminator.operands().get(0).and_then(|condition| ir.defining_stmt(condition));
    let is_connective = |stmt: StmtRef<'_>| stmt.is::<OrI>() || stmt.is::<AndI>() || stmt.is::<Select>();
    let may_start_test =
        |first: StmtRef<'_>| first.is::<CmpI>() || first.successors().len() > 0 || is_connective(first);
    let may_only_test =
        |block| ir.first_stmt(block).is_some_and(may_start_test) && ir.single_predecessor(block).is_some();
    condition.is_some_and(is_connective) || terminator.successor_blocks().any(may_only_test)
}

/// Replaces the current terminator by a switch, if that has more cases.
pub(super) fn gather_cases(ir: &mut Rewriter<'_>) -> Result<()> {
    if !may_have_more_cases(ir.current()) {
        return Ok(());
    }
    let Some(mut test) = Test::of(ir.current()) else { return Ok(()) };
    let cases_before = if ir.current().is::<Switch>() { test.cases.len() } else { 1 };
    while let Some(next) = test.next(ir) {
        test.cases.extend(next.cases);
        test.default = next.default;
    }
    if test.cases.len() == cases_before {
        return Ok(());
    }
    let switch = Switch::from_cases(test.flag, ir.ty(test.flag), test.default, test.cases);
    ir.replace_with(switch)?;
    Ok(())
}
