//! The translation of one function: its values and blocks, and the choice of a translation for each statement.

use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, types};
use cranelift_frontend::{FunctionBuilder, Variable};
use kirin_core::builtin::UnrealizedConversionCast;
use kirin_core::memory::GetGlobal;
use kirin_core::traits::Call;
use kirin_core::{Block, Constant, DominatorTree, Error, Ir, Location, Result, StmtRef, Type, Value};
use kirin_dialects::by_meaning::control_obstacle;
use kirin_dialects::cf::Assert;
use kirin_native::{Function, opcode};
use rustc_hash::FxHashMap;

use super::Unit;
use crate::layout::{Lane, Layout, little_endian};
use crate::mirror::Mirror;

/// The pieces of each result of a statement.
pub(super) type Pieces = Vec<Vec<clif::Value>>;

pub(super) struct Translator<'t, 'a, 'f> {
    pub unit: &'t mut Unit<'a>,
    pub builder: &'t mut FunctionBuilder<'f>,
    /// Of the function's definition.
    pub number: usize,
    pub function: &'a Function<'a>,
    pub ir: &'a Ir,
    /// Of the statement that is being translated.
    pub location: Location,
    pub values: FxHashMap<Value, Vec<clif::Value>>,
    pub blocks: FxHashMap<Block, clif::Block>,
    /// Where each boxed value is in the runtime's frame.
    pub slots: FxHashMap<Value, usize>,
    /// The stack buffers that are held in registers.
    pub variables: FxHashMap<Value, Vec<Variable>>,
    pub has_frame: bool,
    pub fuel: Variable,
    pub depth: clif::Value,
    /// Where the input and the output of a service are.
    pub area: clif::StackSlot,
    /// It returns with a failure.
    pub failed: clif::Block,
    layouts: FxHashMap<Type, Layout>,
}

pub(super) fn refuse(stmt: StmtRef<'_>) -> Error {
    let reason = control_obstacle(stmt).unwrap_or_else(|| "it has no meaning".into());
    stmt.error(format!("the JIT cannot run it: {reason}; and no rule lowers it"))
}

