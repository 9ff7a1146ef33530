//! Lowers `comb` to `arith`, by the statements' meanings alone.
//! Modules and registers stay, since `arith` has nothing for them.

use kirin_dialects::by_meaning::ByMeaning;
use kirin_fold::{Conversion, RuleSet};

use crate::comb::Comb;
use crate::hw::Literal;

static NO_RULES: RuleSet = RuleSet::new("convert-comb-to-arith", &[]);

pub fn to_arith() -> Conversion {
    let conversion = Conversion::new(&NO_RULES, "Lower combinational logic to arith");
    ByMeaning::default().complete(conversion.with_illegal_dialect::<Comb>().with_illegal::<Literal>())
}
