//! C that people wrote: the instructions for each statement, the size of the output, and time and memory beside `mlir-opt`.

use std::fs;
use std::path::PathBuf;

use super::{PIPELINES, mlir};
use crate::bench::Bench;
use crate::table::{header, row};
use crate::{Result, count, outside};

pub fn run(bench: &Bench) -> Result {
    println!("\n## Real C");
    let files = outside::real_c(bench)?;
    let once = repeated(bench, &files, 1)?;
    header(&["Passes", "Instructions a statement", "Size"]);
    for passes in PIPELINES {
        let flags = passes.join(" ");
        let instructions = count::per_statement(bench, &once, passes)?;
        let size = outside::size_beside_llvm(bench, passes, &files)?;
        row(&[&format!("`{flags}`"), &instructions.to_string(), &size]);
    }

    let copies = bench.scaled(mlir::STATEMENTS).div_ceil(count::statements(&once)?);
    println!("\nRepeated {copies} times under new names; the whole process, on one thread.");
    let mlir_opt = mlir::start_race();
    mlir::race(bench, "real C", &repeated(bench, &files, copies)?, mlir_opt)
}

/// One file with `copies` of each function. Calls are unknown statements that name no function, so only definitions are renamed.
pub fn repeated(bench: &Bench, files: &[PathBuf], copies: usize) -> Result<PathBuf> {
    bench.write("repeated.mlir", |out| {
        for (number, file) in files.iter().cycle().take(copies * files.len()).enumerate() {
            let text = fs::read_to_string(file)?;
            out.write_all(text.replace("func.func @", &format!("func.func @copy{number}_")).as_bytes())?;
        }
        Ok(())
    })
}
