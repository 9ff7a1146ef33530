//! Whole runs of `kirin-opt` beside those of `mlir-opt`.

use std::path::Path;
use std::process::Command;

use super::{CANONICALIZE, PIPELINES};
use crate::bench::Bench;
use crate::inputs::typical;
use crate::process::{ONE_THREAD, UNKNOWN_DIALECTS, Usage, ask, kirin_opt};
use crate::table::{cpu, header, memory, ratio, row, wall};
use crate::{Result, measure};

pub const STATEMENTS: usize = 500_000;
const MLIR_OPTS: [&str; 3] = ["mlir-opt-22", "mlir-opt", "/usr/lib/llvm-22/bin/mlir-opt"];

/// We do not verify after each pass either.
const NO_VERIFYING: &str = "--verify-each=false";

pub fn run(bench: &Bench) -> Result {
    one_thread(bench)?;
    conversion(bench)?;
    threads(bench)
}

fn find_mlir_opt() -> Option<&'static str> {
    let Some((program, about)) = MLIR_OPTS.into_iter().find_map(|name| Some((name, ask(name, &["--version"])?))) else {
        println!("mlir-opt is not installed, so there are no ratios.");
        return None;
    };
    let version = about.lines().find(|line| line.contains("version")).unwrap_or("unknown version");
    println!("Ratios are to `{program}` ({}).", version.trim());
    Some(program)
}

fn one_thread(bench: &Bench) -> Result {
    let size = bench.scaled(STATEMENTS);
    println!("\n## MLIR\n\nAbout {size} statements; the whole process, on one thread.");
    let mlir_opt = start_race();
    for (shape, generate) in typical::SHAPES {
        race(bench, shape, &bench.write("input.mlir", |out| generate(out, size))?, mlir_opt)?;
    }
    Ok(())
}

/// Starts the table that [`race`] adds to, and gives the peer.
pub fn start_race() -> Option<&'static str> {
    let mlir_opt = find_mlir_opt();
    header(&["Shape", "Command", "CPU time", "Peak memory", "Lines out", "Speed ratio", "Memory ratio"]);
    mlir_opt
}

/// Times each pipeline on `input`, beside the greedy passes of `mlir_opt`.
pub fn race(bench: &Bench, shape: &str, input: &Path, mlir_opt: Option<&str>) -> Result {
    let mut names = Vec::new();
    let mut commands = Vec::new();
    for passes in PIPELINES {
        names.push(format!("`kirin-opt {}`", passes.join(" ")));
        commands.push(kirin_opt(input, &[passes, &[ONE_THREAD, UNKNOWN_DIALECTS]].concat())?);
    }
    if let Some(program) = mlir_opt {
        let mut command = Command::new(program);
        command.arg(input).args(CANONICALIZE).args([ONE_THREAD, UNKNOWN_DIALECTS, NO_VERIFYING]);
        names.push(format!("`mlir-opt {}`", CANONICALIZE.join(" ")));
        commands.push(command);
    }
    let usages = measure::in_turn(bench, commands)?;
    let theirs = usages.get(PIPELINES.len()).copied().flatten();
    for (name, usage) in names.iter().zip(usages) {
        let lines = usage.map_or("-".into(), |usage| usage.output.lines.to_string());
        let speed = ratio(theirs, usage, |run| run.cpu);
        let space = ratio(usage, theirs, |run| run.memory);
        row(&[shape, name, &cpu(usage), &memory(usage), &lines, &speed, &space]);
    }
    Ok(())
}

fn conversion(bench: &Bench) -> Result {
    const PASS: &str = "--convert-scf-to-cf";
    println!("\n## Conversion\n\n`{PASS}`; the whole process, on one thread.");
    let Some(program) = find_mlir_opt() else { return Ok(()) };
    header(&["Statements", "CPU time", "`mlir-opt`", "Speed ratio"]);
    for size in [STATEMENTS / 10, STATEMENTS].map(|size| bench.scaled(size)) {
        let (input, mut peer) =
            (bench.write("input.mlir", |out| typical::control_flow(out, size))?, Command::new(program));
        peer.arg(&input).args([PASS, ONE_THREAD, NO_VERIFYING]);
        let usages = measure::in_turn(bench, vec![kirin_opt(&input, &[PASS, ONE_THREAD])?, peer])?;
        row(&[&size.to_string(), &cpu(usages[0]), &cpu(usages[1]), &ratio(usages[1], usages[0], |run| run.cpu)]);
    }
    Ok(())
}

fn threads(bench: &Bench) -> Result {
    let cores = std::thread::available_parallelism()?;
    println!("\n## Threads\n\nWall time for many functions, on {cores} cores. Both sides must print the same.");
    let input = bench.write("input.mlir", |out| typical::many_functions(out, bench.scaled(STATEMENTS)))?;
    header(&["Passes", "One thread", "All cores", "Gain", "Serial share"]);
    for passes in PIPELINES {
        let commands = [kirin_opt(&input, &[passes, &[ONE_THREAD]].concat())?, kirin_opt(&input, passes)?];
        let [one, all] = measure::alike(bench, commands)?;
        // While only one core works, the others fall behind the clock.
        let idle = |run: Usage| (cores.get() as f64 * run.wall - run.cpu) / (cores.get() - 1) as f64;
        let serial = match all {
            Some(run) if cores.get() > 1 => format!("{:.0}%", 100.0 * idle(run) / run.cpu),
            _ => "-".into(),
        };
        row(&[&format!("`{}`", passes.join(" ")), &wall(one), &wall(all), &ratio(one, all, |run| run.wall), &serial]);
    }
    Ok(())
}
