//! What can be worked out about a program without changing it.

pub mod alias;
pub(crate) mod call_graph;
pub mod cfg;
pub(crate) mod components;
pub(crate) mod dataflow;
pub(crate) mod demand;
pub(crate) mod facts;
pub mod formula;
mod lists;
pub(crate) mod symbol_uses;

/// Something that is worked out from an IR, and that [`PassContext::analysis`](crate::PassContext::analysis) keeps
/// until an edit outdates it.
pub trait IrAnalysis: std::any::Any {
    /// Whether only edits of blocks, regions and branches outdate it.
    const ONLY_CONTROL_FLOW: bool = false;

    /// Works it out.
    fn of(ir: &kirin_core::Ir) -> Self;
}
