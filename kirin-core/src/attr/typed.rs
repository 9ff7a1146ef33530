//! Rust types as attributes.

use super::field::{AttrField, ListForm, integer};
use super::{Attr, Dictionary, Symbol, Text};
use crate::text::{Parser, Printer};
use crate::{Constant, Datum, FromDatum, Int, Object, ObjectValue, Result, Type};

/// A Rust type that an `#[attribute]` field can have.
///
/// Derive it for an enum of keywords. For a struct, implement [`CustomAttr`].
///
/// ```
/// # use kirin_core::prelude::*;
/// let sizes = vec![2u32, 3].to_attr();
/// assert_eq!(Vec::<u32>::from_attr(&sizes), Some(vec![2, 3]));
/// assert_eq!(bool::from_attr(&sizes), None);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an attribute",
    note = "derive `Attribute` for an enum of keywords, or implement `CustomAttr`"
)]
pub trait Attribute: Clone {
    #[doc(hidden)]
    const FIELD: AttrField = AttrField::of::<Self>();

    /// Its width, if it is one of Rust's integers.
    #[doc(hidden)]
    const WIDTH: Option<u32> = None;

    /// Whether `samples` gives every value, so that what is proved of the samples holds of all.
    const SAMPLES_ARE_ALL: bool = false;

    /// The stored form, which is also what the generic syntax shows.
    fn to_attr(&self) -> Attr;

    /// The value that `attr` stands for, if it is one of this type.
    fn from_attr(attr: &Attr) -> Option<Self>;

    /// Reads the form that a statement's own syntax uses.
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let start = parser.mark();
        let attr = parser.attr()?;
        Self::from_attr(&attr).ok_or_else(|| parser.error_at(start, wrong_kind(&attr)))
    }

    /// Writes the form that a statement's own syntax uses.
    fn print(&self, printer: &mut Printer<'_>) {
        printer.attr(&self.to_attr());
    }

    /// Values for the rule checker to try: all of them, if they are few.
    fn samples() -> Vec<Self> {
        Vec::new()
    }

    /// More values to try, on a statement whose operands and then results have these types. Computed types are left
    /// out. The checker finds numbers and lists of them by itself, such as axes, permutations and bounds.
    fn samples_for(_types: &[Type]) -> Vec<Self> {
        Vec::new()
    }
}

/// An attribute or constant of a user's own, written `#dialect.name`, followed by what `Display` writes.
///
/// List it under `attributes(..)` in its dialect. A statement's format writes it without the name. It can also be the
/// value of a [`Constant`], and a parameter or the result of a meaning.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Align(u32);
///
/// impl std::fmt::Display for Align {
///     fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
///         write!(f, "<{}>", self.0)
///     }
/// }
///
/// impl CustomAttr for Align {
///     const NAME: &'static str = "toy.align";
///
///     fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
///         parser.expect("<")?;
///         let bytes = parser.integer()?;
///         parser.expect(">")?;
///         Ok(Self(bytes))
///     }
/// }
///
/// assert_eq!(Align(16).to_attr().to_string(), "#toy.align<16>");
/// ```
pub trait CustomAttr: ObjectValue + Clone {
    /// The name, with the dialect's: `"arith.overflow"`.
    const NAME: &'static str;

    /// Whether it gives structure to one of MLIR's built-in attributes, which is otherwise kept as text. `NAME` is then
    /// its keyword, such as `"affine_map"`, and no `#` is written. What `parse` refuses stays text.
    const IS_KEYWORD: bool = false;

    /// Whether `samples` gives every value, so that what is proved of the samples holds of all.
    const SAMPLES_ARE_ALL: bool = false;

