//! One run of the tool: reads, runs the passes, and writes.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Group, Ir, Location, Result, Severity, Source};
use kirin_fold::{CheckReport, Checker, Optimizer, PassRules, PipelineReport};
use rayon::prelude::*;

use crate::arguments::Arguments;
use crate::{Streams, Tool, expected, input, output, report, run};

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
        let group = tool.group.clone().allow_unknown(allows_unknown);
        let optimizer = arguments.configure((tool.configure)(Optimizer::new(&group)));
        let checkers = arguments.check_rules.as_ref().map(|name| checkers(tool, &group, name.as_deref()));
        let mut session = Self { tool, arguments, streams, group, has_failed: false, is_last, diagnostics: Vec::new() };
        let outcome = match (&optimizer, &checkers) {
            (Err(usage), _) | (_, Some(Err(usage))) => {
                session.fail(usage);
                return 2;
            }
            (_, Some(Ok(checkers))) => session.check_rules(checkers),
            (Ok(optimizer), None) if arguments.list_rules => session.write(&report::rule_list(optimizer)),
            (Ok(optimizer), None) => session.process_file(optimizer),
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

    fn write(&mut self, text: &str) -> Result<()> {
        output::write(self.arguments.output.as_deref(), self.streams.stdout, text)
    }

    fn check_rules(&mut self, checkers: &[Checker]) -> Result<()> {
        let tasks: Vec<_> = checkers.iter().flat_map(Checker::tasks).collect();
        let report: CheckReport = match self.arguments.mlir_disable_threading {
            true => tasks.iter().map(|task| task()).collect(),
            false => tasks.par_iter().with_max_len(1).map(|task| task()).collect::<Vec<_>>().into_iter().collect(),
        };
        self.has_failed = !report.is_clean();
        self.write(&format!("{report}\n"))
    }

    fn process_file(&mut self, optimizer: &Optimizer) -> Result<()> {
        let source = input::read(&self.arguments.file, self.streams.stdin)?;
        let is_split = self.arguments.split_input_file && self.arguments.language(self.tool) == "mlir";
        let mut texts = Vec::new();
        for range in
            if is_split { input::sections(source.text()) } else { Vec::from_iter(Some(0..source.text().len())) }
        {
            texts.push(
                self.process(optimizer, &source, range.clone())
                    .map_err(|error| self.diagnose(error))
                    .unwrap_or_default(),
            );
            if self.arguments.verify_diagnostics {
                expected::compare(&source, range, std::mem::take(&mut self.diagnostics))
                    .iter()
                    .for_each(|error| self.fail(error));
            }
        }
        let text = if texts.len() == 1 { texts.remove(0) } else { texts.join(&format!("\n{}\n", input::SEPARATOR)) };
        if self.has_failed && self.arguments.output.is_some() { Ok(()) } else { self.write(&text) }
    }

    fn read(&self, source: &Arc<Source>, range: Range<usize>) -> Result<Ir> {
        let language = self.arguments.language(self.tool);
        if let Some((_, read)) = self.tool.readers.iter().find(|reader| reader.0 == language) {
            return read(&self.group, source);
        }
        Ir::parse_source(&self.group, source, range).map_err(|error| {
            let is_guess = self.arguments.from.is_none() && self.arguments.file.as_os_str() == "-";
            let hint = "standard input is read as MLIR; `--from` names another language";
            if is_guess { error.with_note(hint, Location::UNKNOWN) } else { error }
        })
    }

    fn run_passes(&mut self, optimizer: &Optimizer, ir: &mut Ir) -> Result<PipelineReport> {
        let (arguments, mut pipeline) = (self.arguments, self.arguments.pipeline.clone());
        if !arguments.mlir_disable_threading {
            pipeline = pipeline.with_executor(|jobs| jobs.into_par_iter().for_each(|job| job()));
        }
        let prints = arguments.mlir_print_ir_after_all || arguments.mlir_print_ir_after_change;
        if !prints && !arguments.verify_each {
            return pipeline.run(optimizer, ir);
        }
        let mut last = arguments.mlir_print_ir_after_change.then(|| print(arguments, ir));
        pipeline.run_observed(optimizer, ir, |pass, ir| {
            if let Some(text) = prints.then(|| print(arguments, ir)).filter(|text| last.as_ref() != Some(text)) {
                self.remark(&format!("// -----// IR Dump After {pass} //----- //\n{text}\n"));
                last = last.take().and(Some(text));
            }
            let blame = |error: Error| error.with_note(format!("the pass `{pass}` left the IR so"), Location::UNKNOWN);
            if arguments.verify_each { ir.verify_type().map_err(blame) } else { Ok(()) }
        })
    }

    fn process(&mut self, optimizer: &Optimizer, source: &Arc<Source>, range: Range<usize>) -> Result<String> {
        let (arguments, mut ir) = (self.arguments, self.read(source, range)?);
        ir.warnings().into_iter().for_each(|warning| self.diagnose(warning));
        if arguments.verify_roundtrip {
            round_trip(&ir)?;
        }
        let report = self.run_passes(optimizer, &mut ir)?;
        report.diagnostics().iter().for_each(|diagnostic| self.diagnose(diagnostic.clone()));
        if arguments.explain {
            self.remark(&report.explanation());
        }
        if arguments.stats {
            self.remark(&report.statistics());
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
                Some(saturation) => saturation.rules().to_dot(),
                None => kirin_fold::to_dot(&ir),
            },
            _ => print(arguments, &ir),
        };
        if self.is_last && !arguments.split_input_file {
            std::mem::forget(ir);
        }
        Ok(text)
    }
}

fn print(arguments: &Arguments, ir: &Ir) -> String {
    match (arguments.mlir_print_debuginfo, arguments.mlir_print_op_generic) {
        (true, is_generic) => ir.to_located_text(is_generic),
        (false, true) => ir.to_generic_text(),
        (false, false) => ir.to_text(),
    }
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

/// For the dialect or the pass that is called `name`; or else for all dialects, and all passes whose dialects are in the group.
fn checkers(tool: &Tool, group: &Group, name: Option<&str>) -> Result<Vec<Checker>> {
    let shipped = kirin_dialects::passes();
    let has_shipped = ["arith", "bit", "scf"].iter().all(|dialect| group.dialect_names().any(|own| own == *dialect));
    let passes = tool.passes.iter().filter(|pass| {
        name.map_or(has_shipped || !shipped.iter().any(|own| own.name() == pass.name()), |name| name == pass.name())
    });
    let of_pass = passes.filter_map(|pass| match pass.rules()? {
        PassRules::Set(rules) => Some(Checker::new(group).with_rules(rules)),
        PassRules::Lowering(conversion) => Some(Checker::new(group).with_conversion(conversion)),
        _ => None,
    });
    let of_passes: Vec<Checker> = of_pass.collect();
    Ok(match name {
        None => [Checker::new(group)].into_iter().chain(of_passes).collect(),
        Some(name) if of_passes.is_empty() => vec![Checker::new(group).only_named(name)?],
        Some(_) => of_passes,
    })
}
