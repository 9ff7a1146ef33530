//! The scripts from outside this repository, which turn C into MLIR, and count statements beside LLVM.

use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::bench::Bench;
use crate::process::{ACT_AS_TOOL, UNKNOWN_DIALECTS};

/// What `from_c.py` calls libdivide, FP16, four of the stb libraries and xxHash.
const LIBRARIES: [&str; 7] = ["divide", "half", "image", "rounding", "texture", "vorbis", "xxhash"];

/// A file of MLIR for each library.
pub fn real_c(bench: &Bench) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for library in LIBRARIES {
        let text = output_of(script(bench, "from_c.py")?.arg(library))?;
        files.push(bench.write(&format!("{library}.mlir"), |out| out.write_all(text.as_bytes()))?);
    }
    Ok(files)
}

/// How many statements `passes` leave of `files`, and how many LLVM and `mlir-opt` do.
pub fn size_beside_llvm(bench: &Bench, passes: &[&str], files: &[PathBuf]) -> Result<String> {
    let output = output_of(judge(bench, "beside_llvm.py", passes)?.args(files))?;
    Ok(output.trim().to_owned())
}

/// How many of InstCombine's tests `passes` make as small as LLVM does, and in what time.
pub fn peepholes(bench: &Bench, passes: &[&str]) -> Result<String> {
    let tests = bench.settings.tools.join("../corpus/instcombine");
    let output = output_of(judge(bench, "peepholes.py", passes)?.arg(tests))?;
    Ok(output.trim().to_owned())
}

/// A script that runs this program as `kirin-opt`, with `passes`.
fn judge(bench: &Bench, name: &str, passes: &[&str]) -> Result<Command> {
    let tool = format!("'{}' {UNKNOWN_DIALECTS} {}", std::env::current_exe()?.display(), passes.join(" "));
    let mut command = script(bench, name)?;
    command.arg(tool).env(ACT_AS_TOOL, "1");
    Ok(command)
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
