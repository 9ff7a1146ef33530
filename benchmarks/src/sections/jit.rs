//! The JIT, with all its checks, beside the interpreter and beside `clang -O2` on the LLVM text of the same program.

use std::process::Command;
use std::time::Instant;

use kirin_fold::prelude::*;
use kirin_jit::Jit;

use crate::bench::Bench;
use crate::measure::median;
use crate::{Result, table};

const PROGRAMS: &str = include_str!("../../programs/native.mlir");

/// Each function takes a size, and gives a checksum.
const KINDS: [(&str, &[(&str, i64)]); 3] = [
    ("loops on scalars", &[("collatz", 40_000), ("gcds", 500), ("mandelbrot", 250), ("xorshift", 4_000_000)]),
    (
        "loops on buffers",
        &[("sieve", 1_000_000), ("matrix_product", 140), ("insertion_sort", 3_000), ("edit_distance", 1_200)],
    ),
    ("calls", &[("fibonacci", 30), ("ackermann", 8), ("queens", 11)]),
];

/// Prints the result of `FUNCTION`, and then the seconds that it took when it was called again.
const CALLER: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
long FUNCTION(long);
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + t.tv_nsec * 1e-9; }
int main(int count, char **words) {
  long (*volatile run)(long) = FUNCTION;
  printf("%ld", run(atol(words[1])));
  double start = now();
  run(atol(words[1]));
  printf(" %.9f", now() - start);
}"#;

const DEPTH: usize = 100_000;

fn timed<T>(run: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    let result = run()?;
    Ok((result, start.elapsed().as_secs_f64()))
}

/// The seconds that the JIT takes to compile, and that the interpreter, the JIT and clang's code take to run.
fn measure(bench: &Bench, ir: &Ir, name: &str, size: i64) -> Result<[f64; 4]> {
    let program = bench.path(name);
    let mut clang = Command::new("clang-22");
    clang.args(["-O2", "-w", &format!("-DFUNCTION={name}")]).args([bench.path("caller.c"), bench.path("programs.ll")]);
    if !clang.arg("-o").arg(&program).status().map_err(|error| format!("clang-22: {error}"))?.success() {
        return Err("clang-22 failed".into());
    }
    let mut samples = Vec::new();
    for _ in 0..bench.settings.runs {
        let (function, compiling) =
            timed(|| Ok(Jit::new(ir)?.with_max_depth(DEPTH).with_fuel(1 << 40).function::<fn(i64) -> i64>(name)?))?;
        function.call(size)?;
        let (ours, compiled) = timed(|| Ok(function.call(size)?))?;
        let (results, interpreted) =
            timed(|| Ok(Interpreter::new(ir).with_max_depth(DEPTH).call(name, [Int::new(64, size.into()).into()])?))?;
        let printed = String::from_utf8(Command::new(&program).arg(size.to_string()).output()?.stdout)?;
        let (theirs, by_clang) = printed.split_once(' ').ok_or("the program of clang failed")?;
        if results[0].as_i64() != Some(ours) || theirs != ours.to_string() {
            return Err(format!(
                "{name} gives {ours} in the JIT, {} in the interpreter and {theirs} from clang",
                results[0]
            )
            .into());
        }
        samples.push([compiling, interpreted, compiled, by_clang.parse()?]);
    }
    Ok([0, 1, 2, 3].map(|column| median(samples.iter().map(|sample| sample[column]))))
}

fn geometric_mean(numbers: &[f64]) -> f64 {
    (numbers.iter().map(|number| number.ln()).sum::<f64>() / numbers.len() as f64).exp()
}

pub fn run(bench: &Bench) -> Result {
    let mut ir = Ir::parse(&kirin_dialects::all(), PROGRAMS)?;
    Optimizer::new(ir.group()).run(Pass::Saturate, &mut ir)?;
    std::fs::write(bench.path("programs.ll"), kirin_native::to_llvm(&ir)?)?;
    std::fs::write(bench.path("caller.c"), CALLER)?;
    println!("\n## The JIT");
    table::header(&[
        "Program",
        "Compiling",
        "Interpreter",
        "JIT",
        "clang -O2",
        "Interpreter over JIT",
        "JIT over clang",
    ]);
    let mut all = (Vec::new(), Vec::new());
    let summarize = |title: &str, speedups: &[f64], slowdowns: &[f64]| {
        table::row(&[
            &format!("**{title}**"),
            "",
            "",
            "",
            "",
            &format!("{:.0}×", geometric_mean(speedups)),
            &format!("{:.2}×", geometric_mean(slowdowns)),
        ]);
    };
    for (kind, programs) in KINDS {
        let (mut speedups, mut slowdowns) = (Vec::new(), Vec::new());
        for &(name, size) in programs {
            let times @ [_, interpreted, compiled, by_clang] = measure(bench, &ir, name, size)?;
            let [a, b, c, d] = times.map(|seconds| format!("{:.2} ms", seconds * 1e3));
            table::row(&[
                name,
                &a,
                &b,
                &c,
                &d,
                &format!("{:.0}×", interpreted / compiled),
                &format!("{:.2}×", compiled / by_clang),
            ]);
            speedups.push(interpreted / compiled);
            slowdowns.push(compiled / by_clang);
        }
        summarize(kind, &speedups, &slowdowns);
        all.0.extend(speedups);
        all.1.extend(slowdowns);
    }
    summarize("all", &all.0, &all.1);
    Ok(())
}
