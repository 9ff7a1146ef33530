//! Which functions may free a buffer, and which can be called through a value.

use kirin_core::traits::Call;
use kirin_core::{StmtRef, Symbol};
use kirin_native::{Program, opcode};
use rustc_hash::FxHashSet;

use crate::layout::Layout;

pub struct Effects {
    /// By the number of a definition. While any other runs, a buffer that is live stays so, and that is checked once.
    pub may_free: Vec<bool>,
    /// The functions that a `func.constant` names.
    pub taken_as_values: Vec<usize>,
}

impl Effects {
    pub fn of(program: &Program<'_>) -> Self {
        let count = program.definitions().len();
        let mut callers = vec![Vec::new(); count];
        let mut freeing = Vec::new();
        let mut taken = FxHashSet::default();
        for (number, definition) in program.definitions().iter().enumerate() {
            for stmt in definition.stmt.walk().without_self() {
                if let Some(call) = stmt.as_trait::<dyn Call>() {
                    if let Some(callee) = program.resolve(Some(number), call.callee()) {
                        callers[callee].push(number);
                    }
                } else if opcode(stmt) == Some("func.constant") {
                    taken.extend(
                        stmt.attribute::<Symbol>("value").and_then(|name| program.resolve(Some(number), &name)),
                    );
                } else if may_free(stmt) {
                    freeing.push(number);
                }
            }
        }
        let mut may_free = vec![false; count];
        while let Some(number) = freeing.pop() {
            if !std::mem::replace(&mut may_free[number], true) {
                freeing.extend(&callers[number]);
            }
        }
        let mut taken_as_values = Vec::from_iter(taken);
        taken_as_values.sort_unstable();
        Self { may_free, taken_as_values }
    }
}

fn may_free(stmt: StmtRef<'_>) -> bool {
    match opcode(stmt) {
        Some("func.call_indirect") => true,
        Some(
            "memref.load"
            | "memref.store"
            | "memref.dim"
            | "memref.rank"
            | "memref.cast"
            | "memref.reinterpret_cast"
            | "memref.extract_strided_metadata"
            | "vector.load"
            | "vector.store"
            | "arith.select",
        ) => false,
        _ => {
            !stmt.is_terminator()
                && stmt.operands().any(|operand| matches!(Layout::of(stmt.ir().ty(operand)), Layout::MemRef(..)))
        }
    }
}
