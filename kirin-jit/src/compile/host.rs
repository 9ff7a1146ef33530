//! Where compiled code calls Rust: to fail, to move boxed values, and to run a meaning.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, types};
use cranelift_module::Module;
use kirin_core::__engine::{Bound, StmtRefInternals};
use kirin_core::meaning::Fault;
use kirin_core::{Attr, Datum, Result, StmtRef, Value};
use kirin_dialects::by_meaning::GUARDS_UNDEFINED;
use kirin_dialects::cf::Assert;

use super::translator::{Pieces, Translator, refuse};
use super::{load_pieces, size_of_pieces, store_pieces};
use crate::layout::{Layout, words};
use crate::machine::address_of_call_host;
use crate::mirror::Mirror;
use crate::runtime::{Runtime, out_of_fuel, service};

impl Translator<'_, '_, '_> {
    /// Calls a function that has the convention of C.
    pub fn call_address(&mut self, address: u64, arguments: &[clif::Value], result: clif::Type) -> clif::Value {
        let mut signature = self.unit.code.module.make_signature();
        signature
            .params
            .extend(arguments.iter().map(|&argument| AbiParam::new(self.builder.func.dfg.value_type(argument))));
        signature.returns.push(AbiParam::new(result));
        let signature = self.builder.import_signature(signature);
        let address = self.word(address as i64);
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    /// Calls `action` on the bytes of `input`. Gives whether it has succeeded, and where its output is in the area.
    fn serve(
        &mut self,
        input: &[clif::Value],
        output_size: usize,
        action: impl Fn(&mut Runtime, &[u8], &mut [u8]) -> Result<(), Fault> + 'static,
    ) -> (clif::Value, usize) {
        let area = self.builder.ins().stack_addr(types::I64, self.area, 0);
        let input_size = store_pieces(self.builder, area, input);
        let slot = &mut self.builder.func.sized_stack_slots[self.area];
        slot.size = slot.size.max((input_size + output_size).max(1) as u32);
        let service = Rc::new(service(self.unit.runtime, self.location.clone(), [input_size, output_size], action));
        let address = self.word(Rc::as_ptr(&service).expose_provenance() as i64);
        self.unit.code.services.push(service);
        (self.call_address(address_of_call_host(), &[address, area], types::I8), input_size)
    }

    /// Calls `action` on the bytes of `input`, and gives the pieces that it writes. Its fault ends the run.
    pub fn ask_host(
        &mut self,
        input: &[clif::Value],
        output: &[clif::Type],
        action: impl Fn(&mut Runtime, &[u8], &mut [u8]) -> Result<(), Fault> + 'static,
    ) -> Vec<clif::Value> {
        let (has_succeeded, offset) = self.serve(input, size_of_pieces(output), action);
        self.go_on_if(has_succeeded, self.failed);
        let area = self.builder.ins().stack_addr(types::I64, self.area, 0);
        load_pieces(self.builder, area, offset, output)
    }

    pub fn run_in_host(&mut self, action: impl Fn(&mut Runtime) + 'static) {
        self.ask_host(&[], &[], move |runtime, _, _| {
            action(runtime);
            Ok(())
        });
    }

    fn go_on_if(&mut self, condition: clif::Value, otherwise: clif::Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    /// Ends the block, and the run with the fault that `describe` makes from the words `details`.
    pub fn fail(&mut self, details: &[clif::Value], describe: impl Fn(&Runtime, &[i64]) -> Fault + 'static) {
        self.serve(details, 0, move |runtime, input, _| Err(describe(runtime, &Vec::from_iter(words(input)))));
        self.builder.ins().jump(self.failed, &[]);
    }

    /// Fails so unless all of `conditions` hold.
    pub fn require(
        &mut self,
        conditions: &[clif::Value],
        details: &[clif::Value],
        describe: impl Fn(&Runtime, &[i64]) -> Fault + 'static,
    ) {
        let failure = self.builder.create_block();
        self.builder.set_cold_block(failure);
        let next = self.builder.create_block();
        match conditions.split_last() {
            Some((&last, others)) => {
                for &condition in others {
                    self.go_on_if(condition, failure);
                }
                self.builder.ins().brif(last, next, &[], failure, &[])
            }
            None => self.builder.ins().jump(next, &[]),
        };
        self.builder.switch_to_block(failure);
        self.fail(details, describe);
        self.builder.switch_to_block(next);
    }

    pub fn compare_with(&mut self, condition: IntCC, value: clif::Value, bits: u128) -> clif::Value {
        let other = self.bits(self.builder.func.dfg.value_type(value), bits);
        self.builder.ins().icmp(condition, value, other)
    }

    /// Fails if `fuel` is negative: because it is spent, or because a callee has failed, whose fault then stands.
    pub fn require_fuel(&mut self, fuel: clif::Value) {
        let is_left = self.compare_with(IntCC::SignedGreaterThanOrEqual, fuel, 0);
        self.require(&[is_left], &[], |_, _| out_of_fuel());
    }

    pub fn take_fuel(&mut self, statements: usize, checks: bool) {
        let [before, cost] = [self.builder.use_var(self.fuel), self.word(statements as i64)];
        let after = self.builder.ins().isub(before, cost);
        self.builder.def_var(self.fuel, after);
        if checks {
            self.require_fuel(after);
        }
    }

    pub fn assert(&mut self, stmt: StmtRef<'_>, assert: &Assert, condition: clif::Value) {
        let fault = match stmt.attribute::<Attr>(GUARDS_UNDEFINED) {
            Some(_) => Fault::undefined(assert.message.to_str_lossy().into_owned()),
            None => Fault::raised(format!("assertion failed: {}", assert.message)),
        };
        self.require(&[condition], &[], move |_, _| fault.clone());
    }

    fn slots_of(&self, values: impl IntoIterator<Item = Value>) -> Vec<usize> {
        values.into_iter().filter_map(|value| self.slots.get(&value).copied()).collect()
    }

    /// Hands over those of `values` that are boxed, for [`Self::receive_boxed`].
    pub fn pass_boxed(&mut self, values: impl IntoIterator<Item = Value>) {
        let slots = self.slots_of(values);
        if !slots.is_empty() {
            self.run_in_host(move |runtime| {
                runtime.passed = slots.iter().map(|&slot| runtime.frame.get(slot)).collect()
            });
        }
    }

    pub fn receive_boxed(&mut self, values: impl IntoIterator<Item = Value>) {
        let slots = self.slots_of(values);
        if !slots.is_empty() {
            self.run_in_host(move |runtime| {
                for (&slot, datum) in slots.iter().zip(runtime.passed.drain(..)) {
                    runtime.frame.set(slot, datum);
                }
            });
        }
    }

    pub fn set_boxed(&mut self, value: Value, datum: Datum) {
        let slot = self.slots[&value];
        self.run_in_host(move |runtime| runtime.frame.set(slot, datum.clone()));
    }

    /// Runs a statement as the interpreter does.
    pub fn call_meaning(&mut self, stmt: StmtRef<'_>) -> Result<Pieces> {
        if stmt.regions().len() > 0 {
            return Err(refuse(stmt));
        }
        let call = MeaningCall {
            meaning: Bound::new(&stmt.parts(), self.ir).ok_or_else(|| refuse(stmt))?,
            operands: stmt.operands().map(|operand| self.place(operand)).collect(),
            results: stmt.results().map(|result| self.place(result)).collect(),
        };
        let input = self.pieces_of(stmt.operands());
        let output: Vec<clif::Type> = call.results.iter().flat_map(|result| result.layout.pieces()).collect();
        let returned = self.ask_host(&input, &output, move |runtime, input, output| call.run(runtime, input, output));
        Ok(self.split_among_results(stmt, &returned))
    }

    fn place(&mut self, value: Value) -> Place {
        Place { layout: self.layout(value), slot: self.slots.get(&value).copied() }
    }
}

/// Where a service finds a value, or leaves it.
struct Place {
    layout: Layout,
    /// In the runtime's frame, if it is boxed. Any other is in the service's bytes.
    slot: Option<usize>,
}

/// A statement that compiled code leaves to its meaning.
struct MeaningCall {
    meaning: Bound,
    operands: Vec<Place>,
    results: Vec<Place>,
}

impl MeaningCall {
    fn run(&self, runtime: &mut Runtime, mut input: &[u8], mut output: &mut [u8]) -> Result<(), Fault> {
        let mut mirror = Mirror::default();
        let mut operands = Vec::with_capacity(self.operands.len());
        let mut has_buffers = false;
        for Place { layout, slot } in &self.operands {
            has_buffers |= matches!(layout, Layout::MemRef(..));
            operands.push(match slot {
                Some(slot) => runtime.frame.get(*slot),
                None => {
                    let bytes = input.split_off(..layout.size()).unwrap_or_default();
                    mirror.decode(&runtime.heap, layout, bytes)?
                }
            });
        }

        let computed = self.meaning.apply(operands, None);
        // What it wrote before a fault is seen too.
        if has_buffers {
            mirror.update_heap(&mut runtime.heap)?;
        }

        for (Place { layout, slot }, datum) in self.results.iter().zip(computed?) {
            match slot {
                Some(slot) => runtime.frame.set(*slot, datum),
                None => {
                    let bytes = output.split_off_mut(..layout.size()).unwrap_or_default();
                    mirror.encode(&mut runtime.heap, layout, &datum, bytes)?;
                }
            }
        }
        Ok(())
    }
}
