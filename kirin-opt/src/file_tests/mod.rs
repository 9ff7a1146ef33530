//! Runs the `RUN:` lines of test files, as LLVM's `lit` does.

mod script;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use kirin_core::{Error, Result};
use script::Command;

use crate::{Tool, file_check, input};

/// A test gets the stack that the tool has on a main thread.
const STACK_SIZE: usize = 8 << 20;

/// Runs the tests in `folder` and below it, and gives their number.
pub fn run(tool: &Tool, folder: &Path) -> Result<usize> {
    let mut tests = Vec::new();
    find_tests(folder, &mut tests).map_err(|error| Error::new(format!("cannot read {}: {error}", folder.display())))?;
    if tests.is_empty() {
        return Err(Error::new(format!("no file in {} has a `RUN:` line", folder.display())));
    }
    tests.sort();
    match run_on_threads(tool, &tests)?.into_iter().reduce(Error::and) {
        Some(failures) => Err(failures),
        None => Ok(tests.len()),
    }
}

fn find_tests(folder: &Path, tests: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_tests(&path, tests)?;
            continue;
        }
        // A test may read other files beside it, which need not be text. One that cannot be read fails as a test.
        let is_test = match std::fs::read(&path) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).contains("RUN:"),
            Err(_) => true,
        };
        if is_test {
            tests.push(path);
        }
    }
    Ok(())
}

/// Gives the failures, in the order of `tests`.
///
/// These are not rayon's threads: one of those that waits for a test's functions would start another test on the
/// same stack.
fn run_on_threads(tool: &Tool, tests: &[PathBuf]) -> Result<Vec<Error>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut failures = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(path) = tests.get(index) else { return failures };
            if let Err(failure) = run_file(tool, path) {
                failures.push((index, failure));
            }
        }
    };
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(tests.len()) {
            let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
            workers.push(worker.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?);
        }
        let mut failures = Vec::new();
        for worker in workers {
            failures.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        failures.sort_by_key(|&(index, _)| index);
        Ok(failures.into_iter().map(|(_, failure)| failure).collect())
    })
}

/// Runs every `RUN:` line of a file, also after one has failed.
fn run_file(tool: &Tool, path: &Path) -> Result<()> {
    let source = input::read(path, &mut std::io::empty())?;
    let mut failures = Vec::new();
    for (line, location) in script::run_lines(&source)? {
        match run_pipe(tool, &line, path) {
            Ok(()) => {}
            Err(error) if error.location().source().is_some() => {
                failures.push(error.with_note("in this run", location))
            }
            Err(error) => failures.push(error.at(location)),
        }
    }
    match failures.into_iter().reduce(Error::and) {
        Some(all) => Err(all),
        None => Ok(()),
    }
}

/// The pipe fails if any of its commands does.
fn run_pipe(tool: &Tool, line: &str, path: &Path) -> Result<()> {
    let mut piped = Vec::new();
    for command in script::parse_pipe(line, path)? {
        if let Some(file) = &command.input_file {
            piped = std::fs::read(file).map_err(|error| Error::new(format!("cannot read {file}: {error}")))?;
        }
        piped = run_command(tool, &command, &piped)?;
    }
    Ok(())
}

/// Gives what the command writes into the pipe.
fn run_command(tool: &Tool, command: &Command, mut stdin: &[u8]) -> Result<Vec<u8>> {
    let Some((program, arguments)) = command.words.split_first() else {
        return Err(Error::new("a command is missing"));
    };
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let failure = if program == "FileCheck" {
        let failure = file_check::run(arguments, stdin, &mut stderr)?;
        if let Some(failure) = &failure {
            stderr.extend(format!("{failure}\n").bytes());
        }
        failure
    } else if program == tool.name {
        match tool.run(arguments, &mut stdin, &mut stdout, &mut stderr) {
            0 => None,
            status => {
                Some(Error::new(format!("{program} ended with status {status}:\n{}", String::from_utf8_lossy(&stderr))))
            }
        }
    } else {
        return Err(Error::new(format!("`{program}` is no program here; there are `{}` and `FileCheck`", tool.name)));
    };
    match failure {
        Some(failure) if !command.must_fail => Err(failure),
        None if command.must_fail => Err(Error::new("the command after `not` succeeded")),
        _ if command.pipes_stderr => Ok([stderr, stdout].concat()),
        _ => Ok(stdout),
    }
}
