//! The parser's state, and the tokens that everything else is made of.
//!
//! There is no separate lexer: MLIR's tokens depend on where they stand (`4x?xf32`, the body of an unknown type).

use std::sync::Arc;

use super::ahead::Ahead;
use super::aliases::Aliases;
use super::format::Fields;
use super::generic::GenericNames;
use super::lists::Lists;
use super::scope::Scope;
use super::token::{Mark, is_name_byte, is_token_start, is_word_byte, is_word_start, leading_spaces, run_end};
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
    pub(super) source: &'a Arc<Source>,
    /// The source's text, up to the end of the part that is being read.
    pub(super) text: &'a str,
    /// The start of the next token.
    pub(super) at: usize,
    pub(super) group: &'a Group,
    pub(super) aliases: Aliases<'a>,
    pub(super) ahead: Ahead<'a>,
    /// The names in text that is kept as it was read.
    pub(super) opaque_symbols: rustc_hash::FxHashSet<Text>,
    /// The names after a `::`, which are used from outside their module.
    pub(super) nested_symbols: rustc_hash::FxHashSet<Text>,
    pub(super) warnings: Vec<Error>,
    /// Whether text is being read only to warn of it.
    pub(super) is_checking: bool,
    pub(super) distinct_uses: Vec<Distinct>,
    /// Where a dialect could not read a built-in type or attribute.
    pub(super) refused: rustc_hash::FxHashSet<usize>,
    pub(super) depth: usize,
    /// The greatest depth reached, by which an alias's own depth is measured.
    pub(super) deepest: usize,
    pub(super) scope: Scope<'a>,
    /// The scopes around an isolated region, innermost last.
    #[expect(clippy::vec_box, reason = "a scope is large, and is boxed while its statement is read")]
    pub(super) outer: Vec<Box<Scope<'a>>>,
    pub(super) current: Current<'a>,
    pub(super) default_dialect: DefaultPrefix<'a>,
    pub(super) generic_names: GenericNames<'a>,
    /// Buffers that the last statement left empty for the next.
    pub(super) spare_fields: Option<Box<Fields<'a>>>,
    pub(super) spare_lists: Option<Box<Lists<'a>>>,
    pub(super) spare_name: String,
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
pub(super) struct Current<'a> {
    pub kind: u16,
    pub start: usize,
    pub is_generic: bool,
    /// Holds the regions read so far, if the statement is isolated.
    pub nested: Option<Box<Scope<'a>>>,
}

impl<'a> Parser<'a> {
    /// The byte `ahead` bytes on, or 0 past the end.
    #[inline]
    pub(super) fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    /// The text from the next token on.
    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// The end of the run of bytes that pass `test`, from `start`.
    #[inline]
    pub(super) fn run_end(&self, start: usize, test: impl Fn(u8) -> bool) -> usize {
        run_end(self.text.as_bytes(), start, test)
    }

    /// Goes to the first token at or after `offset`.
    #[inline(always)]
    pub(super) fn seek(&mut self, offset: usize) {
        // One space is by far the commonest gap.
        let bytes = self.text.as_bytes();
        let next = if bytes.get(offset) == Some(&b' ') { offset + 1 } else { offset };
        self.at = next;
        if !bytes.get(next).is_some_and(|&byte| is_token_start(byte)) {
            self.skip_gap();
        }
    }

    #[inline(never)]
    fn skip_gap(&mut self) {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        loop {
            match bytes.get(at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => at += 1 + leading_spaces(&bytes[at + 1..]),
                Some(b'/') if bytes.get(at + 1) == Some(&b'/') => {
                    at = self.run_end(at, |byte| !matches!(byte, b'\n' | b'\r'));
                }
                _ => break,
            }
        }
        self.at = at;
    }

