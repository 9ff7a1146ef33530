//! Builds a function statement by statement, as Kumi's builder does.

use std::collections::HashSet;

use kirin_core::prelude::*;
use kirin_core::{Block, Location, Position, Stmt, limits};
use kirin_dialects::func::{Func, Return};

use crate::{
    AccInit, AccLoad, AccStep, ArrayInit, ArrayLen, ArrayLoad, ArrayPush, Data, For, Hints, IndexRead, Kernel,
    KernelCall, LoadField, LoadInput, LoopType, MakeObject, Policy, Ref, Select, ShiftInBounds, ShiftRead, Yield,
};

type Built<T = Value> = Result<T, Error>;

/// Adds one function to a module. The function takes the input, and is whole once [`Builder::finish`] succeeds.
///
/// Where an array that is being filled or an accumulator is given for a value, the builder loads what it holds then.
#[derive(Debug)]
pub struct Builder<'a> {
    ir: &'a mut Ir,
    input: Value,
    /// The function's body, then each open loop.
    scopes: Vec<OpenBody>,
    visible: HashSet<Value>,
    location: Location,
}

/// The function's body, or the body of a loop that is still open.
#[derive(Debug)]
struct OpenBody {
    block: Block,
    axis: String,
    /// What it defines. These are no longer visible once it ends.
    values: Vec<Value>,
}

impl<'a> Builder<'a> {
    /// Starts the function `name` at the end of `module`.
    pub fn new(module: &'a mut Ir, name: &str) -> Built<Self> {
        let any = vec![Type::from(LoopType::Any)];
        let draft = Func::new_with(
            name.into(),
            Type::function(any.clone(), any.clone()),
            "public".into(),
            Vec::new(),
            Vec::new(),
            false,
        );
        let end = module.body_block().map(Position::End).ok_or_else(|| Error::new("the module has no block"))?;
        let function = module.insert(end, draft)?;
        let ir = module.body_mut(function);
        let (block, arguments) = open(ir, ir.root().id(), any)?;
        let scopes = vec![OpenBody { block, axis: String::new(), values: Vec::new() }];
        Ok(Self {
            ir,
            input: arguments[0],
            scopes,
            visible: arguments.into_iter().collect(),
            location: Location::default(),
        })
    }

