//! Changes, moves and deletes statements.

use smallvec::SmallVec;

use super::{Block, Change, Ir, Origin, Position, Stmt, Use, Value};
use crate::entity::{BlockId, Id, RegionId, StmtId};
use crate::source::error::counted;
use crate::statement::contents::{check_attributes, set_attribute};
use crate::statement::field;
use crate::{Attr, Error, Location, Result, Successor, Type};

impl Ir {
    /// Puts a statement at `position`, taking it from where it is.
    #[track_caller]
    pub fn move_stmt(&mut self, stmt: Stmt, position: Position) -> Result<()> {
        let view = self.stmt(stmt);
        let gap = self.gap(position)?;
        let block = Block { owner: self.owner, id: gap.block };
        if stmt.id == StmtId::ROOT
            || (view.has_structure() && view.regions().any(|region| self.encloses(region, block)))
        {
            return Err(view.error("it cannot be placed inside itself"));
        }
        if gap.next != stmt.id {
            self.unlink_stmt(stmt.id);
            self.link_stmt(stmt.id, gap);
        }
        Ok(())
    }

    /// Takes a statement out of its block. It keeps its operands, and its results keep their uses.
    #[track_caller]
    pub fn detach(&mut self, stmt: Stmt) {
        self.stmt_data(stmt);
        self.unlink_stmt(stmt.id);
    }

    /// Deletes a statement and all that is inside it. Refused while a result is used elsewhere.
    #[track_caller]
    pub fn delete(&mut self, stmt: Stmt) -> Result<()> {
        let view = self.stmt(stmt);
        if stmt.id == StmtId::ROOT {
            return Err(view.error("the root cannot be deleted"));
        }
        let is_outside = |found: &Use<'_>| found.stmt.ancestors().all(|around| around != view);
        for result in view.results() {
            if self.is_used(result)
                && let Some(found) = self.uses(result).find(is_outside)
            {
                let error = view.error("it cannot be deleted while its result is used");
                return Err(error.with_note("it is used here", found.stmt.location()));
            }
        }
        self.erase(stmt.id);
        Ok(())
    }

    /// Makes a statement, and all that is inside it, use no value and branch to no block, so that statements that use
    /// each other can be deleted. It does not verify until its operands and successors are set again.
    #[track_caller]
    pub fn drop_references(&mut self, stmt: Stmt) {
        self.stmt_data(stmt);
        for id in self.local_walk(stmt.id) {
            self.release(id);
        }
    }

    /// Uses `values` in place of the statement's results, and deletes it. Their number and types must agree.
    #[track_caller]
    pub fn replace(&mut self, stmt: Stmt, values: &[Value]) -> Result<()> {
        let view = self.stmt(stmt);
        if stmt.id == StmtId::ROOT || view.results().len() != values.len() {
            return Err(view.error(format_args!("it cannot be replaced by {}", counted(values.len(), "value"))));
        }
        for (result, &value) in view.results().zip(values) {
            self.expect_same_type(result, value).map_err(|error| view.error(error.message()))?;
            if self.defining_stmt(value) == Some(view) || (view.has_structure() && self.is_defined_inside(value, view))
            {
                return Err(view.error("it cannot be replaced by a value that is deleted with it"));
            }
        }
        for (result, value) in view.data().results.clone().zip(values) {
            self.move_uses(result, value.id);
        }
        self.erase(stmt.id);
        Ok(())
    }

    fn is_defined_inside(&self, value: Value, stmt: super::StmtRef<'_>) -> bool {
        let parent = self.defining_block(value).and_then(|block| self.parent_stmt(self.parent_region(block)));
        parent.is_some_and(|parent| parent.ancestors().any(|around| around == stmt))
    }

    /// Puts the statement `new` where `old` stands, with its results in place of `old`'s, and deletes `old`.
    #[track_caller]
    pub fn replace_by(&mut self, old: Stmt, new: Stmt) -> Result<()> {
        let before = self.stmt(old);
        let after = self.stmt(new);
        let type_id = |result| self.type_id(result);
        if old == new || !before.results().map(type_id).eq(after.results().map(type_id)) {
            return Err(before.error("its replacement must be another statement with the same result types"));
        }
        let results: Vec<Value> = after.results().collect();
        if before.prev() != Some(after) {
            self.move_stmt(new, Position::Before(old))?;
        }
        self.replace(old, &results)
    }

    #[inline]
    #[track_caller]
    pub(super) fn expect_same_type(&self, old: Value, new: Value) -> Result<()> {
        if self.type_id(old) == self.type_id(new) { Ok(()) } else { self.expect_compatible_types(old, new) }
    }

    fn expect_compatible_types(&self, old: Value, new: Value) -> Result<()> {
        if self.ty(old).is_compatible_with(self.ty(new)) {
            return Ok(());
        }
        Err(Error::new(format!("a value of type `{}` cannot replace one of type `{}`", self.ty(new), self.ty(old))))
    }

    /// Replaces all uses of `old` with `new`, which must have the same type: LLVM's `replaceAllUsesWith`.
    #[track_caller]
    pub fn replace_uses(&mut self, old: Value, new: Value) -> Result<()> {
        self.expect_same_type(old, new)?;
        self.move_uses(old.id, new.id);
        Ok(())
    }

    /// Like [`Ir::replace_uses`], for the uses that `select` picks. Returns how many those were.
    #[track_caller]
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut select: impl FnMut(Use<'_>) -> bool,
    ) -> Result<usize> {
        self.expect_same_type(old, new)?;
        let picked = self.uses(old).filter(|&found| old != new && select(found));
        let picked: Vec<_> = picked.map(|found| (found.stmt.id(), found.index)).collect();
        for &(stmt, index) in &picked {
            self.set_operand(stmt, index, new);
        }
        Ok(picked.len())
    }

