//! Patterns without types, such as `Xor(x, Not(x))`. `folder!` and `matcher!` write them as constant tables, so that
//! one function matches them all, and the index of rules can read what they need.
//!
//! A *slot* holds one operand, and a *span* a statement or several of its operands.

#![allow(missing_docs, reason = "plumbing for generated code")]

mod compound;
mod describe;
mod fields;
mod found;
mod sibling;
mod variadic;
mod walk;

use std::ops::Range;

pub use compound::{Definition, FieldPattern, Nested};
pub(crate) use compound::{Subject, check_integer_operand};
pub use fields::{AsField, is_number, read};
pub use found::{Found, Made};
use kirin_core::Datum;

use super::matcher::{ConstantMatcher, Matcher, Pattern, Patterns};

/// Some of the parameters of a rule, or one case of a `matcher!`.
#[derive(Clone, Copy)]
pub enum Part {
    /// A typed parameter.
    Matcher(&'static MatcherInfo),
    /// Neighbouring patterns.
    Table(&'static Table),
}

/// What is known of a [`Matcher`] without running it.
pub struct MatcherInfo {
    pub(crate) describe: fn(&mut Patterns),
    /// Empty unless `matcher!` wrote it.
    pub(crate) cases: &'static [Part],
    pub(crate) operands: (usize, usize),
}

pub struct Table {
    pub outermost: List,
    /// Breadth first, so that all of a statement's operands are tested before any is looked into.
    pub nested: &'static [Nested],
    /// In a case of a `matcher!`: the fields of its value that are just what a slot holds.
    pub fields: &'static [(&'static str, u8)],
}

/// The patterns for the operands of one statement.
pub struct List {
    /// Its operands go to the `count` slots from `first` on.
    pub first: u8,
    pub count: u8,
    /// Whether no operand may be left.
    pub is_closed: bool,
    pub tests: &'static [Test],
    /// The rule's own code runs these, after the table has matched.
    pub matchers: &'static [SlotMatcher],
    pub rests: &'static [RestPattern],
}

/// What must hold of the slot that is named first.
pub enum Test {
    Same(u8, u8),
    Sole(u8),
    Constant(u8, fn(&Datum) -> bool, fn(&mut Patterns)),
}

pub struct SlotMatcher {
    pub(crate) slot: u8,
    pub(crate) info: &'static MatcherInfo,
}

/// A `..` or a `Rest(..)`.
pub struct RestPattern {
    /// How many of its list's single operands precede it.
    pub after: u8,
    pub span: u8,
    /// It takes all but this many operands, or else each number in turn.
    pub leaves: Option<usize>,
    /// What the rule's own code matches each of them with.
    pub each: Option<&'static Table>,
}

impl MatcherInfo {
    pub const fn of<'a, S, M: Matcher<'a, S>>() -> &'static Self {
        const { &Self { describe: M::describe, cases: M::CASES, operands: M::OPERANDS } }
    }

    #[track_caller]
    const fn of_one_operand(&self) -> &Self {
        assert!(
            self.operands.0 == 1 && self.operands.1 == 1,
            "this matcher is not for exactly one operand; write it as a parameter's type"
        );
        self
    }

    fn depth(&self) -> usize {
        if self.cases.is_empty() {
            return Patterns::of(self.describe).iter().map(Pattern::depth).max().unwrap_or(0);
        }
        self.cases.iter().map(|case| case.depth()).max().unwrap_or(0)
    }
}

impl Part {
    /// How many definitions deep it looks.
    pub(crate) fn depth(self) -> usize {
        match self {
            Self::Matcher(matcher) => matcher.depth(),
            Self::Table(table) => table.depth(),
        }
    }
}

impl Table {
    pub(crate) fn lists(&self) -> impl Iterator<Item = &List> {
        std::iter::once(&self.outermost).chain(self.nested.iter().map(|nested| &nested.operands))
    }

    /// The statement pattern that `slot` must match.
    pub(crate) fn nested_at(&self, slot: u8) -> Option<&Nested> {
        self.nested.iter().find(|nested| nested.definition.slot == slot)
    }

    /// The statement pattern of which `slot` is an operand, unless it is one of the outermost statement.
    pub(crate) fn parent_of(&self, slot: u8) -> Option<&Nested> {
        self.nested.iter().find(|nested| nested.operands.slots().contains(&slot))
    }

    pub(crate) fn list_of(&self, slot: u8) -> &List {
        self.parent_of(slot).map_or(&self.outermost, |parent| &parent.operands)
    }

    /// Whether `slot` is filled. One for an attribute, or for a field of a matcher's value, stays empty.
    pub(crate) fn holds_operand(&self, slot: u8) -> bool {
        self.parent_of(slot).is_none_or(|parent| parent.holds_operand(slot))
    }

    pub(crate) fn sibling(&self) -> Option<&Nested> {
        self.nested.iter().find(|nested| matches!(nested.definition.subject, Subject::Sibling { .. }))
    }

    /// Each slot whose name is repeated, with the first slot of that name.
    pub(crate) fn repeats(&self) -> impl Iterator<Item = (u8, u8)> {
        self.lists().flat_map(|list| list.tests).filter_map(|test| match *test {
            Test::Same(again, first) => Some((again, first)),
            _ => None,
        })
    }

    fn depth(&self) -> usize {
        let mut deepest = self.outermost.depth_of_matchers();
        for nested in self.nested {
            let depth = usize::from(nested.definition.depth);
            deepest = deepest.max(match nested.definition.subject {
                Subject::Matcher(matcher) => depth - 1 + matcher.depth(),
                _ => depth + nested.operands.depth_of_matchers(),
            });
        }
        deepest
    }
}

impl List {
    #[inline]
    pub(crate) fn slots(&self) -> Range<u8> {
        self.first..self.first + self.count
    }

    pub(crate) fn matcher_at(&self, slot: u8) -> Option<&'static MatcherInfo> {
        self.matchers.iter().find(|matcher| matcher.slot == slot).map(|matcher| matcher.info)
    }

    /// The `describe` of the matcher of constants that `slot` must pass.
    pub(crate) fn constant_at(&self, slot: u8) -> Option<fn(&mut Patterns)> {
        self.tests.iter().find_map(|test| match *test {
            Test::Constant(own, _, describe) if own == slot => Some(describe),
            _ => None,
        })
    }

    #[inline]
    fn depth_of_matchers(&self) -> usize {
        let mut deepest = 0;
        for matcher in self.matchers {
            deepest = deepest.max(matcher.info.depth());
        }
        for each in self.rests.iter().filter_map(|rest| rest.each) {
            deepest = deepest.max(each.depth());
        }
        deepest
    }
}

impl Test {
    pub const fn constant<M: ConstantMatcher>(slot: u8) -> Self {
        Self::Constant(slot, M::accepts, M::describe)
    }

    fn slot(&self) -> u8 {
        let (Self::Same(slot, _) | Self::Sole(slot) | Self::Constant(slot, ..)) = *self;
        slot
    }
}

impl SlotMatcher {
    #[track_caller]
    pub const fn new<'a, M: Matcher<'a, ()>>(slot: u8) -> Self {
        Self { slot, info: MatcherInfo::of::<(), M>().of_one_operand() }
    }
}
