//! The interpreter beside CPython.

use std::process::Command;

use crate::bench::Bench;
use crate::process::{ask, kirin_opt};
use crate::table::{cpu, header, ratio, row};
use crate::{Result, measure};

pub const KERNELS: &str = include_str!("../../programs/kernels.py");
const GOLDEN_RATIO: f64 = 1.618;

pub fn run(bench: &Bench) -> Result {
    println!("\n## Python\n\nCPU time of the whole process, with no pass. Both sides must print the same.");
    // `python3` may be a version manager's script, whose own time would flatter us.
    let python = ask("python3", &["-c", "import sys; print(sys.executable)"]);
    match python.as_deref().and_then(|python| ask(python, &["--version"])) {
        Some(version) => println!("`python3` is {version}."),
        None => println!("`python3` is not installed, so there are no ratios."),
    }
    let input = bench.write("kernels.py", |out| out.write_all(KERNELS.as_bytes()))?;
    // The work of `fib` grows by the golden ratio with each step.
    let depth = (30.0 + bench.scale.log(GOLDEN_RATIO)).round() as u32;
    header(&["Call", "`kirin-opt`", "`python3`", "Time ratio"]);
    for call in [format!("fib({depth})"), format!("total({})", bench.scaled(5_000_000))] {
        let (name, ours) = (format!("`{call}`"), kirin_opt(&input, &["--run", &call])?);
        if let Some(python) = &python {
            let mut theirs = Command::new(python);
            // Without `site`, since installed packages can slow the start.
            theirs.args(["-I", "-S", "-c"]).arg(format!("{KERNELS}\nprint({call})"));
            let [ours, theirs] = measure::alike(bench, [ours, theirs])?;
            row(&[&name, &cpu(ours), &cpu(theirs), &ratio(ours, theirs, |run| run.cpu)]);
        } else {
            row(&[&name, &cpu(measure::in_turn(bench, [ours])?[0]), "-", "-"]);
        }
    }
    Ok(())
}
