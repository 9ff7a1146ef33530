//! The second stage of the index: a switch on a keyword attribute of the statement that defines an operand.
//!
//! Many rules may differ only in such a keyword, as `CmpI { predicate: Sgt, .. }` and `CmpI { predicate: Ult, .. }` do.
//! One look at the attribute then tells which of them are left.

use kirin_core::__engine::{
    Attributes, Id, IdRange, Parts, Presence, StatementInfo, ValueId, ValueInternals, ValuesInternals, flag,
};
use kirin_core::{Attr, Value, Values};

use super::index::RuleMask;
use crate::graph::Graph;
use crate::rule::pattern::{Nested, Subject};

/// An attribute of the statement `info`, where that defines the operand at `place`.
#[derive(Clone, Copy)]
struct Key {
    place: usize,
    info: &'static StatementInfo,
    attribute: usize,
}

/// Which values of one attribute a rule's pattern accepts.
pub(super) struct KeywordNeed {
    key: Key,
    cases: Vec<Case>,
}

struct Case {
    /// As it is stored.
    value: Option<Attr>,
    is_accepted: bool,
}

impl KeywordNeed {
    /// Adds those of the pattern at `place`. They are found by trying its tests on each value of each
    /// keyword attribute.
    pub fn list(nested: &Nested, place: usize, needs: &mut Vec<Self>) {
        let (Subject::Statement(info), Some(fields)) = (nested.definition.subject, nested.fields) else { return };
        let Some(usual) = sample_attributes(info) else { return };
        for has_keyword in fields.iter().filter_map(|field| field.has_keyword) {
            for (attribute, field) in info.attributes.iter().enumerate().filter(|(_, field)| field.samples_are_all) {
                let mut cases = Vec::new();
                for value in (field.samples)().into_iter().map(|value| field.stored(value)) {
                    let mut attributes = usual.clone();
                    attributes.set_declared(attribute, value.clone());
                    let values = |count| Values::from_range(0, IdRange::new(ValueId::new(0), count));
                    let parts = Parts::new(info, values(info.operands.len()), values(info.results.len()), &attributes);
                    cases.push(Case { value, is_accepted: has_keyword(&parts) });
                }
                // A test of another attribute gives one answer for all.
                if cases.iter().any(|case| case.is_accepted != cases[0].is_accepted) {
                    needs.push(Self { key: Key { place, info, attribute }, cases });
                }
            }
        }
    }
}

/// Attributes with which the struct of `info` can be read, if it has nothing else but single values.
fn sample_attributes(info: &StatementInfo) -> Option<Attributes> {
    let has_structure = !(info.regions.is_empty() && info.successors.is_empty());
    if has_structure || !info.has(flag::FIXED_OPERANDS) || !info.has(flag::FIXED_RESULTS) {
        return None;
    }
    let mut attributes = Attributes::default();
    for (index, field) in info.attributes.iter().enumerate() {
        if matches!(field.presence, Presence::Required) {
            attributes.set_declared(index, Some((field.samples)().into_iter().next()?));
        }
    }
    Some(attributes)
}

/// For each value of one attribute, the rules that refuse it.
#[derive(Clone)]
pub(super) struct Switch {
    key: Key,
    /// All that refuse some value.
    rules: RuleMask,
    refusing: Vec<(Option<Attr>, RuleMask)>,
}

impl Switch {
    pub fn add(switches: &mut Vec<Self>, KeywordNeed { key, cases }: KeywordNeed, rule: RuleMask) {
        let is_same = |own: &Key| own.place == key.place && own.info.is(key.info) && own.attribute == key.attribute;
        let position = match switches.iter().position(|switch| is_same(&switch.key)) {
            Some(position) => position,
            None => {
                let refusing = cases.iter().map(|case| (case.value.clone(), 0)).collect();
                switches.push(Self { key, rules: 0, refusing });
                switches.len() - 1
            }
        };
        let switch = &mut switches[position];
        switch.rules |= rule;
        for ((_, refusing), case) in switch.refusing.iter_mut().zip(cases) {
            if !case.is_accepted {
                *refusing |= rule;
            }
        }
    }

    /// Those of `rules` that some definition of the operand suits. With `is_swapped`, the first two operands
    /// are exchanged.
    #[inline]
    pub fn filter(&self, rules: RuleMask, graph: Graph<'_>, operands: &[ValueId], is_swapped: bool) -> RuleMask {
        if rules & self.rules == 0 {
            return rules;
        }
        let place = if is_swapped && self.key.place < 2 { self.key.place ^ 1 } else { self.key.place };
        operands.get(place).map_or(rules, |&operand| rules & !self.refused(graph, operand))
    }

    #[inline(never)]
    fn refused(&self, graph: Graph<'_>, operand: ValueId) -> RuleMask {
        let mut refused = self.rules;
        for definition in graph.definitions(Value::from_raw(graph.owner(), operand)) {
            if graph.info(definition).is(self.key.info) {
                let stored = graph.parts(definition).attributes.declared(self.key.attribute);
                let case = self.refusing.iter().find(|(value, _)| value.as_ref() == stored);
                refused &= case.map_or(0, |&(_, refusing)| refusing);
            }
        }
        refused
    }
}
