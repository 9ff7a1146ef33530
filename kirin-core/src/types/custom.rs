//! Types of a user's own.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Compound;
use crate::text::Parser;
use crate::{Attr, Attribute, Constant, CustomAttr, Datum, Object, ObjectValue, Result, Type};

/// A type of a user's own, written `!dialect.name`, followed by what `Display` writes (`<7>`, say, or nothing).
///
/// List it under `types(..)` in its dialect, and turn it into a [`Type`] with `into`.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Debug, PartialEq, Eq, Hash)]
/// struct Modular(u32);
///
/// impl std::fmt::Display for Modular {
///     fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
///         write!(f, "<{}>", self.0)
///     }
/// }
///
/// impl CustomType for Modular {
///     const NAME: &'static str = "mod.int";
///
///     fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
///         parser.expect("<")?;
///         let modulus = parser.integer()?;
///         parser.expect(">")?;
///         Ok(Self(modulus))
///     }
/// }
///
/// let ty = Type::from(Modular(7));
/// assert_eq!(ty.to_string(), "!mod.int<7>");
/// assert_eq!(ty.downcast_ref(), Some(&Modular(7)));
/// ```
pub trait CustomType: ObjectValue {
    /// The name, with the dialect's: `"mod.int"`.
    const NAME: &'static str;

    /// Whether it gives structure to MLIR's `memref`, which is otherwise kept as text. `NAME` is then that keyword, no
    /// `!` is written, and [`Type::is_memref`] answers yes. What `parse` refuses stays text.
    const IS_KEYWORD: bool = false;

    /// Reads what `Display` writes.
    fn parse(parser: &mut Parser<'_>) -> Result<Self>
    where
        Self: Sized;

    /// The integer or float type that holds values of this type, if one does. Constants are then written as plain
    /// numbers of that type, and `Zero` and `One` match a stored 0 and 1. To write them with a sign, and to refuse
    /// those that only fit without one, store in `Type::integer(width, Signedness::Signed)`.
    fn storage(&self) -> Option<Type> {
        None
    }

    /// Whether `datum` is a value of this type. By default any [`Object`] is, or any value of the storage type.
    fn holds(&self, datum: &Datum) -> bool {
        match self.storage() {
            Some(storage) => storage.holds(datum),
            None => matches!(datum, Datum::Object(_)),
        }
    }

    /// The value that a nested list stands for in [`Parser::literal`], as in `--run`: the type of its items, and how it
    /// is made from its shape and items. A type of buffers has one.
    fn list_form(&self) -> Option<(Type, FromList<Self>)>
    where
        Self: Sized,
    {
        None
    }

    /// The constant that stands for `datum`, a value of this type. It may have a narrower type. A value that cannot be
    /// a constant, such as a mutable one, gives `None` and is never folded to.
    fn constant(&self, ty: &Type, datum: Datum) -> Option<Constant> {
        Some(Constant::new(ty.clone(), datum))
    }

    /// The attribute that stands for `datum` in text, if `datum` is held in another form. [`CustomType::constant`] must
    /// turn it back.
    fn literal(&self, datum: &Datum) -> Option<impl CustomAttr>
    where
        Self: Sized,
    {
        let _ = datum;
        None::<NoLiteral>
    }

    /// A type that covers both, if their values share one representation, as in a dynamic language. A value of either
    /// may then be passed for the other, or replace it.
    fn common(&self, other: &Self) -> Option<Self>
    where
        Self: Sized,
    {
        let _ = other;
        None
    }

    /// Whether programs compute with poison of this type. If not, a meaning need not be monotone in it.
    const HAS_POISON: bool = true;

    /// A few instances, for the rule checker to try.
    fn samples() -> Vec<Self>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// The only values of this type that the rule checker and the validator try. With none, they try those edge values
    /// and random values of the storage type that this one [holds](CustomType::holds).
    fn sample_values(&self) -> Vec<Datum> {
        Vec::new()
    }

    /// Whether `sample_values` gives every value, so that trying them all is a proof.
    const SAMPLE_VALUES_ARE_ALL: bool = false;

    /// For a type of buffers, which also has a [`CustomType::list_form`]: a value for the checker and the validator to
    /// pass as an argument.
    ///
    /// `number` gives a small number for each size, stride or offset that the type leaves open. `buffer` gives a
    /// [`Buffer`](crate::memory::Buffer) of at least so many cells, which is filled, and may be that of
    /// another argument.
    fn sample_view(&self, number: &mut dyn FnMut() -> u64, buffer: &mut dyn FnMut(u64) -> Datum) -> Option<Datum> {
        let _ = (number, buffer);
        None
    }

    /// For a type of buffers: the memory that `datum` shows. Without it, the validator compares such values as
    /// they display.
    fn view(&self, datum: &Datum) -> Option<BufferView> {
        let _ = datum;
        None
    }
}

/// The memory that a value shows; see [`CustomType::view`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BufferView {
    /// A [`Buffer`](crate::memory::Buffer).
    pub buffer: Datum,
    /// Which of its cells are shown, in words. Two views of one buffer are the same exactly if this is.
    pub layout: String,
    /// How many cells are shown.
    pub cells: u64,
    /// Whether the layout is one that the type allows. If not, a pass may rely on either, so the validator draws
    /// no conclusion.
    pub fits_type: bool,
}

