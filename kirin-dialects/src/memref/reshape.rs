//! Views that split dimensions, or join them.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use super::cast::replace_by_cast;
use super::layout::agree;
use super::{MemRef, StaticList, Window, infer};
use crate::support::mixed::{Mixed, numbers};

/// Checks that `groups` divide the dimensions of `wide` among those of `narrow`, in order.
fn check_groups(lookup: &dyn Lookup, groups: &[Vec<i64>], wide: Value, narrow: Value) -> Result<(), String> {
    let (wide_type, wide) = MemRef::ranked(lookup, wide)?;
    let (narrow_type, narrow) = MemRef::ranked(lookup, narrow)?;
    let is_in_order = groups.is_empty() || groups.iter().flatten().copied().eq(0..wide.len() as i64);
    if groups.len() != narrow.len() || !is_in_order || groups.iter().any(Vec::is_empty) {
        return Err(
            "its groups must list the dimensions of the larger rank in order, one group for each of the smaller".into(),
        );
    }
    // Rank 0 has no groups, and stands for any number of dimensions of size 1.
    let loses_cells = groups.is_empty() && wide.iter().any(|&size| size != Some(1));
    if loses_cells || !agree(&infer::collapsed_sizes(wide, groups), narrow) {
        return Err("the sizes of a group must multiply to the size that it stands for".into());
    }
    wide_type.check_like(narrow_type)
}

/// The product of the sizes of the dimensions in `group`.
fn product(sizes: &[i64], group: &[i64]) -> i64 {
    group.iter().filter_map(|&dim| sizes.get(dim as usize)).fold(1, |product, size| product.wrapping_mul(*size))
}

/// Splits each dimension into a group.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, pinned, syntax, meaning = Self::meaning, implements(traits::Lint))]
#[statement(check_type = |this, lookup| {
    check_groups(lookup, &this.reassociation, this.result, this.source)?;
    let (_, sizes) = MemRef::ranked(lookup, this.result)?;
    this.static_output_shape.check("sizes", sizes.len(), &this.output_shape)
})]
pub struct ExpandShape {
    /// The memref.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// For each of its dimensions, those of the result.
    #[attribute]
    pub reassociation: Vec<Vec<i64>>,
    /// The result's dynamic sizes.
    #[operand(= Type::INDEX)]
    pub output_shape: Vec<Value>,
    /// The result's sizes.
    #[attribute]
    pub static_output_shape: StaticList,
    /// The view.
    #[result(MemRef)]
    pub result: Value,
}

impl ExpandShape {
    fn meaning(
        &self,
        window: Option<Window>,
        Variadic(operands): Variadic<Option<Int>>,
        ResultType(ty): ResultType<MemRef>,
    ) -> Result<Window, Fault> {
        let window = Window::defined(window)?;
        let sizes = self.static_output_shape.fill(&mut numbers(&operands)?.into_iter());
        if !self.reassociation.iter().map(|group| product(&sizes, group)).eq(window.sizes.iter().copied()) {
            return Err(Fault::undefined(format!("the sizes {:?} cannot be split into {sizes:?}", window.sizes)));
        }
        let mut strides = Vec::new();
        for (group, stride) in self.reassociation.iter().zip(window.strides.iter()) {
            strides.extend((1..=group.len()).map(|next| stride.wrapping_mul(product(&sizes, &group[next..]))));
        }
        strides.resize(sizes.len(), 1);
        window.reshaped(&ty, window.offset, sizes, strides)
    }
}

impl traits::Lint for ExpandShape {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (source, narrow) = MemRef::ranked(stmt.ir(), self.source)?;
        let (result, wide) = MemRef::ranked(stmt.ir(), self.result)?;
        if wide.iter().zip(self.static_output_shape.entries()).any(|(&size, given)| size.is_some() && size != given) {
            return Err("MLIR needs its output shape to repeat the static sizes of its result".into());
        }
        for (group, size) in self.reassociation.iter().zip(narrow) {
            if size.is_none() != group.iter().any(|&dim| wide[dim as usize].is_none()) {
                return Err("MLIR needs a size to be dynamic exactly if one in its group is".into());
            }
        }
        infer::expect(result, infer::expanded(source, &self.reassociation, wide))
    }
}

