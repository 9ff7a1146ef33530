//! Reads values, blocks and regions.

use super::uses::slots;
use super::{Block, Ir, NONE, Region, Stmt, StmtRef, Value};
use crate::entity::{BlockId, Id, StmtId, ValueId};
use crate::{Attr, Constant, Lookup, Type, Values};

/// Where a value is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is the result of a statement, at this position.
    Result(Stmt, usize),
    /// It is the argument of a block, at this position.
    Argument(Block, usize),
}

/// One use of a value as an operand, or of a block as a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Use<'a> {
    /// The statement that uses it.
    pub stmt: StmtRef<'a>,
    /// Its position among that statement's operands or successors.
    pub index: usize,
}

impl Ir {
    /// The module or function that this IR holds.
    #[inline]
    pub fn root(&self) -> StmtRef<'_> {
        self.view(StmtId::ROOT)
    }

    /// The entry block of the root's first region: where a module's statements go, or a function's first.
    pub fn body_block(&self) -> Option<Block> {
        self.entry_block(self.root().regions().next()?)
    }

    /// The statements that were made since [`Ir::stmt_capacity`] was `capacity`, and are still there.
    pub(crate) fn stmts_since(&self, capacity: usize) -> Vec<Stmt> {
        self.stmts
            .ids_from(Id::new(capacity))
            .filter(|&id| self.stmts[id].is_alive)
            .map(|id| self.view(id).id())
            .collect()
    }

    /// The kind of each statement that it stores, in no particular order.
    #[inline]
    pub(crate) fn stored_kinds(&self) -> impl Iterator<Item = u16> {
        self.stmts.entries().iter().filter(|stmt| stmt.is_alive).map(|stmt| stmt.kind)
    }

    /// Reads a statement.
    #[inline]
    #[track_caller]
    pub fn stmt(&self, stmt: Stmt) -> StmtRef<'_> {
        self.stmt_data(stmt);
        self.view(stmt.id)
    }

    #[inline]
    pub(super) fn optional_view(&self, id: StmtId) -> Option<StmtRef<'_>> {
        if id == Id::NONE { None } else { Some(self.view(id)) }
    }

    #[inline]
    pub(super) fn optional_block(&self, id: BlockId) -> Option<Block> {
        (id != Id::NONE).then_some(Block { owner: self.owner, id })
    }

    /// The type of a value.
    #[inline]
    #[track_caller]
    pub fn ty(&self, value: Value) -> &Type {
        self.types[self.value_data(value).ty].ty()
    }

    /// The type of a value that is known to be of this IR.
    #[inline(always)]
    pub(crate) fn type_of_id(&self, value: ValueId) -> &Type {
        self.types[self.values[value].ty].ty()
    }

    /// [`Ir::type_id`] of the value with this id, unless there is none or it was deleted.
    #[inline(always)]
    pub(crate) fn live_type_id(&self, value: ValueId) -> Option<u32> {
        let data = self.values.get(value)?;
        if data.origin.is_deleted() { None } else { Some(data.ty) }
    }

    /// Every type that a value of this IR has had, in the order of [`Ir::type_id`].
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        self.types.items().iter().map(Constant::ty)
    }

    /// Whether a statement of its own may have a field with a [mark](crate::memory). If not, a pass over memory has
    /// nothing to do.
    #[inline]
    pub fn has_memory(&self) -> bool {
        self.has_memory
    }

    /// A number that two values of this IR share exactly if they have one type.
    #[inline]
    pub(crate) fn type_id(&self, value: Value) -> u32 {
        self.value_data(value).ty
    }

    /// Where a value is defined.
    #[track_caller]
    pub fn definition(&self, value: Value) -> Definition {
        let origin = self.value_data(value).origin;
        if let Some(id) = origin.stmt() {
            return Definition::Result(self.view(id).id(), self.stmts[id].results.offset_of(value.id));
        }
        let id = origin.block().expect("this value is not defined yet");
        // Arguments are only ever added at the end, and so their ids rise.
        let position = self.blocks[id].arguments.binary_search(&value.id);
        Definition::Argument(Block { owner: self.owner, id }, position.unwrap_or_default())
    }

    /// The statement that has `value` as a result.
    #[inline]
    #[track_caller]
    pub fn defining_stmt(&self, value: Value) -> Option<StmtRef<'_>> {
        Some(self.view(self.value_data(value).origin.stmt()?))
    }

    /// The block in which `value` is defined, unless its statement is detached.
    #[inline]
    #[track_caller]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        let origin = self.value_data(value).origin;
        match origin.stmt() {
            Some(id) => self.view(id).parent_block(),
            None => self.optional_block(origin.block()?),
        }
    }

    /// The constant that `value` is, if a constant or poison statement defines it and it is not opaque.
    #[inline]
    #[track_caller]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        let data = self.value_data(value);
        let Some(attributes) = self.attributes.get(data.origin.constant_attributes()) else {
            return if data.origin.is_poison() { Some(&self.types[data.ty]) } else { None };
        };
        match attributes.declared(0) {
            Some(Attr::Constant(constant)) => Some(constant),
            _ => None,
        }
    }

    /// The uses of a value (its def-use chain), in no particular order.
    #[inline]
    #[track_caller]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use<'_>> + Clone {
        slots(&self.operand_links, self.value_data(value).first_use).map(|slot| {
            let stmt = self.view(self.operand_links[slot as usize].user);
            Use { stmt, index: (slot - stmt.data().operands.start) as usize }
        })
    }

    /// The statements that use a value of `block` above its definition, as they may in a graph region.
    pub(crate) fn early_users(&self, block: Block) -> impl Iterator<Item = StmtRef<'_>> {
        let mut passed = rustc_hash::FxHashSet::default();
        self.stmts(block).flat_map(move |stmt| {
            passed.insert(stmt.id());
            let users = stmt.results().flat_map(|result| self.uses(result)).map(|found| found.stmt);
            users.filter(|user| user.ancestors().any(|outer| passed.contains(&outer.id()))).collect::<Vec<_>>()
        })
    }

    /// Whether the value has a use.
    #[inline]
    #[track_caller]
    pub fn is_used(&self, value: Value) -> bool {
        self.value_data(value).first_use != NONE
    }

    /// Whether the value has exactly one use.
    #[inline]
    #[track_caller]
    pub fn has_one_use(&self, value: Value) -> bool {
        let first = self.operand_links.get(self.value_data(value).first_use as usize);
        first.is_some_and(|link| link.next == NONE)
    }

    /// The arguments of a block, which take the place of phi nodes.
    #[inline]
    #[track_caller]
    pub fn arguments(&self, block: Block) -> Values<'_> {
        Values::from_ids(self.owner, &self.block_data(block).arguments)
    }

    /// The statements of a block, in order.
    #[inline]
    #[track_caller]
    pub fn stmts(&self, block: Block) -> impl Iterator<Item = StmtRef<'_>> + Clone {
        std::iter::successors(self.first_stmt(block), |stmt| stmt.next())
    }

    /// The first statement of a block.
    #[inline]
    #[track_caller]
    pub fn first_stmt(&self, block: Block) -> Option<StmtRef<'_>> {
        self.optional_view(self.block_data(block).first)
    }

    /// The last statement of a block: its terminator, where blocks have them.
    #[inline]
    #[track_caller]
    pub fn last_stmt(&self, block: Block) -> Option<StmtRef<'_>> {
        self.optional_view(self.block_data(block).last)
    }

    /// The branches to a block, once for each edge, in no particular order.
    #[inline]
    #[track_caller]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Use<'_>> + Clone {
        slots(&self.edge_links, self.block_data(block).first_edge).map(|slot| {
            let stmt = self.view(self.edge_links[slot as usize].user);
            Use { stmt, index: (slot - stmt.structure().edges.start) as usize }
        })
    }

    /// The only branch to a block, if there is exactly one edge.
    #[inline]
    #[track_caller]
    pub fn single_predecessor(&self, block: Block) -> Option<Use<'_>> {
        let mut predecessors = self.predecessors(block);
        let first = predecessors.next()?;
        if predecessors.next().is_none() { Some(first) } else { None }
    }

    /// The region that holds a block.
    #[inline]
    #[track_caller]
    pub fn parent_region(&self, block: Block) -> Region {
        Region { owner: self.owner, id: self.block_data(block).region }
    }

    /// The statement that holds a region, unless the region is detached.
    #[inline]
    #[track_caller]
    pub fn parent_stmt(&self, region: Region) -> Option<StmtRef<'_>> {
        self.optional_view(self.region_data(region).parent)
    }

    /// The blocks of a region, in order.
    #[inline]
    #[track_caller]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> + Clone {
        std::iter::successors(self.entry_block(region), |block| self.optional_block(self.blocks[block.id].next))
    }

    /// The block after `block` in its region.
    #[inline]
    pub(crate) fn next_block(&self, block: Block) -> Option<Block> {
        self.optional_block(self.block_data(block).next)
    }

    /// The first block of a region.
    #[inline]
    #[track_caller]
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.optional_block(self.region_data(region).first)
    }

    /// The block of a region that has exactly one.
    #[inline]
    #[track_caller]
    pub fn single_block(&self, region: Region) -> Option<Block> {
        let data = self.region_data(region);
        if data.first == data.last { self.optional_block(data.first) } else { None }
    }

    /// Whether `block` is in `region`, at any depth.
    #[track_caller]
    pub fn encloses(&self, region: Region, block: Block) -> bool {
        let outer = |&inner: &Region| self.parent_stmt(inner)?.parent_region();
        std::iter::successors(Some(self.parent_region(block)), outer).any(|around| around == region)
    }

    /// The IR that holds the regions of `stmt`: its own if it is isolated, and otherwise this one.
    #[track_caller]
    pub fn body_mut(&mut self, stmt: Stmt) -> &mut Ir {
        let structure = self.stmt_data(stmt).structure as usize;
        if self.structures[structure].nested.is_none() {
            return self;
        }
        self.record_borrow(structure);
        self.structures[structure].nested.as_deref_mut().expect("it was just seen")
    }

    /// The IR of each isolated statement that this one holds directly, such as a module's functions.
    pub fn nested_mut(&mut self) -> impl Iterator<Item = &mut Ir> {
        for structure in 0..self.structures.len() {
            self.record_borrow(structure);
        }
        self.structures.iter_mut().filter_map(|structure| structure.nested.as_deref_mut())
    }
}

impl crate::statement::Sealed for Ir {}

impl Lookup for Ir {
    #[inline]
    fn ty(&self, value: Value) -> &Type {
        self.ty(value)
    }

    #[inline]
    fn constant(&self, value: Value) -> Option<&Constant> {
        self.constant(value)
    }
}
