//! One run of the tool: reads, runs the passes, and writes.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Group, Ir, Location, Result, Severity, Source};
use kirin_fold::{Checker, Optimizer, Report};
use rayon::prelude::*;

use crate::arguments::Arguments;
use crate::{Streams, Tool, expected, input, output, proofs, run};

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

impl<'a> Session<'a> {
    /// Gives the exit status.
    pub fn run(tool: &'a Tool, arguments: &'a Arguments, streams: Streams<'a>, is_last: bool) -> u8 {
        let allows_unknown = arguments.allow_unregistered_dialect || tool.group.allows_unknown();
        let mut group = tool.group.clone().allow_unknown(allows_unknown);
        if !arguments.mlir_disable_threading {
            group = group.with_executor(|jobs| jobs.into_par_iter().with_max_len(1).for_each(|job| job()));
        }
        let optimizer = tool.optimizer.get_or_init(|| Optimizer::new(&tool.group)).clone();
        let optimizer = arguments.configure((tool.configure)(optimizer));
        let checkers = arguments
            .check_rules
            .as_ref()
            .or(arguments.prove_rules.as_ref())
            .map(|name| proofs::checkers(tool, &group, name.as_deref()));
        let mut session = Self { tool, arguments, streams, group, has_failed: false, is_last, diagnostics: Vec::new() };
        let outcome = match (optimizer, checkers) {
            (Err(usage), _) | (_, Some(Err(usage))) => {
                session.fail(&usage);
                return 2;
            }
            (_, Some(Ok(checkers))) => session.judge_rules(checkers),
            (Ok(optimizer), None) if arguments.list_rules => session.write(&proofs::rule_list(&optimizer)),
            (Ok(optimizer), None) => session.process_file(&optimizer),
        };
        if let Err(error) = outcome {
            session.fail(&error);
        }
        session.has_failed.into()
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

    fn judge_rules(&mut self, checkers: Vec<Checker>) -> Result<()> {
        let (report, is_clean) = proofs::judge_rules(self.arguments, checkers);
        self.has_failed = !is_clean;
        self.write(&report)
    }

    fn process_file(&mut self, optimizer: &Optimizer) -> Result<()> {
        let source = input::read(&self.arguments.file, self.streams.stdin)?;
        let is_split = self.arguments.split_input_file && self.arguments.language(self.tool) == "mlir";
        let sections = |source: &Source| {
            if is_split { input::sections(source.text()) } else { Vec::from_iter(Some(0..source.text().len())) }
        };
        let after = self.arguments.refined_by.as_ref().map(|path| input::read(path, self.streams.stdin)).transpose()?;
        let (mut texts, mut others) = (Vec::new(), after.as_deref().map(sections).unwrap_or_default().into_iter());
        for range in sections(&source) {
            let other = after.as_ref().map(|after| (after, others.next().unwrap_or_default()));
            let outcome = self.process(optimizer, &source, range.clone(), other).map_err(|error| self.diagnose(error));
            texts.push(match outcome {
                // Text takes less room than IR, of which there may be many sections.
                Ok(output) if is_split => Box::new(output.to_string()),
                Ok(output) => output,
                Err(()) => Box::new(""),
            });
            if self.arguments.verify_diagnostics {
                expected::compare(&source, range, std::mem::take(&mut self.diagnostics))
                    .iter()
                    .for_each(|error| self.fail(error));
            }
        }
        let text = fmt::from_fn(|f| {
            let (first, later) = texts.split_at(1);
            write!(f, "{}", first[0])?;
            later.iter().try_for_each(|text| write!(f, "\n{}\n{text}", input::SEPARATOR))
        });
        let is_withheld = self.has_failed && self.arguments.output.is_some() && after.is_none();
        let outcome = if is_withheld { Ok(()) } else { self.write(&text) };
        if self.is_last {
            std::mem::forget(texts);
        }
        outcome
    }

    fn read(&self, source: &Arc<Source>, range: Range<usize>) -> Result<Ir> {
        let language = self.arguments.language(self.tool);
        if let Some((_, read)) = self.tool.readers.iter().find(|reader| reader.0 == language) {
            return read(&self.group, source, self.arguments);
        }
        Ir::parse_source(&self.group, source, range).map_err(|error| {
            let is_guess = self.arguments.from.is_none() && self.arguments.file.as_os_str() == "-";
            let hint = "standard input is read as MLIR; `--from` names another language";
            if is_guess { error.with_note(hint, Location::UNKNOWN) } else { error }
        })
    }

    /// Reads the file of `--refined-by`, in the language that its own extension names.
    fn read_refinement(&self, source: &Arc<Source>, range: Range<usize>) -> Result<Ir> {
        let extension = self.arguments.refined_by.as_ref().and_then(|path| path.extension()).unwrap_or_default();
        match self.tool.readers.iter().find(|reader| extension.eq_ignore_ascii_case(reader.0)) {
            Some((_, read)) => read(&self.group, source, self.arguments),
            None => Ir::parse_source(&self.group, source, range),
        }
    }

    fn run_passes(&mut self, optimizer: &Optimizer, ir: &mut Ir) -> Result<Report> {
        let (arguments, pipeline) = (self.arguments, &self.arguments.pipeline);
        let prints = arguments.mlir_print_ir_after_all || arguments.mlir_print_ir_after_change;
        if !prints && !arguments.verify_each && !arguments.validate {
            return pipeline.run(optimizer, ir);
        }
        let mut last = arguments.mlir_print_ir_after_change.then(|| printed(arguments, ir).to_string());
        let mut before = arguments.validate.then(|| ir.clone());
        pipeline.run_observed(optimizer, ir, |pass, ir| {
            if let Some(text) =
                prints.then(|| printed(arguments, ir).to_string()).filter(|text| last.as_ref() != Some(text))
            {
                self.remark(&format!("// -----// IR Dump After {pass} //----- //\n{text}\n"));
                last = last.take().and(Some(text));
            }
            let blame = |error: Error| error.with_note(format!("the pass `{pass}` left the IR so"), Location::UNKNOWN);
            if arguments.verify_each || arguments.validate {
                ir.verify_type().map_err(blame)?;
            }
            let refinements = before
                .as_mut()
                .map(|before| proofs::refinements(arguments, &std::mem::replace(before, ir.clone()), ir));
            let (wrong, others): (Vec<_>, Vec<_>) = refinements.into_iter().flatten().partition(proofs::is_refuted);
            others.iter().for_each(|refinement| self.remark(&format!("{}\n", proofs::diagnostic(pass, refinement))));
            wrong.iter().map(|refinement| proofs::diagnostic(pass, refinement)).reduce(Error::and).map_or(Ok(()), Err)
        })
    }

    fn process(
        &mut self,
        optimizer: &Optimizer,
        source: &Arc<Source>,
        range: Range<usize>,
        after: Option<(&Arc<Source>, Range<usize>)>,
    ) -> Result<Box<dyn Display + 'a>> {
        let (arguments, mut ir) = (self.arguments, self.read(source, range)?);
        ir.warnings().into_iter().for_each(|warning| self.diagnose(warning));
        if arguments.verify_roundtrip {
            round_trip(&ir)?;
        }
        if arguments.run.is_some() {
            crate::python::defer_type_errors(&mut ir)?;
        }
        let report = self.run_passes(optimizer, &mut ir)?;
        report.diagnostics().iter().for_each(|diagnostic| self.diagnose(diagnostic.clone()));
        if arguments.explain {
            self.remark(&report.explanation());
        }
        if arguments.stats {
            self.remark(&report.statistics());
        }
        if arguments.suggest_rules {
            return Ok(Box::new(proofs::suggestions(&ir)));
        }
        if let Some((after, range)) = after {
            let refinements = proofs::refinements(arguments, &ir, &self.read_refinement(after, range)?);
            self.has_failed |= refinements.iter().any(proofs::is_refuted);
            return Ok(Box::new(String::from_iter(refinements.iter().map(|refinement| format!("{refinement}\n")))));
        }
        let input = arguments.input.as_ref().map(|path| input::read(path, self.streams.stdin)).transpose()?;
        let text = match (&arguments.run, input, self.tool.emitters.iter().find(|emitter| emitter.0 == arguments.emit))
        {
            (_, Some(input), _) => run::all(&ir, &input, arguments, self.streams.stderr)?,
            (Some(call), ..) => {
                run::call(&mut ir, call, arguments, arguments.language(self.tool) == "py", self.streams.stderr)?
            }
            (.., Some((_, emit))) => emit(&ir)?,
            _ if arguments.emit == "dot" => match report.passes().iter().find(|pass| pass.name() == "saturate") {
                Some(saturation) => saturation.to_dot(),
                None => kirin_fold::to_dot(&ir),
            },
            _ => return Ok(Box::new(fmt::from_fn(move |f| printed(arguments, &ir).fmt(f)))),
        };
        Ok(Box::new(text))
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
