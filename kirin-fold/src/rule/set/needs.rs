//! Works out from a rule's patterns what a statement's profile must have for the rule to match.
//!
//! Each need is a necessary condition, and follows from what the matching itself does. Whatever cannot be told from the
//! tables needs nothing.

use kirin_core::__engine::{Arity, GroupInternals, StatementInfo};
use kirin_core::{Group, Type};

use super::keywords::KeywordNeed;
use super::profile::{
    ALWAYS, ANY_POISON, ANYTHING, CONSTANT, OF_CONSTANTS, PLACES, POISON, Relations, Traits, constant_traits,
    defined_by, nested, same, shared,
};
use crate::rule::folder::AnyRule;
use crate::rule::matcher::{Pattern, Patterns};
use crate::rule::pattern::{MatcherInfo, Part, Subject, Table};

/// A rule can match only where the profile has a bit of each of these.
pub(super) struct Needs {
    pub operands: [Traits; PLACES],
    pub written: Relations,
    /// The same relations, if the first two operands are exchanged; none if that order can give nothing new.
    pub swapped: Relations,
    pub keywords: Vec<KeywordNeed>,
}

/// Where a name may stand in the operand of the outermost statement that is in `slot`.
#[derive(Clone, Copy)]
struct Reach {
    slot: u8,
    /// It may be that operand.
    is_operand: bool,
    /// It may be an operand of that operand's definition.
    is_input: bool,
}

/// How many of the first operands of `info` always stand in the same place.
fn fixed_places(info: &StatementInfo) -> usize {
    info.operands.iter().take(PLACES).take_while(|field| field.arity == Arity::One).count()
}

impl Needs {
    const NOTHING: Self = Self { operands: [ANYTHING; PLACES], written: ALWAYS, swapped: ALWAYS, keywords: Vec::new() };

    /// Those of folding by the meaning.
    pub fn of_meaning(info: &StatementInfo) -> Self {
        let mut needs = Self::NOTHING;
        needs.operands[..fixed_places(info)].fill(CONSTANT);
        needs.swapped = 0;
        needs
    }

    /// Those of a fold with these parameters.
    pub fn of_fold(group: &Group, info: &StatementInfo, fold: &'static dyn AnyRule) -> Self {
        let mut needs = Self::NOTHING;
        if !fold.sees_operands() {
            needs.swapped = 0;
        }
        // The places that the next operands are sure to have.
        let mut places = 0..fixed_places(info);
        for part in fold.parts() {
            match part {
                Part::Matcher(matcher) if !matcher.cases.is_empty() => {
                    if let Some(place) = places.next() {
                        needs.operands[place] = of_matcher(group, matcher);
                    }
                }
                Part::Matcher(matcher) => {
                    for pattern in Patterns::of(matcher.describe) {
                        if let Pattern::SomePoison = pattern {
                            needs.require(ANY_POISON, ANY_POISON);
                        } else if let Pattern::Optional(_) | Pattern::Rest(_) = pattern {
                            places = 0..0;
                        } else if let Some(place) = places.next() {
                            needs.operands[place] = of_pattern(group, &pattern);
                        }
                    }
                    if matcher.operands.0 != matcher.operands.1 {
                        places = 0..0;
                    }
                }
                Part::Table(table) => {
                    let list = &table.outermost;
                    let leading = list.rests.first().map_or(list.count, |rest| rest.after);
                    let mut place_of_slot = [None; PLACES];
                    for (slot, place) in (0..leading).zip(&mut places) {
                        needs.operands[place] = of_slot(group, table, slot);
                        place_of_slot[usize::from(slot)] = Some(place);
                        if let Some(nested) = table.nested_at(slot) {
                            KeywordNeed::list(nested, place, &mut needs.keywords);
                        }
                    }
                    needs.require_repeats(table, &place_of_slot);
                    if !list.rests.is_empty() {
                        places = 0..0;
                    }
                }
            }
        }
        needs
    }

    /// Keeps the rarer of this need and the one so far.
    fn require(&mut self, written: Relations, swapped: Relations) {
        if written < self.written {
            self.written = written;
            self.swapped = swapped;
        }
    }

    /// Adds what follows from a name that stands in two operands.
    fn require_repeats(&mut self, table: &Table, place_of_slot: &[Option<usize>]) {
        for (a, b) in table.repeats() {
            let (Some(a), Some(b)) = (reach(table, a), reach(table, b)) else { continue };
            if a.slot == b.slot {
                continue;
            }
            let place = |reach: Reach| place_of_slot.get(usize::from(reach.slot)).copied().flatten();
            if let (Some(i), Some(j)) = (place(a), place(b)) {
                let swap = |place: usize| if place < 2 { place ^ 1 } else { place };
                self.require(relations(a, i, b, j), relations(a, swap(i), b, swap(j)));
            } else {
                let pairs = [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)];
                let anywhere = pairs.into_iter().fold(0, |all, (i, j)| all | relations(a, i, b, j));
                self.require(anywhere, anywhere);
            }
        }
    }
}