    /// Reads what `Display` writes.
    fn parse(parser: &mut Parser<'_>) -> Result<Self>;

    /// Values for the rule checker to try.
    fn samples() -> Vec<Self> {
        Vec::new()
    }

    /// See [`Attribute::samples_for`].
    fn samples_for(_types: &[Type]) -> Vec<Self> {
        Vec::new()
    }
}

#[diagnostic::do_not_recommend]
impl<T: CustomAttr> Attribute for T {
    const SAMPLES_ARE_ALL: bool = <T as CustomAttr>::SAMPLES_ARE_ALL;
    fn to_attr(&self) -> Attr {
        Attr::Custom(self.clone().into())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        if let Attr::Custom(object) = attr { object.downcast_ref().cloned() } else { None }
    }

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        if T::IS_KEYWORD {
            let start = parser.mark();
            let attr = parser.attr()?;
            return Self::from_attr(&attr)
                .ok_or_else(|| parser.error_at(start, format!("this is not a valid `{}`", T::NAME)));
        }
        parser.eat_attr_name(T::NAME);
        <T as CustomAttr>::parse(parser)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(if T::IS_KEYWORD { T::NAME } else { "" }).display(self);
    }

    fn samples() -> Vec<Self> {
        <T as CustomAttr>::samples()
    }

    fn samples_for(types: &[Type]) -> Vec<Self> {
        <T as CustomAttr>::samples_for(types)
    }
}

impl<T: CustomAttr> From<T> for Object {
    fn from(value: T) -> Self {
        Self::named(if T::IS_KEYWORD { "" } else { "#" }, T::NAME, value)
    }
}

impl<T: CustomAttr> From<T> for Datum {
    fn from(value: T) -> Self {
        Self::Object(value.into())
    }
}

#[diagnostic::do_not_recommend]
impl<T: CustomAttr> FromDatum for T {
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.downcast_ref().cloned()
    }
}

impl Attribute for Attr {
    fn to_attr(&self) -> Attr {
        self.clone()
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Some(attr.clone())
    }
}

#[cold]
fn wrong_kind(attr: &Attr) -> String {
    format!("`{attr}` is the wrong kind of attribute")
}

/// Reads any attribute, which must be one that `accepts` does.
#[inline]
fn parse_accepted(parser: &mut Parser<'_>, accepts: impl Fn(&Attr) -> bool) -> Result<Attr> {
    let start = parser.mark();
    let attr = parser.attr()?;
    if accepts(&attr) { Ok(attr) } else { Err(parser.error_at(start, wrong_kind(&attr))) }
}

/// For a type that is a variant of [`Attr`]. Its field works on the attribute itself, and clones nothing out of it.
macro_rules! variant_attribute {
    ($ty:ident $(, $item:item)*) => {
        variant_attribute!($ty: |parser| parse_accepted(parser, |attr| matches!(attr, Attr::$ty(_))) $(, $item)*);
    };
    ($ty:ident: $parse:expr $(, $item:item)*) => {
        impl Attribute for $ty {
            const FIELD: AttrField = AttrField {
                accepts: |attr| matches!(attr, Attr::$ty(_)),
                parse: $parse,
                print: |attr, printer| printer.attr(attr),
                ..AttrField::of::<Self>()
            };

            #[inline]
            fn to_attr(&self) -> Attr {
                Attr::$ty(self.clone())
            }

            #[inline]
            fn from_attr(attr: &Attr) -> Option<Self> {
                if let Attr::$ty(value) = attr { Some(value.clone()) } else { None }
            }

            $($item)*
        }
    };
}

variant_attribute!(Constant);
variant_attribute!(Dictionary);
variant_attribute!(
    Symbol,
    fn samples() -> Vec<Self> {
        vec![Symbol::new("f")]
    }
);
variant_attribute!(Type);
variant_attribute!(
    Text: |parser| parser.string().map(Attr::Text),
    // A `:` after the string belongs to the statement, not to a typed string.
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.string()
    },
    fn samples() -> Vec<Self> {
        vec!["a".into(), "b".into()]
    }
);

impl Attribute for String {
    fn to_attr(&self) -> Attr {
        Attr::Text(self.as_str().into())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Self::from_utf8(Text::from_attr(attr)?.as_bytes().into()).ok()
    }

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let start = parser.mark();
        Self::from_attr(&Attr::Text(parser.string()?)).ok_or_else(|| parser.error_at(start, "this is not UTF-8"))
    }

    fn samples() -> Vec<Self> {
        vec!["a".into(), "b".into()]
    }
}

