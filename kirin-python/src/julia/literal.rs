//! Values and types as Julia expressions.

use kirin_core::{Datum, FromDatum};

use crate::{PyType, PyValue};

/// `text` in quotes. Only plain ASCII is left as it is, so nothing in it can be read as code.
pub(crate) fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' | '$' => format!("\\{letter}"),
        ' '..='~' => letter.into(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

pub(crate) fn constant(datum: &Datum) -> Option<String> {
    value(&PyValue::from_datum(datum)?)
}

fn value(constant: &PyValue) -> Option<String> {
    let call = |function: &str, items: &[PyValue]| {
        Some(format!("Py.{function}({})", items.iter().map(value).collect::<Option<Vec<_>>>()?.join(", ")))
    };
    Some(match constant {
        PyValue::None => "nothing".into(),
        PyValue::Bool(bit) => bit.to_string(),
        PyValue::Int(int) => int.to_string(),
        PyValue::BigInt(big) => format!("Base.parse(Base.BigInt, \"{big}\")"),
        PyValue::Float(float) if float.is_finite() => format!("{float:?}"),
        PyValue::Float(float) => format!("Base.reinterpret(Base.Float64, {:#018x})", float.to_bits()),
        PyValue::Str(text) => string(text),
        PyValue::Tuple(items) => call("tuple", items)?,
        PyValue::List(list) => call("list", &list.to_vec())?,
        PyValue::Range(range) => {
            call(if range.is_ilist { "ilist_range" } else { "range" }, &[range.start(), range.stop(), range.step()])?
        }
        PyValue::Slice(parts) => call("slice", &parts[..])?,
        PyValue::Object(_) | PyValue::Unbound => return None,
    })
}

/// What `Py.check` takes. A user's class is not checked.
pub(crate) fn contract(ty: &PyType) -> String {
    let form = |name: &str, parts: &mut dyn Iterator<Item = &PyType>| {
        format!("(:{name}, {})", parts.map(contract).collect::<Vec<_>>().join(", "))
    };
    match ty {
        PyType::Bool | PyType::Int | PyType::Float | PyType::Str | PyType::Range | PyType::Slice | PyType::None => {
            format!(":{}", ty.name().to_lowercase())
        }
        PyType::Bottom | PyType::Union(_) => form("union", &mut ty.members().iter()),
        PyType::List(item) => form("list", &mut [&**item].into_iter()),
        PyType::Tuple(items, rest) if **rest == PyType::Bottom => form("tuple", &mut items.iter()),
        PyType::Tuple(items, rest) => form("variadic", &mut [&**rest].into_iter().chain(items.iter())),
        _ => ":any".into(),
    }
}
