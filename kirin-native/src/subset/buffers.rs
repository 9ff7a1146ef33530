//! Statements on whole buffers become loops, allocations, loads and stores.

use kirin_core::{Builder, Result};
use kirin_dialects::arith::{CmpI, IntPredicate, MinUI, Reduction};
use kirin_dialects::memref::{
    Alloc, Alloca, AllocaScope, AtomicRmw, AtomicYield, Cast, Copy, Dealloc, Dim, GenericAtomicRmw, Load, MemRef,
    Realloc, Store, Strided,
};
use kirin_dialects::scf::{ExecuteRegion, For, Yield};
use kirin_fold::prelude::*;

use super::views::{Layout, rank};
use super::{Backend, Expansion, current, guard, index};

pub(super) fn expansion(opcode: &str, stmt: StmtRef<'_>, backend: Backend) -> Option<Expansion> {
    let has_no_instruction = |atomic: AtomicRmw| matches!(atomic.kind, Reduction::Muli | Reduction::Mulf);
    Some(match opcode {
        "memref.copy" if stmt.operands().any(|memref| rank(stmt.ir(), memref).is_some()) => copy,
        "memref.realloc" => realloc,
        "memref.alloca_scope" => alloca_scope,
        "memref.atomic_rmw" if backend == Backend::Hosted || stmt.cast().is_some_and(has_no_instruction) => {
            atomic_to_generic
        }
        // Hosted code has one thread.
        "memref.generic_atomic_rmw" if backend == Backend::Hosted => generic_to_plain,
        "memref.assume_alignment" | "memref.distinct_objects" => |ir, _| {
            let operands: Vec<Value> = ir.current().operands().collect();
            ir.replace_with_values(&operands)
        },
        "memref.prefetch" | "memref.dma_wait" => |ir, _| ir.replace_with_values(&[]),
        _ => return None,
    })
}

/// Copies the cells below `sizes`, whose subscripts begin with `outer`.
fn copy_cells(builder: &mut Builder<'_>, source: Value, target: Value, sizes: &[Value], outer: &[Value]) -> Result<()> {
    let Some((&size, inner_sizes)) = sizes.split_first() else {
        builder.build(Store::new(Load::new(source, outer.to_vec()), target, outer.to_vec()))?;
        return Ok(());
    };
    builder.build(For::build(index(0), size, index(1), |body, subscript| {
        copy_cells(body, source, target, inner_sizes, &[outer, &[subscript]].concat())
    }))?;
    Ok(())
}

/// `memref`, cast to this rank if it has none.
fn ranked(ir: &mut Rewriter<'_>, memref: Value, rank: usize) -> Result<Value> {
    let Some(unranked) = ir.ty(memref).downcast_ref::<MemRef>().filter(|ty| ty.sizes().is_none()) else {
        return Ok(memref);
    };
    let layout = Strided { offset: None, strides: vec![None; rank] };
    let mut ty = MemRef::new(vec![None; rank], unranked.element().clone()).with_layout(&layout);
    if let Some(space) = unranked.memory_space() {
        ty = ty.with_memory_space(space.clone());
    }
    ir.value(Cast::new(memref, ty.into()))
}

fn copy(ir: &mut Rewriter<'_>, backend: Backend) -> Result<()> {
    let Copy { source, target, .. } = current(ir)?;
    let rank = rank(ir, source).or(rank(ir, target)).unwrap_or_default();
    let [source, target] = [ranked(ir, source, rank)?, ranked(ir, target, rank)?];
    let sizes = Layout::of(ir, source)?.sizes;
    for (&size, other) in sizes.iter().zip(Layout::of(ir, target)?.sizes) {
        guard(ir, backend, CmpI::new(IntPredicate::Eq, size, other), "a copy between buffers of different sizes")?;
    }
    copy_cells(&mut ir.builder(), source, target, &sizes, &[])?;
    ir.replace_with_values(&[])
}

fn alloc(sizes: Vec<Value>, symbols: Vec<Value>, ty: Type, alignment: Option<i64>) -> Draft<Alloc> {
    let alloc = Alloc::new(sizes, symbols, ty);
    match alignment {
        Some(alignment) => alloc.with_attribute("alignment", &alignment),
        None => alloc,
    }
}

fn realloc(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let Realloc { source, size, result, alignment, .. } = current(ir)?;
    let ty = ir.ty(result).clone();
    let new = ir.value(alloc(Vec::from_iter(size), Vec::new(), ty, alignment))?;
    let kept = ir.value(MinUI::new(Dim::new(source, index(0)), Dim::new(new, index(0))))?;
    copy_cells(&mut ir.builder(), source, new, &[kept], &[])?;
    ir.builder().build(Dealloc::new(source))?;
    ir.replace_with_values(&[new])
}

/// The scope's own stack buffers go to the heap, and are freed at its end.
fn alloca_scope(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let scope: AllocaScope = current(ir)?;
    let children: Vec<Stmt> = ir.current().children().map(StmtRef::id).collect();
    let Some(&exit) = children.last() else { return Ok(()) };
    for &child in &children {
        let Some(alloca) = ir.stmt(child).cast::<Alloca>() else { continue };
        let on_heap = alloc(alloca.sizes, alloca.symbols, ir.ty(alloca.result).clone(), alloca.alignment);
        let buffer = ir.emit(Position::Before(child), on_heap)?;
        ir.replace(child, &[buffer])?;
        ir.insert(Position::Before(exit), Dealloc::new(buffer))?;
    }
    let values: Vec<Value> = ir.stmt(exit).operands().collect();
    let types = ir.builder().types(&values);
    ir.insert(Position::Before(exit), Yield::new(values))?;
    ir.delete(exit)?;
    let body = ir.take_region(scope.body);
    ir.replace_with(ExecuteRegion::new(types).with_regions([body]))?;
    Ok(())
}

fn atomic_to_generic(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let atomic: AtomicRmw = current(ir)?;
    let ty = ir.ty(atomic.result).clone();
    let (body, _) = ir.builder().region([ty.clone()], |body, old| {
        body.build(AtomicYield::new(atomic.kind.combine(old[0].into(), atomic.value.into())))
    })?;
    ir.replace_with(GenericAtomicRmw::new(atomic.memref, atomic.indices, ty).with_regions([body]))?;
    Ok(())
}

fn generic_to_plain(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let atomic: GenericAtomicRmw = current(ir)?;
    traits::Lint::lint(&atomic, ir.current()).map_err(|message| ir.current().error(message))?;
    let old = ir.value(Load::new(atomic.memref, atomic.indices.clone()))?;
    for new in ir.inline_copy(atomic.body, &[old])? {
        ir.builder().build(Store::new(new, atomic.memref, atomic.indices.clone()))?;
    }
    ir.replace_with_values(&[old])
}
