use kirin_dialects::arith::*;
use kirin_fold::prelude::*;

#[derive(Clone)]
pub struct Twice<'a>(pub Any<'a>);

matcher! { Twice<'a> { AddI(x, x) => Self(x) } }

pub static RULES: StaticFolder<AddI> = folder![|Twice(Zero), x| x];

fn main() {}
