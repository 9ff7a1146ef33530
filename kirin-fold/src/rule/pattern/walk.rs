//! Runs the steps of a pattern, and backtracks over definitions and orders.

use std::ops::ControlFlow::{self, Continue};

use super::Step;
use super::found::{Found, Span};
use crate::rule::matcher::Cursor;

type Then<'a, 't> = &'t mut dyn FnMut(&Found<'a>, &Cursor<'a>) -> ControlFlow<()>;

struct Walk<'a, 't> {
    found: Found<'a>,
    then: Then<'a, 't>,
}

impl<'a> Cursor<'a> {
    /// Calls `then` for each match of `steps` on the next operands.
    pub fn run(&self, steps: &[Step], then: Then<'a, '_>) -> ControlFlow<()> {
        Walk { found: Found::new(self.context), then }.walk(steps, *self, None)
    }
}

impl<'a> Walk<'a, '_> {
    fn set_span(&mut self, span: u8, cursor: &Cursor<'a>, count: usize) {
        let places = (cursor.position, cursor.position + count as u32);
        self.found.spans[usize::from(span)] = Span { definition: Some(cursor.definition), order: cursor.order, places };
    }

    /// `outermost` is where the first list of steps left its cursor. Recursion is as deep as the pattern is long.
    fn walk(&mut self, mut steps: &[Step], mut cursor: Cursor<'a>, outermost: Option<&Cursor<'a>>) -> ControlFlow<()> {
        while let [step, later @ ..] = steps {
            let holds = match *step {
                Step::Take(slot) if cursor.is_unordered => {
                    return self.pick(slot, later, cursor, outermost);
                }
                Step::Take(slot) => {
                    self.found.slots[usize::from(slot)] = cursor.take();
                    self.found.slots[usize::from(slot)].is_some()
                }
                Step::Same(slot, other) => self.found.slots[usize::from(slot)] == self.found.slots[usize::from(other)],
                Step::Sole(slot) => !self.found.any(slot).is_shared(),
                Step::Constant(slot, accepts, _) => {
                    self.found.any(slot).declared_constant().is_some_and(|constant| accepts(constant.datum()))
                }
                Step::Matcher(..) => true,
                Step::Rest { span, leaves, .. } => return self.split(span, leaves, later, cursor, outermost),
                Step::End { is_closed, rest } => {
                    if let Some(span) = rest.filter(|_| cursor.is_unordered) {
                        self.set_span(span, &cursor, cursor.left());
                        cursor = cursor.skip(cursor.left());
                    }
                    !is_closed || cursor.is_empty()
                }
                Step::Open { slot, info, most, span } => {
                    let outermost = outermost.unwrap_or(&cursor);
                    return cursor.each_definition(self.found.any(slot), info, most, |inner| {
                        span.into_iter().for_each(|span| self.set_span(span, &inner, 0));
                        self.walk(later, inner, Some(outermost))
                    });
                }
            };
            if !holds {
                return Continue(());
            }
            steps = later;
        }
        (self.then)(&self.found, &outermost.map_or(cursor, |outermost| outermost.with_flags_of(&cursor)))
    }

    /// Takes each of the operands that are left, in turn.
    #[inline(never)]
    fn pick(
        &mut self,
        slot: u8,
        later: &[Step],
        cursor: Cursor<'a>,
        outermost: Option<&Cursor<'a>>,
    ) -> ControlFlow<()> {
        cursor.each_order(1, &mut |mut cursor| {
            let Some(id) = cursor.take() else { return Continue(()) };
            self.found.slots[usize::from(slot)] = Some(id);
            self.walk(later, cursor, outermost)
        })
    }

    /// Takes each number of operands that a `Rest` may. In any order, it takes none yet: the last gets what the others leave.
    #[inline(never)]
    fn split(
        &mut self,
        span: u8,
        leaves: Option<usize>,
        later: &[Step],
        cursor: Cursor<'a>,
        outermost: Option<&Cursor<'a>>,
    ) -> ControlFlow<()> {
        let most = if cursor.is_unordered { 0 } else { cursor.left().saturating_sub(leaves.unwrap_or(0)) };
        (if leaves.is_some() { most } else { 0 }..=most).take_while(|_| cursor.context.may_try_order()).try_for_each(
            |count| {
                self.set_span(span, &cursor, count);
                self.walk(later, cursor.skip(count), outermost)
            },
        )
    }
}
