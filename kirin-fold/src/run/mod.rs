//! What a pass is given, and what it tells.

pub(crate) mod budget;
pub(crate) mod cost;
pub(crate) mod dot;
pub(crate) mod report;
pub(crate) mod setup;
