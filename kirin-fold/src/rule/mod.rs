//! The rule language: what a rule can match and answer, and the rules of a whole group.

pub(crate) mod casts;
pub(crate) mod context;
pub(crate) mod folder;
pub(crate) mod lowering;
pub(crate) mod matcher;
pub(crate) mod pattern;
pub(crate) mod poison;
pub(crate) mod replacement;
pub(crate) mod rewrite;
pub(crate) mod rewriter;
pub(crate) mod set;
pub(crate) mod site;
