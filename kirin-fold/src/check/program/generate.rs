//! Generates statements around one of the rule's kind.
//!
//! Each is inserted before an *anchor*, a statement that is there already. Its operands are mostly values in scope, so
//! that neighbours share some and not others; the rest are constants, new arguments of the function, and results of
//! new statements.

use kirin_core::{Constant, Datum, Draft, FloatFormat, Int, Ir, Position, Stmt, Type, Value};

use super::entry_of;
use super::neighbours::{Kind, Neighbours};
use crate::check::Checker;
use crate::check::choices::Random;
use crate::check::dialect::{Observe, emit_constant};
use crate::check::signature::{Search, Signature, Wish};

/// How many signatures are tried for a statement that must suit a neighbour.
const TRIALS: usize = 16;
/// How many statements one program gets, beside constants and terminators.
const FUEL: usize = 10;

/// Whether `ty` is of numbers, or of vectors or tensors of numbers other than indices.
fn has_numbers(ty: &Type) -> bool {
    ty.element().storage().bit_width().is_some() || ty.is_index()
}

pub(super) struct Generator<'a> {
    pub checker: &'a Checker,
    /// The function.
    pub ir: &'a mut Ir,
    pub search: &'a mut Search,
    pub random: &'a mut Random,
    pub neighbours: &'a Neighbours,
    fuel: usize,
}

impl<'a> Generator<'a> {
    pub fn new(
        checker: &'a Checker,
        ir: &'a mut Ir,
        search: &'a mut Search,
        random: &'a mut Random,
        neighbours: &'a Neighbours,
    ) -> Self {
        let mut types = Vec::new();
        for value in ir.own_stmts().flat_map(|stmt| stmt.operands()) {
            if !types.contains(ir.ty(value)) {
                types.push(ir.ty(value).clone());
            }
        }
        if types.is_empty() {
            // With few types, statements fit together often.
            let usual = [
                Type::int(8),
                Type::int(8),
                Type::int(32),
                Type::int(64),
                Type::INDEX,
                Type::I1,
                FloatFormat::F32.into(),
            ];
            let tried: Vec<&Type> = usual.iter().filter(|ty| checker.samples.types.contains(ty)).collect();
            types.extend(random.pick(&tried).map(|&ty| ty.clone()));
        }
        search.start_scene(types);
        Self { checker, ir, search, random, neighbours, fuel: FUEL }
    }

    /// Fills a function that only returns.
    pub fn function(&mut self) -> Option<()> {
        let entry = entry_of(self.ir)?;
        let exit = self.ir.last_stmt(entry)?.id();
        let root = self.neighbours.root;
        if !root.successors.is_empty() {
            return self.branches(exit);
        }
        let count = self.random.below(4);
        let last = self.sequence(exit, count);
        // A statement that needs a certain parent comes with that.
        let kind = match self.random.pick(root.parents) {
            Some(parent) => parent(),
            None => root,
        };
        let made = self.root_statement(exit, kind, last)?;
        let count = self.random.below(5).saturating_sub(1);
        let result = self.ir.stmt(made).results().next();
        self.sequence_on(exit, count, result);
        self.observe_unused(exit);
        Some(())
    }

    /// A statement that mostly takes `last`, and otherwise has any signature.
    fn root_statement(&mut self, anchor: Stmt, kind: Kind, last: Option<Value>) -> Option<Stmt> {
        if last.is_some()
            && !self.random.one_in(4)
            && let Some(stmt) = self.statement_on(anchor, kind, last, 2 * TRIALS)
        {
            return Some(stmt);
        }
        let signature = self.search.find_or_recall(kind)?;
        self.statement(anchor, &signature, None)
    }

    /// The kind of one more statement, unless the program has enough.
    fn next_kind(&mut self) -> Option<Kind> {
        let kind = self.neighbours.pick(self.random);
        if self.fuel > 0 { kind } else { None }
    }

