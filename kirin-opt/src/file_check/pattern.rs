//! Reads what stands after `CHECK:`: text, `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and `[[@LINE+1]]`.

use std::ops::Range;

use kirin_core::{Error, Result};

use crate::regex::Regex;

/// Pieces that match one after the other.
#[derive(Default)]
pub struct Pattern {
    pub(super) pieces: Vec<Piece>,
    /// The variables that a match defines, each with the pieces that give it its value.
    pub(super) definitions: Vec<(String, Range<usize>)>,
    pub(super) ignores_case: bool,
    /// Whether there is any `[[..]]`.
    pub(super) has_variables: bool,
}

pub(super) enum Piece {
    Text(String),
    Regex(Regex),
    /// The value that an earlier check gave to this variable.
    Variable(String),
    /// What these earlier pieces matched.
    BackReference(Range<usize>),
}

/// Whether a variable may be called `name`. One that starts with `$` outlives `--enable-var-scope`.
pub(super) fn is_variable_name(name: &str) -> bool {
    let name = name.strip_prefix('$').unwrap_or(name);
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Pattern {
    /// A pattern that matches the empty text, until more is added.
    pub fn new(ignores_case: bool) -> Self {
        Self { ignores_case, ..Self::default() }
    }

    /// Adds text that stands for itself.
    pub fn push_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.pieces.push(Piece::Text(text.into()));
        }
    }

    /// Adds a regular expression.
    pub fn push_regex(&mut self, text: &str) -> Result<()> {
        self.push_flattened(Regex::parse(text, self.ignores_case)?);
        Ok(())
    }

    /// Each part of a sequence becomes a piece, since POSIX has each in turn take as much as it can.
    fn push_flattened(&mut self, regex: Regex) {
        match regex {
            Regex::Sequence(parts) => {
                for part in parts {
                    self.push_flattened(part);
                }
            }
            _ => self.pieces.push(Piece::Regex(regex)),
        }
    }

    /// Adds the expression that follows a `{{`, and gives what follows its `}}`.
    pub fn push_braced<'t>(&mut self, text: &'t str) -> Result<&'t str> {
        let (regex, rest) = text.split_once("}}").ok_or_else(|| Error::new("this `{{` is never closed"))?;
        // LLVM pastes the pieces into one expression, in which such a brace starts a count.
        if regex.ends_with('{') && !regex.ends_with("\\{") && rest.starts_with(|next: char| next.is_ascii_digit()) {
            return Err(Error::new("a brace before a digit starts a count; write `{{\\{}}`"));
        }
        self.push_regex(regex)?;
        Ok(rest)
    }

    /// Adds text in FileCheck's syntax. `line` is the value of `@LINE`, if the text stands in a file.
    pub fn push_check(&mut self, mut text: &str, line: Option<usize>) -> Result<()> {
        loop {
            // Of three or more `[`, the last two open the block.
            let opens_block =
                |rest: &[u8]| rest.starts_with(b"{{") || (rest.starts_with(b"[[") && !rest.starts_with(b"[[["));
            let Some(start) = (0..text.len()).find(|&at| opens_block(&text.as_bytes()[at..])) else {
                self.push_text(text);
                return self.check_back_references();
            };
            self.push_text(&text[..start]);
            let inside = &text[start + 2..];
            if text[start..].starts_with('{') {
                text = self.push_braced(inside)?;
            } else {
                let end = block_end(inside)?;
                self.push_variable(&inside[..end], line)?;
                text = &inside[end + 2..];
            }
        }
    }

    /// With a back-reference LLVM uses another matcher, which misses some matches of an empty loop.
    fn check_back_references(&self) -> Result<()> {
        let has_back_reference = self.pieces.iter().any(|piece| matches!(piece, Piece::BackReference(_)));
        let has_empty_loop =
            self.pieces.iter().any(|piece| matches!(piece, Piece::Regex(regex) if regex.has_empty_loop()));
        if has_back_reference && has_empty_loop {
            let message =
                "a repeated group that can be empty is not supported in a check that uses a variable which it defines";
            return Err(Error::new(message));
        }
        Ok(())
    }

    /// Adds what stands between `[[` and `]]`.
    fn push_variable(&mut self, block: &str, line: Option<usize>) -> Result<()> {
        self.has_variables = true;
        if block.starts_with(['#', '@']) {
            self.push_text(&line_number(block, line)?.to_string());
            return Ok(());
        }
        let (name, regex) = match block.split_once(':') {
            Some((name, regex)) => (name, Some(regex)),
            None => (block, None),
        };
        if !is_variable_name(name) {
            let message =
                format!("`{name}` cannot be the name of a variable; a check with `{{LITERAL}}` takes `[[` as text");
            return Err(Error::new(message));
        }
        if let Some(regex) = regex {
            let first = self.pieces.len();
            if !regex.is_empty() {
                self.push_regex(regex)?;
            }
            self.definitions.push((name.into(), first..self.pieces.len()));
        } else if let Some((_, pieces)) = self.definitions.iter().rfind(|(defined, _)| defined == name) {
            self.pieces.push(Piece::BackReference(pieces.clone()));
        } else {
            self.pieces.push(Piece::Variable(name.into()));
        }
        Ok(())
    }
}

/// The offset of the `]]` that closes a block, past the brackets of its regular expression.
fn block_end(text: &str) -> Result<usize> {
    let mut depth = 0;
    let mut at = 0;
    while at < text.len() {
        match text.as_bytes()[at..] {
            [b']', b']', ..] if depth == 0 => return Ok(at),
            [b']', ..] if depth == 0 => return Err(Error::new("a `]` in this `[[..]]` closes nothing")),
            [b']', ..] => depth -= 1,
            [b'[', ..] => depth += 1,
            [b'\\', ..] => at += 1,
            _ => {}
        }
        at += 1;
    }
    Err(Error::new("this `[[` is never closed"))
}

/// The value of `@LINE`, `@LINE+1` or `#@LINE - 1`, which are the only numeric expressions here.
fn line_number(block: &str, line: Option<usize>) -> Result<usize> {
    let unsupported = || {
        Error::new(format!("`[[{block}]]`: numeric variables and expressions are not supported, but for `[[@LINE+1]]`"))
    };
    let expression = match block.strip_prefix('#') {
        Some(spaced) => spaced.trim(),
        None if block.contains([' ', '\t']) => return Err(unsupported()),
        None => block,
    };
    let offset = expression.strip_prefix("@LINE").ok_or_else(unsupported)?.trim_start();
    let line = line.ok_or_else(|| Error::new("`@LINE` has no value on the command line"))?;
    let Some((sign, digits)) = offset.split_at_checked(1) else {
        return if offset.is_empty() { Ok(line) } else { Err(unsupported()) };
    };
    // After `#`, LLVM reads a number that starts with 0 as octal.
    let digits = digits.trim_start();
    if digits.starts_with('+') || (digits.len() > 1 && digits.starts_with('0')) {
        return Err(unsupported());
    }
    let number = match (sign, digits.parse()) {
        ("+", Ok(distance)) => line.checked_add(distance),
        ("-", Ok(distance)) => line.checked_sub(distance),
        _ => return Err(unsupported()),
    };
    number.ok_or_else(|| Error::new(format!("`[[{block}]]` is out of range")))
}
