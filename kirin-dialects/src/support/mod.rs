//! What several dialects share. None of it is a dialect.

pub(crate) mod freeze;
pub(crate) mod lanes;
pub(crate) mod loop_nest;
pub(crate) mod maps;
pub(crate) mod mixed;
pub(crate) mod regions;
pub(crate) mod signature;
