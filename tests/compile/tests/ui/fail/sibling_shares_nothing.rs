use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

pub static RULES: StaticFolder<MulI> = folder![|x, _, Sibling(MulI(y, _))| (x, y)];

fn main() {}
