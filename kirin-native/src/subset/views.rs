//! Each view becomes a `memref.reinterpret_cast` of its source, with the offset, sizes and strides worked out in
//! `arith`.

use kirin_core::Result;
use kirin_dialects::arith::IntPredicate::{Eq, Ne, Ult};
use kirin_dialects::arith::{AddI, AndI, CmpI, IndexCast, MulI, OrI, Select, SubI};
use kirin_dialects::memref::{
    CollapseShape, ExpandShape, ExtractStridedMetadata, Load, MemRef, ReinterpretCast, Reshape, StaticList, SubView,
    Transpose,
};
use kirin_fold::prelude::*;

use super::{Backend, Expansion, current, guard, index};

pub(super) fn expansion(opcode: &str, stmt: StmtRef<'_>) -> Option<Expansion> {
    let expand: Expansion = match opcode {
        "memref.subview" => subview,
        "memref.transpose" => transpose,
        "memref.expand_shape" => expand_shape,
        "memref.collapse_shape" => collapse_shape,
        "memref.reshape" => reshape,
        _ => return None,
    };
    rank(stmt.ir(), stmt.results().next()?)?;
    Some(expand)
}

pub(super) fn rank(ir: &Ir, memref: Value) -> Option<usize> {
    Some(ir.ty(memref).downcast_ref::<MemRef>()?.sizes()?.len())
}

/// Where the cells of a ranked memref are.
pub(super) struct Layout {
    offset: Value,
    pub sizes: Vec<Value>,
    strides: Vec<Value>,
}

impl Layout {
    pub fn of(ir: &mut Rewriter<'_>, memref: Value) -> Result<Self> {
        let rank = rank(ir, memref).unwrap_or_default();
        let numbers = ir.builder().build(ExtractStridedMetadata::new(memref, vec![Type::INDEX; 1 + 2 * rank]))?.layout;
        Ok(Self { offset: numbers[0], sizes: numbers[1..=rank].to_vec(), strides: numbers[1 + rank..].to_vec() })
    }

    /// The same with only these dimensions, in this order.
    fn pick(self, dims: &[usize]) -> Self {
        let pick = |list: &[Value]| dims.iter().map(|&dim| list[dim]).collect();
        Self { offset: self.offset, sizes: pick(&self.sizes), strides: pick(&self.strides) }
    }

    /// Replaces the current statement by this view of the buffer of `source`.
    fn replace(self, ir: &mut Rewriter<'_>, source: Value) -> Result<()> {
        let ty = ir.ty(ir.current().single_result()?).clone();
        let dynamic = |count| StaticList::from_iter(vec![None; count]);
        let rank = self.sizes.len();
        ir.replace_with(ReinterpretCast::new(
            source,
            [self.offset],
            self.sizes,
            self.strides,
            dynamic(1),
            dynamic(rank),
            dynamic(rank),
            ty,
        ))?;
        Ok(())
    }
}

/// A value for each entry of a list, whose dynamic entries are `dynamic`.
fn entries(ir: &mut Rewriter<'_>, list: &StaticList, dynamic: &[Value]) -> Result<Vec<Value>> {
    let mut dynamic = dynamic.iter();
    let mut values = Vec::new();
    for entry in list.entries() {
        match entry {
            Some(number) => values.push(ir.value(index(number))?),
            None => values.extend(dynamic.next()),
        }
    }
    Ok(values)
}

fn product(ir: &mut Rewriter<'_>, factors: &[Value]) -> Result<Value> {
    let one = ir.value(index(1))?;
    factors.iter().try_fold(one, |product, &factor| ir.value(MulI::new(product, factor)))
}

/// The strides of cells that lie in row-major order, `last` apart.
fn row_major(ir: &mut Rewriter<'_>, sizes: &[Value], last: Value) -> Result<Vec<Value>> {
    let mut strides = vec![last; sizes.len()];
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = ir.value(MulI::new(strides[dim], sizes[dim]))?;
    }
    Ok(strides)
}

