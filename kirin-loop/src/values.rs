//! The statements on immutable values. Their errors are values too; see [`Data`].

use kirin_core::meaning::{ResultType, Variadic};
use kirin_core::prelude::*;

use crate::data::tuple_position;
use crate::key::key;
use crate::types::Immutable;
use crate::{Data, DataError, Kernel, LoopType};

/// A value that is known before the program runs.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(constant, format = "attr-dict $value", check_type = Self::check_type)]
pub struct Constant {
    /// The value.
    #[attribute]
    pub value: kirin_core::Constant,
    /// The result.
    #[result(= value.ty())]
    pub result: Value,
}

impl Constant {
    fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
        if LoopType::of(self.value.ty()).is_none() {
            return Err("its value must be of a type of `loop`".into());
        }
        Ok(())
    }
}

/// Declares a statement whose operands are immutable and whose result may be anything.
macro_rules! on_values {
    ($(#[$meta:meta])* $name:ident($($(#[$doc:meta])* $operand:ident),*) { $($attributes:tt)* }) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$doc])* #[operand(Immutable)] pub $operand: Value,)*
            $($attributes)*
            /// The result.
            #[result(= LoopType::Any)]
            pub result: Value,
        }
    };
}

fn field(object: &Data, name: &Text) -> Result<Data, Fault> {
    Ok(object.field(key(name)?).cloned().into())
}

on_values! {
    /// A field of the input.
    #[statement(format = "$input[$key] attr-dict : type($input)", meaning = |this: &Self, input: Data| field(&input, &this.key))]
    LoadInput(/** The function's argument. */ input) {
        /// The field's name.
        #[attribute]
        pub key: Text,
    }
}

on_values! {
    /// A field of an object or a tuple.
    #[statement(format = "$object[$field] attr-dict : type($object)", meaning = |this: &Self, object: Data| field(&object, &this.field))]
    LoadField(/** The object. */ object) {
        /// The field's name.
        #[attribute]
        pub field: Text,
    }
}

/// A [`Kernel`]'s result.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$kernel($arguments) attr-dict : (type($arguments)) -> type($result)")]
#[statement(meaning = Self::meaning, check_type = Self::check_type)]
pub struct KernelCall {
    /// The kernel.
    #[attribute]
    pub kernel: Kernel,
    /// Its arguments.
    #[operand(Immutable)]
    pub arguments: Vec<Value>,
    /// The result. Its type is `any`, or the one that the operands' types prove.
    #[result(Immutable)]
    pub result: Value,
}

/// A narrow type promises a value, so an error, such as an overflow, cannot flow on under it.
fn promised(data: Data, ResultType(ty): ResultType) -> Result<Data, Fault> {
    match LoopType::of(&ty) {
        Some(promised) if promised == LoopType::Any || promised == LoopType::of_data(&data) => Ok(data),
        _ => Err(Fault::unsupported(data.expected(&format!("a value of type `{ty}`")).to_string())),
    }
}

fn type_of(lookup: &dyn Lookup, value: Value) -> LoopType {
    LoopType::of(lookup.ty(value)).unwrap_or(LoopType::Any)
}

/// Folds rely on a narrow type, so one that does not follow from the operands' is refused.
fn check_proven(lookup: &dyn Lookup, result: Value, proven: LoopType) -> Result<(), String> {
    match type_of(lookup, result) {
        claimed if claimed == LoopType::Any || claimed == proven => Ok(()),
        _ => Err(format!("the types of its operands do not prove that it gives `{}`", lookup.ty(result))),
    }
}

impl KernelCall {
    fn meaning(&self, ty: ResultType, Variadic(arguments): Variadic<Data>) -> Result<Data, Fault> {
        promised(self.kernel.call(&arguments), ty)
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        self.kernel.check_arity(self.arguments.len())?;
        let types: Vec<LoopType> = self.arguments.iter().map(|&argument| type_of(lookup, argument)).collect();
        check_proven(lookup, self.result, self.kernel.result_type(&types))
    }
}

/// One of two values. An error in the other is dropped with it.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, meaning = Self::meaning, check_type = Self::check_type)]
#[statement(
    format = "$condition, $on_true, $on_false attr-dict : type($condition), type($on_true), type($on_false) -> type($result)"
)]
pub struct Select {
    /// A boolean, or `null` for false.
    #[operand(Immutable)]
    pub condition: Value,
    /// The result if that is true.
    #[operand(Immutable)]
    pub on_true: Value,
    /// The result otherwise.
    #[operand(Immutable)]
    pub on_false: Value,
    /// The result. Its type is `any`, or the one that the operands' types prove.
    #[result(Immutable)]
    pub result: Value,
}

