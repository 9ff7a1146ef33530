//! Transfers between buffers that run beside the program.
//!
//! A transfer reads and writes at some time between its start and its wait. No mark can say that, so the operands have
//! none: the buffers escape, and both statements may do anything to them.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use super::{MemRef, Window, check_rank};
use crate::support::mixed::{numbers, parse_index};

/// A buffer with the indices of one cell. `T` is a value, or what it holds.
pub(crate) struct Place<'a, T> {
    pub memref: &'a T,
    pub indices: &'a [T],
}

/// Takes a buffer and `count` indices from the front of `rest`.
pub(crate) fn take_place<'a, T>(rest: &mut &'a [T], count: usize) -> Option<Place<'a, T>> {
    Some(Place { memref: rest.split_off_first()?, indices: rest.split_off(..count)? })
}

/// The operands of a statement that starts a transfer.
pub(crate) struct Transfer<'a, T> {
    /// The source, the target and the tag.
    pub places: [Place<'a, T>; 3],
    pub count: &'a T,
    /// Empty, or the stride and the number of cells in each.
    pub stride: &'a [T],
}

impl<'a, T> Transfer<'a, T> {
    pub fn new(places: [Place<'a, T>; 3], count: &'a T, stride: &'a [T]) -> Option<Self> {
        matches!(stride.len(), 0 | 2).then_some(Self { places, count, stride })
    }

    /// Sorts the operands of a [`DmaStart`], of which `rank` tells the buffers' ranks.
    fn split(mut rest: &'a [T], rank: impl Fn(&T) -> Option<usize>) -> Option<Self> {
        let place = |rest: &mut &'a [T]| take_place(rest, rank(rest.first()?)?);
        let source = place(&mut rest)?;
        let target = place(&mut rest)?;
        let count = rest.split_off_first()?;
        Self::new([source, target, place(&mut rest)?], count, rest)
    }
}

impl Transfer<'_, Value> {
    pub fn check_indices(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let mut indices = self.places.iter().flat_map(|place| place.indices).chain([self.count]).chain(self.stride);
        if indices.all(|&index| lookup.ty(index).is_index()) {
            return Ok(());
        }
        Err("its indices and counts must be of type `index`".into())
    }
}

impl Transfer<'_, Option<Datum>> {
    /// Copies at once. `first_cell` works out the indices of the place at a position from what stands after its buffer.
    pub fn run(&self, first_cell: impl Fn(usize, &[Option<Int>]) -> Result<Vec<i64>, Fault>) -> Result<(), Fault> {
        if !self.stride.is_empty() {
            return Err(Fault::unsupported("which side of a strided transfer has the stride is up to the target"));
        }
        let int = |datum: &Option<Datum>| datum.as_ref()?.as_int().cloned();
        let cursor = |position: usize| {
            let Place { memref, indices } = self.places[position];
            let window = Window::defined(memref.as_ref().and_then(Datum::downcast_ref).cloned())?;
            Ok((window, first_cell(position, &Vec::from_iter(indices.iter().map(int)))?))
        };
        let (source, mut from) = cursor(0)?;
        let (target, mut to) = cursor(1)?;
        let count = numbers(&[int(self.count)])?[0];
        for window in [&source, &target] {
            if count > window.addresses()?.count() as i64 {
                return Err(Fault::undefined(format!("a transfer of {count} cells is out of bounds")));
            }
        }
        for _ in 0..count {
            target.write(&to, source.read(&from)?)?;
            advance(&mut from, source.sizes());
            advance(&mut to, target.sizes());
        }
        Ok(())
    }
}

/// Steps to the next cell in row-major order, or past the last one.
fn advance(cell: &mut [i64], sizes: &[i64]) {
    for dim in (0..cell.len()).rev() {
        cell[dim] += 1;
        if cell[dim] < sizes[dim] || dim == 0 {
            return;
        }
        cell[dim] = 0;
    }
}

/// Starts to copy some cells from one buffer to another.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check_type = Self::check_type, meaning = Self::meaning)]
pub struct DmaStart {
    /// The source and the target, each followed by its indices; the number of cells; the tag and its indices; and
    /// optionally a stride and the cells in each stride.
    #[operand]
    pub operands: Vec<Value>,
}

impl DmaStart {
    fn transfer(&self, lookup: &dyn Lookup) -> Option<Transfer<'_, Value>> {
        Transfer::split(&self.operands, |&memref| Some(MemRef::of(lookup, memref)?.sizes()?.len()))
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let transfer = self.transfer(lookup);
        transfer.ok_or("it needs three ranked memrefs with their indices, and a count")?.check_indices(lookup)
    }

    fn meaning(Variadic(operands): Variadic<Option<Datum>>) -> Result<(), Fault> {
        let rank = |memref: &Option<Datum>| Some(memref.as_ref()?.downcast_ref::<Window>()?.sizes().len());
        let transfer = Transfer::split(&operands, rank).ok_or_else(|| Fault::undefined("a memref is poison"))?;
        transfer.run(|_, indices| numbers(indices))
    }
}

impl Syntax for DmaStart {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        // Each buffer, with the indices and counts that follow it.
        let mut places = Vec::new();
        for position in 0..3 {
            let memref = parser.operand()?;
            let mut indices = parser.list("[", "]", parse_index)?;
            if position == 1 {
                parser.expect(",")?;
                indices.push(parse_index(parser)?);
            }
            if position < 2 {
                parser.expect(",")?;
            } else if parser.eat(",") {
                indices.extend(parser.separated(parse_index)?);
            }
            places.push((memref, indices));
        }
        let mut operands = Vec::new();
        for ((memref, indices), separator) in places.into_iter().zip([":", ",", ","]) {
            parser.expect(separator)?;
            let ty = parser.ty()?;
            operands.push(parser.resolve(memref, &ty)?);
            operands.extend(indices);
        }
        Ok(Self::new(operands))
    }

    /// MLIR's syntax has no place for attributes.
    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.transfer(stmt.ir()).is_some() && stmt.extra_attributes().is_empty()
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let Some(transfer) = self.transfer(printer.stmt().ir()) else { return };
        for (position, place) in transfer.places.iter().enumerate() {
            printer.text(if position == 0 { " " } else { ", " });
            printer.operand(*place.memref).text("[").operands(place.indices.iter().copied()).text("]");
            if position == 1 {
                printer.text(", ").operand(*transfer.count);
            }
        }
        for &value in transfer.stride {
            printer.text(", ").operand(value);
        }
        printer.text(" : ").types_of(transfer.places.map(|place| *place.memref));
    }
}

/// Waits until the transfer with this tag has ended.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$tag[$indices], $count attr-dict : type($tag)", meaning = |_: Variadic<Option<Datum>>| ())]
#[statement(check_type = |this, lookup| check_rank(lookup, this.tag, this.indices.len()))]
pub struct DmaWait {
    /// The buffer of the tag.
    #[operand(MemRef)]
    pub tag: Value,
    /// Its cell.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// The number of cells that are transferred.
    #[operand(= Type::INDEX)]
    pub count: Value,
}
