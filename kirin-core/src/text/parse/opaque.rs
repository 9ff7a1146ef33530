//! Aliases, and the text of what is passed through without being understood.

use std::sync::Arc;

use super::aliases::Alias;
use super::mentions::references;
use super::parser::Parser;
use super::token::{Mark, is_name_byte};
use crate::{Attr, Result, limits};

/// How bracketed text is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// Byte for byte: only its dialect knows which spaces matter.
    Verbatim,
    /// With even spacing and its aliases written out, so that equal things are equal text.
    Tidy,
}

/// What `<` and `>` can be between brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Angles {
    AlwaysBrackets,
    /// `<=`, and a `>` that closes nothing, are comparisons.
    MayCompare,
}

impl<'a> Parser<'a> {
    /// Reads the built-in type or attribute that is next with a dialect's `parse`, or leaves it to be kept as text.
    pub(super) fn claimed<T>(&mut self, parse: fn(&mut Parser<'_>) -> Result<T>) -> Option<T> {
        let start = self.at;
        let warnings = self.warnings.len();
        // What holds a refused part is read twice, so the work would double with each level.
        if self.refused.contains(&start) {
            return None;
        }
        let outcome = self.hiding_symbols(|parser| {
            parser.word()?;
            parser.nested(parse)
        });
        if outcome.is_err() {
            self.at = start;
            self.warnings.truncate(warnings);
            self.refused.insert(start);
        }
        outcome.ok()
    }

    /// Reads `#name = attribute` or `!name = type`.
    pub(super) fn alias_definition(&mut self) -> Result<()> {
        let start = self.mark();
        let name = self.sigil_name(self.byte(0), "the name of an alias")?;
        self.expect("=")?;
        if name.contains('.') {
            return Err(self.error_at(start, "the name of an alias cannot have a `.`"));
        }
        // This very definition may have been read already, for a use above it.
        if self.aliases.defined.get(name).is_some_and(|alias| alias.offset != self.at) {
            return Err(self.error_at(start, format!("the alias `{name}` is defined twice")));
        }
        self.alias_value(name)
    }

    fn alias_value(&mut self, name: &'a str) -> Result<()> {
        let start = self.at;
        let expansion = self.aliases.expansion;
        let deepest = std::mem::replace(&mut self.deepest, self.depth);
        let value = if name.starts_with('!') { Attr::Type(self.ty()?) } else { self.attr()? };
        let length = self.at - start + (self.aliases.expansion - expansion);
        let depth = self.deepest - self.depth;
        self.ahead.forget();
        Arc::make_mut(&mut self.aliases.defined).entry(name).or_insert(Alias { value, offset: start, length, depth });
        self.deepest = deepest;
        Ok(())
    }

    /// The value of the alias `name`, which is used at `mark`.
    pub(super) fn alias(&mut self, name: &'a str, mark: Mark) -> Result<Attr> {
        if !self.aliases.defined.contains_key(name)
            && let Some(offset) = self.later_definition(name)
            // A location's value, which is being read early, may use any alias that stands above it.
            && (offset < mark.0 || self.text[offset..].starts_with("loc") || self.is_trailing_location(mark))
        {
            let resume = std::mem::replace(&mut self.at, offset);
            self.nested(|parser| parser.alias_value(name))?;
            self.at = resume;
        }
        let Some(alias) = self.aliases.defined.get(name) else {
            return Err(self.error_at(mark, format!("the alias `{name}` is not defined")));
        };
        let value = alias.value.clone();
        let depth = alias.depth;
        self.aliases.expansion += alias.length;
        if alias.offset > mark.0 && !self.is_trailing_location(mark) {
            self.warn(mark, format!("MLIR rejects `{name}` above its definition, but for a trailing `loc({name})`"));
        }
        if self.aliases.expansion > limits::ALIAS_EXPANSION {
            let message =
                format!("with its aliases written out, the file grows by over {} bytes", limits::ALIAS_EXPANSION);
            return Err(self.error_at(mark, message));
        }
        self.reach_depth(self.depth + depth)?;
        Ok(value)
    }

    /// Where the value of the alias `name` stands, if that is further down.
    fn later_definition(&mut self, name: &str) -> Option<usize> {
        if self.aliases.later.is_none() {
            let resume = self.at;
            let mut later = rustc_hash::FxHashMap::default();
            for alias in references(&self.text[resume..]) {
                self.seek(alias.as_ptr().addr() - self.text.as_ptr().addr() + alias.len());
                if self.eat("=") {
                    later.entry(alias).or_insert(self.at);
                }
            }
            self.at = resume;
            self.aliases.later = Some(later);
        }
        self.aliases.later.as_ref()?.get(name).copied()
    }

    /// Whether the alias at `mark` is all of the `loc(..)` that follows a statement or an argument.
    fn is_trailing_location(&self, mark: Mark) -> bool {
        let Some(before) = self.text[..mark.0].trim_ascii_end().strip_suffix('(') else { return false };
        let Some(before) = before.trim_ascii_end().strip_suffix("loc") else { return false };
        // A comment may end in anything, so only the same line is looked at.
        !before.trim_end_matches([' ', '\t']).ends_with(['=', '[', ',', '<'])
    }

    /// Reads a `loc(..)`, if one is next.
    #[inline]
    pub(super) fn trailing_location(&mut self) -> Result<Option<Arc<str>>> {
        if !self.peek("loc") {
            return Ok(None);
        }
        self.location().map(Some)
    }

    pub(super) fn location(&mut self) -> Result<Arc<str>> {
        self.expect("loc")?;
        if !self.peek("(") {
            return Err(self.expected("`(`"));
        }
        self.warn_unless("location", Self::check_location);
        Ok(format!("loc{}", self.hiding_symbols(|parser| parser.bracketed(Keep::Tidy))?).into())
    }

    /// The offset just past the bracket that closes the one at `start`.
    pub(super) fn bracket_end(&self, start: usize) -> Result<usize> {
        self.balanced_end(start, Angles::MayCompare)
    }

    /// The same, for either reading of `<` and `>`.
    pub(super) fn balanced_end(&self, start: usize, angles: Angles) -> Result<usize> {
        let with_comparisons = angles == Angles::MayCompare;
        let bytes = self.text.as_bytes();
        let mut at = start;
        // The closing brackets that are awaited, innermost last.
        let mut open = Vec::new();
        loop {
            match (bytes.get(at), bytes.get(at + 1)) {
                (Some(b'"'), _) => at = self.string_end(at)? - 1,
                // The arrow, and the comparisons of an affine set, are not brackets.
                (Some(b'-'), Some(b'>')) => at += 1,
                (Some(b'<'), Some(b'=')) if with_comparisons && !open.is_empty() => {}
                (Some(b'<'), _) => open.push(b'>'),
                (Some(b'('), _) => open.push(b')'),
                (Some(b'['), _) => open.push(b']'),
                (Some(b'{'), _) => open.push(b'}'),
                (Some(byte), _) if open.last() == Some(byte) => {
                    open.pop();
                }
                (Some(b'>'), _) if with_comparisons => {}
                (Some(b')' | b']' | b'}' | b'>'), _) => {
                    return Err(self.error_at(Mark(at), "this closes no open bracket"));
                }
                (Some(_), _) => {}
                (None, _) => return Err(self.error_at(Mark(start), "this bracket is never closed")),
            }
            at += 1;
            if open.is_empty() {
                return Ok(at);
            }
        }
    }

    /// Reads an opening bracket and everything up to the one that closes it.
    pub(super) fn bracketed(&mut self, keep: Keep) -> Result<String> {
        if !matches!(self.byte(0), b'<' | b'(' | b'[') {
            return Err(self.expected("`<`"));
        }
        let start = self.at;
        let end = self.bracket_end(start)?;
        let mut tidy = String::new();
        while self.at < end {
            let token_start = self.at;
            let first = self.byte(0);
            let token_end = match first {
                b'"' => self.string_end(self.at)?,
                b'#' | b'!' => self.run_end(self.at + 1, is_name_byte),
                _ => self.text.ceil_char_boundary(self.at + 1),
            };
            let token = &self.text[token_start..token_end];
            let has_body = self.text[token_end..].starts_with('<');
            let is_alias = matches!(first, b'#' | b'!') && token.len() > 1 && !token.contains('.') && !has_body;
            self.at = token_end;
            if keep == Keep::Verbatim {
                if self.aliases.defined.contains_key(token) {
                    self.aliases.mentions.insert(token);
                }
                continue;
            }
            if is_alias {
                let value = self.alias(token, Mark(token_start))?.to_string();
                // Inside a location, the alias of another stands for its contents.
                tidy.push_str(value.strip_prefix("loc(").and_then(|inner| inner.strip_suffix(')')).unwrap_or(&value));
            } else {
                tidy.push_str(token);
                if matches!(first, b'#' | b'!') && has_body {
                    tidy.push_str(&self.nested(|parser| parser.bracketed(Keep::Verbatim))?);
                }
            }
            self.seek(self.at);
            let is_tight = matches!(first, b'<' | b'(' | b'[') || matches!(self.byte(0), b'>' | b')' | b']' | b',');
            let follows_space = self.text.as_bytes()[self.at - 1].is_ascii_whitespace();
            let is_comparison = self.byte(1) == b'=';
            if self.at < end && (first == b',' || (follows_space && (!is_tight || is_comparison))) {
                tidy.push(' ');
            }
        }
        self.seek(end);
        Ok(if keep == Keep::Verbatim { self.text[start..end].to_owned() } else { tidy })
    }

    /// Reads the rest of a type or attribute of a dialect that does not declare it.
    pub(super) fn unknown_symbol(&mut self, name: &str, mark: Mark, has_body: bool) -> Result<String> {
        if !self.group.allows_unknown() && !self.is_checking {
            return Err(self.error_at(mark, self.unknown_type_or_attribute(name)));
        }
        self.warn_of_unknown_symbol(mark, name, has_body);
        Ok(if has_body { format!("{name}{}", self.bracketed(Keep::Verbatim)?) } else { name.to_owned() })
    }

    /// Reads the rest of a type or attribute that is among `entries`: `#dialect.name<..>`, or `#dialect<name<..>>`.
    pub(super) fn declared_symbol<T>(
        &mut self,
        name: &str,
        has_body: bool,
        entries: impl Iterator<Item = (&'static str, fn(&mut Parser<'_>) -> Result<T>)>,
    ) -> Result<Option<T>> {
        let start = self.at;
        let inner = if has_body && self.eat("<") { self.word().ok() } else { None };
        let after_inner = std::mem::replace(&mut self.at, start);
        let name = &name[1..];
        let mut long_form = None;
        for (own, parse) in entries {
            if own == name {
                return parse(self).map(Some);
            }
            if let Some(inner) = inner
                && long_form.is_none()
                && own.split_once('.') == Some((name, inner))
            {
                long_form = Some(parse);
            }
        }
        let Some(parse) = long_form else { return Ok(None) };
        self.at = after_inner;
        let value = parse(self)?;
        self.expect(">")?;
        Ok(Some(value))
    }

    /// Reads `#name` or `!name`, and tells whether a `<` touches it.
    pub(super) fn symbol_head(&mut self, sigil: u8) -> Result<(&'a str, bool)> {
        let start = self.at;
        let name = self.sigil_name(sigil, "a name after the sigil")?;
        Ok((name, self.at == start + name.len() && self.peek("<")))
    }
}
