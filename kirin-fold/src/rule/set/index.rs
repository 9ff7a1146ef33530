//! Finds the rules that can match at a statement, so that most are passed over without a call.
//!
//! This is a bit-parallel filter. A statement's [`Profile`] has a set of traits for each of its first operands, and a
//! set of relations among them. A rule's [`Needs`] are such sets too, and it can match only if each meets the
//! statement's. Tables give, for each trait and relation, the rules that it satisfies, so the candidates are an AND
//! over the sets of an OR over their members. A rule that cannot match may be tried, but one that can is never
//! left out.

use std::sync::OnceLock;

use super::keywords::Switch;
use super::needs::Needs;
use super::profile::{ALWAYS, ANYTHING, PLACES, Profile, Relations, Traits};
use super::rule::RuleId;
use crate::rule::matcher::Cursor;

/// Some of the rules of a [`Chunk`], as bits.
pub(super) type RuleMask = u64;

/// A list of rules for one kind of statement.
#[derive(Clone, Default)]
pub(crate) struct Candidates {
    rules: Vec<RuleId>,
    /// Built at the first use, since a program has few of a group's kinds.
    chunks: OnceLock<Vec<Chunk>>,
}

/// The index of as many rules as a mask has bits.
#[derive(Clone)]
pub(super) struct Chunk {
    pub rules: Vec<RuleId>,
    /// By trait and place: the rules for which that trait is enough there.
    by_trait: [[RuleMask; PLACES]; Traits::BITS as usize],
    /// By relation: the rules for which that is enough.
    by_relation: [Selection; Relations::BITS as usize],
    switches: Vec<Switch>,
    /// The rules that some switch may refuse.
    with_keywords: RuleMask,
}

/// The rules to try in each order of the first two operands.
#[derive(Clone, Copy, Default)]
pub(super) struct Selection {
    pub written: RuleMask,
    pub swapped: RuleMask,
}

/// The positions of the set bits, the lowest first.
#[inline]
pub(super) fn positions(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let position = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(position)
    })
}

#[inline(always)]
fn each_trait(traits: Traits, mut visit: impl FnMut(usize)) {
    for position in positions(traits as u64) {
        visit(position);
    }
    for position in positions((traits >> 64) as u64) {
        visit(64 + position);
    }
}

impl Candidates {
    pub fn len(&self) -> usize {
        self.rules.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub(super) fn push(&mut self, rule: RuleId) {
        debug_assert!(self.chunks.get().is_none(), "rules are listed before any is tried");
        self.rules.push(rule);
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(RuleId) -> bool) {
        self.rules.retain(|&rule| keeps(rule));
        self.chunks.take();
    }

    #[inline]
    pub(super) fn chunks(&self, needs: impl Fn(RuleId) -> Needs) -> &[Chunk] {
        self.chunks
            .get_or_init(|| self.rules.chunks(RuleMask::BITS as usize).map(|rules| Chunk::new(rules, &needs)).collect())
    }
}

impl Chunk {
    fn new(rules: &[RuleId], needs: &dyn Fn(RuleId) -> Needs) -> Self {
        let mut chunk = Self {
            rules: rules.to_vec(),
            by_trait: [[0; _]; _],
            by_relation: Default::default(),
            switches: Vec::new(),
            with_keywords: 0,
        };
        for (position, &rule) in rules.iter().enumerate() {
            let needs = needs(rule);
            let bit = 1 << position;
            for (place, traits) in needs.operands.into_iter().enumerate() {
                each_trait(traits, |at| chunk.by_trait[at][place] |= bit);
            }
            for at in positions(needs.written.into()) {
                chunk.by_relation[at].written |= bit;
            }
            for at in positions(needs.swapped.into()) {
                chunk.by_relation[at].swapped |= bit;
            }
            for need in needs.keywords {
                Switch::add(&mut chunk.switches, need, bit);
                chunk.with_keywords |= bit;
            }
        }
        chunk
    }

    /// For each place, the rules that would take an operand with these traits there.
    #[inline(always)]
    fn accepting(&self, traits: Traits) -> [RuleMask; PLACES] {
        let mut rules = self.by_trait[ANYTHING.trailing_zeros() as usize];
        each_trait(traits, |at| {
            for (all, more) in rules.iter_mut().zip(self.by_trait[at]) {
                *all |= more;
            }
        });
        rules
    }

    /// Takes from `selection` the rules that want another keyword in the definition of one of the `operands`.
    #[inline(always)]
    pub fn narrow(&self, selection: Selection, operands: &Cursor<'_>) -> Selection {
        if (selection.written | selection.swapped) & self.with_keywords == 0 {
            return selection;
        }
        self.narrow_by_switches(selection, operands)
    }

    #[cold]
    #[inline(never)]
    fn narrow_by_switches(&self, mut selection: Selection, operands: &Cursor<'_>) -> Selection {
        let graph = operands.context.graph;
        for switch in &self.switches {
            selection.written = switch.filter(selection.written, graph, operands.ids, false);
            selection.swapped = switch.filter(selection.swapped, graph, operands.ids, true);
        }
        selection
    }

    #[inline(always)]
    pub fn select(&self, profile: &Profile) -> Selection {
        let mut related = self.by_relation[ALWAYS.trailing_zeros() as usize];
        for at in positions(profile.relations.into()) {
            related.written |= self.by_relation[at].written;
            related.swapped |= self.by_relation[at].swapped;
        }
        let first = self.accepting(profile.operands[0]);
        let second = self.accepting(profile.operands[1]);
        let third = self.accepting(profile.operands[2]);
        Selection {
            written: related.written & first[0] & second[1] & third[2],
            swapped: related.swapped & second[0] & first[1] & third[2],
        }
    }
}