impl Syntax for ExpandShape {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let source = parser.operand()?;
        let groups = <Vec<Vec<i64>>>::parse(parser)?;
        parser.expect("output_shape")?;
        let (dynamic, sizes) = Mixed::split(&Mixed::parse_list(parser, "[", "]")?);
        let attributes = parser.attr_dict()?;
        parser.expect(":")?;
        let from = parser.ty()?;
        parser.expect("into")?;
        let to = parser.ty()?;
        Ok(Self::new(parser.resolve(source, &from)?, groups, dynamic, sizes, to).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        self.reassociation.print(printer.text(" ").operand(self.source).text(" "));
        Mixed::print_list(printer, " output_shape [", &self.static_output_shape.with(&self.output_shape), "]");
        printer
            .attr_dict(&["reassociation", "static_output_shape"])
            .text(" : ")
            .type_of(self.source)
            .text(" into ")
            .type_of(self.result);
    }
}

/// Joins each group of dimensions into one. The rows of a group must follow each other.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, pinned, format = "$source $reassociation attr-dict : type($source) into type($result)", meaning = Self::meaning)]
#[statement(check_type = |this, lookup| check_groups(lookup, &this.reassociation, this.source, this.result), implements(traits::Lint))]
pub struct CollapseShape {
    /// The memref.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// For each dimension of the result, those of the source.
    #[attribute]
    pub reassociation: Vec<Vec<i64>>,
    /// The view.
    #[result(MemRef)]
    pub result: Value,
}

impl CollapseShape {
    fn meaning(&self, window: Option<Window>, ResultType(ty): ResultType<MemRef>) -> Result<Window, Fault> {
        let window = Window::defined(window)?;
        // A group has the stride of its innermost dimension whose size is not 1.
        let stride = |group: &Vec<i64>| {
            let last = group.iter().rfind(|&&dim| window.sizes.get(dim as usize) != Some(&1)).or(group.last());
            last.and_then(|&dim| window.strides.get(dim as usize).copied()).unwrap_or(1)
        };
        let sizes = self.reassociation.iter().map(|group| product(&window.sizes, group)).collect();
        window.reshaped(&ty, window.offset, sizes, self.reassociation.iter().map(stride).collect())
    }
}

impl traits::Lint for CollapseShape {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (source, _) = MemRef::ranked(stmt.ir(), self.source)?;
        let (result, _) = MemRef::ranked(stmt.ir(), self.result)?;
        infer::expect(result, infer::collapsed(source, &self.reassociation))
    }
}

/// The groups of two steps as those of one. `coarse` belong to the step nearer to the smallest rank.
fn composed(coarse: &[Vec<i64>], fine: &[Vec<i64>]) -> Vec<Vec<i64>> {
    coarse
        .iter()
        .map(|group| group.iter().filter_map(|&dim| fine.get(dim as usize)).flatten().copied().collect())
        .collect()
}

fn are_dense(ir: &Ir, memrefs: [Value; 3]) -> bool {
    memrefs.iter().all(|&memref| MemRef::of(ir, memref).is_some_and(|ty| ty.layout().is_none()))
}

/// Whether `expand` is sure to give the sizes that `collapse` was given.
///
/// The sizes of each group have the same product on both sides. So they are the same if all but one are known to be,
/// and none of those is zero. Equal types are not enough: `?x2` may be 3x2 on one side, and `?x?` 2x3 on the other.
fn restores_sizes(ir: &Ir, collapse: &CollapseShape, expand: &ExpandShape) -> bool {
    let Ok((_, before)) = MemRef::ranked(ir, collapse.source) else { return false };
    let Ok((_, after)) = MemRef::ranked(ir, expand.result) else { return false };
    if collapse.reassociation != expand.reassociation || before.len() != after.len() {
        return false;
    }
    expand.reassociation.iter().all(|group| {
        let dims = group.iter().map(|&dim| dim as usize);
        match dims.clone().filter(|&dim| before[dim].is_none() || before[dim] != after[dim]).count() {
            0 => true,
            1 => dims.clone().all(|dim| before[dim] != Some(0) && after[dim] != Some(0)),
            _ => false,
        }
    })
}

