use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![|x: Any, _: u32| x];

fn main() {}
