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

pub static XOR: StaticFolder<Xor> = folder![|Xor(x, 0) | Xor(0, x), y| Xor::new(x, y)];

fn main() {}
