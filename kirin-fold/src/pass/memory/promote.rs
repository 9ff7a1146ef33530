//! Turns the cells of private allocations into values.
//!
//! This is SSA construction, as in LLVM's mem2reg. A cell gets an argument in the blocks where its values meet and are needed, and
//! is carried through the statements whose regions store to it. Carried values that nothing uses are left for the clean-up that follows.

use std::collections::{BTreeMap, BTreeSet};

use kirin_core::__private::methods::*;
use kirin_core::__private::{DominatorTree, contents};
use kirin_core::traits::{RegionFlow, Yield};
use kirin_core::{Block, Constant, Draft, Ir, Position, Region, Result, Stmt, StmtRef, Type, Value};
use rustc_hash::FxHashMap;

use super::placement::{Placement, Usage, Usages};
use crate::analysis::memory::callees::Callees;
use crate::analysis::memory::clock::Scoped;
use crate::analysis::memory::{Class, Effect, Memory, RootId, is_sequential, own_regions};
use crate::analysis::schedule::Schedule;
use crate::pass::dce;

struct Slot {
    ty: Type,
    allocation: Stmt,
}

struct Promoter<'a> {
    ir: &'a mut Ir,
    slots: BTreeMap<u32, Slot>,
    accesses: FxHashMap<Stmt, u32>,
    /// What each block does with the slots that are allocated in its region or further out.
    usages: FxHashMap<Block, BTreeMap<u32, Usage>>,
    /// The slots that each statement with regions must carry.
    carried: FxHashMap<Stmt, BTreeSet<u32>>,
    allocated: FxHashMap<Stmt, Vec<u32>>,
    current: Scoped<u32, Option<Value>>,
    /// The poison that a slot holds until it is stored to.
    blanks: FxHashMap<u32, Value>,
}

/// Promotes the allocations of which at most `most_cells` are used. Returns whether there were any.
pub(crate) fn run(ir: &mut Ir, most_cells: usize) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    for region in Schedule::new(ir).branching {
        dce::remove_unreachable_blocks(ir, region)?;
    }
    let memory = Memory::new(ir, &Callees::default());
    let (slots, accesses, usages, carried, allocated, blanks) = Default::default();
    let mut promoter = Promoter { ir, slots, accesses, usages, carried, allocated, current: Scoped::new(), blanks };
    promoter.plan(&memory, most_cells);
    if promoter.slots.is_empty() {
        return Ok(false);
    }
    for region in promoter.ir.root().regions().collect::<Vec<_>>() {
        promoter.region(region, &[])?;
    }
    dce::run(ir).map(|()| true)
}

/// The statements from `stmt` outwards that stand in the region of `allocation`, or inside it.
fn up_to<'a>(stmt: StmtRef<'a>, allocation: Stmt) -> impl Iterator<Item = StmtRef<'a>> {
    let home = stmt.ir().stmt(allocation).parent_region();
    std::iter::successors(Some(stmt), move |inner| inner.parent_stmt().filter(|_| inner.parent_region() != home))
}

fn can_carry(stmt: StmtRef<'_>) -> bool {
    let ir = stmt.ir();
    let mut exits = stmt.regions().flat_map(|region| ir.blocks(region)).map(|block| ir.last_stmt(block));
    stmt.has_trait::<RegionFlow>()
        && exits.all(|last| last.is_some_and(|last| last.has_trait::<Yield>() || last.successors().len() > 0))
}

