//! Matches a table of patterns, by backtracking.
//!
//! The operands of the outermost statement go to their slots and are tested. Each nested pattern in turn then tries
//! every definition of its slot, in both orders if that commutes, and for each goes on with the patterns after it. A
//! pattern writes only its own slots and reads only earlier ones, so going back has no slot to restore. Recursion is as
//! deep as the table is long.
//!
//! Here each pattern has one operand that it can take. Where there is a choice, `variadic.rs` makes it.

use std::ops::ControlFlow::{self, Continue};

use kirin_core::__engine::{Side, StmtRefInternals, ValuesInternals, flag};

use super::found::Found;
use super::{List, Nested, Part, Subject, Table, Test};
use crate::analysis::facts::{Seen, Watch};
use crate::graph::{FixedOperands, Graph, NodeId};
use crate::rule::matcher::{Any, Cursor, Order};

/// What gets each match, and the operands that it leaves.
type Then<'a, 't> = &'t mut dyn FnMut(&Found<'a>, &Cursor<'a>) -> ControlFlow<()>;

pub(super) struct Walk<'a, 'w> {
    pub found: &'w mut Found<'a>,
    then: Then<'a, 'w>,
}

impl<'a> Cursor<'a> {
    /// Calls `then` for each match of `table` on the next operands.
    pub fn run(&self, table: &Table, then: Then<'a, '_>) -> ControlFlow<()> {
        Found::new(self).run(table, self, then)
    }

    /// Calls `then` for each match of each case of a `matcher!`; [`Found::case`] says of which. It is left to `then` to
    /// run the matcher of a typed case.
    pub fn run_cases(&self, cases: &[Part], then: Then<'a, '_>) -> ControlFlow<()> {
        if let Some(watch) = &self.context.facts.watch {
            return self.run_cases_in_proof(watch, cases, then);
        }
        let kinds = self.peek();
        // A case has one pattern, so its first statement is that of the next operand.
        let may_match = |case: &Part| match case {
            Part::Table(Table { nested: [first, ..], .. })
                if let Subject::Statement(info) = first.definition.subject =>
            {
                kinds.has(info)
            }
            _ => true,
        };
        let mut found = Found::new(self);
        for (index, case) in cases.iter().enumerate() {
            if may_match(case) {
                found.case = index;
                found.run_case(*case, self, then)?;
            }
        }
        Continue(())
    }

    /// Skips no case by its first statement, so that the prover notices what each looks for.
    #[cold]
    fn run_cases_in_proof(&self, watch: &Watch, cases: &[Part], then: Then<'a, '_>) -> ControlFlow<()> {
        let mut lookahead = *self;
        let chosen = lookahead.take().and_then(|&id| watch.cases_of(Any::of_id(self.context, id).unseen()));
        let mut found = Found::new(self);
        for (index, case) in cases.iter().enumerate() {
            if chosen.as_ref().is_none_or(|chosen| chosen.contains(&index)) {
                found.case = index;
                found.run_case(*case, self, then)?;
            }
        }
        Continue(())
    }
}

impl<'a> Found<'a> {
    /// Like [`Cursor::run`], in this memory.
    #[inline(always)]
    pub(crate) fn run(&mut self, table: &Table, cursor: &Cursor<'a>, then: Then<'a, '_>) -> ControlFlow<()> {
        let list = &table.outermost;
        if cursor.is_unordered || !list.rests.is_empty() {
            return Walk { found: self, then }.match_outermost_by_choice(table, cursor);
        }
        self.left = *cursor;
        if !self.left.take_into(&mut self.slots[..usize::from(list.count)]) || !self.passes_all(list) {
            return Continue(());
        }
        if list.is_closed && !self.left.is_empty() {
            return Continue(());
        }
        Walk { found: self, then }.proceed(table.nested)
    }

    /// Apart from the loop over cases, most of which fail at once.
    #[inline(never)]
    fn run_case(&mut self, case: Part, cursor: &Cursor<'a>, then: Then<'a, '_>) -> ControlFlow<()> {
        match case {
            Part::Table(table) => self.run(table, cursor, then),
            Part::Matcher(_) => then(self, cursor),
        }
    }

    #[inline(always)]
    fn passes_all(&self, list: &List) -> bool {
        list.tests.iter().all(|test| self.passes(test))
    }

    #[inline(never)]
    pub(super) fn passes(&self, test: &Test) -> bool {
        match *test {
            // What is no operand, the rule's own code compares.
            Test::Same(slot, other) => match (self.slots[usize::from(slot)], self.slots[usize::from(other)]) {
                (Some(a), Some(b)) => a == b,
                _ => true,
            },
            Test::Sole(slot) => !self.any(slot).is_shared(),
            Test::Constant(slot, accepts, _) => {
                self.any(slot).declared_constant().is_some_and(|constant| accepts(constant.datum()))
            }
        }
    }
}

