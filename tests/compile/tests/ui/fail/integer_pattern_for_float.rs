use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<MulF> = folder![|x, Splat(c)| if c.is_one() { x }];

fn main() {}
