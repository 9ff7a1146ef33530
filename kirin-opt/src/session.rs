//! One run of the program, from flags to exit status.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Group, Ir, Result, Source};
use kirin_fold::{CheckReport, Checker, Optimizer, Pass};
use rayon::prelude::*;

use crate::arguments::{Emit, Language};
use crate::pipeline::Pipeline;
use crate::{Arguments, Streams, Tool, input, output, python, report, run};

pub struct Session<'a> {
    arguments: &'a Arguments,
    streams: Streams<'a>,
    group: Group,
    has_failed: bool,
    /// Whether the process is about to end, so that freeing memory would be wasted time.
    is_last: bool,
}

impl<'a> Session<'a> {
    pub fn run(tool: &Tool, arguments: &'a Arguments, streams: Streams<'a>, is_last: bool) -> u8 {
        let allows_unknown = arguments.allow_unregistered_dialect || tool.group.allows_unknown();
        let group = tool.group.clone().allow_unknown(allows_unknown);
        let optimizer = arguments.configure((tool.configure)(Optimizer::new(&group)));
        let checker = arguments.check_rules.as_ref().map(|dialect| match dialect {
            Some(name) => Checker::new(&group).only_named(name),
            None => Ok(Checker::new(&group)),
        });
        let mut session = Self { arguments, streams, group, has_failed: false, is_last };
        let outcome = match (&optimizer, &checker) {
            (Err(usage), _) | (_, Some(Err(usage))) => {
                session.fail(usage);
                return 2;
            }
            (_, Some(Ok(checker))) => session.check_rules(checker),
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

    fn remark(&mut self, text: &str) {
        // If even this cannot be written, the exit status is all that is left.
        self.streams.stderr.write_all(text.as_bytes()).unwrap_or_default();
    }

    fn write(&mut self, text: &str) -> Result<()> {
        output::write(self.arguments.output.as_deref(), self.streams.stdout, text)
    }

    fn check_rules(&mut self, checker: &Checker) -> Result<()> {
        let report: CheckReport = match self.arguments.mlir_disable_threading {
            true => checker.run(),
            false => {
                checker.tasks().par_iter().with_max_len(1).map(|task| task()).collect::<Vec<_>>().into_iter().collect()
            }
        };
        self.has_failed = !report.is_clean();
        self.write(&format!("{report}\n"))
    }

    fn process_file(&mut self, optimizer: &Optimizer) -> Result<()> {
        let source = input::read(&self.arguments.file, self.streams.stdin)?;
        let text = if self.arguments.split_input_file && self.arguments.language() == Language::Mlir {
            let sections = input::sections(source.text()).into_iter().map(|range| {
                self.process(optimizer, &source, range).inspect_err(|error| self.fail(error)).unwrap_or_default()
            });
            sections.collect::<Vec<_>>().join(&format!("\n{}\n", input::SEPARATOR))
        } else {
            self.process(optimizer, &source, 0..source.text().len())?
        };
        if self.has_failed && self.arguments.output.is_some() { Ok(()) } else { self.write(&text) }
    }

    fn process(&mut self, optimizer: &Optimizer, source: &Arc<Source>, range: Range<usize>) -> Result<String> {
        let arguments = self.arguments;
        let mut ir = match arguments.language() {
            Language::Mlir => Ir::parse_source(&self.group, source, range).map_err(|error| {
                let is_guess = arguments.from.is_none() && arguments.file.as_os_str() == "-";
                let hint = "standard input is read as MLIR; `--from` names another language";
                if is_guess { error.with_note(hint, kirin_core::Location::UNKNOWN) } else { error }
            })?,
            Language::Py => python::lower(&self.group, source)?,
            Language::Loopir => kirin_loop::read(&self.group, source)?,
        };
        ir.warnings().iter().for_each(|warning| self.remark(&format!("{warning}\n")));
        let (is_parallel, checks_types) = (!arguments.mlir_disable_threading, arguments.run.is_none());
        let passes = Pipeline { optimizer, is_parallel, checks_types }.run(&arguments.steps, &mut ir)?;
        if arguments.explain {
            self.remark(&report::explanation(&passes));
        }
        if arguments.stats {
            self.remark(&report::statistics(&passes));
        }
        let input = arguments.input.as_ref().map(|path| input::read(path, self.streams.stdin)).transpose()?;
        let text = match (&arguments.run, input) {
            (_, Some(input)) => run::all(&ir, &input, arguments, self.streams.stderr)?,
            (Some(call), _) => run::call(&mut ir, call, arguments, self.streams.stderr)?,
            _ if arguments.emit == Emit::Julia => python::emit_julia(&ir)?,
            _ if arguments.emit == Emit::Dot => match passes.iter().find(|report| report.pass == Pass::Saturate) {
                Some(saturation) => saturation.report.to_dot(),
                None => kirin_fold::to_dot(&ir),
            },
            _ if arguments.mlir_print_op_generic => ir.to_generic_text(),
            _ => ir.to_text(),
        };
        if self.is_last && !arguments.split_input_file {
            std::mem::forget(ir);
        }
        Ok(text)
    }
}
