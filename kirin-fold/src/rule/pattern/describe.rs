//! Reads a table of steps back as a tree, for the index of rules and the checker.

use std::cell::OnceCell;

use super::Step;
use crate::rule::matcher::{Name, Pattern, Patterns};

struct Reader<'a> {
    steps: &'a [Step],
    /// The slots whose patterns are being read, since a name may be repeated inside its own pattern.
    open: Vec<u8>,
    names: [OnceCell<Name>; 24],
}

impl Patterns {
    #[doc(hidden)]
    pub fn add_steps(&mut self, steps: &[Step]) {
        self.0.extend(Reader::new(steps).list(0));
    }
}

impl<'a> Reader<'a> {
    fn new(steps: &'a [Step]) -> Self {
        Self { steps, open: Vec::new(), names: Default::default() }
    }
    fn list(&mut self, start: usize) -> Vec<Pattern> {
        let own = self.steps[start..].iter().take_while(|step| !matches!(step, Step::End { .. }));
        let patterns = own.filter_map(|step| match *step {
            Step::Take(slot) => Some(self.operand(slot)),
            Step::Rest { each: [], .. } => Some(Pattern::Rest(vec![Pattern::Any])),
            Step::Rest { each, .. } => Some(Pattern::Rest(Reader::new(each).list(0))),
            _ => None,
        });
        patterns.collect()
    }

    /// All the places of a name get the pattern of the first that has one, since any of them may be built first.
    fn operand(&mut self, slot: u8) -> Pattern {
        let pairs = self
            .steps
            .iter()
            .filter_map(|step| if let Step::Same(again, first) = *step { Some((again, first)) } else { None });
        let first = pairs.clone().find(|&(again, _)| again == slot).map_or(slot, |(_, first)| first);
        let slots: Vec<u8> =
            [first].into_iter().chain(pairs.filter(|pair| pair.1 == first).map(|pair| pair.0)).collect();
        if self.open.contains(&first) {
            return Pattern::Any;
        }
        self.open.push(first);
        let pattern = slots.iter().find_map(|&slot| self.own(slot)).unwrap_or(Pattern::Any);
        self.open.pop();
        if slots.len() > 1 {
            Pattern::Repeated(self.names[usize::from(first)].get_or_init(Name::default).clone(), Box::new(pattern))
        } else {
            pattern
        }
    }

    fn own(&mut self, wanted: u8) -> Option<Pattern> {
        self.steps.iter().enumerate().find_map(|(index, step)| match *step {
            Step::Constant(slot, _, describe) | Step::Matcher(slot, describe) if slot == wanted => {
                Patterns::of(describe).pop()
            }
            Step::Open { slot, info, .. } if slot == wanted => Some(Pattern::Def(info, self.list(index + 1))),
            _ => None,
        })
    }
}
