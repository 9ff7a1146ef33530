//! Counts the machine instructions that the tool runs, with valgrind. Unlike times, the counts repeat.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use kirin_core::Ir;

use crate::Result;
use crate::bench::Bench;
use crate::process::{ACT_AS_TOOL, ONE_THREAD, UNKNOWN_DIALECTS};

/// Those of the whole process, on one thread.
pub fn instructions(bench: &Bench, input: &Path, flags: &[&str]) -> Result<u64> {
    let counts = bench.path("counts");
    let output = Command::new("valgrind")
        .args(["--quiet", "--tool=cachegrind", "--cache-sim=no"])
        .arg(format!("--cachegrind-out-file={}", counts.display()))
        .arg(std::env::current_exe()?)
        .arg(input)
        .args([ONE_THREAD, UNKNOWN_DIALECTS])
        .args(flags)
        .env(ACT_AS_TOOL, "1")
        .stdout(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !output.status.success() {
        return Err(format!("kirin-opt {flags:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let counts = fs::read_to_string(counts)?;
    let summary = counts.lines().find_map(|line| line.strip_prefix("summary: ")).ok_or("valgrind gave no count")?;
    Ok(summary.trim().parse()?)
}

/// Those of a run of `passes` on an empty file.
pub fn start_up(bench: &Bench, passes: &[&str]) -> Result<u64> {
    instructions(bench, &bench.write("empty.mlir", |_| Ok(()))?, passes)
}

/// What `passes` cost for each statement of `input`, reading and writing included, but not start-up.
pub fn per_statement(bench: &Bench, input: &Path, passes: &[&str]) -> Result<u64> {
    let total = instructions(bench, input, passes)?;
    Ok(total.saturating_sub(start_up(bench, passes)?) / statements(input)? as u64)
}

/// How many statements the file has, constants and terminators included.
pub fn statements(input: &Path) -> Result<usize> {
    let group = kirin_dialects::all().allow_unknown(true);
    Ok(Ir::parse(&group, &fs::read_to_string(input)?)?.root().walk().count())
}
