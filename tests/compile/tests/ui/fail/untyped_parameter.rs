use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![|x, _: Zero| x];

fn main() {}
