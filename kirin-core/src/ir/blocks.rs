//! Makes, moves and deletes blocks and regions.

use smallvec::SmallVec;

use super::order::Gap;
use super::{Block, BlockData, Change, Ir, Origin, Position, Region, RegionData, Stmt, StmtRef, Use, Value};
use crate::entity::{Id, StmtId};
use crate::source::error::counted;
use crate::{Error, Result, Type};

impl Ir {
    /// Makes an empty region that no statement holds yet, for [`Draft::with_regions`](crate::Draft::with_regions).
    pub fn create_region(&mut self) -> Region {
        let id = self.regions.push(RegionData { parent: Id::NONE, first: Id::NONE, last: Id::NONE, is_alive: true });
        Region { owner: self.owner, id }
    }

    /// Moves all the blocks of `region` to a new, detached region, and returns that.
    #[track_caller]
    pub fn take_region(&mut self, region: Region) -> Region {
        let blocks: Vec<Block> = self.blocks(region).collect();
        let taken = self.create_region();
        for block in blocks {
            self.unlink_block(block.id);
            self.link_block(block.id, taken.id, Id::NONE);
        }
        taken
    }

    /// Adds an empty block, with arguments of these types, at the end of a region.
    #[track_caller]
    pub fn append_block(&mut self, region: Region, arguments: impl IntoIterator<Item = Type>) -> Block {
        self.region_data(region);
        let block = Block { owner: self.owner, id: self.blocks.next_id() };
        self.blocks.push(BlockData {
            region: Id::NONE,
            prev: Id::NONE,
            next: Id::NONE,
            first: Id::NONE,
            last: Id::NONE,
            first_edge: super::NONE,
            arguments: Default::default(),
        });
        self.link_block(block.id, region.id, Id::NONE);
        for ty in arguments {
            self.add_argument(block, ty);
        }
        block
    }

