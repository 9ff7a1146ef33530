use kirin_fold::prelude::*;

#[derive(Statement)]
#[statement(pure)]
pub struct Neg {
    #[operand(T: IntLike)]
    input: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(name = "neg")]
pub struct Minus {
    #[operand(T: IntLike)]
    input: Value,
    #[result(T)]
    result: Value,
}

#[dialect(name = "toy", statements(Neg, Minus))]
pub struct Toy;

fn main() {}
