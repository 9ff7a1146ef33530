//! What is kept about each class beside its nodes. To egg this is an e-class analysis.

use egg::{Analysis, DidMerge, EGraph, Id};
use kirin_core::__engine::IdVec;

use super::node::Node;
use crate::graph::ClassId;

/// A one-way edge to a class that may stand for the one that has it.
#[derive(Clone, Copy)]
pub(super) struct Refinement {
    pub target: Id,
    /// The firing that said so.
    pub firing: u32,
}

#[derive(Default)]
pub(super) struct Note {
    /// The node that is a constant, if there is one.
    pub constant: Option<Id>,
    pub refinements: Vec<Refinement>,
    /// Whether a value of the IR is in it.
    pub is_in_program: bool,
    /// Whether a statement of the IR in it is the only user of another statement, which would die with it.
    pub frees_operand: bool,
    /// Whether a statement of the IR in it is such another.
    pub dies_with_user: bool,
    /// Whether it has ever been merged with another.
    pub has_grown: bool,
    /// Whether it has been since the search last looked.
    pub is_newly_merged: bool,
    /// Whether another id stands for it now.
    pub is_absorbed: bool,
}

/// A note for each of egg's ids. They stand in a table, because egg would find the data of a class by hashing.
pub(super) struct Notes {
    pub classes: IdVec<ClassId, Note>,
    /// Whether there has been a union since congruence was last restored.
    pub needs_rebuild: bool,
}

impl Notes {
    pub fn with_capacity(nodes: usize) -> Self {
        let mut classes = IdVec::default();
        classes.storage().reserve(nodes);
        Self { classes, needs_rebuild: false }
    }
}

impl Analysis<Node> for Notes {
    /// Where the note of the class is.
    type Data = ClassId;

    fn make(egraph: &mut EGraph<Node, Self>, _: &Node, id: Id) -> ClassId {
        let class = egraph.analysis.classes.push(Note::default());
        debug_assert_eq!(class, id.into(), "egg calls this once for each new id");
        class
    }

    fn merge(&mut self, kept: &mut ClassId, absorbed: ClassId) -> DidMerge {
        let remainder = Note { is_absorbed: true, is_newly_merged: true, ..Note::default() };
        let mut absorbed = std::mem::replace(&mut self.classes[absorbed], remainder);
        let kept = &mut self.classes[*kept];
        kept.constant = kept.constant.or(absorbed.constant);
        kept.refinements.append(&mut absorbed.refinements);
        kept.is_in_program |= absorbed.is_in_program;
        kept.frees_operand |= absorbed.frees_operand;
        kept.dies_with_user |= absorbed.dies_with_user;
        kept.has_grown = true;
        kept.is_newly_merged = true;
        self.needs_rebuild = true;
        // No note depends on those of a class's children, so no parent needs to hear of this.
        DidMerge(false, false)
    }
}
