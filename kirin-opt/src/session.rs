//! One run of the tool: reads, runs the passes, and writes.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use kirin_core::{Error, Group, Ir, Location, Result, Severity, Source};
use kirin_fold::{Checker, Optimizer, Report};
use rayon::prelude::*;

use crate::arguments::Arguments;
use crate::features::{proofs, python};
use crate::{Emitter, Reader, Streams, Tool, expected, input, output, rules, run};

pub struct Session<'a> {
    tool: &'a Tool,
    arguments: &'a Arguments,
    streams: Streams<'a>,
    group: Group,
    has_failed: bool,
    /// Whether the process ends after this, so that nothing need be freed.
    is_last: bool,
    /// What `--verify-diagnostics` has yet to compare.
    diagnostics: Vec<Error>,
}

/// What the flags ask for.
enum Job {
    /// `--check-rules` or `--prove-rules`.
    JudgeRules(Vec<Checker>),
    ListRules(Optimizer),
    ProcessFile(Optimizer),
}

/// The part of a file that is read as one program: all of it, unless `--split-input-file` is given.
struct Section<'s> {
    source: &'s Arc<Source>,
    range: Range<usize>,
}

impl<'a> Session<'a> {
    /// Gives the exit status.
    pub fn run(tool: &'a Tool, arguments: &'a Arguments, streams: Streams<'a>, is_last: bool) -> u8 {
        let allows_unknown = arguments.allow_unregistered_dialect || tool.group.allows_unknown();
        let mut group = tool.group.clone().allow_unknown(allows_unknown);
        if !arguments.mlir_disable_threading {
            group = group.with_executor(|jobs| jobs.into_par_iter().with_max_len(1).for_each(|job| job()));
        }
        let mut session = Self { tool, arguments, streams, group, has_failed: false, is_last, diagnostics: Vec::new() };
        let outcome = match session.choose_job() {
            Ok(Job::JudgeRules(checkers)) => session.judge_rules(checkers),
            Ok(Job::ListRules(optimizer)) => session.write(&rules::rule_list(&optimizer)),
            Ok(Job::ProcessFile(optimizer)) => session.process_file(&optimizer),
            Err(usage) => {
                session.fail(&usage);
                return 2;
            }
        };
        if let Err(error) = outcome {
            session.fail(&error);
        }
        session.has_failed.into()
    }

    /// An error here is bad usage.
    fn choose_job(&self) -> Result<Job> {
        let Self { tool, arguments, .. } = *self;
        let optimizer = tool.optimizer.get_or_init(|| Optimizer::new(&tool.group)).clone();
        let optimizer = arguments.configure((tool.configure)(optimizer))?;
        if let Some(name) = arguments.check_rules.as_ref().or(arguments.prove_rules.as_ref()) {
            return Ok(Job::JudgeRules(rules::checkers(tool, &self.group, name.as_deref())?));
        }
        Ok(if arguments.list_rules { Job::ListRules(optimizer) } else { Job::ProcessFile(optimizer) })
    }

    fn fail(&mut self, error: &Error) {
        self.has_failed = true;
        self.remark(&format!("{error}\n"));
    }

    fn diagnose(&mut self, diagnostic: Error) {
        match diagnostic.severity() {
            _ if self.arguments.verify_diagnostics => self.diagnostics.extend(diagnostic.into_each()),
            Severity::Error => self.fail(&diagnostic),
            _ => self.remark(&format!("{diagnostic}\n")),
        }
    }

    fn remark(&mut self, text: &str) {
        // If even this cannot be written, the exit status is all that is left.
        self.streams.stderr.write_all(text.as_bytes()).unwrap_or_default();
    }

    fn write(&mut self, text: &dyn Display) -> Result<()> {
        output::write(self.arguments.output.as_deref(), self.streams.stdout, text)
    }

    fn judge_rules(&mut self, mut checkers: Vec<Checker>) -> Result<()> {
        for path in &self.arguments.examples {
            let source = input::read(path, self.streams.stdin)?;
            let blame =
                |error: Error| error.with_note(format!("in the examples of {}", path.display()), Location::UNKNOWN);
            let with_examples = checkers.into_iter().map(|checker| checker.with_examples(source.text()).map_err(blame));
            checkers = with_examples.collect::<Result<_>>()?;
        }
        let mut transcript = rules::Transcript::new(self.arguments, &mut self.streams);
        let summary = match self.arguments.prove_rules {
            Some(_) => proofs::prove_rules(self.arguments, checkers, &mut transcript)?,
            None => rules::check(self.arguments, &checkers, &mut transcript),
        };
        let rest = format!("{}{}\n", transcript.text, summary.text);
        self.has_failed = !summary.is_clean;
        self.write(&rest)
    }

