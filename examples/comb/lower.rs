//! Lowers `comb` to `arith`. Modules and registers stay, since `arith` has nothing for them.

use kirin_dialects::arith::{self, AddI, AndI, CmpI, ExtUI, OrI, Select, ShLI, ShRUI, TruncI, XOrI};
use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use crate::comb::{Add, And, Comb, Concat, Extract, ICmp, Mux, Or, Xor};
use crate::hw::Literal;

pub fn to_arith() -> Conversion {
    Conversion::new(&RULES, "Lower combinational logic to arith")
        .with_illegal_dialect::<Comb>()
        .with_illegal::<Literal>()
}

static RULES: RuleSet =
    RuleSet::new("convert-comb-to-arith", &[&LITERAL, &AND, &OR, &XOR, &ADD, &CONCAT, &EXTRACT, &MUX, &ICMP]);

static LITERAL: StaticFolder<Literal> = folder![|Op(literal)| arith::Constant::new(literal.value.clone())];
static AND: StaticFolder<And> = folder![|inputs @ ..| chain(inputs, AndI::new)];
static OR: StaticFolder<Or> = folder![|inputs @ ..| chain(inputs, OrI::new)];
static XOR: StaticFolder<Xor> = folder![|inputs @ ..| chain(inputs, XOrI::new)];
static ADD: StaticFolder<Add> = folder![|inputs @ ..| chain(inputs, AddI::new)];
static MUX: StaticFolder<Mux> = folder![|c, x, y| Select::new(c, x, y)];
static ICMP: StaticFolder<ICmp> = folder![|x, y, Op(cmp)| CmpI::new(cmp.predicate, x, y)];

fn chain<S>(inputs: Vec<Any<'_>>, binary: fn(Operand, Operand) -> Draft<S>) -> Option<Operand> {
    inputs.into_iter().map(Operand::from).reduce(|a, b| binary(a, b).into())
}

// `arith` refuses a cast that keeps the width, so those cases have rules of their own. The checker judges each
// rule alone, so the general ones must decline there.
static CONCAT: StaticFolder<Concat> = folder![
    #[rule(name = "single")]
    |x| x,
    #[rule(name = "shift_in")]
    |first, rest @ .., build @ Build| if !rest.is_empty() {
        let ty = build.result_type();
        let mut joined = Operand::from(ExtUI::new(first, ty.clone()));
        for part in rest {
            let shifted = ShLI::new(joined, Constant::number(ty, part.width().into())?);
            joined = OrI::new(shifted, ExtUI::new(part, ty.clone())).into();
        }
        joined
    },
];

static EXTRACT: StaticFolder<Extract> = folder![
    #[rule(name = "whole")]
    |x, build @ Build| if x.ty() == build.result_type() {
        x
    },
    #[rule(name = "shift_out")]
    |x, Op(extract), build @ Build| if x.ty() != build.result_type() {
        TruncI::new(ShRUI::new(x, x.number(extract.low.into())), build.result_type().clone())
    },
];
