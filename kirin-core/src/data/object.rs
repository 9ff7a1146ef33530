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
pub struct Object(Arc<Prefixed<dyn Erased>>);

struct Prefixed<T: ?Sized> {
    /// The sigil and name that stand before the value in text.
    prefix: Option<(&'static str, &'static str)>,
    value: T,
}

trait Erased: Any + fmt::Display + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<T: ObjectValue> Erased for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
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
        (&self.0.value as &dyn Any).downcast_ref()
    }

    /// The value, if it is a `T` and nothing else shares it.
    pub fn unshared<T: Any>(&mut self) -> Option<&mut T> {
        (&mut Arc::get_mut(&mut self.0)?.value as &mut dyn Any).downcast_mut()
    }

    /// Whether the two are one allocation, and not merely equal.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.0.value.equals(&other.0.value)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.value.hash_into(state);
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((sigil, name)) = self.0.prefix {
            write!(f, "{sigil}{name}")?;
        }
        self.0.value.fmt(f)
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
