//! Reads one statement: the names of its results, its own name, its syntax and its location.

use super::names::OperandName;
use super::parser::Parser;
use super::token::{Mark, packed_token};
use crate::dialect::entry::Kind;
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
    /// [`Parser::statement_inline`], for the callers that are not worth a copy of it.
    #[inline(never)]
    pub(super) fn statement(&mut self, block: Block) -> Result<()> {
        self.statement_inline(block)
    }

    /// Reads a statement, and puts it at the end of `block`; or several, if they were read ahead.
    #[inline(always)]
    pub(super) fn statement_inline(&mut self, block: Block) -> Result<()> {
        if self.ahead.has_stretches() && self.catch_up(block) {
            return Ok(());
        }
        let start = self.mark();
        // One name for one result needs no list.
        let mut only_name = None;
        let mut names = Vec::new();
        if self.peek("%") {
            let name = self.new_name()?;
            if self.eat_inline("=") {
                only_name = Some(name);
            } else {
                names = self.result_names(name)?;
            }
        }

        self.current.start = self.at;
        self.current.is_generic = self.peek("\"");
        self.current.nested = None;
        let stmt = if self.current.is_generic { self.generic_statement()? } else { self.custom_statement()? };
        let results = self.scope.ir.append_new(stmt.id, block.id);
        if self.peek("loc") {
            self.annotate(stmt)?;
        }

        if let Some(name) = &only_name {
            if results.len() != 1 {
                return Err(self.wrong_result_count(name, results.len(), 1));
            }
            self.define(name, results)
        } else if !names.is_empty() {
            self.name_results(results, &names)
        } else {
            let view = self.scope.ir.stmt(stmt);
            if view.is_isolated() && view.is_closed() {
                self.read_ahead(start.0);
            }
            Ok(())
        }
    }

    /// Reads what follows the `first` name of a statement's results, with the `=`.
    #[inline(never)]
    fn result_names(&mut self, first: OperandName<'a>) -> Result<Vec<ResultName<'a>>> {
        let mut names = Vec::new();
        let mut name = first;
        loop {
            let count = if self.eat(":") { self.integer()? } else { 1 };
            names.push(ResultName { name, count });
            if !self.eat(",") {
                break;
            }
            name = self.new_name()?;
        }
        self.expect("=")?;
        Ok(names)
    }

    /// Shares `results` out among `names`, which must cover them exactly.
    #[inline(never)]
    fn name_results(&mut self, results: IdRange<ValueId>, names: &[ResultName<'a>]) -> Result<()> {
        let named: u64 = names.iter().map(|name| u64::from(name.count)).sum();
        let mut next = match results.get(0) {
            Some(id) if named == results.len() as u64 && names.iter().all(|name| name.count > 0) => id,
            _ => return Err(self.wrong_result_count(&names[0].name, results.len(), named)),
        };
        for ResultName { name, count } in names {
            self.define(name, IdRange::new(next, *count as usize))?;
            next = ValueId::new(next.index() + *count as usize);
        }
        Ok(())
    }

    #[cold]
    fn wrong_result_count(&self, first: &OperandName<'a>, actual: usize, named: u64) -> Error {
        let message = format!("the statement has {}, but the text names {named}", counted(actual, "result"));
        self.error_at(first.mark(), message)
    }

    /// Reads the `loc(..)` after `stmt`.
    #[inline(never)]
    fn annotate(&mut self, stmt: Stmt) -> Result<()> {
        let annotation = Some(self.location()?);
        let location = Location { annotation, ..self.scope.ir.stmt(stmt).location() };
        self.scope.ir.set_location(stmt, location);
        Ok(())
    }

    #[inline(always)]
    fn custom_statement(&mut self) -> Result<Stmt> {
        let info = match self.peek_packed_name() {
            Some((position, kind)) => {
                self.current.kind = position;
                self.seek(self.at + kind.name.len());
                kind.info
            }
            None => {
                self.current.kind = self.statement_name()?;
                self.group.kind(self.current.kind).info
            }
        };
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

    /// The kind whose full name is next, if that is short and a space follows it. It is found without a loop over
    /// its bytes.
    #[inline(always)]
    fn peek_packed_name(&self) -> Option<(u16, &'a Kind)> {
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