    fn process_file(&mut self, optimizer: &Optimizer) -> Result<()> {
        let source = input::read(&self.arguments.file, self.streams.stdin)?;
        let is_split = self.arguments.split_input_file && self.arguments.language(self.tool) == "mlir";
        let ranges = |source: &Source| {
            let whole = 0..source.text().len();
            if is_split { input::sections(source.text()) } else { vec![whole] }
        };
        let refinement = self.read_optional(self.arguments.refined_by.as_deref())?;
        if let Some(refinement) = &refinement {
            let [before, after] = [&source, refinement].map(|file| ranges(file).len());
            if before != after {
                return Err(Error::new(format!(
                    "the two files have {before} and {after} sections, which `--refined-by` cannot pair"
                )));
            }
        }
        let mut refinement_ranges = refinement.as_deref().map(ranges).unwrap_or_default().into_iter();
        let mut texts = Vec::new();
        for range in ranges(&source) {
            let section = Section { source: &source, range: range.clone() };
            let refinement_range = refinement_ranges.next().unwrap_or_default();
            let refined = refinement.as_ref().map(|source| Section { source, range: refinement_range });
            texts.push(match self.process(optimizer, section, refined) {
                // Text takes less memory than IR, of which there may be many sections.
                Ok(output) if is_split => Box::new(output.to_string()),
                Ok(output) => output,
                Err(error) => {
                    self.diagnose(error);
                    Box::new("")
                }
            });
            if self.arguments.verify_diagnostics {
                for error in expected::compare(&source, range, std::mem::take(&mut self.diagnostics)) {
                    self.fail(&error);
                }
            }
        }
        let text = fmt::from_fn(|f| {
            for (index, text) in texts.iter().enumerate() {
                if index > 0 {
                    write!(f, "\n{}\n", input::SEPARATOR)?;
                }
                write!(f, "{text}")?;
            }
            Ok(())
        });
        let is_withheld = self.has_failed && self.arguments.output.is_some() && refinement.is_none();
        let outcome = if is_withheld { Ok(()) } else { self.write(&text) };
        if self.is_last {
            std::mem::forget(texts);
        }
        outcome
    }

    /// The file that a flag names, if the flag is given.
    fn read_optional(&mut self, path: Option<&Path>) -> Result<Option<Arc<Source>>> {
        match path {
            Some(path) => Ok(Some(input::read(path, self.streams.stdin)?)),
            None => Ok(None),
        }
    }

    fn read(&self, Section { source, range }: Section<'_>) -> Result<Ir> {
        let language = self.arguments.language(self.tool);
        if let Some(Reader { read, .. }) = self.tool.readers.iter().find(|reader| reader.name == language) {
            return read(&self.group, source, self.arguments);
        }
        Ir::parse_source(&self.group, source, range).map_err(|error| {
            let is_guess = self.arguments.from.is_none() && self.arguments.file.as_os_str() == "-";
            let hint = "standard input is read as MLIR; `--from` names another language";
            if is_guess { error.with_note(hint, Location::UNKNOWN) } else { error }
        })
    }

    /// Reads the file of `--refined-by`, in the language that its own extension names.
    fn read_refinement(&self, Section { source, range }: Section<'_>) -> Result<Ir> {
        let extension = self.arguments.refined_by.as_ref().and_then(|path| path.extension()).unwrap_or_default();
        match self.tool.readers.iter().find(|reader| extension.eq_ignore_ascii_case(reader.name)) {
            Some(Reader { read, .. }) => read(&self.group, source, self.arguments),
            None => Ir::parse_source(&self.group, source, range),
        }
    }

    fn run_passes(&mut self, optimizer: &Optimizer, ir: &mut Ir) -> Result<Report> {
        let arguments = self.arguments;
        let pipeline = &self.arguments.pipeline;
        let prints = arguments.mlir_print_ir_after_all || arguments.mlir_print_ir_after_change;
        if !prints && !arguments.verify_each && !arguments.validate {
            return pipeline.run(optimizer, ir);
        }
        // The last dump, if only changes are dumped; and the IR before the pass, if passes are validated.
        let mut last =
            if arguments.mlir_print_ir_after_change { Some(printed(arguments, ir).to_string()) } else { None };
        let mut before = if arguments.validate { Some(ir.clone()) } else { None };
        pipeline.run_observed(optimizer, ir, |pass, ir| {
            if prints {
                let text = printed(arguments, ir).to_string();
                if last.as_ref() != Some(&text) {
                    self.remark(&format!("// -----// IR Dump After {pass} //----- //\n{text}\n"));
                }
                if let Some(last) = &mut last {
                    *last = text;
                }
            }
            let blame = |error: Error| error.with_note(format!("the pass `{pass}` left the IR so"), Location::UNKNOWN);
            if arguments.verify_each || arguments.validate {
                ir.verify_type().map_err(blame)?;
            }
            match &mut before {
                Some(before) => self.validate(pass, &std::mem::replace(before, ir.clone()), ir),
                None => Ok(()),
            }
        })
    }

