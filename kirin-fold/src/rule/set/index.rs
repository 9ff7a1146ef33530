//! Finds the rules that can match at a statement, so that most are passed over without a call.
//!
//! This is a bit-parallel filter. A statement's *profile* has a set of traits for each of its first operands. A rule has a set
//! too, of which the operand must have one. A table gives, for each place and trait, the rules that it satisfies, so the
//! candidates are an AND over the places of an OR over the traits. Several things share a bit, so a rule that cannot match may
//! be tried, but one that can is never left out.

use kirin_core::__engine::{Arity, GroupInternals, StatementInfo, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::__prover::trace;
use kirin_core::{Constant, Group, StmtRef, Type, Value};

use super::rule::RuleId;
use crate::graph::{Graph, kind_bit, value_bit};
use crate::rule::matcher::{Name, Pattern};

/// What one operand is, or what it must be one of, as bits. The rest of the low half stands for the kinds of statement that
/// define it, several to a bit, and the high half for those of them that have a constant operand.
type Traits = u128;
const CONSTANT: Traits = 1;
const POISON: Traits = 2;
const ANYTHING: Traits = 4;

const ZERO: Traits = 1 << 64;
const ONE: Traits = 2 << 64;
const ONES: Traits = 4 << 64;

// Of a whole statement: where one value may stand twice.
/// As two operands.
const SAME_OPERAND: Traits = 8;
/// As an operand, and in the definition of another.
const NESTED: Traits = 16;
/// In the definitions of two operands.
const SHARED_INPUT: Traits = 32;

/// How many operands of a statement are told apart.
const PLACES: usize = 3;

/// The traits of the first operands, then those of the whole statement, which has `POISON` if any operand does.
pub(super) type Profile = [Traits; PLACES + 1];

/// Some of the rules of a [`Chunk`], as bits.
type RuleMask = u64;

/// A list of rules for one kind of statement.
#[derive(Clone, Default)]
pub(crate) struct Candidates(Vec<Chunk>);

#[derive(Clone)]
pub(super) struct Chunk {
    rules: Vec<RuleId>,
    enabled: RuleMask,
    /// By place and trait: the rules for which that trait is enough there.
    accepting: Box<[[RuleMask; Traits::BITS as usize]; PLACES + 1]>,
}

/// A rule that can match, and in which orders of the first two operands.
pub(super) struct Selected {
    pub rule: RuleId,
    pub fits_written: bool,
    pub fits_swapped: bool,
}

/// The positions of the set bits, the lowest first.
fn positions(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let position = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(position)
    })
}

#[inline]
fn each_trait(traits: Traits, mut visit: impl FnMut(usize)) {
    for position in positions(traits as u64) {
        visit(position);
    }
    for position in positions((traits >> 64) as u64) {
        visit(64 + position);
    }
}

impl Candidates {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn chunks(&self) -> &[Chunk] {
        &self.0
    }

    pub(super) fn push(&mut self, rule: RuleId, needs: Profile) {
        if self.0.last().is_none_or(|chunk| chunk.rules.len() == RuleMask::BITS as usize) {
            self.0.push(Chunk { rules: Vec::new(), enabled: 0, accepting: Box::new([[0; _]; _]) });
        }
        let Some(chunk) = self.0.last_mut() else { return };
        let bit = 1 << chunk.rules.len();
        chunk.rules.push(rule);
        chunk.enabled |= bit;
        for (table, traits) in chunk.accepting.iter_mut().zip(needs) {
            each_trait(traits, |at| table[at] |= bit);
        }
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(RuleId) -> bool) {
        for Chunk { rules, enabled, .. } in &mut self.0 {
            *enabled = positions(*enabled).filter(|&at| keeps(rules[at])).fold(0, |all, at| all | 1 << at);
        }
    }
}

impl Chunk {
    #[inline]
    fn accepting(&self, place: usize, traits: Traits) -> RuleMask {
        let mut rules = 0;
        each_trait(traits, |at| rules |= self.accepting[place][at]);
        rules
    }

    /// The rules that `has` suits, in order.
    #[inline]
    pub fn select(&self, has: &Profile, commutes: bool) -> impl Iterator<Item = Selected> {
        let later = (2..=PLACES).fold(self.enabled, |rules, place| rules & self.accepting(place, has[place]));
        let in_order = |first, second| later & self.accepting(0, first) & self.accepting(1, second);
        let written = in_order(has[0], has[1]);
        let swapped = if commutes { in_order(has[1], has[0]) } else { 0 };
        positions(written | swapped).map(move |at| Selected {
            rule: self.rules[at],
            fits_written: written >> at & 1 == 1,
            fits_swapped: swapped >> at & 1 == 1,
        })
    }
}

