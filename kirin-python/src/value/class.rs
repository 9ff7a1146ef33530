//! Classes as values, as far as `isinstance` and `type` need them.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::exception::type_error;
use super::{BinaryOp, Exception, Outcome, PyObject, PyValue};

/// The built-in classes that a kernel can name.
pub(crate) const NAMES: [&str; 14] = [
    "bool",
    "int",
    "float",
    "complex",
    "str",
    "bytes",
    "list",
    "tuple",
    "range",
    "slice",
    "dict",
    "set",
    "frozenset",
    "object",
];

/// One class, or several that `|` has joined.
#[derive(PartialEq)]
struct Class {
    names: Vec<String>,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.names[..] {
            write!(f, "<class '{only}'>")
        } else {
            f.write_str(&self.names.join(" | ").replace("NoneType", "None"))
        }
    }
}

impl PyObject for Class {
    fn type_name(&self) -> &str {
        "type"
    }

    fn equals(&self, other: &dyn PyObject) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn binary(&self, op: BinaryOp, other: &PyValue, is_reflected: bool) -> Option<Outcome> {
        if op != BinaryOp::BitOr {
            return None;
        }
        let none = Self { names: vec!["NoneType".into()] };
        let other = if let PyValue::None = other { &none } else { other.downcast_ref()? };
        let (first, second) = if is_reflected { (other, self) } else { (self, other) };
        let mut names = first.names.clone();
        names.extend(second.names.iter().filter(|name| !first.names.contains(name)).cloned());
        Some(Ok(PyValue::Object(Arc::new(Self { names }))))
    }

    fn attribute(&self, name: &str) -> Option<Outcome> {
        match &self.names[..] {
            [only] if name == "__name__" => Some(Ok(only.as_str().into())),
            _ => None,
        }
    }
}

pub(crate) fn named(name: &str) -> PyValue {
    PyValue::Object(Arc::new(Class { names: vec![name.into()] }))
}

pub(crate) fn is_subclass(class: &str, base: &str) -> bool {
    class == base || base == "object" || (class == "bool" && base == "int")
}

pub(crate) fn is_instance(value: &PyValue, classes: &PyValue) -> Outcome<bool> {
    let mut pending = vec![classes.clone()];
    while let Some(next) = pending.pop() {
        let is_own = |base: &String| is_subclass(value.type_name(), base);
        match (&next, next.downcast_ref::<Class>()) {
            (PyValue::Tuple(items), _) => pending.extend(items.iter().rev().cloned()),
            (_, Some(class)) if class.names.iter().any(is_own) => return Ok(true),
            (_, Some(_)) => {}
            _ => return Err(type_error("isinstance() arg 2 must be a type, a tuple of types, or a union")),
        }
    }
    Ok(false)
}

/// `value.data` in a kernel of Python Kirin, where an `IList` keeps its items under that name.
pub(crate) fn data(value: &PyValue) -> Outcome {
    if value.adds_as_list() { Ok(value.clone()) } else { attribute(value, "data") }
}

pub(crate) fn attribute(value: &PyValue, name: &str) -> Outcome {
    let lacking =
        |class, verb| Exception::new(class, format!("'{}' object {verb} attribute '{name}'", value.type_name()));
    let bound = ["start", "stop", "step"].iter().position(|&bound| bound == name);
    match value {
        PyValue::Slice(parts) if let Some(bound) = bound => Ok(parts[bound].clone()),
        PyValue::Range(range) if let Some(bound) = bound => Ok(PyValue::from_wide(range.bounds()[bound].clone())),
        PyValue::Object(object) => object.attribute(name).unwrap_or_else(|| Err(lacking("AttributeError", "has no"))),
        _ => Err(lacking("NotImplementedError", "does not support the")),
    }
}
