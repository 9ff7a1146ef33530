//! The type `memref`.

use std::fmt;

use kirin_core::prelude::*;
use kirin_core::{BufferView, Dim, FromDatum, Result};

use super::layout::agree;
use super::{Strided, Window};
use crate::support::maps::AffineMap;

/// `memref<4x?xf32, layout, memory space>`. An identity layout is the same as none, and so is the memory space 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemRef {
    sizes: Option<Vec<Option<i64>>>,
    element: Type,
    layout: Option<Attr>,
    space: Option<Attr>,
}

impl MemRef {
    /// The same with cells of another type.
    #[must_use]
    pub fn with_element(self, element: Type) -> Self {
        Self { element, ..self }
    }

    /// One whose rows follow each other. A size of `None` is dynamic.
    pub fn new(sizes: impl IntoIterator<Item = Option<i64>>, element: Type) -> Self {
        Self { sizes: Some(sizes.into_iter().collect()), ..Self::unranked(element) }
    }

    /// `memref<*x..>`.
    pub fn unranked(element: Type) -> Self {
        Self { sizes: None, element, layout: None, space: None }
    }

    /// The same with a layout: a [`Strided`], an [`AffineMap`], or another dialect's.
    #[must_use]
    pub fn with_layout(self, layout: &impl Attribute) -> Self {
        let is_identity = |attr: &Attr| {
            AffineMap::from_attr(attr)
                .is_some_and(|map| map.results() == AffineMap::identity(map.dims()).results() && map.symbols() == 0)
        };
        let layout = layout.to_attr();
        Self { layout: (!is_identity(&layout)).then_some(layout), ..self }
    }

    /// The same in a memory space.
    #[must_use]
    pub fn with_memory_space(self, space: Attr) -> Self {
        let is_zero =
            Constant::from_attr(&space).is_some_and(|number| number.datum().as_int().is_some_and(Int::is_zero));
        Self { space: (!is_zero).then_some(space), ..self }
    }

    /// The sizes, unless it is unranked.
    pub fn sizes(&self) -> Option<&[Option<i64>]> {
        self.sizes.as_deref()
    }

    /// The type of a cell.
    pub fn element(&self) -> &Type {
        &self.element
    }

    /// The layout, unless it is the identity.
    pub fn layout(&self) -> Option<&Attr> {
        self.layout.as_ref()
    }

    /// The memory space, unless it is the default.
    pub fn memory_space(&self) -> Option<&Attr> {
        self.space.as_ref()
    }

    /// The layout as strides, if it can be written so.
    pub fn strided(&self) -> Option<Strided> {
        match &self.layout {
            None => Some(Strided::dense(self.sizes()?)),
            Some(layout) => Strided::from_attr(layout).or_else(|| Strided::of_map(&AffineMap::from_attr(layout)?)),
        }
    }

    /// The type of `value`, if it is a memref.
    pub(crate) fn of(lookup: &dyn Lookup, value: Value) -> Option<&Self> {
        lookup.ty(value).downcast_ref()
    }

    pub(crate) fn element_of(ty: &Type) -> Option<Type> {
        ty.downcast_ref::<Self>().map(|memref| memref.element.clone())
    }

    /// The type of `value`, with its sizes, or why it has none.
    pub(crate) fn ranked(lookup: &dyn Lookup, value: Value) -> Result<(&Self, &[Option<i64>]), String> {
        let ranked = Self::of(lookup, value).and_then(|memref| Some((memref, memref.sizes()?)));
        ranked.ok_or_else(|| format!("`{}` must be a ranked memref", lookup.ty(value)))
    }

    pub(super) fn resized(&self, sizes: Vec<Option<i64>>) -> Self {
        Self { sizes: Some(sizes), ..self.clone() }
    }

    /// The type of the allocation that it is a view of.
    pub(super) fn base(&self) -> Self {
        Self { layout: None, ..self.resized(Vec::new()) }
    }

    /// Checks that the two can be views of one buffer.
    pub(super) fn check_like(&self, other: &Self) -> Result<(), String> {
        if self.element == other.element && self.space == other.space {
            Ok(())
        } else {
            Err("its types differ in element or memory space".into())
        }
    }

    /// Whether different indices are sure to name different cells.
    ///
    /// They are if each stride, from the smallest up, steps past all the cells that the smaller ones can reach.
    pub(super) fn is_injective(&self) -> bool {
        if self.layout.is_none() {
            return true;
        }
        let (Some(layout), Some(sizes)) = (self.strided(), self.sizes()) else { return false };
        let mut dims = Vec::new();
        for (stride, &size) in layout.strides.into_iter().zip(sizes) {
            if size != Some(1) {
                let Some(stride) = stride.and_then(i64::checked_abs) else { return false };
                dims.push((stride, size));
            }
        }
        dims.sort_unstable();
        // `None` once it is unbounded, which only the outermost dimension may make it.
        let mut reach = Some(0);
        for (stride, size) in dims {
            let Some(inner) = reach.filter(|&inner| inner < stride) else { return false };
            reach = size.and_then(|size| stride.checked_mul(size - 1)?.checked_add(inner));
        }
        true
    }

