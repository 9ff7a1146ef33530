//! Common subexpression elimination (CSE), scoped by dominance.
//!
//! A walk of the dominator tree keeps the pure statements that are in scope. One that is equivalent to an earlier one
//! is replaced by it. That is right because the earlier one has run whenever the later does, and neither has
//! side effects.

use kirin_core::{Block, EntityMap, Ir, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::{self, MEMORY_ROUNDS};
use crate::alias::CalleeEffects;
use crate::cfg::{DominatorWalk, WalkStep};

/// How many statements with one hash are remembered. More than one arises mostly from regions that differ.
const MOST_PER_HASH: usize = 8;
/// How many statements are kept under one operand.
const BUCKET_SIZE: usize = 3;

/// Merges pure statements, and loads.
pub(super) fn run(ir: &mut Ir) -> Result<()> {
    merge_pure(ir, &DominatorWalk::new(ir))?;
    // Equal loads make equal statements, and equal indices make equal loads.
    for _ in 0..MEMORY_ROUNDS {
        if !memory::forward_loads(ir, &CalleeEffects::default())? || !merge_pure(ir, &DominatorWalk::new(ir))? {
            break;
        }
    }
    Ok(())
}

/// Merges each pure statement into an equivalent one that dominates it. Tells whether any was merged.
pub(super) fn merge_pure(ir: &mut Ir, walk: &DominatorWalk) -> Result<bool> {
    let has_merged = merge_along(ir, walk)?;
    if has_merged && walk.has_early_uses() {
        // On a cycle, a merge can make statements equal that have been passed.
        while merge_along(ir, &DominatorWalk::new(ir))? {}
    }
    Ok(has_merged)
}

fn merge_along(ir: &mut Ir, walk: &DominatorWalk) -> Result<bool> {
    let mut available = Available {
        walk,
        in_scope: EntityMap::with_capacity(ir.block_capacity()),
        by_operand: EntityMap::with_capacity(ir.value_capacity()),
        kept: Vec::with_capacity(walk.steps().len()),
        by_hash: FxHashMap::default(),
    };
    let mut has_merged = false;
    for &step in walk.steps() {
        match step {
            WalkStep::Enter(block) => available.in_scope[block] = true,
            WalkStep::Leave(block) => available.in_scope[block] = false,
            WalkStep::Stmt(id) => {
                let stmt = ir.stmt(id);
                if stmt.results().is_empty() || stmt.is_terminator() || !stmt.is_pure() || stmt.is_pinned_by_unknown() {
                    continue;
                }
                if let Some(earlier) = available.find_or_add(stmt) {
                    debug_assert_ne!(earlier, id, "the walk meets each statement once");
                    let results: SmallVec<[Value; 2]> = ir.stmt(earlier).results().collect();
                    ir.replace(id, &results)?;
                    has_merged = true;
                }
            }
        }
    }
    Ok(has_merged)
}

/// The statements that have been passed.
///
/// Equivalent statements share their operands, so each is kept under its newest one, which is nearly always still in
/// the processor's cache. Only what does not fit that bucket is hashed.
struct Available<'a> {
    walk: &'a DominatorWalk,
    in_scope: EntityMap<Block, bool>,
    /// Each bucket is a list in `kept`. A link is a position there, counted from one; zero ends the list.
    by_operand: EntityMap<Value, u32>,
    kept: Vec<Kept>,
    /// By the statement's hash and its enclosure.
    by_hash: FxHashMap<(u64, u32), SmallVec<[Stmt; 2]>>,
}

struct Kept {
    stmt: Stmt,
    next: u32,
}

impl Available<'_> {
    /// An equivalent statement that can stand for `stmt`. If there is none, `stmt` is remembered.
    fn find_or_add(&mut self, stmt: StmtRef<'_>) -> Option<Stmt> {
        let ir = stmt.ir();
        let enclosure = self.walk.enclosure(stmt.parent_block()?);
        let block_of = |other: Stmt| if ir.has_stmt(other) { ir.stmt(other).parent_block() } else { None };
        let is_in_scope = |other: Stmt| block_of(other).is_some_and(|block| self.in_scope[block]);
        let can_replace = |&other: &Stmt| {
            block_of(other).is_some_and(|block| self.in_scope[block] && self.walk.enclosure(block) == enclosure)
                && ir.stmt(other).is_equivalent_to(stmt)
        };

        if let Some(newest) = stmt.operands().max() {
            let mut link = self.by_operand[newest];
            let mut size = 0;
            while link > 0 {
                let kept = &self.kept[link as usize - 1];
                if can_replace(&kept.stmt) {
                    return Some(kept.stmt);
                }
                link = kept.next;
                size += 1;
            }
            if size < BUCKET_SIZE {
                self.kept.push(Kept { stmt: stmt.id(), next: self.by_operand[newest] });
                self.by_operand[newest] = self.kept.len() as u32;
                return None;
            }
        }
        if self.by_hash.capacity() == 0 {
            self.by_hash.reserve(self.walk.steps().len() / 4);
        }
        let candidates = self.by_hash.entry((stmt.equivalence_hash(), enclosure)).or_default();
        // A block that was left is never entered again, so what it holds can be dropped for good.
        candidates.retain(|other| is_in_scope(*other));
        if let Some(earlier) = candidates.iter().copied().find(can_replace) {
            return Some(earlier);
        }
        if candidates.len() == MOST_PER_HASH {
            candidates.remove(0);
        }
        candidates.push(stmt.id());
        None
    }
}
