use kirin_fold::prelude::*;

fn sum(a: Int) -> Int {
    a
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
