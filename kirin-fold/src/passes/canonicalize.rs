//! `--canonicalize`: the greedy driver, with the options of MLIR's pass.

use std::fmt;
use std::str::FromStr;

use kirin_core::{Ir, Result};

use crate::{Greedy, Optimizer, PassContext, PassOption};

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

pub(super) fn run(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    let narrowed = with_chosen_rules(context);
    let mut greedy = Greedy::new(narrowed.as_ref().unwrap_or(context.optimizer()));
    if context.option::<RegionSimplify>("region-simplify")? == RegionSimplify::Disabled {
        greedy = greedy.keeping_block_arguments();
    }
    greedy.run(ir, context.report())
}

/// The pipeline's optimizer with just the rules that the options choose, if they choose.
fn with_chosen_rules(context: &mut PassContext<'_>) -> Option<Optimizer> {
    let optimizer = context.optimizer();
    let disabled = context.list_option("disable-patterns");
    let enabled = context.list_option("enable-patterns");
    if disabled.is_empty() && enabled.is_empty() {
        return None;
    }
    for name in disabled.iter().chain(&enabled) {
        // MLIR takes any label, and its own patterns have other names than our rules.
        if !optimizer.rules().iter().any(|rule| rule.answers_to(name)) {
            context.warn_of_option(format!("there is no rule `{name}`; `--list-rules` gives the names"));
        }
    }
    Some(optimizer.clone().retain_rules(|rule| {
        let is_enabled = enabled.is_empty() || enabled.iter().any(|name| rule.answers_to(name));
        is_enabled && !disabled.iter().any(|name| rule.answers_to(name))
    }))
}
