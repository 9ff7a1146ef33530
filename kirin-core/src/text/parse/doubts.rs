//! Warns of text that is passed through unread, and that MLIR would reject.

use super::parser::Parser;
use super::token::{Mark, is_word_byte, is_word_start};
use crate::{Attr, PartialDialect, Result, Type};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !u8::try_from(letter).is_ok_and(is_word_byte))
        .filter(|word| word.bytes().next().is_some_and(is_word_start))
}

impl Parser<'_> {
    /// Adds to [`Ir::warnings`](crate::Ir::warnings), about text that is accepted all the same.
    #[cold]
    pub fn warn(&mut self, mark: Mark, message: impl Into<String>) {
        self.warnings.push(self.error_at(mark, message));
    }

    /// Warns unless `read` succeeds here. Nothing is consumed.
    pub(super) fn doubt(&mut self, what: &str, read: impl FnOnce(&mut Self) -> Result<()>) {
        let (start, count) = (self.at, self.warnings.len());
        let outcome = read(self);
        self.at = start;
        self.warnings.truncate(count);
        if let Err(error) = outcome {
            self.warn(self.mark(), format!("MLIR rejects this {what}: {}", error.message()));
        }
    }

    pub(super) fn location_body(&mut self) -> Result<()> {
        let inner = |parser: &mut Self| parser.nested(Self::location_body);
        if self.peek("#") {
            self.attr()?;
        } else if self.eat("callsite") {
            self.expect("(").and_then(|()| inner(self))?;
            self.expect("at").and_then(|()| inner(self))?;
            self.expect(")")?;
        } else if self.eat("fused") {
            if self.eat("<") {
                self.attr().and_then(|_| self.expect(">"))?;
            }
            self.list("[", "]", Self::location_body)?;
        } else if !self.eat("unknown") {
            self.string().map_err(|_| self.expected("a location"))?;
            if self.eat("(") {
                return inner(self).and_then(|()| self.expect(")"));
            }
            while self.eat(":") || self.eat("to") {
                self.eat(":");
                self.integer::<u32>()?;
            }
        }
        Ok(())
    }

    pub(super) fn metadata_body(&mut self) -> Result<()> {
        let section = |parser: &mut Self| {
            parser.keyword(&["dialect_resources", "external_resources"])?;
            parser.expect(":")?;
            if !parser.peek("{") {
                return Err(parser.expected("`{`"));
            }
            parser.bracket_end(parser.at).map(|end| parser.seek(end))
        };
        self.list("{-#", "#-}", section).map(drop)
    }

    /// `text` is what follows `affine_map` or `affine_set`.
    pub(super) fn doubt_affine(&mut self, mark: Mark, text: &str) {
        let (declared, body) = text.split_once("->").or(text.split_once(':')).unwrap_or((text, ""));
        let known: rustc_hash::FxHashSet<&str> = words(declared).chain(["floordiv", "ceildiv", "mod"]).collect();
        if let Some(name) = words(body).find(|name| !known.contains(name)) {
            self.warn(mark, format!("MLIR rejects this: `{name}` is neither a dimension nor a symbol"));
        }
    }

    pub(super) fn doubt_layout(&mut self, mark: Mark, layout: &Attr, rank: Option<usize>) {
        let text = layout.to_string();
        let listed = |open: &str, close: char| Some(text.strip_prefix(open)?.split_once(close)?.0);
        let count =
            listed("strided<[", ']').or(listed("affine_map<(", ')')).map(|list| list.split_terminator(',').count());
        if count.is_some() && count != rank {
            self.warn(mark, "MLIR rejects a layout whose rank is not that of its memref");
        }
    }

    pub(super) fn doubt_element(&mut self, mark: Mark, container: &str, element: &Type) {
        let text = element.as_opaque().unwrap_or_default();
        let is_valid = match container {
            "complex" => element.bit_width().is_some() && !element.is_index(),
            _ => {
                !(text == "none" || text.starts_with("tuple") || (text.starts_with("memref") && container != "memref"))
            }
        };
        if !is_valid {
            self.warn(mark, format!("MLIR rejects a {container} of `{element}`"));
        }
    }

    /// For a statement that the group does not have.
    pub(super) fn doubt_name(&mut self, mark: Mark, name: &str) {
        let Some((dialect, _)) = name.split_once('.').filter(|(dialect, _)| self.has_dialect(dialect)) else {
            return;
        };
        if !self.group.extensions::<PartialDialect>().any(|(owner, _)| owner == dialect) {
            self.warn(
                mark,
                format!("the `{dialect}` dialect has no statement `{name}`{}", self.similar_statement(name)),
            );
        }
    }
}
