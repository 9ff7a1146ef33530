//! The flags.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser};
use kirin_fold::{Optimizer, Pipeline, Transform};

use crate::Tool;
use crate::spelling::{self, PASSES_HEADING};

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
    #[arg(long, value_name = "LANGUAGE")]
    pub from: Option<String>,

    /// Pass through statements, types and attributes of unknown dialects
    #[arg(long)]
    pub allow_unregistered_dialect: bool,

    /// Raise TypeError where a Python argument breaks its annotation, so that --infer-types can rely on them
    #[arg(long)]
    pub check_annotations: bool,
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
    #[arg(long, value_name = "FORM", default_value = "mlir", conflicts_with = "run")]
    pub emit: String,
    /// Write a loc(..) after every statement
    #[arg(long)]
    pub mlir_print_debuginfo: bool,
    /// Accepted for MLIR's tests; it changes nothing
    #[arg(long)]
    pub mlir_print_local_scope: bool,
    /// Run passes as MLIR writes them: 'builtin.module(func.func(cse),inline)'
    #[arg(long, value_name = "PIPELINE", help_heading = "Testing")]
    pub pass_pipeline: Option<String>,
    /// Compare the diagnostics with the input's expected-error, -warning, -remark and -note comments
    #[arg(long, help_heading = "Testing")]
    pub verify_diagnostics: bool,
    /// Verify the IR after each pass
    #[arg(long, help_heading = "Testing")]
    pub verify_each: bool,
    /// Check that the input, printed in either form, reads back the same
    #[arg(long, help_heading = "Testing")]
    pub verify_roundtrip: bool,
    /// Write the IR to standard error after each pass
    #[arg(long, help_heading = "Testing")]
    pub mlir_print_ir_after_all: bool,
    /// Write the IR to standard error after each pass that changed it
    #[arg(long, help_heading = "Testing")]
    pub mlir_print_ir_after_change: bool,

    /// After the passes, run a function and print its results: 'f(3, -4)'
    #[arg(long, value_name = "CALL", help_heading = "Running")]
    pub run: Option<String>,

    /// After the passes, run every function of a loop program on this input, and print one JSON object
    #[arg(long, value_name = "FILE.json", help_heading = "Running", conflicts_with_all = ["run", "emit"])]
    pub input: Option<PathBuf>,

    /// Compile the function of --run to machine code, and run that. It needs the Cargo feature `jit`
    #[arg(long, help_heading = "Running", requires = "run", conflicts_with = "trace")]
    pub jit: bool,

    /// Stop a run after this many statements
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub fuel: Option<u64>,

    /// Stop a run whose calls are nested deeper than this [default: 128, or 1000 for Python]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub max_depth: Option<usize>,

    /// Write each statement that runs, with its operands, to standard error
    #[arg(long, help_heading = "Running")]
    pub trace: bool,

    /// After the results of --run, write what each argument that is a buffer holds
    #[arg(long, help_heading = "Running", requires = "run")]
    pub show_buffers: bool,

    /// Read no program: test the rules of one dialect, or of all, against the statements' meanings
    #[arg(long, value_name = "DIALECT", help_heading = "Rules", conflicts_with_all = ["file", "disable_rule"])]
    pub check_rules: Option<Option<String>>,

    /// With --check-rules: also test the rewrites on the functions of these files, and on variants of them
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Rules", requires = "check_rules")]
    pub examples: Vec<PathBuf>,

    /// Verify the program after each rewrite, and name the one that breaks it
    #[arg(long, help_heading = "Rules")]
    pub check_rewrites: bool,
    /// Read no program; prove the rules of this dialect, pass or name, or all
    #[arg(long, value_name = "DIALECT", help_heading = "Proofs", conflicts_with_all = ["file", "disable_rule", "check_rules", "list_rules"])]
    pub prove_rules: Option<Option<String>>,
    /// The widths at which to prove rules [default: 1 to 8, 12, 16, 32 and 64]
    #[arg(long, value_name = "N,..", value_delimiter = ',', help_heading = "Proofs", value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub widths: Vec<u32>,
    /// The steps of work for each rule and width, or for each function
    #[arg(long, value_name = "N", help_heading = "Proofs")]
    pub proof_budget: Option<u64>,
    /// Say of each function whether the one in this file refines it
    #[arg(long, value_name = "AFTER", help_heading = "Proofs", conflicts_with_all = ["run", "input", "emit"])]
    pub refined_by: Option<PathBuf>,
    /// Do the same after each pass, and name the one that is wrong
    #[arg(long, help_heading = "Proofs")]
    pub validate: bool,
    /// After the passes, or --saturate if none is given, write the rules that would make the program smaller
    #[arg(long, help_heading = "Proofs", conflicts_with_all = ["run", "input", "emit", "refined_by"])]
    pub suggest_rules: bool,
    /// How often --refined-by and --validate unroll a loop [default: 4]
    #[arg(long, value_name = "N", help_heading = "Proofs")]
    pub max_trips: Option<usize>,

    /// Read no program: list every rule
    #[arg(long, help_heading = "Rules", conflicts_with = "check_rules")]
    pub list_rules: bool,

    /// Switch off a rule, or all the rules of a statement or with one name
    #[arg(long, value_name = "NAME", help_heading = "Rules")]
    pub disable_rule: Vec<String>,

    /// Write to standard error which rule changed which statement; with --check-rules, say what each rule passed on
    #[arg(long, help_heading = "Rules")]
    pub explain: bool,

    /// Write to standard error how long each pass took, and how often each rule fired
    #[arg(long, help_heading = "Rules", alias = "mlir-timing")]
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

    /// Under a cost model: by how much the other limits may be multiplied while the cost keeps falling
    #[arg(long, value_name = "N", help_heading = "Saturation")]
    pub max_growth: Option<usize>,

    #[arg(skip)]
    pub pipeline: Pipeline,
}

