//! The rules that relate integer statements to each other, by topic. Those of a single statement stand beside it.

pub(super) mod bounds;
pub(super) mod demand;
pub(super) mod guards;
pub(super) mod linear;
pub(super) mod logic;
mod operator;
pub(super) mod order;
pub(super) mod preimage;
pub(super) mod regroup;
pub(super) mod selects;
pub(super) mod shifts;
