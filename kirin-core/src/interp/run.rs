//! The state of one run: its registers and its call stack.

use std::any::Any;
use std::rc::Rc;

use super::Domain;
use super::code::{Code, Instruction};
use super::edge::copy;
use super::frame::{Kept, Waiting};
use crate::entity::{Id, ValueId};
use crate::meaning::bound::Bound;
use crate::meaning::{Fault, FaultKind};
use crate::source::error::counted;
use crate::{Datum, StmtRef, Type, limits};

/// The state of one run.
pub(super) struct Run<'ir, V> {
    /// The registers of every frame. They are not cleared between calls, since a value is set before it is read.
    pub registers: Vec<V>,
    /// Outermost first.
    pub calls: Vec<Waiting<'ir>>,
    /// The number of the function that is running.
    pub function: usize,
    /// The frame pointer: where its registers start.
    pub base: usize,
    /// The program counter: the position of its current instruction.
    pub at: usize,
    /// The statement that has faulted, if it stands in a prelude and so has no position.
    pub failed_computation: Option<StmtRef<'ir>>,
    pub memory: V,
    /// Where a parallel copy holds its values.
    pub scratch: Vec<V>,
    pub kept: Kept,
    max_depth: usize,
}

fn poison<V: Domain>() -> V {
    V::from_datum(Datum::Poison, &Type::I1)
}

#[cold]
fn wrong_argument_count(taken: usize, given: usize) -> Fault {
    Fault::unsupported(format!("the function takes {}, but is given {given}", counted(taken, "argument")))
}

#[cold]
fn too_deep(depth: usize) -> Fault {
    Fault::new(FaultKind::TooDeep, format!("calls are nested more than {} deep", depth - 1))
}

impl<'ir, V: Domain> Run<'ir, V> {
    pub fn new(function: usize, max_depth: usize) -> Self {
        Self {
            registers: Vec::new(),
            calls: Vec::new(),
            function,
            base: 0,
            at: 0,
            failed_computation: None,
            memory: poison(),
            scratch: Vec::new(),
            kept: Kept::default(),
            max_depth,
        }
    }

    /// Makes the frame of the first function.
    pub fn start(&mut self, code: &Code<'ir, V>, arguments: Vec<V>) -> Result<(), Fault> {
        let ir = code.function.stmt.body();
        self.reserve_frame(code, 0, arguments.len(), 1)?;
        for (parameter, argument) in ir.arguments(code.function.entry).zip(arguments) {
            let ty = ir.ty(parameter);
            if let Some(datum) = argument.to_datum().filter(|datum| !ty.holds(datum)) {
                let width = datum.to_bits().map(|bits| format!(", of {} bits,", bits.width())).unwrap_or_default();
                return Err(Fault::unsupported(format!("{datum}{width} is not a value of type `{ty}`")));
            }
            self.registers[parameter.index()] = argument;
        }
        Ok(())
    }

    /// The registers of the function that is running.
    #[inline(always)]
    pub fn frame(&mut self) -> &mut [V] {
        &mut self.registers[self.base..]
    }

    /// What the operands of `instruction` hold.
    pub fn operands(&self, instruction: &Instruction<'ir, V>) -> Vec<V> {
        instruction.operands().iter().map(|operand| self.registers[self.base + operand.index()].clone()).collect()
    }

    #[inline(always)]
    pub fn evaluate(&mut self, meaning: &Bound, instruction: &Instruction<'ir, V>) -> Result<(), Fault> {
        // The test is decided at compile time.
        if let Some(registers) = (&mut self.registers as &mut dyn Any).downcast_mut::<Vec<Datum>>() {
            return meaning.evaluate(&mut registers[self.base..], &instruction.placement, None);
        }
        let stmt = instruction.stmt;
        let frame = self.frame();
        let operands: Option<Vec<Datum>> = stmt.operands().map(|operand| frame[operand.index()].to_datum()).collect();
        let Some(operands) = operands else {
            return Err(Fault::unsupported(format!("`{}` has no implementation for these values", stmt.name())));
        };
        for (result, datum) in stmt.results().zip(meaning.apply(operands, None)?) {
            frame[result.index()] = V::from_datum(datum, stmt.ir().ty(result));
        }
        Ok(())
    }

    /// Checks that `callee` can be entered with `given` arguments as call number `depth`, and makes registers for it
    /// from `base` on.
    #[inline(always)]
    fn reserve_frame(&mut self, callee: &Code<'ir, V>, base: usize, given: usize, depth: usize) -> Result<(), Fault> {
        if given != callee.parameters.len() {
            return Err(wrong_argument_count(callee.parameters.len(), given));
        }
        let end = base + callee.register_count;
        if depth > self.max_depth || (depth > 1 && end + 2 * depth > limits::STACK_VALUES) {
            return Err(too_deep(depth));
        }
        if self.registers.len() < end {
            self.grow(end);
        }
        for (register, value) in &callee.preset {
            self.registers[base + register].clone_from(value);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, register_count: usize) {
        self.registers.resize(register_count, poison());
    }

    /// Goes from `call`, which stands in `caller`, to the start of `callee`, which has this `number`.
    #[inline(always)]
    pub fn call(
        &mut self,
        caller: &Code<'ir, V>,
        call: &Instruction<'ir, V>,
        arguments: &[ValueId],
        number: usize,
        callee: &Code<'ir, V>,
    ) -> Result<(), Fault> {
        let base = self.base + caller.register_count;
        self.reserve_frame(callee, base, arguments.len(), self.calls.len() + 2)?;
        for (parameter, argument) in callee.parameters.iter().zip(arguments) {
            copy(&mut self.registers, self.base + argument.index(), base + parameter);
        }
        self.calls.push(Waiting { stmt: call.stmt, function: self.function, position: call.position, base: self.base });
        self.function = number;
        self.base = base;
        self.at = 0;
        Ok(())
    }

    /// Ends the innermost call, which takes `count` results, and gives the register of the first.
    #[inline(always)]
    fn resume_caller(&mut self, functions: &[Rc<Code<'ir, V>>], count: usize) -> Result<usize, Fault> {
        let &Waiting { function, position, base, .. } = self.calls.last().expect("only a callee returns to a caller");
        let call = &functions[function].instructions[position];
        if call.placement.result_count() != count {
            return Err(Fault::unsupported("the function gives another number of results than its caller takes"));
        }
        self.calls.pop();
        self.function = function;
        self.base = base;
        self.at = position + 1;
        Ok(base + call.placement.first_result())
    }

    /// Returns the operands of `terminator` to the caller.
    #[inline(always)]
    pub fn return_operands(
        &mut self,
        functions: &[Rc<Code<'ir, V>>],
        terminator: &Instruction<'ir, V>,
    ) -> Result<(), Fault> {
        let callee_base = self.base;
        let operands = terminator.operands();
        let first_result = self.resume_caller(functions, operands.len())?;
        for (position, operand) in operands.iter().enumerate() {
            copy(&mut self.registers, callee_base + operand.index(), first_result + position);
        }
        Ok(())
    }

    /// Returns `results` to the caller.
    pub fn return_values(&mut self, functions: &[Rc<Code<'ir, V>>], results: Vec<V>) -> Result<(), Fault> {
        let first_result = self.resume_caller(functions, results.len())?;
        for (register, result) in self.registers[first_result..].iter_mut().zip(results) {
            *register = result;
        }
        Ok(())
    }
}
