use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<Select> = folder![|CmpI { predicate: Zero }, x, _| x];

fn main() {}
