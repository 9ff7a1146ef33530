//! Reads the `RUN:` lines of a test file. What `lit` would act on and this runner cannot is refused.

use std::path::Path;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

/// The keywords with which `lit` skips a test, expects it to fail, or changes its commands.
const OTHER_KEYWORDS: [&str; 7] =
    ["XFAIL:", "REQUIRES:", "UNSUPPORTED:", "ALLOW_RETRIES:", "REDEFINE:", "DEFINE:", "END."];

/// One program of a pipe.
#[derive(Default)]
pub struct Command {
    /// The program's name and its arguments.
    pub words: Vec<String>,
    /// Whether `not` stands before it.
    pub must_fail: bool,
    /// The file after `<`.
    pub input_file: Option<String>,
    /// Whether it has `2>&1`.
    pub pipes_stderr: bool,
}

/// Each `RUN:` line, joined with those that continue it.
pub fn run_lines(source: &Arc<Source>) -> Result<Vec<(String, Location)>> {
    let mut lines: Vec<(String, Location)> = Vec::new();
    let mut is_continued = false;
    let mut line_start = 0;
    for line in source.text().split(['\n', '\r']) {
        let start = line_start;
        line_start += line.len() + 1;
        let Some((before, command)) = line.split_once("RUN:") else {
            let comment = line.trim_start_matches(|character: char| !character.is_alphanumeric());
            if let Some(keyword) = OTHER_KEYWORDS.iter().find(|keyword| comment.starts_with(**keyword)) {
                let location = Location::new(source, start + line.len() - comment.len());
                return Err(Error::new(format!("lit's `{keyword}` is not supported")).at(location));
            }
            continue;
        };
        let command = command.trim();
        let text = command.strip_suffix('\\').unwrap_or(command);
        match lines.last_mut() {
            Some((joined, _)) if is_continued => *joined += &format!(" {text}"),
            _ => lines.push((text.into(), Location::new(source, start + before.len()))),
        }
        is_continued = command.ends_with('\\');
    }
    match lines.last() {
        Some((_, location)) if is_continued => {
            Err(Error::new("this command ends in `\\`, but no `RUN:` line continues it").at(location.clone()))
        }
        _ => Ok(lines),
    }
}

/// The commands of one `RUN:` line of the file at `path`.
pub fn parse_pipe(line: &str, path: &Path) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    let mut command = Command::default();
    let mut rest = line;
    let mut previous = "";
    loop {
        let (text, operator) = split_at_operator(rest);
        let words = shlex::split(text).ok_or_else(|| Error::new("a quote in this command is never closed"))?;
        let mut words = words.iter();
        if previous == "<" {
            let file = words.next().ok_or_else(|| Error::new("`<` needs a file"))?;
            command.input_file = Some(substitute(file, path)?);
        }
        for word in words {
            if word == "not" && command.words.is_empty() {
                command.must_fail = !command.must_fail;
            } else {
                command.words.push(substitute(word, path)?);
            }
        }
        match operator {
            "" => break,
            "|" => commands.push(std::mem::take(&mut command)),
            "2>&1" => command.pipes_stderr = true,
            "<" => {}
            _ => return Err(Error::new(format!("`{operator}` is not supported; use `|`, `<`, `2>&1` and `not`"))),
        }
        rest = &rest[text.len() + operator.len()..];
        previous = operator;
    }
    commands.push(command);
    Ok(commands)
}

/// The text before the first shell operator that is not quoted, and that operator, which is empty if there is none.
fn split_at_operator(line: &str) -> (&str, &str) {
    const OPERATOR_BYTES: &[u8] = b"|<>&;";
    let bytes = line.as_bytes();
    let mut quote = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let starts_word = at == 0 || bytes[at - 1].is_ascii_whitespace();
        match (quote, byte) {
            (None | Some(b'"'), b'\\') => at += 1,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'2') if starts_word && bytes[at..].starts_with(b"2>&1") => return (&line[..at], "2>&1"),
            // A comment would hide the rest of the pipe.
            (None, b'#') if starts_word => return (&line[..at], "#"),
            (None, _) if OPERATOR_BYTES.contains(&byte) => {
                let length = bytes[at..].iter().take_while(|next| OPERATOR_BYTES.contains(next)).count();
                return (&line[..at], &line[at..at + length]);
            }
            (None, _) => {}
        }
        at += 1;
    }
    (line, "")
}

/// Replaces `%s`, `%S`, `%p` and `%%`. This comes after splitting into words, so a path may hold spaces.
fn substitute(word: &str, path: &Path) -> Result<String> {
    let mut expanded = String::new();
    let mut characters = word.chars();
    while let Some(character) = characters.next() {
        if character != '%' {
            expanded.push(character);
            continue;
        }
        match characters.next() {
            Some('s') => expanded += &path.to_string_lossy(),
            Some('S' | 'p') => expanded += &path.parent().unwrap_or(path).to_string_lossy(),
            Some('%') | None => expanded.push('%'),
            Some(other @ ('t' | 'T' | '{' | '(' | '/' | ':')) => {
                let message =
                    format!("the substitution `%{other}` in `{word}` is not supported; `%%` is a percent sign");
                return Err(Error::new(message));
            }
            Some(other) => expanded.extend(['%', other]),
        }
    }
    Ok(expanded)
}