    /// Sets the operand at `index` of [`StmtRef::operands`](super::StmtRef::operands), to a value of any type.
    ///
    /// # Panics
    ///
    /// If there are not that many operands.
    #[track_caller]
    pub fn set_operand(&mut self, stmt: Stmt, index: usize, value: Value) {
        self.value_data(value);
        let slot =
            self.stmt_data(stmt).operands.clone().nth(index).expect("the statement has no operand at this index");
        self.set_slot(slot, value.id);
        self.record_modified(stmt.id);
    }

    /// Replaces all the successors of a branch, with their arguments.
    #[track_caller]
    pub fn set_successors(&mut self, stmt: Stmt, successors: &[Successor]) -> Result<()> {
        let view = self.stmt(stmt);
        if !field::fits(view.info().successors, successors.len(), &[]) {
            return Err(view.error(format_args!("it cannot have {}", counted(successors.len(), "successor"))));
        }
        let mut operands = smallvec::SmallVec::from_slice(view.own_operands().ids());
        let own = operands.len();
        self.push_successor_arguments(successors, &mut operands);
        self.release(stmt.id);
        self.stmts[stmt.id].operands = self.push_operands(stmt.id, &operands);
        self.add_successors(stmt.id, own, successors);
        self.record_modified(stmt.id);
        Ok(())
    }

    /// Sets or, with `None`, removes an attribute, by the name that the generic form gives it.
    ///
    /// The attributes of a nested function are set through the IR that holds the function.
    #[track_caller]
    pub fn set_attribute(&mut self, stmt: Stmt, name: &str, value: Option<Attr>) -> Result<()> {
        let view = self.stmt(stmt);
        if stmt.id == StmtId::ROOT && self.is_nested {
            return Err(view.error("its attributes must be set through the IR that holds it"));
        }
        let mut attributes = view.attributes().clone();
        set_attribute(view.info(), &mut attributes, name, value);
        check_attributes(view.info(), &attributes).map_err(|message| view.error(message))?;
        self.replace_attributes(stmt.id, attributes);
        self.mirror_header(stmt.id);
        self.record_modified(stmt.id);
        Ok(())
    }

    /// Drops the poison-generating flags: the attributes that are marked `adds_poison`, such as `nsw`.
    #[track_caller]
    pub fn drop_poison_attributes(&mut self, stmt: Stmt) -> Result<()> {
        let info = self.stmt(stmt).info();
        if info.adds_poison(self.stmt(stmt).attributes()) {
            for &index in info.adding_poison {
                self.set_attribute(stmt, info.attributes[index].name, None)?;
            }
        }
        Ok(())
    }

    /// Sets where a statement came from.
    #[track_caller]
    pub fn set_location(&mut self, stmt: Stmt, location: Location) {
        self.stmt_data(stmt);
        self.stmts[stmt.id].location = self.store_location(location);
        self.record_modified(stmt.id);
        self.mirror_header(stmt.id);
    }

    /// Gives a value another type, as type inference does.
    #[track_caller]
    pub fn set_type(&mut self, value: Value, ty: Type) {
        let users: Vec<StmtId> = self.uses(value).map(|found| found.stmt.id().id).collect();
        let ty = self.intern_type(&ty);
        if std::mem::replace(&mut self.values[value.id].ty, ty) == ty {
            return;
        }
        self.record(|_| Change::Released(value));
        for user in users {
            self.record_modified(user);
        }
    }

    /// The IR of an isolated statement, as one that stands alone.
    pub(crate) fn into_nested(mut self, stmt: Stmt) -> Self {
        let structure = self.stmts[stmt.id].structure;
        let mut ir = self.structures[structure as usize].nested.take().map_or(self, |nested| *nested);
        ir.is_nested = false;
        ir
    }

    /// The statement and those inside it that this IR stores, parents first.
    pub(super) fn local_walk(&self, stmt: StmtId) -> SmallVec<[StmtId; 4]> {
        let mut found = SmallVec::from_slice(&[stmt]);
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            let view = self.view(id);
            if !view.structure().regions.is_empty() && view.structure().nested.is_none() {
                found.extend(view.children().map(|child| child.id().id));
            }
            next += 1;
        }
        found
    }

    /// Deletes a statement whatever uses it.
    #[inline]
    pub(super) fn erase(&mut self, stmt: StmtId) {
        self.unlink_stmt(stmt);
        if self.stmts[stmt].structure == 0 {
            self.mark_deleted(stmt);
        } else {
            self.mark_all_deleted(stmt);
        }
    }

    /// Marks the statement, and all that is inside it.
    #[inline(never)]
    fn mark_all_deleted(&mut self, stmt: StmtId) {
        for id in self.local_walk(stmt) {
            self.mark_deleted(id);
            let structure = self.stmts[id].structure as usize;
            let structure = std::mem::take(&mut self.structures[structure]);
            for region in structure.regions {
                self.mark_region_deleted(region);
            }
        }
    }

    #[inline]
    fn mark_deleted(&mut self, stmt: StmtId) {
        self.release(stmt);
        let data = &mut self.stmts[stmt];
        data.is_alive = false;
        for result in data.results.clone() {
            self.values[result].origin = Origin::DELETED;
        }
    }

    pub(super) fn mark_region_deleted(&mut self, region: RegionId) {
        let data = &mut self.regions[region];
        data.is_alive = false;
        let mut block = data.first;
        while block != Id::NONE {
            self.mark_block_deleted(block);
            block = self.blocks[block].next;
        }
    }

    pub(super) fn mark_block_deleted(&mut self, block: BlockId) {
        let data = &mut self.blocks[block];
        data.region = Id::NONE;
        for &argument in &data.arguments {
            self.values[argument].origin = Origin::DELETED;
        }
    }
}