impl BufferView {
    /// A view of so many `cells` of `buffer`, which fits its type.
    pub fn new(buffer: impl Into<Datum>, layout: String, cells: u64) -> Self {
        Self { buffer: buffer.into(), layout, cells, fits_type: true }
    }
}

type SampleView = fn(&Type, &mut dyn FnMut() -> u64, &mut dyn FnMut(u64) -> Datum) -> Option<Datum>;

type FromList<T> = fn(&T, &[u64], &[Datum]) -> Option<Datum>;

/// What the default [`CustomType::literal`] never gives.
#[derive(Clone, PartialEq, Eq, Hash)]
enum NoLiteral {}

impl fmt::Display for NoLiteral {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl CustomAttr for NoLiteral {
    const NAME: &'static str = "";

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        Err(parser.expected("nothing"))
    }
}

/// A [`CustomType`] inside a [`Type`].
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Custom {
    pub object: Object,
    /// How it is written, if that is with a keyword.
    pub text: Option<String>,
    pub storage: Option<Type>,
    pub hooks: Hooks,
}

impl<T: CustomType> From<T> for Type {
    fn from(custom: T) -> Self {
        let storage = custom.storage();
        let object = Object::named(if T::IS_KEYWORD { "" } else { "!" }, T::NAME, custom);
        let text = if T::IS_KEYWORD { Some(object.to_string()) } else { None };
        Self::compound(Compound::Custom(Custom { object, text, storage, hooks: Hooks::of::<T>() }))
    }
}

/// The methods of a [`CustomType`] whose Rust type is forgotten. They follow from the object, so all compare equal.
pub(crate) struct Hooks {
    pub has_poison: bool,
    pub listed_values: fn(&Type) -> Vec<Datum>,
    pub lists_all_values: bool,
    pub list_item: fn(&Type) -> Option<Type>,
    pub from_list: fn(&Type, &[u64], &[Datum]) -> Option<Datum>,
    pub holds: fn(&Type, &Datum) -> bool,
    pub constant: fn(&Type, Datum) -> Option<Constant>,
    pub literal: fn(&Type, &Datum) -> Option<Attr>,
    pub common: fn(&Type, &Type) -> Option<Type>,
    pub sample_view: SampleView,
    pub view: fn(&Type, &Datum) -> Option<BufferView>,
}

impl PartialEq for Hooks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Hooks {}

impl Hash for Hooks {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Hooks {
    fn of<T: CustomType>() -> Self {
        Self {
            has_poison: T::HAS_POISON,
            listed_values: |ty| ty.downcast_ref().map(T::sample_values).unwrap_or_default(),
            lists_all_values: T::SAMPLE_VALUES_ARE_ALL,
            list_item: |ty| {
                let (item, _) = ty.downcast_ref::<T>()?.list_form()?;
                Some(item)
            },
            from_list: |ty, shape, items| {
                let own = ty.downcast_ref::<T>()?;
                let (_, from_list) = own.list_form()?;
                from_list(own, shape, items)
            },
            holds: |ty, datum| ty.downcast_ref::<T>().is_some_and(|own| own.holds(datum)),
            constant: |ty, datum| ty.downcast_ref::<T>()?.constant(ty, datum),
            literal: |ty, datum| Some(ty.downcast_ref::<T>()?.literal(datum)?.to_attr()),
            common: |ty, other| ty.downcast_ref::<T>()?.common(other.downcast_ref()?).map(Type::from),
            sample_view: |ty, number, buffer| ty.downcast_ref::<T>()?.sample_view(number, buffer),
            view: |ty, datum| ty.downcast_ref::<T>()?.view(datum),
        }
    }
}

impl Type {
    #[inline]
    pub(crate) fn hooks(&self) -> Option<&Hooks> {
        if let Compound::Custom(custom) = self.as_compound()? { Some(&custom.hooks) } else { None }
    }

