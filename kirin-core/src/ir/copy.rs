//! Copies regions, within one IR or from another.

use rustc_hash::FxHashMap;

use super::{Block, Ir, Region, Stmt, Value, ValueMap};
use crate::dialect::group::UNKNOWN_KIND;
use crate::entity::{Id, RegionId, StmtId};
use crate::{Error, Result, Successor, Type};

impl Ir {
    /// Copies a region of this IR to a new, detached one.
    ///
    /// A value from outside the region is replaced as `map` says, or else kept. Each copied value is added to `map`.
    #[track_caller]
    pub fn copy_region(&mut self, region: Region, map: &mut ValueMap) -> Result<Region> {
        self.copy(None, region, map)
    }

    /// Copies the statements of `region`, which must have one block, to `position`, with `arguments` in place of the
    /// block's own. The terminator is not copied: this gives what it would yield.
    pub fn inline_copy(
        &mut self,
        region: Region,
        position: crate::Position,
        arguments: &[Value],
    ) -> Result<Vec<Value>> {
        let Some(block) = self.single_block(region).filter(|&block| self.arguments(block).len() == arguments.len())
        else {
            return Err(Error::new(
                "only a region of one block, with a value for each of its arguments, can be copied inline",
            ));
        };
        let is_terminated = self.last_stmt(block).is_some_and(|last| last.is_terminator());
        self.gap(position)?;
        let copy = self.copy_region(region, &mut ValueMap::new())?;
        let block = self.single_block(copy).expect("a copy has the blocks of its original");
        let terminator = if is_terminated { self.last_stmt(block).map(|last| last.id()) } else { None };
        self.inline_block(block, position, arguments)?;
        self.mark_region_deleted(copy.id);
        let Some(terminator) = terminator else { return Ok(Vec::new()) };
        let yielded = self.stmt(terminator).operands().collect();
        self.delete(terminator)?;
        Ok(yielded)
    }

    /// Like [`Ir::copy_region`], for a region of `source`. `map` must hold every outside value that the region uses.
    #[track_caller]
    pub fn import_region(&mut self, source: &Ir, region: Region, map: &mut ValueMap) -> Result<Region> {
        self.copy(Some(source), region, map)
    }

    /// Moves detached regions to new storage for an isolated statement of this kind.
    pub(super) fn isolate(&mut self, kind: u16, regions: &mut [Option<Region>]) -> Result<Box<Ir>> {
        let mut nested = Ir::with_root(self.group.clone(), kind, self.source.clone());
        let originals: Vec<Region> = regions.iter().flatten().copied().collect();
        for region in regions.iter_mut().flatten() {
            *region = nested.import_region(self, *region, &mut ValueMap::new())?;
        }
        let blocks: Vec<Block> = originals.iter().flat_map(|&region| self.blocks(region)).collect();
        self.delete_blocks(&blocks)?;
        for region in &originals {
            self.mark_region_deleted(region.id);
        }
        Ok(Box::new(nested))
    }

    /// Checks that the copy can be made, and lists the statements to copy, parents first.
    #[track_caller]
    fn plan_copy(&self, source: &Ir, region: Region, map: &ValueMap) -> Result<Vec<StmtId>> {
        let top = source.blocks(region).flat_map(|block| source.stmts(block));
        let stmts: Vec<StmtId> = top.flat_map(|stmt| source.local_walk(stmt.id().id)).collect();
        let is_inside = |block: Block| source.has_block(block) && source.encloses(region, block);
        for stmt in stmts.iter().map(|&id| source.view(id)) {
            let is_allowed = self
                .group
                .kind_of(stmt.info())
                .is_some_and(|kind| kind != UNKNOWN_KIND || self.group.allows(stmt.attributes()));
            if !is_allowed {
                return Err(stmt.error(format_args!("it is not in the group {:?}", self.group)));
            }
            let is_available = |value: Value| {
                self.has_value(map.get(value).unwrap_or(value))
                    || (source.has_value(value) && source.defining_block(value).is_some_and(is_inside))
            };
            if !stmt.operands().all(is_available) || !stmt.successors().all(|(block, _)| is_inside(block)) {
                return Err(Error::new("an isolated region cannot refer to anything outside it").at(stmt.location()));
            }
        }
        Ok(stmts)
    }

