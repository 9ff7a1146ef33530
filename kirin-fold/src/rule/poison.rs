//! The rule that most statements share.

use std::ops::ControlFlow;

use kirin_core::{Datum, Statement};

use crate::rule::folder::{Entry, Signature, StaticFolder, from_entries};
use crate::rule::matcher::{Any, Cursor, OperandMatcher, Pattern, Poison};
use crate::rule::pattern::MatcherInfo;
use crate::rule::site::finish;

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
    // Written out, so that all statements share its code.
    const IS_EXACT: bool = true;
    const EXPLORES: bool = false;
    from_entries(
        const {
            &[Entry::rule(
                ("poison", IS_EXACT, EXPLORES),
                Signature::EMPTY.with_matcher(&SOME_POISON),
                |_, _, operands| propagate_poison(operands),
            )]
        },
    )
}

/// All the operands, of which one is poison.
const SOME_POISON: MatcherInfo =
    MatcherInfo { describe: |patterns| patterns.0.push(Pattern::SomePoison), cases: &[], operands: (0, usize::MAX) };

#[inline(never)]
fn propagate_poison(operands: &Cursor<'_>) -> ControlFlow<()> {
    let mut cursor = *operands;
    let mut has_poison = false;
    while !cursor.is_empty() {
        if let Some(&id) = cursor.take() {
            has_poison |= Poison::matches(Any::of_id(cursor.context, id)).is_some();
        }
    }
    if !(has_poison && cursor.begin()) {
        return ControlFlow::Continue(());
    }
    finish(&cursor, vec![Datum::Poison; cursor.build().result_count()])
}
