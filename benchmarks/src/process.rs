//! Runs one child process, and tells what it used.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::Result;
use crate::bench::Bench;

/// With this variable set, the benchmark is `kirin-opt`. So there is one program to link, and it is never stale.
pub const ACT_AS_TOOL: &str = "KIRIN_BENCHMARKS_ACT_AS_TOOL";

pub const TIME_LIMIT: Duration = Duration::from_secs(60);
pub const UNKNOWN_DIALECTS: &str = "--allow-unregistered-dialect";
pub const ONE_THREAD: &str = "--mlir-disable-threading";

#[derive(Clone, Copy)]
pub struct Usage {
    /// Seconds, user and system together.
    pub cpu: f64,
    /// Seconds.
    pub wall: f64,
    /// The peak resident size, in bytes.
    pub memory: f64,
    pub output: Output,
}

/// Enough of standard output to compare it without holding it; see [`Bench::write`].
#[derive(Clone, Copy, PartialEq)]
pub struct Output {
    pub lines: usize,
    hash: u64,
}

impl Output {
    fn of(path: &Path) -> Result<Self> {
        let mut lines = 0;
        let mut hasher = DefaultHasher::new();
        for line in BufReader::new(File::open(path)?).lines() {
            hasher.write(line?.as_bytes());
            lines += 1;
        }
        Ok(Self { lines, hash: hasher.finish() })
    }
}

pub fn kirin_opt(input: &Path, flags: &[&str]) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(ACT_AS_TOOL, "1").arg(input).args(flags);
    Ok(command)
}

/// What `program` prints, if it is installed and succeeds.
pub fn ask(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Gives `None` if the child had to be killed at the time limit.
pub fn run(bench: &Bench, command: &mut Command) -> Result<Option<Usage>> {
    let stdout = bench.path("stdout");
    let stderr = bench.path("stderr");
    command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
    let start = Instant::now();
    let mut child = command.spawn()?;
    let ended = loop {
        if let Some(ended) = child.try_wait4()? {
            break ended;
        }
        if start.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let wall = start.elapsed().as_secs_f64();
    if !ended.status.success() {
        return Err(format!("{command:?} failed ({}):\n{}", ended.status, fs::read_to_string(stderr)?).into());
    }
    let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Some(Usage { cpu, wall, memory: ended.rusage.maxrss as f64, output: Output::of(&stdout)? }))
}