impl Arguments {
    pub fn language<'a>(&'a self, tool: &Tool) -> &'a str {
        let by_extension = || {
            let extension = self.file.extension()?.to_str()?;
            tool.readers.iter().map(|reader| reader.name).find(|name| name.eq_ignore_ascii_case(extension))
        };
        self.from.as_deref().or_else(by_extension).unwrap_or("mlir")
    }

    /// `optimizer`, as the flags set it up.
    pub fn configure(&self, optimizer: Optimizer) -> kirin_core::Result<Optimizer> {
        let mut budget = optimizer.budget();
        budget.nodes = self.max_nodes.unwrap_or(budget.nodes);
        budget.matches = self.max_matches.unwrap_or(budget.matches);
        budget.iterations = self.max_iterations.unwrap_or(budget.iterations);
        budget.rounds = self.max_rounds.unwrap_or(budget.rounds);
        budget.growth = self.max_growth.unwrap_or(budget.growth);
        let mut optimizer =
            optimizer.with_budget(budget).with_explanations(self.explain).with_drawings(self.emit == "dot");
        if self.check_rewrites {
            optimizer = optimizer.with_rewrite_checks(true);
        }
        for name in &self.disable_rule {
            optimizer = optimizer.without_rule(name)?;
        }
        Ok(optimizer)
    }

    /// The fixed flags, with those of `passes` and the tool's own languages and forms.
    fn command_for(tool: &Tool, passes: &[Arc<dyn Transform>]) -> clap::Command {
        let command =
            Self::command().name(tool.name).version(tool.version).after_help(EXAMPLES.replace("kirin-opt", tool.name));
        let languages = tool.readers.iter().map(|reader| reader.name);
        let forms = tool.emitters.iter().map(|emitter| emitter.name);
        command
            .mut_args(|flag| match flag.get_id().as_str() {
                "from" => flag.value_parser(["mlir"].into_iter().chain(languages.clone()).collect::<Vec<_>>()),
                "emit" => flag.value_parser(["mlir", "dot"].into_iter().chain(forms.clone()).collect::<Vec<_>>()),
                _ => flag,
            })
            .args(passes.iter().map(|pass| pass_flag(&**pass)))
            .args_override_self(true)
    }

    pub fn read(tool: &Tool, words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let words: Vec<OsString> = words.into_iter().collect();
        // Each flag that clap is told of slows the start, and only help and error messages need those that were
        // not given.
        let is_given = |name: &str| words.iter().any(|word| word.to_string_lossy().contains(name));
        let given: Vec<_> = tool.passes.iter().filter(|pass| is_given(pass.name())).cloned().collect();
        match Self::read_with(tool, &given, &words) {
            Ok(arguments) => Ok(arguments),
            Err(_) => Self::read_with(tool, &tool.passes, &words),
        }
    }

    /// Reads `words`, with a flag for each of `passes`.
    fn read_with(tool: &Tool, passes: &[Arc<dyn Transform>], words: &[OsString]) -> Result<Self, clap::Error> {
        let mut command = Self::command_for(tool, passes);
        let (words, options) = spelling::normalize(&command, words.iter().cloned());
        let matches = command.try_get_matches_from_mut(words)?;
        let arguments = Self::from_arg_matches(&matches)?;
        match arguments.build_pipeline(tool, &passes_in_order(passes, &matches), &options) {
            Ok(pipeline) => Ok(Self { pipeline, ..arguments }),
            Err(error) => {
                // clap writes an `error: ` of its own.
                let message = error.to_string().replacen("error: ", "", 1);
                Err(clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")))
            }
        }
    }

    /// The pipeline of `--pass-pipeline`, or else of the passes that were `given` as flags, each with its `options`.
    fn build_pipeline(
        &self,
        tool: &Tool,
        given: &[Arc<dyn Transform>],
        options: &[String],
    ) -> kirin_core::Result<Pipeline> {
        if let Some(text) = &self.pass_pipeline {
            return Pipeline::parse(text, &tool.passes);
        }
        if given.is_empty() && self.suggest_rules {
            return Ok(Pipeline::new().then(kirin_fold::Pass::Saturate));
        }
        let mut pipeline = Pipeline::new();
        for (pass, options) in given.iter().zip(options) {
            pipeline = pipeline.then_with(pass.clone(), options)?;
        }
        Ok(pipeline)
    }
}

/// A pass for each time that its flag was given, in the order of the flags.
fn passes_in_order(passes: &[Arc<dyn Transform>], matches: &ArgMatches) -> Vec<Arc<dyn Transform>> {
    let mut given = Vec::new();
    for pass in passes {
        for position in matches.indices_of(pass.name()).into_iter().flatten() {
            given.push((position, pass));
        }
    }
    given.sort_by_key(|&(position, _)| position);
    given.into_iter().map(|(_, pass)| pass.clone()).collect()
}

fn pass_flag(pass: &dyn Transform) -> Arg {
    let name = pass.name().to_owned();
    let help = pass.help().to_owned();
    let mut long_help = help.clone();
    for option in pass.options().iter() {
        long_help += &format!("\n  {option}");
    }
    // Only a flag that takes values remembers each place at which it was given.
    let repeatable = Arg::new(&name).long(name).action(ArgAction::Append).num_args(0).default_missing_value("");
    repeatable.help(help).long_help(long_help).help_heading(PASSES_HEADING).conflicts_with("pass_pipeline")
}
