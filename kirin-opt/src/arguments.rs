//! The flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, ValueEnum};
use kirin_fold::{Optimizer, Pass};

/// Each pass with its flag and its help.
pub const PASSES: &[(Pass, &str, &str)] = &[
    (Pass::Canonicalize, "canonicalize", "Apply fold rules and rewrites until none answers"),
    (Pass::Cse, "cse", "Merge equal pure statements"),
    (Pass::Dce, "dce", "Remove what is unused or unreachable"),
    (Pass::Saturate, "saturate", "Do the three above, then search an e-graph for a cheaper program"),
    (Pass::Inline, "inline", "Replace calls by their callees' bodies"),
    (Pass::LoopInvariantCodeMotion, "loop-invariant-code-motion", "Move speculatable statements out of loops"),
];

const INFER_TYPES: (&str, &str) = ("infer-types", "Find the types of Python values");

/// One of the things that the flags ask for, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Pass(Pass),
    InferTypes,
}

const EXAMPLES: &str = "\
Examples:
  kirin-opt input.mlir --canonicalize --cse -o output.mlir
  kirin-opt input.mlir --run 'f(3, -4)'
  kirin-opt kernel.py --inline --infer-types --saturate --emit julia
  kirin-opt program.loopir --input input.json
  mlir-opt --mlir-print-op-generic input.mlir | kirin-opt --allow-unregistered-dialect --saturate

Exit status: 0; 1 for bad input or a failed run; 2 for bad usage.";

/// Reads a program, runs passes on it in the order given, and writes it as MLIR.
#[derive(Parser)]
pub struct Arguments {
    /// The program, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,

    /// Write here instead of to standard output; the file is replaced only on success
    #[arg(short = 'o', value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// The program's language [default: by the file's extension, or else mlir]
    #[arg(long, value_enum, value_name = "LANGUAGE")]
    pub from: Option<Language>,

    /// Pass through statements, types and attributes of unknown dialects
    #[arg(long)]
    pub allow_unregistered_dialect: bool,

    /// Treat the parts between `// -----` lines as separate files
    #[arg(long)]
    pub split_input_file: bool,

    /// Write every statement in the generic form
    #[arg(long)]
    pub mlir_print_op_generic: bool,

    /// Use one thread
    #[arg(long)]
    pub mlir_disable_threading: bool,

    /// What to write; with --saturate, `dot` draws the e-graphs
    #[arg(long, value_enum, value_name = "FORM", default_value_t = Emit::Mlir, conflicts_with = "run")]
    pub emit: Emit,

    /// After the passes, run a function and print its results: 'f(3, -4)'
    #[arg(long, value_name = "CALL", help_heading = "Running")]
    pub run: Option<String>,

    /// After the passes, run every function of a loop program on this input, and print one JSON object
    #[arg(long, value_name = "FILE.json", help_heading = "Running", conflicts_with_all = ["run", "emit"])]
    pub input: Option<PathBuf>,

    /// Stop a run after this many statements
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub fuel: Option<u64>,

    /// Stop a run whose calls are nested deeper than this [default: 128, or 1000 for Python]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub max_depth: Option<usize>,

    /// Write each statement that runs, with its operands, to standard error
    #[arg(long, help_heading = "Running")]
    pub trace: bool,

    /// Read no program: test the fold rules of one dialect, or of all, against the statements' meanings
    #[arg(long, value_name = "DIALECT", help_heading = "Rules", conflicts_with_all = ["file", "disable_rule"])]
    pub check_rules: Option<Option<String>>,

    /// Verify the program after each rewrite, and name the one that breaks it
    #[arg(long, help_heading = "Rules")]
    pub check_rewrites: bool,

    /// Read no program: list every rule
    #[arg(long, help_heading = "Rules", conflicts_with = "check_rules")]
    pub list_rules: bool,

    /// Switch off a rule, or all the rules of a statement or with one name
    #[arg(long, value_name = "NAME", help_heading = "Rules")]
    pub disable_rule: Vec<String>,

    /// Write to standard error which rule changed which statement
    #[arg(long, help_heading = "Rules")]
    pub explain: bool,

    /// Write to standard error how long each pass took, and how often each rule fired
    #[arg(long, help_heading = "Rules")]
    pub stats: bool,

    /// How many nodes an e-graph may hold, for each that it starts with
    #[arg(long, value_name = "N", help_heading = "Saturation")]
    pub max_nodes: Option<usize>,

    /// How many matches may be tried on an e-graph, for each node that it starts with
    #[arg(long, value_name = "N", help_heading = "Saturation")]
    pub max_matches: Option<usize>,

    /// How many times the rules are run over an e-graph
    #[arg(long, value_name = "N", help_heading = "Saturation")]
    pub max_iterations: Option<usize>,

    /// How many times a function is saturated and extracted
    #[arg(long, value_name = "N", help_heading = "Saturation")]
    pub max_rounds: Option<usize>,

    #[arg(skip)]
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// MLIR text
    Mlir,
    /// Python source
    Py,
    /// A listing of Kumi's loop IR
    Loopir,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// MLIR text
    Mlir,
    /// A graph for Graphviz
    Dot,
    /// Julia source, for a Python program
    Julia,
}

impl Arguments {
    pub fn language(&self) -> Language {
        let by_extension = || Language::from_str(self.file.extension()?.to_str()?, true).ok();
        self.from.or_else(by_extension).unwrap_or(Language::Mlir)
    }

    /// `optimizer`, as the flags set it up.
    pub fn configure(&self, optimizer: Optimizer) -> kirin_core::Result<Optimizer> {
        let mut budget = optimizer.budget();
        budget.nodes = self.max_nodes.unwrap_or(budget.nodes);
        budget.matches = self.max_matches.unwrap_or(budget.matches);
        budget.iterations = self.max_iterations.unwrap_or(budget.iterations);
        budget.rounds = self.max_rounds.unwrap_or(budget.rounds);
        let optimizer =
            optimizer.with_budget(budget).with_explanations(self.explain).with_drawings(self.emit == Emit::Dot);
        let optimizer = if self.check_rewrites { optimizer.with_rewrite_checks(true) } else { optimizer };
        self.disable_rule.iter().try_fold(optimizer, |optimizer, name| optimizer.without_rule(name))
    }

    pub fn read(
        name: &'static str,
        version: &'static str,
        words: impl IntoIterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let passes = PASSES.iter().map(|&(pass, flag, help)| (Step::Pass(pass), (flag, help)));
        let steps: Vec<_> = passes.chain([(Step::InferTypes, INFER_TYPES)]).collect();
        // Only a flag that takes values remembers each place at which it was given.
        let flags = steps.iter().map(|&(_, (flag, help))| {
            let repeatable = Arg::new(flag).long(flag).action(ArgAction::Append).num_args(0).default_missing_value("");
            repeatable.help(help).help_heading("Passes")
        });
        let command = Self::command().name(name).version(version).after_help(EXAMPLES.replace("kirin-opt", name));
        let command = command.args(flags).args_override_self(true);
        let words = crate::spelling::normalize(&command, words);
        let matches = command.try_get_matches_from(words)?;
        let places = |&(step, (flag, _)): &(Step, (&str, &str))| {
            matches.indices_of(flag).into_iter().flatten().map(move |at| (at, step))
        };
        let mut given: Vec<(usize, Step)> = steps.iter().flat_map(places).collect();
        given.sort_by_key(|&(at, _)| at);
        Ok(Self { steps: given.into_iter().map(|(_, step)| step).collect(), ..Self::from_arg_matches(&matches)? })
    }
}