    /// Inserts up to `count` statements, of which each often takes a result of the one before. Gives the last
    /// such result.
    pub fn sequence(&mut self, anchor: Stmt, count: usize) -> Option<Value> {
        self.sequence_on(anchor, count, None)
    }

    fn sequence_on(&mut self, anchor: Stmt, count: usize, mut last: Option<Value>) -> Option<Value> {
        for _ in 0..count {
            if self.random.one_in(8) {
                self.observe_any(anchor);
                continue;
            }
            for _ in 0..3 {
                let operand = if last.is_some() && self.random.one_in(2) { last } else { None };
                let Some(kind) = self.next_kind() else { continue };
                if let Some(stmt) = self.statement_on(anchor, kind, operand, TRIALS) {
                    last = self.ir.stmt(stmt).results().next().or(last);
                    break;
                }
            }
        }
        last
    }

    /// A statement that takes `operand`, if that is given.
    fn statement_on(&mut self, anchor: Stmt, kind: Kind, operand: Option<Value>, trials: usize) -> Option<Stmt> {
        let wish = Wish { takes: operand.map(|operand| self.ir.ty(operand).clone()), ..Wish::default() };
        // Many rules are about a statement that undoes another, and so gives the type that the other took.
        let origin = operand.and_then(|operand| self.ir.defining_stmt(operand)?.operands().next());
        if let Some(origin) = origin
            && kind.is(self.neighbours.root)
            && self.random.one_in(2)
        {
            let round_trip = Wish { gives: Some(self.ir.ty(origin).clone()), ..wish.clone() };
            if let Some(signature) = self.search.find(kind, &round_trip, trials) {
                return self.statement(anchor, &signature, operand);
            }
        }
        let signature = self.search.find(kind, &wish, trials)?;
        self.statement(anchor, &signature, operand)
    }

    /// A statement with this signature, if it is valid. Some operand is `given`, if that has the type of one.
    fn statement(&mut self, anchor: Stmt, signature: &Signature, given: Option<Value>) -> Option<Stmt> {
        self.fuel = self.fuel.saturating_sub(1);
        let draft = self.draft(anchor, signature, given)?;
        if !signature.contents.info.regions.is_empty() {
            return self.with_regions(anchor, draft, signature.contents.info);
        }
        let stmt = self.ir.insert(Position::Before(anchor), draft).ok()?;
        self.keep_if_valid(stmt)
    }

    pub fn keep_if_valid(&mut self, stmt: Stmt) -> Option<Stmt> {
        if self.ir.stmt(stmt).verify_type().is_ok() {
            return Some(stmt);
        }
        self.ir.delete(stmt).ok()?;
        None
    }

    /// The statement of `signature` with operands.
    pub fn draft(&mut self, anchor: Stmt, signature: &Signature, given: Option<Value>) -> Option<Draft> {
        let fits = |&index: &usize| given.is_some_and(|given| *self.ir.ty(given) == signature.operands[index]);
        let places: Vec<usize> = (0..signature.operands.len()).filter(fits).collect();
        let place = self.random.pick(&places).copied();
        let mut operands = Vec::new();
        for (index, ty) in signature.operands.iter().enumerate() {
            let operand = if place == Some(index) { given } else { self.operand(anchor, ty) };
            operands.push(operand?);
        }
        Some(signature.draft(operands))
    }

    /// The values that are sure to be in scope at `anchor`, the nearest first.
    pub fn in_scope(&self, anchor: Stmt) -> Vec<Value> {
        let ir = &*self.ir;
        let mut values = Vec::new();
        for stmt in ir.stmt(anchor).ancestors() {
            let Some(block) = stmt.parent_block() else { break };
            values.extend(std::iter::successors(stmt.prev(), |stmt| stmt.prev()).flat_map(|above| above.results()));
            values.extend(ir.arguments(block));
            if let Some(entry) = ir.entry_block(ir.parent_region(block)).filter(|&entry| entry != block) {
                values.extend(ir.stmts(entry).flat_map(|above| above.results()).chain(ir.arguments(entry)));
            }
        }
        values
    }

