//! The options of `canonicalize`, which are those of MLIR's pass.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use kirin_core::Result;

use super::pipeline::{PassContext, PassOption};
use crate::Optimizer;

/// The values of `region-simplify`.
#[derive(Clone, Copy, PartialEq)]
enum RegionSimplify {
    Disabled,
    Normal,
    Aggressive,
}

impl FromStr for RegionSimplify {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let levels = [Self::Disabled, Self::Normal, Self::Aggressive];
        levels.into_iter().find(|level| level.to_string() == text).ok_or("it is `disabled`, `normal` or `aggressive`")
    }
}

impl fmt::Display for RegionSimplify {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disabled => "disabled",
            Self::Normal => "normal",
            Self::Aggressive => "aggressive",
        })
    }
}

pub(super) fn options() -> Vec<PassOption> {
    let unneeded = "for MLIR's tests; it always runs until nothing changes";
    vec![
        PassOption::new("disable-patterns", String::new(), "switch off the rules of these names"),
        PassOption::new("enable-patterns", String::new(), "switch off all rules but those of these names"),
        PassOption::new(
            "region-simplify",
            RegionSimplify::Normal,
            "`disabled` leaves block arguments alone; `aggressive` is the same as `normal`",
        ),
        PassOption::new("test-convergence", true, unneeded),
        PassOption::new("top-down", true, unneeded),
        PassOption::new("max-iterations", -1i64, unneeded),
        PassOption::new("max-num-rewrites", -1i64, unneeded),
    ]
}

/// The pipeline's optimizer, as the options set it up.
pub(super) fn optimizer(context: &mut PassContext<'_>) -> Result<Optimizer> {
    let mut setup = context.optimizer().0.clone();
    setup.keeps_block_arguments = context.option::<RegionSimplify>("region-simplify")? == RegionSimplify::Disabled;
    let disabled = context.list_option("disable-patterns");
    let enabled = context.list_option("enable-patterns");
    for name in disabled.iter().chain(&enabled) {
        // MLIR takes any label, and its own patterns have other names than our rules.
        if !setup.rules.rules.entries().iter().any(|rule| rule.answers_to(name)) {
            context.warn_of_option(format!("there is no rule `{name}`; `--list-rules` gives the names"));
        }
    }
    if !disabled.is_empty() || !enabled.is_empty() {
        Arc::make_mut(&mut setup.rules).disable(|rule| {
            let is_enabled = enabled.is_empty() || enabled.iter().any(|name| rule.answers_to(name));
            !is_enabled || disabled.iter().any(|name| rule.answers_to(name))
        });
    }
    Ok(Optimizer(setup))
}
