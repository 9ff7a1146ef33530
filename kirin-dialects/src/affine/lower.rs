//! `--lower-affine`: to `arith`, `scf` and `memref`.

use kirin_core::Result;
use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::applied::Applied;
use super::{AffineExpr, Apply, DelinearizeIndex, For, If, LinearizeIndex, Load, Max, Min, Parallel, Yield};
use crate::arith::{AddI, AndI, CeilDivSI, CmpI, FloorDivSI, IntPredicate, MaxSI, MinSI, MulI, SubI};
use crate::maps::{Division, Term};
use crate::mixed::index;
use crate::{memref, scf};

/// Lowers every statement of `affine`, but for a parallel loop that reduces values on which `arith` does not compute.
pub fn lower() -> Conversion {
    let is_beyond_arith = |ty: &Type| ty.is_shaped() || (ty.signedness().is_some() && !ty.is_signless_int());
    Conversion::new(&RULES, "Lower affine statements to arith, scf and memref")
        .with_illegal_dialect::<super::Affine>()
        .with_legal_if(|stmt| stmt.is::<Yield>())
        .with_legal_if(move |stmt| {
            stmt.is::<Parallel>() && stmt.results().any(|result| is_beyond_arith(stmt.ir().ty(result)))
        })
}

static RULES: RuleSet =
    RuleSet::new("lower-affine", &[&APPLY, &MIN, &MAX, &LOAD, &STORE, &FOR, &IF, &PARALLEL, &LINEARIZE, &DELINEARIZE]);

/// The quotient, rounded down, and the remainder that is left.
fn divide(ir: &mut Rewriter<'_>, dividend: Value, divisor: Value) -> Result<(Value, Draft<SubI>)> {
    let quotient = ir.value(FloorDivSI::new(dividend, divisor))?;
    Ok((quotient, SubI::new(dividend, MulI::new(quotient, divisor))))
}

fn expand(ir: &mut Rewriter<'_>, applied: &Applied, expr: &AffineExpr) -> Result<Value> {
    let mut sum = None;
    for (term, factor) in &expr.terms {
        let value: Operand = match term {
            Term::Product(parts) => MulI::new(expand(ir, applied, &parts[0])?, expand(ir, applied, &parts[1])?).into(),
            Term::Divided(kind, parts) => {
                let dividend = expand(ir, applied, &parts[0])?;
                match (kind, parts[1].as_constant().filter(|&by| by > 0 && by & (by - 1) == 0)) {
                    (Division::Mod, Some(power)) => AndI::new(dividend, index(power - 1)).into(),
                    (Division::Mod, None) => {
                        expand(ir, applied, &parts[1]).and_then(|by| divide(ir, dividend, by))?.1.into()
                    }
                    (Division::Floor, _) => FloorDivSI::new(dividend, expand(ir, applied, &parts[1])?).into(),
                    (Division::Ceil, _) => CeilDivSI::new(dividend, expand(ir, applied, &parts[1])?).into(),
                }
            }
            variable => applied.operand(variable).ok_or_else(|| ir.current().error("its map lacks an operand"))?.into(),
        };
        sum = Some(ir.value(match (sum, *factor) {
            (None, 1) => value,
            (None, factor) => MulI::new(value, index(factor)).into(),
            (Some(sum), 1) => AddI::new(sum, value).into(),
            (Some(sum), -1) => SubI::new(sum, value).into(),
            (Some(sum), factor) => AddI::new(sum, MulI::new(value, index(factor))).into(),
        })?);
    }
    match sum {
        Some(sum) if expr.constant == 0 => Ok(sum),
        Some(sum) => ir.value(AddI::new(sum, index(expr.constant))),
        None => ir.value(index(expr.constant)),
    }
}

fn expand_all(ir: &mut Rewriter<'_>, applied: &Applied) -> Result<Vec<Value>> {
    applied.map.results().iter().map(|result| expand(ir, applied, result)).collect()
}

fn combined<S>(ir: &mut Rewriter<'_>, values: Vec<Value>, combine: fn(Value, Value) -> Draft<S>) -> Result<Value> {
    let (&first, rest) = values.split_first().ok_or_else(|| ir.current().error("its map has no result"))?;
    rest.iter().try_fold(first, |all, &next| ir.value(combine(all, next)))
}

fn extremum(ir: &mut Rewriter<'_>, applied: &Applied, takes_least: bool) -> Result<Value> {
    let values = expand_all(ir, applied)?;
    if takes_least { combined(ir, values, MinSI::new) } else { combined(ir, values, MaxSI::new) }
}

fn replace_by_extremum(ir: &mut Rewriter<'_>, applied: &Applied, takes_least: bool) -> Result<()> {
    extremum(ir, applied, takes_least).and_then(|value| ir.replace_with_values(&[value]))
}

