//! What several dialects share. None of it is a dialect.

pub(crate) mod conditions;
pub(crate) mod lanes;
pub(crate) mod maps;
pub(crate) mod mixed;
pub(crate) mod signature;
