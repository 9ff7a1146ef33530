use kirin_fold::prelude::*;

#[derive(Statement)]
pub struct Xor {
    #[operand]
    lhs: Value,
    #[operand]
    rhs: Value,
    #[result]
    result: Value,
}

pub static XOR: StaticFolder<Xor> = folder![|x, 0.5| x];

fn main() {}
