//! Pipelines and options as MLIR writes them.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use super::Transform;
use super::transform::NestedPass;

pub(super) fn default_options(pass: &dyn Transform) -> Vec<(&'static str, String)> {
    pass.options().into_iter().map(|option| (option.name, option.default)).collect()
}

/// The options of `pass`: its defaults, and then those of `text`.
pub(super) fn options(pass: &dyn Transform, text: &str) -> Result<Vec<(&'static str, String)>> {
    let declared = pass.options();
    let name = pass.name();
    let mut options = default_options(pass);
    let mut cursor = Cursor { rest: text.trim() };
    while !cursor.rest.is_empty() {
        let key = cursor.take_until(|c| c == '=' || c.is_whitespace());
        let value = cursor.option_value();
        cursor.skip_spaces();
        let Some(option) = declared.iter().find(|option| option.name == key) else {
            let names: Vec<&str> = declared.iter().map(|option| option.name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(Error::new(format!("the pass `{name}` has no option `{key}`; it has {known}")));
        };
        let value = match (option.check)(value) {
            Ok(()) => value.to_owned(),
            Err(why) => match rust_spelling(value) {
                Some(spelling) if (option.check)(&spelling).is_ok() => spelling,
                _ => return Err(Error::new(format!("the option `{key}` of `{name}` cannot be `{value}`: {why}"))),
            },
        };
        options.push((option.name, value));
    }
    Ok(options)
}

/// How `FromStr` would have a `bool` or an integer that LLVM's tools take as `value`.
fn rust_spelling(value: &str) -> Option<String> {
    match value {
        "" | "1" | "True" | "TRUE" => return Some("true".into()),
        "0" | "False" | "FALSE" => return Some("false".into()),
        _ => {}
    }
    let sign = if value.starts_with('-') { "-" } else { "" };
    let (prefix, digits) = value[sign.len()..].split_at_checked(2)?;
    let radix = match prefix {
        "0x" | "0X" => 16,
        "0o" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    Some(format!("{sign}{}", u64::from_str_radix(digits, radix).ok()?))
}

/// Reads a list, with commas, of `pass`, `pass{options}` and `anchor(list)`.
pub(super) fn parse(text: &str, choices: &[Arc<dyn Transform>]) -> Result<Vec<NestedPass>> {
    let source = Source::new("pipeline", text);
    let place = |cursor: Cursor<'_>| Location::new(&source, text.len() - cursor.rest.len());
    let mut passes = Vec::new();
    let mut anchors: Vec<String> = Vec::new();
    let mut cursor = Cursor { rest: text.trim_start() };
    while !cursor.rest.is_empty() || !anchors.is_empty() {
        let start = cursor;
        let name = cursor.take_until(|c| "(){},".contains(c) || c.is_whitespace());
        cursor.skip_spaces();
        if !name.is_empty() && cursor.eat('(') {
            anchors.push(name.to_owned());
            continue;
        }
        // A list may be empty.
        if !name.is_empty() || !cursor.rest.starts_with(')') {
            let Some(pass) = choices.iter().find(|pass| pass.name() == name) else {
                let message =
                    if name.is_empty() { "expected a pass".into() } else { format!("there is no pass `{name}`") };
                return Err(Error::new(message).at(place(start)));
            };
            let options_place = place(cursor);
            let Some(given) = cursor.braced() else {
                return Err(Error::new("this `{` is never closed").at(options_place));
            };
            let options = options(&**pass, given).map_err(|error| error.at(options_place))?;
            passes.push(NestedPass { pass: pass.clone(), options, anchors: anchors.clone() });
        }
        while !anchors.is_empty() && cursor.eat(')') {
            anchors.pop();
        }
        let is_at_end = cursor.rest.is_empty() && anchors.is_empty();
        if !is_at_end && !cursor.eat(',') {
            let message = if anchors.is_empty() { "expected `,`" } else { "expected `,` or `)`" };
            return Err(Error::new(message).at(place(cursor)));
        }
    }
    Ok(passes)
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// Steps over `mark` and the spaces after it, if it is next.
    fn eat(&mut self, mark: char) -> bool {
        let Some(after) = self.rest.strip_prefix(mark) else { return false };
        self.rest = after.trim_start();
        true
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let (taken, after) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = after;
        taken
    }

    /// Reads `=word`, or `=` and a quoted text. A key without either is a flag that is set.
    fn option_value(&mut self) -> &'a str {
        let Some(after) = self.rest.strip_prefix('=') else { return "true" };
        self.rest = after;
        for (open, close) in [('"', '"'), ('\'', '\''), ('{', '}')] {
            if let Some(inside) = after.strip_prefix(open)
                && let Some((value, rest)) = inside.split_once(close)
            {
                self.rest = rest;
                return value;
            }
        }
        self.take_until(char::is_whitespace)
    }

    /// Reads the braces that are next, if any are, and gives what stands in them. `None` if they are never closed.
    fn braced(&mut self) -> Option<&'a str> {
        let Some(inside) = self.rest.strip_prefix('{') else { return Some("") };
        let mut depth = 1;
        for (position, letter) in inside.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                self.rest = inside[position + 1..].trim_start();
                return Some(&inside[..position]);
            }
        }
        None
    }
}
