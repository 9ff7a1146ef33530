//! The lattice values and the executable edges of one context. Both only ever grow.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interp::Lattice;
use crate::interp::code::Code;
use crate::meaning::Fault;
use crate::{Stmt, StmtRef, Value};

/// What is known of one function, in one context.
pub(super) struct State<L> {
    pub registers: Vec<L>,
    /// The first instruction of each block that is reached.
    pub reached: BTreeSet<usize>,
    /// Each branch that can be taken, with the position of the successor.
    pub executable_edges: FxHashSet<(Stmt, usize)>,
    pub faults: FxHashMap<Stmt, Fault>,
    /// The blocks that this sweep has yet to run.
    pub unswept: BTreeSet<usize>,
    /// The worklist of values that rose, and whose users are still to be revisited.
    pub changed_values: VecDeque<Value>,
    pub has_changed: bool,
}

/// How new knowledge is combined with the old.
#[derive(Clone, Copy)]
pub(super) enum Merge {
    Join,
    /// For a block argument, which may be on a cycle.
    Widen,
}

impl<L: Lattice> State<L> {
    /// Only the entry block is reached, and only its arguments are known.
    pub fn at_entry(code: &Code<'_, L>, arguments: &[L]) -> Self {
        let mut registers = vec![L::bottom(); code.register_count];
        for (&parameter, argument) in code.parameters.iter().zip(arguments) {
            registers[parameter] = argument.clone();
        }
        Self {
            registers,
            reached: [code.starts[code.function.entry.index()]].into(),
            executable_edges: FxHashSet::default(),
            faults: FxHashMap::default(),
            unswept: BTreeSet::new(),
            changed_values: VecDeque::new(),
            has_changed: false,
        }
    }

    /// What is known of each of `values`.
    pub fn read(&self, values: impl Iterator<Item = Value>) -> Vec<L> {
        values.map(|value| self.registers[value.index()].clone()).collect()
    }

    pub fn raise(&mut self, value: Value, more: &L, merge: Merge) {
        let known = &mut self.registers[value.index()];
        let raised = match merge {
            Merge::Join => known.join(more),
            Merge::Widen => known.widen(more),
        };
        if raised != *known {
            *known = raised;
            self.has_changed = true;
            self.changed_values.push_back(value);
        }
    }

    pub fn mark_reachable(&mut self, start: usize) {
        if self.reached.insert(start) {
            self.unswept.insert(start);
            self.has_changed = true;
        }
    }

    pub fn take_edge(&mut self, code: &Code<'_, L>, branch: StmtRef<'_>, index: usize) {
        let ir = branch.ir();
        let (block, passed) = branch.successor(index);
        let passed = self.read(passed);
        for (position, argument) in ir.arguments(block).enumerate() {
            self.raise(argument, passed.get(position).unwrap_or(&L::of_type(ir.ty(argument))), Merge::Widen);
        }
        self.executable_edges.insert((branch.id(), index));
        self.mark_reachable(code.starts[block.index()]);
    }
}
