//! `--lower-affine`: to `arith`, `scf`, `memref` and `vector`.
//!
//! Each result of a map is expanded into `arith` statements before its user, which then becomes its counterpart that
//! takes any index.

use kirin_core::Result;
use kirin_fold::prelude::*;
use kirin_fold::{Conversion, Legalize};

use super::applied::{Applied, Extremum};
use super::scope::passes_on_dims;
use super::{
    AffineExpr, Apply, DelinearizeIndex, DmaStart, DmaWait, For, If, LinearizeIndex, Load, Max, Min, Parallel,
};
use super::{Prefetch, Reduction, Store, VectorLoad, VectorStore, Yield};
use crate::arith::{AddI, AndI, CeilDivSI, CmpI, FloorDivSI, IntPredicate, MaxSI, MinSI, MulI, SubI, TruncF};
use crate::support::maps::{Division, Term};
use crate::support::mixed::index;
use crate::support::regions::terminator;
use crate::{memref, scf, vector};

/// Lowers every statement of `affine` for which the other dialects have one.
pub fn lower() -> Conversion {
    Conversion::new(&RULES, "Lower affine statements to arith, scf and memref")
        .with_illegal_dialect::<super::Affine>()
        .with_legal_if(|stmt| stmt.is::<Yield>() || must_stay(stmt))
}

/// Whether the statement has no lowering, or gives an index to one that has none and so needs it to stay affine.
fn must_stay(stmt: StmtRef<'_>) -> bool {
    if stmt.is::<For>() || stmt.is::<Parallel>() {
        return stmt.walk().any(has_no_lowering);
    }
    let ir = stmt.ir();
    let mut pending = vec![stmt];
    for _ in 0..MOST_USERS {
        let Some(user) = pending.pop() else { break };
        if has_no_lowering(user) || (user.regions().len() > 0 && user != stmt && user.walk().any(has_no_lowering)) {
            return true;
        }
        if passes_on_dims(user) {
            pending.extend(user.results().flat_map(|result| ir.uses(result)).map(|usage| usage.stmt).take(MOST_USERS));
        }
    }
    false
}

/// How many users of an index are looked at.
const MOST_USERS: usize = 64;

fn has_no_lowering(stmt: StmtRef<'_>) -> bool {
    let ir = stmt.ir();
    if let Some(load) = stmt.cast::<VectorLoad>() {
        return !vector::can_access(ir, load.memref, load.result);
    }
    if let Some(store) = stmt.cast::<VectorStore>() {
        return !vector::can_access(ir, store.memref, store.value);
    }
    // `arith` has nothing for integers with a sign.
    let is_beyond_arith = |ty: &Type| ty.is_shaped() || (ty.signedness().is_some() && !ty.is_signless_int());
    stmt.is::<Parallel>() && stmt.results().any(|result| is_beyond_arith(ir.ty(result)))
}

