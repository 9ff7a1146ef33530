//! The measurements, one module each.

mod egraphs;
pub mod folders;
pub mod instructions;
#[cfg(feature = "jit")]
mod jit;
mod loops;
mod mlir;
pub mod python;
mod real_c;
mod scaling;
mod superoptimizer;

use crate::Result;
use crate::bench::Bench;

const CANONICALIZE: &[&str] = &["--canonicalize", "--cse"];
const PIPELINES: [&[&str]; 3] = [CANONICALIZE, &["--simplify"], &["--saturate"]];

/// Sections run in this order. Those from `C` on make this process large, and must stay last; see [`Bench::write`].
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
    /// Instructions, size, time and memory on C that people wrote
    C,
    /// What the superoptimizer gains, on LLVM's tests and on that C
    Superoptimizer,
    /// Instruction counts, which may not rise over the recorded ones
    Instructions,
    /// A closure folder beside the same rules written by hand
    Folders,
    /// Saturation beside egg's `Runner` and `Extractor`
    Egg,
    /// The JIT beside the interpreter and clang
    #[cfg(feature = "jit")]
    Jit,
}

impl Section {
    pub fn run(self, bench: &Bench) -> Result {
        match self {
            Self::Mlir => mlir::run(bench),
            Self::Scaling => scaling::run(bench),
            Self::Python => python::run(bench),
            Self::Loop => loops::run(bench),
            Self::C => real_c::run(bench),
            Self::Superoptimizer => superoptimizer::run(bench),
            Self::Instructions => instructions::run(bench),
            Self::Folders => folders::run(bench),
            Self::Egg => egraphs::run(bench),
            #[cfg(feature = "jit")]
            Self::Jit => jit::run(bench),
        }
    }
}
