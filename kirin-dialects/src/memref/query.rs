//! Asks a memref for its shape.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use super::{Alloc, Alloca, Cast, ExpandShape, MemRef, ReinterpretCast, StaticList, SubView, View, Window};
use crate::mixed::{Mixed, index, known_index, number, word};

/// The size of one dimension.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, speculatable_if = Self::is_in_range, format = "attr-dict $source, $index : type($source)", meaning = Self::meaning)]
pub struct Dim {
    /// The memref.
    #[operand(MemRef, inspects)]
    pub source: Value,
    /// Which dimension.
    #[operand(= Type::INDEX)]
    pub index: Value,
    /// Its size.
    #[result(= Type::INDEX)]
    pub result: Value,
}

impl Dim {
    fn position(&self, lookup: &dyn Lookup) -> Option<usize> {
        let rank = MemRef::of(lookup, self.source)?.sizes()?.len();
        usize::try_from(known_index(lookup, self.index)?).ok().filter(|&at| at < rank)
    }

    fn is_in_range(&self, lookup: &dyn Lookup) -> bool {
        self.position(lookup).is_some()
    }

    fn meaning(window: Window, index: Int) -> Result<Int, Fault> {
        let size = usize::try_from(number(&index)).ok().and_then(|at| window.sizes.get(at));
        size.copied().map(word).ok_or_else(|| Fault::undefined(format!("there is no dimension {index}")))
    }
}

/// The sizes that the statement which made `memref` was given.
fn given_sizes(ir: &Ir, memref: Value) -> Option<Vec<Mixed>> {
    let (maker, own): (_, StaticList) =
        (ir.defining_stmt(memref)?, MemRef::of(ir, memref)?.sizes()?.iter().copied().collect());
    let dynamic = maker.cast::<Alloc>().map(|own| own.sizes).or_else(|| Some(maker.cast::<Alloca>()?.sizes));
    (dynamic.or_else(|| Some(maker.cast::<View>()?.sizes)).map(|dynamic| own.with(&dynamic)))
        .or_else(|| maker.cast::<ReinterpretCast>().map(|own| own.static_sizes.with(&own.sizes)))
        .or_else(|| maker.cast::<ExpandShape>().map(|own| own.static_output_shape.with(&own.output_shape)))
        .or_else(|| maker.cast::<SubView>()?.kept_sizes(ir))
}

/// The number of dimensions.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$memref attr-dict : type($memref)", meaning = |window: Window| word(window.sizes.len() as i64))]
pub struct Rank {
    /// The memref.
    #[operand(MemRef, inspects)]
    pub memref: Value,
    /// Its rank.
    #[result(= Type::INDEX)]
    pub result: Value,
}

/// Takes a strided memref apart.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$source : type($source) -> type($base), type($layout) attr-dict")]
#[statement(check_type = Self::check_type, meaning = Self::meaning)]
pub struct ExtractStridedMetadata {
    /// The memref.
    #[operand(T: MemRef, viewed)]
    pub source: Value,
    /// The start of its allocation.
    #[result(= T.downcast_ref::<MemRef>().map(|own| Type::from(own.base())))]
    pub base: Value,
    /// The offset, then each size, then each stride.
    #[result(= Type::INDEX)]
    pub layout: Vec<Value>,
}

impl ExtractStridedMetadata {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let count = 1 + 2 * MemRef::ranked(lookup, self.source)?.1.len();
        if self.layout.len() == count { Ok(()) } else { Err(format!("it gives the base and {count} indices")) }
    }

    fn meaning(window: Window) -> (Window, Variadic<Int>) {
        let layout = [&[window.offset][..], &window.sizes, &window.strides].concat().into_iter().map(word).collect();
        (Window { offset: 0, sizes: [].into(), strides: [].into(), ..window }, Variadic(layout))
    }
}

fn cast_source(ir: &Ir, memref: Value) -> Option<Value> {
    Some(ir.defining_stmt(memref)?.cast::<Cast>()?.source)
}

static DIM: Rewrites<Dim> = Rewrites::new(&[
    Rewrite::new("known", |dim, ir| {
        let size = dim.position(&**ir).and_then(|at| {
            let known = MemRef::of(&**ir, dim.source)?.sizes()?[at].map(Mixed::Known);
            known.or_else(|| given_sizes(ir, dim.source)?.get(at).copied())
        });
        size.map_or(Ok(()), |size| ir.value(size).and_then(|size| ir.replace_with_values(&[size])))
    }),
    Rewrite::new("of_cast", |dim, ir| {
        let is_scalar = |source| MemRef::ranked(&**ir, source).is_ok_and(|(_, sizes)| sizes.is_empty());
        if cast_source(ir, dim.source).is_some_and(is_scalar) { Ok(()) } else { super::look_through_casts(ir, 0) }
    }),
]);

static RANK: Rewrites<Rank> = Rewrites::new(&[Rewrite::new("known", |rank, ir| {
    let mut candidates = [Some(rank.memref), cast_source(ir, rank.memref)].into_iter().flatten();
    let Some(known) = candidates.find_map(|memref| Some(MemRef::of(&**ir, memref)?.sizes()?.len())) else {
        return Ok(());
    };
    ir.value(index(known as i64)).and_then(|known| ir.replace_with_values(&[known]))
})]);

static METADATA: Rewrites<ExtractStridedMetadata> = Rewrites::new(&[
    Rewrite::new("known", |this, ir| {
        let Ok((ty, sizes)) = MemRef::ranked(&**ir, this.source) else { return Ok(()) };
        let Some(layout) = ty.strided() else { return Ok(()) };
        for (&result, known) in this.layout.iter().zip([&[layout.offset], sizes, &layout.strides].concat()) {
            if let Some(known) = known.filter(|_| ir.is_used(result)) {
                ir.value(index(known)).and_then(|known| ir.replace_uses(result, known))?;
            }
        }
        Ok(())
    }),
    Rewrite::new("of_cast", |this, ir| {
        match cast_source(ir, this.source).and_then(|source| MemRef::of(&**ir, source)?.strided()) {
            Some(_) => super::look_through_casts(ir, 0),
            None => Ok(()),
        }
    }),
]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.query", &[&DIM, &RANK, &METADATA]);