impl Promoter<'_> {
    fn plan(&mut self, memory: &Memory, most_cells: usize) {
        let (ir, mut by_root) = (&*self.ir, BTreeMap::<RootId, Vec<StmtRef<'_>>>::new());
        let (stmts, mut is_plain) = (ir.root().walk().filter(|stmt| ir.has_stmt(stmt.id())), true);
        for stmt in stmts {
            is_plain &= !(stmt.is_unknown() && stmt.successors().len() > 0);
            is_plain &= own_regions(stmt).all(|region| is_sequential(stmt, region));
            let touches = memory.touches(stmt.id()).iter().filter(|touch| touch.effect != Effect::Free);
            touches.for_each(|touch| by_root.entry(touch.root).or_default().push(stmt));
        }
        let mut carriers = FxHashMap::default();
        for (root, stmts) in
            by_root.into_iter().filter(|&(root, _)| is_plain && memory.roots[root].class == Class::Private)
        {
            let Some(allocation) = memory.roots[root].allocation else { continue };
            let Some(accesses) = stmts.iter().map(|&stmt| memory.access(stmt)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let types: BTreeMap<u32, &Type> =
                accesses.iter().map(|&(_, cell, value)| (cell.id, ir.ty(value))).collect();
            let has_poison = |ty: &&Type| {
                ty.has_poison() && ir.group().constant_holder(None, &Constant::poison((*ty).clone())).is_some()
            };
            let is_promotable = stmts.iter().zip(&accesses).all(|(&stmt, &(touch, cell, value))| {
                let mut around = up_to(stmt, allocation).skip(1).filter(|_| touch.effect == Effect::Write);
                (cell.is_fixed && cell.row == accesses[0].1.row && types[&cell.id] == ir.ty(value))
                    && stmt.results().len() == usize::from(touch.effect == Effect::Read)
                    && around.all(|outer| *carriers.entry(outer.id()).or_insert_with(|| can_carry(outer)))
            });
            if !is_promotable || types.len() > most_cells || !types.values().all(has_poison) {
                continue;
            }
            self.allocated.entry(allocation).or_default().extend(types.keys());
            self.slots.extend(types.into_iter().map(|(cell, ty)| (cell, Slot { ty: ty.clone(), allocation })));
            for (stmt, (touch, cell, _)) in stmts.into_iter().zip(accesses) {
                self.accesses.insert(stmt.id(), cell.id);
                let stores = touch.effect == Effect::Write;
                for holder in up_to(stmt, allocation) {
                    if let Some(block) = holder.parent_block() {
                        // Accesses come in order. A store inside a region may not run, and then the old value stays.
                        let first = Usage { reads_incoming: !stores || holder != stmt, stores };
                        self.usages.entry(block).or_default().entry(cell.id).or_insert(first).stores |= stores;
                    }
                    if stores && holder != stmt {
                        self.carried.entry(holder.id()).or_default().insert(cell.id);
                    }
                }
            }
        }
    }

    /// The slots that need an argument in each block of a region whose exits yield `yielded`, which is sorted.
    fn meetings(&self, tree: &DominatorTree, yielded: &[u32]) -> FxHashMap<Block, Vec<u32>> {
        let mut by_slot = BTreeMap::<u32, Usages>::new();
        for &(block, _) in tree.preorder() {
            for (&slot, &usage) in self.usages.get(&block).into_iter().flatten() {
                by_slot.entry(slot).or_default().push((block, usage));
            }
        }
        let placement = Placement::new(self.ir, tree);
        let mut meetings = FxHashMap::<Block, Vec<u32>>::default();
        for (slot, usages) in by_slot {
            let home = self.ir.stmt(self.slots[&slot].allocation).parent_block();
            for block in placement.blocks_with_argument(&usages, home, yielded.binary_search(&slot).is_ok()) {
                meetings.entry(block).or_default().push(slot);
            }
        }
        meetings
    }

    fn held(&mut self, slot: u32) -> Result<Value> {
        if let Some(value) = self.current.get(slot).flatten().or(self.blanks.get(&slot).copied()) {
            return Ok(value);
        }
        let Slot { ty, allocation } = &self.slots[&slot];
        let blank = self.ir.emit(Position::Before(*allocation), Constant::poison(ty.clone()))?;
        Ok(*self.blanks.entry(slot).or_insert(blank))
    }

    fn all_held(&mut self, slots: &[u32]) -> Result<Vec<Value>> {
        slots.iter().map(|&slot| self.held(slot)).collect()
    }

    fn add_arguments(&mut self, block: Block, slots: &[u32]) {
        for &slot in slots {
            self.current.set(slot, Some(self.ir.add_argument(block, self.slots[&slot].ty.clone())));
        }
    }

    /// Rewrites a region whose exits are to yield `yielded` as well.
    fn region(&mut self, region: Region, yielded: &[u32]) -> Result<()> {
        let (tree, outer, mut path) = (DominatorTree::new(self.ir, region), self.current.mark(), Vec::new());
        let meetings = if tree.preorder().len() > 1 { self.meetings(&tree, yielded) } else { FxHashMap::default() };
        let meeting = |block: Block| meetings.get(&block).map_or(&[][..], Vec::as_slice);
        for &(block, depth) in tree.preorder() {
            path.truncate(depth as usize);
            path.last().into_iter().for_each(|&mark| self.current.undo(mark));
            self.add_arguments(block, meeting(block));
            self.ir
                .stmts(block)
                .map(StmtRef::id)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|stmt| self.visit(stmt))?;
            path.push(self.current.mark());
            let Some(last) = self.ir.last_stmt(block) else { continue };
            let mut successors = last.to_successors();
            let last = last.id();
            if successors.is_empty() && !yielded.is_empty() {
                let (draft, values) = (self.ir.stmt(last).to_draft(), self.all_held(yielded)?);
                self.ir.insert(Position::Before(last), with_more_operands(draft, &values))?;
                self.ir.delete(last)?;
            } else if successors.iter().any(|successor| !meeting(successor.block).is_empty()) {
                for successor in &mut successors {
                    successor.arguments.extend(self.all_held(meeting(successor.block))?);
                }
                self.ir.set_successors(last, &successors)?;
            }
        }
        self.current.undo(outer);
        Ok(())
    }

    fn visit(&mut self, id: Stmt) -> Result<()> {
        let stmt = self.ir.stmt(id);
        if let Some(&slot) = self.accesses.get(&id) {
            let stored = crate::analysis::memory::marked(
                stmt,
                kirin_core::__private::Side::Operands,
                kirin_core::__private::mark::STORED,
            )
            .next();
            let Some(stored) = stored else { return self.held(slot).and_then(|value| self.ir.replace(id, &[value])) };
            self.current.set(slot, Some(stored));
            return self.ir.delete(id);
        }
        let regions: Vec<Region> = own_regions(stmt).collect();
        self.allocated.get(&id).into_iter().flatten().for_each(|&slot| self.current.set(slot, None));
        match self.carried.remove(&id) {
            Some(slots) => self.carry(id, &regions, &Vec::from_iter(slots)),
            None => regions.into_iter().try_for_each(|region| self.region(region, &[])),
        }
    }

    /// Gives a statement one more result for each of `slots`, and a loop as many more operands.
    fn carry(&mut self, id: Stmt, regions: &[Region], slots: &[u32]) -> Result<()> {
        let stmt = self.ir.stmt(id);
        let (is_loop, mut draft) = (stmt.get_trait() != Some(&RegionFlow::Choice), stmt.to_draft());
        let (old, exit): (Vec<Value>, _) =
            (stmt.results().collect(), stmt.children().find(|inner| inner.has_trait::<Yield>()).map(StmtRef::to_draft));
        if is_loop {
            draft = with_more_operands(draft, &self.all_held(slots)?);
        }
        for &region in regions {
            let mark = self.current.mark();
            match (self.ir.entry_block(region), &exit) {
                (Some(entry), _) if is_loop => self.add_arguments(entry, slots),
                (None, Some(exit)) => {
                    let block = self.ir.append_block(region, []);
                    self.ir.insert(Position::End(block), exit.clone())?;
                }
                _ => {}
            }
            self.region(region, slots)?;
            self.current.undo(mark);
        }
        let types = old.iter().map(|&result| self.ir.ty(result)).chain(slots.iter().map(|slot| &self.slots[slot].ty));
        let draft = draft.with_result_types(types.cloned());
        let draft = draft.with_regions(regions.iter().map(|&region| self.ir.take_region(region)));
        let new = self.ir.insert(Position::Before(id), draft)?;
        let results: Vec<Value> = self.ir.stmt(new).results().collect();
        slots.iter().zip(&results[old.len()..]).for_each(|(&slot, &result)| self.current.set(slot, Some(result)));
        self.ir.replace(id, &results[..old.len()])
    }
}

fn with_more_operands(draft: Draft, values: &[Value]) -> Draft {
    let mut contents = contents(draft);
    contents.extend_operands(values);
    contents.finish()
}
