//! One instruction of a listing: `%v3 = kernel_call (:v1, :v2) [fn=:core.add] [rows] -> integer`.

use kirin_core::{Error, Location, Result};

use super::line::Line;
use crate::{Data, Hints};

pub struct Instruction<'a> {
    pub location: Location,
    pub result: Option<&'a str>,
    pub name: &'a str,
    pub operands: Vec<(&'a str, Location)>,
    /// The ones that have not been taken.
    pub attributes: Vec<(&'a str, Data)>,
    pub hints: Hints,
}

impl<'a> Instruction<'a> {
    pub fn parse(line: &mut Line<'a>) -> Result<Self> {
        let location = line.location();
        let mut result = None;
        if line.eat("%") {
            result = Some(line.word()?);
            line.expect("=")?;
        }
        let name = line.word()?;
        let operand = |line: &mut Line<'a>| {
            let location = line.location();
            line.expect(":")?;
            Ok((line.word()?, location))
        };
        let operands = if line.eat("(") { line.list(")", operand)? } else { Vec::new() };

        // In brackets, `key=value` is an attribute and a bare word is an axis.
        let entry = |line: &mut Line<'a>| {
            let key = line.word()?;
            let value = if line.eat("=") { Some(line.value(0)?) } else { None };
            Ok((key, value))
        };
        let mut attributes = Vec::new();
        let mut hints = Hints::new();
        while line.eat("[") {
            let mut axes = Vec::new();
            for (key, value) in line.list("]", entry)? {
                match value {
                    Some(value) => attributes.push((key, value)),
                    None => axes.push(key),
                }
            }
            hints = hints.with_axes(axes);
        }
        if line.eat("->") {
            hints = hints.with_dtype(line.rest.trim().trim_start_matches(':'));
        } else if !line.is_over() {
            return Err(line.error("expected `[`, `->` or the end of the line"));
        }
        Ok(Self { location, result, name, operands, attributes, hints })
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(format!("`{}` {message}", self.name)).at(self.location.clone())
    }

    /// Removes the attribute `key`, and gives its value.
    pub fn take(&mut self, key: &str) -> Option<Data> {
        let index = self.attributes.iter().position(|(own, _)| *own == key)?;
        let (_, value) = self.attributes.remove(index);
        Some(value)
    }

    /// The attribute `key`, which must be `what`.
    pub fn require<T>(&mut self, key: &str, what: &str, convert: impl FnOnce(&Data) -> Option<T>) -> Result<T> {
        self.take(key).as_ref().and_then(convert).ok_or_else(|| self.error(format!("needs {what} as its `{key}`")))
    }

    pub fn name(&mut self, key: &str) -> Result<String> {
        self.require(key, "a name", |name| name.as_str().ok().map(Into::into))
    }

    pub fn offset(&mut self) -> Result<i64> {
        self.require("offset", "a 64-bit integer", |offset| offset.as_integer().ok()?.try_into().ok())
    }

    pub fn nil_init(&mut self) -> Result<bool> {
        let Some(flag) = self.take("nil_init") else { return Ok(false) };
        flag.as_boolean().map_err(|_| self.error("needs a boolean as its `nil_init`"))
    }
}
