//! Rebuilds a statement with fewer operands, results or block arguments.

use std::collections::HashMap;
use std::hash::Hash;

use kirin_core::Result;
use kirin_fold::prelude::*;

use crate::support::regions::terminator;

/// Which entries of a list of operands, results or arguments are to go.
#[derive(Clone, Copy)]
pub(super) struct Dropped<'a> {
    /// The position at which `mask` starts. What it does not cover stays.
    start: usize,
    mask: &'a [bool],
}

impl<'a> Dropped<'a> {
    pub const NONE: Self = Self { start: 0, mask: &[] };

    pub fn marked(mask: &'a [bool]) -> Self {
        Self { start: 0, mask }
    }

    /// The same, for a list that has `start` other entries in front.
    pub fn after(self, start: usize) -> Self {
        Self { start, ..self }
    }

    fn contains(self, index: usize) -> bool {
        index >= self.start && self.mask.get(index - self.start) == Some(&true)
    }

    fn remaining(self, values: impl Iterator<Item = Value>) -> Vec<Value> {
        values.enumerate().filter(|&(index, _)| !self.contains(index)).map(|(_, value)| value).collect()
    }
}

/// Replaces `stmt` by a copy that takes over its regions, but lacks some operands and some unused results.
pub(super) fn shrink(ir: &mut Ir, stmt: Stmt, operands: Dropped<'_>, results: Dropped<'_>) -> Result<()> {
    let old = ir.stmt(stmt);
    let kept = results.remaining(old.results());
    let regions: Vec<Region> = old.regions().collect();
    let draft = old
        .to_draft()
        .with_operands(operands.remaining(old.operands()))
        .with_result_types(kept.iter().map(|&result| ir.ty(result).clone()));
    let regions: Vec<Region> = regions.into_iter().map(|region| ir.take_region(region)).collect();
    let new = ir.insert(Position::Before(stmt), draft.with_regions(regions))?;
    let results: Vec<Value> = ir.stmt(new).results().collect();
    for (old, new) in kept.into_iter().zip(results) {
        ir.replace_uses(old, new)?;
    }
    ir.delete(stmt)
}

/// Drops some operands of the terminator of a region of one block.
pub(super) fn shrink_terminator(ir: &mut Ir, region: Region, operands: Dropped<'_>) -> Result<()> {
    let Some(last) = terminator(ir, region).map(StmtRef::id) else { return Ok(()) };
    shrink(ir, last, operands, Dropped::NONE)
}

/// Drops some unused arguments of a region.
pub(super) fn shrink_arguments(ir: &mut Ir, region: Region, arguments: Dropped<'_>) -> Result<()> {
    let Some(block) = ir.entry_block(region) else { return Ok(()) };
    ir.remove_arguments(block, |index| arguments.contains(index))
}

/// For each key, the position of the first that equals it, if that is an earlier one.
pub(super) fn earlier_duplicates<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K>) -> Vec<Option<usize>> {
    if keys.len() < 2 {
        return vec![None; keys.len()];
    }
    let mut first_positions = HashMap::new();
    let mut duplicates = Vec::with_capacity(keys.len());
    for (index, key) in keys.enumerate() {
        let first = *first_positions.entry(key).or_insert(index);
        duplicates.push((first != index).then_some(first));
    }
    duplicates
}
