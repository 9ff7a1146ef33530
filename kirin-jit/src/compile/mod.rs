//! Translates a function, and all that it calls, to machine code. The promises that this code keeps are in `machine`.
//!
//! A function takes the fuel, the depth that is left, and the pieces of its arguments. It returns the fuel and the
//! pieces of its results. Negative fuel says that the run has failed, so one comparison after a call checks both.

mod branches;
mod calls;
mod effects;
mod floats;
mod globals;
mod host;
mod integers;
mod memory;
mod translator;

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_codegen::ir::{AbiParam, InstBuilder, LibCall, MemFlagsData, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::{Context, ir as clif};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use kirin_core::{Error, Result, Type};
use kirin_native::{Function, Program};
use rustc_hash::FxHashMap;

use crate::binding::Binding;
use crate::layout::Layout;
use crate::machine::Code;
use crate::runtime::Runtime;
use effects::Effects;
use translator::Translator;

/// Above what Cranelift reports: the return address, the frame pointer, and alignment.
const FRAME_OVERHEAD: usize = 64;

pub struct Compiled {
    pub code: Code,
    /// It has the convention of C, and takes the fuel, the most calls, and an area with the arguments, in which it
    /// leaves the results.
    pub entry: FuncId,
    pub area_size: usize,
}

/// What the functions of one compilation share.
struct Unit<'a> {
    program: &'a Program<'a>,
    runtime: &'a Rc<RefCell<Runtime>>,
    bindings: &'a FxHashMap<usize, Binding>,
    effects: Effects,
    code: Code,
    /// By the number of their definition.
    ids: FxHashMap<usize, FuncId>,
    /// Those that are called, and not yet translated.
    pending: Vec<usize>,
}

fn internal(error: impl std::fmt::Debug) -> Error {
    Error::new(format!("Cranelift cannot compile this: {error:?}"))
}

fn pieces(types: &[Type]) -> Vec<clif::Type> {
    types.iter().flat_map(|ty| Layout::of(ty).pieces()).collect()
}

fn signature(function: &Function<'_>) -> Signature {
    let mut signature = Signature::new(CallConv::Tail);
    signature.params.extend([types::I64; 2].into_iter().chain(pieces(&function.inputs)).map(AbiParam::new));
    signature.returns.extend([types::I64].into_iter().chain(pieces(&function.results)).map(AbiParam::new));
    signature
}

/// For memory that is known to be there, at any alignment.
fn checked_memory() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

