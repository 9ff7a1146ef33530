//! Statements that change no value, and only tell the machine or the optimizer something.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::Untouched;
use kirin_fold::prelude::*;

use super::{MemRef, check_rank};
use crate::support::mixed::parse_index;

/// A hint that a cell will soon be accessed. The cell need not exist.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, meaning = |_: Variadic<Option<Datum>>| (), traits(Untouched))]
#[statement(check_type = |this, lookup| {
    check_rank(lookup, this.memref, this.indices.len())?;
    this.hints().check()
})]
pub struct Prefetch {
    /// The buffer.
    #[operand(MemRef, inspects)]
    pub memref: Value,
    /// One index for each dimension.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// Whether the access will be a write.
    #[attribute(name = "isWrite")]
    pub is_write: bool,
    /// From 0, for data that is used once, to 3, for data to keep in the cache.
    #[attribute(name = "localityHint")]
    pub locality: i32,
    /// Whether it is data, and not instructions.
    #[attribute(name = "isDataCache")]
    pub is_data: bool,
}

impl Prefetch {
    fn hints(&self) -> PrefetchHints {
        PrefetchHints { is_write: self.is_write, locality: self.locality, is_data: self.is_data }
    }
}

/// `, read, locality<3>, data`
pub(crate) struct PrefetchHints {
    pub is_write: bool,
    pub locality: i32,
    pub is_data: bool,
}

impl PrefetchHints {
    pub fn check(&self) -> Result<(), String> {
        if (0..=3).contains(&self.locality) { Ok(()) } else { Err("its locality must be from 0 to 3".into()) }
    }

    pub fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.expect(",")?;
        let is_write = parser.keyword(&["read", "write"])? == 1;
        for token in [",", "locality", "<"] {
            parser.expect(token)?;
        }
        let locality = parser.integer()?;
        parser.expect(">")?;
        parser.expect(",")?;
        let is_data = parser.keyword(&["instr", "data"])? == 1;
        Ok(Self { is_write, locality, is_data })
    }

    pub fn print(&self, printer: &mut Printer<'_>) {
        let access = if self.is_write { "write" } else { "read" };
        let cache = if self.is_data { "data" } else { "instr" };
        printer.display(format_args!(", {access}, locality<{}>, {cache}", self.locality));
    }
}

impl Syntax for Prefetch {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let memref = parser.operand()?;
        let indices = parser.list("[", "]", parse_index)?;
        let PrefetchHints { is_write, locality, is_data } = PrefetchHints::parse(parser)?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        Ok(Self::new(parser.resolve(memref, &ty)?, indices, is_write, locality, is_data))
    }

    /// MLIR's syntax has no place for other attributes.
    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        stmt.extra_attributes().is_empty()
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.memref).text("[").operands(self.indices.iter().copied()).text("]");
        self.hints().print(printer);
        printer.text(" : ").type_of(self.memref);
    }
}

/// Gives its operands back, with the promise that accesses through the results never overlap.
/// No pass relies on the promise.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, syntax, check_type = Self::check_type, meaning = |memrefs: Variadic<Option<Datum>>| memrefs)]
pub struct DistinctObjects {
    /// The memrefs. They have no mark, since `viewed` can speak only of the first result.
    #[operand(MemRef, at_least = 1)]
    pub memrefs: Vec<Value>,
    /// The same.
    #[result(MemRef)]
    pub results: Vec<Value>,
}

impl DistinctObjects {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        for &memref in &self.memrefs {
            MemRef::ranked(lookup, memref)?;
        }
        let ty = |&value: &Value| lookup.ty(value);
        if !self.memrefs.iter().map(ty).eq(self.results.iter().map(ty)) {
            return Err("its results must have the types of its operands".into());
        }
        Ok(())
    }
}

impl Syntax for DistinctObjects {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let memrefs = parser.operands()?;
        let attributes = parser.attr_dict()?;
        parser.expect(":")?;
        let types = parser.types()?;
        Ok(Self::new(parser.resolve_all(&memrefs, &types)?, types).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operands(self.memrefs.iter().copied()).attr_dict(&[]);
        printer.text(" : ").types_of(self.memrefs.iter().copied());
    }
}
