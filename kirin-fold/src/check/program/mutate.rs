//! Small edits of a program: random ones, to vary it, and those that simplify a counterexample. Each may leave
//! it invalid.

use kirin_core::__engine::{StmtRefInternals, flag};
use kirin_core::{Datum, Position, Stmt, StmtRef, Type, Value};

use super::generate::Generator;
use super::{Program, entry_of};
use crate::check::dialect::Observe;

impl Generator<'_> {
    pub fn mutate(&mut self) -> Option<()> {
        for _ in 0..1 + self.random.below(3) {
            let root = self.ir.root();
            let mut stmts: Vec<StmtRef<'_>> = self.ir.own_stmts().filter(|&stmt| stmt != root).collect();
            // The rule's statement, and the definitions of its operands, matter most.
            if self.random.one_in(2) {
                let is_root = |stmt: StmtRef<'_>| stmt.info().is(self.neighbours.root);
                stmts.retain(|stmt| {
                    is_root(*stmt)
                        || stmt.results().flat_map(|result| self.ir.uses(result)).any(|found| is_root(found.stmt))
                });
            }
            let stmt = self.random.pick(&stmts)?.id();
            // An edit that does not apply leaves the others.
            _ = match self.random.below(16) {
                0..=5 => self.change_operand(stmt),
                6 | 7 => self.change_attribute(stmt),
                8 | 9 => self.change_type(stmt),
                10 => self.change_successor(stmt),
                11 => self.bypass(stmt),
                _ => self.insert_before(stmt),
            };
        }
        Some(())
    }

    fn change_operand(&mut self, stmt: Stmt) -> Option<()> {
        let operands = self.ir.stmt(stmt).operands();
        let index = self.random.below(operands.len());
        let old = operands.get(index)?;
        let ty = self.ir.ty(old).clone();
        let new = match self.ir.constant(old).and_then(|constant| constant.datum().as_int()) {
            Some(int) if self.random.one_in(2) => {
                let near = int + int.like([1, -1, 2][self.random.below(3)]);
                self.emit(stmt, ty.constant(Datum::Int(near)).filter(|near| near.is_well_typed())?)?
            }
            _ => self.operand(stmt, &ty)?,
        };
        self.ir.set_operand(stmt, index, new);
        Some(())
    }

    fn change_attribute(&mut self, stmt: Stmt) -> Option<()> {
        let view = self.ir.stmt(stmt);
        let info = view.info();
        let index = self.random.below(info.attributes.len());
        let field = info.attributes.get(index)?;
        if info.has(flag::CONSTANT) {
            return None;
        }
        let types: Vec<Type> = view.operands().chain(view.results()).map(|value| self.ir.ty(value).clone()).collect();
        let old = view.attributes().declared(index).cloned();
        for _ in 0..8 {
            if let Some(new) = self.search.draw_attribute(field, &types)
                && self.ir.set_attribute(stmt, field.name, new).is_ok()
                && self.ir.stmt(stmt).verify_type().is_ok()
            {
                return Some(());
            }
        }
        self.ir.set_attribute(stmt, field.name, old).ok()
    }

    /// Gives one value of the statement another type; or all the values of that type.
    fn change_type(&mut self, stmt: Stmt) -> Option<()> {
        let view = self.ir.stmt(stmt);
        let mut values: Vec<Value> = view.operands().chain(view.results()).collect();
        let value = *self.random.pick(&values)?;
        let old = self.ir.ty(value).clone();
        let new = self.search.relative(&old).filter(|new| *new != old)?;
        values = vec![value];
        if self.random.one_in(2) {
            values.extend(self.ir.own_stmts().flat_map(|stmt| stmt.operands().chain(stmt.results())));
        }
        for value in values {
            if *self.ir.ty(value) == old {
                self.ir.set_type(value, new.clone());
            }
        }
        Some(())
    }

    fn change_successor(&mut self, stmt: Stmt) -> Option<()> {
        let view = self.ir.stmt(stmt);
        let mut successors = view.to_successors();
        let index = self.random.below(successors.len());
        let targets: Vec<_> = self.ir.blocks(view.parent_region()?).skip(1).collect();
        let target = *self.random.pick(&targets)?;
        if successors.is_empty() {
            return None;
        }
        if self.random.one_in(2) {
            successors.swap(0, index);
        } else {
            successors[index] = self.successor(stmt, target)?;
        }
        self.ir.set_successors(stmt, &successors).ok()
    }

    /// Deletes the statement, with other values in place of its results.
    fn bypass(&mut self, stmt: Stmt) -> Option<()> {
        let view = self.ir.stmt(stmt);
        if view.is_terminator() {
            return None;
        }
        let types: Vec<Type> = view.results().map(|result| self.ir.ty(result).clone()).collect();
        let values: Vec<Value> = types.iter().map(|ty| self.operand(stmt, ty)).collect::<Option<_>>()?;
        self.ir.replace(stmt, &values).ok()
    }

    fn insert_before(&mut self, stmt: Stmt) -> Option<()> {
        let anchor = match self.ir.stmt(stmt).next() {
            Some(next) if self.random.one_in(3) => next.id(),
            _ => stmt,
        };
        if self.random.one_in(4) {
            self.observe_any(anchor);
        } else if let Some(result) = self.sequence(anchor, 1) {
            let block = self.ir.stmt(anchor).parent_block()?;
            let last = self.ir.last_stmt(block)?.id();
            self.ir.insert(Position::Before(last), Observe::new([result])).ok()?;
        }
        Some(())
    }
}