impl<'t, 'a, 'f> Translator<'t, 'a, 'f> {
    /// Fills `builder`, which is at its entry block, with the function of this number.
    pub fn run(unit: &'t mut Unit<'a>, builder: &'t mut FunctionBuilder<'f>, number: usize) -> Result<()> {
        let function = unit.function(number)?;
        let parameters = builder.current_block().map(|entry| builder.block_params(entry).to_vec()).unwrap_or_default();
        let fuel = builder.declare_var(types::I64);
        builder.def_var(fuel, parameters[0]);
        let mut translator = Self {
            number,
            function,
            ir: function.ir,
            location: unit.program.definitions()[number].stmt.location(),
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            slots: FxHashMap::default(),
            variables: FxHashMap::default(),
            has_frame: false,
            fuel,
            depth: parameters[1],
            area: builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3)),
            failed: builder.create_block(),
            layouts: FxHashMap::default(),
            unit,
            builder,
        };
        if function.is_declaration() {
            translator.call_binding(&parameters[2..])?;
        } else {
            translator.body(&parameters[2..])?;
        }
        translator.builder.switch_to_block(translator.failed);
        translator.builder.set_cold_block(translator.failed);
        let mut returned = vec![translator.word(-1)];
        returned.extend(translator.zeros(&super::pieces(&function.results)));
        translator.builder.ins().return_(&returned);
        Ok(())
    }

    fn body(&mut self, parameters: &[clif::Value]) -> Result<()> {
        let ir = self.ir;
        let blocks = self.function.blocks();
        for &block in &blocks {
            let target = self.builder.create_block();
            self.blocks.insert(block, target);
            for argument in ir.arguments(block) {
                let types = self.layout(argument).pieces();
                let pieces = types.into_iter().map(|ty| self.builder.append_block_param(target, ty)).collect();
                self.define(argument, pieces);
            }
            for stmt in ir.stmts(block) {
                if opcode(stmt) == Some("memref.alloca") && !self.promote(stmt) {
                    self.has_frame = true;
                }
                for result in stmt.results() {
                    self.reserve_slot(result);
                }
            }
        }
        if self.has_frame {
            self.run_in_host(|runtime| runtime.enter_frame());
        }
        self.receive_boxed(ir.arguments(blocks[0]));
        self.jump_with(self.blocks[&blocks[0]], parameters);

        // Fuel is taken in each block, and looked at where a cycle can begin.
        let tree = DominatorTree::new(ir, self.function.body);
        let headers = rustc_hash::FxHashSet::from_iter(tree.back_edge_targets().iter().copied());
        for block in blocks {
            self.builder.switch_to_block(self.blocks[&block]);
            let Some(first) = ir.first_stmt(block).filter(|_| ir.last_stmt(block).is_some_and(StmtRef::is_terminator))
            else {
                return Err(Error::new("the JIT cannot run a block that has no terminator"));
            };
            self.location = first.location();
            self.take_fuel(ir.stmts(block).count(), headers.contains(&block) || !tree.is_reducible());
            for stmt in ir.stmts(block) {
                self.location = stmt.location();
                if stmt.operands().any(|operand| !self.values.contains_key(&operand)) {
                    return Err(stmt.error(
                        "the JIT cannot run it: it uses a value that is defined below it, or outside its function",
                    ));
                }
                self.statement(stmt)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, stmt: StmtRef<'a>) -> Result<()> {
        if stmt.is_terminator() {
            return self.terminator(stmt);
        }
        let results = match self.directly(stmt)? {
            Some(results) => results,
            None => self.call_meaning(stmt)?,
        };
        for (result, pieces) in stmt.results().zip(results) {
            self.define(result, pieces);
        }
        Ok(())
    }

    /// `None` if the statement must call its meaning.
    fn directly(&mut self, stmt: StmtRef<'a>) -> Result<Option<Pieces>> {
        if stmt.is_constant()
            && let Ok(result) = stmt.single_result()
            && let Some(known) = self.ir.constant(result)
        {
            return Ok(Some(vec![self.constant(stmt, result, known)?]));
        }
        if let Some(call) = stmt.as_trait::<dyn Call>() {
            return self.call(stmt, call.callee()).map(Some);
        }
        if let Some(global) = stmt.as_trait::<dyn GetGlobal>() {
            return self.global(stmt, global.global()).map(Some);
        }
        let Some(opcode) = opcode(stmt) else { return Ok(None) };
        if opcode == "func.call_indirect" {
            return self.call_indirect(stmt).map(Some);
        }
        if stmt.is::<UnrealizedConversionCast>() {
            return self.cast(stmt).map(Some);
        }
        if stmt.operands().chain(stmt.results()).any(|value| self.slots.contains_key(&value)) {
            return Ok(None);
        }
        let operands: Pieces = stmt.operands().map(|operand| self.values[&operand].clone()).collect();
        Ok(match opcode {
            "bit.freeze" => Some(operands),
            "arith.select" if operands[0].len() == 1 => {
                let pairs = operands[1].iter().zip(&operands[2]);
                Some(vec![pairs.map(|(&a, &b)| self.builder.ins().select(operands[0][0], a, b)).collect()])
            }
            _ if let Some(assert) = stmt.cast::<Assert>() => {
                self.assert(stmt, &assert, operands[0][0]);
                Some(Vec::new())
            }
            _ if opcode.starts_with("memref.") || opcode.starts_with("vector.") => self.memory(stmt, opcode)?,
            _ => self.lane_by_lane(stmt, opcode, &operands).map(|result| vec![result]),
        })
    }

    /// A statement of `arith` or `math`, if each of its lanes is one piece and the machine can compute it.
    fn lane_by_lane(&mut self, stmt: StmtRef<'_>, opcode: &str, operands: &Pieces) -> Option<Vec<clif::Value>> {
        let (to, count) = self.layout(stmt.single_result().ok()?).lanes()?;
        let (from, _) = self.layout(stmt.operands().next()?).lanes()?;
        if to.piece_count() > 1 || from.piece_count() > 1 || operands.iter().any(|operand| operand.len() != count) {
            return None;
        }
        let mut result = Vec::new();
        for index in 0..count {
            let lanes: Vec<clif::Value> = operands.iter().map(|operand| operand[index]).collect();
            result.push(match (opcode, from, to) {
                ("arith.select", ..) => self.builder.ins().select(lanes[0], lanes[1], lanes[2]),
                ("arith.bitcast", ..) if from.piece() == to.piece() => lanes[0],
                ("arith.bitcast", ..) => self.builder.ins().bitcast(to.piece(), clif::MemFlagsData::new(), lanes[0]),
                (_, Lane::Int(from), Lane::Int(to)) => self.integer_operation(stmt, opcode, &lanes, from, to)?,
                _ => self.float_operation(stmt, opcode, &lanes, from, to)?,
            });
        }
        Some(result)
    }

    /// A cast between types that have the same layout.
    fn cast(&mut self, stmt: StmtRef<'_>) -> Result<Pieces> {
        let lowered = |value| kirin_dialects::by_meaning::lowered_type(self.ir.ty(value));
        if !stmt.operands().map(lowered).eq(stmt.results().map(lowered)) {
            return Err(refuse(stmt));
        }
        self.pass_boxed(stmt.operands());
        self.receive_boxed(stmt.results());
        Ok(stmt.operands().map(|operand| self.values[&operand].clone()).collect())
    }

    fn constant(&mut self, stmt: StmtRef<'_>, result: Value, known: &Constant) -> Result<Vec<clif::Value>> {
        let layout = self.layout(result);
        if layout == Layout::Boxed && !known.is_opaque() {
            self.set_boxed(result, known.datum().clone());
            return Ok(Vec::new());
        }
        let mut bytes = vec![0; layout.size()];
        let encoded =
            Mirror::default().encode(&mut self.unit.runtime.borrow_mut().heap, &layout, known.datum(), &mut bytes);
        encoded.map_err(|_| stmt.error("the JIT cannot run it: its value is not known"))?;
        Ok(self.constant_pieces(&layout.pieces(), &bytes))
    }

    pub fn layout(&mut self, value: Value) -> Layout {
        let ty = self.ir.ty(value);
        self.layouts.entry(ty.clone()).or_insert_with(|| Layout::of(ty)).clone()
    }

    fn reserve_slot(&mut self, value: Value) {
        if self.layout(value) == Layout::Boxed {
            let next = self.slots.len();
            self.slots.entry(value).or_insert(next);
            self.has_frame = true;
        }
    }

    fn define(&mut self, value: Value, pieces: Vec<clif::Value>) {
        self.reserve_slot(value);
        self.values.insert(value, pieces);
    }

    /// The pieces of all of `values`, one after another.
    pub fn pieces_of(&self, values: impl IntoIterator<Item = Value>) -> Vec<clif::Value> {
        values.into_iter().flat_map(|value| self.values[&value].iter().copied()).collect()
    }

    /// The opposite, for the results of `stmt`.
    pub fn split_among_results(&mut self, stmt: StmtRef<'_>, mut all: &[clif::Value]) -> Pieces {
        stmt.results()
            .map(|result| all.split_off(..self.layout(result).pieces().len()).unwrap_or_default().to_vec())
            .collect()
    }

    /// A piece with these bits, of which those that do not fit are dropped.
    pub fn bits(&mut self, ty: clif::Type, bits: u128) -> clif::Value {
        match ty {
            types::F32 => self.builder.ins().f32const(clif::immediates::Ieee32::with_bits(bits as u32)),
            types::F64 => self.builder.ins().f64const(clif::immediates::Ieee64::with_bits(bits as u64)),
            types::I128 => {
                let [low, high] = [bits, bits >> 64].map(|half| self.bits(types::I64, half));
                self.builder.ins().iconcat(low, high)
            }
            _ => self.builder.ins().iconst(ty, (bits & !(u128::MAX << ty.bits())) as i64),
        }
    }

    pub fn word(&mut self, number: i64) -> clif::Value {
        self.builder.ins().iconst(types::I64, number)
    }

    pub fn zeros(&mut self, pieces: &[clif::Type]) -> Vec<clif::Value> {
        pieces.iter().map(|&piece| self.bits(piece, 0)).collect()
    }

    pub fn constant_pieces(&mut self, pieces: &[clif::Type], mut bytes: &[u8]) -> Vec<clif::Value> {
        pieces
            .iter()
            .map(|&piece| {
                self.bits(piece, little_endian(bytes.split_off(..piece.bytes() as usize).unwrap_or_default()))
            })
            .collect()
    }
}