fn new_module(optimizes: bool) -> Result<JITModule> {
    let flags = [
        ("opt_level", if optimizes { "speed" } else { "none" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_llvm_abi_extensions", "true"),
        ("enable_multi_ret_implicit_sret", "true"),
        ("preserve_frame_pointers", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    let names = default_libcall_names();
    let routines = floats::library_calls().map(|(call, address): (LibCall, *const u8)| (names(call), address));
    let mut builder = JITBuilder::with_flags(&flags, names).map_err(internal)?;
    builder.symbols(routines);
    Ok(JITModule::new(builder))
}

pub fn compile(
    program: &Program<'_>,
    number: usize,
    runtime: &Rc<RefCell<Runtime>>,
    bindings: &FxHashMap<usize, Binding>,
) -> Result<Compiled> {
    let attempt = |optimizes| {
        let code = Code::new(new_module(optimizes)?);
        let effects = Effects::of(program);
        compile_unit(
            Unit { program, runtime, bindings, effects, code, ids: FxHashMap::default(), pending: Vec::new() },
            number,
        )
    };
    // Cranelift's optimizer makes some instructions that its back end lacks, such as a minimum of 128 bits.
    attempt(true).or_else(|_| attempt(false))
}

fn compile_unit(mut unit: Unit<'_>, number: usize) -> Result<Compiled> {
    let program = unit.program;
    let (entry, area_size) = unit.entry(number)?;
    while let Some(number) = unit.pending.pop() {
        let function = unit.function(number)?;
        let stmt = program.definitions()[number].stmt;
        let translate = |unit: &mut Unit<'_>, builder: &mut FunctionBuilder<'_>| Translator::run(unit, builder, number);
        unit.define(unit.ids[&number], signature(function), translate).map_err(|error| error.at(stmt.location()))?;
    }
    unit.code.module.finalize_definitions().map_err(internal)?;
    Ok(Compiled { code: unit.code, entry, area_size })
}

impl<'a> Unit<'a> {
    fn function(&self, number: usize) -> Result<&'a Function<'a>> {
        let definition = &self.program.definitions()[number];
        definition.function.as_ref().ok_or_else(|| definition.stmt.error("it is called, but is no function"))
    }

    /// The id of a function, which will be translated too.
    fn declare(&mut self, number: usize) -> Result<FuncId> {
        if let Some(&id) = self.ids.get(&number) {
            return Ok(id);
        }
        let signature = signature(self.function(number)?);
        let id = self.code.module.declare_anonymous_function(&signature).map_err(internal)?;
        self.ids.insert(number, id);
        self.pending.push(number);
        Ok(id)
    }

    fn define(
        &mut self,
        id: FuncId,
        signature: Signature,
        fill: impl FnOnce(&mut Self, &mut FunctionBuilder<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut context = Context::new();
        // Arguments and results that do not fit the registers take stack too.
        let passed = 16 * (signature.params.len() + signature.returns.len());
        context.func.signature = signature;
        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let start = builder.create_block();
        builder.append_block_params_for_function_params(start);
        builder.switch_to_block(start);
        fill(self, &mut builder)?;
        builder.seal_all_blocks();
        builder.finalize(self.code.module.target_config());
        self.code.module.define_function(id, &mut context).map_err(internal)?;
        let frame =
            context.compiled_code().and_then(|code| code.buffer.frame_layout()).ok_or_else(|| internal("no frame"))?;
        self.code.frame_size = self.code.frame_size.max(frame.frame_to_fp_offset as usize + passed + FRAME_OVERHEAD);
        Ok(())
    }

    /// Defines the entry to a function, and gives it with the size of its area.
    fn entry(&mut self, number: usize) -> Result<(FuncId, usize)> {
        let function = self.function(number)?;
        let [inputs, results] = [&function.inputs, &function.results].map(|types| pieces(types));
        let callee = self.declare(number)?;
        let mut signature = self.code.module.make_signature();
        signature.params.extend([AbiParam::new(types::I64); 3]);
        signature.returns.push(AbiParam::new(types::I64));
        let id = self.code.module.declare_anonymous_function(&signature).map_err(internal)?;
        self.define(id, signature, |unit, builder| {
            let &[fuel, depth, area] =
                builder.block_params(builder.current_block().ok_or_else(|| internal("no block"))?)
            else {
                return Err(internal("no parameters"));
            };
            let mut arguments = vec![fuel, depth];
            arguments.extend(load_pieces(builder, area, 0, &inputs));
            let callee = unit.code.module.declare_func_in_func(callee, builder.func);
            let call = builder.ins().call(callee, &arguments);
            let returned = builder.inst_results(call).to_vec();
            store_pieces(builder, area, &returned[1..]);
            builder.ins().return_(&returned[..1]);
            Ok(())
        })?;
        Ok((id, size_of_pieces(&inputs).max(size_of_pieces(&results))))
    }
}

fn size_of_pieces(pieces: &[clif::Type]) -> usize {
    pieces.iter().map(|piece| piece.bytes() as usize).sum()
}

fn load_pieces(
    builder: &mut FunctionBuilder<'_>,
    address: clif::Value,
    mut offset: usize,
    pieces: &[clif::Type],
) -> Vec<clif::Value> {
    let mut values = Vec::new();
    for &piece in pieces {
        values.push(builder.ins().load(piece, checked_memory(), address, offset as i32));
        offset += piece.bytes() as usize;
    }
    values
}

/// Gives the number of bytes that they take.
fn store_pieces(builder: &mut FunctionBuilder<'_>, address: clif::Value, values: &[clif::Value]) -> usize {
    let mut offset = 0;
    for &value in values {
        builder.ins().store(checked_memory(), value, address, offset as i32);
        offset += builder.func.dfg.value_type(value).bytes() as usize;
    }
    offset
}