    /// Says where the statements that follow come from, for errors.
    pub fn set_location(&mut self, location: Location) {
        self.location = location;
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message.into()).at(self.location.clone())
    }

    fn insert<S>(&mut self, draft: Draft<S>, hints: Hints) -> Built<Stmt> {
        let end = Position::End(self.scopes[self.scopes.len() - 1].block);
        let stmt = self.ir.insert(end, hints.attach(draft).with_location(self.location.clone()))?;
        // A loop has no body yet, so it cannot be checked.
        if self.ir.stmt(stmt).cast::<For>().is_none()
            && let Err(error) = self.ir.stmt(stmt).check_type()
        {
            self.ir.delete(stmt)?;
            return Err(error);
        }
        Ok(stmt)
    }

    fn emit<S>(&mut self, draft: Draft<S>, hints: Hints) -> Built {
        let stmt = self.insert(draft, hints)?;
        let result = self.ir.stmt(stmt).results().next().ok_or_else(|| self.error("the statement has no result"))?;
        self.define(&[result]);
        Ok(result)
    }

    fn define(&mut self, values: &[Value]) {
        self.visible.extend(values);
        if let Some(innermost) = self.scopes.last_mut() {
            innermost.values.extend(values);
        }
    }

    fn type_of(&self, value: Value) -> Built<LoopType> {
        let ty = self.visible.get(&value).and_then(|&value| LoopType::of(self.ir.ty(value)));
        ty.ok_or_else(|| self.error("a value is used outside the loop or function that defines it"))
    }

    /// Checks that `value` is the mutable state that the instruction `maker` creates.
    fn cell(&self, value: Value, ty: LoopType, maker: &str) -> Built {
        if self.type_of(value)? == ty {
            Ok(value)
        } else {
            Err(self.error(format!("the first operand must come from `{maker}`")))
        }
    }

    /// `value` as an immutable value: an array that is being filled, or an accumulator, is loaded.
    fn read(&mut self, value: Value) -> Built {
        match self.type_of(value)? {
            LoopType::Array => self.emit(ArrayLoad::new(value), Hints::new()),
            LoopType::Accumulator => self.acc_load(value, Hints::new()),
            _ => Ok(value),
        }
    }

    fn read_all(&mut self, values: &[Value]) -> Built<Vec<Value>> {
        values.iter().map(|&value| self.read(value)).collect()
    }

    pub(crate) fn kernel(&self, name: &str) -> Built<Kernel> {
        Kernel::find(self.ir.group(), name).map_err(|error| error.at(self.location.clone()))
    }

    fn literal(&self, value: Data) -> Built<Data> {
        if !value.is_literal() {
            return Err(self.error("this is too large for a constant, or holds an error"));
        }
        Ok(value)
    }

    /// A [`Constant`](crate::Constant).
    pub fn constant(&mut self, value: Data, hints: Hints) -> Built {
        let constant = Constant::new(LoopType::of_data(&value).into(), self.literal(value)?);
        self.emit(crate::Constant::new(constant), hints)
    }

    /// A [`LoadInput`].
    pub fn load_input(&mut self, key: &str, hints: Hints) -> Built {
        self.emit(LoadInput::new(self.input, key.into()), hints)
    }

    /// A [`LoadField`].
    pub fn load_field(&mut self, object: Value, field: &str, hints: Hints) -> Built {
        let object = self.read(object)?;
        self.emit(LoadField::new(object, field.into()), hints)
    }

    /// A [`KernelCall`].
    pub fn kernel_call(&mut self, kernel: &str, arguments: &[Value], hints: Hints) -> Built {
        let kernel = self.kernel(kernel)?;
        let arguments = self.read_all(arguments)?;
        let types = arguments.iter().map(|&argument| self.type_of(argument)).collect::<Built<Vec<_>>>()?;
        self.emit(KernelCall::new(kernel, arguments, kernel.result_type(&types).into()), hints)
    }

    /// A [`Select`].
    pub fn select(&mut self, condition: Value, on_true: Value, on_false: Value, hints: Hints) -> Built {
        let condition = self.read(condition)?;
        let on_true = self.read(on_true)?;
        let on_false = self.read(on_false)?;
        let ty = Select::proven_type(self.type_of(condition)?, self.type_of(on_true)?, self.type_of(on_false)?);
        self.emit(Select::new(condition, on_true, on_false, ty.into()), hints)
    }

    /// A [`MakeObject`].
    pub fn make_object(&mut self, inputs: &[Value], keys: &[&str], hints: Hints) -> Built {
        let inputs = self.read_all(inputs)?;
        self.emit(MakeObject::new(inputs, keys.iter().map(|&key| key.into()).collect()), hints)
    }

    /// A [`Ref`].
    pub fn r#ref(&mut self, value: Value, hints: Hints) -> Built {
        let value = self.read(value)?;
        self.emit(Ref::new(value), hints)
    }

    /// Opens a [`For`] over `source`, and gives the item and its position.
    pub fn loop_start(&mut self, source: Value, axis: &str, hints: Hints) -> Built<(Value, Value)> {
        // The rest of the limit is left for the module, the function and constants.
        if self.scopes.len() > limits::NESTING / 2 {
            return Err(self.error(format!("loops are nested more than {} deep", self.scopes.len() - 1)));
        }
        let source = self.read(source)?;
        let stmt = self.insert(For::new(source, axis.into()), hints)?;
        let (block, arguments) = open(self.ir, stmt, For::argument_types().into())?;
        self.scopes.push(OpenBody { block, axis: axis.into(), values: Vec::new() });
        self.define(&arguments);
        Ok((arguments[0], arguments[1]))
    }

    /// Closes the innermost loop, which must be over `axis`.
    pub fn loop_end(&mut self, axis: &str, hints: Hints) -> Built<()> {
        match &self.scopes[1..] {
            [] => return Err(self.error(format!("`loop_end` for `{axis}` has no `loop_start`"))),
            [.., open] if open.axis != axis => {
                return Err(self.error(format!("`loop_end` names `{axis}`, but the open loop is over `{}`", open.axis)));
            }
            _ => self.insert(Yield::new(), hints)?,
        };
        if let Some(ended) = self.scopes.pop() {
            for value in ended.values {
                self.visible.remove(&value);
            }
        }
        Ok(())
    }

    /// An [`ArrayInit`].
    pub fn array_init(&mut self, hints: Hints) -> Built {
        self.emit(ArrayInit::new(), hints)
    }

    /// An [`ArrayPush`].
    pub fn array_push(&mut self, array: Value, value: Value, hints: Hints) -> Built<()> {
        let array = self.cell(array, LoopType::Array, "array_init")?;
        let value = self.read(value)?;
        self.insert(ArrayPush::new(array, value), hints)?;
        Ok(())
    }

    /// An [`ArrayLen`].
    pub fn array_len(&mut self, array: Value, hints: Hints) -> Built {
        let array = self.read(array)?;
        self.emit(ArrayLen::new(array), hints)
    }

    /// An [`IndexRead`].
    pub fn index_read(&mut self, array: Value, index: Value, hints: Hints) -> Built {
        let array = self.read(array)?;
        let index = self.read(index)?;
        self.emit(IndexRead::new(array, index), hints)
    }

    /// A [`ShiftRead`] of `array` at `index`, where the array has `length` items.
    pub fn shift_read(
        &mut self,
        [array, index, length]: [Value; 3],
        offset: i64,
        policy: Policy,
        fill: Data,
        hints: Hints,
    ) -> Built {
        let array = self.read(array)?;
        let index = self.read(index)?;
        let length = self.read(length)?;
        self.emit(ShiftRead::new_with(array, index, length, offset, policy, self.literal(fill)?), hints)
    }

    /// A [`ShiftInBounds`].
    pub fn shift_in_bounds(&mut self, index: Value, length: Value, offset: i64, hints: Hints) -> Built {
        let index = self.read(index)?;
        let length = self.read(length)?;
        self.emit(ShiftInBounds::new(index, length, offset), hints)
    }

    /// An [`AccInit`].
    pub fn acc_init(&mut self, kernel: &str, init: Data, nil_init: bool, hints: Hints) -> Built {
        self.emit(AccInit::new_with(self.kernel(kernel)?, self.literal(init)?, nil_init), hints)
    }

    /// An [`AccStep`].
    pub fn acc_step(&mut self, acc: Value, value: Value, kernel: &str, nil_init: bool, hints: Hints) -> Built<()> {
        let acc = self.cell(acc, LoopType::Accumulator, "acc_init")?;
        let value = self.read(value)?;
        self.insert(AccStep::new_with(acc, value, self.kernel(kernel)?, nil_init), hints)?;
        Ok(())
    }

    /// An [`AccLoad`].
    pub fn acc_load(&mut self, acc: Value, hints: Hints) -> Built {
        self.emit(AccLoad::new(self.cell(acc, LoopType::Accumulator, "acc_init")?), hints)
    }

    /// Ends the function, which gives `result`.
    pub fn finish(mut self, result: Value) -> Built<()> {
        if let [_, .., open] = &self.scopes[..] {
            return Err(self.error(format!("the loop over `{}` has no `loop_end`", open.axis)));
        }
        let result = self.read(result)?;
        self.insert(Return::new([result]), Hints::new())?;
        Ok(())
    }
}

/// Gives the region of `stmt` its block.
fn open(ir: &mut Ir, stmt: Stmt, types: Vec<Type>) -> Built<(Block, Vec<Value>)> {
    let region = ir.stmt(stmt).regions().next().ok_or_else(|| Error::new("the statement has no region"))?;
    let block = ir.append_block(region, types);
    Ok((block, ir.arguments(block).collect()))
}
