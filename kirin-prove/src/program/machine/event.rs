//! Records what the outside sees.

use std::mem::take;

use kirin_core::__engine::{Side, StmtRefInternals};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Attr, Datum, StmtRef, Symbol, Type};

use super::Machine;
use super::registers::Registers;
use crate::program::behaviour::{COUNT_WIDTH, Event, Observation};
use crate::program::budget::{STATEMENT, Stuck};
use crate::program::content::{Condition, Content, is_always, is_never, one_if};
use crate::program::world::{Input, Moment};
use crate::solve::branchless::equal;

/// The statement's attributes as text, but for the declared ones that are `left_out`.
fn attribute_list(stmt: StmtRef<'_>, left_out: impl Fn(&Attr) -> bool) -> Vec<String> {
    let attributes = stmt.attributes();
    let mut list = Vec::new();
    for (index, field) in stmt.info().attributes.iter().enumerate() {
        if let Some(value) = attributes.declared(index)
            && !left_out(value)
        {
            list.push(format!("{} = {value}", field.name));
        }
    }
    if !attributes.extra().is_empty() {
        list.push(attributes.extra().to_string());
    }
    if let Some(properties) = attributes.properties() {
        list.push(format!("<{properties}>"));
    }
    list
}

/// What tells the statement from another as an event, beside its operands and types.
pub fn statement_name(stmt: StmtRef<'_>) -> String {
    let mut list = attribute_list(stmt, |_| false);
    // The same operands mean something else in another field.
    if stmt.attributes().has_segments() {
        let fields = stmt.info().ranges(Side::Operands, stmt.operands().len(), stmt.attributes());
        list.extend(fields.map(|(field, range)| format!("{} {}", range.len(), field.name)));
    }
    format!("{}[{}]", stmt.name(), list.join(", "))
}

/// The same for a call of `callee`, whether it is made directly or through a value.
pub fn call_name(call: StmtRef<'_>, callee: &Symbol) -> String {
    let list = attribute_list(call, |value| matches!(value, Attr::Symbol(symbol) if symbol == callee));
    if list.is_empty() { format!("call {callee}") } else { format!("call {callee}[{}]", list.join(", ")) }
}

impl<'ir> Machine<'_, 'ir> {
    pub(super) fn mention(&mut self, text: String) -> Result<(), Stuck> {
        self.encoder.budget.spend(text.len() as u64 / 4)?;
        self.behaviour.mentions.insert(text);
        Ok(())
    }

    pub(super) fn show(
        &mut self,
        moment: Moment,
        values: Vec<Content>,
        types: Vec<Type>,
    ) -> Result<Observation, Stuck> {
        if !self.world.is_concrete() {
            for ty in &types {
                self.mention(ty.to_string())?;
            }
            let is_object = |lane: &Datum| matches!(lane, Datum::Object(_));
            if values.iter().any(|value| value.datum.lanes().iter().any(is_object)) {
                self.behaviour.mentions.extend(take(&mut self.references));
            }
        }
        self.world.observe(moment, values, types)
    }

    fn record(
        &mut self,
        guard: &Condition,
        name: String,
        operands: Observation,
        result_types: Vec<Type>,
    ) -> Result<(), Stuck> {
        let earlier = self.behaviour.events.len();
        if earlier + 1 == 1 << COUNT_WIDTH {
            return Err(Stuck::because("it has too many events"));
        }
        self.mention(name.clone())?;
        let number = self.behaviour.count.clone();
        let numbers = self.certain_events..=earlier;
        self.behaviour.count = &number + one_if(guard, COUNT_WIDTH);
        self.behaviour.events.push(Event { guard: guard.clone(), number, numbers, name, operands, result_types });
        self.certain_events += usize::from(is_always(guard));
        Ok(())
    }

    /// Shows the outside the operands from `first_operand` on, and takes the results from it.
    pub(super) fn run_event(
        &mut self,
        registers: &mut Registers,
        stmt: StmtRef<'ir>,
        name: String,
        first_operand: usize,
        guard: &Condition,
    ) -> Result<(), Stuck> {
        let ir = stmt.ir();
        let operands = stmt.operands().skip(first_operand);
        let operand_types = operands.clone().map(|operand| ir.ty(operand).clone()).collect();
        let result_types = stmt.results().map(|result| ir.ty(result).clone()).collect();
        let number = self.behaviour.count.clone();
        let earlier = self.behaviour.events.len();
        let numbers = self.certain_events..=earlier;
        let operands = self.show(Moment::Event(earlier), registers.get_all(operands), operand_types)?;
        self.record(guard, name, operands, result_types)?;

        // The answer depends on how many events have happened, which may differ from input to input.
        for (index, result) in stmt.results().enumerate() {
            self.mention(ir.ty(result).to_string())?;
            let mut merged = None;
            for event in numbers.clone() {
                self.encoder.budget.spend(STATEMENT)?;
                let is_this_one = equal(&number, &number.like(event as i128));
                if !is_never(&is_this_one) {
                    let answer = self.world.input(Input::Answer { event, result: index }, ir.ty(result))?;
                    merged = Some(answer.or_else(&is_this_one, merged)?);
                }
            }
            registers.set(guard, result, merged.ok_or_else(|| Stuck::because("an event has no number"))?)?;
        }
        Ok(())
    }

    /// Ends the run where `guard` holds.
    pub(super) fn fail(&mut self, guard: Condition, fault: &Fault) -> Result<(), Stuck> {
        match fault.kind() {
            FaultKind::Undefined => self.behaviour.undefined = &self.behaviour.undefined | guard,
            FaultKind::Raised => {
                let seen = self.show(Moment::Event(self.behaviour.events.len()), Vec::new(), Vec::new())?;
                self.record(&guard, fault.to_string(), seen, Vec::new())?;
                self.behaviour.raised = &self.behaviour.raised | guard;
            }
            _ => return Err(Stuck::because(fault.to_string())),
        }
        Ok(())
    }
}
