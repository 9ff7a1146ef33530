use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<AddI> = folder![|_: Any, _: Zero| "zero"];

fn main() {}
