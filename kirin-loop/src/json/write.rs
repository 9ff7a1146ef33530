//! Values as JSON.

use kirin_core::{Error, Result};
use serde::ser::{Error as _, Serialize, Serializer};

use crate::Data;
use crate::data::Kind;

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
    /// The value as one line of JSON. The floats that JSON lacks become the strings `"NaN"`, `"Infinity"` and
    /// `"-Infinity"`.
    pub fn to_json(&self) -> Result<String> {
        serde_json::to_string(&Exported(self)).map_err(|error| Error::new(error.to_string()))
    }
}