    /// A value of type `ty` that is in scope at `anchor`.
    pub fn operand(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let mut value = match self.random.below(16) {
            0..=3 if has_numbers(ty) => self.constant(anchor, ty),
            0..=9 => self.reused(anchor, ty),
            10..=12 => self.produced(anchor, ty),
            _ => self.argument(ty),
        };
        // Not every type has constants or samples, so the other sources are tried in turn.
        if value.is_none() && self.random.one_in(2) {
            value = self.constant(anchor, ty);
        }
        if value.is_none() {
            value = self.argument(ty);
        }
        if value.is_none() {
            value = self.reused(anchor, ty);
        }
        if value.is_none() {
            value = (0..4).find_map(|_| self.produced(anchor, ty));
        }
        value
    }

    pub fn reused(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let mut values = self.in_scope(anchor);
        values.retain(|&value| self.ir.ty(value) == ty);
        if self.random.one_in(2) {
            values.truncate(2);
        }
        self.random.pick(&values).copied()
    }

    /// A new argument of the function, if there are samples of the type.
    pub fn argument(&mut self, ty: &Type) -> Option<Value> {
        if !self.checker.samples.has_values(ty) {
            return None;
        }
        let entry = entry_of(self.ir)?;
        Some(self.ir.add_argument(entry, ty.clone()))
    }

    /// Mostly a small number, which may well be a valid index or count.
    pub fn constant(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let samples = &self.checker.samples;
        let lane = match self.random.below(32) {
            0 if ty.has_poison() => Datum::Poison,
            1..=5 => samples.random_lane(ty.element(), &[], &[], self.random)?,
            6..=15 => samples.plain_lane(ty.element(), 0, 1, self.random)?,
            _ => samples.plain_lane(ty.element(), 0, 4, self.random)?,
        };
        let constant = ty.constant(lane)?;
        if !samples.has_constants(ty) {
            return None;
        }
        self.emit(anchor, constant)
    }

    pub fn emit(&mut self, anchor: Stmt, constant: Constant) -> Option<Value> {
        emit_constant(self.ir, Position::Before(anchor), constant)
    }

    /// The result of a new statement.
    pub fn produced(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let wish = Wish { gives: Some(ty.clone()), ..Wish::default() };
        for _ in 0..4 {
            let Some(kind) = self.next_kind() else { continue };
            if let Some(signature) = self.search.find(kind, &wish, TRIALS) {
                let stmt = self.statement(anchor, &signature, None)?;
                return self.ir.stmt(stmt).results().find(|&result| self.ir.ty(result) == ty);
            }
        }
        None
    }

    /// A side effect that shows some value in scope, or else that it was reached.
    pub fn observe_any(&mut self, anchor: Stmt) {
        let values = self.in_scope(anchor);
        let nearest = &values[..values.len().min(4)];
        let value = match self.random.pick(nearest) {
            Some(&value) if !self.random.one_in(3) => Some(value),
            _ => {
                // A number that differs from one place to the next.
                let mark = Constant::new(Type::int(8), Int::new(8, self.ir.stmt_capacity() as i128));
                self.emit(anchor, mark)
            }
        };
        _ = self.ir.insert(Position::Before(anchor), Observe::new(value));
    }

    /// Shows most of the results above `anchor` in its block that nothing uses, and all that may have changed since
    /// they were made.
    pub fn observe_unused(&mut self, anchor: Stmt) {
        let ir = &*self.ir;
        let above =
            std::iter::successors(ir.stmt(anchor).prev(), |stmt| stmt.prev()).filter(|stmt| !stmt.is_constant());
        let may_change = |value: Value| !has_numbers(ir.ty(value));
        let mut values: Vec<Value> = above.flat_map(|stmt| stmt.results()).collect();
        values.retain(|&value| (!ir.is_used(value) || may_change(value)) && !self.random.one_in(6));
        if !values.is_empty() {
            _ = self.ir.insert(Position::Before(anchor), Observe::new(values));
        }
    }
}
