//! The interpreter beside CPython.

use std::process::Command;

use crate::bench::Bench;
use crate::process::{ask, kirin_opt};
use crate::table::{cpu, header, ratio, row};
use crate::{Result, measure};

pub const KERNELS: &str = include_str!("../../programs/kernels.py");
const GOLDEN_RATIO: f64 = 1.618;
pub const PASSES: &[&str] = &["--inline", "--infer-types", "--saturate"];

pub fn run(bench: &Bench) -> Result {
    println!(
        "\n## Python\n\nCPU time of the whole process, with no pass and with `{}`. Both sides must print the same.",
        PASSES.join(" ")
    );
    // The system's build is optimized with profiles. One from a version manager may not be, which would flatter us.
    let python = ask("/usr/bin/python3", &["-c", "import sys; print(sys.executable)"]);
    match python.as_deref().and_then(|python| ask(python, &["--version"])) {
        Some(version) => println!("`python3` is {version}."),
        None => println!("`python3` is not installed, so there are no ratios."),
    }
    let input = bench.write("kernels.py", |out| out.write_all(KERNELS.as_bytes()))?;
    // The work of `fib` grows by the golden ratio with each step.
    let depth = (30.0 + bench.settings.scale.log(GOLDEN_RATIO)).round() as u32;
    // A kernel's work grows with this power of its argument.
    let sized = |name: &str, size: f64, power: f64| {
        format!("{name}({})", (size * bench.settings.scale.powf(1.0 / power)).ceil())
    };
    let calls = [
        format!("fib({depth})"),
        sized("total", 5e6, 1.0),
        sized("exchange_sort", 2e3, 2.0),
        sized("coin_counts", 4e4, 1.0),
        sized("sieve", 1.5e6, 1.0),
        sized("matrix_product", 120.0, 3.0),
        sized("common_subsequence", 900.0, 2.0),
    ];
    header(&["Call", "`kirin-opt`", "With passes", "`python3`", "Time ratio", "With passes"]);
    for call in calls {
        let name = format!("`{call}`");
        let plain = kirin_opt(&input, &["--run", &call])?;
        let optimized = kirin_opt(&input, &[PASSES, &["--run", &call]].concat())?;
        if let Some(python) = &python {
            let mut theirs = Command::new(python);
            // Without `site`, since installed packages can slow the start.
            theirs.args(["-I", "-S", "-c"]).arg(format!("{KERNELS}\nprint({call})"));
            let [plain, optimized, theirs] = measure::alike(bench, [plain, optimized, theirs])?;
            let ratios = [plain, optimized].map(|ours| ratio(ours, theirs, |run| run.cpu));
            row(&[&name, &cpu(plain), &cpu(optimized), &cpu(theirs), &ratios[0], &ratios[1]]);
        } else {
            let [plain, optimized] = measure::alike(bench, [plain, optimized])?;
            row(&[&name, &cpu(plain), &cpu(optimized), "-", "-", "-"]);
        }
    }
    Ok(())
}
