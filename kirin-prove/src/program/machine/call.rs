//! Runs functions, and the calls of them.

use std::mem::replace;

use kirin_core::{StmtRef, Symbol, Type};

use super::Machine;
use super::event::call_name;
use super::registers::Registers;
use crate::program::budget::Stuck;
use crate::program::content::{Condition, Content, decided, never};
use crate::program::function::Function;

/// What a function gives, and when it does.
pub struct Returned {
    pub guard: Condition,
    pub values: Vec<Content>,
    pub types: Vec<Type>,
}

impl<'a, 'ir> Machine<'a, 'ir> {
    /// Gives `None` if it returns on no input.
    pub(super) fn run_function(
        &mut self,
        function: Function<'a, 'ir>,
        arguments: Vec<Content>,
        guard: Condition,
    ) -> Result<Option<Returned>, Stuck> {
        let ir = function.stmt.body();
        self.encoder.budget.spend(ir.value_capacity() as u64 / 4)?;
        let mut registers = Registers::new(ir.value_capacity());
        registers.set_all(&guard, ir.arguments(function.entry), arguments)?;

        self.calls.push(function);
        let exits = self.run_region(&mut registers, ir.root(), function.body, guard)?;
        self.calls.pop();

        let mut returned: Option<Returned> = None;
        for (guard, terminator) in exits {
            let values = registers.get_all(terminator.operands());
            let Some(merged) = &mut returned else {
                let types = terminator.operands().map(|operand| ir.ty(operand).clone()).collect();
                returned = Some(Returned { guard, values, types });
                continue;
            };
            if values.len() != merged.values.len() {
                return Err(Stuck::because("it returns different numbers of values"));
            }
            for (earlier, value) in merged.values.iter_mut().zip(values) {
                *earlier = value.or_else(&guard, Some(earlier.clone()))?;
            }
            merged.guard = &merged.guard | guard;
        }
        Ok(returned)
    }

    /// Follows a call into its callee. If that has no body, the call is an event.
    pub(super) fn run_call(
        &mut self,
        registers: &mut Registers,
        call: StmtRef<'ir>,
        name: &Symbol,
        first_argument: usize,
        guard: &mut Condition,
    ) -> Result<(), Stuck> {
        let definition = self.calls.last().and_then(|caller| caller.symbols.resolve(name));
        let Some(callee) = definition.and_then(|(symbols, stmt)| Function::new(stmt, symbols)) else {
            return self.run_event(registers, call, call_name(call, name), first_argument, guard);
        };
        let recursions = self.calls.iter().filter(|caller| caller.stmt == callee.stmt).count();
        if decided(guard).is_none() && recursions > self.limits.trips {
            self.cut_off(replace(guard, never()));
            return Ok(());
        }

        let arguments = registers.get_all(call.operands().skip(first_argument));
        match self.run_function(callee, arguments, guard.clone())? {
            Some(returned) => {
                registers.set_all(guard, call.results(), returned.values)?;
                *guard = returned.guard;
            }
            None => *guard = never(),
        }
        Ok(())
    }
}
