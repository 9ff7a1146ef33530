//! What the `prove` feature adds, and what is said without it.

pub use available::*;
use kirin_core::Location;

/// What the validator says of one function.
pub struct Refinement {
    pub text: String,
    pub is_refuted: bool,
    pub location: Location,
}

#[cfg(feature = "prove")]
mod available {
    use std::io::{IsTerminal, Write};
    use std::sync::Arc;

    use kirin_core::{Ir, Result};
    use kirin_fold::{Checker, Transform};
    use kirin_prove::{Judgement, ProofReport, Prover, Superoptimizer, Validator};

    use super::Refinement;
    use crate::arguments::Arguments;
    use crate::rules::{Listener, Summary, run_all};

    pub fn prove_rules(arguments: &Arguments, checkers: Vec<Checker>, listener: &mut dyn Listener) -> Result<Summary> {
        let mut provers = Vec::new();
        for checker in checkers {
            let mut prover = Prover::new(checker);
            if let Some(budget) = arguments.proof_budget {
                prover = prover.with_budget(budget);
            }
            if !arguments.widths.is_empty() {
                prover = prover.with_widths(arguments.widths.clone());
            }
            provers.push(prover);
        }
        let report: ProofReport =
            run_all(arguments, provers.iter().flat_map(Prover::tasks).collect(), listener, |_| true);
        Ok(Summary { text: report.summary(), is_clean: report.is_clean() })
    }

    pub fn refinements(arguments: &Arguments, before: &Ir, after: &Ir) -> Result<Vec<Refinement>> {
        let mut validator = Validator::new();
        if let Some(budget) = arguments.proof_budget {
            validator = validator.with_budget(budget);
        }
        if let Some(trips) = arguments.max_trips {
            validator = validator.with_trips(trips);
        }
        let refinements = validator.run(before, after).into_iter().map(|refinement| Refinement {
            text: refinement.to_string(),
            is_refuted: matches!(refinement.judgement, Judgement::Refuted(_)),
            location: refinement.location,
        });
        Ok(refinements.collect())
    }

    pub fn passes() -> Vec<Arc<dyn Transform>> {
        // Work that is over in a moment shows nothing.
        let show = |done: usize, total: usize| {
            if total >= 20 && std::io::stderr().is_terminal() {
                let text = if done < total { format!("{done} of {total} expressions searched") } else { String::new() };
                _ = write!(std::io::stderr(), "\r\x1b[K{text}");
            }
        };
        vec![Arc::new(Superoptimizer::new().with_progress(show))]
    }

    pub fn suggestions(ir: &Ir) -> Result<String> {
        let all: Vec<String> = kirin_prove::suggest_rules(ir).iter().map(|rule| format!("{rule}\n")).collect();
        Ok(if all.is_empty() { "// No rule was found.\n".into() } else { all.join("\n") })
    }
}

#[cfg(not(feature = "prove"))]
mod available {
    use std::sync::Arc;

    use kirin_core::{Ir, Result};
    use kirin_fold::{Checker, CustomPass, Scope, Transform};

    use super::Refinement;
    use crate::arguments::Arguments;
    use crate::features::missing;
    use crate::rules::{Listener, Summary};

    pub fn prove_rules(_: &Arguments, _: Vec<Checker>, _: &mut dyn Listener) -> Result<Summary> {
        missing("prove")
    }

    pub fn refinements(_: &Arguments, _: &Ir, _: &Ir) -> Result<Vec<Refinement>> {
        missing("prove")
    }

    pub fn passes() -> Vec<Arc<dyn Transform>> {
        let help = "Replace expressions by cheaper ones that are found by search, and proved";
        vec![Arc::new(CustomPass::new("superoptimize", help, Scope::Module, |_, _| missing("prove")))]
    }

    pub fn suggestions(_: &Ir) -> Result<String> {
        missing("prove")
    }
}
