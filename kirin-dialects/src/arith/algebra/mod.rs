//! The rules that relate integer statements to each other, by topic. Those of a single statement stand beside it.

mod bounds;
mod demand;
mod guards;
mod linear;
mod logic;
mod narrow;
mod operator;
mod order;
mod preimage;
mod regroup;
mod selects;
mod shifts;

use kirin_core::Orders;
use kirin_fold::Fact;
use kirin_fold::prelude::{Constant, *};
use operator::Operator::*;
use operator::{Binary, Operator, Step, is_low_mask};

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
        &narrow::RULES,
        &guards::SELECT,
        &selects::RULES,
        &bounds::RULES,
        &demand::RULES,
        &regroup::RULES,
    ],
);
