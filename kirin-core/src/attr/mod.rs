//! Attributes: the data on a statement that is known before the program runs.

pub(crate) mod field;
mod set;
mod typed;

use std::borrow::Cow;
use std::sync::Arc;

pub use set::Attributes;
pub use typed::{Attribute, CustomAttr};

use crate::{Constant, Object, Type};

/// Any attribute. A statement's fields hold typed views of these: see [`Attribute`].
///
/// ```
/// # use kirin_core::prelude::*;
/// let attr = 7u32.to_attr();
/// assert!(matches!(attr, Attr::Constant(_)));
/// assert_eq!(attr.to_string(), "7 : i32");
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attr {
    /// `unit`: an attribute that says something by being there.
    Unit,
    /// A number, a `dense<..>` or any other literal with a type.
    Constant(Constant),
    /// `"text"`.
    Text(Text),
    /// `@name` or `@outer::@inner`.
    Symbol(Symbol),
    /// A type.
    Type(Type),
    /// `[a, b]`.
    Array(Arc<[Attr]>),
    /// `array<i32: 1, 2>`: the width and the numbers.
    Integers(u32, Arc<[i64]>),
    /// `{name = value}`.
    Dictionary(Dictionary),
    /// A [`CustomAttr`].
    Custom(Object),
    /// The text of an attribute that is only passed through.
    Opaque(Arc<str>),
}

/// A string in the IR. As in MLIR it is bytes, which need not be UTF-8. It displays in quotes, with escapes.
///
/// ```
/// # use kirin_core::prelude::*;
/// let text = Text::from("main");
/// assert_eq!(text.as_bytes(), b"main");
/// assert_eq!(text.to_string(), "\"main\"");
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Arc<[u8]>);

impl Text {
    /// The bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The text, with U+FFFD for what is not UTF-8.
    pub fn to_str_lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

/// A reference to a named statement, such as a function, through the symbol tables around it.
///
/// ```
/// # use kirin_core::prelude::*;
/// assert_eq!(Symbol::new("kernels").join("main").to_string(), "@kernels::@main");
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Symbol {
    root: Text,
    /// Never empty. It is behind a pointer so that a symbol does not make every [`Attr`] larger.
    nested: Option<Arc<Vec<Text>>>,
}

impl Symbol {
    /// `@name`.
    pub fn new(name: impl Into<Text>) -> Self {
        Self { root: name.into(), nested: None }
    }

    /// `self::@name`.
    #[must_use]
    pub fn join(mut self, name: impl Into<Text>) -> Self {
        Arc::make_mut(self.nested.get_or_insert_default()).push(name.into());
        self
    }

    /// The outermost name.
    #[inline]
    pub fn root(&self) -> &Text {
        &self.root
    }

    /// The names after the first.
    #[inline]
    pub fn nested(&self) -> &[Text] {
        self.nested.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// Attributes by name, in the order of their names.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Dictionary(Option<Arc<Vec<(Text, Attr)>>>);

impl Dictionary {
    /// No attributes.
    pub const EMPTY: Self = Self(None);

    /// The entries.
    #[inline]
    pub fn entries(&self) -> &[(Text, Attr)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn from_entries(mut entries: Vec<(Text, Attr)>) -> Self {
        if entries.is_empty() {
            return Self::EMPTY;
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        entries.dedup_by(|(a, _), (b, _)| a == b);
        Self(Some(Arc::new(entries)))
    }

    fn position(&self, name: &[u8]) -> Result<usize, usize> {
        self.entries().binary_search_by(|(key, _)| key.as_bytes().cmp(name))
    }

    /// The attribute called `name`.
    pub fn get(&self, name: &str) -> Option<&Attr> {
        let at = self.position(name.as_bytes()).ok()?;
        let (_, attr) = &self.entries()[at];
        Some(attr)
    }

    /// Sets an attribute, and returns the one that it replaces.
    pub fn insert(&mut self, name: impl Into<Text>, value: Attr) -> Option<Attr> {
        let name = name.into();
        let position = self.position(name.as_bytes());
        let entries = Arc::make_mut(self.0.get_or_insert_default());
        match position {
            Ok(at) => Some(std::mem::replace(&mut entries[at].1, value)),
            Err(at) => {
                entries.insert(at, (name, value));
                None
            }
        }
    }

    /// Takes an attribute out.
    pub fn remove(&mut self, name: &str) -> Option<Attr> {
        let at = self.position(name.as_bytes()).ok()?;
        let entries = Arc::make_mut(self.0.as_mut()?);
        let (_, value) = entries.remove(at);
        if entries.is_empty() {
            self.0 = None;
        }
        Some(value)
    }
}

/// Of two entries with one name, the first is kept.
impl FromIterator<(Text, Attr)> for Dictionary {
    fn from_iter<I: IntoIterator<Item = (Text, Attr)>>(entries: I) -> Self {
        Self::from_entries(entries.into_iter().collect())
    }
}
