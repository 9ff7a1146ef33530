//! Values of Rust types that Kirin does not know.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What a Rust type needs to be held in an [`Object`]. It is implemented for every type that qualifies.
pub trait ObjectValue: Any + fmt::Display + Eq + Hash + Send + Sync {}

impl<T: Any + fmt::Display + Eq + Hash + Send + Sync> ObjectValue for T {}

/// A shared value of a user's Rust type. Cloning it copies a pointer.
#[derive(Clone)]
pub struct Object(Arc<dyn Erased>);

struct Prefixed<T> {
    /// The sigil and name that stand before the value in text.
    prefix: Option<(&'static str, &'static str)>,
    value: T,
}

/// A [`Prefixed`] of any type.
trait Erased: Any + fmt::Display + Send + Sync {
    fn equals(&self, other: &Object) -> bool;
    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<T: ObjectValue> Erased for Prefixed<T> {
    fn equals(&self, other: &Object) -> bool {
        other.downcast_ref() == Some(&self.value)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.value.hash(&mut state);
    }
}

impl<T: fmt::Display> fmt::Display for Prefixed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_prefix(f, self.prefix)?;
        self.value.fmt(f)
    }
}

fn write_prefix(f: &mut fmt::Formatter<'_>, prefix: Option<(&str, &str)>) -> fmt::Result {
    match prefix {
        Some((sigil, name)) => write!(f, "{sigil}{name}"),
        None => Ok(()),
    }
}

impl Object {
    /// Wraps a value that exists only while a program runs. One that must also stand in text is a
    /// [`CustomAttr`](crate::CustomAttr).
    pub fn new<T: ObjectValue>(value: T) -> Self {
        Self(Arc::new(Prefixed { prefix: None, value }))
    }

    pub(crate) fn named<T: ObjectValue>(sigil: &'static str, name: &'static str, value: T) -> Self {
        Self(Arc::new(Prefixed { prefix: Some((sigil, name)), value }))
    }

    /// The value, if it is a `T`.
    #[inline]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        let prefixed: &Prefixed<T> = (&*self.0 as &dyn Any).downcast_ref()?;
        Some(&prefixed.value)
    }

    /// The value, if it is a `T` and nothing else shares it.
    pub fn unshared<T: Any>(&mut self) -> Option<&mut T> {
        let prefixed: &mut Prefixed<T> = (Arc::get_mut(&mut self.0)? as &mut dyn Any).downcast_mut()?;
        Some(&mut prefixed.value)
    }

    /// Whether the two are one allocation, and not merely equal.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash_into(state);
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&*self.0, f)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A literal that is kept as text, because its value cannot be worked with.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Unparsed(pub String);

impl fmt::Display for Unparsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
