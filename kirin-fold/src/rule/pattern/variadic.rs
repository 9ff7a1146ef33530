//! Matches a list of patterns that has a `..`, or whose statement has optional operands or takes them in any order.
//!
//! It backtracks over how many operands each `..` takes, and over which operand each other pattern takes. Each operand
//! is tested as soon as it is chosen, and each choice spends one of the rule's orders, which bounds the search.

use std::ops::ControlFlow::{self, Continue};

use super::walk::Walk;
use super::{List, Nested, RestPattern, Table};
use crate::graph::NodeId;
use crate::rule::matcher::Cursor;

/// What is still to be matched.
#[derive(Clone, Copy)]
struct Remaining<'t> {
    list: &'t List,
    is_outermost: bool,
    /// How many of the list's slots are filled.
    taken: u8,
    rests: &'t [RestPattern],
    later: &'t [Nested],
}

impl<'a> Walk<'a, '_> {
    #[inline(never)]
    pub(super) fn match_outermost_by_choice(&mut self, table: &Table, cursor: &Cursor<'a>) -> ControlFlow<()> {
        let list = &table.outermost;
        let remaining = Remaining { list, is_outermost: true, taken: 0, rests: list.rests, later: table.nested };
        self.match_remaining(remaining, *cursor)
    }

    #[inline(never)]
    pub(super) fn match_definition_by_choice(
        &mut self,
        nested: &Nested,
        definition: NodeId,
        later: &[Nested],
    ) -> ControlFlow<()> {
        let written = Cursor::new(self.found.left.context, definition);
        if written.left() > nested.definition.most_operands {
            return Continue(());
        }
        let list = &nested.operands;
        let had_flags = self.found.left.has_flags;
        self.found.left.has_flags |= written.has_flags;
        for cursor in [Some(written), written.swapped()].into_iter().flatten() {
            if let Some(span) = nested.definition.span {
                self.found.set_statement(span, definition, cursor.order);
            }
            self.match_remaining(Remaining { list, is_outermost: false, taken: 0, rests: list.rests, later }, cursor)?;
        }
        self.found.left.has_flags = had_flags;
        Continue(())
    }

    fn match_remaining(&mut self, remaining: Remaining<'_>, mut cursor: Cursor<'a>) -> ControlFlow<()> {
        let Remaining { list, is_outermost, taken, rests, later } = remaining;
        if let [rest, rests @ ..] = rests
            && rest.after == taken
        {
            return self.match_rest(rest, Remaining { rests, ..remaining }, cursor);
        }
        if taken < list.count {
            return cursor.each_order(1, &mut |cursor| self.match_operand(remaining, cursor));
        }
        // In any order, the last `..` gets what the other patterns have left.
        if cursor.is_unordered
            && let Some(last) = list.rests.last()
        {
            self.found.set_span(last.span, &cursor, cursor.left());
            cursor = cursor.skip(cursor.left());
        }
        if list.is_closed && !cursor.is_empty() {
            return Continue(());
        }
        if is_outermost {
            self.found.left = cursor;
        }
        self.proceed(later)
    }

    fn match_operand(&mut self, remaining: Remaining<'_>, mut cursor: Cursor<'a>) -> ControlFlow<()> {
        let Some(id) = cursor.take() else { return Continue(()) };
        let slot = remaining.list.first + remaining.taken;
        self.found.slots[usize::from(slot)] = Some(id);
        for test in remaining.list.tests {
            if test.slot() == slot && !self.found.passes(test) {
                return Continue(());
            }
        }
        self.match_remaining(Remaining { taken: remaining.taken + 1, ..remaining }, cursor)
    }

    /// Takes each number of operands that `rest` may. In any order, it takes none yet.
    fn match_rest(&mut self, rest: &RestPattern, remaining: Remaining<'_>, cursor: Cursor<'a>) -> ControlFlow<()> {
        let most = if cursor.is_unordered { 0 } else { cursor.left().saturating_sub(rest.leaves.unwrap_or(0)) };
        let least = if rest.leaves.is_some() { most } else { 0 };
        for count in least..=most {
            if !cursor.context.may_try_order() {
                break;
            }
            self.found.set_span(rest.span, &cursor, count);
            self.match_remaining(remaining, cursor.skip(count))?;
        }
        Continue(())
    }
}
