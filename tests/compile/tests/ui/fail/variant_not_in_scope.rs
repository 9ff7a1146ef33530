use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<Select> = folder![|CmpI { predicate: Sgt, lhs: x, rhs: y }, x, y| MaxSI::new(x, y)];

fn main() {}
