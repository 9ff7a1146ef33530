//! What is proven about a value. A listing's dtypes are only [hints](crate::Hints).

use std::fmt;

use kirin_core::prelude::*;

use crate::cell::Cell;
use crate::data::Kind;
use crate::{Data, DataError};

/// `!loop<integer>` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoopType {
    /// Any [`Data`], or an error.
    Any,
    /// A boolean.
    Boolean,
    /// An integer.
    Integer,
    /// A float.
    Float,
    /// An array that is being filled.
    Array,
    /// An accumulator.
    Accumulator,
}

const NAMES: [(LoopType, &str); 6] = [
    (LoopType::Any, "any"),
    (LoopType::Boolean, "boolean"),
    (LoopType::Integer, "integer"),
    (LoopType::Float, "float"),
    (LoopType::Array, "array"),
    (LoopType::Accumulator, "acc"),
];

impl LoopType {
    pub(crate) fn of(ty: &Type) -> Option<Self> {
        ty.downcast_ref().copied()
    }

    pub(crate) fn of_data(data: &Data) -> Self {
        match data.kind {
            Kind::Boolean(_) => Self::Boolean,
            Kind::Integer(_) => Self::Integer,
            Kind::Float(_) => Self::Float,
            _ => Self::Any,
        }
    }

    fn is_data(self) -> bool {
        !matches!(self, Self::Array | Self::Accumulator)
    }
}

impl fmt::Display for LoopType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.iter().find(|(ty, _)| ty == self) {
            Some((_, name)) => write!(f, "<{name}>"),
            None => Ok(()),
        }
    }
}

impl CustomType for LoopType {
    const NAME: &'static str = "loop";
    const HAS_POISON: bool = false;

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let (ty, _) =
            NAMES.into_iter().find(|(_, name)| parser.eat(name)).ok_or_else(|| parser.expected("a type of `loop`"))?;
        parser.expect(">")?;
        Ok(ty)
    }

    fn holds(&self, datum: &Datum) -> bool {
        match datum.downcast_ref::<Data>() {
            Some(data) => *self == Self::Any || *self == Self::of_data(data),
            None => !self.is_data() && datum.downcast_ref::<Cell>().is_some(),
        }
    }

    fn constant(&self, _: &Type, datum: Datum) -> Option<Constant> {
        let ty = datum.downcast_ref::<Data>().filter(|data| data.is_literal()).map(Self::of_data)?;
        Some(Constant::new(ty.into(), datum))
    }

    fn common(&self, other: &Self) -> Option<Self> {
        (self.is_data() && other.is_data()).then_some(Self::Any)
    }

    fn samples() -> Vec<Self> {
        NAMES.map(|(ty, _)| ty).into()
    }

    fn sample_values(&self) -> Vec<Datum> {
        if !self.is_data() {
            return vec![Cell::new(None).into()];
        }
        let numbers = [0, 1, -1, 2, 7]
            .map(Data::from)
            .into_iter()
            .chain([0.0, -0.0, 1.0, 2.5, f64::NAN, f64::INFINITY].map(Data::from));
        let array = Data::array(vec![1.into(), 2.into()]);
        let object = Data::object([("a", Data::from(1))]);
        let others =
            [true.into(), false.into(), Data::NULL, "a".into(), array, object, DataError::new("sample").into()];
        numbers.chain(others).map(Datum::from).filter(|datum| self.holds(datum)).collect()
    }
}

macro_rules! constraints {
    ($($(#[$meta:meta])* $name:ident = $expected:literal, $pattern:pat,)*) => {$(
        $(#[$meta])*
        pub(crate) struct $name;

        impl kirin_core::constraint::TypeConstraint for $name {
            fn expected() -> String {
                $expected.into()
            }

            fn accepts(ty: &Type) -> bool {
                matches!(LoopType::of(ty), Some($pattern))
            }
        }
    )*};
}

constraints! {
    /// Not an array that is being filled, nor an accumulator.
    Immutable = "a value of `loop`", LoopType::Any | LoopType::Boolean | LoopType::Integer | LoopType::Float,
    Booleans = "`!loop<boolean>`", LoopType::Boolean,
    Integers = "`!loop<integer>`", LoopType::Integer,
    Floats = "`!loop<float>`", LoopType::Float,
}