/// Declares the rewrite that calls each function, and [`LEGALIZE`].
macro_rules! lowerings {
    ($($name:ident => $function:expr,)*) => {
        static RULES: RuleSet =
            RuleSet::new("lower-affine", &[$(&Rewrites::<$name>::new(&[Rewrite::new("lower", $function)])),*]);

        /// A statement whose inputs are no longer dimensions and symbols is lowered, since the other dialects take any
        /// index.
        pub(super) const LEGALIZE: Legalize = Legalize(|ir| {
            if super::scope::lint(ir.current()).is_ok() || has_no_lowering(ir.current()) {
                return Ok(());
            }
            $(if let Some(this) = ir.current().cast::<$name>() {
                let lower: fn(&$name, &mut Rewriter<'_>) -> Result<()> = $function;
                return lower(&this, ir);
            })*
            Ok(())
        });
    };
}

lowerings! {
    Apply => |this, ir| replace_by_extremum(ir, &this.applied(), Extremum::Least),
    Min => |this, ir| replace_by_extremum(ir, &this.applied(), Extremum::Least),
    Max => |this, ir| replace_by_extremum(ir, &this.applied(), Extremum::Greatest),
    Load => |this, ir| replace_access(ir, &this.applied(), |at| memref::Load::new(this.memref, at)),
    Store => |this, ir| replace_access(ir, &this.applied(), |at| memref::Store::new(this.value, this.memref, at)),
    VectorLoad => |this, ir| {
        let ty = ir.ty(this.result).clone();
        replace_access(ir, &this.applied(), |at| vector::Load::new(this.memref, at, ty))
    },
    VectorStore => |this, ir| replace_access(ir, &this.applied(), |at| vector::Store::new(this.value, this.memref, at)),
    Prefetch => |this, ir| {
        replace_access(ir, &this.applied(), |at| {
            memref::Prefetch::new(this.memref, at, this.is_write, this.locality, this.is_data)
        })
    },
    DmaStart => lower_dma_start,
    DmaWait => |this, ir| replace_access(ir, &this.applied(), |at| memref::DmaWait::new(this.tag, at, this.count)),
    For => lower_for,
    If => lower_if,
    Parallel => lower_parallel,
    LinearizeIndex => lower_linearize,
    DelinearizeIndex => lower_delinearize,
}

/// The quotient, rounded down, and the remainder `dividend - quotient * divisor`, which is not built yet.
fn floor_divide(ir: &mut Rewriter<'_>, dividend: Value, divisor: Value) -> Result<(Value, Draft<SubI>)> {
    let quotient = ir.value(FloorDivSI::new(dividend, divisor))?;
    Ok((quotient, SubI::new(dividend, MulI::new(quotient, divisor))))
}

fn expand_term(ir: &mut Rewriter<'_>, applied: &Applied, term: &Term) -> Result<Operand> {
    match term {
        Term::Dim(_) | Term::Symbol(_) => {
            Ok(applied.operand(term).ok_or_else(|| ir.current().error("its map lacks an operand"))?.into())
        }
        Term::Product(parts) => Ok(MulI::new(expand(ir, applied, &parts[0])?, expand(ir, applied, &parts[1])?).into()),
        Term::Divided(kind, parts) => {
            let dividend = expand(ir, applied, &parts[0])?;
            // x mod 2^k = x & (2^k - 1), also for a negative x
            if *kind == Division::Mod
                && let Some(by @ 1..) = parts[1].as_constant()
                && by.count_ones() == 1
            {
                return Ok(AndI::new(dividend, index(by - 1)).into());
            }
            let divisor = expand(ir, applied, &parts[1])?;
            Ok(match kind {
                Division::Floor => FloorDivSI::new(dividend, divisor).into(),
                Division::Ceil => CeilDivSI::new(dividend, divisor).into(),
                Division::Mod => {
                    let (_, remainder) = floor_divide(ir, dividend, divisor)?;
                    remainder.into()
                }
            })
        }
    }
}

/// Builds the statements that compute `expr`, an expression of the inputs of `applied`.
fn expand(ir: &mut Rewriter<'_>, applied: &Applied, expr: &AffineExpr) -> Result<Value> {
    let mut sum = None;
    for (term, factor) in &expr.terms {
        let value = expand_term(ir, applied, term)?;
        let next = match (sum, *factor) {
            (None, 1) => value,
            (None, factor) => MulI::new(value, index(factor)).into(),
            (Some(sum), 1) => AddI::new(sum, value).into(),
            (Some(sum), -1) => SubI::new(sum, value).into(),
            (Some(sum), factor) => AddI::new(sum, MulI::new(value, index(factor))).into(),
        };
        sum = Some(ir.value(next)?);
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

/// Reduces `values` from left to right.
fn combined<S>(ir: &mut Rewriter<'_>, values: Vec<Value>, combine: fn(Value, Value) -> Draft<S>) -> Result<Value> {
    let (&first, rest) = values.split_first().ok_or_else(|| ir.current().error("its map has no result"))?;
    let mut result = first;
    for &next in rest {
        result = ir.value(combine(result, next))?;
    }
    Ok(result)
}

fn extremum(ir: &mut Rewriter<'_>, applied: &Applied, which: Extremum) -> Result<Value> {
    let values = expand_all(ir, applied)?;
    match which {
        Extremum::Least => combined(ir, values, MinSI::new),
        Extremum::Greatest => combined(ir, values, MaxSI::new),
    }
}

fn replace_by_extremum(ir: &mut Rewriter<'_>, applied: &Applied, which: Extremum) -> Result<()> {
    let value = extremum(ir, applied, which)?;
    ir.replace_with_values(&[value])
}

/// Replaces the statement by what `build` makes of the results of its map.
fn replace_access<S>(ir: &mut Rewriter<'_>, at: &Applied, build: impl FnOnce(Vec<Value>) -> Draft<S>) -> Result<()> {
    let indices = expand_all(ir, at)?;
    ir.replace_with(build(indices))?;
    Ok(())
}

/// Replaces the statement by `draft` with its results and regions, which then end in `scf.yield`.
fn replace_keeping_regions<S>(ir: &mut Rewriter<'_>, draft: Draft<S>) -> Result<()> {
    let stmt = ir.current();
    let draft = draft.with_result_types(stmt.results().map(|result| ir.ty(result).clone()));
    let regions: Vec<Region> = stmt.regions().collect();
    let exits: Vec<Stmt> = stmt.children().filter(|inner| inner.is::<Yield>()).map(StmtRef::id).collect();
    for exit in exits {
        let new = scf::Yield::new(ir.stmt(exit).operands());
        ir.insert(Position::Before(exit), new)?;
        ir.delete(exit)?;
    }
    let draft = draft.with_regions(regions.into_iter().map(|region| ir.take_region(region)));
    ir.replace_with(draft)?;
    Ok(())
}

fn lower_dma_start(this: &DmaStart, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(transfer) = this.transfer() else { return Ok(()) };
    let mut operands = Vec::new();
    for (position, (place, at)) in transfer.places.iter().zip(this.maps()).enumerate() {
        // In `memref`, the count stands before the tag.
        if position == 2 {
            operands.push(*transfer.count);
        }
        operands.push(*place.memref);
        operands.extend(expand_all(ir, &at)?);
    }
    operands.extend(transfer.stride);
    ir.replace_with(memref::DmaStart::new(operands))?;
    Ok(())
}

fn lower_for(this: &For, ir: &mut Rewriter<'_>) -> Result<()> {
    let [lower, upper] = this.bounds();
    let lower = extremum(ir, &lower, Extremum::Greatest)?;
    let upper = extremum(ir, &upper, Extremum::Least)?;
    replace_keeping_regions(ir, scf::For::new(lower, upper, index(this.stride()), this.initial.iter().copied(), []))
}

/// `affine.if (a >= 0, b == 0)  =>  scf.if (a >= 0) & (b == 0)`
fn lower_if(this: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let values = expand_all(ir, &this.applied())?;
    let zero = ir.value(index(0))?;
    let mut tests = Vec::new();
    for (value, &is_equality) in values.into_iter().zip(this.condition.equalities()) {
        let predicate = if is_equality { IntPredicate::Eq } else { IntPredicate::Sge };
        tests.push(ir.value(CmpI::new(predicate, value, zero))?);
    }
    let condition = combined(ir, tests, AndI::new)?;
    replace_keeping_regions(ir, scf::If::new(condition, []))
}

/// The `affine.yield` becomes an `scf.reduce` with a region for each reduction, which starts from its identity.
fn lower_parallel(this: &Parallel, ir: &mut Rewriter<'_>) -> Result<()> {
    let mut lowers = Vec::new();
    let mut uppers = Vec::new();
    let mut steps = this.steps.clone();
    for [lower, upper] in this.bounds() {
        lowers.push(extremum(ir, &lower, Extremum::Greatest)?);
        uppers.push(extremum(ir, &upper, Extremum::Least)?);
    }
    let Some(body) = ir.entry_block(this.body) else { return Ok(()) };
    let Some(exit) = terminator(ir, this.body).map(StmtRef::id) else { return Ok(()) };
    // `scf.parallel` needs an induction variable.
    if steps.is_empty() {
        lowers = vec![ir.value(index(0))?];
        uppers = vec![ir.value(index(1))?];
        steps = vec![1];
        ir.add_argument(body, Type::INDEX);
    }
    let types: Vec<Type> = this.results.iter().map(|&result| ir.ty(result).clone()).collect();
    let mut regions = Vec::new();
    for (kind, ty) in this.reductions.iter().zip(&types) {
        let (region, _) = ir.builder().region([ty.clone(), ty.clone()], |inner, pair| {
            inner.build(scf::ReduceReturn::new(kind.combine(pair[0].into(), pair[1].into())))
        })?;
        regions.push(region);
    }
    let reduce = scf::Reduce::new(ir.stmt(exit).operands(), 0).with_regions(regions);
    ir.insert(Position::Before(exit), reduce)?;
    ir.delete(exit)?;
    let initial = this.reductions.iter().zip(&types).filter_map(|(&kind, ty)| identity(kind, ty)).collect::<Vec<_>>();
    replace_keeping_regions(ir, scf::Parallel::new(lowers, uppers, steps.into_iter().map(index), initial, []))
}

/// A float format without arithmetic has no constants to build, so its identity is rounded from that of `f32`.
fn identity(kind: Reduction, ty: &Type) -> Option<Operand> {
    match kind.identity(ty) {
        Some(constant) => Some(constant.into()),
        None => Some(TruncF::new(kind.identity(&kirin_core::FloatFormat::F32.into())?, ty.clone(), None).into()),
    }
}

/// `(i0 * b1 + i1) * b2 + i2 ..`
fn lower_linearize(this: &LinearizeIndex, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some((&first, rest)) = this.indices.split_first() else { return Ok(()) };
    let mut sum = first;
    for (&index, size) in rest.iter().zip(this.inner_basis()) {
        sum = ir.value(AddI::new(MulI::new(sum, size), index))?;
    }
    ir.replace_with_values(&[sum])
}

/// Divides by each size, from the innermost out. The remainders are the indices, and the last quotient is the
/// outermost.
fn lower_delinearize(this: &DelinearizeIndex, ir: &mut Rewriter<'_>) -> Result<()> {
    let mut rest = this.index;
    let mut indices = Vec::new();
    for size in this.inner_basis().into_iter().rev() {
        let size = ir.value(size)?;
        let (quotient, remainder) = floor_divide(ir, rest, size)?;
        indices.push(ir.value(remainder)?);
        rest = quotient;
    }
    indices.push(rest);
    indices.reverse();
    ir.replace_with_values(&indices)
}