/// How the operands at the places `i` and `j` may be related, if `a` in the one is `b` in the other.
fn relations(a: Reach, i: usize, b: Reach, j: usize) -> Relations {
    let mut relations = 0;
    if a.is_operand && b.is_operand {
        relations |= same(i, j);
    }
    if a.is_operand && b.is_input {
        relations |= nested(i, j);
    }
    if a.is_input && b.is_operand {
        relations |= nested(j, i);
    }
    if a.is_input && b.is_input {
        relations |= shared(i, j);
    }
    relations
}

/// `None` if what `slot` stands for may lie deeper than a profile sees, or need not be an operand at all.
fn reach(table: &Table, slot: u8) -> Option<Reach> {
    let Some(parent) = table.parent_of(slot) else { return Some(Reach { slot, is_operand: true, is_input: false }) };
    // Where it stands in the operand that its parent matches.
    let inner = match parent.definition.subject {
        Subject::Statement(_) if parent.holds_operand(slot) => Reach { slot, is_operand: false, is_input: true },
        Subject::Matcher(matcher) => reach_of_field(matcher, &parent.field_name(slot))?,
        _ => return None,
    };
    let outer = reach(table, parent.definition.slot)?;
    if outer.is_input && inner.is_input {
        return None;
    }
    let is_operand = outer.is_operand && inner.is_operand;
    let is_input = (outer.is_operand && inner.is_input) || (outer.is_input && inner.is_operand);
    Some(Reach { slot: outer.slot, is_operand, is_input })
}

/// Where a field of a matcher's value stands, in any of its cases.
fn reach_of_field(matcher: &MatcherInfo, field: &str) -> Option<Reach> {
    let mut all: Option<Reach> = None;
    for case in matcher.cases {
        let Part::Table(case) = case else { return None };
        let &(_, slot) = case.fields.iter().find(|(name, _)| *name == field)?;
        let in_case = reach(case, slot)?;
        let all = all.get_or_insert(in_case);
        all.is_operand |= in_case.is_operand;
        all.is_input |= in_case.is_input;
    }
    all
}

fn of_slot(group: &Group, table: &Table, slot: u8) -> Traits {
    if let Some(nested) = table.nested_at(slot) {
        let operands = nested.operands.slots().filter(|&inner| nested.holds_operand(inner));
        return match nested.definition.subject {
            Subject::Statement(info) => of_definition(group, info, operands.map(|inner| of_slot(group, table, inner))),
            Subject::Matcher(matcher) => of_matcher(group, matcher),
            Subject::Sibling { .. } => ANYTHING,
        };
    }
    let list = table.list_of(slot);
    if let Some(matcher) = list.matcher_at(slot) {
        of_matcher(group, matcher)
    } else if let Some(describe) = list.constant_at(slot) {
        of_description(group, describe)
    } else {
        ANYTHING
    }
}

/// Those of a matcher of one operand.
fn of_matcher(group: &Group, matcher: &MatcherInfo) -> Traits {
    if matcher.cases.is_empty() {
        return of_description(group, matcher.describe);
    }
    let mut traits = 0;
    for case in matcher.cases {
        traits |= match case {
            Part::Matcher(matcher) => of_matcher(group, matcher),
            Part::Table(table) => of_slot(group, table, 0),
        };
    }
    traits
}

fn of_description(group: &Group, describe: fn(&mut Patterns)) -> Traits {
    match Patterns::of(describe).as_slice() {
        [pattern] => of_pattern(group, pattern),
        _ => ANYTHING,
    }
}

fn of_pattern(group: &Group, pattern: &Pattern) -> Traits {
    match pattern {
        Pattern::Constant | Pattern::ConstantOrPoison => CONSTANT,
        Pattern::Exactly(samples) => {
            samples(&Type::int(8)).iter().fold(0, |all, sample| all | constant_traits(sample)) & !CONSTANT
        }
        Pattern::Poison => POISON,
        Pattern::Repeated(_, inner) => of_pattern(group, inner),
        Pattern::Def(info, inner) => of_definition(group, info, inner.iter().map(|inner| of_pattern(group, inner))),
        Pattern::OneOf(alternatives) => alternatives.iter().fold(0, |all, pattern| all | of_pattern(group, pattern)),
        _ => ANYTHING,
    }
}

/// Those of a result of the statement `info`, given what its `operands` need.
fn of_definition(group: &Group, info: &StatementInfo, mut operands: impl Iterator<Item = Traits>) -> Traits {
    let Some(kind) = group.kind_of(info) else { return 0 };
    let has_constant = operands.any(|traits| traits & !OF_CONSTANTS == 0);
    defined_by(kind, has_constant)
}
