//! The parser's state, and the tokens that everything else is made of.
//!
//! There is no separate lexer: MLIR's tokens depend on where they stand (`4x?xf32`, the body of an unknown type).

use std::sync::Arc;

use super::ahead::Ahead;
use super::aliases::Aliases;
use super::scope::Scope;
use super::token::{Mark, is_name_byte, is_word_byte, is_word_start};
use super::warnings::Distinct;
use crate::{Error, Group, Location, Result, Source, Text, limits};

/// Reads MLIR text. Each method skips the spaces and comments after what it reads.
///
/// ```
/// # use kirin_core::prelude::*;
/// let group = Group::new();
/// let source = kirin_core::Source::new("sizes", "[2, 3] : index");
/// let mut parser = Parser::new(&group, &source, ..)?;
/// assert_eq!(parser.list("[", "]", Parser::integer::<u32>)?, [2, 3]);
/// parser.expect(":")?;
/// assert_eq!(parser.ty()?, Type::INDEX);
/// # Ok::<(), Error>(())
/// ```
pub struct Parser<'a> {
    pub(in crate::text) source: &'a Arc<Source>,
    /// The source's text, up to the end of the part that is being read.
    pub(in crate::text) text: &'a str,
    /// The start of the next token.
    pub(in crate::text) at: usize,
    pub(in crate::text) group: &'a Group,
    pub(super) aliases: Aliases<'a>,
    pub(super) ahead: Ahead<'a>,
    /// The names in text that is kept as it was read.
    pub(super) opaque_symbols: rustc_hash::FxHashSet<Text>,
    /// The names after a `::`, which are used from outside their module.
    pub(super) nested_symbols: rustc_hash::FxHashSet<Text>,
    pub(in crate::text) warnings: Vec<Error>,
    /// Whether text is being read only to warn of it.
    pub(super) is_checking: bool,
    pub(super) distinct_uses: Vec<Distinct>,
    /// Where a dialect could not read a built-in type or attribute.
    pub(super) refused: rustc_hash::FxHashSet<usize>,
    pub(in crate::text) depth: usize,
    /// The greatest depth reached, by which an alias's own depth is measured.
    pub(in crate::text) deepest: usize,
    pub(in crate::text) scope: Scope<'a>,
    /// The scopes around an isolated region, innermost last.
    #[expect(clippy::vec_box, reason = "a scope is large, and is boxed while its statement is read")]
    pub(in crate::text) outer: Vec<Box<Scope<'a>>>,
    pub(in crate::text) current: Current<'a>,
    pub(super) default_dialect: DefaultPrefix<'a>,
}

/// What may be left out of a statement's name here, such as `func.`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DefaultPrefix<'a> {
    /// For MLIR it is up to the nearest statement around that is in its own syntax.
    pub in_mlir: &'a str,
    /// That of the statement directly around, in whichever form. It is accepted too.
    pub of_parent: &'a str,
}

/// The statement that is being read.
#[derive(Default)]
pub(in crate::text) struct Current<'a> {
    pub kind: u16,
    pub start: usize,
    pub is_generic: bool,
    /// Holds the regions read so far, if the statement is isolated.
    pub nested: Option<Box<Scope<'a>>>,
}

impl<'a> Parser<'a> {
    /// The byte `ahead` bytes on, or 0 past the end.
    #[inline]
    pub(in crate::text) fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    /// The end of the run of bytes that pass `test`, from `start`.
    #[inline]
    pub(in crate::text) fn run_end(&self, start: usize, test: impl Fn(u8) -> bool) -> usize {
        let rest = self.text.as_bytes().get(start..).unwrap_or_default();
        start + rest.iter().position(|&byte| !test(byte)).unwrap_or(rest.len())
    }

    /// Goes to the first token at or after `offset`.
    #[inline]
    pub(in crate::text) fn seek(&mut self, offset: usize) {
        // One space is by far the commonest gap.
        self.at = offset;
        self.at += usize::from(self.byte(0) == b' ');
        if matches!(self.byte(0), 0..=b' ' | b'/') {
            self.skip_gap();
        }
    }

    fn skip_gap(&mut self) {
        loop {
            self.at = self.run_end(self.at, |byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
            if self.byte(0) != b'/' || self.byte(1) != b'/' {
                return;
            }
            self.at = self.run_end(self.at, |byte| !matches!(byte, b'\n' | b'\r'));
        }
    }

    /// Takes the text up to `end` as one token.
    #[inline]
    pub(in crate::text) fn take(&mut self, end: usize) -> &'a str {
        let token = &self.text[self.at..end];
        self.seek(end);
        token
    }

    /// Whether a digit is next.
    pub fn peek_integer(&self) -> bool {
        self.byte(0).is_ascii_digit()
    }

