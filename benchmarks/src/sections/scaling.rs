//! What ten times the input costs.

use super::PIPELINES;
use crate::bench::Bench;
use crate::inputs::extreme;
use crate::process::{ONE_THREAD, kirin_opt};
use crate::table::{cpu, header, memory, ratio, row};
use crate::{Result, measure};

pub fn run(bench: &Bench) -> Result {
    println!("\n## Scaling\n\nAbout N statements against 10N; the whole process, on one thread.");
    header(&["Shape", "N", "Passes", "CPU at N", "CPU at 10N", "Memory at 10N", "Time ratio", "Memory ratio"]);
    for (shape, generate, size) in extreme::SHAPES {
        let size = bench.scaled(size);
        let small = bench.write("small.mlir", |out| generate(out, size))?;
        let large = bench.write("large.mlir", |out| generate(out, 10 * size))?;
        for passes in PIPELINES {
            let flags = [passes, &[ONE_THREAD]].concat();
            let usages = measure::in_turn(bench, [kirin_opt(&small, &flags)?, kirin_opt(&large, &flags)?])?;
            let small = usages[0];
            let large = usages[1];
            let passes = format!("`{}`", passes.join(" "));
            let time = ratio(large, small, |run| run.cpu);
            let space = ratio(large, small, |run| run.memory);
            row(&[shape, &size.to_string(), &passes, &cpu(small), &cpu(large), &memory(large), &time, &space]);
        }
    }
    Ok(())
}
