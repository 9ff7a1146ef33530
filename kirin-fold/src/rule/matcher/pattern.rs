//! What a rule's matchers need of the operands, as data. The drivers skip rules by it, and the checker builds from it.

use kirin_core::__private::StatementInfo;
use kirin_core::{Constant, Type};

/// Gives constants of a type that a matcher accepts.
pub(crate) type Sampler = fn(&Type) -> Vec<Constant>;

/// What [`Matcher::describe`](super::Matcher::describe) adds to.
#[derive(Default)]
pub struct Patterns(pub(crate) Vec<Pattern>);

#[derive(Clone)]
pub(crate) enum Pattern {
    Any,
    /// Any operand, of which these constants are worth trying.
    Sampled(Sampler),
    /// An operand whose type passes the test.
    Typed(fn(&Type) -> bool),
    /// A constant without poison.
    Constant,
    /// One of these constants.
    Exactly(Sampler),
    ConstantOrPoison,
    Poison,
    /// All the operands, of which one is poison.
    SomePoison,
    /// An operand whose facts matter.
    Known,
    /// The result of a statement of this kind, whose first operands match.
    Def(&'static StatementInfo, Vec<Pattern>),
    Optional(Vec<Pattern>),
    Rest(Vec<Pattern>),
    OneOf(Vec<Pattern>),
}

impl Patterns {
    /// Describes an operand that any of several matchers may take, given the `describe` of each.
    pub fn one_of(&mut self, alternatives: &[fn(&mut Patterns)]) {
        self.0.push(Pattern::OneOf(alternatives.iter().flat_map(|&describe| Self::of(describe)).collect()));
    }

    pub(crate) fn of(describe: fn(&mut Patterns)) -> Vec<Pattern> {
        let mut patterns = Self::default();
        describe(&mut patterns);
        patterns.0
    }
}

impl Pattern {
    /// How many definitions deep it looks.
    pub fn depth(&self) -> usize {
        let deepest = |patterns: &[Pattern]| patterns.iter().map(Self::depth).max().unwrap_or_default();
        match self {
            Self::Def(_, inner) => 1 + deepest(inner),
            Self::Optional(inner) | Self::Rest(inner) | Self::OneOf(inner) => deepest(inner),
            _ => 0,
        }
    }
}
