//! The types of values.

mod constant;
pub mod constraint;
mod custom;

use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroU64;
use std::sync::Arc;

pub use constant::Constant;
pub(crate) use custom::Custom;
pub use custom::{BufferView, CustomType};
use rustc_hash::FxBuildHasher;

use crate::{Attr, Datum, FloatFormat};

/// The type of a value. It needs no context, and cloning it copies a word and a pointer.
///
/// ```
/// # use kirin_core::prelude::*;
/// let bytes = Type::vector([kirin_core::Dim::Fixed(4)], Type::int(8));
/// assert_eq!(bytes.element().int_width(), Some(8));
/// assert_eq!(bytes.with_element(Type::I1).to_string(), "vector<4xi1>");
/// ```
#[derive(Clone)]
pub struct Type {
    /// The [`class`] in the high half. The low half is the width of a scalar, or the hash of a compound. So one
    /// comparison tells most types apart, and hashing never looks inside one.
    head: NonZeroU64,
    compound: Option<Arc<Compound>>,
}

/// The sorts of type. The integers come first, so that one comparison finds them all.
mod class {
    pub const SIGNLESS: u32 = 1;
    pub const SIGNED: u32 = 2;
    pub const UNSIGNED: u32 = 3;
    pub const INDEX: u32 = 4;
    pub const COMPOUND: u32 = 5;
    /// The position of the format in `FloatFormat::ALL` is added to it.
    pub const FLOAT: u32 = 6;
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        #[inline(never)]
        fn are_equal(a: &Type, b: &Type) -> bool {
            a.compound == b.compound
        }
        self.head == other.head && (self.compound.is_none() || are_equal(self, other))
    }
}

impl Eq for Type {}

impl Hash for Type {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.head.get());
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Compound {
    /// A float without arithmetic, such as `f8E5M2`: its name and width.
    OtherFloat(&'static str, u32),
    Shaped(Shape, Type),
    Function(FunctionType),
    Custom(Custom),
    /// The text of a type that is passed through.
    Opaque(String),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub is_vector: bool,
    /// `None` for an unranked tensor.
    pub dims: Option<Vec<Dim>>,
    pub encoding: Option<Attr>,
}

/// How an integer type says that its bits are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `iN`: each statement decides.
    Signless,
    /// `siN`.
    Signed,
    /// `uiN`.
    Unsigned,
}

/// One dimension of a vector or tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dim {
    /// A known size.
    Fixed(u64),
    /// `[N]`: a multiple of `N` that the machine decides.
    Scalable(u64),
    /// `?`: known only when the program runs.
    Dynamic,
}

/// The inputs and results of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub(crate) inputs: Vec<Type>,
    pub(crate) results: Vec<Type>,
}

impl FunctionType {
    /// The types of the arguments.
    pub fn inputs(&self) -> &[Type] {
        &self.inputs
    }

    /// The types of the results.
    pub fn results(&self) -> &[Type] {
        &self.results
    }
}

impl From<FloatFormat> for Type {
    #[inline]
    fn from(format: FloatFormat) -> Self {
        debug_assert_eq!(FloatFormat::ALL[format as usize], format, "the formats are listed in their order");
        Self::scalar(class::FLOAT + format as u32, format.width())
    }
}

impl Type {
    // The constants are written as literals, so that a reference to one is `'static`.

    /// `i1`, the type of conditions.
    pub const I1: Self = Self { head: Self::head(class::SIGNLESS, 1), compound: None };
    /// `index`, which has 64 bits.
    pub const INDEX: Self = Self { head: Self::head(class::INDEX, 64), compound: None };

    #[inline]
    const fn head(class: u32, low_half: u32) -> NonZeroU64 {
        NonZeroU64::new((class as u64) << 32 | low_half as u64).expect("no class is zero")
    }

    #[inline]
    const fn scalar(class: u32, width: u32) -> Self {
        Self { head: Self::head(class, width), compound: None }
    }

    #[inline]
    fn class(&self) -> u32 {
        (self.head.get() >> 32) as u32
    }

    /// The width, if this is a scalar.
    #[inline]
    fn low_half(&self) -> u32 {
        self.head.get() as u32
    }