// expand(x)             =>  x, if it keeps the type
// expand(collapse(x))   =>  cast(x), if it restores the sizes
// expand(expand(x))     =>  expand(x)
static EXPAND: Rewrites<ExpandShape> = Rewrites::new(&[Rewrite::new("of_reshape", |this, ir| {
    let ty = ir.ty(this.result).clone();
    if *ir.ty(this.source) == ty {
        return ir.replace_with_values(&[this.source]);
    }
    let Some(producer) = ir.defining_stmt(this.source) else { return Ok(()) };
    if let Some(inner) = producer.cast::<CollapseShape>()
        && restores_sizes(ir, &inner, this)
    {
        return replace_by_cast(ir, inner.source);
    }
    if let Some(inner) = producer.cast::<ExpandShape>()
        && are_dense(ir, [inner.source, this.source, this.result])
    {
        let ExpandShape { output_shape, static_output_shape, .. } = this.clone();
        let groups = composed(&inner.reassociation, &this.reassociation);
        // A dynamic size in between may hide that two static ones differ.
        if check_groups(&**ir, &groups, this.result, inner.source).is_ok() {
            ir.replace_with(ExpandShape::new(inner.source, groups, output_shape, static_output_shape, ty))?;
        }
    }
    Ok(())
})]);

// collapse(x)            =>  x, if it keeps the type
// collapse(expand(x))    =>  cast(x), if the groups are the same
// collapse(collapse(x))  =>  collapse(x)
static COLLAPSE: Rewrites<CollapseShape> = Rewrites::new(&[Rewrite::new("of_reshape", |this, ir| {
    let ty = ir.ty(this.result).clone();
    if *ir.ty(this.source) == ty {
        return ir.replace_with_values(&[this.source]);
    }
    let Some(producer) = ir.defining_stmt(this.source) else { return Ok(()) };
    if let Some(inner) = producer.cast::<ExpandShape>()
        && inner.reassociation == this.reassociation
    {
        return replace_by_cast(ir, inner.source);
    }
    if let Some(inner) = producer.cast::<CollapseShape>()
        && are_dense(ir, [inner.source, this.source, this.result])
    {
        let groups = composed(&this.reassociation, &inner.reassociation);
        if check_groups(&**ir, &groups, inner.source, this.result).is_ok() {
            ir.replace_with(CollapseShape::new(inner.source, groups, ty))?;
        }
    }
    Ok(())
})]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.reshape", &[&EXPAND, &COLLAPSE]);

/// Shows a buffer whose rows follow each other with the sizes that another buffer holds.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$source($shape) attr-dict : (type($source), type($shape)) -> type($result)")]
#[statement(check_type = Self::check_type, meaning = Self::meaning)]
pub struct Reshape {
    /// The memref.
    #[operand(MemRef, viewed)]
    pub source: Value,
    /// A row of integers, one for each dimension of the result.
    #[operand(MemRef, reads)]
    pub shape: Value,
    /// The view.
    #[result(MemRef)]
    pub result: Value,
}

impl Reshape {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let (Some(source), Some(result)) = (MemRef::of(lookup, self.source), MemRef::of(lookup, self.result)) else {
            return Ok(());
        };
        let (shape, &[length]) = MemRef::ranked(lookup, self.shape)? else {
            return Err("its shape must have one dimension".into());
        };
        if !shape.element().is_index() && !shape.element().is_signless_int() {
            return Err("its shape must hold integers".into());
        }
        if source.element() != result.element()
            || !infer::has_identity_layout(source)
            || !infer::has_identity_layout(result)
        {
            return Err("its source and its result must have one element type, and no layout".into());
        }
        if result.sizes().is_some_and(|sizes| length != Some(sizes.len() as i64)) {
            return Err("the length of its shape must be the rank of its result".into());
        }
        Ok(())
    }

    fn meaning(
        window: Option<Window>,
        shape: Option<Window>,
        ResultType(ty): ResultType<MemRef>,
    ) -> Result<Window, Fault> {
        let window = Window::defined(window)?;
        let shape = Window::defined(shape)?;
        let mut sizes = Vec::new();
        for address in shape.addresses()? {
            sizes.extend(numbers(&[shape.buffer.read(address)?.as_int().cloned()])?);
        }
        let count = |sizes: &[i64]| sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size));
        if count(&sizes) != count(&window.sizes) {
            return Err(Fault::undefined(format!("the sizes {:?} cannot become {sizes:?}", window.sizes)));
        }
        let mut strides = vec![1i64; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].wrapping_mul(sizes[dim]);
        }
        window.reshaped(&ty, window.offset, sizes, strides)
    }
}
