//! Hardware dialects after CIRCT's `hw` and `comb`, with a tool of their own: variadic statements, computed types, a
//! graph region with a syntax of its own, passes that only report, and a lowering.

mod comb;
mod hw;
mod lower;
mod passes;
mod rules;
#[cfg(test)]
mod tests;

use kirin_core::Group;
use kirin_opt::Tool;

/// Our dialects, and the standard ones that they are lowered to.
fn group() -> Group {
    kirin_opt::all_dialects().with::<comb::Comb>()
}

fn tool() -> Tool {
    Tool::new(group())
        .with_name("comb-opt", env!("CARGO_PKG_VERSION"))
        .with_pass(passes::find_cycles())
        .with_pass(passes::count_gates())
        .with_pass(lower::to_arith())
}

fn main() -> std::process::ExitCode {
    tool().main()
}
