//! C that people wrote: the instructions for each statement, the size of the output, and time and memory beside `mlir-opt`.
//!
//! The C is turned into MLIR, and the sizes are counted, by two scripts from outside this repository.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::{PIPELINES, mlir};
use crate::bench::Bench;
use crate::process::{ACT_AS_TOOL, UNKNOWN_DIALECTS};
use crate::table::{header, row};
use crate::{Result, count};

/// What `from_c.py` calls libdivide, FP16, four of the stb libraries and xxHash.
const LIBRARIES: [&str; 7] = ["divide", "half", "image", "rounding", "texture", "vorbis", "xxhash"];

pub fn run(bench: &Bench) -> Result {
    println!("\n## Real C");
    let mut files = Vec::new();
    for library in LIBRARIES {
        let text = output_of(script(bench, "from_c.py")?.arg(library))?;
        files.push(bench.write(&format!("{library}.mlir"), |out| out.write_all(text.as_bytes()))?);
    }

    let once = repeated(bench, &files, 1)?;
    header(&["Passes", "Instructions a statement", "Size"]);
    for passes in PIPELINES {
        let flags = passes.join(" ");
        let instructions = count::per_statement(bench, &once, passes)?;
        let tool = format!("'{}' {UNKNOWN_DIALECTS} {flags}", std::env::current_exe()?.display());
        let size = output_of(script(bench, "beside_llvm.py")?.arg(tool).args(&files).env(ACT_AS_TOOL, "1"))?;
        row(&[&format!("`{flags}`"), &instructions.to_string(), size.trim()]);
    }

    let copies = bench.scaled(mlir::STATEMENTS).div_ceil(count::statements(&once)?);
    println!("\nRepeated {copies} times under new names; the whole process, on one thread.");
    let mlir_opt = mlir::start_race();
    mlir::race(bench, "real C", &repeated(bench, &files, copies)?, mlir_opt)
}

fn script(bench: &Bench, name: &str) -> Result<Command> {
    let path = bench.settings.tools.join(name);
    if !path.is_file() {
        return Err(format!("there is no {}; `--tools` names the folder that has it", path.display()).into());
    }
    let mut command = Command::new("python3");
    command.arg(path);
    Ok(command)
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// One file with `copies` of each function. Calls are unknown statements that name no function, so only definitions are renamed.
fn repeated(bench: &Bench, files: &[PathBuf], copies: usize) -> Result<PathBuf> {
    bench.write("repeated.mlir", |out| {
        for (number, file) in files.iter().cycle().take(copies * files.len()).enumerate() {
            let text = fs::read_to_string(file)?;
            out.write_all(text.replace("func.func @", &format!("func.func @copy{number}_")).as_bytes())?;
        }
        Ok(())
    })
}
