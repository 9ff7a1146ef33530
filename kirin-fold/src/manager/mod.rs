//! The pass manager: what a pass is, what it may ask for, and pipelines of passes.

mod anchors;
mod context;
mod custom;
pub(crate) mod legalize;
mod pipeline;
mod stage;
mod text;
mod transform;

pub use context::PassContext;
pub use custom::CustomPass;
pub use legalize::Legalize;
pub use pipeline::Pipeline;
pub use transform::{PassOption, PassRules, Scope, Transform};
