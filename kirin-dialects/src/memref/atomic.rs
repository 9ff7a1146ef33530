//! Atomic read-modify-write statements. Each gives the value that its cell held before.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::Fence;
use kirin_core::text::RegionStyle;
use kirin_core::traits::{Lint, SingleBlock};
use kirin_fold::prelude::*;

use super::{MemRef, Window, check_rank};
use crate::arith::Reduction;
use crate::support::mixed::{number, numbers, parse_index};

/// Combines a cell with a value.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$kind $value, $memref[$indices] attr-dict : (type($value), type($memref)) -> type($result)")]
#[statement(name = "atomic_rmw", check_type = Self::check_type, meaning = Self::meaning, traits(Fence))]
pub struct AtomicRmw {
    /// How they are combined.
    #[attribute]
    pub kind: Reduction,
    /// What the cell is combined with.
    #[operand(= MemRef::element_of(T))]
    pub value: Value,
    /// The buffer.
    #[operand(T: MemRef, reads, writes)]
    pub memref: Value,
    /// One index for each dimension.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// What the cell held.
    #[result(= MemRef::element_of(T))]
    pub result: Value,
}

impl AtomicRmw {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        check_rank(lookup, self.memref, self.indices.len())?;
        let ty = lookup.ty(self.value);
        if is_atomic_type(ty) && self.kind.accepts(ty) { Ok(()) } else { Err(format!("it cannot combine `{ty}`")) }
    }

    fn meaning(
        &self,
        value: Option<Datum>,
        window: Option<Window>,
        Variadic(indices): Variadic<Option<Int>>,
    ) -> Result<Datum, Fault> {
        let window = Window::defined(window)?;
        let cell = numbers(&indices)?;
        let old = window.read(&cell)?;
        window.write(&cell, self.kind.apply(old.clone(), value.into()))?;
        Ok(old)
    }
}

fn is_atomic_type(ty: &Type) -> bool {
    ty.is_signless_int() || ty.is_float()
}

/// Replaces a cell by what a region computes from it.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "generic_atomic_rmw", syntax, implements(Control, Lint), traits(SingleBlock))]
pub struct GenericAtomicRmw {
    /// The buffer.
    #[operand(reads, writes)]
    pub memref: Value,
    /// One index for each dimension.
    #[operand]
    pub indices: Vec<Value>,
    /// What the cell held.
    #[result]
    pub result: Value,
    /// Takes what the cell holds, and ends in an [`AtomicYield`].
    /// It has no side effects, since it may be tried several times.
    #[region]
    pub body: Region,
}

impl GenericAtomicRmw {
    /// The argument of its region.
    fn current(&self, ir: &Ir) -> Option<Value> {
        let arguments = ir.arguments(ir.entry_block(self.body)?);
        if arguments.len() == 1 { arguments.get(0) } else { None }
    }
}

// The verifier leaves these checks to the lint, since files in which the statement was passed through unchecked must
// open.
impl Lint for GenericAtomicRmw {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        let ty = ir.ty(self.result);
        check_rank(ir, self.memref, self.indices.len())?;
        if !self.indices.iter().all(|&index| ir.ty(index).is_index()) {
            return Err("its indices must be of type `index`".into());
        }
        if !is_atomic_type(ty) || MemRef::element_of(ir.ty(self.memref)).as_ref() != Some(ty) {
            return Err("its result must be an integer or a float, of the type of the buffer's cells".into());
        }
        let new = stmt.children().last().and_then(StmtRef::cast::<AtomicYield>).map(|last| last.value);
        if ![self.current(ir), new].iter().all(|value| value.is_some_and(|value| ir.ty(value) == ty)) {
            return Err(format!("its region must take one `{ty}`, and yield one with `memref.atomic_yield`"));
        }
        match stmt.children().find(|inner| !inner.is_unknown() && !inner.is_pure()) {
            Some(inner) => Err(format!("its region can have no side effects, but holds `{}`", inner.name())),
            None => Ok(()),
        }
    }
}

impl Control for GenericAtomicRmw {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        self.lint(frame.stmt()).map_err(Fault::unsupported)?;
        let window: Window = frame.decide(self.memref)?;
        let mut cell = Vec::new();
        for &index in &self.indices {
            cell.push(number(&frame.decide(index)?));
        }
        if let Some(last) = frame.yielded().and_then(StmtRef::cast::<AtomicYield>) {
            window.write(&cell, frame.datum(last.value)?)?;
            return Ok(Flow::Next);
        }
        let old = window.read(&cell)?;
        if let Some(argument) = self.current(frame.stmt().ir()) {
            frame.set_datum(argument, old.clone());
        }
        frame.set_datum(self.result, old);
        Ok(Flow::Enter(self.body))
    }
}

impl Syntax for GenericAtomicRmw {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let memref = parser.operand()?;
        let indices = parser.list("[", "]", parse_index)?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        let element =
            MemRef::element_of(&ty).ok_or_else(|| parser.statement_error(format!("`{ty}` is not a memref")))?;
        let draft = Self::new(parser.resolve(memref, &ty)?, indices, element);
        Ok(draft.with_regions([parser.region(&[])?]).with_attributes(&parser.attr_dict()?))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.lint(stmt).is_ok()
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.memref).text("[").operands(self.indices.iter().copied()).text("]");
        printer.text(" : ").type_of(self.memref).text(" ").region(self.body, RegionStyle::FULL).attr_dict(&[]);
    }
}

/// Ends the region of a [`GenericAtomicRmw`].
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, terminator, format = "$value attr-dict : type($value)", traits(traits::Yield))]
pub struct AtomicYield {
    /// What the cell is to hold.
    #[operand]
    pub value: Value,
}
