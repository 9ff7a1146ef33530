//! What a rule's matchers need of the operands, as data. The drivers skip rules by it, and the checker builds from it.

use kirin_core::__engine::StatementInfo;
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
    /// Any operand, for which the checker also makes up facts. No matcher says this: see [`Pattern::with_facts`].
    Known,
    /// The result of a statement of this kind, whose first operands match.
    Def(&'static StatementInfo, Vec<Pattern>),
    /// No operand, but a second root of this kind.
    Sibling(&'static StatementInfo, Vec<Pattern>),
    Optional(Vec<Pattern>),
    Rest(Vec<Pattern>),
    OneOf(Vec<Pattern>),
    /// An operand that is the same value wherever this name stands.
    Repeated(Name, Box<Pattern>),
}

/// A name of one pattern. Two are the same if one is a clone of the other.
#[derive(Clone, Default)]
pub(crate) struct Name(std::sync::Arc<()>);

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.0, &other.0)
    }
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
            Self::Repeated(_, inner) => inner.depth(),
            _ => 0,
        }
    }

    /// Adds the kinds of the statements that it names.
    pub fn add_kinds(&self, kinds: &mut Vec<&'static StatementInfo>) {
        if let Self::Def(info, _) | Self::Sibling(info, _) = self {
            kinds.push(info);
        }
        match self {
            Self::Def(_, inner)
            | Self::Sibling(_, inner)
            | Self::Optional(inner)
            | Self::Rest(inner)
            | Self::OneOf(inner) => {
                inner.iter().for_each(|pattern| pattern.add_kinds(kinds));
            }
            Self::Repeated(_, inner) => inner.add_kinds(kinds),
            _ => {}
        }
    }

    /// The same, with facts about each operand that may be anything.
    pub fn with_facts(&self) -> Self {
        let all = |patterns: &[Pattern]| patterns.iter().map(Self::with_facts).collect();
        match self {
            Self::Any => Self::Known,
            Self::Def(info, inner) => Self::Def(info, all(inner)),
            Self::Sibling(info, inner) => Self::Sibling(info, all(inner)),
            Self::Optional(inner) => Self::Optional(all(inner)),
            Self::Rest(inner) => Self::Rest(all(inner)),
            Self::OneOf(inner) => Self::OneOf(all(inner)),
            Self::Repeated(name, inner) => Self::Repeated(name.clone(), Box::new(inner.with_facts())),
            other => other.clone(),
        }
    }
}
