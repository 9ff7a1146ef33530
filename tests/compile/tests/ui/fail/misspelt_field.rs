use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<Select> = folder![|CmpI { left: x, rhs: y }, x, y| MaxSI::new(x, y)];

fn main() {}
