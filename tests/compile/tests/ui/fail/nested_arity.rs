use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![|Of(_, x): Of<AddI, Any>, _: Zero| x];

fn main() {}