/// A signless integer with its type, as in `5 : i8`.
impl Attribute for Int {
    fn to_attr(&self) -> Attr {
        Attr::Constant(Constant::new(Type::int(self.width()), self.clone()))
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        let constant = Constant::from_attr(attr)?;
        constant.splat().filter(|int: &Self| *constant.ty() == Type::int(int.width()))
    }

    fn samples() -> Vec<Self> {
        [1, 2, 3, 4, 8, 32].into_iter().flat_map(|width| [0, 1, 2, -1].map(|value| Self::new(width, value))).collect()
    }
}

/// A float with its type, as in `0.5 : f32`.
impl Attribute for crate::Float {
    fn to_attr(&self) -> Attr {
        Attr::Constant(Constant::new(self.format().into(), *self))
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Constant::from_attr(attr).filter(|constant| constant.ty().is_float())?.splat()
    }

    fn samples() -> Vec<Self> {
        let formats = [crate::FloatFormat::F32, crate::FloatFormat::F64].into_iter();
        formats.flat_map(|format| [0.0, 1.0, -0.5, f64::NAN].map(|value| Self::new(format, value))).collect()
    }
}

impl Attribute for bool {
    const SAMPLES_ARE_ALL: bool = true;
    fn to_attr(&self) -> Attr {
        Attr::Constant((*self).into())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Constant::from_attr(attr).filter(|constant| *constant.ty() == Type::I1)?.splat()
    }

    fn samples() -> Vec<Self> {
        vec![false, true]
    }
}

macro_rules! integer_attribute {
    ($($ty:ty),*) => {$(
        /// Stored as a signless integer of the same width; a format writes the bare number.
        impl Attribute for $ty {
            const WIDTH: Option<u32> = Some(<$ty>::BITS);

            #[inline]
            fn to_attr(&self) -> Attr {
                Attr::Constant(Constant::new(Type::int(<$ty>::BITS), Int::new(<$ty>::BITS, (*self).into())))
            }

            #[inline]
            fn from_attr(attr: &Attr) -> Option<Self> {
                let Attr::Constant(constant) = attr else { return None };
                let int = constant.datum().as_int()?;
                if *constant.ty() != Type::int(<$ty>::BITS) {
                    return None;
                }
                Some(int.to_i128()? as $ty)
            }

            fn parse(parser: &mut Parser<'_>) -> Result<Self> {
                parser.integer()
            }

            fn print(&self, printer: &mut Printer<'_>) {
                printer.display(self);
            }

            fn samples() -> Vec<Self> {
                vec![0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 31, !0]
            }
        }
    )*};
}

integer_attribute!(i32, i64, u32, u64);

/// `[a, b]`. A list of Rust's integers is also read from `array<i64: a, b>`.
impl<T: Attribute> Attribute for Vec<T> {
    const FIELD: AttrField = AttrField {
        list_form: if let Some(width) = T::WIDTH { Some(ListForm::Brackets(width)) } else { None },
        ..AttrField::of::<Self>()
    };

    fn to_attr(&self) -> Attr {
        Attr::Array(self.iter().map(T::to_attr).collect())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        match attr {
            Attr::Array(items) => items.iter().map(T::from_attr).collect(),
            Attr::Integers(width, numbers) if T::WIDTH == Some(*width) => {
                numbers.iter().map(|&number| T::from_attr(&integer(*width, number))).collect()
            }
            _ => None,
        }
    }

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        if T::WIDTH.is_some() && parser.peek("array") {
            let start = parser.mark();
            let attr = parser.attr()?;
            return Self::from_attr(&attr).ok_or_else(|| parser.error_at(start, wrong_kind(&attr)));
        }
        parser.list("[", "]", T::parse)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer
            .text("[")
            .separated(self, |printer, item| {
                item.print(printer);
                printer
            })
            .text("]");
    }

    fn samples() -> Vec<Self> {
        (0..=T::samples().len().min(2)).map(|length| T::samples().into_iter().take(length).collect()).collect()
    }
}