impl Walk<'_, '_> {
    /// Goes on with the `later` patterns, after all before them have matched.
    #[inline(always)]
    pub(super) fn proceed(&mut self, later: &[Nested]) -> ControlFlow<()> {
        match later {
            [] => (self.then)(self.found, &self.found.left),
            [next, later @ ..] => self.match_nested(next, later),
        }
    }

    /// Tries each definition that `nested` asks for.
    fn match_nested(&mut self, nested: &Nested, later: &[Nested]) -> ControlFlow<()> {
        let info = match nested.definition.subject {
            Subject::Statement(info) => info,
            Subject::Sibling { info, shared } => return self.match_sibling(nested, info, shared, later),
            Subject::Matcher(_) => {
                self.found.slots[usize::from(nested.operands.first)..][..usize::from(nested.operands.count)].fill(None);
                return self.proceed(later);
            }
        };
        let context = self.found.left.context;
        let value = self.found.any(nested.definition.slot).unseen();
        context.facts.notice(|| Seen::Opened { value, info, is_declared: true });
        match context.graph {
            Graph::Ir(ir) => {
                if let Some(stmt) = ir.defining_stmt(value)
                    && stmt.info().is(info)
                    && context.may_open(value)
                {
                    return self.match_definition(nested, NodeId::of(stmt.id()), later);
                }
            }
            Graph::Classes(classes) => {
                for node in classes.definitions(value) {
                    if classes.nodes[node].info.is(info) {
                        context.answers.trail.with(node, || self.match_definition(nested, node, later))?;
                    }
                }
            }
        }
        Continue(())
    }

    /// Matches the operands of one definition, in both orders if two commute.
    #[inline(never)]
    pub(super) fn match_definition(
        &mut self,
        nested: &Nested,
        definition: NodeId,
        later: &[Nested],
    ) -> ControlFlow<()> {
        if nested.fields.is_some() {
            return self.match_definition_by_name(nested, definition, later);
        }
        let list = &nested.operands;
        let context = self.found.left.context;
        let fixed = if list.rests.is_empty() { context.graph.fixed_operands(definition) } else { None };
        let Some(FixedOperands { ids, has_flags }) = fixed else {
            return self.match_definition_by_choice(nested, definition, later);
        };
        if ids.len() != usize::from(list.count) {
            return Continue(());
        }
        let first = usize::from(list.first);
        self.found.fill(first, ids);

        let had_flags = self.found.left.has_flags;
        self.found.left.has_flags |= has_flags;
        self.match_order(nested, definition, Order::WRITTEN, later)?;
        if let Subject::Statement(info) | Subject::Sibling { info, .. } = nested.definition.subject
            && info.has(flag::COMMUTATIVE)
            && context.has_second_order(ids)
        {
            self.found.slots.swap(first, first + 1);
            self.match_order(nested, definition, Order::SWAPPED, later)?;
        }
        self.found.left.has_flags = had_flags;
        Continue(())
    }

    /// The same for a pattern `S { .. }`, of whose slots only those for single operands are filled.
    #[inline(never)]
    fn match_definition_by_name(&mut self, nested: &Nested, definition: NodeId, later: &[Nested]) -> ControlFlow<()> {
        let context = self.found.left.context;
        let parts = context.graph.parts(definition);
        let written = Cursor::new(context, definition);
        let had_flags = self.found.left.has_flags;
        self.found.left.has_flags |= written.has_flags;
        for cursor in [Some(written), written.swapped()].into_iter().flatten() {
            for slot in nested.operands.slots() {
                let field = nested.operand_field(slot).map(|field| cursor.order.index(field as u32));
                self.found.slots[usize::from(slot)] =
                    field.and_then(|field| parts.field(Side::Operands, field).ids().first());
            }
            let passes = |test: &Test| !nested.holds_operand(test.slot()) || self.found.passes(test);
            if nested.operands.tests.iter().all(passes) {
                if let Some(span) = nested.definition.span {
                    self.found.set_statement(span, definition, cursor.order);
                }
                self.proceed(later)?;
            }
        }
        self.found.left.has_flags = had_flags;
        Continue(())
    }

    /// Goes on from the operands of `definition`, which are in their slots.
    #[inline(always)]
    fn match_order(&mut self, nested: &Nested, definition: NodeId, order: Order, later: &[Nested]) -> ControlFlow<()> {
        if !self.found.passes_all(&nested.operands) {
            return Continue(());
        }
        if let Some(span) = nested.definition.span {
            self.found.set_statement(span, definition, order);
        }
        self.proceed(later)
    }
}
