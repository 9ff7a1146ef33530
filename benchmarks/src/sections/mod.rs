//! The measurements, one module each.

pub mod folders;
mod loops;
mod mlir;
pub mod python;
mod scaling;

use crate::Result;
use crate::bench::Bench;

const CANONICALIZE: &[&str] = &["--canonicalize", "--cse"];
const PIPELINES: [&[&str]; 2] = [CANONICALIZE, &["--saturate"]];

/// Sections run in this order. `Folders` must stay last, since it makes this process large; see [`Bench::write`].
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Section {
    /// Time and memory beside mlir-opt, and the gain from threads
    Mlir,
    /// What ten times the input costs
    Scaling,
    /// The interpreter beside CPython
    Python,
    /// What the passes save a loop program
    Loop,
    /// A closure folder beside the same rules written by hand
    Folders,
}

impl Section {
    pub fn run(self, bench: &Bench) -> Result {
        match self {
            Self::Mlir => mlir::run(bench),
            Self::Scaling => scaling::run(bench),
            Self::Python => python::run(bench),
            Self::Loop => loops::run(bench),
            Self::Folders => folders::run(bench),
        }
    }
}
