//! What `--superoptimize` gains after `--saturate`, and what it takes.

use super::real_c::repeated;
use crate::bench::Bench;
use crate::process::{ONE_THREAD, UNKNOWN_DIALECTS, kirin_opt};
use crate::table::{cpu, header, row};
use crate::{Result, measure, outside};

const PIPELINES: [&[&str]; 2] = [&["--saturate"], &["--saturate", "--superoptimize"]];

pub fn run(bench: &Bench) -> Result {
    println!("\n## Superoptimizer");
    let files = outside::real_c(bench)?;
    let whole = repeated(bench, &files, 1)?;
    header(&["Passes", "InstCombine's tests", "Real C", "CPU time on it"]);
    for passes in PIPELINES {
        let peepholes = outside::peepholes(bench, passes)?;
        let size = outside::size_beside_llvm(bench, passes, &files)?;
        let command = kirin_opt(&whole, &[passes, &[ONE_THREAD, UNKNOWN_DIALECTS]].concat())?;
        let usages = measure::in_turn(bench, vec![command])?;
        row(&[&format!("`{}`", passes.join(" ")), &peepholes, &size, &cpu(usages[0])]);
    }
    Ok(())
}