/// Replaces the statement by `draft` with its results and regions, which then end in `scf.yield`.
fn replace_keeping_regions<S>(ir: &mut Rewriter<'_>, draft: Draft<S>) -> Result<()> {
    let stmt = ir.current();
    let draft = draft.with_result_types(stmt.results().map(|result| ir.ty(result).clone()));
    let (regions, exits): (Vec<Region>, Vec<Stmt>) =
        (stmt.regions().collect(), stmt.children().filter(|inner| inner.is::<Yield>()).map(StmtRef::id).collect());
    for exit in exits {
        let new = scf::Yield::new(ir.stmt(exit).operands());
        ir.insert(Position::Before(exit), new).and_then(|_| ir.delete(exit))?;
    }
    let draft = draft.with_regions(regions.into_iter().map(|region| ir.take_region(region)));
    ir.replace_with(draft).map(drop)
}

static APPLY: Rewrites<Apply> =
    Rewrites::new(&[Rewrite::new("lower", |this, ir| replace_by_extremum(ir, &this.applied(), true))]);
static MIN: Rewrites<Min> =
    Rewrites::new(&[Rewrite::new("lower", |this, ir| replace_by_extremum(ir, &this.applied(), true))]);
static MAX: Rewrites<Max> =
    Rewrites::new(&[Rewrite::new("lower", |this, ir| replace_by_extremum(ir, &this.applied(), false))]);

static LOAD: Rewrites<Load> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    expand_all(ir, &this.applied())
        .and_then(|indices| ir.replace_with(memref::Load::new(this.memref, indices)))
        .map(drop)
})]);

static STORE: Rewrites<super::Store> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    expand_all(ir, &this.applied())
        .and_then(|indices| ir.replace_with(memref::Store::new(this.value, this.memref, indices)))
        .map(drop)
})]);

static FOR: Rewrites<For> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    let [lower, upper] = this.bounds();
    let (lower, upper) = (extremum(ir, &lower, false)?, extremum(ir, &upper, true)?);
    replace_keeping_regions(ir, scf::For::new(lower, upper, this.step.clone(), this.initial.iter().copied(), []))
})]);

static IF: Rewrites<If> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    let (values, zero) = (expand_all(ir, &this.applied())?, ir.value(index(0))?);
    let predicates = this
        .condition
        .equalities()
        .iter()
        .map(|&is_equality| if is_equality { IntPredicate::Eq } else { IntPredicate::Sge });
    let tests = predicates
        .zip(values)
        .map(|(predicate, value)| ir.value(CmpI::new(predicate, value, zero)))
        .collect::<Result<_>>()?;
    combined(ir, tests, AndI::new).and_then(|condition| replace_keeping_regions(ir, scf::If::new(condition, [])))
})]);

static PARALLEL: Rewrites<Parallel> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    let (mut lowers, mut uppers, mut steps, mut regions) = (Vec::new(), Vec::new(), this.steps.clone(), Vec::new());
    for [lower, upper] in this.bounds() {
        lowers.push(extremum(ir, &lower, false)?);
        uppers.push(extremum(ir, &upper, true)?);
    }
    let Some((body, exit)) = ir.entry_block(this.body).zip(scf::terminator(ir, this.body).map(StmtRef::id)) else {
        return Ok(());
    };
    // `scf.parallel` needs a counter.
    if steps.is_empty() {
        (lowers, uppers, steps) = (vec![ir.value(index(0))?], vec![ir.value(index(1))?], vec![1]);
        ir.add_argument(body, Type::INDEX);
    }
    let types: Vec<Type> = this.results.iter().map(|&result| ir.ty(result).clone()).collect();
    for (kind, ty) in this.reductions.iter().zip(&types) {
        let region = ir.builder().region([ty.clone(), ty.clone()], |inner, pair| {
            inner.build(scf::ReduceReturn::new(kind.combine(pair[0].into(), pair[1].into())))
        });
        regions.push(region?.0);
    }
    let reduce = scf::Reduce::new(ir.stmt(exit).operands(), 0).with_regions(regions);
    ir.insert(Position::Before(exit), reduce).and_then(|_| ir.delete(exit))?;
    let initial = this.reductions.iter().zip(&types).filter_map(|(kind, ty)| kind.identity(ty)).collect::<Vec<_>>();
    replace_keeping_regions(ir, scf::Parallel::new(lowers, uppers, steps.into_iter().map(index), initial, []))
})]);

static LINEARIZE: Rewrites<LinearizeIndex> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    let Some((&first, rest)) = this.indices.split_first() else { return Ok(()) };
    let sum = rest
        .iter()
        .zip(this.inner_basis())
        .try_fold(first, |sum, (&index, size)| ir.value(AddI::new(MulI::new(sum, size), index)))?;
    ir.replace_with_values(&[sum])
})]);

static DELINEARIZE: Rewrites<DelinearizeIndex> = Rewrites::new(&[Rewrite::new("lower", |this, ir| {
    let (mut rest, mut indices) = (this.index, Vec::new());
    for size in this.inner_basis().into_iter().rev() {
        let (quotient, remainder) = ir.value(size).and_then(|size| divide(ir, rest, size))?;
        indices.push(ir.value(remainder)?);
        rest = quotient;
    }
    ir.replace_with_values(&indices.into_iter().chain([rest]).rev().collect::<Vec<_>>())
})]);
