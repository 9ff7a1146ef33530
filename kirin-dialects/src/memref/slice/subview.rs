//! `memref.subview`, which may also drop dimensions of size 1.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::{self, Subscript};
use kirin_fold::prelude::*;

use super::{Lists, known, slice};
use crate::memref::cast::{are_injective, can_cast, cast_source, replace_by_cast};
use crate::memref::layout::{agree, all_known};
use crate::memref::ty::parse_cast_types;
use crate::memref::{MemRef, StaticList, Strided, Window, infer, subscript};
use crate::support::mixed::{Mixed, numbers};

slice! {
    /// A part of a memref. Dimensions of size 1 that the result's type lacks are dropped.
    #[statement(name = "subview", implements(memory::View, traits::Lint))]
    SubView, ["", " ", " "]
}

/// Which of the dimensions with these sizes and strides a rank-reduced result of type `ty` keeps.
///
/// The result's dimensions are matched greedily, in order. Only a dimension of size 1 may be skipped.
fn kept_dims(sizes: &[Option<i64>], strides: &[Option<i64>], ty: &MemRef) -> Option<Vec<usize>> {
    let wanted = ty.sizes()?;
    let wanted_strides = match ty.strided() {
        Some(layout) => layout.strides,
        None => vec![None; wanted.len()],
    };
    let leading_ones = |sizes: &[Option<i64>]| sizes.iter().take_while(|&&size| size == Some(1)).count();
    let mut kept = Vec::new();
    for (dim, &size) in sizes.iter().enumerate() {
        let next = kept.len();
        let has_size = wanted.get(next) == Some(&size);
        // Of several dimensions of size 1 in a row, the stride tells which is meant, unless too few are left to skip
        // one.
        let is_meant = |stride: &Option<i64>| {
            size != Some(1)
                || strides.get(dim) == Some(stride)
                || leading_ones(&sizes[dim + 1..]) < leading_ones(&wanted[next..])
        };
        if has_size && wanted_strides.get(next).is_some_and(is_meant) {
            kept.push(dim);
        } else if size != Some(1) {
            return None;
        }
    }
    (kept.len() == wanted.len()).then_some(kept)
}

/// The entries of `list` for the dimensions that are `kept`.
fn pick<T: Copy>(list: &[T], kept: &[usize]) -> Vec<T> {
    kept.iter().filter_map(|&dim| list.get(dim).copied()).collect()
}

/// The layout of a subview, before dimensions are dropped.
fn layout_of(source: &MemRef, [offsets, _, steps]: &Lists) -> Option<Strided> {
    infer::subview(source, &known(offsets), &known(steps))
}

/// Holds a subview of `source` that has the type `result` to MLIR's rules.
fn lint_subview(source: &MemRef, lists: &Lists, result: &MemRef) -> Result<(), String> {
    let [offsets, sizes, steps] = lists.each_ref().map(|list| known(list));
    if offsets.iter().flatten().any(|&offset| offset < 0) {
        return Err("MLIR rejects a negative offset".into());
    }
    if !is_inside(source.sizes().unwrap_or_default(), [&offsets, &sizes, &steps]) {
        return Err("MLIR rejects a view that is out of bounds".into());
    }
    let (Some(full), Some(given)) = (layout_of(source, lists), infer::layout(result)) else {
        return Err("MLIR needs its source and its result to be strided".into());
    };
    let expected = infer::reduced_strides(&sizes, &full.strides, &given.strides);
    if full.offset != given.offset || expected != Some(given.strides) {
        return Err(format!(
            "MLIR needs the layout of its result to be `strided{full}`, less the dimensions that it drops"
        ));
    }
    Ok(())
}

impl traits::Lint for SubView {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (source, _) = MemRef::ranked(stmt.ir(), self.source)?;
        let (result, _) = MemRef::ranked(stmt.ir(), self.result)?;
        lint_subview(source, &self.lists(), result)
    }
}

/// Whether the first and the last index of a view lie within `sizes`, as far as the numbers are known.
fn is_inside(sizes: &[Option<i64>], [offsets, counts, steps]: [&[Option<i64>]; 3]) -> bool {
    for (dim, &size) in sizes.iter().enumerate() {
        let entry = |list: &[Option<i64>]| list.get(dim).copied().flatten().map(i128::from);
        let (Some(size), Some(first)) = (size, entry(offsets)) else { continue };
        let bounds = 0..i128::from(size);
        if !bounds.contains(&first) {
            return false;
        }
        if let (Some(count), Some(step)) = (entry(counts), entry(steps))
            && !bounds.contains(&(first + (count - 1).max(0) * step))
        {
            return false;
        }
    }
    true
}

impl SubView {
    /// The dimensions of the source that the result keeps.
    pub fn kept(&self, lookup: &dyn Lookup) -> Option<Vec<usize>> {
        let source = MemRef::of(lookup, self.source)?;
        let result = MemRef::of(lookup, self.result)?;
        let lists @ [_, sizes, _] = &self.lists();
        let strides = layout_of(source, lists).map(|layout| layout.strides).unwrap_or_default();
        kept_dims(&known(sizes), &strides, result)
    }

