//! Reads a table of patterns back as a tree, from which the checker and the prover build their cases.

use kirin_core::__engine::{Arity, StatementInfo};

use super::{List, Nested, Part, RestPattern, Subject, Table};
use crate::rule::matcher::{Name, Pattern, Patterns};

struct Reader<'t> {
    table: &'t Table,
    /// The slots whose patterns are being read, since a name may be repeated inside its own pattern.
    open: Vec<u8>,
    /// The repeated names that have been met, each by its first slot.
    names: Vec<(u8, Name)>,
}

impl Patterns {
    pub(crate) fn add_part(&mut self, part: Part) {
        match part {
            Part::Matcher(matcher) => (matcher.describe)(self),
            Part::Table(table) => self.0.extend(read(table)),
        }
    }

    #[doc(hidden)]
    pub fn add_cases(&mut self, cases: &[Part]) {
        let mut alternatives = Self::default();
        for &case in cases {
            alternatives.add_part(case);
        }
        self.0.push(Pattern::OneOf(alternatives.0));
    }
}

fn read(table: &Table) -> Vec<Pattern> {
    let mut reader = Reader { table, open: Vec::new(), names: Vec::new() };
    let mut patterns = reader.list(&table.outermost);
    patterns.extend(table.sibling().and_then(|sibling| reader.compound(sibling)));
    patterns
}

fn read_rest(rest: &RestPattern) -> Pattern {
    match rest.each {
        Some(each) => Pattern::Rest(read(each)),
        None => Pattern::Rest(vec![Pattern::Any]),
    }
}

impl Reader<'_> {
    fn list(&mut self, list: &List) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for taken in 0..=list.count {
            patterns.extend(list.rests.iter().filter(|rest| rest.after == taken).map(read_rest));
            if taken < list.count {
                patterns.push(self.operand(list.first + taken));
            }
        }
        patterns
    }

    fn compound(&mut self, nested: &Nested) -> Option<Pattern> {
        match nested.definition.subject {
            Subject::Statement(info) => Some(Pattern::Def(info, self.operands(nested, info))),
            Subject::Sibling { info, .. } => Some(Pattern::Sibling(info, self.operands(nested, info))),
            Subject::Matcher(matcher) => Patterns::of(matcher.describe).pop(),
        }
    }

    /// The patterns for the operands of the statement `info`, in their order.
    fn operands(&mut self, nested: &Nested, info: &StatementInfo) -> Vec<Pattern> {
        if nested.fields.is_none() {
            return self.list(&nested.operands);
        }
        let mut patterns = Vec::new();
        for (position, field) in info.operands.iter().enumerate() {
            let slot = nested.operands.slots().find(|&slot| nested.operand_field(slot) == Some(position));
            patterns.push(match (slot, field.arity) {
                (Some(slot), _) => self.operand(slot),
                (None, Arity::One) => Pattern::Any,
                (None, Arity::Optional) => Pattern::Optional(vec![Pattern::Any]),
                (None, Arity::Variadic) => Pattern::Rest(vec![Pattern::Any]),
            });
        }
        patterns
    }

    /// All the places of a name get the pattern of the first that has one, since any of them may be built first.
    fn operand(&mut self, slot: u8) -> Pattern {
        let table = self.table;
        let repeats = || table.repeats().filter(|&(again, _)| table.holds_operand(again));
        let first = match repeats().find(|&(again, _)| again == slot) {
            Some((_, first)) => first,
            None => slot,
        };
        if self.open.contains(&first) {
            return Pattern::Any;
        }

        self.open.push(first);
        let mut places = usize::from(table.holds_operand(first));
        let mut pattern = self.own_pattern(first);
        for (again, _) in repeats().filter(|&(_, own)| own == first) {
            places += 1;
            if pattern.is_none() {
                pattern = self.own_pattern(again);
            }
        }
        self.open.pop();

        let pattern = pattern.unwrap_or(Pattern::Any);
        if places > 1 { Pattern::Repeated(self.name(first), Box::new(pattern)) } else { pattern }
    }

    fn own_pattern(&mut self, slot: u8) -> Option<Pattern> {
        let table = self.table;
        if let Some(nested) = table.nested_at(slot) {
            return self.compound(nested);
        }
        let list = table.list_of(slot);
        let describe = match list.matcher_at(slot) {
            Some(matcher) => matcher.describe,
            None => list.constant_at(slot)?,
        };
        Patterns::of(describe).pop()
    }

    fn name(&mut self, first: u8) -> Name {
        if let Some((_, name)) = self.names.iter().find(|(own, _)| *own == first) {
            return name.clone();
        }
        let name = Name::default();
        self.names.push((first, name.clone()));
        name
    }
}