/// An edit that makes a program smaller.
pub(super) enum Simplification {
    Delete(Stmt),
    /// Leaves out the operand at this position of a statement that shows its operands.
    ShowLess(Stmt, usize),
    /// Deletes a statement, with new arguments of the function in place of its results.
    MakeArguments(Stmt),
    /// Moves a statement out of a region to the start of the function, with new arguments as its operands, and shows
    /// its results.
    Hoist(Stmt),
}

impl Program {
    /// The later statements come first, since nothing may use a statement that is deleted.
    pub(super) fn simplifications(&self) -> Vec<Simplification> {
        let ir = self.body();
        let mut edits = Vec::new();
        for stmt in ir.own_stmts().filter(|&stmt| stmt != ir.root() && !stmt.is_terminator()) {
            if stmt.is::<Observe>() {
                edits.extend((0..stmt.operands().len()).map(|index| Simplification::ShowLess(stmt.id(), index)));
            }
            if stmt.parent_stmt() != Some(ir.root()) && !stmt.operands().is_empty() && !stmt.is::<Observe>() {
                edits.push(Simplification::Hoist(stmt.id()));
            }
            if !stmt.has_used_result() {
                edits.push(Simplification::Delete(stmt.id()));
            } else if !stmt.is_constant() {
                edits.push(Simplification::MakeArguments(stmt.id()));
            }
        }
        edits.reverse();
        edits
    }

    pub(super) fn simplify(&mut self, edit: &Simplification) -> Option<()> {
        let ir = self.body_mut();
        let entry = entry_of(ir)?;
        match *edit {
            Simplification::Delete(stmt) => ir.delete(stmt).ok(),
            Simplification::ShowLess(stmt, index) => {
                let mut values: Vec<Value> = ir.stmt(stmt).operands().collect();
                values.remove(index);
                ir.insert(Position::Before(stmt), Observe::new(values)).ok()?;
                ir.delete(stmt).ok()
            }
            Simplification::MakeArguments(stmt) => {
                let types: Vec<Type> = ir.stmt(stmt).results().map(|result| ir.ty(result).clone()).collect();
                let arguments: Vec<Value> = types.into_iter().map(|ty| ir.add_argument(entry, ty)).collect();
                ir.replace(stmt, &arguments).ok()
            }
            Simplification::Hoist(stmt) => {
                let first = ir.stmts(entry).next()?.id();
                let operands: Vec<Value> = ir.stmt(stmt).operands().collect();
                for (index, operand) in operands.into_iter().enumerate() {
                    let argument = ir.add_argument(entry, ir.ty(operand).clone());
                    ir.set_operand(stmt, index, argument);
                }
                ir.move_stmt(stmt, Position::Before(first)).ok()?;
                let results: Vec<Value> = ir.stmt(stmt).results().collect();
                ir.insert(Position::Before(first), Observe::new(results)).ok().map(drop)
            }
        }
    }
}
