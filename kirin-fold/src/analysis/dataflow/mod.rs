//! Sparse conditional constant propagation (SCCP), extended to every fact of the group and to the conditions
//! of branches.

mod constraints;
mod fixed_point;
pub(crate) mod guards;
pub(crate) mod lattice;
pub(crate) mod solver;
