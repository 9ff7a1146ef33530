//! Compares a list of values with the types that are expected of it.

use kirin_core::{Lookup, Type, Value};

fn list<'a>(types: impl Iterator<Item = &'a Type>) -> String {
    types.map(Type::to_string).collect::<Vec<_>>().join(", ")
}

/// `subject` starts the message, as in "it returns".
pub(crate) fn expect_types<'a>(
    lookup: &dyn Lookup,
    subject: &str,
    values: impl IntoIterator<Item = Value, IntoIter: Clone>,
    expected: impl IntoIterator<Item = &'a Type, IntoIter: Clone>,
) -> Result<(), String> {
    let actual = values.into_iter().map(|value| lookup.ty(value));
    let expected = expected.into_iter();
    if actual.clone().count() == expected.clone().count()
        && actual.clone().zip(expected.clone()).all(|(a, b)| a.is_compatible_with(b))
    {
        return Ok(());
    }
    Err(format!("{subject} ({}), where ({}) is expected", list(actual), list(expected)))
}