#[inline]
pub(super) fn profile(graph: Graph<'_>, operands: &[ValueId]) -> Profile {
    let mut profile = [ANYTHING; PLACES + 1];
    let mut masks = [0; PLACES];
    for (index, &operand) in operands.iter().enumerate() {
        let (traits, mask) = operand_traits(graph, Value::from_raw(graph.owner(), operand));
        profile[PLACES] |= traits & POISON;
        if index >= PLACES {
            profile[PLACES] |= SAME_OPERAND | NESTED | SHARED_INPUT;
            continue;
        }
        profile[index] = ANYTHING | traits;
        masks[index] = mask;
        for (&earlier, &below) in operands.iter().zip(&masks).take(index) {
            let is_nested = (below & value_bit(operand)) | (mask & value_bit(earlier)) != 0;
            profile[PLACES] |= flag(earlier == operand, SAME_OPERAND)
                | flag(is_nested, NESTED)
                | flag(below & mask != 0, SHARED_INPUT);
        }
    }
    profile
}

/// Its traits, and the `value_bit` of each operand of its definitions.
#[inline]
fn operand_traits(graph: Graph<'_>, operand: Value) -> (Traits, u64) {
    let (kinds, on_constant, mask) = match graph {
        Graph::Ir(ir) => match ir.defining_stmt(operand) {
            None => (0, 0, 0),
            Some(stmt) if stmt.operands().len() <= PLACES => {
                let kind = kind_bit(stmt.kind());
                let has_constant =
                    stmt.operands().any(|inner| ir.defining_stmt(inner).is_some_and(StmtRef::is_constant));
                let mask = stmt.operands().fold(0, |all, inner| all | value_bit(inner.raw()));
                (kind, if has_constant { kind } else { 0 }, mask)
            }
            // A wide statement is not read, and counts as having anything.
            Some(stmt) => (kind_bit(stmt.kind()), kind_bit(stmt.kind()), u64::MAX),
        },
        Graph::Classes(classes) => {
            let class = &classes.classes[operand.raw().into()];
            (class.kinds, class.kinds_on_constant, class.operands)
        }
    };
    let own = graph.constant(operand).map_or(0, constant_traits);
    (own | Traits::from(kinds) | Traits::from(on_constant) << 64, mask)
}

#[inline]
fn flag(holds: bool, traits: Traits) -> Traits {
    if holds { traits } else { 0 }
}

#[inline]
fn constant_traits(constant: &Constant) -> Traits {
    CONSTANT
        | match constant.datum().as_int().and_then(trace::word_of) {
            Some((width, bits)) => {
                flag(bits == 0, ZERO) | flag(bits == 1, ONE) | flag(bits.count_ones() == width, ONES)
            }
            None => flag(constant.datum().is_poison(), POISON) | ZERO | ONE | ONES,
        }
}

/// The names that `pattern` surely binds, down to the operands of its definition, each with whether it stands that deep.
fn names(pattern: &Pattern, is_deep: bool) -> Vec<(&Name, bool)> {
    match pattern {
        Pattern::Repeated(name, inner) => [vec![(name, is_deep)], names(inner, is_deep)].concat(),
        Pattern::Def(_, inner) if !is_deep => inner.iter().flat_map(|inner| names(inner, true)).collect(),
        _ => Vec::new(),
    }
}

/// If `patterns` need one value twice, the rarest trait that this implies.
fn repeat(patterns: &[Pattern]) -> Option<Traits> {
    let mut earlier = Vec::new();
    let mut needs = Vec::new();
    for own in patterns.iter().map(|pattern| names(pattern, false)) {
        for &(name, is_deep) in &own {
            for &(_, was_deep) in earlier.iter().filter(|&&(other, _)| other == name) {
                needs.push(match (was_deep, is_deep) {
                    (false, false) => SAME_OPERAND,
                    (true, true) => SHARED_INPUT,
                    _ => NESTED,
                });
            }
        }
        earlier.extend(own);
    }
    needs.into_iter().min()
}

/// What `patterns` need of the operands whose positions are certain.
pub(super) fn needs(group: &Group, info: &StatementInfo, patterns: &[Pattern]) -> Profile {
    let fixed = info.operands.iter().take_while(|field| field.arity == Arity::One).count();
    let mut needs = [ANYTHING; PLACES + 1];
    needs[PLACES] = repeat(patterns).unwrap_or(ANYTHING);
    for (index, pattern) in patterns.iter().enumerate().take(fixed.min(PLACES)) {
        match pattern {
            Pattern::SomePoison => needs[PLACES] = POISON,
            Pattern::Optional(_) | Pattern::Rest(_) => break,
            _ => needs[index] = need(group, pattern),
        }
    }
    needs
}

fn need(group: &Group, pattern: &Pattern) -> Traits {
    match pattern {
        Pattern::Constant | Pattern::ConstantOrPoison => CONSTANT,
        Pattern::Exactly(samples) => {
            samples(&Type::int(8)).iter().fold(0, |all, sample| all | constant_traits(sample)) & !CONSTANT
        }
        Pattern::Poison => POISON,
        Pattern::Repeated(_, inner) => need(group, inner),
        Pattern::Def(info, inner) => {
            let needs_constant =
                inner.iter().any(|pattern| need(group, pattern) & !(CONSTANT | POISON | ZERO | ONE | ONES) == 0);
            Traits::from(group.kind_of(info).map_or(0, kind_bit)) << if needs_constant { 64 } else { 0 }
        }
        Pattern::OneOf(alternatives) => alternatives.iter().fold(0, |all, pattern| all | need(group, pattern)),
        _ => ANYTHING,
    }
}