    /// Translation validation of one pass. A refuted function is an error, and each other gets a remark.
    fn validate(&mut self, pass: &str, before: &Ir, after: &Ir) -> Result<()> {
        let mut errors = Vec::new();
        for refinement in proofs::refinements(self.arguments, before, after)? {
            let diagnostic = Error::new(format!("after the pass `{pass}`, {}", refinement.text));
            if refinement.is_refuted {
                errors.push(diagnostic.at(refinement.location));
            } else {
                self.remark(&format!("{}\n", diagnostic.with_severity(Severity::Remark)));
            }
        }
        match errors.into_iter().reduce(Error::and) {
            Some(all) => Err(all),
            None => Ok(()),
        }
    }

    /// Reads one section and runs the passes. `refined` is its counterpart in the file of `--refined-by`.
    fn process(
        &mut self,
        optimizer: &Optimizer,
        section: Section<'_>,
        refined: Option<Section<'_>>,
    ) -> Result<Box<dyn Display + 'a>> {
        let arguments = self.arguments;
        let mut ir = self.read(section)?;
        for warning in ir.warnings() {
            self.diagnose(warning);
        }
        if arguments.verify_roundtrip {
            round_trip(&ir)?;
        }
        if arguments.run.is_some() {
            python::defer_type_errors(&mut ir)?;
        }
        let report = self.run_passes(optimizer, &mut ir)?;
        for diagnostic in report.diagnostics() {
            self.diagnose(diagnostic.clone());
        }
        if arguments.explain {
            self.remark(&report.explanation());
        }
        if arguments.stats {
            self.remark(&report.statistics());
        }
        if arguments.suggest_rules {
            return Ok(Box::new(proofs::suggestions(&ir)?));
        }
        if let Some(refined) = refined {
            let refinements = proofs::refinements(arguments, &ir, &self.read_refinement(refined)?)?;
            let mut text = String::new();
            for refinement in refinements {
                self.has_failed |= refinement.is_refuted;
                text += &format!("{}\n", refinement.text);
            }
            return Ok(Box::new(text));
        }
        self.run_or_emit(ir, &report)
    }

    /// What is written once the passes have run: the results of running the program, or the program in some form.
    fn run_or_emit(&mut self, mut ir: Ir, report: &Report) -> Result<Box<dyn Display + 'a>> {
        let arguments = self.arguments;
        if let Some(input) = self.read_optional(arguments.input.as_deref())? {
            return Ok(Box::new(run::all(&ir, &input, arguments, self.streams.stderr)?));
        }
        if let Some(call) = &arguments.run {
            let is_python = arguments.language(self.tool) == "py";
            return Ok(Box::new(run::call(&mut ir, call, arguments, is_python, self.streams.stderr)?));
        }
        if let Some(Emitter { emit, .. }) = self.tool.emitters.iter().find(|emitter| emitter.name == arguments.emit) {
            return Ok(Box::new(emit(&ir)?));
        }
        if arguments.emit == "dot" {
            let drawing = match report.passes().iter().find(|pass| pass.name() == "saturate") {
                Some(saturation) => saturation.to_dot(),
                None => kirin_fold::to_dot(&ir),
            };
            return Ok(Box::new(drawing));
        }
        Ok(Box::new(fmt::from_fn(move |f| printed(arguments, &ir).fmt(f))))
    }
}

fn printed(arguments: &Arguments, ir: &Ir) -> impl Display {
    fmt::from_fn(|f| {
        let text: &dyn Display = if arguments.mlir_print_debuginfo { &ir.located() } else { ir };
        if arguments.mlir_print_op_generic { write!(f, "{text:#}") } else { write!(f, "{text}") }
    })
}

fn round_trip(ir: &Ir) -> Result<()> {
    let generic = ir.to_generic_text();
    for (form, text) in [("custom", &ir.to_text()), ("generic", &generic)] {
        let failure =
            || Error::new(format!("the IR does not read back the same from its {form} form")).at(ir.root().location());
        let again =
            Ir::parse_source(ir.group(), &Source::new("<printed>", text), ..).map_err(|error| failure().and(error))?;
        if again.to_generic_text() != generic {
            return Err(failure());
        }
    }
    Ok(())
}
