//! Values in the dialect's text: `#loop<[1, float(2.5), "a", {"key" = null}]>`.

use std::fmt;

use kirin_core::prelude::*;
use kirin_core::{Float, FloatFormat, FromDatum};

use crate::Data;
use crate::data::Kind;

fn string(parser: &mut Parser<'_>) -> Result<String, Error> {
    let start = parser.mark();
    String::from_utf8(parser.string()?.as_bytes().to_vec()).map_err(|_| parser.error_at(start, "this is not UTF-8"))
}

fn parse_value(parser: &mut Parser<'_>) -> Result<Data, Error> {
    let words = [("null", Data::NULL), ("true", true.into()), ("false", false.into())];
    if let Some((_, value)) = words.into_iter().find(|(word, _)| parser.eat(word)) {
        Ok(value)
    } else if parser.peek("\"") {
        Ok(string(parser)?[..].into())
    } else if parser.peek("[") {
        parser.list("[", "]", parse_value).map(Data::array)
    } else if parser.peek("{") {
        let field = |parser: &mut Parser<'_>| {
            let key = string(parser)?;
            parser.expect("=")?;
            Ok((key, parse_value(parser)?))
        };
        parser.list("{", "}", field).map(Data::object)
    } else if parser.eat("float") {
        parser.expect("(")?;
        let float = parser.lane_literal(&FloatFormat::F64.into())?;
        parser.expect(")")?;
        Float::from_datum(&float).map(|float| float.to_f64().into()).ok_or_else(|| parser.expected("a float"))
    } else {
        parser.integer::<i128>().map(Data::from)
    }
}

fn write_value(f: &mut fmt::Formatter<'_>, value: &Data) -> fmt::Result {
    let separator = |index: usize| if index == 0 { "" } else { ", " };
    match &value.kind {
        Kind::Null => f.write_str("null"),
        Kind::Boolean(truth) => write!(f, "{truth}"),
        Kind::Integer(integer) => write!(f, "{integer}"),
        Kind::Float(bits) => write!(f, "float({})", Float::from(f64::from_bits(*bits))),
        Kind::Decimal(decimal) => write!(f, "decimal({decimal})"),
        Kind::String(text) => write!(f, "{}", Text::from(&**text)),
        Kind::Error(error) => write!(f, "error({})", Text::from(&error.to_string()[..])),
        Kind::Array(items) => {
            f.write_str("[")?;
            for (index, item) in items.iter().enumerate() {
                f.write_str(separator(index))?;
                write_value(f, item)?;
            }
            f.write_str("]")
        }
        Kind::Object(fields) => {
            f.write_str("{")?;
            for (index, (key, item)) in fields.iter().enumerate() {
                write!(f, "{}{} = ", separator(index), Text::from(&**key))?;
                write_value(f, item)?;
            }
            f.write_str("}")
        }
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<")?;
        write_value(f, self)?;
        f.write_str(">")
    }
}

impl CustomAttr for Data {
    const NAME: &'static str = "loop";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let start = parser.mark();
        parser.expect("<")?;
        let value = parse_value(parser)?;
        parser.expect(">")?;
        if value.is_literal() { Ok(value) } else { Err(parser.error_at(start, "this is too large for a constant")) }
    }

    fn samples() -> Vec<Self> {
        vec![Self::NULL, 0.into(), 1.5.into()]
    }
}
