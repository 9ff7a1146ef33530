//! A value with its type.

use super::Type;
use crate::data::{Datum, Float, FromDatum, Int, SIGNED, Unparsed};

/// A value that is known before the program runs, with its type. Any of its lanes may be poison.
///
/// Floats are compared by their bits. Lanes that are all alike are held as one, so equal constants compare equal.
///
/// ```
/// # use kirin_core::prelude::*;
/// let ty = Type::vector([kirin_core::Dim::Fixed(4)], Type::int(8));
/// let sevens = Constant::new(ty.clone(), Int::new(8, 7));
/// assert_eq!(sevens.splat(), Some(Int::new(8, 7)));
/// assert_eq!(Constant::number(&ty, 7), Some(sevens));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Constant {
    ty: Type,
    datum: Datum,
}

impl Constant {
    /// The constant of type `ty` that holds `datum`. One lane stands for all the lanes of a vector or tensor.
    #[inline]
    pub fn new(ty: Type, datum: impl Into<Datum>) -> Self {
        let datum = datum.into();
        if ty.is_shaped() { Self::shaped(ty, datum) } else { Self { ty, datum } }
    }

    /// Normalizes a vector or tensor, so that equal constants compare equal.
    fn shaped(ty: Type, datum: Datum) -> Self {
        let datum = match (&datum, datum.lanes()) {
            (Datum::Lanes(_), [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => first.clone(),
            (Datum::Int(_) | Datum::Float(_), _) if ty.lane_count() == Some(0) => {
                Datum::from_lanes(ty.static_shape().unwrap_or_default(), Vec::new())
            }
            _ => datum,
        };
        Self { ty, datum }
    }

    /// Poison of type `ty`.
    #[inline]
    pub fn poison(ty: Type) -> Self {
        Self { ty, datum: Datum::Poison }
    }

    /// `value` in every lane of `ty`: wrapped for integers, rounded for floats. `None` for other types.
    pub fn number(ty: &Type, value: i128) -> Option<Self> {
        let lane = ty.element().storage();
        let datum: Datum = match lane.float_format() {
            Some(format) => Float::from_int(format, &Int::new(128, value), SIGNED).into(),
            None => Int::new(lane.int_width()?, value).into(),
        };
        Some(Self::new(ty.clone(), datum))
    }

    /// The type.
    #[inline]
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The value.
    #[inline]
    pub fn datum(&self) -> &Datum {
        &self.datum
    }

    /// The value of a scalar, or of every lane of a splat, if it is a `T`.
    #[inline]
    pub fn splat<T: FromDatum>(&self) -> Option<T> {
        if self.datum.shape().is_some() { None } else { T::from_datum(&self.datum) }
    }

    /// Whether every lane is a `T` that passes `test`. Poison passes nothing.
    #[inline]
    pub fn all<T: FromDatum>(&self, test: impl Fn(T) -> bool) -> bool {
        self.datum.lanes().iter().all(|lane| T::from_datum(lane).is_some_and(&test))
    }

    /// Whether the literal is only kept as text: a float without arithmetic, a resource, or a very long list.
    /// Nothing is folded from such a constant.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.datum.downcast_ref::<Unparsed>().is_some()
    }

    /// Whether the value is of the kind, width and shape that the type calls for.
    pub fn is_well_typed(&self) -> bool {
        let has_static_shape = self.datum.shape().is_none() || self.ty.lane_count().is_some();
        self.is_opaque() || (has_static_shape && self.ty.holds(&self.datum))
    }

    /// The same constant with zero in place of each poison lane, if the type has a zero.
    pub fn without_poison(&self) -> Option<Self> {
        let zero = Self::number(self.ty.element(), 0)?.datum;
        Self::lanewise(self.ty.clone(), [self], |[lane]| Some(if lane.is_poison() { &zero } else { lane }.clone()))
    }

    /// The constant of type `ty` whose lanes `combine` makes from those of `inputs`. A scalar counts in every lane.
    /// `None` if the shapes differ, or if `combine` declines a lane.
    pub fn lanewise<const N: usize>(
        ty: Type,
        inputs: [&Constant; N],
        mut combine: impl FnMut([&Datum; N]) -> Option<Datum>,
    ) -> Option<Self> {
        let mut lane = |index: usize| combine(inputs.map(|input| input.datum.lane(index)));
        let Some(wide) = inputs.iter().map(|input| &input.datum).find(|datum| datum.shape().is_some()) else {
            return Some(Self::new(ty, lane(0)?));
        };
        let shape = wide.shape()?;
        if inputs.iter().filter_map(|input| input.datum.shape()).any(|other| other != shape) {
            return None;
        }
        let values = (0..wide.lanes().len()).map(lane).collect::<Option<_>>()?;
        Some(Self::new(ty, Datum::from_lanes(shape.to_vec(), values)))
    }
}

impl From<bool> for Constant {
    fn from(bit: bool) -> Self {
        Self::new(Type::I1, bit)
    }
}
