//! Values from and to JSON.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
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

fn export(data: &Data, out: &mut String) -> Result<()> {
    let text = match &data.kind {
        Kind::Error(error) => return Err(Error::new(error.to_string())),
        Kind::Null => Json::Null.to_string(),
        Kind::Boolean(truth) => truth.to_string(),
        Kind::Integer(integer) => integer.to_string(),
        Kind::Float(bits) => match f64::from_bits(*bits) {
            float if float.is_finite() => Json::from(float).to_string(),
            float => Json::from(crate::kernel::float_text(float)).to_string(),
        },
        Kind::String(text) => Json::from(&**text).to_string(),
        Kind::Array(items) => return export_all(['[', ']'], items.iter().map(|item| (None, item)), out),
        Kind::Object(fields) => {
            return export_all(['{', '}'], fields.iter().map(|(key, item)| (Some(&**key), item)), out);
        }
    };
    out.push_str(&text);
    Ok(())
}

fn export_all<'a>(
    [open, close]: [char; 2],
    items: impl Iterator<Item = (Option<&'a str>, &'a Data)>,
    out: &mut String,
) -> Result<()> {
    out.push(open);
    for (index, (key, item)) in items.enumerate() {
        out.extend((index > 0).then_some(','));
        out.extend(key.map(|key| format!("{}:", Json::from(key))));
        export(item, out)?;
    }
    out.push(close);
    Ok(())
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
        let mut text = String::new();
        export(self, &mut text).map(|()| text)
    }
}