impl Select {
    pub(crate) fn proven_type(condition: LoopType, on_true: LoopType, on_false: LoopType) -> LoopType {
        if condition == LoopType::Boolean && on_true == on_false { on_true } else { LoopType::Any }
    }

    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let ty = |value| type_of(lookup, value);
        check_proven(lookup, self.result, Self::proven_type(ty(self.condition), ty(self.on_true), ty(self.on_false)))
    }

    fn meaning(ty: ResultType, condition: Data, on_true: Data, on_false: Data) -> Result<Data, Fault> {
        promised(condition.as_boolean().map(|truth| if truth { on_true } else { on_false }).into(), ty)
    }
}

/// An object; or a tuple, if the keys are `_0`, `_1` and so on.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$keys($inputs) attr-dict : (type($inputs))", meaning = Self::meaning, check_type = Self::check_type)]
pub struct MakeObject {
    /// The fields' values.
    #[operand(Immutable)]
    pub inputs: Vec<Value>,
    /// Their names, which differ.
    #[attribute]
    pub keys: Vec<Text>,
    /// The result.
    #[result(= LoopType::Any)]
    pub result: Value,
}

impl MakeObject {
    pub(crate) fn is_tuple(&self) -> bool {
        !self.keys.is_empty()
            && self.keys.iter().enumerate().all(|(index, name)| key(name).ok().and_then(tuple_position) == Some(index))
    }

    fn meaning(&self, Variadic(inputs): Variadic<Data>) -> Result<Data, Fault> {
        if self.is_tuple() {
            return Ok(Data::array(inputs));
        }
        let keys: Vec<&str> = self.keys.iter().map(key).collect::<Result<_, _>>()?;
        Ok(Data::object(keys.into_iter().zip(inputs)))
    }

    fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
        let distinct: std::collections::HashSet<_> = self.keys.iter().collect();
        if distinct.len() != self.keys.len() || self.keys.len() != self.inputs.len() {
            return Err("it needs a different key for each input".into());
        }
        Ok(())
    }
}

/// Its operand.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$value attr-dict : type($value)", meaning = |value: Data| value)]
pub struct Ref {
    /// The operand.
    #[operand(T: Immutable)]
    pub value: Value,
    /// The same.
    #[result(T)]
    pub result: Value,
}

on_values! {
    /// How many items an array has.
    #[statement(format = "$array attr-dict : type($array)", meaning = |array: Data| Data::from(array.as_array().map(<[_]>::len)))]
    ArrayLen(/** The array. */ array) {}
}

on_values! {
    /// An item of an array. A negative index counts from the end, and one past either end gives `null`.
    #[statement(format = "$array[$index] attr-dict : type($array), type($index)")]
    #[statement(meaning = |array: Data, index: Data| Data::from(index.as_integer().and_then(|index| array.item(index))))]
    IndexRead(/** The array. */ array, /** The position. */ index) {}
}

/// What a [`ShiftRead`] does past an end.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// It goes on from the other end.
    Wrap,
    /// It stays at that end.
    Clamp,
}

/// `index - offset`, and the length.
fn shifted(index: &Data, offset: i64, length: &Data) -> Result<(i128, i128), DataError> {
    Ok((index.as_integer()?.saturating_sub(offset.into()), length.as_integer()?))
}

on_values! {
    /// `array[index - offset]`.
    #[statement(format = "$policy $array[$index], $length attr-dict : type($array), type($index), type($length)", meaning = Self::meaning)]
    ShiftRead(/** The array. */ array, /** The position. */ index, /** The array's length. */ length) {
        /// How far back it reads.
        #[attribute]
        pub offset: i64,
        /// What it does past an end.
        #[attribute]
        pub policy: Policy,
        /// What it gives if the length is 0.
        #[attribute(default = Data::NULL)]
        pub fill: Data,
    }
}

impl ShiftRead {
    fn meaning(&self, array: Data, index: Data, length: Data) -> Data {
        let (position, length) = match shifted(&index, self.offset, &length) {
            Ok(shifted) => shifted,
            Err(error) => return error.into(),
        };
        if length <= 0 {
            return self.fill.clone();
        }
        let position = match self.policy {
            Policy::Wrap => position.rem_euclid(length),
            Policy::Clamp => position.clamp(0, length - 1),
        };
        array.item(position).into()
    }
}

on_values! {
    /// Whether `index - offset` is a position in an array of this length.
    #[statement(format = "$index, $length attr-dict : type($index), type($length)")]
    #[statement(meaning = |this: &Self, index: Data, length: Data| {
        Data::from(shifted(&index, this.offset, &length).map(|(position, length)| (0..length).contains(&position)))
    })]
    ShiftInBounds(/** The position. */ index, /** The length. */ length) {
        /// How far back it looks.
        #[attribute]
        pub offset: i64,
    }
}
