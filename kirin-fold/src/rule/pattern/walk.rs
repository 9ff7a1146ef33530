//! Matches a table of patterns, by backtracking.
//!
//! The operands of the outermost statement go to their slots and are tested. Each nested pattern in turn then tries every
//! definition of its slot, in both orders if that commutes, and for each goes on with the patterns after it. A pattern
//! writes only its own slots and reads only earlier ones, so going back has nothing to undo. Recursion is as deep as the table
//! is long.

use std::ops::ControlFlow::{self, Continue};

use super::found::Found;
use super::{List, Nested, Part, Table, Test};
use crate::analysis::facts::Seen;
use crate::rule::matcher::Cursor;

/// What gets each match, and the operands that it leaves.
type Then<'a, 't> = &'t mut dyn FnMut(&Found<'a>, &Cursor<'a>) -> ControlFlow<()>;

pub(super) struct Walk<'a, 'w> {
    pub found: &'w mut Found<'a>,
    then: Then<'a, 'w>,
}

/// Which statement a list of patterns is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Outermost,
    Nested,
}

impl<'a> Cursor<'a> {
    /// Calls `then` for each match of `table` on the next operands.
    pub fn run(&self, table: &Table, then: Then<'a, '_>) -> ControlFlow<()> {
        Found::new(self).run(table, self, then)
    }

    /// Calls `then` for each match of each case of a `matcher!`; [`Found::case`] says of which. It is left to `then` to run the
    /// matcher of a typed case.
    pub fn run_cases(&self, cases: &[Part], then: Then<'a, '_>) -> ControlFlow<()> {
        let kinds = self.peek();
        let mut found = Found::new(self);
        for (index, case) in cases.iter().enumerate() {
            match case {
                // A case has one pattern, so its first statement is that of the next operand.
                Part::Table(Table { nested: [first, ..], .. }) if !kinds.has(first.definition.info) => {}
                Part::Table(table) => {
                    found.case = index;
                    found.run(table, self, then)?;
                }
                Part::Matcher(_) => {
                    found.case = index;
                    then(&found, self)?;
                }
            }
        }
        Continue(())
    }
}

impl<'a> Found<'a> {
    /// Like [`Cursor::run`], in this memory.
    #[inline(always)]
    pub(crate) fn run(&mut self, table: &Table, cursor: &Cursor<'a>, then: Then<'a, '_>) -> ControlFlow<()> {
        Walk { found: self, then }.match_list(&table.outermost, Level::Outermost, *cursor, table.nested)
    }
}

impl<'a> Walk<'a, '_> {
    /// Matches `list` on the operands at `cursor`, and then the `later` patterns.
    #[inline(always)]
    fn match_list(&mut self, list: &List, level: Level, mut cursor: Cursor<'a>, later: &[Nested]) -> ControlFlow<()> {
        if cursor.is_unordered || !list.rests.is_empty() {
            return self.match_variadic(list, level, cursor, later);
        }
        let slots = &mut self.found.slots[usize::from(list.first)..][..usize::from(list.count)];
        if !cursor.take_into(slots) {
            return Continue(());
        }
        for test in list.tests {
            if !self.passes(test) {
                return Continue(());
            }
        }
        self.end_list(list, level, cursor, later)
    }

    #[inline(always)]
    pub(super) fn passes(&self, test: &Test) -> bool {
        match *test {
            Test::Same(slot, other) => self.found.id(slot) == self.found.id(other),
            Test::Sole(slot) => !self.found.any(slot).is_shared(),
            Test::Constant(slot, accepts, _) => {
                self.found.any(slot).declared_constant().is_some_and(|constant| accepts(constant.datum()))
            }
        }
    }

    /// Goes on after the operands of `list` have passed their tests.
    #[inline(always)]
    pub(super) fn end_list(
        &mut self,
        list: &List,
        level: Level,
        cursor: Cursor<'a>,
        later: &[Nested],
    ) -> ControlFlow<()> {
        if list.is_closed && !cursor.is_empty() {
            return Continue(());
        }
        if level == Level::Outermost {
            self.found.left = cursor;
        }
        match later {
            [] => (self.then)(self.found, &self.found.left),
            [next, later @ ..] => self.match_nested(next, later),
        }
    }

    /// Tries each definition that `nested` asks for.
    fn match_nested(&mut self, nested: &Nested, later: &[Nested]) -> ControlFlow<()> {
        let wanted = &nested.definition;
        let context = self.found.left.context;
        let value = self.found.any(wanted.slot).unseen();
        context.facts.notice(|| Seen::Opened { value, info: wanted.info, is_declared: true });
        for definition in context.graph.definitions(value) {
            if context.graph.info(definition).is(wanted.info) && context.may_open(value) {
                let written = Cursor::new(context, definition);
                if written.left() <= wanted.most_operands {
                    context.within(definition, || self.match_orders(nested, written, later))?;
                }
            }
        }
        Continue(())
    }

    /// Matches the operands of one definition, in both orders if two commute.
    #[inline(always)]
    fn match_orders(&mut self, nested: &Nested, mut cursor: Cursor<'a>, later: &[Nested]) -> ControlFlow<()> {
        let had_flags = self.found.left.has_flags;
        self.found.left.has_flags |= cursor.has_flags;
        // A loop, so that the list's code is there once.
        loop {
            if let Some(span) = nested.definition.span {
                self.found.set_span(span, &cursor, 0);
            }
            self.match_list(&nested.operands, Level::Nested, cursor, later)?;
            match cursor.next_order(nested.definition.info) {
                Some(swapped) => cursor = swapped,
                None => break,
            }
        }
        self.found.left.has_flags = had_flags;
        Continue(())
    }
}
