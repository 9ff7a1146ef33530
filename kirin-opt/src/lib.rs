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
mod expected;
mod features;
mod file_check;
mod file_tests;
mod input;
mod output;
mod regex;
mod rules;
mod run;
mod session;
mod spelling;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use kirin_core::{Group, Ir, Result, Source};
use kirin_fold::{Optimizer, Transform};

use arguments::Arguments;
use features::{loops, proofs, python};
use session::Session;

/// The dialects that `kirin-opt` itself has: the standard ones, and those of the features `loop` and `python`.
pub fn all_dialects() -> Group {
    python::add_dialects(loops::add_dialect(kirin_dialects::all()))
}

/// An optimizer program for a group of dialects.
pub struct Tool {
    group: Group,
    /// Kept from one run to the next, since indexing the rules takes longer than a small test does.
    optimizer: OnceLock<Optimizer>,
    name: &'static str,
    version: &'static str,
    configure: Box<dyn Fn(Optimizer) -> Optimizer + Send + Sync>,
    passes: Vec<Arc<dyn Transform>>,
    readers: Vec<Reader>,
    emitters: Vec<Emitter>,
}

/// A language for `--from`.
struct Reader {
    name: &'static str,
    read: Box<ReadFn>,
}

/// A form for `--emit`.
struct Emitter {
    name: &'static str,
    emit: Box<EmitFn>,
}

type ReadFn = dyn Fn(&Group, &Arc<Source>, &Arguments) -> Result<Ir> + Send + Sync;
type EmitFn = dyn Fn(&Ir) -> Result<String> + Send + Sync;

impl Tool {
    /// The program for the dialects of `group`.
    pub fn new(group: Group) -> Self {
        let passes =
            [kirin_fold::standard_passes(), kirin_dialects::passes(), proofs::passes(), python::passes()].concat();
        Self {
            group,
            optimizer: OnceLock::new(),
            name: "kirin-opt",
            version: env!("CARGO_PKG_VERSION"),
            configure: Box::new(|optimizer| optimizer),
            passes,
            readers: vec![Reader { name: "py", read: Box::new(python::lower) }],
            emitters: Vec::new(),
        }
        .with_reader("loopir", loops::read)
        .with_emitter("julia", python::emit_julia)
        .with_emitter("llvm", kirin_native::to_llvm)
    }

    /// Adds a pass, in place of any of the same name. It gets a flag, and can stand in `--pass-pipeline`.
    #[must_use]
    pub fn with_pass(mut self, pass: impl Transform) -> Self {
        self.passes.retain(|other| other.name() != pass.name());
        self.passes.push(Arc::new(pass));
        self
    }

    /// Adds a language, for `--from` and for files whose extension is `name`.
    #[must_use]
    pub fn with_reader(
        mut self,
        name: &'static str,
        read: impl Fn(&Group, &Arc<Source>) -> Result<Ir> + Send + Sync + 'static,
    ) -> Self {
        self.readers.retain(|other| other.name != name);
        self.readers.push(Reader { name, read: Box::new(move |group, source, _| read(group, source)) });
        self
    }

    /// Adds a form of output, for `--emit`.
    #[must_use]
    pub fn with_emitter(
        mut self,
        name: &'static str,
        emit: impl Fn(&Ir) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.emitters.retain(|other| other.name != name);
        self.emitters.push(Emitter { name, emit: Box::new(emit) });
        self
    }

    /// Runs the `RUN:` lines of each file in `folder` and below it, as LLVM's `lit` does, and gives how many files
    /// had one.
    ///
    /// A line is a pipe of this tool, by its name, and of `FileCheck`; both run in this process, and the files are
    /// shared among threads. The error lists each line that failed.
    pub fn run_file_tests(&self, folder: impl AsRef<std::path::Path>) -> Result<usize> {
        file_tests::run(self, folder.as_ref())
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
        let mut stdin = io::stdin().lock();
        let mut stdout = io::stdout().lock();
        let mut stderr = io::stderr();
        let is_terminal = stderr.is_terminal();
        let streams = Streams { stdin: &mut stdin, stdout: &mut stdout, stderr: &mut stderr, is_terminal };
        match Arguments::read(self, std::env::args_os()) {
            Ok(arguments) => Session::run(self, &arguments, streams, true).into(),
            // clap colours its messages only on a terminal.
            Err(usage) => match usage.print() {
                Ok(()) => ExitCode::from(usage.exit_code() as u8),
                Err(_) => ExitCode::from(2),
            },
        }
    }

    /// Runs with these arguments, which do not include the program's name, and gives the exit status: 0, 1 for bad
    /// input or a failed run, or 2 for bad usage.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item: Into<OsString>>,
        stdin: &mut dyn Read,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> u8 {
        match Arguments::read(self, [self.name.into()].into_iter().chain(arguments.into_iter().map(Into::into))) {
            Ok(arguments) => {
                Session::run(self, &arguments, Streams { stdin, stdout, stderr, is_terminal: false }, false)
            }
            Err(usage) if usage.use_stderr() => {
                _ = write!(stderr, "{usage}");
                2
            }
            Err(help) => match write!(stdout, "{help}") {
                Ok(()) => 0,
                Err(_) => 1,
            },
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
    /// Whether someone watches `stderr`.
    is_terminal: bool,
}
