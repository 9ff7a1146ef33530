//! Makes a switch of the tests of one value against constants.

use kirin_core::{Result, limits};
use kirin_fold::prelude::*;

use super::{CondBr, Switch};
use crate::arith::{AndI, CmpI, ExtSI, ExtUI, IntPredicate, OrI, Select};

/// How deep a condition is looked into.
const DEPTH: usize = 16;

/// A terminator that only asks which constant `flag` is.
struct Test {
    flag: Value,
    cases: Vec<(Int, Successor)>,
    default: Successor,
    /// The statements that nothing else needs.
    parts: Vec<Stmt>,
}

impl Test {
    fn of(last: StmtRef<'_>) -> Option<Self> {
        if let Some(switch) = last.cast::<Switch>() {
            let cases = switch.each_case().map(|(value, case)| (value.clone(), case.clone())).collect();
            return Some(Self { flag: switch.flag, cases, default: switch.default, parts: Vec::new() });
        }
        let CondBr { condition, if_true, if_false, weights: None } = last.cast()? else { return None };
        [(true, &if_true, &if_false), (false, &if_false, &if_true)].into_iter().find_map(|(truth, case, default)| {
            let (mut found, mut parts) = (Vec::new(), Vec::new());
            equalities(last.ir(), condition, truth, DEPTH, &mut found, &mut parts)?;
            let flag = Some(found[0].0).filter(|&flag| found.iter().all(|(own, _)| *own == flag))?;
            let cases = found.into_iter().map(|(_, value)| (value, case.clone())).collect();
            Some(Self { flag, cases, default: default.clone(), parts })
        })
    }

    /// The test that is all of the default's block.
    fn next(&self, ir: &Ir) -> Option<Self> {
        let block = Some(self.default.block)
            .filter(|&block| ir.single_predecessor(block).is_some() && ir.arguments(block).is_empty())?;
        let next = Self::of(ir.last_stmt(block).filter(|last| !last.has_unknown_properties())?)?;
        let is_bare = ir.stmts(block).all(|stmt| stmt.is_terminator() || next.parts.contains(&stmt.id()));
        (is_bare && next.flag == self.flag && (self.cases.len() + next.cases.len()) as u64 <= limits::FOLDED_LANES)
            .then_some(next)
    }
}

/// Lists the equalities, if `condition` is `truth` just where one of them holds.
fn equalities(
    ir: &Ir,
    condition: Value,
    truth: bool,
    depth: usize,
    found: &mut Vec<(Value, Int)>,
    parts: &mut Vec<Stmt>,
) -> Option<()> {
    let stmt = ir.defining_stmt(condition).filter(|_| depth > 0 && found.len() < DEPTH && ir.has_one_use(condition))?;
    parts.push(stmt.id());
    if let Some(cmp) = stmt.cast::<CmpI>() {
        let is_equality = cmp.predicate == if truth { IntPredicate::Eq } else { IntPredicate::Ne };
        found.push((
            cmp.lhs,
            ir.constant(cmp.rhs).filter(|_| is_equality && ir.ty(cmp.lhs).is_signless_int())?.splat()?,
        ));
        return Some(());
    }
    let is_truth = |arm| ir.constant(arm).and_then(Constant::splat) == Some(truth);
    let either = match stmt.cast::<Select>() {
        Some(select) if is_truth(select.if_true) => [(select.condition, true), (select.if_false, truth)],
        Some(select) if is_truth(select.if_false) => [(select.condition, false), (select.if_true, truth)],
        _ if truth => stmt.cast().map(|or: OrI| [(or.lhs, true), (or.rhs, true)])?,
        _ => stmt.cast().map(|and: AndI| [(and.lhs, false), (and.rhs, false)])?,
    };
    either.into_iter().try_for_each(|(part, truth)| equalities(ir, part, truth, depth - 1, found, parts))
}

pub(super) fn gather_cases(ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(mut test) = Test::of(ir.current()) else { return Ok(()) };
    let known = if ir.current().is::<Switch>() { test.cases.len() } else { 1 };
    while let Some(next) = test.next(ir) {
        test.cases.extend(next.cases);
        test.default = next.default;
    }
    if test.cases.len() == known {
        return Ok(());
    }
    let switch = Switch::from_cases(test.flag, ir.ty(test.flag), test.default, test.cases);
    ir.replace_with(switch).map(drop)
}

/// The value that `wide` extends, and whether by its sign.
pub(super) fn extended(ir: &Ir, wide: Value) -> Option<(Value, bool)> {
    let stmt = ir.defining_stmt(wide)?;
    stmt.cast().map(|cast: ExtUI| (cast.input, false)).or(stmt.cast().map(|cast: ExtSI| (cast.input, true)))
}

/// The number of the type of `narrow` that extends to `wide`.
pub(super) fn unextended(ir: &Ir, wide: &Int, (narrow, is_signed): (Value, bool)) -> Option<Int> {
    Some(wide.resize(ir.ty(narrow).int_width()?, is_signed)).filter(|cut| cut.resize(wide.width(), is_signed) == *wide)
}

pub(super) fn narrow_flag(switch: &Switch, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(narrow) = extended(ir, switch.flag) else { return Ok(()) };
    let cases = switch.each_case().filter_map(|(value, case)| Some((unextended(ir, value, narrow)?, case.clone())));
    let narrower = Switch::from_cases(narrow.0, ir.ty(narrow.0), switch.default.clone(), cases);
    ir.replace_with(narrower).map(drop)
}
