use kirin_fold::prelude::*;

#[derive(Statement)]
#[statement(pure)]
pub struct Neg {
    #[operand(T: IntLike)]
    input: Value,
    #[result(T)]
    result: Value,
}

#[dialect(name = "toy", statments(Neg))]
pub struct Toy;

fn main() {}
