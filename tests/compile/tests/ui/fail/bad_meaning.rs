use kirin_fold::prelude::*;

#[dialect(name = "toy", statements(Neg))]
pub struct Toy;

// The name of a closure's type holds this file's path, on whose length the layout of the message would depend.
fn negate(a: u32) -> u32 {
    a.wrapping_neg()
}

#[derive(Statement)]
#[statement(pure, meaning = negate)]
pub struct Neg {
    #[operand(T: IntLike)]
    input: Value,
    #[result(T)]
    result: Value,
}

fn main() {}
