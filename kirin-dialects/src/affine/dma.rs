//! Transfers that run beside the program, whose indices are maps. See [`memref::DmaStart`].

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::traits::{Lint, NoProperties};
use kirin_fold::prelude::*;

use super::AffineMap;
use super::access::cell;
use super::applied::Applied;
use super::lower::LEGALIZE;
use super::scope::NEEDS_SYMBOLS;
use crate::memref::{self, MemRef, Transfer, check_rank};
use crate::support::mixed::parse_index;

/// Starts to copy some cells from one buffer to another.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check_type = Self::check_type, meaning = Self::meaning)]
#[statement(implements(Lint), traits(NEEDS_SYMBOLS, LEGALIZE, NoProperties))]
pub struct DmaStart {
    /// The source, the target and the tag, each followed by the inputs of its map; the number of cells; and optionally
    /// a stride and the cells in each stride.
    #[operand]
    pub operands: Vec<Value>,
    /// The first cell to read.
    #[attribute(name = "src_map")]
    pub source_map: AffineMap,
    /// The first cell to write.
    #[attribute(name = "dst_map")]
    pub target_map: AffineMap,
    /// The cell that names the transfer.
    #[attribute]
    pub tag_map: AffineMap,
}

impl DmaStart {
    fn each_map(&self) -> [&AffineMap; 3] {
        [&self.source_map, &self.target_map, &self.tag_map]
    }

    /// Sorts one item for each operand into the parts of the transfer.
    fn split<'a, T>(&self, items: &'a [T]) -> Option<Transfer<'a, T>> {
        let mut rest = items;
        let [source, target, tag] = self.each_map().map(|map| memref::take_place(&mut rest, map.inputs()));
        let (count, stride) = rest.split_first()?;
        Transfer::new([source?, target?, tag?], count, stride)
    }

    pub(super) fn transfer(&self) -> Option<Transfer<'_, Value>> {
        self.split(&self.operands)
    }

    pub(super) fn maps(&self) -> Vec<Applied> {
        let places = self.transfer().into_iter().flat_map(|transfer| transfer.places);
        places.zip(self.each_map()).map(|(place, map)| Applied::new(map, place.indices)).collect()
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let transfer = self.transfer().ok_or("its operands do not fit its maps")?;
        for (place, map) in transfer.places.iter().zip(self.each_map()) {
            check_rank(lookup, *place.memref, map.results().len())?;
        }
        transfer.check_indices(lookup)
    }

    fn meaning(&self, Variadic(operands): Variadic<Option<Datum>>) -> Result<(), Fault> {
        let transfer = self.split(&operands).ok_or_else(|| Fault::unsupported("its operands do not fit its maps"))?;
        transfer.run(|position, inputs| cell(self.each_map()[position], inputs))
    }
}

impl Syntax for DmaStart {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let mut parse_place = || {
            let memref = parser.operand()?;
            let indices = Applied::parse_inline(parser)?;
            parser.expect(",")?;
            Ok::<_, Error>((memref, indices))
        };
        let places = [parse_place()?, parse_place()?, parse_place()?];
        let counts = parser.separated(parse_index)?;
        let attributes = parser.attr_dict()?;
        let mut operands = Vec::new();
        for ((name, at), separator) in places.iter().zip([":", ",", ","]) {
            parser.expect(separator)?;
            let ty = parser.ty()?;
            operands.push(parser.resolve(*name, &ty)?);
            operands.extend(&at.operands);
        }
        operands.extend(counts);
        let [source, target, tag] = places.map(|(_, at)| at.map);
        Ok(Self::new(operands, source, target, tag).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.transfer().is_some()
            && stmt.extra_attributes().is_empty()
            && self.maps().iter().all(|at| at.has_inline_form(stmt.ir()))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let Some(transfer) = self.transfer() else { return };
        for (place, at) in transfer.places.iter().zip(self.maps()) {
            at.print_access(printer, *place.memref);
            printer.text(",");
        }
        printer.text(" ").operands([transfer.count].into_iter().chain(transfer.stride).copied());
        printer.text(" : ").types_of(transfer.places.map(|place| *place.memref));
    }
}

/// Waits until the transfer with this tag has ended.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check_type = Self::check_type, meaning = |_: Variadic<Option<Datum>>| ())]
#[statement(implements(Lint), traits(NEEDS_SYMBOLS, LEGALIZE, NoProperties))]
pub struct DmaWait {
    /// The buffer of the tag.
    #[operand(MemRef)]
    pub tag: Value,
    /// Its cell.
    #[attribute]
    pub tag_map: AffineMap,
    /// The map's dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// The number of cells that are transferred.
    #[operand(= Type::INDEX)]
    pub count: Value,
}

impl DmaWait {
    pub(super) fn applied(&self) -> Applied {
        Applied::new(&self.tag_map, &self.operands)
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        check_rank(lookup, self.tag, self.tag_map.results().len())?;
        self.applied().check_count()
    }
}

impl Syntax for DmaWait {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let tag = parser.operand()?;
        let at = Applied::parse_inline(parser)?;
        parser.expect(",")?;
        let count = parse_index(parser)?;
        let attributes = parser.attr_dict()?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        Ok(Self::new(parser.resolve(tag, &ty)?, at.map, at.operands, count).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        stmt.extra_attributes().is_empty() && self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        self.applied().print_access(printer, self.tag);
        printer.text(", ").operand(self.count).text(" : ").type_of(self.tag);
    }
}
