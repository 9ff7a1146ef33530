//! Combinational logic. Folding, running, checking and proving all use the meanings given here.

use kirin_core::meaning::Variadic;
use kirin_core::prelude::*;
use kirin_dialects::arith::IntPredicate;

use crate::hw::{Hw, Literal};
use crate::rules;

#[dialect(
    name = "comb",
    requires(Hw),
    statements(And, Or, Xor, Add, Concat, Extract, Mux, ICmp),
    constants(Literal),
    folders(rules::ALL)
)]
pub struct Comb;

macro_rules! variadic {
    ($name:ident, $operator:tt) => {
        #[derive(Statement)]
        #[statement(pure, commutative, format = "$inputs : type($result)")]
        #[statement(meaning = |inputs: Variadic<Int>| inputs.0.into_iter().reduce(|a, b| a $operator b))]
        pub struct $name {
            #[operand(T: FixedInteger, at_least = 2)]
            pub inputs: Vec<Value>,
            #[result(T)]
            pub result: Value,
        }
    };
}

variadic!(And, &);
variadic!(Or, |);
variadic!(Xor, ^);
variadic!(Add, +);

/// The first input gives the highest bits.
#[derive(Statement)]
#[statement(pure, format = "$inputs : type($inputs)")]
#[statement(meaning = |inputs: Variadic<Int>| inputs.0.into_iter().reduce(join))]
pub struct Concat {
    #[operand(FixedInteger, at_least = 1)]
    pub inputs: Vec<Value>,
    #[result(= concatenated(inputs))]
    pub result: Value,
}

fn concatenated(inputs: &[Type]) -> Option<Type> {
    inputs.iter().map(Type::int_width).sum::<Option<u32>>().map(Type::int)
}

fn join(high: Int, low: Int) -> Int {
    let width = high.width() + low.width();
    high.resize(width, UNSIGNED).shift_left(low.width()) | low.resize(width, UNSIGNED)
}

/// As many bits as the result has, from bit `low` up.
#[derive(Statement)]
#[statement(pure, format = "$input from $low : type($input) -> type($result)")]
#[statement(meaning = Extract::meaning, check_type = Extract::check_range)]
pub struct Extract {
    #[operand(FixedInteger)]
    pub input: Value,
    #[attribute]
    pub low: u32,
    #[result(FixedInteger)]
    pub result: Value,
}

impl Extract {
    fn meaning(&self, input: Int, ResultType(ty): ResultType) -> Option<Int> {
        Some(input.shift_right_unsigned(self.low).resize(ty.int_width()?, UNSIGNED))
    }

    fn check_range(&self, types: &dyn Lookup) -> Result<(), String> {
        let width = |value| u64::from(types.ty(value).int_width().unwrap_or(0));
        let end = u64::from(self.low) + width(self.result);
        let available = width(self.input);
        if end <= available { Ok(()) } else { Err(format!("it needs {end} bits, but its input has {available}")) }
    }
}

/// The arms are `Option`s so that poison in the one that is not chosen does no harm.
#[derive(Statement)]
#[statement(pure, format = "$condition, $if_true, $if_false : type($result)")]
#[statement(meaning = |condition: bool, a: Option<Int>, b: Option<Int>| if condition { a } else { b })]
pub struct Mux {
    #[operand(= Type::I1)]
    pub condition: Value,
    #[operand(T: FixedInteger)]
    pub if_true: Value,
    #[operand(T)]
    pub if_false: Value,
    #[result(T)]
    pub result: Value,
}

#[derive(Statement)]
#[statement(name = "icmp", pure, format = "$predicate $lhs, $rhs : type($lhs)")]
#[statement(meaning = |this: &ICmp, a: Int, b: Int| this.predicate.holds(&a, &b))]
pub struct ICmp {
    #[attribute]
    pub predicate: IntPredicate,
    #[operand(T: FixedInteger)]
    pub lhs: Value,
    #[operand(T)]
    pub rhs: Value,
    #[result(= Type::I1)]
    pub result: Value,
}
