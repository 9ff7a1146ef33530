//! The values that loop programs compute with.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// How deep arrays and objects may nest.
const MAX_DEPTH: u8 = 128;
/// How many items and bytes of text one value may hold, at all depths together.
pub(crate) const MAX_SIZE: u32 = 1 << 28;

/// An immutable JSON-like value, or the error that took its place.
///
/// An error flows through the statements that use it, and fails the run when it reaches a result or a loop. So passes
/// may merge, move and drop statements on values without changing which runs fail. The exceptions are the overflow of a
/// proven integer and a key that is not UTF-8, which stop the run at once.
#[derive(Clone, Debug)]
pub struct Data {
    pub(crate) kind: Kind,
    /// Where it stands in the input, if it does.
    pub(crate) origin: Option<Arc<Path>>,
    /// How deep its arrays and objects nest.
    depth: u8,
    /// How many items and bytes of text it holds, at all depths together.
    size: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Null,
    Boolean(bool),
    Integer(i128),
    /// The bits, so that `0.0` and `-0.0` are two constants.
    Float(u64),
    Decimal(Arc<bigdecimal::BigDecimal>),
    String(Arc<str>),
    Array(Arc<Vec<Data>>),
    Object(Arc<[(Arc<str>, Data)]>),
    Error(DataError),
}

/// A position in the input, shown as a JSONPath: `$.prices[3]`.
#[derive(Debug)]
pub(crate) enum Path {
    Root,
    Key(Arc<Path>, Arc<str>),
    Index(Arc<Path>, usize),
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => f.write_str("$"),
            Self::Key(parent, key) => write!(f, "{parent}.{}", key.escape_debug()),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// Why there is no value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataError(Arc<str>);

impl DataError {
    /// An error that says `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into().into())
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for DataError {}

impl Data {
    /// `null`.
    pub const NULL: Self = Self::scalar(Kind::Null);

    pub(crate) const fn scalar(kind: Kind) -> Self {
        Self { kind, origin: None, depth: 0, size: 1 }
    }

    /// A value of this depth and size, or an error if either is past its limit.
    fn within_limits(kind: Kind, depth: u8, size: u64) -> Self {
        if depth > MAX_DEPTH {
            return DataError::new(format!("a value is nested more than {MAX_DEPTH} deep")).into();
        }
        if size > u64::from(MAX_SIZE) {
            return DataError::new(format!("a value holds more than {MAX_SIZE} items and bytes")).into();
        }
        Self { kind, origin: None, depth, size: size as u32 }
    }

    /// The depth and the size of a container of `items`.
    fn measure<'a>(items: impl Iterator<Item = &'a Self>) -> (u8, u64) {
        let mut depth = 1;
        let mut size = 1;
        for item in items {
            depth = depth.max(item.depth + 1);
            size += u64::from(item.size);
        }
        (depth, size)
    }

    /// An array, or a tuple.
    pub fn array(items: Vec<Self>) -> Self {
        let (depth, size) = Self::measure(items.iter());
        Self::within_limits(Kind::Array(items.into()), depth, size)
    }

    /// An object. The keys should differ.
    pub fn object(fields: impl IntoIterator<Item = (impl Into<Arc<str>>, Self)>) -> Self {
        let fields: Arc<[(Arc<str>, Self)]> = fields.into_iter().map(|(key, value)| (key.into(), value)).collect();
        let (depth, size) = Self::measure(fields.iter().map(|(_, value)| value));
        Self::within_limits(Kind::Object(fields), depth, size)
    }

    /// This array with `item` at its end. It is copied only if it is shared.
    pub(crate) fn pushed(self, item: Self) -> Self {
        let Kind::Array(mut items) = self.kind else { return self };
        let depth = self.depth.max(item.depth + 1);
        let size = u64::from(self.size) + u64::from(item.size);
        Arc::make_mut(&mut items).push(item);
        Self::within_limits(Kind::Array(items), depth, size)
    }

    /// Whether it is small enough for a constant, and holds no error or decimal.
    pub(crate) fn is_literal(&self) -> bool {
        let max_size = if matches!(self.kind, Kind::String(_)) { 1 << 20 } else { 1 << 12 };
        !self.has_decimal() && self.depth <= 32 && self.size <= max_size && self.error().is_none()
    }

    fn has_decimal(&self) -> bool {
        match &self.kind {
            Kind::Array(items) => items.iter().any(Self::has_decimal),
            Kind::Object(fields) => fields.iter().any(|(_, value)| value.has_decimal()),
            kind => matches!(kind, Kind::Decimal(_)),
        }
    }

    /// The first error that this is or holds.
    pub fn error(&self) -> Option<&DataError> {
        match &self.kind {
            Kind::Error(error) => Some(error),
            Kind::Array(items) => items.iter().find_map(Self::error),
            Kind::Object(fields) => fields.iter().find_map(|(_, value)| value.error()),
            _ => None,
        }
    }

