//! Promotes the cells of private allocations to SSA values, as LLVM's mem2reg and SROA do.
//!
//! Each cell becomes a slot. A slot gets an argument (a phi) in the blocks where its values meet and are needed, and is
//! carried through the statements whose regions store to it. Renaming then walks the dominator tree with the current
//! value of each slot. Carried values that nothing uses are left for the clean-up that follows.

use std::collections::{BTreeMap, BTreeSet};

use kirin_core::traits::Yield;
use kirin_core::{Block, Constant, DominatorTree, Ir, Position, Region, Result, ScopedMap, Stmt, StmtRef, Type, Value};
use rustc_hash::FxHashMap;

use super::placement::{Placement, Usage, Usages};
use crate::alias::{AliasAnalysis, CalleeEffects, CellAccess, Effect, ObjectId, Origin};
use crate::dead_code;

/// A slot is known by the number of its cell.
type SlotId = u32;

struct Slot {
    ty: Type,
    allocation: Stmt,
}

/// What is to be promoted, and where it is used.
#[derive(Default)]
struct Plan {
    slots: BTreeMap<SlotId, Slot>,
    /// The slot of each load and store.
    accesses: FxHashMap<Stmt, SlotId>,
    /// What each block does with the slots that are allocated in its region or further out.
    usages: FxHashMap<Block, BTreeMap<SlotId, Usage>>,
    /// The slots that each statement with regions must carry.
    carried: FxHashMap<Stmt, BTreeSet<SlotId>>,
    allocated: FxHashMap<Stmt, Vec<SlotId>>,
    /// Whether each statement that was asked about can carry more values.
    can_carry: FxHashMap<Stmt, bool>,
}

/// Promotes the allocations of which at most `most_cells` are used. Tells whether there were any.
pub(in crate::passes) fn promote(ir: &mut Ir, most_cells: usize) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    dead_code::remove_unreachable_blocks(ir)?;
    let plan = Plan::new(ir, most_cells);
    if plan.slots.is_empty() {
        return Ok(false);
    }
    let regions: Vec<Region> = ir.root().regions().collect();
    let mut renamer = Renamer { ir, plan: &plan, current: ScopedMap::new(), poisons: FxHashMap::default() };
    for region in regions {
        renamer.rename_region(region, &[])?;
    }
    dead_code::remove_all(ir)?;
    Ok(true)
}

