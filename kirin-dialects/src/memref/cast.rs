//! `memref.cast`, and how the rewrites of other statements make one or look through one.

use kirin_core::Result;
use kirin_core::memory::{self, Subscript};
use kirin_core::traits::Lint;
use kirin_fold::prelude::*;

use super::layout::agree;
use super::{MemRef, Window, infer};

/// Whether the subscripts of both memrefs are plain indices.
pub(super) fn are_injective(ir: &Ir, memrefs: [Value; 2]) -> bool {
    memrefs.iter().all(|&memref| MemRef::of(ir, memref).is_some_and(MemRef::is_injective))
}

/// Forgets or asserts sizes, strides or the rank.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(
    pure,
    pinned,
    format = "$source attr-dict : type($source) to type($result)",
    implements(memory::View, Lint)
)]
#[statement(check_type = |this, lookup| check_cast(lookup.ty(this.source), lookup.ty(this.result)))]
#[statement(meaning = |window: Option<Window>, ResultType(ty): ResultType<MemRef>| {
    let window = Window::defined(window)?;
    window.reshaped(&ty, window.offset, window.sizes.to_vec(), window.strides.to_vec())
})]
pub struct Cast {
    /// The memref.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// The same, with another type.
    #[result(MemRef)]
    pub result: Value,
}

/// The source of the cast that defines `memref`.
pub(super) fn cast_source(ir: &Ir, memref: Value) -> Option<Value> {
    Some(ir.defining_stmt(memref)?.cast::<Cast>()?.source)
}

/// Whether the layouts can be the same when the program runs.
/// The stride of a dimension whose size is 1 does not matter.
fn layouts_agree(a: &MemRef, b: &MemRef, sizes: &[Option<i64>]) -> bool {
    if a.layout() == b.layout() {
        return true;
    }
    let (Some(a), Some(b)) = (a.strided(), b.strided()) else { return false };
    let mut strides = a.strides.iter().zip(&b.strides).zip(sizes);
    agree(&[a.offset], &[b.offset]) && strides.all(|((&a, &b), &size)| size == Some(1) || agree(&[a], &[b]))
}

fn check_cast(from: &Type, to: &Type) -> Result<(), String> {
    let Some((a, b)) = from.downcast_ref::<MemRef>().zip(to.downcast_ref::<MemRef>()) else { return Ok(()) };
    if let (Some(a_sizes), Some(b_sizes)) = (a.sizes(), b.sizes()) {
        let is_possible = agree(a_sizes, b_sizes) && (layouts_agree(a, b, a_sizes) || layouts_agree(a, b, b_sizes));
        if !is_possible {
            return Err(format!("`{from}` can never be a `{to}`"));
        }
    }
    a.check_like(b)
}

/// Holds a cast that our verifier accepts to MLIR's rules.
fn lint_cast(from: &MemRef, to: &MemRef) -> Result<(), String> {
    if from.sizes().is_none() && to.sizes().is_none() {
        return Err("MLIR rejects a cast between two unranked memrefs".into());
    }
    match infer::layout(from).zip(infer::layout(to)) {
        Some((a, b)) if from.layout() != to.layout() && !agree(&a.strides, &b.strides) => {
            Err("MLIR rejects a cast that changes a stride".into())
        }
        _ => Ok(()),
    }
}

/// Whether both we and MLIR accept the cast.
pub(super) fn can_cast(from: &Type, to: &Type) -> bool {
    let memrefs = from.downcast_ref::<MemRef>().zip(to.downcast_ref::<MemRef>());
    check_cast(from, to).is_ok() && memrefs.is_some_and(|(from, to)| lint_cast(from, to).is_ok())
}

impl Lint for Cast {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        match MemRef::of(stmt.ir(), self.source).zip(MemRef::of(stmt.ir(), self.result)) {
            Some((from, to)) => lint_cast(from, to),
            None => Ok(()),
        }
    }
}

impl memory::View for Cast {
    fn in_source(&self, ir: &Ir, subscripts: &[Subscript]) -> Option<Vec<Subscript>> {
        are_injective(ir, [self.source, self.result]).then(|| subscripts.to_vec())
    }
}

/// Replaces the statement by `value`, cast to the type of its result, if MLIR allows that cast.
pub(super) fn replace_by_cast(ir: &mut Rewriter<'_>, value: Value) -> Result<()> {
    let ty = ir.ty(ir.current().single_result()?).clone();
    if *ir.ty(value) == ty {
        ir.replace_with_values(&[value])?;
    } else if can_cast(ir.ty(value), &ty) {
        ir.replace_with(Cast::new(value, ty))?;
    }
    Ok(())
}

/// `load (cast %m)[..]  =>  load %m[..]`,
/// for the first operand from position `first` on that is a cast of a ranked memref.
pub(crate) fn look_through_casts(ir: &mut Rewriter<'_>, first: usize) -> Result<()> {
    let stmt = ir.current().id();
    for (index, operand) in ir.current().operands().enumerate().skip(first) {
        if let Some(source) = cast_source(ir, operand)
            && MemRef::ranked(&**ir, source).is_ok()
        {
            ir.set_operand(stmt, index, source);
            return Ok(());
        }
    }
    Ok(())
}

// A cast to the same type is its source, and cast(cast(x))  =>  cast(x).
pub(super) static CAST: Rewrites<Cast> = Rewrites::new(&[Rewrite::new("needless", |cast, ir| {
    if ir.ty(cast.source) == ir.ty(cast.result) {
        return ir.replace_with_values(&[cast.source]);
    }
    let Some(source) = cast_source(ir, cast.source) else { return Ok(()) };
    replace_by_cast(ir, source)
})]);
