//! The edges of control flow, between blocks and through regions alike, with the values that they pass.
//!
//! A statement declares how control moves through its regions with [`RegionFlow`]. This file is the one place that
//! works out what follows from that, as MLIR's `RegionBranchOpInterface` and `LoopLikeOpInterface` do.

use smallvec::SmallVec;

use crate::statement::field::{Arity, Field};
use crate::traits::{AlwaysEntered, RegionFlow, RegionPoint, Selector, Yield};
use crate::{Block, Region, StmtRef, Value, Values};

/// An edge into a block, or out of a statement's regions to its results.
#[derive(Clone, Debug)]
pub struct FlowEdge<'a> {
    /// The block that it enters; `None` if it leads to the results of the statement that holds the regions.
    pub target: Option<Block>,
    /// Whether no other edge leads to the target.
    pub is_only_entry: bool,
    receivers: Values<'a>,
    /// These go to the last receivers.
    passed: Values<'a>,
}

impl FlowEdge<'_> {
    /// Each argument of the target, or each result, with the value that it gets. There is none for an induction
    /// variable, nor for a statement that does not say how values pass through it.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, Option<Value>)> {
        let unknown = self.receivers.len().saturating_sub(self.passed.len());
        let passed = last(&self.passed, self.receivers.len()).map(Some);
        self.receivers.clone().zip(std::iter::repeat_n(None, unknown).chain(passed))
    }
}

/// The parts of a [`RegionFlow::CountedLoop`] whose body is one block. The four lists have one value for each that
/// is carried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountedLoop<'a> {
    /// The body.
    pub body: Block,
    /// Its [`Yield`].
    pub terminator: StmtRef<'a>,
    /// The operands that the carried values start as.
    pub initial: Values<'a>,
    /// The body's arguments after the induction variable.
    pub arguments: Values<'a>,
    /// What a trip hands to the next.
    pub yielded: Values<'a>,
    /// What the carried values end as.
    pub results: Values<'a>,
}

/// At most the last `count` of `values`.
fn last<'a>(values: &Values<'a>, count: usize) -> Values<'a> {
    values.slice(values.len().saturating_sub(count)..values.len())
}

const COUNTED_LOOP: &[(RegionPoint, RegionPoint)] = &[
    (RegionPoint::Parent, RegionPoint::Region(0)),
    (RegionPoint::Parent, RegionPoint::Parent),
    (RegionPoint::Region(0), RegionPoint::Region(0)),
    (RegionPoint::Region(0), RegionPoint::Parent),
];

const WHILE_LOOP: &[(RegionPoint, RegionPoint)] = &[
    (RegionPoint::Parent, RegionPoint::Region(0)),
    (RegionPoint::Region(0), RegionPoint::Region(1)),
    (RegionPoint::Region(0), RegionPoint::Parent),
    (RegionPoint::Region(1), RegionPoint::Region(0)),
];

impl<'a> StmtRef<'a> {
    /// The edges that start here, in the order of the statement's [`Selector`]: to its successors, into its regions,
    /// and, if it ends a region, to wherever its parent goes next.
    ///
    /// A statement without a [`RegionFlow`] has an edge to each region and to its results, and these pass no
    /// known value.
    pub fn flow_edges(self) -> impl Iterator<Item = FlowEdge<'a>> {
        let ir = self.ir();
        let mut edges: SmallVec<[FlowEdge<'a>; 2]> = SmallVec::new();
        for (block, passed) in self.successors() {
            let is_only_entry = ir.single_predecessor(block).is_some();
            edges.push(FlowEdge { target: Some(block), is_only_entry, receivers: ir.arguments(block), passed });
        }
        if self.regions().len() > 0 && (!self.is_isolated() || self == ir.root()) {
            self.add_entries(&mut edges);
        }
        if self.successors().len() == 0 && self.next().is_none() {
            self.add_exits(&mut edges);
        }
        edges.into_iter()
    }

