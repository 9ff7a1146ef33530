//! The lattice of Python types.

mod generics;
pub(crate) mod kinds;
mod text;
mod values;

use std::sync::Arc;

use kirin_core::interp::{Domain, Lattice};
use kirin_core::{Datum, FromDatum, Type};

use crate::PyValue;

/// How deep generics nest, and how many items a tuple spells out, before the rest is forgotten.
const DEPTH: usize = 4;
const LENGTH: usize = 16;

/// A set of Python values, written `!py<tuple[int, *float] | None>`.
///
/// All Python values share one representation, so a value of any of these types may be passed where another is
/// declared. A type is a claim about a value, which [`infer_types`](crate::infer_types) makes and folds rely on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PyType {
    /// Every value.
    Any,
    /// No value: the result of a statement that always raises.
    Bottom,
    /// `bool`.
    Bool,
    /// `int`, and not `bool`.
    Int,
    /// `float`.
    Float,
    /// `str`.
    Str,
    /// `range`.
    Range,
    /// `slice`.
    Slice,
    /// A list of items of this type.
    List(Arc<PyType>),
    /// A tuple that starts with these items, and goes on with any number of the last type, which may be `Bottom`.
    Tuple(Arc<[PyType]>, Arc<PyType>),
    /// A user's [`PyObject`](crate::PyObject) with this type name.
    Class(Arc<str>),
    /// `None`.
    None,
    /// What a local holds before it is assigned.
    Unbound,
    /// Any of several types. [`PyType::union`] makes one, and [`PyType::members`] reads it.
    #[non_exhaustive]
    Union(Arc<[PyType]>),
    /// A variable of a signature; see [`PyType::instantiate`]. Elsewhere it counts as `Any`.
    Var(Arc<str>),
}

impl PyType {
    /// `list[item]`.
    pub fn list(item: Self) -> Self {
        Self::List(item.into())
    }

