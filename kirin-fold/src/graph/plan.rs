//! A rule's answer: the statements and constants that it needs, and the values that replace the results.

use kirin_core::__engine::{Attributes, Types, ValueId};
use kirin_core::Constant;
use smallvec::SmallVec;

use super::ids::NodeId;

/// A list of statements to build. The values that they make are *staged*: their ids go on from the graph's capacity.
#[derive(Default)]
pub(crate) struct Plan {
    pub steps: Vec<PlanStep>,
    pub(super) staged: Vec<StagedValue>,
    /// What replaces each result; `None` for one that is unused.
    pub results: Vec<Option<ValueId>>,
    /// The second root of a rule that has one. Its results are replaced after those of the first.
    pub sibling: Option<NodeId>,
    /// Whether this firing only refines, although its rule may be marked exact.
    pub is_inexact: bool,
    /// In an e-graph: the nodes that the rule matched below its root.
    pub matched: Vec<NodeId>,
    /// A refusal met inside the rule's body, which could not be returned from there. It is boxed, so that a plan is
    /// quick to move.
    pub(super) refusal: Option<Box<Refusal>>,
}

/// A result of a step, by the positions of both.
#[derive(Clone, Copy)]
pub(super) struct StagedValue {
    pub step: u32,
    pub result: u32,
}

/// A statement to build.
pub(crate) struct PlanStep {
    pub kind: u16,
    pub attributes: Attributes,
    pub operands: SmallVec<[ValueId; 4]>,
    pub types: Types,
    /// What the statement holds, if it is a constant.
    pub constant: Option<Constant>,
}

/// Why a rule's answer is not taken.
#[derive(Clone)]
pub enum Refusal {
    /// The rule does not apply, or its answer cannot be built here.
    Declined,
    /// The rule is at fault, for this reason.
    Wrong(String),
}

impl Plan {
    /// Empties it, but keeps its capacity.
    #[inline]
    pub fn clear(&mut self) {
        self.steps.clear();
        self.staged.clear();
        self.results.clear();
        self.matched.clear();
        self.sibling = None;
        self.is_inexact = false;
        self.refusal = None;
    }
}
