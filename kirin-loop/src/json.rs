//! Values from and to JSON.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::Value as Json;

use crate::Data;
use crate::data::{Kind, Path};

fn import(json: Json, path: Arc<Path>) -> Data {
    let mut data = match json {
        Json::Null => Data::NULL,
        Json::Bool(truth) => truth.into(),
        Json::Number(number) => number.as_i128().map_or_else(|| number.as_f64().unwrap_or(f64::NAN).into(), Data::from),
        Json::String(text) => text[..].into(),
        Json::Array(items) => {
            let item = |(index, item)| import(item, Path::Index(path.clone(), index).into());
            Data::array(items.into_iter().enumerate().map(item).collect())
        }
        Json::Object(fields) => Data::object(fields.into_iter().map(|(key, value)| {
            let key = Arc::<str>::from(key);
            (key.clone(), import(value, Path::Key(path.clone(), key).into()))
        })),
    };
    data.origin = Some(path);
    data
}

/// A value as it is written. It is a type of its own so that serde is no part of the API.
struct Exported<'a>(&'a Data);

impl Serialize for Exported<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.kind {
            Kind::Error(error) => Err(S::Error::custom(error)),
            Kind::Null => serializer.serialize_unit(),
            Kind::Boolean(truth) => serializer.serialize_bool(*truth),
            Kind::Integer(integer) => serializer.serialize_i128(*integer),
            Kind::Float(bits) => match f64::from_bits(*bits) {
                float if float.is_finite() => serializer.serialize_f64(float),
                float => serializer.serialize_str(&crate::kernel::float_text(float)),
            },
            Kind::Decimal(decimal) => {
                let digits = decimal.to_plain_string() + if decimal.is_integer() { ".0" } else { "" };
                serde_json::value::RawValue::from_string(digits).map_err(S::Error::custom)?.serialize(serializer)
            }
            Kind::String(text) => serializer.serialize_str(text),
            Kind::Array(items) => serializer.collect_seq(items.iter().map(Exported)),
            Kind::Object(fields) => serializer.collect_map(fields.iter().map(|(key, item)| (&**key, Exported(item)))),
        }
    }
}

impl Data {
    /// Reads JSON. Each part remembers its path, for errors. An integer that does not fit 64 bits becomes a float.
    pub fn from_json(source: &Arc<Source>) -> Result<Self> {
        let json = serde_json::from_str(source.text()).map_err(|error| {
            let before = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let offset = (0..=offset).rfind(|&offset| source.text().is_char_boundary(offset)).unwrap_or(0);
            let message = error.to_string();
            let reason = message.rsplit_once(" at line ").map_or(&message[..], |(reason, _)| reason);
            Error::new(format!("this is not JSON: {reason}")).at(Location::new(source, offset))
        })?;
        Ok(import(json, Path::Root.into()))
    }

    /// The value as one line of JSON. The floats that JSON lacks become the strings `"NaN"`, `"Infinity"` and `"-Infinity"`.
    pub fn to_json(&self) -> Result<String> {
        serde_json::to_string(&Exported(self)).map_err(|error| Error::new(error.to_string()))
    }
}
