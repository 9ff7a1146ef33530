//! Pipelines and options as MLIR writes them.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use super::{Pipeline, Transform};

/// The options of `pass`: its defaults, and then those of `text`.
pub(super) fn options(pass: &dyn Transform, text: &str) -> Result<Vec<(&'static str, String)>> {
    let (declared, name, mut rest) = (pass.options(), pass.name(), text.trim());
    let mut options: Vec<_> = declared.iter().map(|option| (option.name, option.default.clone())).collect();
    while !rest.is_empty() {
        let (key, after) = rest.split_at(rest.find(|c: char| c == '=' || c.is_whitespace()).unwrap_or(rest.len()));
        let quoted = |(open, close)| after.strip_prefix('=')?.strip_prefix::<char>(open)?.split_once::<char>(close);
        let (value, after) = [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(quoted).unwrap_or_else(|| {
            after
                .strip_prefix('=')
                .map_or(("true", after), |value| value.split_once(char::is_whitespace).unwrap_or((value, "")))
        });
        let option = declared.iter().find(|option| option.name == key).ok_or_else(|| {
            let names: Vec<&str> = declared.iter().map(|option| option.name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::new(format!("the pass `{name}` has no option `{key}`; it has {known}"))
        })?;
        let value = match (option.check)(value) {
            Ok(()) => value.to_owned(),
            Err(why) => match rust_spelling(value) {
                Some(spelling) if (option.check)(&spelling).is_ok() => spelling,
                _ => return Err(Error::new(format!("the option `{key}` of `{name}` cannot be `{value}`: {why}"))),
            },
        };
        options.push((option.name, value));
        rest = after.trim_start();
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

pub(super) fn parse(text: &str, passes: &[Arc<dyn Transform>]) -> Result<Pipeline> {
    let source = Source::new("pipeline", text);
    let place = |rest: &str| Location::new(&source, text.len() - rest.len());
    let (mut pipeline, mut anchors, mut rest) = (Pipeline::new(), Vec::new(), text.trim_start());
    while !rest.is_empty() || !anchors.is_empty() {
        let (start, length) =
            (rest, rest.find(|c: char| "(){},".contains(c) || c.is_whitespace()).unwrap_or(rest.len()));
        let name = &rest[..length];
        rest = rest[length..].trim_start();
        if let Some(inside) = rest.strip_prefix('(').filter(|_| length > 0) {
            anchors.push(name.to_owned());
            rest = inside.trim_start();
            continue;
        }
        if length > 0 || !rest.starts_with(')') {
            let unknown = if length > 0 { format!("there is no pass `{name}`") } else { "expected a pass".into() };
            let pass =
                passes.iter().find(|pass| pass.name() == name).ok_or_else(|| Error::new(unknown).at(place(start)))?;
            let (given, after) = braced(rest).ok_or_else(|| Error::new("this `{` is never closed").at(place(rest)))?;
            pipeline = pipeline.then_with(pass.clone(), given).map_err(|error| error.at(place(rest)))?;
            if let Some(step) = pipeline.steps.last_mut() {
                step.anchors = anchors.clone();
            }
            rest = after.trim_start();
        }
        while !anchors.is_empty() && rest.starts_with(')') {
            anchors.pop();
            rest = rest[1..].trim_start();
        }
        rest = match rest.strip_prefix(',') {
            Some(after) => after.trim_start(),
            None if rest.is_empty() && anchors.is_empty() => rest,
            None => {
                return Err(
                    Error::new(if anchors.is_empty() { "expected `,`" } else { "expected `,` or `)`" }).at(place(rest))
                );
            }
        };
    }
    Ok(pipeline)
}

/// What stands in the braces that `text` starts with, if it does, and what follows.
fn braced(text: &str) -> Option<(&str, &str)> {
    let Some(inside) = text.strip_prefix('{') else { return Some(("", text)) };
    let mut depth = 1;
    inside.split_once(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })
}