    /// Adds an argument at the end of a block's, as one would add a phi node. The branches to the block are left as
    /// they are.
    #[track_caller]
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        self.block_data(block);
        let value = self.push_value(&ty, Origin::argument(block.id));
        self.blocks[block.id].arguments.push(value.id);
        self.record(|_| Change::Reshaped(block));
        value
    }

    /// Deletes the arguments at the positions that `remove` picks. Refused if one is used.
    /// The branches to the block are left as they are.
    #[track_caller]
    pub fn remove_arguments(&mut self, block: Block, mut remove: impl FnMut(usize) -> bool) -> Result<()> {
        let (removed, kept): (Vec<_>, Vec<_>) =
            self.arguments(block).enumerate().partition(|&(index, _)| remove(index));
        if let Some(found) = removed.iter().find_map(|&(_, argument)| self.uses(argument).next()) {
            return Err(found.stmt.error("it uses a block argument that is to be removed"));
        }
        for (_, argument) in &removed {
            self.values[argument.id].origin = Origin::DELETED;
        }
        self.blocks[block.id].arguments = kept.iter().map(|(_, argument)| argument.id).collect();
        if !removed.is_empty() {
            self.record(|_| Change::Reshaped(block));
        }
        Ok(())
    }

    /// Puts `block` right after `after`, which may be in another region.
    #[track_caller]
    pub fn move_block(&mut self, block: Block, after: Block) -> Result<()> {
        self.expect_outside(after, block)?;
        self.unlink_block(block.id);
        let &BlockData { region, next, .. } = &self.blocks[after.id];
        self.link_block(block.id, region, next);
        Ok(())
    }

    /// Moves a block to the end of its own region.
    pub(crate) fn move_block_to_end(&mut self, block: Block) {
        let &BlockData { region, next, .. } = &self.blocks[block.id];
        if next != Id::NONE {
            self.unlink_block(block.id);
            self.link_block(block.id, region, Id::NONE);
        }
    }

    /// Moves `stmt` and the statements after it to a new block that follows theirs, and returns that block.
    #[track_caller]
    pub fn split_block(&mut self, stmt: Stmt) -> Result<Block> {
        let head = Block { owner: self.owner, id: self.gap(Position::Before(stmt))?.block };
        let tail = self.append_block(self.parent_region(head), []);
        self.move_block(tail, head)?;
        self.move_stmts_from(stmt.id, Gap { block: tail.id, next: Id::NONE });
        Ok(tail)
    }

    /// Moves what stands before `stmt` to a new block just before its own, and gives that. The new block takes over the
    /// arguments and the branches that led here, and has no terminator.
    ///
    /// It costs as much as the head is long, where [`Ir::split_block`] costs as much as the tail: a walk from the top
    /// that splits at every step stays linear with this one.
    #[track_caller]
    pub fn split_head(&mut self, stmt: Stmt) -> Result<Block> {
        let tail = self.gap(Position::Before(stmt))?.block;
        let region = self.blocks[tail].region;
        let head = self.append_block(Region { owner: self.owner, id: region }, []);
        self.unlink_block(head.id);
        self.link_block(head.id, region, tail);
        while self.blocks[tail].first != stmt.id {
            let first = self.blocks[tail].first;
            self.unlink_stmt(first);
            self.link_stmt(first, Gap { block: head.id, next: Id::NONE });
        }
        let arguments = std::mem::take(&mut self.blocks[tail].arguments);
        for &argument in &arguments {
            self.values[argument].origin = Origin::argument(head.id);
        }
        self.blocks[head.id].arguments = arguments;
        self.blocks[head.id].first_edge = std::mem::replace(&mut self.blocks[tail].first_edge, super::NONE);
        for slot in super::uses::slots(&self.edge_links, self.blocks[head.id].first_edge).collect::<Vec<_>>() {
            self.edges[slot as usize].block = head.id;
            self.record_modified(self.edge_links[slot as usize].user);
        }
        Ok(head)
    }

    /// Moves all the statements of `block` to `position`, with `arguments` in place of its own, and deletes it.
    /// Refused while anything branches to it.
    #[track_caller]
    pub fn inline_block(&mut self, block: Block, position: Position, arguments: &[Value]) -> Result<()> {
        let gap = self.gap(position)?;
        self.expect_outside(Block { owner: self.owner, id: gap.block }, block)?;
        if let Some(branch) = self.predecessors(block).next() {
            return Err(branch.stmt.error("it branches to a block that is to be inlined"));
        }
        let own: Vec<Value> = self.arguments(block).collect();
        let is_own = |&value: &Value| self.defining_stmt(value).is_none() && self.defining_block(value) == Some(block);
        if own.len() != arguments.len() {
            let has = counted(own.len(), "argument");
            let given = counted(arguments.len(), "value");
            return Err(Error::new(format!("a block with {has} cannot be inlined with {given} for them")));
        }
        if arguments.iter().any(is_own) {
            return Err(Error::new("a block cannot be inlined with its own arguments in place of them"));
        }
        for (&old, &new) in own.iter().zip(arguments) {
            self.expect_same_type(old, new)?;
        }

        // Nothing can fail from here on.
        for (old, new) in own.iter().zip(arguments) {
            self.move_uses(old.id, new.id);
        }
        self.move_stmts_from(self.blocks[block.id].first, gap);
        self.unlink_block(block.id);
        self.mark_block_deleted(block.id);
        Ok(())
    }

    /// Deletes blocks, which may branch to each other and use each other's values. Refused if anything else does.
    #[track_caller]
    pub fn delete_blocks(&mut self, blocks: &[Block]) -> Result<()> {
        let mut doomed: SmallVec<[Block; 4]> = SmallVec::from_slice(blocks);
        doomed.sort_unstable();
        let expect_doomed = |found: Use<'_>| {
            let mut around = found.stmt.ancestors().filter_map(StmtRef::parent_block);
            if around.any(|block| doomed.binary_search(&block).is_ok()) {
                return Ok(());
            }
            Err(found.stmt.error("it refers to a block that is to be deleted, or to a value in one"))
        };
        for &block in blocks {
            for value in self.arguments(block).chain(self.stmts(block).flat_map(StmtRef::results)) {
                for found in self.uses(value) {
                    expect_doomed(found)?;
                }
            }
            for branch in self.predecessors(block) {
                expect_doomed(branch)?;
            }
        }
        for &block in blocks {
            if self.has_block(block) {
                while self.blocks[block.id].last != Id::NONE {
                    self.erase(self.blocks[block.id].last);
                }
                self.unlink_block(block.id);
                self.mark_block_deleted(block.id);
            }
        }
        Ok(())
    }

    /// Refuses a `target` that is `moved`, or is inside it.
    #[track_caller]
    fn expect_outside(&self, target: Block, moved: Block) -> Result<()> {
        self.block_data(moved);
        let outer = |&block: &Block| self.parent_stmt(self.parent_region(block))?.parent_block();
        if std::iter::successors(Some(target), outer).any(|block| block == moved) {
            return Err(Error::new("a block cannot be moved into itself"));
        }
        Ok(())
    }

    /// Moves `first` and the statements after it to `gap`, which is in another block.
    fn move_stmts_from(&mut self, first: StmtId, gap: Gap) {
        let mut stmt = first;
        while stmt != Id::NONE {
            let next = self.stmts[stmt].next;
            self.unlink_stmt(stmt);
            self.link_stmt(stmt, gap);
            stmt = next;
        }
    }
}
