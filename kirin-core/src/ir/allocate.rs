//! Adds statements and values to the arenas. Nothing is checked here.

use super::{Ir, NONE, Origin, StmtData, Structure, Value, ValueData};
use crate::entity::{BlockId, Id, IdRange, RegionId, StmtId, ValueId};
use crate::statement::info::flag;
use crate::{Attr, Attributes, Constant, Successor, Type};

impl Ir {
    /// Adds a detached statement and its results.
    pub(crate) fn allocate(
        &mut self,
        kind: u16,
        attributes: Attributes,
        operands: &[ValueId],
        result_types: &[Type],
        location: u32,
    ) -> StmtId {
        let attributes = if attributes.is_empty() { 0 } else { self.intern_attributes(attributes) };
        self.allocate_interned(kind, attributes, operands, result_types, location)
    }

    /// The same, for the attributes with this id.
    #[inline(always)]
    pub(crate) fn allocate_interned(
        &mut self,
        kind: u16,
        attributes: u32,
        operands: &[ValueId],
        result_types: &[Type],
        location: u32,
    ) -> StmtId {
        let id = self.stmts.next_id();
        let info = self.group.kind(kind).info;
        self.has_memory |= info.marks != 0;
        let origin = self.origin_of_results(id, info.flags, attributes);
        let first_result = self.values.next_id();
        for ty in result_types {
            self.push_value(ty, origin);
        }
        let data = StmtData {
            kind,
            is_alive: true,
            flags: info.flags as u8,
            attributes,
            location,
            block: Id::NONE,
            prev: Id::NONE,
            next: Id::NONE,
            operands: self.push_operands(id, operands),
            results: self.values.ids_from(first_result),
            structure: 0,
        };
        self.stmts.push(data)
    }

    /// Puts a statement that was just made at the end of `block`, in an IR that nothing watches yet. It gives
    /// the results.
    #[inline(always)]
    pub(crate) fn append_new(&mut self, stmt: StmtId, block: BlockId) -> IdRange<ValueId> {
        debug_assert!(self.journal.is_none(), "the edit is not recorded");
        let ends = &mut self.blocks[block];
        let prev = std::mem::replace(&mut ends.last, stmt);
        match self.stmts.get_mut(prev) {
            Some(before) => before.next = stmt,
            None => ends.first = stmt,
        }
        let data = &mut self.stmts[stmt];
        data.block = block;
        data.prev = prev;
        data.results.clone()
    }

    #[inline(always)]
    fn origin_of_results(&self, stmt: StmtId, flags: u16, attributes: u32) -> Origin {
        if flags & flag::POISON != 0 {
            return Origin::poison(stmt);
        }
        if flags & flag::CONSTANT != 0
            && let Some(Attr::Constant(constant)) = self.attributes[attributes].declared(0)
            && !constant.is_opaque()
        {
            return Origin::constant(stmt, attributes);
        }
        Origin::result(stmt)
    }

    /// Gives a statement other attributes. Its results are told, since they know where their constant is.
    pub(super) fn replace_attributes(&mut self, stmt: StmtId, attributes: Attributes) {
        let attributes = self.intern_attributes(attributes);
        self.stmts[stmt].attributes = attributes;
        let origin = self.origin_of_results(stmt, self.stmts[stmt].flags.into(), attributes);
        for result in self.stmts[stmt].results.clone() {
            self.values[result].origin = origin;
        }
    }

    #[inline(never)]
    pub(crate) fn intern_attributes(&mut self, attributes: Attributes) -> u32 {
        self.attributes.intern(attributes)
    }

    /// The same for attributes that are cloned only if they are new here.
    pub(crate) fn intern_borrowed_attributes(&mut self, attributes: &Attributes) -> u32 {
        self.attributes.intern_by(attributes, |known| known == attributes, || attributes.clone())
    }

    #[inline(always)]
    pub(super) fn intern_type(&mut self, ty: &Type) -> u32 {
        // Neighbours mostly share a type, and comparing is cheaper than hashing.
        if let Some(last) = self.values.entries().last()
            && self.types[last.ty].ty() == ty
        {
            return last.ty;
        }
        self.look_up_type(ty)
    }

    #[inline(never)]
    fn look_up_type(&mut self, ty: &Type) -> u32 {
        self.types.intern_by(ty, |known| known.ty() == ty, || Constant::poison(ty.clone()))
    }

    #[inline(always)]
    pub(super) fn push_value(&mut self, ty: &Type, origin: Origin) -> Value {
        let ty = self.intern_type(ty);
        let id = self.values.push(ValueData { ty, first_use: NONE, origin });
        Value { owner: self.owner, id }
    }

    /// A placeholder for a forward reference, until [`Ir::resolve_forward`] replaces it.
    pub(crate) fn forward_value(&mut self, ty: &Type) -> Value {
        self.push_value(ty, Origin::FORWARD)
    }

    pub(crate) fn resolve_forward(&mut self, forward: Value, value: Value) {
        self.move_uses(forward.id, value.id);
        self.values[forward.id].origin = Origin::DELETED;
    }

    /// Gives a statement its edges. Their arguments are its operands from `first_argument` on.
    #[inline]
    pub(crate) fn add_successors<'a>(
        &mut self,
        stmt: StmtId,
        first_argument: usize,
        successors: impl IntoIterator<Item = &'a Successor, IntoIter: ExactSizeIterator>,
    ) {
        let successors = successors.into_iter();
        if successors.len() > 0 || self.stmts[stmt].structure != 0 {
            let edges = self.push_edges(stmt, first_argument as u32, successors);
            self.structure_mut(stmt).edges = edges;
        }
    }

    pub(super) fn adopt_regions(&mut self, stmt: StmtId, regions: &[RegionId]) {
        for &region in regions {
            self.regions[region].parent = stmt;
            self.structure_mut(stmt).regions.push(region);
        }
    }

    pub(super) fn structure_mut(&mut self, stmt: StmtId) -> &mut Structure {
        let index = &mut self.stmts[stmt].structure;
        if *index == 0 {
            *index = self.structures.len() as u32;
            self.structures.push(Structure::default());
        }
        &mut self.structures[*index as usize]
    }
}
