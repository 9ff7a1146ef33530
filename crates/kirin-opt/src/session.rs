//! One run of the program, from flags to exit status.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Group, Ir, Result, Source};
use kirin_fold::Optimizer;

use crate::pipeline::Pipeline;
use crate::{Arguments, Streams, Tool, input, output};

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
        if let Err(error) = session.process_file(&optimizer) {
            session.fail(&error);
        }
        session.has_failed.into()
    }

    fn fail(&mut self, error: &Error) {
        self.has_failed = true;
        // If even this cannot be written, the exit status is all that is left.
        writeln!(self.streams.stderr, "{error}").unwrap_or_default();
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
        let text = ir.to_text(arguments.mlir_print_op_generic);
        if self.is_last && !arguments.split_input_file {
            std::mem::forget(ir);
        }
        Ok(text)
    }
}