    pub(in crate::memref) fn kept_sizes(&self, ir: &Ir) -> Option<Vec<Mixed>> {
        Some(pick(&self.static_sizes.with(&self.sizes), &self.kept(ir)?))
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let (source, sizes) = MemRef::ranked(lookup, self.source)?;
        let (result, _) = MemRef::ranked(lookup, self.result)?;
        self.check_lists(sizes.len(), sizes.len())?;
        source.check_like(result)?;
        if self.kept(lookup).is_none() {
            return Err("the sizes of its result are not those that it is given".into());
        }
        if let Some(inferred) = layout_of(source, &self.lists())
            && let Some(given) = result.strided()
            && !agree(&[inferred.offset], &[given.offset])
        {
            return Err("the offset of its result's type is not that of the view".into());
        }
        Ok(())
    }

    fn meaning(
        &self,
        window: Option<Window>,
        Variadic(operands): Variadic<Option<Int>>,
        ResultType(ty): ResultType<MemRef>,
    ) -> Result<Window, Fault> {
        let window = Window::defined(window)?;
        let [offsets, sizes, steps] = self.filled(&operands)?;
        let is_empty = sizes.contains(&0);
        let view = [&offsets, &sizes, &steps].map(|list| all_known(list));
        if !is_empty && !is_inside(&all_known(&window.sizes), view.each_ref().map(Vec::as_slice)) {
            return Err(Fault::undefined(format!("the view is out of bounds for the sizes {:?}", window.sizes)));
        }
        let mut offset = window.offset;
        for (start, &stride) in offsets.iter().zip(window.strides()) {
            offset = offset.wrapping_add(start.wrapping_mul(stride));
        }
        let strides: Vec<i64> =
            steps.iter().zip(window.strides()).map(|(step, &stride)| step.wrapping_mul(stride)).collect();
        let static_sizes: Vec<Option<i64>> = self.static_sizes.entries().collect();
        let kept = kept_dims(&static_sizes, &all_known(&strides), &ty).unwrap_or_default();
        window.reshaped(&ty, offset, pick(&sizes, &kept), pick(&strides, &kept))
    }

    /// Replaces it by a view of `source` with these lists, whose type says all that is known, and a cast.
    fn rebuild(&self, ir: &mut Rewriter<'_>, source: Value, lists: &Lists) -> Result<()> {
        let Some(ty) = self.rebuilt_type(ir, source, lists) else { return Ok(()) };
        let new = Self::from_lists(source, lists, ty).with_attributes(ir.current().extra_attributes());
        let new = ir.value(new)?;
        replace_by_cast(ir, new)
    }

    /// The type of that view, if MLIR accepts both the view and the cast.
    fn rebuilt_type(&self, ir: &Ir, source: Value, lists: &Lists) -> Option<Type> {
        let outer = MemRef::of(ir, source)?;
        let kept = self.kept(ir)?;
        let full = layout_of(outer, lists)?;
        let layout = Strided { strides: pick(&full.strides, &kept), ..full };
        let [_, sizes, _] = lists;
        let ty = outer.resized(pick(&known(sizes), &kept)).with_layout(&layout);
        lint_subview(outer, lists, &ty).ok()?;
        let ty = Type::from(ty);
        can_cast(&ty, ir.ty(self.result)).then_some(ty)
    }
}

impl memory::View for SubView {
    fn in_source(&self, ir: &Ir, subscripts: &[Subscript]) -> Option<Vec<Subscript>> {
        if !are_injective(ir, [self.source, self.result]) {
            return None;
        }
        let kept = self.kept(ir)?;
        let [offsets, _, steps] = self.lists();
        let mut in_source = Vec::new();
        for (dim, (offset, step)) in offsets.into_iter().zip(steps).enumerate() {
            let start = match offset {
                Mixed::Known(number) => Subscript::constant(number),
                Mixed::Value(value) => subscript(ir, value),
            };
            // offset + step * subscript, where a dropped dimension has the subscript 0
            in_source.push(match kept.binary_search(&dim) {
                Ok(position) => start.plus(step.known()?, subscripts.get(position)?)?,
                Err(_) => start,
            });
        }
        Some(in_source)
    }
}

pub(super) static RULES: Rewrites<SubView> = Rewrites::new(&[
    // subview %m[0, 0] [4, 8] [1, 1]  =>  %m, for a memref<4x8x..>
    Rewrite::new("whole", |view, ir| {
        let [offsets, sizes, steps] = view.lists().map(|list| known(&list));
        let has_sizes =
            |memref| MemRef::of(&**ir, memref).and_then(MemRef::sizes) == Some(&sizes) && !sizes.contains(&None);
        let is_whole = offsets.iter().all(|&offset| offset == Some(0)) && steps.iter().all(|&step| step == Some(1));
        if is_whole && has_sizes(view.source) && has_sizes(view.result) {
            replace_by_cast(ir, view.source)
        } else {
            Ok(())
        }
    }),
    // subview %m[%c0] [%c4] [%c1]  =>  cast (subview %m[0] [4] [1])
    Rewrite::new("constants", |view, ir| {
        let Some(lists) = view.folded(ir) else { return Ok(()) };
        view.rebuild(ir, view.source, &lists)
    }),
    // subview (cast %m)  =>  cast (subview %m)
    Rewrite::new("of_cast", |view, ir| {
        let Some(source) = cast_source(ir, view.source) else { return Ok(()) };
        view.rebuild(ir, source, &view.lists())
    }),
]);
