//! Atomic updates of a cell: one instruction where LLVM has it, and else a compare-and-swap loop.

use kirin_core::traits::Lint;
use kirin_core::{Error, Result, StmtRef, Value};
use kirin_dialects::arith::Reduction;
use kirin_dialects::memref::{AtomicRmw, GenericAtomicRmw};

use super::function::Writer;
use super::types::{Operand, llvm_type};

impl<'ir> Writer<'_, 'ir> {
    /// The width of an atomic access to a value of the type of `value`.
    fn atomic_width(&self, value: Value) -> Result<u32> {
        let width = self.ir.ty(value).bit_width().filter(|width| width.is_power_of_two() && *width >= 8);
        width.ok_or_else(|| Error::new("an atomic access needs a power of two of bytes"))
    }

    pub fn atomic(&mut self, atomic: &AtomicRmw, cell: &[Value]) -> Result<Operand> {
        self.atomic_width(atomic.value)?;
        let operation = match atomic.kind {
            Reduction::Addf => "fadd",
            Reduction::Addi => "add",
            Reduction::Andi => "and",
            Reduction::Ori => "or",
            Reduction::Xori => "xor",
            Reduction::Assign => "xchg",
            Reduction::Maximumf => "fmaximum",
            Reduction::Minimumf => "fminimum",
            Reduction::Maxnumf => "fmax",
            Reduction::Minnumf => "fmin",
            Reduction::Maxs => "max",
            Reduction::Mins => "min",
            Reduction::Maxu => "umax",
            Reduction::Minu => "umin",
            _ => return Err(Error::new("LLVM has no such atomic instruction")),
        };
        let value = self.get(atomic.value)?;
        let address = self.address(cell)?;
        Ok(self.emit(&value.ty, format_args!("atomicrmw {operation} {address}, {value} acq_rel")))
    }

    /// Runs the region on the cell until no other thread has changed that meanwhile.
    pub fn compare_and_swap(
        &mut self,
        stmt: StmtRef<'ir>,
        atomic: &GenericAtomicRmw,
        cell: &[Value],
    ) -> Result<Operand> {
        atomic.lint(stmt).map_err(Error::new)?;
        let width = self.atomic_width(atomic.result)?;
        let ty = llvm_type(self.ir.ty(atomic.result))?;
        let bits = format!("i{width}");
        let address = self.address(cell)?;
        let [again, done] = ["again", "done"].map(|prefix| self.fresh(prefix));
        self.line(format_args!("br label %{again}"));
        self.start_block(again.clone());
        let old_bits = self.emit(&bits, format_args!("load atomic {bits}, {address} monotonic, align {}", width / 8));
        let old = self.emit(&ty, format_args!("bitcast {old_bits} to {ty}"));
        for argument in self.ir.entry_block(atomic.body).into_iter().flat_map(|entry| stmt.ir().arguments(entry)) {
            self.set(argument, old.clone());
        }
        let mut new = old.clone();
        for inner in stmt.children() {
            match inner.operands().next().filter(|_| inner.is_terminator()) {
                Some(yielded) => new = self.get(yielded)?,
                None => self.statement(inner)?,
            }
        }
        let new_bits = self.emit(&bits, format_args!("bitcast {new} to {bits}"));
        let outcome = self.emit(
            &format!("{{ {bits}, i1 }}"),
            format_args!("cmpxchg {address}, {old_bits}, {new_bits} acq_rel monotonic"),
        );
        let is_swapped = self.extract(&outcome, "i1", 1);
        self.line(format_args!("br {is_swapped}, label %{done}, label %{again}"));
        self.start_block(done);
        Ok(old)
    }
}