fn subview(ir: &mut Rewriter<'_>, backend: Backend) -> Result<()> {
    let view: SubView = current(ir)?;
    let kept = view.kept(&**ir).unwrap_or_default();
    let mut layout = Layout::of(ir, view.source)?;
    let starts = entries(ir, &view.static_offsets, &view.offsets)?;
    let counts = entries(ir, &view.static_sizes, &view.sizes)?;
    let steps = entries(ir, &view.static_strides, &view.strides)?;
    let mut is_inside = ir.value(Constant::from(true))?;
    let mut is_empty = ir.value(Constant::from(false))?;
    for dim in 0..layout.sizes.len() {
        let size = layout.sizes[dim];
        let last = AddI::new(starts[dim], MulI::new(SubI::new(counts[dim], index(1)), steps[dim]));
        is_inside =
            ir.value(AndI::new(is_inside, AndI::new(CmpI::new(Ult, starts[dim], size), CmpI::new(Ult, last, size))))?;
        is_empty = ir.value(OrI::new(is_empty, CmpI::new(Eq, counts[dim], index(0))))?;
        layout.offset = ir.value(AddI::new(layout.offset, MulI::new(starts[dim], layout.strides[dim])))?;
        layout.strides[dim] = ir.value(MulI::new(layout.strides[dim], steps[dim]))?;
    }
    guard(ir, backend, OrI::new(is_inside, is_empty), "the view is out of bounds")?;
    Layout { sizes: counts, ..layout }.pick(&kept).replace(ir, view.source)
}

fn transpose(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let transpose: Transpose = current(ir)?;
    Layout::of(ir, transpose.source)?.pick(&transpose.order().unwrap_or_default()).replace(ir, transpose.source)
}

fn expand_shape(ir: &mut Rewriter<'_>, backend: Backend) -> Result<()> {
    let expand: ExpandShape = current(ir)?;
    let source = Layout::of(ir, expand.source)?;
    let sizes = entries(ir, &expand.static_output_shape, &expand.output_shape)?;
    let mut strides = Vec::new();
    for (dim, group) in expand.reassociation.iter().enumerate() {
        let parts = &sizes[strides.len()..][..group.len()];
        let whole = product(ir, parts)?;
        guard(ir, backend, CmpI::new(Eq, whole, source.sizes[dim]), "the sizes cannot be split so")?;
        strides.extend(row_major(ir, parts, source.strides[dim])?);
    }
    // A source of rank 0 has no group.
    strides.resize(sizes.len(), ir.value(index(1))?);
    Layout { offset: source.offset, sizes, strides }.replace(ir, expand.source)
}

fn collapse_shape(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let collapse: CollapseShape = current(ir)?;
    let source = Layout::of(ir, collapse.source)?;
    let mut result = Layout { offset: source.offset, sizes: Vec::new(), strides: Vec::new() };
    let mut start = 0;
    for group in &collapse.reassociation {
        let dims = start..start + group.len();
        start = dims.end;
        // A group has the stride of its innermost dimension whose size is not 1.
        let mut stride = source.strides[dims.end - 1];
        for dim in dims.clone() {
            stride = ir.value(Select::new(CmpI::new(Ne, source.sizes[dim], index(1)), source.strides[dim], stride))?;
        }
        result.sizes.push(product(ir, &source.sizes[dims])?);
        result.strides.push(stride);
    }
    result.replace(ir, collapse.source)
}

fn reshape(ir: &mut Rewriter<'_>, backend: Backend) -> Result<()> {
    let reshape: Reshape = current(ir)?;
    let mut sizes = Vec::new();
    for dim in 0..rank(ir, reshape.result).unwrap_or_default() {
        let size = ir.value(Load::new(reshape.shape, [index(dim as i64)]))?;
        sizes.push(if ir.ty(size).is_index() { size } else { ir.value(IndexCast::new(size, Type::INDEX))? });
    }
    let mut offset = ir.value(index(0))?;
    if rank(ir, reshape.source).is_some() {
        let source = Layout::of(ir, reshape.source)?;
        let [before, after] = [product(ir, &source.sizes)?, product(ir, &sizes)?];
        guard(ir, backend, CmpI::new(Eq, before, after), "the new sizes are for another number of cells")?;
        offset = source.offset;
    }
    let one = ir.value(index(1))?;
    let strides = row_major(ir, &sizes, one)?;
    Layout { offset, sizes, strides }.replace(ir, reshape.source)
}
