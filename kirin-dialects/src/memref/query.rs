//! Asks a memref for its shape.

use kirin_core::Result;
use kirin_core::meaning::{OperandTypes, Variadic};
use kirin_fold::prelude::*;

use super::cast::cast_source;
use super::{Alloc, Alloca, ExpandShape, MemRef, ReinterpretCast, StaticList, SubView, View, Window};
use crate::support::mixed::{Mixed, index, known_index, number, word};

/// How many casts a size is followed through.
const MOST_CASTS: usize = 64;

/// The size of one dimension.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, speculatable_if = Self::is_in_range, format = "attr-dict $source, $index : type($source)", meaning = Self::meaning)]
#[statement(implements(traits::Lint))]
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
    /// Which dimension it asks for, if that is a constant below the rank.
    fn position(&self, lookup: &dyn Lookup) -> Option<usize> {
        let rank = MemRef::of(lookup, self.source)?.sizes()?.len();
        usize::try_from(known_index(lookup, self.index)?).ok().filter(|&at| at < rank)
    }

    fn is_in_range(&self, lookup: &dyn Lookup) -> bool {
        self.position(lookup).is_some()
    }

    /// The size, if the type states it or the statement that defines the memref was given it.
    fn known_size(&self, ir: &Ir) -> Option<Mixed> {
        let position = self.position(ir)?;
        match MemRef::of(ir, self.source)?.sizes()?[position] {
            Some(size) => Some(Mixed::Known(size)),
            None => given_sizes(ir, self.source)?.get(position).copied(),
        }
    }

    /// The size, if MLIR can follow it to an `alloc`, a `subview` or a `view` when it looks for an affine symbol.
    pub(crate) fn size_of_local_buffer(&self, ir: &Ir) -> Option<Mixed> {
        let position = usize::try_from(known_index(ir, self.index)?).ok()?;
        let mut source = self.source;
        for _ in 0..MOST_CASTS {
            let Some(inner) = cast_source(ir, source) else { break };
            MemRef::ranked(ir, inner).ok()?;
            source = inner;
        }
        let producer = ir.defining_stmt(source)?;
        if !(producer.is::<Alloc>() || producer.is::<SubView>() || producer.is::<View>()) {
            return None;
        }
        given_sizes(ir, source)?.get(position).copied()
    }

    /// Poison is undefined behaviour wherever some value in its place would be.
    fn meaning(
        window: Option<Window>,
        index: Option<Int>,
        OperandTypes(types): OperandTypes,
    ) -> Result<Option<Int>, Fault> {
        let index = index.ok_or_else(|| Fault::undefined("the dimension is poison"))?;
        let position = usize::try_from(number(&index)).unwrap_or(usize::MAX);
        let declared = types[0].downcast_ref().and_then(MemRef::sizes).unwrap_or_default();
        if window.is_none() && position < declared.len() {
            return Ok(None);
        }
        match Window::defined(window)?.sizes.get(position) {
            Some(&size) => Ok(Some(word(size))),
            None => Err(Fault::undefined(format!("there is no dimension {index}"))),
        }
    }
}

impl traits::Lint for Dim {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        match MemRef::ranked(stmt.ir(), self.source) {
            Ok((_, [])) => Err("MLIR rejects the size of a memref that has no dimension".into()),
            _ => Ok(()),
        }
    }
}

/// The sizes that the statement which defines `memref` was given.
fn given_sizes(ir: &Ir, memref: Value) -> Option<Vec<Mixed>> {
    let producer = ir.defining_stmt(memref)?;
    let static_sizes: StaticList = MemRef::of(ir, memref)?.sizes()?.iter().copied().collect();
    if let Some(alloc) = producer.cast::<Alloc>() {
        Some(static_sizes.with(&alloc.sizes))
    } else if let Some(alloca) = producer.cast::<Alloca>() {
        Some(static_sizes.with(&alloca.sizes))
    } else if let Some(view) = producer.cast::<View>() {
        Some(static_sizes.with(&view.sizes))
    } else if let Some(cast) = producer.cast::<ReinterpretCast>() {
        Some(cast.static_sizes.with(&cast.sizes))
    } else if let Some(expand) = producer.cast::<ExpandShape>() {
        Some(expand.static_output_shape.with(&expand.output_shape))
    } else {
        producer.cast::<SubView>()?.kept_sizes(ir)
    }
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
#[statement(check_type = Self::check_type, meaning = Self::meaning, implements(traits::Lint))]
pub struct ExtractStridedMetadata {
    /// The memref.
    #[operand(T: MemRef, viewed)]
    pub source: Value,
    /// The start of its allocation.
    #[result(= T.downcast_ref::<MemRef>().map(|ty| Type::from(ty.base())))]
    pub base: Value,
    /// The offset, then each size, then each stride.
    #[result(= Type::INDEX)]
    pub layout: Vec<Value>,
}

impl ExtractStridedMetadata {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let (_, sizes) = MemRef::ranked(lookup, self.source)?;
        let count = 1 + 2 * sizes.len();
        if self.layout.len() == count { Ok(()) } else { Err(format!("it gives the base and {count} indices")) }
    }

    fn meaning(window: Window) -> (Window, Variadic<Int>) {
        let layout = [&[window.offset][..], &window.sizes, &window.strides].concat().into_iter().map(word).collect();
        (Window { offset: 0, sizes: [].into(), strides: [].into(), ..window }, Variadic(layout))
    }
}

impl traits::Lint for ExtractStridedMetadata {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        match MemRef::of(stmt.ir(), self.source).and_then(MemRef::strided) {
            Some(_) => Ok(()),
            None => Err("MLIR needs its source to be strided".into()),
        }
    }
}

/// The address at which a memref's allocation starts. The interpreter has no addresses, so it does not run.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$source : type($source) -> type($result) attr-dict")]
pub struct ExtractAlignedPointerAsIndex {
    /// The memref. It has no mark, since anything can reach it by its address.
    #[operand(MemRef)]
    pub source: Value,
    /// The address.
    #[result(= Type::INDEX)]
    pub result: Value,
}

static DIM: Rewrites<Dim> = Rewrites::new(&[
    // dim (alloc(%n) : memref<4x?xf32>), 0  =>  4, and for dimension 1  =>  %n
    Rewrite::new("known", |dim, ir| {
        let Some(size) = dim.known_size(ir) else { return Ok(()) };
        let size = ir.value(size)?;
        ir.replace_with_values(&[size])
    }),
    // MLIR rejects the size of a memref of rank 0, so a cast of one stays.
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
    let known = ir.value(index(known as i64))?;
    ir.replace_with_values(&[known])
})]);

static METADATA: Rewrites<ExtractStridedMetadata> = Rewrites::new(&[
    // An offset, size or stride that is static in the type becomes a constant.
    Rewrite::new("known", |this, ir| {
        let Ok((ty, sizes)) = MemRef::ranked(&**ir, this.source) else { return Ok(()) };
        let Some(layout) = super::infer::layout(ty) else { return Ok(()) };
        for (&result, known) in this.layout.iter().zip(layout.metadata(sizes)) {
            if let Some(known) = known
                && ir.is_used(result)
            {
                let known = ir.value(index(known))?;
                ir.replace_uses(result, known)?;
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
