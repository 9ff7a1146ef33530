//! Views that are given by offsets, sizes and strides.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::{self, Subscript};
use kirin_fold::prelude::*;

use super::layout::agree;
use super::retype::{are_injective, can_cast, replace_by_cast};
use super::{Cast, ExtractStridedMetadata, MemRef, StaticList, Strided, Window, infer, subscript};
use crate::support::mixed::{Mixed, numbers};

/// The offsets, sizes and strides.
type Lists = [Vec<Mixed>; 3];

pub(super) fn parse_types(parser: &mut Parser<'_>) -> Result<(Type, Type)> {
    Ok((parser.expect(":").and_then(|()| parser.ty())?, parser.expect("to").and_then(|()| parser.ty())?))
}

fn known(list: &[Mixed]) -> Vec<Option<i64>> {
    list.iter().map(|entry| entry.known()).collect()
}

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
            fn from_lists(source: Value, lists: &Lists, ty: Type) -> Draft<Self> {
                let [offsets, sizes, strides] = lists.each_ref().map(|list| Mixed::split(list));
                Self::new(source, offsets.0, sizes.0, strides.0, offsets.1, sizes.1, strides.1, ty)
            }

            fn lists(&self) -> Lists {
                [self.static_offsets.with(&self.offsets), self.static_sizes.with(&self.sizes), self.static_strides.with(&self.strides)]
            }

            fn check_lists(&self, offsets: usize, rank: usize) -> Result<(), String> {
                self.static_offsets.check("offsets", offsets, &self.offsets)?;
                self.static_sizes.check("sizes", rank, &self.sizes)?;
                self.static_strides.check("strides", rank, &self.strides)
            }

            fn filled(&self, operands: &[Option<Int>]) -> Result<[Vec<i64>; 3], Fault> {
                let mut given = numbers(operands)?.into_iter();
                Ok([&self.static_offsets, &self.static_sizes, &self.static_strides].map(|list| list.fill(&mut given)))
            }

            /// The lists with constants in place of values, if that changes them.
            fn folded(&self, ir: &Ir) -> Option<Lists> {
                let mut lists = self.lists();
                for (list, least) in lists.iter_mut().zip([0, 0, 1]) {
                    list.iter_mut().for_each(|entry| *entry = entry.folded(ir, least));
                }
                (lists != self.lists()).then_some(lists)
            }
        }

        impl Syntax for $name {
            fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
                let (source, mut lists) = (parser.operand()?, Lists::default());
                for (list, label) in lists.iter_mut().zip($labels) {
                    label.replace(':', " :").split_whitespace().try_for_each(|token| parser.expect(token))?;
                    *list = Mixed::parse_list(parser, "[", "]")?;
                }
                let (attributes, (from, to)) = (parser.attr_dict()?, parse_types(parser)?);
                Ok(Self::from_lists(parser.resolve(source, &from)?, &lists, to).with_attributes(&attributes))
            }

            fn print(&self, printer: &mut Printer<'_>) {
                printer.text(" ").operand(self.source);
                self.lists().iter().zip($labels).for_each(|(list, label)| Mixed::print_list(printer.text(label), "[", list, "]"));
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

/// Which of the dimensions with these sizes and strides a result of type `ty` keeps.
fn kept_dims(sizes: &[Option<i64>], strides: &[Option<i64>], ty: &MemRef) -> Option<Vec<usize>> {
    let (wanted, mut kept) = (ty.sizes()?, Vec::new());
    let wanted_strides = ty.strided().map_or_else(|| vec![None; wanted.len()], |layout| layout.strides);
    for (dim, &size) in sizes.iter().enumerate() {
        let next = wanted.get(kept.len()).zip(wanted_strides.get(kept.len()));
        // Of several dimensions of size 1 in a row, the stride tells which is meant.
        let later = (dim + 1..sizes.len()).take_while(|&later| sizes[later] == Some(1));
        let needed = wanted[kept.len().min(wanted.len())..].iter().take_while(|&&size| size == Some(1)).count();
        let is_meant = |stride: &Option<i64>| {
            size != Some(1) || strides.get(dim) == Some(stride) || later.clone().count() < needed
        };
        match next {
            Some((&own, stride)) if own == size && is_meant(stride) => kept.push(dim),
            _ if size == Some(1) => {}
            _ => return None,
        }
    }
    (kept.len() == wanted.len()).then_some(kept)
}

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

fn is_inside(sizes: &[Option<i64>], [offsets, counts, steps]: [&[Option<i64>]; 3]) -> bool {
    (0..sizes.len()).all(|dim| {
        let [size, offset, count, step] =
            [sizes, offsets, counts, steps].map(|list| list.get(dim).copied().flatten().map(i128::from));
        let last = offset.zip(count).zip(step).map(|((offset, count), step)| offset + (count - 1).max(0) * step);
        size.is_none_or(|size| [offset, last].iter().flatten().all(|index| (0..size).contains(index)))
    })
}

impl SubView {
    fn kept(&self, lookup: &dyn Lookup) -> Option<Vec<usize>> {
        let (lists, ty) = (self.lists(), MemRef::of(lookup, self.result)?);
        kept_dims(
            &known(&lists[1]),
            &layout_of(MemRef::of(lookup, self.source)?, &lists).map(|own| own.strides).unwrap_or_default(),
            ty,
        )
    }

    pub(super) fn kept_sizes(&self, ir: &Ir) -> Option<Vec<Mixed>> {
        Some(pick(&self.lists()[1], &self.kept(ir)?))
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let ((source, sizes), (ty, _)) = (MemRef::ranked(lookup, self.source)?, MemRef::ranked(lookup, self.result)?);
        self.check_lists(sizes.len(), sizes.len()).and_then(|()| source.check_like(ty))?;
        self.kept(lookup).ok_or("the sizes of its result are not those that it is given")?;
        match layout_of(source, &self.lists()).zip(ty.strided()) {
            Some((own, given)) if !agree(&[own.offset], &[given.offset]) => {
                Err("the offset of its result's type is not that of the view".into())
            }
            _ => Ok(()),
        }
    }

    fn meaning(
        &self,
        window: Window,
        Variadic(operands): Variadic<Option<Int>>,
        ResultType(ty): ResultType<MemRef>,
    ) -> Result<Window, Fault> {
        let [offsets, sizes, steps] = self.filled(&operands)?;
        let some = |list: &[i64]| list.iter().copied().map(Some).collect::<Vec<_>>();
        if !sizes.contains(&0) && !is_inside(&some(&window.sizes), [&some(&offsets), &some(&sizes), &some(&steps)]) {
            return Err(Fault::undefined(format!("the view is out of bounds for the sizes {:?}", window.sizes)));
        }
        let scaled = |list: &[i64]| {
            list.iter().zip(window.strides.iter()).map(|(own, stride)| own.wrapping_mul(*stride)).collect::<Vec<_>>()
        };
        let (offset, strides) = (scaled(&offsets).into_iter().fold(window.offset, i64::wrapping_add), scaled(&steps));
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
        let ty = outer.resized(pick(&known(&lists[1]), &kept)).with_layout(&layout);
        lint_subview(outer, lists, &ty).ok()?;
        let ty = Type::from(ty);
        can_cast(&ty, ir.ty(self.result)).then_some(ty)
    }
}

impl memory::View for SubView {
    fn in_source(&self, ir: &Ir, subscripts: &[Subscript]) -> Option<Vec<Subscript>> {
        let ([offsets, _, steps], kept) =
            (self.lists(), self.kept(ir).filter(|_| are_injective(ir, [self.source, self.result]))?);
        let at = |(dim, (offset, step)): (usize, (Mixed, Mixed))| {
            let start = match offset {
                Mixed::Known(number) => Subscript::constant(number),
                Mixed::Value(value) => subscript(ir, value),
            };
            let Ok(position) = kept.binary_search(&dim) else { return Some(start) };
            start.plus(step.known()?, subscripts.get(position)?)
        };
        offsets.into_iter().zip(steps).enumerate().map(at).collect()
    }
}

impl ReinterpretCast {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let ((ty, sizes), [offsets, own, strides]) =
            (MemRef::ranked(lookup, self.result)?, self.lists().map(|list| known(&list)));
        self.check_lists(1, sizes.len())?;
        MemRef::of(lookup, self.source).map_or(Ok(()), |source| source.check_like(ty))?;
        let fits = |layout: Strided| agree(&[layout.offset], &offsets) && agree(&layout.strides, &strides);
        if agree(sizes, &own) && ty.strided().is_none_or(fits) {
            Ok(())
        } else {
            Err("its result's type contradicts what it is given".into())
        }
    }

    fn meaning(
        &self,
        window: Window,
        Variadic(operands): Variadic<Option<Int>>,
        ResultType(ty): ResultType<MemRef>,
    ) -> Result<Window, Fault> {
        let [offsets, sizes, strides] = self.filled(&operands)?;
        window.reshaped(&ty, offsets.first().copied().unwrap_or_default(), sizes, strides)
    }

    /// The memref that it would only put together again.
    fn restored(&self, ir: &Ir) -> Option<Value> {
        let parts = ir.defining_stmt(self.source).and_then(StmtRef::cast::<ExtractStridedMetadata>);
        let (source, results) = parts.map_or((self.source, Vec::new()), |parts| (parts.source, parts.layout));
        let (ty, sizes) = MemRef::ranked(ir, source).ok()?;
        let (layout, given) = (ty.strided()?, self.lists().concat());
        let own = [&[layout.offset], sizes, &layout.strides].concat();
        let is_same = |at: usize| match given[at].folded(ir, i64::MIN) {
            Mixed::Known(number) => own[at] == Some(number),
            Mixed::Value(value) => results.get(at) == Some(&value),
        };
        (own.len() == given.len() && (0..own.len()).all(is_same)).then_some(source)
    }
}