    /// The signless integer type `iN`.
    #[inline]
    pub const fn int(width: u32) -> Self {
        Self::integer(width, Signedness::Signless)
    }

    /// `iN`, `siN` or `uiN`.
    #[inline]
    pub const fn integer(width: u32, signedness: Signedness) -> Self {
        let class = match signedness {
            Signedness::Signless => class::SIGNLESS,
            Signedness::Signed => class::SIGNED,
            Signedness::Unsigned => class::UNSIGNED,
        };
        Self::scalar(class, width)
    }

    /// `vector<..>`.
    pub fn vector(dims: impl IntoIterator<Item = Dim>, element: Type) -> Self {
        Self::shaped(Shape { is_vector: true, dims: Some(dims.into_iter().collect()), encoding: None }, element)
    }

    /// `tensor<..>`.
    pub fn tensor(dims: impl IntoIterator<Item = Dim>, element: Type) -> Self {
        Self::shaped(Shape { is_vector: false, dims: Some(dims.into_iter().collect()), encoding: None }, element)
    }

    /// `tensor<*x..>`.
    pub fn unranked_tensor(element: Type) -> Self {
        Self::shaped(Shape { is_vector: false, dims: None, encoding: None }, element)
    }

    /// `(inputs) -> results`.
    pub fn function(inputs: Vec<Type>, results: Vec<Type>) -> Self {
        Self::compound(Compound::Function(FunctionType { inputs, results }))
    }

    pub(crate) fn shaped(shape: Shape, element: Type) -> Self {
        Self::compound(Compound::Shaped(shape, element))
    }

    pub(crate) fn compound(compound: Compound) -> Self {
        let hash = FxBuildHasher.hash_one(&compound) as u32;
        Self { head: Self::head(class::COMPOUND, hash), compound: Some(Arc::new(compound)) }
    }

    #[inline]
    pub(crate) fn as_compound(&self) -> Option<&Compound> {
        self.compound.as_deref()
    }

    #[inline]
    pub(crate) fn shape(&self) -> Option<&Shape> {
        match self.as_compound()? {
            Compound::Shaped(shape, _) => Some(shape),
            _ => None,
        }
    }

    /// Whether this is `index`.
    #[inline]
    pub fn is_index(&self) -> bool {
        self.class() == class::INDEX
    }

    /// Whether this is `iN`.
    #[inline]
    pub fn is_signless_int(&self) -> bool {
        self.class() == class::SIGNLESS
    }

    /// The signedness of `iN`, `siN` and `uiN`; `None` for any other type, `index` included.
    #[inline]
    pub fn signedness(&self) -> Option<Signedness> {
        match self.class() {
            class::SIGNLESS => Some(Signedness::Signless),
            class::SIGNED => Some(Signedness::Signed),
            class::UNSIGNED => Some(Signedness::Unsigned),
            _ => None,
        }
    }

    /// The width of an integer type or of `index`.
    #[inline]
    pub fn int_width(&self) -> Option<u32> {
        if self.class() <= class::INDEX { Some(self.low_half()) } else { None }
    }

    /// The format of a float type that has arithmetic.
    #[inline]
    pub fn float_format(&self) -> Option<FloatFormat> {
        let position = self.class().checked_sub(class::FLOAT)?;
        FloatFormat::ALL.get(position as usize).copied()
    }

    /// Whether this is a float type, with or without arithmetic.
    #[inline]
    pub fn is_float(&self) -> bool {
        self.class() >= class::FLOAT || matches!(self.as_compound(), Some(Compound::OtherFloat(..)))
    }

    /// The width of an integer, `index` or float type.
    #[inline]
    pub fn bit_width(&self) -> Option<u32> {
        match self.as_compound() {
            Some(Compound::OtherFloat(_, width)) => Some(*width),
            Some(_) => None,
            None => Some(self.low_half()),
        }
    }

    /// Whether this is a vector or a tensor.
    #[inline]
    pub fn is_shaped(&self) -> bool {
        self.shape().is_some()
    }

