//! One run of the program, from flags to exit status.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Group, Ir, Result, Source};
use kirin_fold::{CheckReport, Checker, Optimizer};
use rayon::prelude::*;

use crate::pipeline::Pipeline;
use crate::{Arguments, Streams, Tool, input, output, run};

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
        let optimizer = (tool.configure)(Optimizer::new(&group));
        let mut session = Self { arguments, streams, group, has_failed: false, is_last };
        let outcome = if arguments.check_rules { session.check_rules() } else { session.process_file(&optimizer) };
        if let Err(error) = outcome {
            session.fail(&error);
        }
        session.has_failed.into()
    }

    fn fail(&mut self, error: &Error) {
        self.has_failed = true;
        // If even this cannot be written, the exit status is all that is left.
        writeln!(self.streams.stderr, "{error}").unwrap_or_default();
    }

    fn check_rules(&mut self) -> Result<()> {
        let checker = Checker::new(&self.group);
        let report: CheckReport = match self.arguments.mlir_disable_threading {
            true => checker.run(),
            false => {
                checker.tasks().par_iter().with_max_len(1).map(|task| task()).collect::<Vec<_>>().into_iter().collect()
            }
        };
        self.has_failed = !report.is_clean();
        output::write(self.arguments.output.as_deref(), self.streams.stdout, &format!("{report}\n"))
    }

    fn process_file(&mut self, optimizer: &Optimizer) -> Result<()> {
        let source = input::read(&self.arguments.file, self.streams.stdin)?;
        let text = if self.arguments.split_input_file {
            let sections = input::sections(source.text()).into_iter().map(|range| {
                self.process(optimizer, &source, range).inspect_err(|error| self.fail(error)).unwrap_or_default()
            });
            sections.collect::<Vec<_>>().join(&format!("\n{}\n", input::SEPARATOR))
        } else {
            self.process(optimizer, &source, 0..source.text().len())?
        };
        let path = self.arguments.output.as_deref();
        if self.has_failed && path.is_some() { Ok(()) } else { output::write(path, self.streams.stdout, &text) }
    }

    fn process(&mut self, optimizer: &Optimizer, source: &Arc<Source>, range: Range<usize>) -> Result<String> {
        let arguments = self.arguments;
        let mut ir = Ir::parse_source(&self.group, source, range)?;
        Pipeline { optimizer, is_parallel: !arguments.mlir_disable_threading }.run(&arguments.passes, &mut ir)?;
        let text = match &arguments.run {
            Some(call) => run::call(&ir, call, run::interpreter(&ir, arguments, self.streams.stderr))?,
            None => ir.to_text(arguments.mlir_print_op_generic),
        };
        if self.is_last && !arguments.split_input_file {
            std::mem::forget(ir);
        }
        Ok(text)
    }
}