static SUBVIEW: Rewrites<SubView> = Rewrites::new(&[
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
    Rewrite::new("constants", |view, ir| view.folded(ir).map_or(Ok(()), |lists| view.rebuild(ir, view.source, &lists))),
    Rewrite::new("of_cast", |view, ir| match ir.defining_stmt(view.source).and_then(StmtRef::cast::<Cast>) {
        Some(cast) => view.rebuild(ir, cast.source, &view.lists()),
        None => Ok(()),
    }),
]);

static REINTERPRET: Rewrites<ReinterpretCast> = Rewrites::new(&[
    Rewrite::new("restores", |this, ir| this.restored(ir).map_or(Ok(()), |source| replace_by_cast(ir, source))),
    Rewrite::new("of_view", |this, ir| {
        let is_view =
            |maker: &StmtRef<'_>| maker.is::<Cast>() || maker.is::<SubView>() || maker.is::<ReinterpretCast>();
        let (stmt, source) =
            (ir.current().id(), ir.defining_stmt(this.source).filter(is_view).and_then(|view| view.operands().next()));
        source.into_iter().for_each(|source| ir.set_operand(stmt, 0, source));
        Ok(())
    }),
    Rewrite::new("constants", |this, ir| {
        let Some((lists, old)) = this.folded(ir).zip(MemRef::of(&**ir, this.result)) else { return Ok(()) };
        let [offsets, sizes, strides] = lists.each_ref().map(|list| known(list));
        let ty = Type::from(old.resized(sizes).with_layout(&Strided { offset: offsets[0], strides }));
        if !can_cast(&ty, ir.ty(this.result)) {
            return Ok(());
        }
        ir.value(ReinterpretCast::from_lists(this.source, &lists, ty)).and_then(|new| replace_by_cast(ir, new))
    }),
]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.slice", &[&SUBVIEW, &REINTERPRET]);
