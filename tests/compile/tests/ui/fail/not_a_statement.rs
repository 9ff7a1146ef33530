use kirin_fold::prelude::*;

pub struct Neg;

#[dialect(name = "toy", statements(Neg))]
pub struct Toy;

fn main() {}