/// The statements from `stmt` outwards that stand in the region of `allocation`, or inside it.
fn ancestors_up_to(stmt: StmtRef<'_>, allocation: Stmt) -> impl Iterator<Item = StmtRef<'_>> {
    let home = stmt.ir().stmt(allocation).parent_region();
    std::iter::successors(
        Some(stmt),
        move |inner| if inner.parent_region() == home { None } else { inner.parent_stmt() },
    )
}

impl Plan {
    fn new(ir: &Ir, most_cells: usize) -> Self {
        let aliases = AliasAnalysis::new(ir, &CalleeEffects::default());
        let mut plan = Self::default();
        let mut users: BTreeMap<ObjectId, Vec<StmtRef<'_>>> = BTreeMap::new();
        for stmt in ir.own_stmts() {
            let is_unknown_branch = stmt.is_unknown() && stmt.successors().len() > 0;
            if is_unknown_branch || !stmt.own_regions().all(|region| stmt.runs_in_order(region)) {
                return plan;
            }
            for access in aliases.accesses(stmt.id()) {
                if access.effect != Effect::Free {
                    users.entry(access.object).or_default().push(stmt);
                }
            }
        }
        for (id, stmts) in users {
            let object = aliases.object(id);
            let accesses: Option<Vec<(StmtRef<'_>, CellAccess)>> =
                stmts.into_iter().map(|stmt| Some((stmt, aliases.cell_access(stmt)?))).collect();
            if object.origin == Origin::Private
                && let (Some(allocation), Some(accesses)) = (object.allocation, accesses)
            {
                plan.try_to_add(ir, allocation, &accesses, most_cells);
            }
        }
        plan
    }

    /// `accesses` are all those of the allocation, in the order of the text.
    fn try_to_add(&mut self, ir: &Ir, allocation: Stmt, accesses: &[(StmtRef<'_>, CellAccess)], most_cells: usize) {
        let types: BTreeMap<SlotId, &Type> = accesses.iter().map(|(_, own)| (own.cell.id, ir.ty(own.value))).collect();
        let has_poison = |&ty: &&Type| ty.has_poison() && ir.group().can_hold(&Constant::poison(ty.clone()));
        if types.len() > most_cells || !types.values().all(has_poison) {
            return;
        }
        let (_, first) = accesses[0];
        for &(stmt, own) in accesses {
            let is_load = own.access.effect == Effect::Read;
            let is_apart = own.cell.is_fixed && own.cell.row == first.cell.row;
            if !is_apart || types[&own.cell.id] != ir.ty(own.value) || stmt.results().len() != usize::from(is_load) {
                return;
            }
            let mut can_carry =
                |outer: StmtRef<'_>| *self.can_carry.entry(outer.id()).or_insert_with(|| outer.can_carry_more());
            if !is_load && !ancestors_up_to(stmt, allocation).skip(1).all(&mut can_carry) {
                return;
            }
        }

        self.allocated.entry(allocation).or_default().extend(types.keys());
        for (slot, ty) in types {
            self.slots.insert(slot, Slot { ty: ty.clone(), allocation });
        }
        for &(stmt, own) in accesses {
            let slot = own.cell.id;
            let stores = own.access.effect == Effect::Write;
            self.accesses.insert(stmt.id(), slot);
            for outer in ancestors_up_to(stmt, allocation) {
                if let Some(block) = outer.parent_block() {
                    // A store inside a region may not run, and then the old value stays.
                    let first = Usage { reads_incoming: !stores || outer != stmt, stores };
                    self.usages.entry(block).or_default().entry(slot).or_insert(first).stores |= stores;
                }
                if stores && outer != stmt {
                    self.carried.entry(outer.id()).or_default().insert(slot);
                }
            }
        }
    }

    /// The slots that need an argument in each block of a region whose exits yield `yielded`.
    fn block_arguments(&self, ir: &Ir, tree: &DominatorTree, yielded: &[SlotId]) -> FxHashMap<Block, Vec<SlotId>> {
        debug_assert!(yielded.is_sorted());
        let mut arguments: FxHashMap<Block, Vec<SlotId>> = FxHashMap::default();
        if tree.preorder().len() < 2 {
            return arguments;
        }
        let mut by_slot: BTreeMap<SlotId, Usages> = BTreeMap::new();
        for &(block, _) in tree.preorder() {
            for (&slot, &usage) in self.usages.get(&block).into_iter().flatten() {
                by_slot.entry(slot).or_default().push((block, usage));
            }
        }
        let placement = Placement::new(ir, tree);
        for (slot, usages) in by_slot {
            let home = ir.stmt(self.slots[&slot].allocation).parent_block();
            for block in placement.blocks_with_argument(&usages, home, yielded.binary_search(&slot).is_ok()) {
                arguments.entry(block).or_default().push(slot);
            }
        }
        arguments
    }
}

struct Renamer<'a> {
    ir: &'a mut Ir,
    plan: &'a Plan,
    /// `None` for a slot that has just been allocated.
    current: ScopedMap<SlotId, Option<Value>>,
    /// The poison that a slot holds until it is stored to.
    poisons: FxHashMap<SlotId, Value>,
}

impl Renamer<'_> {
    fn current_value(&mut self, slot: SlotId) -> Result<Value> {
        if let Some(value) = self.current.get(slot).flatten().or(self.poisons.get(&slot).copied()) {
            return Ok(value);
        }
        let Slot { ty, allocation } = &self.plan.slots[&slot];
        let poison = self.ir.emit(Position::Before(*allocation), Constant::poison(ty.clone()))?;
        self.poisons.insert(slot, poison);
        Ok(poison)
    }

    fn current_values(&mut self, slots: &[SlotId]) -> Result<Vec<Value>> {
        slots.iter().map(|&slot| self.current_value(slot)).collect()
    }

    fn add_arguments(&mut self, block: Block, slots: &[SlotId]) {
        for &slot in slots {
            self.current.insert(slot, Some(self.ir.add_argument(block, self.plan.slots[&slot].ty.clone())));
        }
    }

    /// Rewrites a region whose exits are to yield `yielded` as well.
    fn rename_region(&mut self, region: Region, yielded: &[SlotId]) -> Result<()> {
        let tree = DominatorTree::new(self.ir, region);
        let arguments = self.plan.block_arguments(self.ir, &tree, yielded);
        let arguments_of = |block: Block| arguments.get(&block).map_or(&[][..], Vec::as_slice);
        let outer = self.current.mark();
        // For each dominator of this block, the state at its end.
        let mut path = Vec::new();
        for &(block, depth) in tree.preorder() {
            path.truncate(depth as usize);
            if let Some(&mark) = path.last() {
                self.current.roll_back(mark);
            }
            self.add_arguments(block, arguments_of(block));
            for stmt in self.ir.stmts(block).map(StmtRef::id).collect::<Vec<_>>() {
                self.rename(stmt)?;
            }
            path.push(self.current.mark());

            let Some(last) = self.ir.last_stmt(block).map(StmtRef::id) else { continue };
            let mut successors = self.ir.stmt(last).to_successors();
            if successors.is_empty() && !yielded.is_empty() {
                let values = self.current_values(yielded)?;
                self.ir.insert(Position::Before(last), self.ir.stmt(last).to_draft().with_more_operands(&values))?;
                self.ir.delete(last)?;
            } else if successors.iter().any(|successor| !arguments_of(successor.block).is_empty()) {
                for successor in &mut successors {
                    successor.arguments.extend(self.current_values(arguments_of(successor.block))?);
                }
                self.ir.set_successors(last, &successors)?;
            }
        }
        self.current.roll_back(outer);
        Ok(())
    }

    fn rename(&mut self, id: Stmt) -> Result<()> {
        let stmt = self.ir.stmt(id);
        if let Some(&slot) = self.plan.accesses.get(&id) {
            if let Some(stored) = stmt.stored_value() {
                self.current.insert(slot, Some(stored));
                return self.ir.delete(id);
            }
            let value = self.current_value(slot)?;
            return self.ir.replace(id, &[value]);
        }
        for &slot in self.plan.allocated.get(&id).into_iter().flatten() {
            self.current.insert(slot, None);
        }
        let regions: Vec<Region> = stmt.own_regions().collect();
        if let Some(slots) = self.plan.carried.get(&id) {
            return self.carry(id, &regions, &Vec::from_iter(slots.iter().copied()));
        }
        for region in regions {
            self.rename_region(region, &[])?;
        }
        Ok(())
    }

    /// Gives a statement one more result for each of `slots`. Unless it is a choice, it and its regions take as many
    /// more values.
    fn carry(&mut self, id: Stmt, regions: &[Region], slots: &[SlotId]) -> Result<()> {
        let stmt = self.ir.stmt(id);
        let is_choice = stmt.is_choice();
        let old_results: Vec<Value> = stmt.results().collect();
        let empty_yield = stmt.children().find(|inner| inner.has_trait::<Yield>()).map(StmtRef::to_draft);
        let mut draft = stmt.to_draft();
        if !is_choice {
            draft = draft.with_more_operands(&self.current_values(slots)?);
        }
        for &region in regions {
            let mark = self.current.mark();
            match (self.ir.entry_block(region), &empty_yield) {
                (Some(entry), _) if !is_choice => self.add_arguments(entry, slots),
                // A region without a block must now yield the old values.
                (None, Some(terminator)) => {
                    let block = self.ir.append_block(region, []);
                    self.ir.insert(Position::End(block), terminator.clone())?;
                }
                _ => {}
            }
            self.rename_region(region, slots)?;
            self.current.roll_back(mark);
        }
        let old_types = old_results.iter().map(|&result| self.ir.ty(result));
        let types = old_types.chain(slots.iter().map(|slot| &self.plan.slots[slot].ty));
        let draft = draft.with_result_types(types.cloned());
        let draft = draft.with_regions(regions.iter().map(|&region| self.ir.take_region(region)));
        let new = self.ir.insert(Position::Before(id), draft)?;
        let results: Vec<Value> = self.ir.stmt(new).results().collect();
        let (kept, added) = results.split_at(old_results.len());
        for (&slot, &result) in slots.iter().zip(added) {
            self.current.insert(slot, Some(result));
        }
        self.ir.replace(id, kept)
    }
}
