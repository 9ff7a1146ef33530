//! `memref.reinterpret_cast`.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use super::{Lists, known, slice};
use crate::memref::cast::{can_cast, replace_by_cast};
use crate::memref::layout::agree;
use crate::memref::ty::parse_cast_types;
use crate::memref::{Cast, ExtractStridedMetadata, MemRef, StaticList, Strided, SubView, Window, infer};
use crate::support::mixed::{Mixed, numbers};

slice! {
    /// Any view of the allocation that a memref is part of.
    #[statement(implements(traits::Lint))]
    ReinterpretCast, [" to offset: ", ", sizes: ", ", strides: "]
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

    /// The memref whose own offset, sizes and strides it is given: as numbers, or as the results of
    /// `extract_strided_metadata`.
    fn restored(&self, ir: &Ir) -> Option<Value> {
        let (source, extracted) = match ir.defining_stmt(self.source).and_then(StmtRef::cast::<ExtractStridedMetadata>)
        {
            Some(metadata) => (metadata.source, metadata.layout),
            None => (self.source, Vec::new()),
        };
        let (ty, sizes) = MemRef::ranked(ir, source).ok()?;
        let layout = ty.strided()?;
        let given = self.lists().concat();
        let in_type = layout.metadata(sizes);
        let is_same = |position: usize| match given[position].folded(ir, i64::MIN) {
            Mixed::Known(number) => in_type[position] == Some(number),
            Mixed::Value(value) => extracted.get(position) == Some(&value),
        };
        (in_type.len() == given.len() && (0..given.len()).all(is_same)).then_some(source)
    }
}

impl traits::Lint for ReinterpretCast {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (result, sizes) = MemRef::ranked(stmt.ir(), self.result)?;
        let layout = infer::layout(result).ok_or("MLIR needs its result to be strided")?;
        let claimed = layout.metadata(sizes);
        let given = known(&self.lists().concat());
        if claimed.iter().zip(given).any(|(&claimed, given)| claimed.is_some() && claimed != given) {
            return Err("MLIR needs what is static in its result's type to be given as a number".into());
        }
        Ok(())
    }
}

pub(super) static RULES: Rewrites<ReinterpretCast> = Rewrites::new(&[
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
    // reinterpret_cast %m to [%c0], [%c4], [%c1]  =>  cast (reinterpret_cast %m to [0], [4], [1])
    Rewrite::new("constants", |this, ir| {
        let Some(lists) = this.folded(ir) else { return Ok(()) };
        let Some(old) = MemRef::of(&**ir, this.result) else { return Ok(()) };
        let [offsets, sizes, strides] = lists.each_ref().map(|list| known(list));
        let ty = Type::from(old.resized(sizes).with_layout(&Strided { offset: offsets[0], strides }));
        if !can_cast(&ty, ir.ty(this.result)) {
            return Ok(());
        }
        let new = ir.value(ReinterpretCast::from_lists(this.source, &lists, ty))?;
        replace_by_cast(ir, new)
    }),
]);
