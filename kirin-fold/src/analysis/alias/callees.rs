//! Mod/ref summaries: what the functions of a module do to memory, as their callers see it.
//!
//! Functions are summarized bottom-up in the call graph, so each can use the summaries of its callees. A recursive one
//! has none.

use kirin_core::__engine::mark;
use kirin_core::traits::SymbolScope;
use kirin_core::{Ir, Symbol};
use rustc_hash::FxHashMap;

use super::{AliasAnalysis, Effect, ObjectId, Origin};
use crate::{CallGraph, IrAnalysis};

/// The marks that a call would have, were it a statement of its own.
#[derive(Clone, Debug)]
pub(super) struct Summary {
    pub arguments: Vec<u16>,
    /// For all that is reached in another way than through an argument.
    pub elsewhere: u16,
}

/// The side effects of the functions of a module. One that is left out may do anything, as all may in the default.
#[derive(Clone, Debug, Default)]
pub struct CalleeEffects(FxHashMap<Symbol, Summary>);

impl IrAnalysis for CalleeEffects {
    fn of(module: &Ir) -> Self {
        let mut callees = Self::default();
        if !module.root().has_trait::<SymbolScope>() || !module.root().children().any(|stmt| stmt.body().has_memory()) {
            return callees;
        }
        let graph = CallGraph::of(module);
        for (id, is_recursive) in graph.callees_first() {
            let function = module.stmt(id);
            if is_recursive || graph.callers(id).next().is_none() || function.has_unknown_properties() {
                continue;
            }
            if let Some(name) = function.symbol_name()
                && let Some(summary) = callees.summarize(function.body())
            {
                callees.0.insert(Symbol::new(name), summary);
            }
        }
        callees
    }
}

impl CalleeEffects {
    pub(super) fn get(&self, function: &Symbol) -> Option<&Summary> {
        self.0.get(function)
    }

    fn summarize(&self, ir: &Ir) -> Option<Summary> {
        let entry = ir.body_block()?;
        let analysis = AliasAnalysis::new(ir, self);
        if analysis.is_opaque {
            return None;
        }
        let mut of_arguments: FxHashMap<ObjectId, u16> = FxHashMap::default();
        let mut elsewhere = 0;
        for access in analysis.accesses_within(ir.root()) {
            let bit = match access.effect {
                Effect::Read => mark::READS,
                // It may free on only some paths, so its callers can count on no more than a write.
                Effect::Write | Effect::Free => mark::WRITES,
            };
            match analysis.object(access.object).origin {
                Origin::Private => {}
                Origin::Argument => *of_arguments.entry(access.object).or_default() |= bit,
                _ => elsewhere |= bit,
            }
        }
        let mut arguments = Vec::new();
        for argument in ir.arguments(entry) {
            let id = analysis.object_of(argument)?;
            let object = analysis.object(id);
            let capture = if object.has_escaped || object.is_freed { mark::STORED } else { mark::INSPECTS };
            arguments.push(of_arguments.get(&id).unwrap_or(&0) | capture);
        }
        Some(Summary { arguments, elsewhere })
    }
}
