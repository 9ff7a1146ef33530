//! Which attributes of a statement can be written as arguments of its constructor.

use kirin_core::__engine::{Arity, Attributes, StatementInfo};

use crate::superoptimize::operation::{Operation, Signature};

/// The field's name and the Rust value of the attribute that a word of `constructor` stands for.
pub fn attribute<'a>(info: &StatementInfo, attributes: &Attributes, word: &'a str) -> Option<(&'a str, String)> {
    let (field, index) = word.split_once('=').and_then(|(field, index)| Some((field, index.parse::<usize>().ok()?)))?;
    let declared = &info.attributes[index];
    let attr = attributes.declared(index)?;
    let variant = declared.variants.iter().zip((declared.samples)()).find(|(_, sample)| sample == attr);
    let plain = || {
        attr.to_string()
            .split(' ')
            .next()
            .filter(|text| text.parse::<i128>().is_ok() || text.parse::<bool>().is_ok())
            .map(String::from)
    };
    Some((field, variant.map(|(name, _)| (*name).to_owned()).or_else(plain)?))
}

/// Whether a rule can match it and build it: each of its operands is a field, and each attribute can be written or only adds poison.
pub fn can_write(operation: &Operation) -> bool {
    let Signature { info, attributes, .. } = &operation.signature;
    let written = info.constructor.split(' ').filter_map(|word| attribute(info, attributes, word)).count();
    written + info.adding_poison.len() == info.attributes.len()
        && info.operands.iter().all(|field| field.arity == Arity::One)
}
