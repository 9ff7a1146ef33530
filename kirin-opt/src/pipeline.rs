//! Runs the passes, sharing functions among threads.

use std::time::Instant;

use kirin_core::{Ir, Result};
use kirin_fold::{Optimizer, Pass};
use rayon::prelude::*;

use crate::arguments::Step;
use crate::python;
use crate::report::PassReport;

pub struct Pipeline<'a> {
    pub optimizer: &'a Optimizer,
    pub is_parallel: bool,
    /// Whether a statement that inference finds to be ill-typed is an error, rather than left to raise when it runs.
    pub checks_types: bool,
}

impl Pipeline<'_> {
    pub fn run(&self, steps: &[Step], ir: &mut Ir) -> Result<Vec<PassReport>> {
        let mut reports = Vec::new();
        // The inliner and inference read all functions at once, so all must be through the passes before them.
        for stage in steps.chunk_by(|_, next| !matches!(next, Step::Pass(Pass::Inline) | Step::InferTypes)) {
            let mut passes = Vec::new();
            for step in stage {
                match *step {
                    Step::Pass(pass) => passes.push(pass),
                    Step::InferTypes => {
                        python::infer_types(ir)?;
                        if self.checks_types {
                            ir.verify_type()?;
                        }
                    }
                }
            }
            reports.extend(self.run_stage(&passes, ir)?);
        }
        Ok(reports)
    }

    /// Each function goes through all the passes while it is in the cache.
    fn run_stage(&self, passes: &[Pass], ir: &mut Ir) -> Result<Vec<PassReport>> {
        let timed = |&pass: &Pass| {
            let (start, report) = (Instant::now(), self.optimizer.run_shallow(pass, ir)?);
            Ok(PassReport { pass, report, time: start.elapsed() })
        };
        let own = passes.iter().map(timed).collect::<Result<_>>()?;
        if !passes.is_empty() {
            ir.shrink_to_fit();
        }
        let (nested, run): (Vec<&mut Ir>, _) = (ir.nested_mut().collect(), |function| self.run_stage(passes, function));
        if self.is_parallel && nested.len() > 1 {
            nested.into_par_iter().map(run).reduce_with(merge).into_iter().fold(Ok(own), merge)
        } else {
            nested.into_iter().map(run).fold(Ok(own), merge)
        }
    }
}

/// Of two errors the earlier is kept, whichever thread was first.
fn merge(earlier: Result<Vec<PassReport>>, later: Result<Vec<PassReport>>) -> Result<Vec<PassReport>> {
    let mut all = earlier?;
    for (total, more) in all.iter_mut().zip(later?) {
        total.report.append(more.report);
        total.time += more.time;
    }
    Ok(all)
}
