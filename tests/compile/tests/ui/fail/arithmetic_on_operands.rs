use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![|x, SubI(Zero, y)| x - y];

fn main() {}
