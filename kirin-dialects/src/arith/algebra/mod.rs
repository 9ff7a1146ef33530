//! The rules that relate integer statements to each other, by topic. Those of a single statement stand beside it.
//!
//! The comments above rules, here and in the rest of `arith`, use C's operators and LLVM's names:
//!
//! | Written | Means |
//! |---|---|
//! | `~x` | `x ^ -1` |
//! | `<u`, `>>s`, `/u` | the operator on unsigned or on signed numbers; without a letter, on either |
//! | `zext`, `sext`, `trunc` | `extui`, `extsi` and `trunci`; `ext` is either extension |
//! | `cmp(x, y)` | a comparison with any predicate, the same on both sides |
//! | `op` | each statement for which the rule is declared |
//!
//! An identity holds where its left side is not poison. For an `exact` rule it also holds where that is poison.

mod bit_tests;
mod bounds;
mod conditions;
mod demand;
mod guards;
mod linear;
mod logic;
mod lossless;
mod narrow;
mod operator;
mod order;
mod preimage;
mod regroup;
mod selects;
mod shifts;
mod span;

use kirin_core::Orders;
use kirin_fold::Fact;
use kirin_fold::prelude::{Constant, *};
use operator::Operator::*;
use operator::{Binary, Bitwise, Operator, WithConstant, is_low_mask, not, power_of_two, truth};

use super::IntPredicate::*;
use super::compare::AsPredicate;
use super::*;

pub static RULES: RuleSet = RuleSet::new(
    "arith.algebra",
    &[
        &linear::RULES,
        &logic::RULES,
        &shifts::RULES,
        &order::RULES,
        &preimage::RULES,
        &lossless::RULES,
        &bit_tests::RULES,
        &conditions::RULES,
        &narrow::RULES,
        &guards::SELECT,
        &selects::RULES,
        &bounds::RULES,
        &demand::RULES,
        &regroup::RULES,
    ],
);
