use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![
    #[rule(name = "zero")]
    |x: Any, _: Zero| x,
    #[rule(name = "zero")]
    |_: Zero, x: Any| x,
];

fn main() {}
