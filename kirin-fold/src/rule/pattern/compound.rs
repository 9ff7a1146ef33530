//! The patterns `T(..)` and `T { .. }`, as a table holds them. Their mistakes stop compilation, at the pattern.

use std::borrow::Cow;

use kirin_core::__engine::{Arity, Parts, StatementInfo, flag};

use super::fields::Shape;
use super::{List, MatcherInfo};

pub struct Nested {
    pub definition: Definition,
    pub operands: List,
    /// The field of each slot, unless they go by position.
    pub fields: Option<&'static [FieldPattern]>,
}

/// What must give the operand in `slot`.
pub struct Definition {
    pub(crate) slot: u8,
    /// 1 if that is an operand of the outermost statement.
    pub(crate) depth: u8,
    pub(crate) subject: Subject,
    pub(super) most_operands: usize,
    /// Where to keep the statement, if the rule's code reads it.
    pub(super) span: Option<u8>,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Statement(&'static StatementInfo),
    /// A second root, which is among the users of the operand in the slot `shared`. Its own slot stays empty.
    Sibling {
        info: &'static StatementInfo,
        shared: u8,
    },
    /// The rule's own code runs it, and the slots of its fields stay empty.
    Matcher(&'static MatcherInfo),
}

/// One field of a pattern `T { .. }`.
pub struct FieldPattern {
    name: &'static str,
    /// Its position among a statement's operand fields, if it is one of those that hold a single value.
    pub(crate) operand: Option<usize>,
    /// If the pattern lists keywords, whether a statement has one of them.
    pub(crate) has_keyword: Option<fn(&Parts<'_>) -> bool>,
}

impl Nested {
    /// The position of the operand field that goes to `slot`.
    pub(crate) fn operand_field(&self, slot: u8) -> Option<usize> {
        let position = usize::from(slot - self.operands.first);
        match (self.definition.subject, self.fields) {
            (Subject::Matcher(_), _) => None,
            (_, Some(fields)) => fields[position].operand,
            (_, None) => Some(position),
        }
    }

    pub(crate) fn holds_operand(&self, slot: u8) -> bool {
        self.operand_field(slot).is_some()
    }

    /// What a `matcher!` calls the field in `slot`.
    pub(crate) fn field_name(&self, slot: u8) -> Cow<'static, str> {
        let position = usize::from(slot - self.operands.first);
        match self.fields {
            Some(fields) => fields[position].name.into(),
            None => position.to_string().into(),
        }
    }
}

impl Definition {
    #[track_caller]
    pub const fn new<'a, T: Shape<'a, K>, K>(
        slot: u8,
        depth: u8,
        (least, most): (usize, usize),
        span: Option<u8>,
        may_be_matcher: bool,
    ) -> Self {
        if let Subject::Matcher(matcher) = T::SUBJECT {
            assert!(
                may_be_matcher,
                "the fields of a matcher take only names, `_` and integers; test the rest in the body"
            );
            matcher.of_one_operand();
        } else {
            assert!(most >= T::OPERANDS.0, "this statement has more operands; add `_` for each that the rule ignores");
            assert!(least <= T::OPERANDS.1, "this statement has fewer operands; remove some of its patterns");
        }
        Self { slot, depth, subject: T::SUBJECT, most_operands: most, span }
    }

    #[track_caller]
    pub const fn sharing(self, shared: u8) -> Self {
        let Subject::Statement(info) = self.subject else { panic!("a sibling must be a statement, not a matcher") };
        Self { subject: Subject::Sibling { info, shared }, ..self }
    }

    #[track_caller]
    pub const fn with_integer_at(self, position: usize) -> Self {
        if let Subject::Statement(info) | Subject::Sibling { info, .. } = self.subject {
            check_integer_operand(info, position);
        }
        self
    }
}

impl FieldPattern {
    #[track_caller]
    pub const fn new<'a, T: Shape<'a, K>, K>(
        name: &'static str,
        needs_operand: bool,
        has_keyword: Option<fn(&Parts<'_>) -> bool>,
    ) -> Self {
        let operand = if let Subject::Statement(info) = T::SUBJECT { single_operand(info, name) } else { None };
        assert!(
            operand.is_some() || !needs_operand,
            "this field is not one operand of a statement; give it a name, and test that in the body"
        );
        Self { name, operand, has_keyword }
    }
}

// These run at compile time, where there are neither iterators nor `==` on strings.

const fn single_operand(info: &StatementInfo, name: &str) -> Option<usize> {
    let mut position = 0;
    while position < info.operands.len() {
        let field = &info.operands[position];
        if matches!(field.arity, Arity::One) && are_equal(field.name.as_bytes(), name.as_bytes()) {
            return Some(position);
        }
        position += 1;
    }
    None
}

const fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([first, a @ ..], [second, b @ ..]) => *first == *second && are_equal(a, b),
        _ => a.is_empty() && b.is_empty(),
    }
}

/// Refuses a pattern for integers, if the operand at `position` is sure to be a float.
#[track_caller]
pub(crate) const fn check_integer_operand(info: &StatementInfo, position: usize) {
    if info.flags & flag::FIXED_OPERANDS == 0 || position >= info.operands.len() {
        return;
    }
    let variable = info.operands[position].variable;
    let mut other = 0;
    while other < info.operands.len() {
        let field = &info.operands[other];
        let has_same_type = other == position || matches!((field.variable, variable), (Some(a), Some(b)) if a == b);
        if has_same_type && let Some(constraint) = &field.constraint {
            assert!(
                !constraint.has_only_floats,
                "this matches only integers, and the operand is a float; write `Splat::<Float>(c)`, `Zero` or `One`"
            );
        }
        other += 1;
    }
}
