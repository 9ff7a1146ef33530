//! Checks a file's `{-# .. #-}` sections.

use super::is_mlir_dialect;
use crate::Result;
use crate::text::parse::parser::Parser;

impl Parser<'_> {
    pub(in crate::text::parse) fn check_metadata(&mut self) -> Result<()> {
        self.list("{-#", "#-}", |parser| {
            let is_of_dialects = parser.eat("dialect_resources");
            if !is_of_dialects && !parser.eat("external_resources") {
                return Err(parser.expected("`dialect_resources` or `external_resources`"));
            }
            parser.expect(":")?;
            parser.list("{", "}", |parser| parser.check_resources(is_of_dialects))
        })?;
        Ok(())
    }

    /// Checks `owner: { key: value, .. }`.
    fn check_resources(&mut self, is_of_dialect: bool) -> Result<()> {
        let start = self.mark();
        let owner = self.word()?;
        let has_blobs = is_of_dialect && owner == "builtin";
        if is_of_dialect && !has_blobs && (self.has_dialect(owner) || !is_mlir_dialect(owner)) {
            return Err(self.error_at(start, format!("it has no dialect `{owner}` with resources")));
        }
        self.expect(":")?;
        self.list("{", "}", |parser| {
            parser.word_or_string()?;
            parser.expect(":")?;
            if has_blobs {
                parser.check_blob()?;
            } else if !parser.eat("true") && !parser.eat("false") {
                parser.string()?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// A blob's first four bytes are its alignment, lowest first.
    fn check_blob(&mut self) -> Result<()> {
        let start = self.mark();
        let digits = self.hex_digits()?;
        let alignment = digits.get(..8).and_then(|first| u32::from_str_radix(first, 16).ok());
        match alignment.map(u32::swap_bytes) {
            Some(alignment) if alignment.is_power_of_two() || (alignment == 0 && digits.len() == 8) => Ok(()),
            _ => Err(self.error_at(start, "the first four bytes of a blob are its alignment, which is a power of two")),
        }
    }
}
