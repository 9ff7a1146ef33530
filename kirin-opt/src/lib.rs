//! The command line of `kirin-opt`, as a library. A program for your own dialects is one line:
//!
//! ```no_run
//! # use kirin_core::dialect;
//! # #[dialect(name = "toy")]
//! # struct Toy;
//! fn main() -> std::process::ExitCode {
//!     kirin_opt::Tool::new(kirin_opt::all_dialects().with::<Toy>()).main()
//! }
//! ```

mod arguments;
mod input;
mod output;
mod pipeline;
mod python;
mod report;
mod run;
mod session;
mod spelling;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use kirin_core::Group;
use kirin_fold::Optimizer;

use arguments::Arguments;
use session::Session;

/// The dialects that `kirin-opt` itself has: the standard ones, `loop`, and with the feature `python` those of Python.
pub fn all_dialects() -> Group {
    python::add_dialects(kirin_dialects::all().with::<kirin_loop::Loop>())
}

/// An optimizer program for a group of dialects.
pub struct Tool {
    group: Group,
    name: &'static str,
    version: &'static str,
    configure: Box<dyn Fn(Optimizer) -> Optimizer + Send + Sync>,
}

impl Tool {
    /// The program for the dialects of `group`.
    pub fn new(group: Group) -> Self {
        Self {
            group,
            name: "kirin-opt",
            version: env!("CARGO_PKG_VERSION"),
            configure: Box::new(|optimizer| optimizer),
        }
    }

    /// Sets what `--help` and `--version` call the program, in place of `kirin-opt` and Kirin's version.
    #[must_use]
    pub fn with_name(self, name: &'static str, version: &'static str) -> Self {
        Self { name, version, ..self }
    }

    /// Lets `configure` set up the optimizer, with a cost model for instance, before the flags are applied to it.
    #[must_use]
    pub fn with_optimizer(self, configure: impl Fn(Optimizer) -> Optimizer + Send + Sync + 'static) -> Self {
        Self { configure: Box::new(configure), ..self }
    }

    /// Runs with the arguments and streams of the process, which should end afterwards: memory is not given back.
    pub fn main(&self) -> ExitCode {
        let (mut stdin, mut stdout, mut stderr) = (io::stdin().lock(), io::stdout().lock(), io::stderr());
        let streams = Streams { stdin: &mut stdin, stdout: &mut stdout, stderr: &mut stderr };
        match Arguments::read(self.name, self.version, std::env::args_os()) {
            Ok(arguments) => Session::run(self, &arguments, streams, true).into(),
            // clap colours its messages only on a terminal.
            Err(usage) => usage.print().map_or(2, |()| usage.exit_code() as u8).into(),
        }
    }

    /// Runs with these arguments, which do not include the program's name, and gives the exit status: 0, 1 for bad input
    /// or a failed run, or 2 for bad usage.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item: Into<OsString>>,
        stdin: &mut dyn Read,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> u8 {
        match Arguments::read(
            self.name,
            self.version,
            [self.name.into()].into_iter().chain(arguments.into_iter().map(Into::into)),
        ) {
            Ok(arguments) => Session::run(self, &arguments, Streams { stdin, stdout, stderr }, false),
            Err(usage) if usage.use_stderr() => write!(stderr, "{usage}").map_or(2, |()| 2),
            Err(help) => write!(stdout, "{help}").map_or(1, |()| 0),
        }
    }
}

impl std::fmt::Debug for Tool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tool").field("group", &self.group).finish_non_exhaustive()
    }
}

struct Streams<'a> {
    stdin: &'a mut dyn Read,
    stdout: &'a mut dyn Write,
    stderr: &'a mut dyn Write,
}