    /// The error for finding this value where `what` was expected: `"a number"`. It gives the path in the input.
    pub fn expected(&self, what: &str) -> DataError {
        let found = match &self.kind {
            Kind::Error(error) => return error.clone(),
            Kind::Null => "null",
            Kind::Boolean(_) => "a boolean",
            Kind::Integer(_) => "an integer",
            Kind::Float(_) => "a float",
            Kind::Decimal(_) => "a decimal",
            Kind::String(_) => "a string",
            Kind::Array(_) => "an array",
            Kind::Object(_) => "an object",
        };
        self.located_error(&format!("expected {what}, found {found}"))
    }

    /// An error about this value, with its path in the input if it has one.
    pub(crate) fn located_error(&self, message: &str) -> DataError {
        match &self.origin {
            Some(path) => DataError::new(format!("at {path} in the input: {message}")),
            None => DataError::new(message),
        }
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// The boolean; `null` counts as false.
    pub fn as_boolean(&self) -> Result<bool, DataError> {
        match self.kind {
            Kind::Boolean(truth) => Ok(truth),
            Kind::Null => Ok(false),
            _ => Err(self.expected("a boolean")),
        }
    }

    /// The integer.
    pub fn as_integer(&self) -> Result<i128, DataError> {
        if let Kind::Integer(integer) = self.kind { Ok(integer) } else { Err(self.expected("an integer")) }
    }

    /// The float, or the integer or decimal as one.
    pub fn as_float(&self) -> Result<f64, DataError> {
        match self.kind {
            Kind::Integer(integer) => Ok(integer as f64),
            Kind::Decimal(ref decimal) => Ok(decimal.to_string().parse().unwrap_or(f64::NAN)),
            Kind::Float(bits) => Ok(f64::from_bits(bits)),
            _ => Err(self.expected("a number")),
        }
    }

    /// The string.
    pub fn as_str(&self) -> Result<&str, DataError> {
        if let Kind::String(text) = &self.kind { Ok(text) } else { Err(self.expected("a string")) }
    }

    /// The items of the array.
    pub fn as_array(&self) -> Result<&[Self], DataError> {
        if let Kind::Array(items) = &self.kind { Ok(items) } else { Err(self.expected("an array")) }
    }

    /// The keys and values of the object, in their order.
    pub fn as_object(&self) -> Result<impl Iterator<Item = (&str, &Self)>, DataError> {
        let Kind::Object(fields) = &self.kind else { return Err(self.expected("an object")) };
        Ok(fields.iter().map(|(key, value)| (&**key, value)))
    }

    /// The item at `index`. As in Kumi, a negative index counts from the end, and one past either end gives `null`.
    pub(crate) fn item(&self, index: i128) -> Result<Self, DataError> {
        let items = self.as_array()?;
        let position = usize::try_from(if index < 0 { index + items.len() as i128 } else { index }).ok();
        Ok(position.and_then(|position| items.get(position)).cloned().unwrap_or(Self::NULL))
    }

    /// The field `key` of an object; or of a tuple, whose keys are `_0`, `_1` and so on.
    pub fn field(&self, key: &str) -> Result<&Self, DataError> {
        let found = match (&self.kind, tuple_position(key)) {
            (Kind::Object(fields), _) => fields.iter().find(|(own, _)| **own == *key).map(|(_, value)| value),
            (Kind::Array(items), Some(position)) => items.get(position),
            _ => return Err(self.expected("an object")),
        };
        found.ok_or_else(|| self.located_error(&format!("the key {key:?} is missing")))
    }
}

/// The `n` of a key `_n`.
pub(crate) fn tuple_position(key: &str) -> Option<usize> {
    let digits = key.strip_prefix('_')?;
    let position: usize = digits.parse().ok()?;
    // `_01` and `_+1` parse too, but are ordinary keys.
    (digits == position.to_string()).then_some(position)
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Data {}

impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

macro_rules! scalars {
    ($($ty:ty: |$value:ident| $kind:expr;)*) => {$(
        impl From<$ty> for Data {
            fn from($value: $ty) -> Self {
                Self::scalar($kind)
            }
        }
    )*};
}

scalars! {
    bool: |truth| Kind::Boolean(truth);
    i32: |integer| Kind::Integer(integer.into());
    i64: |integer| Kind::Integer(integer.into());
    i128: |integer| Kind::Integer(integer);
    usize: |count| Kind::Integer(count as i128);
    f64: |float| Kind::Float(if float.is_nan() { f64::NAN } else { float }.to_bits());
    DataError: |error| Kind::Error(error);
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::within_limits(Kind::String(text.into()), 0, text.len() as u64 + 1)
    }
}

impl<T: Into<Data>> From<Result<T, DataError>> for Data {
    fn from(outcome: Result<T, DataError>) -> Self {
        match outcome {
            Ok(value) => value.into(),
            Err(error) => error.into(),
        }
    }
}
