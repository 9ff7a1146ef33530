use kirin_fold::prelude::*;

fn sum(a: Int, b: Int, c: Int) -> Int {
    a + b + c
}

#[derive(Statement)]
#[statement(pure, meaning = sum)]
pub struct Add {
    #[operand(T: IntLike)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

fn main() {}
