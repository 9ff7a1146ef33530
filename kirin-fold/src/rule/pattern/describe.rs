//! Reads a table of patterns back as a tree, from which the checker and the prover build their cases.

use super::{List, Part, RestPattern, Table};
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
    Reader { table, open: Vec::new(), names: Vec::new() }.list(&table.outermost)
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

    /// All the places of a name get the pattern of the first that has one, since any of them may be built first.
    fn operand(&mut self, slot: u8) -> Pattern {
        let table = self.table;
        let first = match table.repeats().find(|&(again, _)| again == slot) {
            Some((_, first)) => first,
            None => slot,
        };
        if self.open.contains(&first) {
            return Pattern::Any;
        }

        self.open.push(first);
        let mut pattern = self.own_pattern(first);
        let mut is_repeated = false;
        for (again, _) in table.repeats().filter(|&(_, own)| own == first) {
            is_repeated = true;
            if pattern.is_none() {
                pattern = self.own_pattern(again);
            }
        }
        self.open.pop();

        let pattern = pattern.unwrap_or(Pattern::Any);
        if is_repeated { Pattern::Repeated(self.name(first), Box::new(pattern)) } else { pattern }
    }

    fn own_pattern(&mut self, slot: u8) -> Option<Pattern> {
        let table = self.table;
        if let Some(nested) = table.nested_at(slot) {
            return Some(Pattern::Def(nested.definition.info, self.list(&nested.operands)));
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