    /// The user's type, if this is a `T`.
    pub fn downcast_ref<T: CustomType>(&self) -> Option<&T> {
        match self.as_compound()? {
            Compound::Custom(custom) => custom.object.downcast_ref(),
            _ => None,
        }
    }

    /// The type that holds this one's values: `self`, unless [`CustomType::storage`] names another.
    #[inline]
    pub fn storage(&self) -> &Type {
        match self.as_compound() {
            Some(Compound::Custom(Custom { storage: Some(storage), .. })) => storage,
            _ => self,
        }
    }

    /// Whether it is a `memref`, be that read by a dialect or only passed through.
    pub fn is_memref(&self) -> bool {
        match self.as_compound() {
            Some(Compound::Custom(custom)) => custom.text.is_some(),
            Some(Compound::Opaque(text)) => text.starts_with("memref<"),
            _ => false,
        }
    }

    /// A type that covers both, if a value of one may stand for a value of the other; see [`CustomType::common`].
    pub fn common(&self, other: &Type) -> Option<Type> {
        if self == other { Some(self.clone()) } else { (self.hooks()?.common)(self, other) }
    }

    /// Whether programs compute with poison of this type; see [`CustomType::HAS_POISON`].
    pub fn has_poison(&self) -> bool {
        self.hooks().is_none_or(|hooks| hooks.has_poison)
    }

    /// Whether the two are equal, or have a [`Type::common`] type.
    #[inline]
    pub fn is_compatible_with(&self, other: &Type) -> bool {
        self == other || self.common(other).is_some()
    }

    /// The constant that stands for `datum`, a value of this type, if one can; see [`CustomType::constant`].
    #[inline]
    pub fn constant(&self, datum: Datum) -> Option<Constant> {
        match self.hooks() {
            Some(hooks) if !datum.is_poison() => (hooks.constant)(self, datum),
            _ => Some(Constant::new(self.clone(), datum)),
        }
    }

    /// Its [`CustomType::sample_values`]. They are made anew, since a run may change them.
    pub(crate) fn listed_values(&self) -> Vec<Datum> {
        match self.hooks() {
            Some(hooks) => (hooks.listed_values)(self),
            None => Vec::new(),
        }
    }

    /// See [`CustomType::SAMPLE_VALUES_ARE_ALL`].
    pub(crate) fn lists_all_values(&self) -> bool {
        self.hooks().is_some_and(|hooks| hooks.lists_all_values)
    }

    /// The type of the items of its [`CustomType::list_form`].
    pub(crate) fn cell_type(&self) -> Option<Type> {
        (self.hooks()?.list_item)(self)
    }

    /// The value that a nested list stands for; see [`CustomType::list_form`].
    pub(crate) fn value_of_list(&self, shape: &[u64], items: &[Datum]) -> Option<Datum> {
        (self.hooks()?.from_list)(self, shape, items)
    }

    /// See [`CustomType::sample_view`]. A type that only has a list form gets a list of `cells`, of the first rank that
    /// it takes.
    pub(crate) fn sample_view(
        &self,
        number: &mut dyn FnMut() -> u64,
        buffer: &mut dyn FnMut(u64) -> Datum,
        cells: &[Datum],
    ) -> Option<Datum> {
        if let Some(view) = (self.hooks()?.sample_view)(self, number, buffer) {
            return Some(view);
        }
        for rank in [1, 2, 0, 3] {
            let shape: Vec<u64> = (0..rank).map(|_| number().min(16)).collect();
            let count = shape.iter().product::<u64>() as usize;
            let items: Vec<Datum> = cells.iter().cycle().take(count).cloned().collect();
            if let Some(value) = self.value_of_list(&shape, &items) {
                return Some(value);
            }
        }
        None
    }

    /// See [`CustomType::view`].
    pub(crate) fn view(&self, datum: &Datum) -> Option<BufferView> {
        (self.hooks()?.view)(self, datum)
    }
}
