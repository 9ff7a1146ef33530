//! The test of each kind of subject on sampled cases. The prover shares the parts that do not sample.

pub(super) mod approximate;
pub(super) mod demands;
pub(super) mod fold;
pub(super) mod lowering;
pub(super) mod statement;
