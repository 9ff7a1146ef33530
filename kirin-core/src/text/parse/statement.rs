//! Reads one statement: the names of its results, its own name, its syntax and its location.

use super::names::OperandName;
use super::parser::{Current, Parser};
use super::token::{Mark, packed_token};
use crate::dialect::group::UNKNOWN_KIND;
use crate::entity::{Id, IdRange, ValueId};
use crate::source::error::counted;
use crate::statement::contents::Contents;
use crate::statement::info::Form;
use crate::{Block, Error, Location, Result, Stmt};

/// `%name` or `%name:2`, before the `=` of a statement.
struct ResultName<'a> {
    name: OperandName<'a>,
    count: u32,
}

impl<'a> Parser<'a> {
    /// Reads a statement, and puts it at the end of `block`; or several, if they were read ahead.
    pub(super) fn statement(&mut self, block: Block) -> Result<()> {
        if self.ahead.has_stretches() && self.catch_up(block) {
            return Ok(());
        }
        let start = self.mark();
        // Most statements have one name at most, so the first is kept apart from the list.
        let mut first_name = None;
        let mut more_names = Vec::new();
        if self.peek("%") {
            first_name = Some(self.result_name()?);
            if self.peek(",") {
                more_names = self.more_result_names()?;
            }
            self.expect("=")?;
        }

        let is_generic = self.peek("\"");
        self.current = Current { kind: UNKNOWN_KIND, start: self.at, is_generic, nested: None };
        let stmt = if is_generic { self.generic_statement()? } else { self.custom_statement()? };
        self.scope.ir.append(stmt, block);
        if self.peek("loc") {
            self.annotate(stmt)?;
        }

        let view = self.scope.ir.stmt(stmt);
        let is_closed = view.is_closed();
        if let Some(first_name) = &first_name {
            self.name_results(view.result_ids(), first_name, &more_names)?;
        }
        if is_closed {
            self.read_ahead(start.0);
        }
        Ok(())
    }

    #[inline(always)]
    fn result_name(&mut self) -> Result<ResultName<'a>> {
        let name = self.new_name()?;
        let count = if self.eat(":") { self.integer()? } else { 1 };
        Ok(ResultName { name, count })
    }

    #[inline(never)]
    fn more_result_names(&mut self) -> Result<Vec<ResultName<'a>>> {
        let mut names = Vec::new();
        while self.eat(",") {
            names.push(self.result_name()?);
        }
        Ok(names)
    }

    /// Shares `results` out among the names, which must cover them exactly.
    #[inline]
    fn name_results(
        &mut self,
        results: IdRange<ValueId>,
        first: &ResultName<'a>,
        more: &[ResultName<'a>],
    ) -> Result<()> {
        let mut named = u64::from(first.count);
        let mut has_empty_name = first.count == 0;
        for name in more {
            named += u64::from(name.count);
            has_empty_name |= name.count == 0;
        }
        let mut next = match results.get(0) {
            Some(id) if named == results.len() as u64 && !has_empty_name => id,
            _ => return Err(self.wrong_result_count(first, results.len(), named)),
        };
        for ResultName { name, count } in std::iter::once(first).chain(more) {
            self.define(name, IdRange::new(next, *count as usize))?;
            next = ValueId::new(next.index() + *count as usize);
        }
        Ok(())
    }

    #[cold]
    fn wrong_result_count(&self, first: &ResultName<'a>, actual: usize, named: u64) -> Error {
        let message = format!("the statement has {}, but the text names {named}", counted(actual, "result"));
        self.error_at(first.name.mark(), message)
    }

    /// Reads the `loc(..)` after `stmt`.
    #[inline(never)]
    fn annotate(&mut self, stmt: Stmt) -> Result<()> {
        let annotation = Some(self.location()?);
        let location = Location { annotation, ..self.scope.ir.stmt(stmt).location() };
        self.scope.ir.set_location(stmt, location);
        Ok(())
    }

    #[inline]
    fn custom_statement(&mut self) -> Result<Stmt> {
        self.current.kind = match self.peek_packed_name() {
            Some(kind) => {
                self.seek(self.at + self.group.kind(kind).name.len());
                kind
            }
            None => self.statement_name()?,
        };
        let info = self.group.kind(self.current.kind).info;
        match info.form {
            Form::Format(steps) => self.formatted(info, steps),
            Form::Custom { parse, .. } => self.own_syntax(parse),
            Form::Generic => Err(self.statement_error("it has no syntax of its own; write it in the generic form")),
        }
    }

    #[inline(never)]
    fn own_syntax(&mut self, parse: fn(&mut Parser<'_>) -> Result<crate::Draft>) -> Result<Stmt> {
        // The draft is large, so it is borrowed where it lies.
        match parse(self) {
            Ok(ref mut draft) => self.finish(&mut draft.contents),
            Err(error) => Err(error),
        }
    }

    /// The kind whose full name is next, if that is short and a space follows it. It is found without a loop over its bytes.
    #[inline]
    fn peek_packed_name(&self) -> Option<u16> {
        self.group.kind_packed_as(packed_token(*self.rest().first_chunk()?)?)
    }

    /// Reads the name of any statement, with or without its dialect's.
    #[inline(never)]
    fn statement_name(&mut self) -> Result<u16> {
        let Some(name) = self.peek_word() else { return Err(self.expected("a statement")) };
        let kind = match self.group.kind_named(name) {
            Some(kind) => kind,
            None => self.kind_of_short_name(name)?,
        };
        self.seek(self.at + name.len());
        Ok(kind)
    }

    /// The kind of the statement that is next, whose name leaves out its dialect.
    fn kind_of_short_name(&mut self, name: &str) -> Result<u16> {
        if let Some(kind) = self.kind_with_prefix(self.default_dialect.in_mlir, name) {
            return Ok(kind);
        }
        for prefix in [self.default_dialect.of_parent, "builtin."] {
            if let Some(kind) = self.kind_with_prefix(prefix, name) {
                self.warn(self.mark(), format!("MLIR rejects `{name}` here; write `{}`", self.group.kind(kind).name));
                return Ok(kind);
            }
        }
        Err(self.error_at(self.mark(), self.unknown_syntax(name)))
    }

    fn kind_with_prefix(&mut self, prefix: &str, name: &str) -> Option<u16> {
        self.spare_name.clear();
        self.spare_name.push_str(prefix);
        self.spare_name.push_str(name);
        self.group.kind_named(&self.spare_name)
    }

    /// An error at the current statement's name.
    #[cold]
    pub fn statement_error(&self, message: impl std::fmt::Display) -> Error {
        self.error_at(Mark(self.current.start), format!("`{}`: {message}", self.group.kind(self.current.kind).name))
    }

    /// Checks the structure of the current statement, and makes it.
    pub(super) fn finish(&mut self, contents: &mut Contents) -> Result<Stmt> {
        let nested = self.current.nested.take().map(|scope| scope.into_ir());
        self.scope.ir.make(contents, self.current.start as u32, nested)
    }
}
