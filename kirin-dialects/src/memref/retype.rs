//! Views that show a whole buffer under another type, other than the plain cast.

use kirin_core::Result;
use kirin_core::traits::Lint;
use kirin_fold::prelude::*;

use super::cast::CAST;
use super::ty::parse_cast_types;
use super::{MemRef, Strided, Window, infer, lint_alignment};
use crate::support::maps::{AffineMap, Term};

/// Moves a memref to another memory space, without copying it.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$source attr-dict : type($source) to type($result)", implements(Lint))]
#[statement(meaning = |window: Window, ResultType(ty): ResultType<MemRef>| ty.admits(&window).then_some(window))]
pub struct MemorySpaceCast {
    /// The memref.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// The same, in another space.
    #[result(MemRef)]
    pub result: Value,
}

impl Lint for MemorySpaceCast {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        match MemRef::of(stmt.ir(), self.source).zip(MemRef::of(stmt.ir(), self.result)) {
            Some((a, b)) if (a.sizes(), a.element(), a.layout()) != (b.sizes(), b.element(), b.layout()) => {
                Err("MLIR needs its types to differ only in their memory space".into())
            }
            _ => Ok(()),
        }
    }
}

/// Promises that the buffer's address is a multiple of some number of bytes.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$memref, $alignment attr-dict : type($memref)", meaning = |window: Window| window)]
#[statement(implements(Lint))]
pub struct AssumeAlignment {
    /// The memref.
    #[operand(T: MemRef, viewed)]
    pub memref: Value,
    /// The number of bytes.
    #[attribute]
    pub alignment: i32,
    /// The same memref.
    #[result(T)]
    pub result: Value,
}

impl Lint for AssumeAlignment {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        MemRef::ranked(stmt.ir(), self.memref)?;
        lint_alignment(Some(self.alignment.into()))
    }
}

/// Shows a buffer of bytes as one of another type. The interpreter has no bytes, so it does not run.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$source[$byte_shift][$sizes] attr-dict : type($source) to type($result)", implements(Lint))]
pub struct View {
    /// The bytes.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// How many of them lie before the view.
    #[operand(= Type::INDEX)]
    pub byte_shift: Value,
    /// One for each dynamic size.
    #[operand(= Type::INDEX)]
    pub sizes: Vec<Value>,
    /// The view.
    #[result(MemRef)]
    pub result: Value,
}

impl Lint for View {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (source, length) = MemRef::ranked(stmt.ir(), self.source)?;
        let (result, sizes) = MemRef::ranked(stmt.ir(), self.result)?;
        if length.len() != 1 || *source.element() != Type::int(8) {
            return Err("MLIR needs its source to be a row of `i8`".into());
        }
        if !infer::has_identity_layout(source)
            || !infer::has_identity_layout(result)
            || source.memory_space() != result.memory_space()
        {
            return Err("MLIR needs its types to have one memory space, and no layout".into());
        }
        if sizes.iter().filter(|size| size.is_none()).count() != self.sizes.len() {
            return Err("MLIR needs an operand for each dynamic size of its result".into());
        }
        Ok(())
    }
}

/// Shows the dimensions in another order.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, syntax, meaning = Self::meaning, implements(Lint))]
#[statement(check_type = |this, lookup| {
    let is_permutation = this.order().is_some_and(|order| (0..order.len()).all(|dim| order.contains(&dim)));
    super::check_rank(lookup, this.source, this.permutation.results().len())?;
    if is_permutation { Ok(()) } else { Err("its map must be a permutation".into()) }
})]
pub struct Transpose {
    /// The memref.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// For each dimension of the result, that of the source.
    #[attribute]
    pub permutation: AffineMap,
    /// The view.
    #[result(MemRef)]
    pub result: Value,
}

impl Transpose {
    /// For each dimension of the result, that of the source. `None` if a result of the map is no dimension.
    pub fn order(&self) -> Option<Vec<usize>> {
        self.permutation
            .results()
            .iter()
            .map(|result| if let Term::Dim(dim) = result.as_term()? { Some(*dim) } else { None })
            .collect()
    }

    /// It may be speculated, so sizes that are not those of its type give poison.
    fn meaning(&self, window: Window, ResultType(ty): ResultType<MemRef>) -> Option<Window> {
        let permuted =
            |list: &[i64]| self.order().into_iter().flatten().filter_map(|dim| list.get(dim).copied()).collect();
        window.reshaped(&ty, window.offset, permuted(&window.sizes), permuted(&window.strides)).ok()
    }
}

impl Lint for Transpose {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (source, sizes) = MemRef::ranked(stmt.ir(), self.source)?;
        let (result, _) = MemRef::ranked(stmt.ir(), self.result)?;
        let outer = infer::layout(source).ok_or("MLIR needs its source to be strided")?;
        let order = self.order().unwrap_or_default();
        let permuted = |list: &[Option<i64>]| order.iter().map(|&dim| list[dim]).collect::<Vec<_>>();
        let layout = Strided { strides: permuted(&outer.strides), ..outer };
        let expected = source.resized(permuted(sizes)).with_layout(&layout);
        // The same strides may be written in another way.
        let given = infer::layout(result).map(|strides| result.clone().with_layout(&strides));
        infer::expect(given.as_ref().unwrap_or(result), Some(expected))
    }
}

impl Syntax for Transpose {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let source = parser.operand()?;
        let permutation = AffineMap::parse_bare(parser)?;
        let attributes = parser.attr_dict()?;
        let (from, to) = parse_cast_types(parser)?;
        Ok(Self::new(parser.resolve(source, &from)?, permutation, to).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.source).text(" ").text(&self.permutation.bare()).attr_dict(&["permutation"]);
        printer.text(" : ").type_of(self.source).text(" to ").type_of(self.result);
    }
}

// A cast to the same space is its source, and two casts in a row are one.
static SPACE: Rewrites<MemorySpaceCast> = Rewrites::new(&[Rewrite::new("needless", |cast, ir| {
    if ir.ty(cast.source) == ir.ty(cast.result) {
        return ir.replace_with_values(&[cast.source]);
    }
    if let Some(inner) = ir.defining_stmt(cast.source).and_then(StmtRef::cast::<MemorySpaceCast>) {
        let direct = MemorySpaceCast::new(inner.source, ir.ty(cast.result).clone());
        ir.replace_with(direct)?;
    }
    Ok(())
})]);

// assume_alignment (assume_alignment x, 16), 8  =>  assume_alignment x, 16
static ALIGNMENT: Rewrites<AssumeAlignment> = Rewrites::new(&[Rewrite::new("twice", |this, ir| {
    match ir.defining_stmt(this.memref).and_then(StmtRef::cast::<AssumeAlignment>) {
        Some(inner) if inner.alignment >= this.alignment => ir.replace_with_values(&[this.memref]),
        _ => Ok(()),
    }
})]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.retype", &[&CAST, &SPACE, &ALIGNMENT]);
