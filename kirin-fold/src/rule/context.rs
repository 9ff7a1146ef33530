//! One statement at which rules are being tried.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use kirin_core::__engine::ValueId;
use kirin_core::{EntityMap, Stmt, Type, Value};
use rustc_hash::FxHashSet;

use crate::analysis::facts::{Fact, FactCache};
use crate::graph::plan::{Plan, Refusal};
use crate::graph::stager::Stager;
use crate::graph::{Graph, NodeId, Trail};

/// Where rules put their answers. It is kept from one statement to the next, so that a fold allocates nothing.
#[derive(Default)]
pub(crate) struct Answers {
    /// What the running rule has staged.
    pub draft: RefCell<Plan>,
    /// Whether `draft` may hold anything. Most bodies decline without touching it.
    pub is_draft_used: Cell<bool>,
    /// The answers that were found valid.
    pub complete: RefCell<Vec<Plan>>,
    /// Plans that have been used, kept for their capacity.
    pub spare: RefCell<Vec<Plan>>,
    /// Why an answer was wrong, which is the rule's fault.
    pub mistake: RefCell<Option<String>>,
    pub trail: Trail,
    /// The second root, while a rule that has one runs.
    pub sibling: Cell<Option<NodeId>>,
    /// How many more times a rule's body may be run.
    pub matches_left: Cell<usize>,
    /// How many answers are enough.
    pub wanted: Cell<usize>,
    /// How many more orders of variadic operands the running rule may try.
    pub orders_left: Cell<u32>,
    /// Whether a rule has asked for a fact.
    pub has_read_facts: Cell<bool>,
    /// In a conversion, the types that the root's results become.
    pub converted: Option<Vec<Type>>,
    /// In the IR: the statements that patterns may not look into.
    pub opaque: FxHashSet<Stmt>,
    /// In the IR: the values of which a rule was told that they have several uses.
    pub seen_shared: RefCell<EntityMap<Value, bool>>,
}

/// What a running rule can see, and where it answers.
pub struct Context<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) root: NodeId,
    pub(crate) facts: &'a FactCache<'a>,
    pub(crate) answers: &'a Answers,
}

impl Context<'_> {
    pub(crate) fn fact<F: Fact>(&self, value: Value) -> F {
        self.answers.has_read_facts.set(true);
        self.facts.get(self.graph, value)
    }

    /// Spends one of the running rule's orders, and tells whether there was one left.
    pub(crate) fn may_try_order(&self) -> bool {
        let left = self.answers.orders_left.get();
        self.answers.orders_left.set(left.saturating_sub(1));
        left > 0
    }

    #[inline]
    pub(crate) fn stager<T>(&self, stage: impl FnOnce(&mut Stager<'_>) -> T) -> T {
        self.answers.is_draft_used.set(true);
        let mut plan = self.answers.draft.borrow_mut();
        stage(&mut Stager::new(self.graph, self.root, self.answers.converted.as_deref(), &mut plan))
    }

    /// Starts a new draft for one run of a rule's body, and tells whether the budget allows that run.
    #[inline]
    pub(crate) fn begin(&self) -> bool {
        if self.answers.is_draft_used.get() {
            self.clear_draft();
        }
        let Some(left) = self.answers.matches_left.get().checked_sub(1) else { return false };
        self.answers.matches_left.set(left);
        true
    }

    #[inline(never)]
    pub(crate) fn clear_draft(&self) {
        self.answers.draft.borrow_mut().clear();
        self.answers.is_draft_used.set(false);
    }

    /// Whether a pattern may look into what defines `value`.
    #[inline]
    pub(crate) fn may_open(&self, value: Value) -> bool {
        if self.answers.opaque.is_empty() {
            return true;
        }
        let definition = self.graph.ir().and_then(|ir| ir.defining_stmt(value));
        definition.is_none_or(|stmt| !self.answers.opaque.contains(&stmt.id()))
    }

    /// Whether it is worth exchanging the first two operands of a statement that commutes.
    #[inline]
    pub(crate) fn has_second_order(&self, operands: &[ValueId]) -> bool {
        // A proof needs one order: the other is the same pattern on other values.
        matches!(operands, [first, second, ..] if first != second) && self.facts.watch.is_none()
    }

    /// Keeps the answer that `stage` completes if it is sound, and tells whether to look for more.
    #[inline]
    pub(crate) fn conclude(&self, stage: impl FnOnce(&mut Stager<'_>) -> Result<(), Refusal>) -> ControlFlow<()> {
        let answers = self.answers;
        let staged = self.stager(|stager| {
            stage(stager)?;
            stager.validate()
        });
        match staged {
            Ok(()) => {
                let mut plan = answers.draft.replace(answers.spare.borrow_mut().pop().unwrap_or_default());
                plan.matched.extend(answers.trail.nodes());
                answers.complete.borrow_mut().push(plan);
            }
            Err(Refusal::Declined) => {}
            Err(Refusal::Wrong(mistake)) => {
                answers.mistake.replace(Some(mistake));
                return ControlFlow::Break(());
            }
        }
        let is_done = answers.complete.borrow().len() >= answers.wanted.get() || answers.matches_left.get() == 0;
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
