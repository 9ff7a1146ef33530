//! Calls of functions, of function values, and of bound closures.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use cranelift_module::Module;
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Result, StmtRef, Symbol, Text, Value};
use rustc_hash::FxHashMap;

use super::pieces;
use super::translator::{Pieces, Translator};
use crate::layout::Layout;
use crate::values::Reader;

impl Translator<'_, '_, '_> {
    pub fn call(&mut self, stmt: StmtRef<'_>, callee: &Symbol) -> Result<Pieces> {
        let arguments: Vec<Value> = stmt.operands().collect();
        let number = match self.unit.program.resolve(Some(self.number), callee) {
            Some(number) if self.can_call(number, stmt, &arguments) => number,
            _ => return Err(stmt.error(format!("the JIT cannot run it: `{callee}` is no function of these types"))),
        };
        let returned = self.call_function(number, stmt, &arguments)?;
        Ok(self.split_among_results(stmt, &returned))
    }

    /// The name of a definition in its own module.
    fn name_of(&self, number: usize) -> Text {
        self.unit.program.definitions()[number].path.last().cloned().unwrap_or_default()
    }

    fn can_call(&self, number: usize, call: StmtRef<'_>, arguments: &[Value]) -> bool {
        self.unit.function(number).is_ok_and(|callee| {
            arguments.iter().map(|&value| self.ir.ty(value)).eq(&callee.inputs)
                && call.results().map(|value| self.ir.ty(value)).eq(&callee.results)
        })
    }

    /// Gives the pieces of the results.
    fn call_function(&mut self, number: usize, call: StmtRef<'_>, arguments: &[Value]) -> Result<Vec<clif::Value>> {
        let one = self.word(1);
        let depth = self.builder.ins().isub(self.depth, one);
        let has_room = self.compare_with(IntCC::NotEqual, depth, 0);
        self.require(&[has_room], &[], |runtime, _| {
            Fault::new(FaultKind::TooDeep, format!("calls are nested more than {} deep", runtime.max_depth))
        });
        self.pass_boxed(arguments.iter().copied());
        let id = self.unit.declare(number)?;
        let callee = self.unit.code.module.declare_func_in_func(id, self.builder.func);
        let passed = [vec![self.builder.use_var(self.fuel), depth], self.pieces_of(arguments.iter().copied())].concat();
        let instruction = self.builder.ins().call(callee, &passed);
        let mut returned = self.builder.inst_results(instruction).to_vec();
        let fuel = returned.remove(0);
        self.builder.def_var(self.fuel, fuel);
        self.require_fuel(fuel);
        self.receive_boxed(call.results());
        Ok(returned)
    }

    /// A function value is a boxed name, and never an address. So this is a switch over the functions that it can name.
    pub fn call_indirect(&mut self, stmt: StmtRef<'_>) -> Result<Pieces> {
        let arguments: Vec<Value> = stmt.operands().skip(1).collect();
        let slot = stmt.operands().next().and_then(|callee| self.slots.get(&callee).copied()).unwrap_or(usize::MAX);
        let mut by_name: FxHashMap<Text, usize> = FxHashMap::default();
        let mut table = cranelift_frontend::Switch::new();
        let mut cases = Vec::new();
        for &number in &self.unit.effects.taken_as_values {
            let name = self.name_of(number);
            if self.unit.program.resolve(Some(self.number), &Symbol::new(name.clone())) == Some(number)
                && self.can_call(number, stmt, &arguments)
            {
                by_name.insert(name, number);
                cases.push((number, self.builder.create_block()));
            }
        }
        let chosen = self.ask_host(&[], &[types::I64], move |runtime, _, output| {
            let number = runtime.frame.get(slot).downcast_ref::<Symbol>().and_then(|name| by_name.get(name.root()));
            output.copy_from_slice(&number.map_or(u64::MAX, |&number| number as u64).to_le_bytes());
            Ok(())
        });
        let [unknown, done] = [(); 2].map(|()| self.builder.create_block());
        for &(number, block) in &cases {
            table.set_entry(number as u128, block);
        }
        table.emit(self.builder, chosen[0], unknown);
        self.builder.switch_to_block(unknown);
        self.fail(&[], |_, _| Fault::undefined("its callee is not a function"));
        for (number, block) in cases {
            self.builder.switch_to_block(block);
            let returned = self.call_function(number, stmt, &arguments)?;
            self.jump_with(done, &returned);
        }
        let result_types = Vec::from_iter(stmt.results().map(|result| self.ir.ty(result).clone()));
        let returned =
            Vec::from_iter(pieces(&result_types).into_iter().map(|piece| self.builder.append_block_param(done, piece)));
        self.builder.switch_to_block(done);
        Ok(self.split_among_results(stmt, &returned))
    }

    /// The body of a function that is only declared. As in the interpreter, one that nothing stands for fails when it
    /// is called.
    pub fn call_binding(&mut self, arguments: &[clif::Value]) -> Result<()> {
        let Some(binding) = self.unit.bindings.get(&self.number).cloned() else {
            let name = Symbol::new(self.name_of(self.number));
            self.fail(&[], move |_, _| {
                Fault::unsupported(format!("`{name}` has no body, and no closure is bound to it"))
            });
            return Ok(());
        };
        let layouts: Vec<Layout> = self.function.inputs.iter().map(Layout::of).collect();
        let returned = self.ask_host(arguments, &pieces(&self.function.results), move |runtime, input, output| {
            binding(Reader { heap: &runtime.heap, layouts: &layouts, bytes: input }, output)
        });
        self.return_with(&returned);
        Ok(())
    }
}
