//! Checks locations.

use super::{dialect_of, is_mlir_dialect};
use crate::text::parse::parser::Parser;
use crate::{Attr, Result};

impl Parser<'_> {
    /// Checks the `(..)` after `loc`.
    pub(in crate::text::parse) fn check_location(&mut self) -> Result<()> {
        self.expect("(")?;
        self.nested(Self::check_bare_location)?;
        self.expect(")")
    }

    fn check_bare_location(&mut self) -> Result<()> {
        let start = self.mark();
        if self.peek("#") {
            return match self.attr()? {
                Attr::Opaque(text) if text.starts_with("loc(") || dialect_of(&text).is_some_and(is_mlir_dialect) => {
                    Ok(())
                }
                other => Err(self.error_at(start, format!("`{other}` is not a location"))),
            };
        }
        if self.eat("unknown") {
            return Ok(());
        }
        if self.eat("callsite") {
            self.expect("(")?;
            self.nested(Self::check_bare_location)?;
            self.expect("at")?;
            self.nested(Self::check_bare_location)?;
            return self.expect(")");
        }
        if self.eat("fused") {
            if self.eat("<") {
                self.attr()?;
                self.expect(">")?;
            }
            self.list("[", "]", Self::check_bare_location)?;
            return Ok(());
        }
        if !self.peek("\"") {
            return Err(self.expected("a location"));
        }
        self.string()?;
        if self.peek("(") { self.check_location() } else { self.check_file_position() }
    }

    /// Checks what follows a file's name: nothing, `:1`, `:1:2`, `:1:2 to :4` or `:1:2 to 3:4`.
    fn check_file_position(&mut self) -> Result<()> {
        for _ in 0..2 {
            if !self.eat(":") {
                return Ok(());
            }
            self.integer::<u32>()?;
        }
        if self.eat("to") {
            if self.peek_integer() {
                self.integer::<u32>()?;
            }
            self.expect(":")?;
            self.integer::<u32>()?;
        }
        Ok(())
    }
}
