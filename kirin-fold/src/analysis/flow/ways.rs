//! The edges of control flow, between blocks and through regions alike.

use kirin_core::traits::{AlwaysEntered, RegionFlow, Yield};
use kirin_core::{Block, Region, StmtRef, Value, Values};
use smallvec::SmallVec;

/// An edge into a block, or out of a statement's regions to its results.
pub(crate) struct Way<'a> {
    pub block: Option<Block>,
    /// Whether no other leads to the block.
    pub is_only: bool,
    receivers: Values<'a>,
    /// What goes to the last receivers.
    passed: SmallVec<[Value; 4]>,
}

impl Way<'_> {
    /// Each argument or result, with the value that it gets if that is known.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, Option<Value>)> {
        let missing = self.receivers.len().saturating_sub(self.passed.len());
        let passed = &self.passed[self.passed.len().saturating_sub(self.receivers.len())..];
        self.receivers.clone().zip(std::iter::repeat_n(None, missing).chain(passed.iter().copied().map(Some)))
    }
}

/// The ways that start at `stmt`, in the order of its `Selector`.
pub(crate) fn ways(stmt: StmtRef<'_>) -> SmallVec<[Way<'_>; 2]> {
    let ir = stmt.ir();
    let branches = stmt.successors().map(|(block, passed)| Way {
        block: Some(block),
        is_only: ir.single_predecessor(block).is_some(),
        receivers: ir.arguments(block),
        passed: passed.collect(),
    });
    let mut ways: SmallVec<_> = branches.collect();
    if stmt.regions().len() > 0 && (!stmt.is_isolated() || stmt == ir.root()) {
        ways.extend(entries(stmt));
    }
    if stmt.successors().len() == 0 && stmt.next().is_none() {
        ways.extend(exits(stmt).into_iter().flatten());
    }
    ways
}

/// The way into `region`, or else to the results of `holder`.
fn way<'a>(holder: StmtRef<'a>, region: Option<Region>, is_only: bool, passed: &[Value]) -> Way<'a> {
    let block = region.and_then(|region| holder.ir().entry_block(region));
    let receivers = block.map_or(holder.results(), |block| holder.ir().arguments(block));
    Way { block, is_only, receivers, passed: passed.into() }
}

fn entries(holder: StmtRef<'_>) -> Vec<Way<'_>> {
    let (operands, first): (SmallVec<[Value; 4]>, _) = (holder.operands().collect(), holder.regions().next());
    match holder.get_trait() {
        Some(RegionFlow::Choice) => holder.regions().map(|region| way(holder, Some(region), true, &[])).collect(),
        Some(RegionFlow::CountedLoop) => {
            let initial = &operands[operands.len().saturating_sub(holder.results().len())..];
            let may_skip = !holder.get_trait().is_some_and(|AlwaysEntered(is_entered)| is_entered(holder));
            [first].into_iter().chain(may_skip.then_some(None)).map(|to| way(holder, to, false, initial)).collect()
        }
        Some(RegionFlow::WhileLoop) => vec![way(holder, first, false, &operands)],
        _ => holder.regions().map(Some).chain([None]).map(|to| way(holder, to, false, &[])).collect(),
    }
}

fn exits(last: StmtRef<'_>) -> Option<SmallVec<[Way<'_>; 2]>> {
    let holder = last.parent_stmt()?;
    let (flow, first) = (holder.get_trait()?, holder.regions().next());
    let passed: SmallVec<[Value; 4]> = last.operands().filter(|_| last.has_trait::<Yield>()).collect();
    let is_alone = last.parent_region().and_then(|region| last.ir().single_block(region)).is_some();
    let targets: &[_] = match flow {
        RegionFlow::CountedLoop => &[(first, false), (None, false)],
        RegionFlow::WhileLoop if last.parent_region() == first => &[(holder.regions().nth(1), is_alone), (None, false)],
        RegionFlow::WhileLoop => &[(first, false)],
        _ => &[(None, false)],
    };
    Some(targets.iter().map(|&(to, is_only)| way(holder, to, is_only, &passed)).collect())
}