    /// Its parts, if it is a [`RegionFlow::CountedLoop`] whose body is one block that ends in a [`Yield`].
    pub fn as_counted_loop(self) -> Option<CountedLoop<'a>> {
        if self.get_trait() != Some(&RegionFlow::CountedLoop) {
            return None;
        }
        let ir = self.ir();
        let count = self.results().len();
        let body = ir.single_block(self.regions().next()?)?;
        let terminator = ir.last_stmt(body)?;
        if !terminator.has_trait::<Yield>() || terminator.operands().len() != count || ir.arguments(body).len() < count
        {
            return None;
        }
        Some(CountedLoop {
            body,
            terminator,
            initial: last(&self.operands(), count),
            arguments: last(&ir.arguments(body), count),
            yielded: terminator.operands(),
            results: self.results(),
        })
    }

    /// Whether at most one of its regions runs, and that at most once: it is a [`RegionFlow::Choice`].
    pub fn is_choice(self) -> bool {
        self.get_trait() == Some(&RegionFlow::Choice)
    }

    /// Whether a pass may add a value to the end of each list that the edges through its regions pass.
    pub fn can_carry_more(self) -> bool {
        let ends_in_list = |fields: &[Field]| fields.last().is_some_and(|field| field.arity == Arity::Variadic);
        if !self.has_trait::<RegionFlow>() || !ends_in_list(self.info().results) {
            return false;
        }
        if !self.is_choice() && !ends_in_list(self.info().operands) {
            return false;
        }
        let ir = self.body();
        self.regions().flat_map(|region| ir.blocks(region)).all(|block| match ir.last_stmt(block) {
            Some(last) if last.successors().len() > 0 => true,
            Some(last) => last.has_trait::<Yield>() && ends_in_list(last.info().operands),
            None => false,
        })
    }

    /// The edge into `region`, or to this statement's results if that is none or has no block.
    fn edge_to(self, region: Option<Region>, is_only_entry: bool, passed: Values<'a>) -> FlowEdge<'a> {
        let target = region.and_then(|region| self.ir().entry_block(region));
        let receivers = match target {
            Some(block) => self.ir().arguments(block),
            None => self.results(),
        };
        FlowEdge { target, is_only_entry, receivers, passed }
    }

    fn region_at(self, point: RegionPoint) -> Option<Region> {
        match point {
            RegionPoint::Parent => None,
            RegionPoint::Region(index) => self.regions().nth(index),
        }
    }

    /// The edges that its [`RegionFlow`] lists, and how many of its operands those from the statement itself pass.
    fn listed_edges(self) -> Option<(&'static [(RegionPoint, RegionPoint)], usize)> {
        match *self.get_trait()? {
            RegionFlow::Choice => None,
            RegionFlow::CountedLoop => Some((COUNTED_LOOP, self.results().len())),
            RegionFlow::WhileLoop => Some((WHILE_LOOP, self.operands().len())),
            RegionFlow::Edges { edges, skipped_operands } => {
                Some((edges, self.operands().len().saturating_sub(skipped_operands)))
            }
        }
    }

    fn add_entries(self, edges: &mut SmallVec<[FlowEdge<'a>; 2]>) {
        let Some((listed, passed_count)) = self.listed_edges() else {
            let nothing = last(&self.operands(), 0);
            edges.extend(self.regions().map(|region| self.edge_to(Some(region), self.is_choice(), nothing.clone())));
            if !self.is_choice() {
                edges.push(self.edge_to(None, false, nothing));
            }
            return;
        };
        for &(from, to) in listed {
            if from != RegionPoint::Parent {
                continue;
            }
            if to == RegionPoint::Parent && self.get_trait().is_some_and(|AlwaysEntered(is_entered)| is_entered(self)) {
                continue;
            }
            edges.push(self.edge_to(
                self.region_at(to),
                is_only_edge_to(to, listed),
                last(&self.operands(), passed_count),
            ));
        }
    }

    fn add_exits(self, edges: &mut SmallVec<[FlowEdge<'a>; 2]>) {
        let Some(parent) = self.parent_stmt() else { return };
        if !parent.has_trait::<RegionFlow>() {
            return;
        }
        let passed_count = match self.has_trait::<Yield>() {
            true => self.operands().len().saturating_sub(usize::from(self.has_trait::<Selector>())),
            false => 0,
        };
        let passed = last(&self.operands(), passed_count);
        let Some((listed, _)) = parent.listed_edges() else {
            return edges.push(parent.edge_to(None, false, passed));
        };
        let is_only_exit = self.parent_region().and_then(|region| self.ir().single_block(region)).is_some();
        for &(from, to) in listed {
            if from != RegionPoint::Parent && parent.region_at(from) == self.parent_region() {
                let is_only_entry = is_only_exit && is_only_edge_to(to, listed);
                edges.push(parent.edge_to(parent.region_at(to), is_only_entry, passed.clone()));
            }
        }
    }
}

fn is_only_edge_to(point: RegionPoint, listed: &[(RegionPoint, RegionPoint)]) -> bool {
    point != RegionPoint::Parent && listed.iter().filter(|&&(_, to)| to == point).count() == 1
}