    /// Takes the text up to `end` as one token.
    #[inline]
    pub(super) fn take(&mut self, end: usize) -> &'a str {
        let token = &self.text[self.at..end];
        self.seek(end);
        token
    }

    /// Whether a digit is next.
    pub fn peek_integer(&self) -> bool {
        self.byte(0).is_ascii_digit()
    }

    #[inline]
    pub(super) fn is_at_end(&self) -> bool {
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
    #[inline(always)]
    pub fn peek(&self, token: &str) -> bool {
        match *token.as_bytes() {
            // `{-#` is one token, which starts the file's metadata.
            [b'{'] => self.byte(0) == b'{' && !(self.byte(1) == b'-' && self.byte(2) == b'#'),
            [only] if !is_word_byte(only) => self.byte(0) == only,
            [first, ..] if self.byte(0) != first => false,
            [b'-', b'>'] => self.byte(1) == b'>',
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
        self.eat_inline(token)
    }

    /// A copy of [`Parser::eat`] for the caller alone, which a constant `token` makes small.
    #[inline(always)]
    pub(super) fn eat_inline(&mut self, token: &str) -> bool {
        let is_next = self.peek(token);
        if is_next {
            self.seek(self.at + token.len());
        }
        is_next
    }

    /// Reads `token`.
    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        self.expect_inline(token)
    }

    #[inline(always)]
    pub(super) fn expect_inline(&mut self, token: &str) -> Result<()> {
        if self.eat_inline(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    #[cold]
    fn expected_token(&self, token: &str) -> Error {
        self.expected(&format!("`{token}`"))
    }

    /// Reads a comma, if `token` follows it.
    #[inline]
    pub(super) fn eat_comma_before(&mut self, token: &str) -> bool {
        let start = self.at;
        if self.eat_inline(",") && self.peek(token) {
            return true;
        }
        self.at = start;
        false
    }

    /// The bytes of the bare word that is next. There are none if no word is.
    #[inline]
    pub(super) fn peek_word_bytes(&self) -> &'a [u8] {
        if !is_word_start(self.byte(0)) {
            return &[];
        }
        &self.text.as_bytes()[self.at..self.run_end(self.at + 1, is_word_byte)]
    }

    /// The bare word that is next, if one is.
    #[inline]
    pub(super) fn peek_word(&self) -> Option<&'a str> {
        match self.peek_word_bytes().len() {
            0 => None,
            length => Some(&self.text[self.at..self.at + length]),
        }
    }

    /// Reads a bare word.
    pub fn word(&mut self) -> Result<&'a str> {
        let word = self.peek_word().ok_or_else(|| self.expected("a keyword"))?;
        Ok(self.take(self.at + word.len()))
    }

    /// Reads a sigil and the name after it, and gives both.
    #[inline]
    pub(super) fn sigil_name(&mut self, sigil: u8, what: &str) -> Result<&'a str> {
        let end = self.run_end(self.at + 1, is_name_byte);
        if self.byte(0) != sigil || end == self.at + 1 {
            return Err(self.expected(what));
        }
        Ok(self.take(end))
    }

    /// Reads one or more items with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(4);
        self.each_separated(|parser| {
            items.push(item(parser)?);
            Ok(())
        })?;
        Ok(items)
    }

    /// Like [`Parser::separated`], for a `read` that keeps the items itself.
    #[inline(always)]
    pub(super) fn each_separated(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            read(self)?;
            if !self.eat_inline(",") {
                return Ok(());
            }
        }
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    pub fn list<T>(&mut self, open: &str, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each_in_dynamic_list(open, close, &mut |parser| {
            items.push(item(parser)?);
            Ok(())
        })?;
        Ok(items)
    }

    /// One copy of [`Parser::each_in_list`], for all the lists that are not worth their own.
    fn each_in_dynamic_list(
        &mut self,
        open: &str,
        close: &str,
        read: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.each_in_list(open, close, read)
    }

    /// Like [`Parser::list`], for a `read` that keeps the items itself.
    #[inline(always)]
    pub(super) fn each_in_list(
        &mut self,
        open: &str,
        close: &str,
        read: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expect_inline(open)?;
        if !self.peek(close) {
            self.nested(|parser| parser.each_separated(read))?;
        }
        if self.eat_inline(close) { Ok(()) } else { Err(self.unclosed_list(close)) }
    }

    #[cold]
    fn unclosed_list(&self, close: &str) -> Error {
        self.expected(&format!("`,` or `{close}`"))
    }

    /// Reads something one level deeper, within [`limits::NESTING`].
    #[inline(always)]
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub(super) fn reach_depth(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth <= limits::NESTING { Ok(()) } else { Err(self.too_deep()) }
    }

    #[cold]
    fn too_deep(&self) -> Error {
        self.error_at(self.mark(), format!("this is nested more than {} deep", limits::NESTING))
    }
}
