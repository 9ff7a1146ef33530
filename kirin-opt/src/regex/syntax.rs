//! Reads a regular expression by recursive descent, and refuses what LLVM's `regcomp` refuses.

use kirin_core::{Error, Result, limits};

use super::{Anchor, Regex};

/// POSIX's `RE_DUP_MAX`.
const MAX_COUNT: usize = 255;

type Class = Box<[bool; 256]>;

impl Regex {
    pub fn parse(text: &str, ignores_case: bool) -> Result<Self> {
        let mut cursor = Cursor { rest: text.as_bytes(), depth: 0, ignores_case };
        cursor
            .alternatives()
            .map_err(|why| Error::new(format!("the regular expression `{text}` cannot be used: {why}")))
    }
}

struct Cursor<'a> {
    rest: &'a [u8],
    /// How many parentheses are open.
    depth: usize,
    ignores_case: bool,
}

impl Cursor<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest.starts_with(token.as_bytes());
        if is_next {
            self.rest = &self.rest[token.len()..];
        }
        is_next
    }

    fn next_byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn alternatives(&mut self) -> Result<Regex, &'static str> {
        let first = self.sequence()?;
        if !self.rest.starts_with(b"|") {
            return Ok(first);
        }
        let mut branches = vec![first];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(Regex::Alternatives(branches))
    }

    fn sequence(&mut self) -> Result<Regex, &'static str> {
        let mut parts = Vec::new();
        loop {
            match self.rest.first() {
                None | Some(b'|') => break,
                Some(b')') if self.depth > 0 => break,
                Some(_) => parts.push(self.repetition()?),
            }
        }
        if parts.is_empty() {
            return Err("it is empty, or has an empty alternative");
        }
        Ok(Regex::Sequence(parts))
    }

    /// A brace that no digit follows is an ordinary character.
    fn is_at_repeat(&self) -> bool {
        matches!(self.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    fn repetition(&mut self) -> Result<Regex, &'static str> {
        if self.is_at_repeat() {
            return Err("a `*`, `+`, `?` or count has nothing to repeat; POSIX has no `*?` and no `(?`");
        }
        let atom = self.atom()?;
        if !self.is_at_repeat() {
            return Ok(atom);
        }
        if matches!(atom, Regex::Anchor(Anchor::LineStart)) {
            return Err("`^` cannot be repeated");
        }
        let (min, max) = match self.next_byte() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => self.bounds()?,
        };
        Ok(Regex::Repetition { body: Box::new(atom), min, max })
    }

    /// Reads what follows the brace of `{2}`, `{2,}` or `{2,4}`.
    fn bounds(&mut self) -> Result<(usize, Option<usize>), &'static str> {
        let min = self.count();
        let max = if self.eat(",") { self.count() } else { min };
        if !self.eat("}") {
            return Err("a count is not closed; the first `}}` ends an expression, so write `{{(x{2})}}`");
        }
        match (min, max.or(min)) {
            (Some(min), Some(largest)) if min <= largest && largest <= MAX_COUNT => Ok((min, max)),
            _ => Err("its counts must be in order, and at most 255"),
        }
    }

    fn count(&mut self) -> Option<usize> {
        let mut count: Option<usize> = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(usize::from(digit - b'0')));
            self.rest = rest;
        }
        count
    }

    fn atom(&mut self) -> Result<Regex, &'static str> {
        if self.eat("[[:<:]]") {
            return Ok(Regex::Anchor(Anchor::WordStart));
        }
        if self.eat("[[:>:]]") {
            return Ok(Regex::Anchor(Anchor::WordEnd));
        }
        let mut class: Class = Box::new([false; 256]);
        let mut is_negated = false;
        match self.next_byte().ok_or("it ends too soon")? {
            b'(' => return self.group(),
            b')' => return Err("a `)` closes nothing"),
            b'^' => return Ok(Regex::Anchor(Anchor::LineStart)),
            b'$' => return Ok(Regex::Anchor(Anchor::LineEnd)),
            b'.' => is_negated = true,
            b'[' => {
                is_negated = self.eat("^");
                self.bracket_members(&mut class)?;
            }
            b'\\' => match self.rest {
                [] => return Err("it ends in a backslash"),
                [b'1'..=b'9', ..] | [b'g', b'{', ..] => {
                    return Err("numbered back-references are not supported; write `[[NAME:..]]`, then `[[NAME]]`");
                }
                [escaped, rest @ ..] => {
                    class[usize::from(*escaped)] = true;
                    self.rest = rest;
                }
            },
            byte => class[usize::from(byte)] = true,
        }
        if self.ignores_case {
            for lower in b'a'..=b'z' {
                let upper = usize::from(lower.to_ascii_uppercase());
                class[upper] |= class[usize::from(lower)];
                class[usize::from(lower)] = class[upper];
            }
        }
        if is_negated {
            *class = class.map(|is_member| !is_member);
            class[usize::from(b'\n')] = false;
        }
        Ok(Regex::Class(class))
    }

    fn group(&mut self) -> Result<Regex, &'static str> {
        if self.eat(")") {
            return Ok(Regex::Sequence(Vec::new()));
        }
        if self.depth == limits::NESTING {
            return Err("its parentheses are nested too deep");
        }
        self.depth += 1;
        let inner = self.alternatives()?;
        self.depth -= 1;
        if self.eat(")") { Ok(inner) } else { Err("a `(` is never closed") }
    }

    /// Reads the rest of `[..]`. A backslash is an ordinary member, and so is a `]` that is first or a `-` at
    /// either end.
    fn bracket_members(&mut self, class: &mut Class) -> Result<(), &'static str> {
        if let [first @ (b']' | b'-'), rest @ ..] = self.rest {
            class[usize::from(*first)] = true;
            self.rest = rest;
        }
        while !self.eat("]") {
            let (first, last, length) = match *self.rest {
                [] => return Err("a `[` is never closed"),
                [b'[', b':', ..] => {
                    self.named_class(class)?;
                    continue;
                }
                [b'[', b'.' | b'=', ..] | [_, b'-', b'[', b'.', ..] => {
                    return Err("collating symbols and equivalence classes, `[.x.]` and `[=x=]`, are not supported");
                }
                [b'-', b']', ..] => (b'-', b'-', 1),
                [b'-', ..] => return Err("a `-` in brackets must be first, last or in a range"),
                [first, b'-', last, ..] if last != b']' => (first, last, 3),
                [only, ..] => (only, only, 1),
            };
            if first > last {
                return Err("a range in brackets runs backwards");
            }
            class[usize::from(first)..=usize::from(last)].fill(true);
            self.rest = &self.rest[length..];
        }
        Ok(())
    }

    fn named_class(&mut self, class: &mut Class) -> Result<(), &'static str> {
        type Contains = fn(&u8) -> bool;
        const CLASSES: [(&str, Contains); 12] = [
            ("[:alnum:]", u8::is_ascii_alphanumeric),
            ("[:alpha:]", u8::is_ascii_alphabetic),
            ("[:blank:]", |byte| matches!(byte, b' ' | b'\t')),
            ("[:cntrl:]", u8::is_ascii_control),
            ("[:digit:]", u8::is_ascii_digit),
            ("[:graph:]", u8::is_ascii_graphic),
            ("[:lower:]", u8::is_ascii_lowercase),
            ("[:print:]", |byte| matches!(byte, b' '..=b'~')),
            ("[:punct:]", u8::is_ascii_punctuation),
            ("[:space:]", |byte| matches!(byte, b' ' | b'\t'..=b'\r')),
            ("[:upper:]", u8::is_ascii_uppercase),
            ("[:xdigit:]", u8::is_ascii_hexdigit),
        ];
        for (name, contains) in CLASSES {
            if self.eat(name) {
                for byte in 0..=u8::MAX {
                    class[usize::from(byte)] |= contains(&byte);
                }
                return Ok(());
            }
        }
        Err("it names a character class that POSIX does not have")
    }
}