    /// A tuple of exactly these items.
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(items.into_iter().collect(), Self::Bottom.into())
    }

    /// `tuple[item, ...]`.
    pub fn variadic_tuple(item: Self) -> Self {
        Self::Tuple([].into(), item.into())
    }

    /// A user's class.
    pub fn class(name: &str) -> Self {
        Self::Class(name.into())
    }

    /// The least type that holds them all. Lists are merged into one member, and so are tuples.
    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        let mut members: Vec<Self> = Vec::new();
        for member in types.into_iter().flat_map(|ty| ty.members().to_vec()) {
            match members.iter_mut().find_map(|known| Some((known.merged(&member)?, known))) {
                Some((merged, known)) => *known = merged,
                None => members.push(member),
            }
        }
        members.sort();
        match &members[..] {
            [] => Self::Bottom,
            [only] | [only @ Self::Any, ..] => only.clone(),
            _ => Self::Union(members.into()),
        }
    }

    /// The one member that stands for both in a union, if they are equal, or both lists, or both tuples.
    fn merged(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::List(a), Self::List(b)) => Some(Self::list(a.join(b))),
            (Self::Tuple(a, more_a), Self::Tuple(b, more_b)) => {
                let shared = a.len().min(b.len());
                let rest = Self::union(a[shared..].iter().chain(&b[shared..]).chain([&**more_a, more_b]).cloned());
                Some(Self::Tuple(a.iter().zip(&b[..]).map(|(a, b)| a.join(b)).collect(), rest.into()))
            }
            _ => None,
        }
    }

    /// The members of a union; nothing for `Bottom`, and otherwise just itself.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Bottom => &[],
            Self::Union(members) => members,
            single => std::slice::from_ref(single),
        }
    }

    /// Whether every value of this type is one of `other`.
    pub fn is_subtype_of(&self, other: &Self) -> bool {
        self.members().iter().all(|own| {
            other.members().iter().any(|wider| match (own, wider) {
                (_, Self::Any | Self::Var(_)) => true,
                (Self::List(own), Self::List(wider)) => own.is_subtype_of(wider),
                (Self::Tuple(own, more), Self::Tuple(wider, rest)) => {
                    let at = |index: usize| wider.get(index).unwrap_or(rest);
                    own.len() >= wider.len()
                        && more.is_subtype_of(rest)
                        && own.iter().enumerate().all(|(index, item)| item.is_subtype_of(at(index)))
                }
                _ => own == wider,
            })
        })
    }

    /// A type that holds every value that is of both.
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        let pairs = self.members().iter().flat_map(|a| other.members().iter().map(move |b| (a, b)));
        Self::union(pairs.map(|pair| match pair {
            (a, b) if a.is_subtype_of(b) => a.clone(),
            (a, b) if b.is_subtype_of(a) => b.clone(),
            (Self::List(a), Self::List(b)) => Self::list(a.meet(b)),
            (Self::Tuple(..), tuple @ Self::Tuple(..)) => tuple.clone(),
            _ => Self::Bottom,
        }))
    }

    /// The Python type that `ty` is; `Any` for a type of another dialect.
    pub fn of(ty: &Type) -> &Self {
        ty.downcast_ref().unwrap_or(&Self::Any)
    }

    /// The type with `map` applied to each type directly inside it.
    pub(crate) fn map_parts(&self, map: &dyn Fn(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => Self::list(map(item)),
            Self::Tuple(items, rest) => Self::Tuple(items.iter().map(map).collect(), map(rest).into()),
            Self::Union(members) => Self::union(members.iter().map(map)),
            _ => self.clone(),
        }
    }

    /// The widening: a type that covers this one, and of which there are only finitely many.
    pub(crate) fn bounded(&self) -> Self {
        self.within(DEPTH, LENGTH)
    }

    fn within(&self, depth: usize, length: usize) -> Self {
        match self {
            Self::List(_) | Self::Tuple(..) if depth == 0 => Self::Any,
            Self::Tuple(items, _) if items.len() > length => {
                Self::variadic_tuple(self.item().within(depth - 1, length / 2))
            }
            Self::Union(_) => self.map_parts(&|member| member.within(depth, length)),
            _ => self.map_parts(&|part| part.within(depth - 1, length / 2)),
        }
    }

    /// What iterating over a value of this type gives.
    pub(crate) fn item(&self) -> Self {
        Self::union(self.members().iter().map(|member| match member {
            Self::Any | Self::Var(_) | Self::Class(_) => Self::Any,
            Self::Str => Self::Str,
            Self::Range => Self::Int,
            Self::List(item) => (**item).clone(),
            Self::Tuple(items, rest) => Self::union(items.iter().chain([&**rest]).cloned()),
            _ => Self::Bottom,
        }))
    }

    /// This type, given that a value of type `stored` may be put into any list at any time.
    pub(crate) fn with_stores(&self, stored: &Self) -> Self {
        match self.map_parts(&|part| part.with_stores(stored)) {
            Self::List(item) => Self::list(item.join(stored)),
            other => other,
        }
    }
}

impl Domain for PyType {
    fn from_datum(datum: Datum, ty: &Type) -> Self {
        match PyValue::from_datum(&datum) {
            Some(value) if ty.downcast_ref::<Self>().is_some() => Self::of_value(&value),
            _ => Self::Any,
        }
    }

    fn to_datum(&self) -> Option<Datum> {
        None
    }
}

impl Lattice for PyType {
    fn bottom() -> Self {
        Self::Bottom
    }

    fn top() -> Self {
        Self::Any
    }

    fn of_type(ty: &Type) -> Self {
        Self::of(ty).substitute(&[])
    }

    fn join(&self, other: &Self) -> Self {
        if self == other { self.clone() } else { Self::union([self.clone(), other.clone()]) }
    }

    fn widen(&self, next: &Self) -> Self {
        self.join(next).bounded()
    }
}