    pub(in crate::text) fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The dialects that the text is read in.
    pub fn group(&self) -> &'a Group {
        self.group
    }

    /// The place of the next token.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.at)
    }

    /// An error at `mark`.
    #[cold]
    pub fn error_at(&self, mark: Mark, message: impl Into<String>) -> Error {
        Error::new(message).at(Location::new(self.source, mark.0))
    }

    /// An error at the next token, which says what was expected and what is there.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let Some(first) = self.text.get(self.at..).and_then(|rest| rest.chars().next()) else {
            return self.error_at(Mark(self.text.trim_end().len()), format!("expected {what}, but the text ends"));
        };
        let start = self.at + first.len_utf8();
        let is_name = first.is_ascii_alphanumeric() || "_%^#!@".contains(first);
        let end = if is_name { self.run_end(start, is_name_byte).min(start + 60) } else { start };
        let found = &self.text[self.at..end];
        let found = if first.is_ascii_graphic() { found.to_owned() } else { first.escape_unicode().to_string() };
        self.error_at(self.mark(), format!("expected {what}, but found `{found}`"))
    }

    /// Whether `token`, a keyword or punctuation, is next. A keyword does not match the start of a longer word.
    #[inline]
    pub fn peek(&self, token: &str) -> bool {
        match *token.as_bytes() {
            // `{-#` is one token, which starts the file's metadata.
            [b'{'] => self.byte(0) == b'{' && !(self.byte(1) == b'-' && self.byte(2) == b'#'),
            [only] if !is_word_byte(only) => self.byte(0) == only,
            [first, ..] if self.byte(0) != first => false,
            _ => self.peek_all(token.as_bytes()),
        }
    }

    fn peek_all(&self, token: &[u8]) -> bool {
        let is_word = token.last().is_some_and(|&last| last.is_ascii_alphanumeric() || last == b'_');
        token.iter().enumerate().all(|(ahead, &byte)| self.byte(ahead) == byte)
            && !(is_word && is_word_byte(self.byte(token.len())))
    }

    /// Reads `token` if it is next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek(token);
        if is_next {
            self.seek(self.at + token.len());
        }
        is_next
    }

    /// Reads `token`.
    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    #[cold]
    fn expected_token(&self, token: &str) -> Error {
        self.expected(&format!("`{token}`"))
    }

    /// The bare word that is next, if one is.
    #[inline]
    pub(in crate::text) fn peek_word(&self) -> Option<&'a str> {
        is_word_start(self.byte(0)).then(|| &self.text[self.at..self.run_end(self.at, is_word_byte)])
    }

    /// Reads a bare word.
    pub fn word(&mut self) -> Result<&'a str> {
        let word = self.peek_word().ok_or_else(|| self.expected("a keyword"))?;
        Ok(self.take(self.at + word.len()))
    }

    /// Reads one of `choices`, bare or in quotes, and gives its position.
    pub fn keyword(&mut self, choices: &[&str]) -> Result<usize> {
        let start = self.at;
        let found = if self.peek("\"") {
            let text = self.string()?;
            choices.iter().position(|choice| text == **choice)
        } else {
            self.word().ok().and_then(|word| choices.iter().position(|choice| word == *choice))
        };
        found.ok_or_else(|| {
            self.at = start;
            self.expected(&format!("one of {}", choices.join(", ")))
        })
    }

    /// Reads a sigil and the name after it, and gives both.
    #[inline]
    pub(in crate::text) fn sigil_name(&mut self, sigil: u8, what: &str) -> Result<&'a str> {
        let end = self.run_end(self.at + 1, is_name_byte);
        if self.byte(0) != sigil || end == self.at + 1 {
            return Err(self.expected(what));
        }
        Ok(self.take(end))
    }

    /// The offset just past the string that starts at `start`.
    pub(in crate::text) fn string_end(&self, start: usize) -> Result<usize> {
        let mut at = start + 1;
        loop {
            at = self.run_end(at, |byte| !matches!(byte, b'"' | b'\\' | b'\n'));
            match self.text.as_bytes().get(at) {
                Some(b'"') => return Ok(at + 1),
                Some(b'\\') => at += 2,
                _ => return Err(self.error_at(Mark(start), "this string is not closed on its line")),
            }
        }
    }

    /// Reads a string in quotes.
    pub fn string(&mut self) -> Result<Text> {
        if !self.peek("\"") {
            return Err(self.expected("a string"));
        }
        let end = self.string_end(self.at)?;
        let (mut rest, mut bytes) = (&self.text.as_bytes()[self.at + 1..end - 1], Vec::new());
        let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
        while let Some(&first) = rest.first() {
            let (byte, length) = match rest {
                [b'\\', b'n', ..] => Some((b'\n', 2)),
                [b'\\', b't', ..] => Some((b'\t', 2)),
                [b'\\', same @ (b'"' | b'\\'), ..] => Some((*same, 2)),
                [b'\\', high, low, ..] => digit(high).zip(digit(low)).map(|(high, low)| (high << 4 | low, 3)),
                [b'\\', ..] => None,
                _ => Some((first, 1)),
            }
            .ok_or_else(|| {
                let message = r#"unknown escape; use \n, \t, \", \\ or two hexadecimal digits"#;
                self.error_at(Mark(end - 1 - rest.len()), message)
            })?;
            bytes.push(byte);
            rest = &rest[length..];
        }
        self.seek(end);
        Ok(bytes.as_slice().into())
    }

    /// Reads a bare word or a string.
    pub fn word_or_string(&mut self) -> Result<Text> {
        if self.peek("\"") { self.string() } else { self.word().map(Text::from).map_err(|_| self.expected("a name")) }
    }

    /// Reads `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Text> {
        if !self.peek("@") {
            return Err(self.expected("a symbol, such as `@name`"));
        }
        self.at += 1;
        self.word_or_string()
    }

    /// Reads one or more items with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(4);
        items.push(item(self)?);
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    pub fn list<T>(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.peek(close) { Vec::new() } else { self.nested(|parser| parser.separated(item))? };
        if self.eat(close) { Ok(items) } else { Err(self.expected(&format!("`,` or `{close}`"))) }
    }

    /// Reads something one level deeper, within [`limits::NESTING`].
    pub(in crate::text) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub(in crate::text) fn reach_depth(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::NESTING {
            return Err(self.error_at(self.mark(), format!("this is nested more than {} deep", limits::NESTING)));
        }
        Ok(())
    }
}
