//! Reads strings in quotes, and the names that may be written as one.

use super::parser::Parser;
use super::token::Mark;
use crate::{Result, Text};

/// Whether `byte` stands for itself in a string.
#[inline]
fn is_plain(byte: u8) -> bool {
    // Letters, digits and the dot all take the first test.
    (byte > b'"' && byte != b'\\') || !matches!(byte, b'"' | b'\\' | b'\n')
}

fn hex_digit(byte: u8) -> Option<u8> {
    Some(char::from(byte).to_digit(16)? as u8)
}

/// The byte that the start of `text` stands for, and the text after it. `None` for an escape that is not known.
fn unescape_first(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [b'\\', b'n', rest @ ..] => Some((b'\n', rest)),
        [b'\\', b't', rest @ ..] => Some((b'\t', rest)),
        [b'\\', same @ (b'"' | b'\\'), rest @ ..] => Some((*same, rest)),
        [b'\\', high, low, rest @ ..] => Some((hex_digit(*high)? << 4 | hex_digit(*low)?, rest)),
        [b'\\', ..] | [] => None,
        [first, rest @ ..] => Some((*first, rest)),
    }
}

impl Parser<'_> {
    /// The offset just past the string that starts at `start`.
    pub(super) fn string_end(&self, start: usize) -> Result<usize> {
        let mut at = start + 1;
        loop {
            at = self.run_end(at, is_plain);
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
        let written = &self.text.as_bytes()[self.at + 1..end - 1];
        let text = if written.contains(&b'\\') { self.unescape(written, end - 1)? } else { written.into() };
        self.seek(end);
        Ok(text)
    }

    /// The bytes that `written` stands for, which ends at the offset `end`.
    fn unescape(&self, mut written: &[u8], end: usize) -> Result<Text> {
        let mut bytes = Vec::with_capacity(written.len());
        while !written.is_empty() {
            let Some((byte, rest)) = unescape_first(written) else {
                let message = r#"unknown escape; use \n, \t, \", \\ or two hexadecimal digits"#;
                return Err(self.error_at(Mark(end - written.len()), message));
            };
            bytes.push(byte);
            written = rest;
        }
        Ok(bytes.as_slice().into())
    }

    /// Reads a bare word or a string.
    pub fn word_or_string(&mut self) -> Result<Text> {
        if self.peek("\"") {
            return self.string();
        }
        let word = self.peek_word_bytes();
        if word.is_empty() {
            return Err(self.expected("a name"));
        }
        self.seek(self.at + word.len());
        Ok(word.into())
    }

    /// Reads `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Text> {
        if !self.peek("@") {
            return Err(self.expected("a symbol, such as `@name`"));
        }
        self.at += 1;
        self.word_or_string()
    }

    /// Reads one of `choices`, bare or in quotes, and gives its position.
    pub fn keyword(&mut self, choices: &[&str]) -> Result<usize> {
        let start = self.at;
        let word = self.peek_word_bytes();
        let found = if !word.is_empty() {
            self.seek(start + word.len());
            position_among(choices, word)
        } else if self.peek("\"") {
            position_among(choices, self.string()?.as_bytes())
        } else {
            None
        };
        let Some(position) = found else {
            self.at = start;
            return Err(self.expected(&format!("one of {}", choices.join(", "))));
        };
        Ok(position)
    }
}

#[inline]
fn position_among(choices: &[&str], word: &[u8]) -> Option<usize> {
    // Keywords are so short that a loop is cheaper than a call to compare them.
    choices.iter().position(|choice| choice.len() == word.len() && choice.bytes().zip(word).all(|(a, &b)| a == b))
}
