//! Patterns without types, such as `Xor(x, Not(x))`. `folder!` makes a table of steps of each, and one function runs them all.

#![allow(missing_docs, reason = "plumbing for generated code")]

mod describe;
mod found;
mod walk;

pub use found::{Found, Made};
use kirin_core::__engine::StatementInfo;
use kirin_core::{Datum, Statement};

use super::matcher::{ConstantMatcher, Matcher, Patterns};

/// The steps for a statement's operands stand together, and close with an `End`; each later list starts with an `Open`. A
/// *slot* holds one operand, and a *span* a statement or several of its operands.
pub enum Step {
    /// Puts the next operand in a slot.
    Take(u8),
    Same(u8, u8),
    Sole(u8),
    Constant(u8, fn(&Datum) -> bool, fn(&mut Patterns)),
    /// The rule's own code runs this matcher, after the steps.
    Matcher(u8, fn(&mut Patterns)),
    /// Goes on with each statement of this kind, with at most `most` operands, that defines the slot.
    Open {
        slot: u8,
        info: &'static StatementInfo,
        most: usize,
        span: Option<u8>,
    },
    /// Takes all but `leaves` operands, or else each number in turn. The rule's own code matches `each` of them.
    Rest {
        span: u8,
        leaves: Option<usize>,
        each: &'static [Step],
    },
    /// No operand may be left if `is_closed`. `rest` is the list's last `Rest`.
    End {
        is_closed: bool,
        rest: Option<u8>,
    },
}

impl Step {
    pub const fn constant<M: ConstantMatcher>(slot: u8) -> Self {
        Self::Constant(slot, M::accepts, M::describe)
    }

    #[track_caller]
    pub const fn matcher<'a, M: Matcher<'a, ()>>(slot: u8) -> Self {
        assert!(
            M::OPERANDS.0 == 1 && M::OPERANDS.1 == 1,
            "this matcher is not for exactly one operand; write it as a parameter's type"
        );
        Self::Matcher(slot, M::describe)
    }

    #[track_caller]
    pub const fn open<S: Statement>(slot: u8, (least, most): (usize, usize), span: Option<u8>) -> Self {
        assert!(most >= S::OPERANDS.0, "this statement has more operands; add `_` for each that the rule ignores");
        assert!(least <= S::OPERANDS.1, "this statement has fewer operands; remove some of its patterns");
        Self::Open { slot, info: S::INFO, most, span }
    }
}
