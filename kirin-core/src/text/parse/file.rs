//! Reads a whole file.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::parser::{DefaultPrefix, Parser};
use super::scope::Scope;
use super::token::Mark;
use crate::builtin::Module;
use crate::ir::HiddenSymbols;
use crate::{Error, Group, Ir, Result, Source, limits};

impl Ir {
    /// Reads MLIR text and verifies it, types included. Statements that are not inside one `module` get one
    /// around them.
    ///
    /// Errors name the text `<input>`; [`Ir::parse_source`] takes a name.
    pub fn parse(group: &Group, text: &str) -> Result<Self> {
        let source = Source::new("<input>", text);
        Self::parse_source(group, &source, ..)
    }

    /// Like [`Ir::parse`], for the bytes `range` of a named text; `..` is all of it.
    pub fn parse_source(group: &Group, source: &Arc<Source>, range: impl RangeBounds<usize>) -> Result<Self> {
        let ir = Parser::new(group, source, range)?.file()?;
        ir.verify_type()?;
        Ok(ir)
    }
}

impl<'a> Parser<'a> {
    /// A parser for the bytes `range` of `source`, with which to read types, attributes and literals on their own.
    pub fn new(group: &'a Group, source: &'a Arc<Source>, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => source.text().len(),
        };
        if source.text().get(start..end).is_none() || end > limits::SOURCE_LENGTH {
            let name = source.name();
            let most = limits::SOURCE_LENGTH;
            return Err(Error::new(format!(
                "bytes {start}..{end} of {name} cannot be read; a text has at most {most}"
            )));
        }
        let mut ir = Ir::new(group);
        ir.source = Some(source.clone());
        let mut parser = Self {
            source,
            text: &source.text()[..end],
            at: 0,
            group,
            aliases: Default::default(),
            ahead: Default::default(),
            opaque_symbols: Default::default(),
            nested_symbols: Default::default(),
            warnings: Vec::new(),
            is_checking: false,
            distinct_uses: Vec::new(),
            refused: Default::default(),
            depth: 0,
            deepest: 0,
            scope: Scope::new(ir),
            outer: Vec::new(),
            current: Default::default(),
            default_dialect: DefaultPrefix { in_mlir: "builtin.", of_parent: "" },
            generic_names: Default::default(),
            spare_fields: None,
            spare_lists: None,
            spare_name: String::new(),
        };
        parser.seek(start);
        Ok(parser)
    }

    /// Checks that nothing is left to read.
    pub fn expect_end(&self) -> Result<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    fn file(mut self) -> Result<Ir> {
        let block = self.scope.ir.body_block().expect("a new module has a block");
        let region = self.scope.ir.parent_region(block);
        let mut metadata = String::new();
        self.scope.open_region(region);
        while !self.is_at_end() {
            match self.byte(0) {
                b'#' | b'!' => self.hiding_symbols(Self::alias_definition)?,
                _ if self.peek("{-#") => metadata = metadata + "\n" + self.metadata()? + "\n",
                _ => {
                    // A module that is left out costs a level too, or the text that is printed might not read back.
                    let is_module =
                        self.peek("module") || self.peek("builtin.module") || self.peek("\"builtin.module\"");
                    self.depth = usize::from(!is_module);
                    self.statement(block)?;
                }
            }
        }
        self.close_region()?;
        let warnings = self.finish_warnings();
        let mut ir = self.scope.ir;
        if let Some(first) = ir.first_stmt(block)
            && first.next().is_none()
            && first.is::<Module>()
        {
            let module = first.id();
            ir = ir.into_nested(module);
        }
        ir.remarks.aliases = self.aliases.mentioned();
        ir.remarks.metadata = metadata;
        ir.remarks.warnings = warnings;
        if !self.opaque_symbols.is_empty() || !self.nested_symbols.is_empty() {
            ir.share_symbols(&Arc::new(HiddenSymbols { opaque: self.opaque_symbols, nested: self.nested_symbols }));
        }
        Ok(ir)
    }

    /// Reads `{-# .. #-}`, which holds the blobs that `dense_resource` refers to.
    fn metadata(&mut self) -> Result<&'a str> {
        let end = self.bracket_end(self.at)?;
        if !self.text[..end].ends_with("#-}") {
            return Err(self.error_at(Mark(end - 1), "expected `#-}`"));
        }
        self.warn_unless("section", Self::check_metadata);
        Ok(self.take(end))
    }
}
