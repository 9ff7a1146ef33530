use kirin_fold::prelude::*;

#[dialect(name = "toy", statements(Neg))]
pub struct Toy;

#[derive(Statement)]
#[statement(pure, comutative)]
pub struct Neg {
    #[operand(T: IntLike)]
    input: Value,
    #[result(T)]
    result: Value,
}

fn main() {
    let _ = |x: Value| Neg::new(x);
}