    /// Whether this is a vector.
    #[inline]
    pub fn is_vector(&self) -> bool {
        self.shape().is_some_and(|shape| shape.is_vector)
    }

    /// The dimensions of a vector or a ranked tensor.
    #[inline]
    pub fn dims(&self) -> Option<&[Dim]> {
        self.shape()?.dims.as_deref()
    }

    /// The sizes of a vector or tensor, if they are all known.
    pub fn static_shape(&self) -> Option<Vec<u64>> {
        self.dims()?.iter().map(|dim| if let Dim::Fixed(size) = dim { Some(*size) } else { None }).collect()
    }

    /// The number of lanes of a vector or tensor, if it is known.
    pub fn lane_count(&self) -> Option<u64> {
        self.static_shape()?.into_iter().try_fold(1u64, u64::checked_mul)
    }

    /// The type of a lane: `self`, for anything but a vector or tensor.
    #[inline]
    pub fn element(&self) -> &Type {
        match self.as_compound() {
            Some(Compound::Shaped(_, element)) => element,
            _ => self,
        }
    }

    /// The type with this one's shape, if it has one, and lanes of type `element`.
    #[inline]
    pub fn with_element(&self, element: Type) -> Type {
        match self.shape() {
            Some(shape) => Self::shaped(shape.clone(), element),
            None => element,
        }
    }

    /// Whether the two differ at most in the type of their lanes.
    #[inline]
    pub fn has_shape_of(&self, other: &Type) -> bool {
        self.shape() == other.shape()
    }

    /// The inputs and results of a function type.
    #[inline]
    pub fn as_function(&self) -> Option<&FunctionType> {
        match self.as_compound()? {
            Compound::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The text of a type that is only passed through, such as `complex<f32>`.
    pub fn as_opaque(&self) -> Option<&str> {
        match self.as_compound()? {
            Compound::Opaque(text) => Some(text),
            _ => None,
        }
    }

    /// Whether `datum` is of the kind, width and shape that this type calls for. Every type holds poison.
    #[inline]
    pub fn holds(&self, datum: &Datum) -> bool {
        match datum {
            Datum::Poison => true,
            Datum::Lanes(lanes) => {
                let fits = |(dim, size): (&Dim, &u64)| match dim {
                    Dim::Fixed(own) => own == size,
                    Dim::Scalable(unit) => size.is_multiple_of(*unit),
                    Dim::Dynamic => true,
                };
                let has_shape =
                    |dims: &[Dim]| dims.len() == lanes.shape().len() && dims.iter().zip(lanes.shape()).all(fits);
                self.is_shaped()
                    && self.dims().is_none_or(has_shape)
                    && lanes.values().iter().all(|lane| lane.shape().is_none() && self.element().holds(lane))
            }
            _ if let Some(hooks) = self.element().hooks() => (hooks.holds)(self.element(), datum),
            Datum::Int(int) => self.element().int_width() == Some(int.width()),
            Datum::Float(float) => self.element().float_format() == Some(float.format()),
            Datum::Object(_) => self.element().bit_width().is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_gives_back_what_it_was_made_of() {
        for &format in FloatFormat::ALL {
            let ty = Type::from(format);
            assert_eq!((ty.float_format(), ty.bit_width()), (Some(format), Some(format.width())));
            assert_eq!((ty.int_width(), ty.signedness()), (None, None));
        }
        for signedness in [Signedness::Signless, Signedness::Signed, Signedness::Unsigned] {
            for width in [0, 1, 64, u32::MAX] {
                let ty = Type::integer(width, signedness);
                assert_eq!((ty.int_width(), ty.signedness(), ty.float_format()), (Some(width), Some(signedness), None));
                assert_ne!(ty, Type::INDEX);
            }
        }
    }

    #[test]
    fn compounds_with_one_hash_are_still_compared() {
        let bytes = Type::vector([Dim::Fixed(4)], Type::int(8));
        assert_eq!(bytes, Type::vector([Dim::Fixed(4)], Type::int(8)));
        let colliding = Type { head: bytes.head, compound: bytes.with_element(Type::I1).compound };
        assert_ne!(bytes, colliding);
    }
}
