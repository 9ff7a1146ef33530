use kirin_fold::prelude::*;

#[dialect(name = "toy", statements(Neg))]
pub struct Toy;

#[derive(Statement)]
#[statement(pure)]
pub struct Neg {
    #[attribute]
    scale: f32,
}

fn main() {}
