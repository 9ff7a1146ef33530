//! Instruction counts on the project's own inputs, held to those that are recorded.

use super::{PIPELINES, python};
use crate::bench::Bench;
use crate::inputs::typical;
use crate::record::{Record, TOLERANCE};
use crate::table::{header, row};
use crate::{Result, count};

pub const LOOP: &str = include_str!("../../programs/mix.mlir");

/// The sizes do not follow `--scale`, since the record is for these.
const STATEMENTS: usize = 20_000;
const TRIPS: u64 = 100_000;
const PYTHON_CALLS: [&str; 4] = ["fib(20)", "exchange_sort(300)", "sieve(30000)", "matrix_product(30)"];

pub fn run(bench: &Bench) -> Result {
    println!("\n## Instructions\n\nCounted by valgrind, on one thread.");
    header(&["What", "Instructions", "Record", "Change"]);
    let mut record = Record::load()?;
    let mut over = Vec::new();
    for (name, count) in counts(bench)? {
        let recorded = record.get(&name);
        let change = recorded.map(|recorded| format!("{:+.1}%", 100.0 * (count as f64 / recorded as f64 - 1.0)));
        let recorded = recorded.map(|recorded| recorded.to_string());
        row(&[&name, &count.to_string(), recorded.as_deref().unwrap_or("-"), change.as_deref().unwrap_or("-")]);
        if bench.settings.record {
            record.lower(&name, count);
        }
        if !record.allows(&name, count) {
            over.push(name);
        }
    }
    if bench.settings.record {
        record.save()?;
    }
    if over.is_empty() {
        return Ok(());
    }
    Err(format!("these are more than {TOLERANCE}% over their record, or have none:\n  {}", over.join("\n  ")).into())
}

fn counts(bench: &Bench) -> Result<Vec<(String, u64)>> {
    let mut counts = vec![("start-up".to_owned(), count::start_up(bench, &["--saturate"])?)];
    for (shape, generate) in typical::SHAPES {
        let input = bench.write("input.mlir", |out| generate(out, STATEMENTS))?;
        counts.push((format!("a statement of {shape}: no pass"), count::per_statement(bench, &input, &[])?));
        for passes in PIPELINES {
            let name = format!("a statement of {shape}: {}", passes.join(" "));
            counts.push((name, count::per_statement(bench, &input, passes)?));
        }
    }

    let input = bench.write("mix.mlir", |out| out.write_all(LOOP.as_bytes()))?;
    let with_trips = |trips: u64| count::instructions(bench, &input, &["--run", &format!("mix({trips})")]);
    counts.push(("a trip of mix.mlir".to_owned(), (with_trips(TRIPS)? - with_trips(0)?) / TRIPS));

    let input = bench.write("kernels.py", |out| out.write_all(python::KERNELS.as_bytes()))?;
    for call in PYTHON_CALLS {
        let flags = [python::PASSES, &["--run", call]].concat();
        counts.push((format!("Python's {call}"), count::instructions(bench, &input, &flags)?));
    }
    Ok(counts)
}
