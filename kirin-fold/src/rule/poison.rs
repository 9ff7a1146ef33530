//! The rule that most statements share.

use std::ops::ControlFlow;

use kirin_core::Statement;

use crate::folder;
use crate::rule::folder::StaticFolder;
use crate::rule::matcher::{Build, Matcher, OperandMatcher, Operands, Pattern, Patterns, Poison};

/// The rule that a poison operand makes every result poison, to splice into a folder with `..poison_in_poison_out()`.
///
/// It is exact, so it does not suit a statement for which a poison operand can be undefined behaviour.
///
/// ```
#[doc = example_setup!()]
/// static ADD: StaticFolder<AddI> = folder![..poison_in_poison_out(), |x, Zero| x];
///
/// let after = apply(&ADD, "%p = ub.poison : i8  %r = arith.addi %x, %p : i8");
/// assert!(!after.contains("arith.addi"));
/// ```
pub const fn poison_in_poison_out<S: Statement>() -> StaticFolder<S> {
    folder![
        #[rule(name = "poison", exact)]
        |HasPoison: HasPoison, build: Build| vec![kirin_core::Datum::Poison; build.result_count()],
    ]
}

/// Takes all the operands, if one of them is poison.
#[derive(Clone)]
struct HasPoison;

impl<'a, S> Matcher<'a, S> for HasPoison {
    const OPERANDS: (usize, usize) = (0, usize::MAX);

    fn each(
        mut operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut has_poison = false;
        while !operands.is_empty() {
            has_poison |= operands.take().and_then(Poison::matches).is_some();
        }
        if has_poison { then(Self, operands) } else { ControlFlow::Continue(()) }
    }

    fn describe(patterns: &mut Patterns) {
        patterns.0.push(Pattern::SomePoison);
    }
}
