//! Values from JSON.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::integers;
use crate::Data;
use crate::data::Path;

impl Data {
    /// Reads JSON. Each part remembers its path, for errors. An integer that does not fit 128 bits is an error.
    pub fn from_json(source: &Arc<Source>) -> Result<Self> {
        let mut numbers = Numbers { integers: integers::find(source)?, count: 0 };
        let mut parser = serde_json::Deserializer::from_str(source.text());
        let root = Part { path: Path::Root.into(), numbers: &mut numbers };
        let data = root.deserialize(&mut parser).map_err(|error| syntax_error(source, &error))?;
        parser.end().map_err(|error| syntax_error(source, &error))?;
        Ok(data)
    }
}

fn syntax_error(source: &Arc<Source>, error: &serde_json::Error) -> Error {
    let lines_before = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let reason = message.rsplit_once(" at line ").map_or(&message[..], |(reason, _)| reason);
    Error::new(format!("this is not JSON: {reason}")).at(Location::new(source, offset))
}

/// The numbers of the text, in order.
struct Numbers {
    /// What [`integers::find`] gave.
    integers: HashMap<usize, i128>,
    /// How many have been read.
    count: usize,
}

impl Numbers {
    /// The next one, which serde_json has read as `parsed`.
    fn next(&mut self, parsed: Data) -> Data {
        let exact = self.integers.get(&self.count);
        self.count += 1;
        match exact {
            Some(&integer) => integer.into(),
            None => parsed,
        }
    }
}

/// Reads the value at `path`.
struct Part<'a> {
    path: Arc<Path>,
    numbers: &'a mut Numbers,
}

impl Part<'_> {
    fn inner(&mut self, path: Path) -> Part<'_> {
        Part { path: path.into(), numbers: self.numbers }
    }
}

impl<'de> DeserializeSeed<'de> for Part<'_> {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Data, D::Error> {
        let path = self.path.clone();
        let mut data = parser.deserialize_any(self)?;
        data.origin = Some(path);
        Ok(data)
    }
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::NULL)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Data, E> {
        Ok(truth.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Data, E> {
        Ok(self.numbers.next(integer.into()))
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Data, E> {
        Ok(self.numbers.next(i128::from(integer).into()))
    }

    fn visit_f64<E>(self, float: f64) -> Result<Data, E> {
        Ok(self.numbers.next(float.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element_seed(self.inner(Path::Index(self.path.clone(), items.len())))? {
            items.push(item);
        }
        Ok(Data::array(items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Data, A::Error> {
        let mut fields = Vec::new();
        let mut positions = HashMap::new();
        while let Some(key) = object.next_key::<String>()? {
            let key = Arc::<str>::from(key);
            let value = object.next_value_seed(self.inner(Path::Key(self.path.clone(), key.clone())))?;
            // As in Ruby, a repeated key keeps its first place and its last value.
            let position = *positions.entry(key.clone()).or_insert(fields.len());
            if position == fields.len() {
                fields.push((key, value));
            } else {
                fields[position] = (key, value);
            }
        }
        Ok(Data::object(fields))
    }
}
