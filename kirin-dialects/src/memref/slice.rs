//! Views that are given by offsets, sizes and strides.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::{self, Subscript};
use kirin_fold::prelude::*;

use super::layout::agree;
use super::retype::{are_injective, can_cast, cast_source, replace_by_cast};
use super::ty::parse_cast_types;
use super::{Cast, ExtractStridedMetadata, MemRef, StaticList, Strided, Window, infer, subscript};
use crate::support::mixed::{Mixed, numbers};

/// The offsets, sizes and strides.
type Lists = [Vec<Mixed>; 3];

/// The static entries, with `None` for each that is dynamic.
fn known(list: &[Mixed]) -> Vec<Option<i64>> {
    list.iter().map(|entry| entry.known()).collect()
}

/// Declares a view. `$labels` are the texts that stand before its three lists.
macro_rules! slice {
    ($(#[$meta:meta])* $name:ident, $labels:expr) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, pinned, syntax, check_type = Self::check_type, meaning = Self::meaning)]
        $(#[$meta])*
        pub struct $name {
            /// The memref.
            #[operand(MemRef, viewed)]
            pub source: Value,
            /// The dynamic offsets.
            #[operand(= Type::INDEX)]
            pub offsets: Vec<Value>,
            /// The dynamic sizes.
            #[operand(= Type::INDEX)]
            pub sizes: Vec<Value>,
            /// The dynamic strides.
            #[operand(= Type::INDEX)]
            pub strides: Vec<Value>,
            /// The offsets.
            #[attribute]
            pub static_offsets: StaticList,
            /// The sizes.
            #[attribute]
            pub static_sizes: StaticList,
            /// The strides.
            #[attribute]
            pub static_strides: StaticList,
            /// The view.
            #[result(MemRef)]
            pub result: Value,
        }

        impl $name {
            fn from_lists(source: Value, [offsets, sizes, strides]: &Lists, ty: Type) -> Draft<Self> {
                let (offsets, static_offsets) = Mixed::split(offsets);
                let (sizes, static_sizes) = Mixed::split(sizes);
                let (strides, static_strides) = Mixed::split(strides);
                Self::new(source, offsets, sizes, strides, static_offsets, static_sizes, static_strides, ty)
            }

            fn lists(&self) -> Lists {
                [
                    self.static_offsets.with(&self.offsets),
                    self.static_sizes.with(&self.sizes),
                    self.static_strides.with(&self.strides),
                ]
            }

            fn check_lists(&self, offsets: usize, rank: usize) -> Result<(), String> {
                self.static_offsets.check("offsets", offsets, &self.offsets)?;
                self.static_sizes.check("sizes", rank, &self.sizes)?;
                self.static_strides.check("strides", rank, &self.strides)
            }

            /// The lists while the program runs.
            fn filled(&self, operands: &[Option<Int>]) -> Result<[Vec<i64>; 3], Fault> {
                let mut given = numbers(operands)?.into_iter();
                Ok([&self.static_offsets, &self.static_sizes, &self.static_strides].map(|list| list.fill(&mut given)))
            }

            /// The lists with constants in place of values, if that changes them.
            fn folded(&self, ir: &Ir) -> Option<Lists> {
                let mut lists = self.lists();
                // A negative offset or size, or a stride that is not positive, stays dynamic.
                for (list, least) in lists.iter_mut().zip([0, 0, 1]) {
                    for entry in list {
                        *entry = entry.folded(ir, least);
                    }
                }
                (lists != self.lists()).then_some(lists)
            }
        }

        impl Syntax for $name {
            fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
                let source = parser.operand()?;
                let mut lists = Lists::default();
                for (list, label) in lists.iter_mut().zip($labels) {
                    for token in label.replace(':', " :").split_whitespace() {
                        parser.expect(token)?;
                    }
                    *list = Mixed::parse_list(parser, "[", "]")?;
                }
                let attributes = parser.attr_dict()?;
                let (from, to) = parse_cast_types(parser)?;
                Ok(Self::from_lists(parser.resolve(source, &from)?, &lists, to).with_attributes(&attributes))
            }

            fn print(&self, printer: &mut Printer<'_>) {
                printer.text(" ").operand(self.source);
                for (list, label) in self.lists().iter().zip($labels) {
                    Mixed::print_list(printer.text(label), "[", list, "]");
                }
                printer.attr_dict(&["static_offsets", "static_sizes", "static_strides"]);
                printer.text(" : ").type_of(self.source).text(" to ").type_of(self.result);
            }
        }
    };
}

slice! {
    /// A part of a memref. Dimensions of size 1 that the result's type lacks are dropped.
    #[statement(name = "subview", implements(memory::View, traits::Lint))]
    SubView, ["", " ", " "]
}

slice! {
    /// Any view of the allocation that a memref is part of.
    #[statement(implements(traits::Lint))]
    ReinterpretCast, [" to offset: ", ", sizes: ", ", strides: "]
}

/// Which of the dimensions with these sizes and strides a rank-reduced result of type `ty` keeps.
///
/// The result's dimensions are matched greedily, in order. Only a dimension of size 1 may be skipped.
fn kept_dims(sizes: &[Option<i64>], strides: &[Option<i64>], ty: &MemRef) -> Option<Vec<usize>> {
    let wanted = ty.sizes()?;
    let wanted_strides = ty.strided().map_or_else(|| vec![None; wanted.len()], |layout| layout.strides);
    let leading_ones = |sizes: &[Option<i64>]| sizes.iter().take_while(|&&size| size == Some(1)).count();
    let mut kept = Vec::new();
    for (dim, &size) in sizes.iter().enumerate() {
        let next = kept.len();
        let has_size = wanted.get(next) == Some(&size);
        // Of several dimensions of size 1 in a row, the stride tells which is meant, unless too few are left to skip one.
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

impl traits::Lint for ReinterpretCast {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (result, sizes) = MemRef::ranked(stmt.ir(), self.result)?;
        let layout = infer::layout(result).ok_or("MLIR needs its result to be strided")?;
        let claimed = [&[layout.offset], sizes, &layout.strides].concat();
        let given = known(&self.lists().concat());
        if claimed.iter().zip(given).any(|(&claimed, given)| claimed.is_some() && claimed != given) {
            return Err("MLIR needs what is static in its result's type to be given as a number".into());
        }
        Ok(())
    }
}

/// Whether the first and the last index of a view lie within `sizes`, as far as the numbers are known.
fn is_inside(sizes: &[Option<i64>], [offsets, counts, steps]: [&[Option<i64>]; 3]) -> bool {
    (0..sizes.len()).all(|dim| {
        let [size, offset, count, step] =
            [sizes, offsets, counts, steps].map(|list| list.get(dim).copied().flatten().map(i128::from));
        let last = offset.zip(count).zip(step).map(|((offset, count), step)| offset + (count - 1).max(0) * step);
        size.is_none_or(|size| [offset, last].iter().flatten().all(|index| (0..size).contains(index)))
    })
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

    pub(super) fn kept_sizes(&self, ir: &Ir) -> Option<Vec<Mixed>> {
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
        let some = |list: &[i64]| list.iter().copied().map(Some).collect::<Vec<_>>();
        if !sizes.contains(&0) && !is_inside(&some(&window.sizes), [&some(&offsets), &some(&sizes), &some(&steps)]) {
            return Err(Fault::undefined(format!("the view is out of bounds for the sizes {:?}", window.sizes)));
        }
        let scaled = |list: &[i64]| {
            list.iter()
                .zip(window.strides.iter())
                .map(|(entry, stride)| entry.wrapping_mul(*stride))
                .collect::<Vec<_>>()
        };
        let offset = scaled(&offsets).into_iter().fold(window.offset, i64::wrapping_add);
        let strides = scaled(&steps);
        let kept =
            kept_dims(&self.static_sizes.entries().collect::<Vec<_>>(), &some(&strides), &ty).unwrap_or_default();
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

impl ReinterpretCast {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let (ty, result_sizes) = MemRef::ranked(lookup, self.result)?;
        self.check_lists(1, result_sizes.len())?;
        if let Some(source) = MemRef::of(lookup, self.source) {
            source.check_like(ty)?;
        }
        let [offsets, sizes, strides] = self.lists().map(|list| known(&list));
        let fits = |layout: Strided| agree(&[layout.offset], &offsets) && agree(&layout.strides, &strides);
        if agree(result_sizes, &sizes) && ty.strided().is_none_or(fits) {
            Ok(())
        } else {
            Err("its result's type contradicts what it is given".into())
        }
    }

    fn meaning(
        &self,
        window: Option<Window>,
        Variadic(operands): Variadic<Option<Int>>,
        ResultType(ty): ResultType<MemRef>,
    ) -> Result<Window, Fault> {
        let window = Window::defined(window)?;
        let [offsets, sizes, strides] = self.filled(&operands)?;
        window.reshaped(&ty, offsets.first().copied().unwrap_or_default(), sizes, strides)
    }

    /// The memref whose own offset, sizes and strides it is given: as numbers, or as the results of `extract_strided_metadata`.
    fn restored(&self, ir: &Ir) -> Option<Value> {
        let (source, extracted) = match ir.defining_stmt(self.source).and_then(StmtRef::cast::<ExtractStridedMetadata>)
        {
            Some(metadata) => (metadata.source, metadata.layout),
            None => (self.source, Vec::new()),
        };
        let (ty, sizes) = MemRef::ranked(ir, source).ok()?;
        let layout = ty.strided()?;
        let given = self.lists().concat();
        let in_type = [&[layout.offset], sizes, &layout.strides].concat();
        let is_same = |position: usize| match given[position].folded(ir, i64::MIN) {
            Mixed::Known(number) => in_type[position] == Some(number),
            Mixed::Value(value) => extracted.get(position) == Some(&value),
        };
        (in_type.len() == given.len() && (0..given.len()).all(is_same)).then_some(source)
    }
}

static SUBVIEW: Rewrites<SubView> = Rewrites::new(&[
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

static REINTERPRET: Rewrites<ReinterpretCast> = Rewrites::new(&[
    // reinterpret_cast %m to (the layout of %m)  =>  cast %m
    Rewrite::new("restores", |this, ir| {
        let Some(source) = this.restored(ir) else { return Ok(()) };
        replace_by_cast(ir, source)
    }),
    // reinterpret_cast (view %m)  =>  reinterpret_cast %m, since it takes only the allocation from its source
    Rewrite::new("of_view", |this, ir| {
        if let Some(view) = ir.defining_stmt(this.source)
            && (view.is::<Cast>() || view.is::<SubView>() || view.is::<ReinterpretCast>())
            && let Some(source) = view.operands().next()
        {
            let stmt = ir.current().id();
            ir.set_operand(stmt, 0, source);
        }
        Ok(())
    }),
    // As for `subview`.
    Rewrite::new("constants", |this, ir| {
        let Some((lists, old)) = this.folded(ir).zip(MemRef::of(&**ir, this.result)) else { return Ok(()) };
        let [offsets, sizes, strides] = lists.each_ref().map(|list| known(list));
        let ty = Type::from(old.resized(sizes).with_layout(&Strided { offset: offsets[0], strides }));
        if !can_cast(&ty, ir.ty(this.result)) {
            return Ok(());
        }
        let new = ir.value(ReinterpretCast::from_lists(this.source, &lists, ty))?;
        replace_by_cast(ir, new)
    }),
]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.slice", &[&SUBVIEW, &REINTERPRET]);
