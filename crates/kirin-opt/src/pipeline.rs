//! Runs the passes, sharing functions among threads.

use kirin_core::{Ir, Result};
use kirin_fold::{Optimizer, Pass, Report};
use rayon::prelude::*;

pub struct Pipeline<'a> {
    pub optimizer: &'a Optimizer,
    pub is_parallel: bool,
}

impl Pipeline<'_> {
    pub fn run(&self, passes: &[Pass], ir: &mut Ir) -> Result<Report> {
        let mut report = Report::default();
        // The inliner reads one function while it changes another, so all must be through the passes before it.
        for stage in passes.chunk_by(|_, next| *next != Pass::Inline) {
            report.append(self.run_stage(stage, ir)?);
        }
        Ok(report)
    }

    /// Each function goes through all the passes while it is in the cache.
    fn run_stage(&self, passes: &[Pass], ir: &mut Ir) -> Result<Report> {
        let mut report = Report::default();
        for &pass in passes {
            report.append(self.optimizer.run_shallow(pass, ir)?);
        }
        let nested: Vec<&mut Ir> = ir.nested_mut().collect();
        let reports: Vec<Result<Report>> = if self.is_parallel && nested.len() > 1 {
            nested.into_par_iter().map(|function| self.run_stage(passes, function)).collect()
        } else {
            nested.into_iter().map(|function| self.run_stage(passes, function)).collect()
        };
        reports.into_iter().try_for_each(|inner| inner.map(|inner| report.append(inner)))?;
        Ok(report)
    }
}
