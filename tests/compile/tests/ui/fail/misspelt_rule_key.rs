use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![
    #[rule(exakt)]
    |x: Any, _: Zero| x,
];

fn main() {}
