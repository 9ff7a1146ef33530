//! How a rule names a statement and calls its constructor.
//!
//! It follows the words of `StatementInfo::constructor`: `$` for an operand, `:` for the result type, and
//! `field=position` for an attribute.

use kirin_core::__engine::Arity;

use crate::superoptimize::operation::Operation;

fn words(operation: &Operation) -> impl Iterator<Item = &'static str> + use<> {
    operation.info().constructor.split(' ')
}

pub fn struct_name(operation: &Operation) -> &'static str {
    words(operation).next().unwrap_or_default()
}

/// The word for each argument.
pub fn parameters(operation: &Operation) -> impl Iterator<Item = &'static str> {
    words(operation).skip(1)
}

pub fn takes_result_type(operation: &Operation) -> bool {
    operation.info().constructor.contains(':')
}

/// The field's name and the Rust value of the attribute that `word` stands for, if it is a variant, a number or a
/// `bool`.
pub fn attribute<'a>(operation: &Operation, word: &'a str) -> Option<(&'a str, String)> {
    let (field, index) = word.split_once('=')?;
    let index: usize = index.parse().ok()?;
    if let Some(variant) = operation.signature.variant(index) {
        return Some((field, variant.to_owned()));
    }
    // A number is followed by its type.
    let text = operation.signature.attributes.declared(index)?.to_string();
    let literal = text.split(' ').next()?;
    if literal.parse::<i128>().is_ok() || literal.parse::<bool>().is_ok() {
        Some((field, literal.to_owned()))
    } else {
        None
    }
}

/// Each [`attribute`] that can be written.
pub fn attributes(operation: &Operation) -> impl Iterator<Item = (&'static str, String)> {
    parameters(operation).filter_map(|word| attribute(operation, word))
}

/// Whether a rule can match it and build it: each of its operands is a field, and each attribute can be written or only
/// adds poison.
pub fn can_write(operation: &Operation) -> bool {
    let info = operation.info();
    attributes(operation).count() + info.adding_poison.len() == info.attributes.len()
        && info.operands.iter().all(|field| field.arity == Arity::One)
}