    /// Whether a window may have this type.
    pub(super) fn admits(&self, window: &Window) -> bool {
        let known = |list: &[i64]| list.iter().copied().map(Some).collect::<Vec<_>>();
        self.sizes().is_none_or(|sizes| agree(sizes, &known(window.sizes())))
    }
}

/// Reads `: type to type`.
pub(super) fn parse_cast_types(parser: &mut Parser<'_>) -> Result<(Type, Type)> {
    parser.expect(":")?;
    let from = parser.ty()?;
    parser.expect("to")?;
    Ok((from, parser.ty()?))
}

impl fmt::Display for MemRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.sizes.is_some() { "<" } else { "<*x" })?;
        for size in self.sizes.iter().flatten() {
            match size {
                Some(size) => write!(f, "{size}x")?,
                None => f.write_str("?x")?,
            }
        }
        self.element.fmt(f)?;
        if let Some(layout) = &self.layout {
            write!(f, ", {layout}")?;
        }
        if let Some(space) = &self.space {
            match i64::from_attr(space) {
                Some(number) => write!(f, ", {number}")?,
                None => write!(f, ", {space}")?,
            }
        }
        f.write_str(">")
    }
}

impl CustomType for MemRef {
    const NAME: &'static str = "memref";
    const IS_KEYWORD: bool = true;

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let size = |dim: Dim| if let Dim::Fixed(size) = dim { i64::try_from(size).ok() } else { None };
        let (dims, element, mut attributes) = parser.memref_parameters()?;
        let text = element.as_opaque().unwrap_or_default();
        if text == "none" || text.starts_with("tuple") {
            return Err(parser.expected("another element type"));
        }
        let mut memref =
            Self { sizes: dims.map(|dims| dims.into_iter().map(size).collect()), ..Self::unranked(element) };
        let layout_rank = |attr: &Attr| match Strided::from_attr(attr) {
            Some(layout) => Some(layout.strides.len()),
            None => AffineMap::from_attr(attr).map(|map| map.dims()),
        };
        let is_refused_layout = |attr: &Attr| matches!(attr, Attr::Opaque(text) if !text.starts_with('#'));
        // The last attribute is the memory space, unless it is plainly a layout.
        if let Some(space) = attributes.pop_if(|last| layout_rank(last).is_none() && !is_refused_layout(last)) {
            memref = memref.with_memory_space(space);
        }
        let rank = memref.sizes().map(<[_]>::len);
        let fits =
            |layout: &Attr| !is_refused_layout(layout) && layout_rank(layout).is_none_or(|dims| Some(dims) == rank);
        match &attributes[..] {
            [] => Ok(memref),
            [layout] if fits(layout) => Ok(memref.with_layout(layout)),
            _ => Err(parser.expected("one layout, of the same rank")),
        }
    }

    fn holds(&self, datum: &Datum) -> bool {
        datum.downcast_ref().is_some_and(|window| self.admits(window))
    }

    fn constant(&self, _: &Type, _: Datum) -> Option<Constant> {
        None
    }

    /// The checker derives other shapes from these.
    fn samples() -> Vec<Self> {
        let shapes: [&[Option<i64>]; 6] =
            [&[], &[Some(4)], &[None], &[Some(2), Some(3)], &[None, Some(2)], &[None, None]];
        let mut samples: Vec<Self> =
            shapes.iter().map(|sizes| Self::new(sizes.iter().copied(), Type::int(32))).collect();
        for ranked in [samples[1].clone(), samples[2].clone(), samples[5].clone()] {
            let strides = vec![None; ranked.sizes().map_or(0, <[_]>::len)];
            samples.push(ranked.with_layout(&Strided { offset: None, strides }));
        }
        samples.extend([Self::unranked(Type::int(32)), samples[1].clone().with_memory_space(1i64.to_attr())]);
        samples
    }

    fn list_form(&self) -> Option<(Type, fn(&Self, &[u64], &[Datum]) -> Option<Datum>)> {
        Some((self.element.clone(), |ty, shape, items| Window::from_list(ty, shape, items).map(Datum::from)))
    }

    fn sample_view(&self, number: &mut dyn FnMut() -> u64, buffer: &mut dyn FnMut(u64) -> Datum) -> Option<Datum> {
        Window::sample(self, number, buffer).map(Datum::from)
    }

    fn view(&self, datum: &Datum) -> Option<BufferView> {
        Window::from_datum(datum).map(|window| window.into_view(self))
    }
}