    #[track_caller]
    fn copy(&mut self, source: Option<&Ir>, region: Region, map: &mut ValueMap) -> Result<Region> {
        let stmts = self.plan_copy(source.unwrap_or(self), region, map)?;
        let mut blocks = FxHashMap::default();
        let copied = self.copy_blocks(source, region, map, &mut blocks);
        let copies: Vec<StmtId> = stmts.iter().map(|&id| self.copy_stmt(source, id, map, &mut blocks)).collect();
        // Operands come last, since a use may stand above its definition.
        for (&original, &copy) in stmts.iter().zip(&copies) {
            let operands: Vec<Value> = source.unwrap_or(self).view(original).operands().collect();
            for (slot, operand) in self.stmts[copy].operands.clone().zip(operands) {
                self.set_slot(slot, map.get(operand).unwrap_or(operand).id);
            }
        }
        Ok(copied)
    }

    /// Copies the blocks of a region, without their statements.
    fn copy_blocks(
        &mut self,
        source: Option<&Ir>,
        region: Region,
        map: &mut ValueMap,
        blocks: &mut FxHashMap<Block, Block>,
    ) -> Region {
        let copied = self.create_region();
        for block in source.unwrap_or(self).blocks(region).collect::<Vec<_>>() {
            let from = source.unwrap_or(self);
            let arguments: Vec<(Value, Type)> =
                from.arguments(block).map(|value| (value, from.ty(value).clone())).collect();
            let copy = self.append_block(copied, []);
            for (argument, ty) in arguments {
                map.insert(argument, self.add_argument(copy, ty));
            }
            blocks.insert(block, copy);
        }
        copied
    }

    /// Copies a statement to the end of its block's copy, with empty operand slots and empty blocks.
    fn copy_stmt(
        &mut self,
        source: Option<&Ir>,
        id: StmtId,
        map: &mut ValueMap,
        blocks: &mut FxHashMap<Block, Block>,
    ) -> StmtId {
        let from = source.unwrap_or(self);
        let original = from.view(id);
        let kind = self.group.kind_of(original.info()).unwrap_or_default();
        let results: Vec<Value> = original.results().collect();
        let types: Vec<Type> = results.iter().map(|&result| from.ty(result).clone()).collect();
        let empty_slots = vec![Id::NONE; original.operands().len()];
        let successors: Vec<Successor> =
            original.successors().map(|(block, arguments)| Successor::new(blocks[&block], arguments)).collect();
        let first_argument = original.edges().first().map_or(0, |edge| edge.first_argument as usize);
        let attributes = original.attributes().clone();
        let location = original.location();
        let nested = original.structure().nested.clone();
        let regions: Vec<Region> = if nested.is_some() { Vec::new() } else { original.regions().collect() };
        let block = original.parent_block().map(|block| blocks[&block]);

        let location = self.store_location(location);
        let copy = self.allocate(kind, attributes, &empty_slots, &types, location);
        self.add_successors(copy, first_argument, &successors);
        for (old, new) in results.into_iter().zip(self.view(copy).results()) {
            map.insert(old, new);
        }
        let regions: Vec<RegionId> =
            regions.into_iter().map(|region| self.copy_blocks(source, region, map, blocks).id).collect();
        self.adopt_regions(copy, &regions);
        if let Some(nested) = nested {
            self.set_nested(copy, nested);
        }
        if let Some(block) = block {
            self.append(Stmt { owner: self.owner, id: copy }, block);
        }
        copy
    }
}
