//! What the functions of a module do to memory, as their callers see it.

use kirin_core::__private::mark;
use kirin_core::__private::methods::*;
use kirin_core::traits::SymbolScope;
use kirin_core::{Ir, Symbol};
use rustc_hash::FxHashMap;

use super::{Class, Effect, Memory};
use crate::{CallGraph, IrAnalysis};

/// The marks that a call would have, were it a statement of its own.
#[derive(Clone)]
pub(crate) struct Summary {
    pub arguments: Vec<u16>,
    /// For all that is reached in another way than through an argument.
    pub elsewhere: u16,
}

/// A function that is left out may do anything.
#[derive(Clone, Default)]
pub(crate) struct Callees(FxHashMap<Symbol, Summary>);

impl Callees {
    pub fn of(module: &Ir) -> Self {
        let mut callees = Self::default();
        if !module.root().has_trait::<SymbolScope>() || !module.root().children().any(|stmt| stmt.body().has_memory()) {
            return callees;
        }
        let graph = CallGraph::of(module);
        for (function, is_recursive) in graph.callees_first() {
            let (is_called, function) = (graph.callers(function).next().is_some(), module.stmt(function));
            if let Some(name) = function.symbol_name().filter(|_| is_called && !is_recursive) {
                let summary = callees.summarize(function.body()).filter(|_| !function.has_unknown_properties());
                callees.0.extend(summary.map(|summary| (Symbol::new(name), summary)));
            }
        }
        callees
    }

    pub fn get(&self, function: &Symbol) -> Option<&Summary> {
        self.0.get(function)
    }

    fn summarize(&self, ir: &Ir) -> Option<Summary> {
        let (entry, memory) = (ir.body_block()?, Memory::new(ir, self));
        let (mut by_root, mut elsewhere) = (FxHashMap::default(), 0);
        for touch in memory.touches_within(ir.root()) {
            let bit = match touch.effect {
                Effect::Read => mark::READS,
                // It may free on only some paths, so its callers can count on no more than a write.
                Effect::Write | Effect::Free => mark::WRITES,
            };
            match &memory.roots[touch.root] {
                root if root.class == Class::Private => {}
                root if root.class == Class::Argument => *by_root.entry(touch.root).or_insert(0) |= bit,
                _ => elsewhere |= bit,
            }
        }
        let marks_of = |argument| {
            let id = memory.root_of(argument)?;
            let escapes = memory.roots[id].has_escaped || memory.roots[id].is_freed;
            Some(by_root.get(&id).unwrap_or(&0) | if escapes { mark::STORED } else { mark::INSPECTS })
        };
        let arguments = ir.arguments(entry).map(marks_of).collect::<Option<_>>()?;
        (!memory.is_opaque).then_some(Summary { arguments, elsewhere })
    }
}
