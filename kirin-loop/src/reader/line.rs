//! The words of one line of a listing, whose values are written as Ruby writes them.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use crate::Data;

/// How deep a value may nest.
const MAX_DEPTH: usize = 32;

pub struct Line<'a> {
    pub source: &'a Arc<Source>,
    pub rest: &'a str,
    /// The offset in the source at which the line ends.
    pub end: usize,
}

impl<'a> Line<'a> {
    pub fn location(&self) -> Location {
        Location::new(self.source, self.end - self.rest.trim_start().len())
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message.into()).at(self.location())
    }

    pub fn is_over(&self) -> bool {
        self.rest.trim_start().is_empty() || self.peek("#")
    }

    pub fn peek(&self, token: &str) -> bool {
        self.rest.trim_start().starts_with(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(format!("expected `{token}`"))) }
    }

    /// A name, a number, or a symbol after its colon.
    pub fn word(&mut self) -> Result<&'a str> {
        let text = self.rest.trim_start();
        let length = text.find(|next: char| !next.is_alphanumeric() && !"_.:+-?!".contains(next)).unwrap_or(text.len());
        if length == 0 {
            return Err(self.error("expected a name or a number"));
        }
        self.rest = &text[length..];
        Ok(&text[..length])
    }

    /// Items between commas, up to `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.error(format!("expected `,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A symbol is read as a string.
    pub fn value(&mut self, depth: usize) -> Result<Data> {
        let start = self.location();
        if depth > MAX_DEPTH {
            Err(self.error(format!("a value is nested more than {MAX_DEPTH} deep")))
        } else if self.eat("[") {
            self.list("]", |line| line.value(depth + 1)).map(Data::array)
        } else if self.eat("{") {
            self.list("}", |line| Ok((line.key()?, line.value(depth + 1)?))).map(Data::object)
        } else if self.eat("\"") || self.eat(":\"") {
            Ok(self.string()?[..].into())
        } else {
            Ok(match self.word()? {
                "nil" => Data::NULL,
                word @ ("true" | "false") => (word == "true").into(),
                word if word.starts_with(':') => word[1..].into(),
                word if word.trim_start_matches('-').bytes().all(|digit| digit.is_ascii_digit()) => word
                    .parse::<i128>()
                    .map_err(|_| Error::new("expected an integer that fits 128 bits").at(start))?
                    .into(),
                word => {
                    word.parse::<f64>().map_err(|_| Error::new(format!("`{word}` is not a value")).at(start))?.into()
                }
            })
        }
    }

    /// `key:`, `:key =>` or `"key" =>`.
    fn key(&mut self) -> Result<String> {
        let key = if self.eat("\"") { self.string()? } else { self.word()?.into() };
        if self.eat("=>") || self.eat(":") || key.ends_with(':') {
            Ok(key.trim_matches(':').into())
        } else {
            Err(self.error("expected `=>`"))
        }
    }

    /// What follows an opening quote.
    fn string(&mut self) -> Result<String> {
        let mut text = String::new();
        let start = self.location();
        loop {
            match self.next_char().ok_or_else(|| Error::new("this string has no end").at(start.clone()))? {
                '"' => return Ok(text),
                '\\' => text.push(self.escape().ok_or_else(|| self.error("this is not an escape"))?),
                plain => text.push(plain),
            }
        }
    }

    fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// The character that the escape after a backslash stands for.
    fn escape(&mut self) -> Option<char> {
        let (digits, rest) = match self.next_char()? {
            'u' if self.rest.starts_with('{') => self.rest[1..].split_once('}')?,
            'u' => self.rest.split_at_checked(4)?,
            // A byte past ASCII is no character of its own.
            'x' => self.rest.split_at_checked(2).filter(|(digits, _)| *digits < "80")?,
            letter => return Some(escaped_letter(letter)),
        };
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }
}

fn escaped_letter(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        's' => ' ',
        't' => '\t',
        'v' => '\x0b',
        '0' => '\0',
        other => other,
    }
}
