//! Keeps stack use bounded while inlining.
//!
//! A call frees its callee's stack allocations when it returns, and an inlined copy does not. So a copy in a loop would
//! take more stack on every trip, and one in a recursive function would hold its share at every level of the recursion.
//!
//! As in LLVM, an allocation of fixed size in the callee's entry block moves to the caller's entry block. No two calls
//! of one callee overlap in time, so all its copies share that buffer. Where that is not enough, the call stays.

use kirin_core::memory::{OnStack, StackScope};
use kirin_core::traits::RegionFlow;
use kirin_core::{Block, Ir, Position, Region, Result, Stmt, StmtRef, Value, ValueMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cfg::cyclic_blocks;

/// The stack allocations that live until a callee returns.
#[derive(Default)]
pub(super) struct CalleeStack {
    /// Those without operands in the entry block.
    fixed: Vec<Value>,
    has_others: bool,
}

impl CalleeStack {
    pub fn of(callee: &Ir, body: Region) -> Self {
        let mut stack = Self::default();
        for stmt in callee.own_stmts() {
            if !may_allocate(stmt) || stmt.ancestors().any(StmtRef::has_trait::<StackScope>) {
                continue;
            }
            let is_fixed = !stmt.is_unknown()
                && stmt.operands().is_empty()
                && stmt.regions().len() == 0
                && stmt.parent_block() == callee.entry_block(body);
            match stmt.single_result() {
                Ok(buffer) if is_fixed => stack.fixed.push(buffer),
                _ => stack.has_others = true,
            }
        }
        stack
    }
}

/// An unknown statement that gives anything but numbers may be an allocation, as `llvm.alloca` is.
fn may_allocate(stmt: StmtRef<'_>) -> bool {
    if stmt.is_unknown() {
        return stmt.results().any(|result| stmt.ir().ty(result).element().bit_width().is_none());
    }
    stmt.has_trait::<OnStack>()
}

/// What inlining into one function must know of that function's stack.
pub(super) struct CallerStack {
    is_recursive: bool,
    /// The blocks that lie on a cycle of branches.
    cyclic: FxHashSet<Block>,
    /// The caller's buffer for each fixed allocation of a callee.
    shared: FxHashMap<Value, Value>,
}

impl CallerStack {
    pub fn of(caller: &Ir, is_recursive: bool) -> Self {
        let mut cyclic = FxHashSet::default();
        for stmt in caller.root().walk() {
            for region in stmt.regions().filter(|&region| caller.has_region(region)) {
                cyclic.extend(cyclic_blocks(caller, region));
            }
        }
        Self { is_recursive, cyclic, shared: FxHashMap::default() }
    }

    /// Whether a copy of the callee at `call` takes a bounded amount of stack.
    pub fn admits(&self, callee: &CalleeStack, call: StmtRef<'_>) -> bool {
        if callee.fixed.is_empty() && !callee.has_others {
            return true;
        }
        if self.is_recursive {
            return false;
        }
        !self.may_repeat(call) || (!callee.has_others && can_share(call))
    }

    /// Whether `call` can run twice with no stack space freed in between.
    fn may_repeat(&self, call: StmtRef<'_>) -> bool {
        for stmt in call.ancestors() {
            if stmt.parent_block().is_some_and(|block| self.cyclic.contains(&block)) {
                return true;
            }
            match stmt.parent_stmt() {
                Some(parent) if parent == call.ir().root() || parent.has_trait::<StackScope>() => return false,
                Some(parent) if parent.is_choice() => {}
                _ => return true,
            }
        }
        false
    }

    /// Moves the fixed allocations out of a copy of the callee that is about to replace `call`. `copies` maps the
    /// callee's values.
    pub fn hoist(&mut self, callee: &CalleeStack, ir: &mut Ir, call: Stmt, copies: &ValueMap) -> Result<()> {
        let Some(entry) = ir.body_block() else { return Ok(()) };
        if !can_share(ir.stmt(call)) {
            return Ok(());
        }
        for &buffer in callee.fixed.iter().rev() {
            let Some(copy) = copies.get(buffer) else { continue };
            let Some(allocation) = ir.defining_stmt(copy).map(StmtRef::id) else { continue };
            if let Some(&shared) = self.shared.get(&buffer) {
                ir.replace(allocation, &[shared])?;
            } else {
                ir.move_stmt(allocation, Position::Start(entry))?;
                self.shared.insert(buffer, copy);
            }
        }
        Ok(())
    }
}

/// Whether the runs of `call` follow one another. Those in a parallel loop each need a buffer of their own.
fn can_share(call: StmtRef<'_>) -> bool {
    call.ancestors().skip(1).all(|parent| parent == call.ir().root() || parent.has_trait::<RegionFlow>())
}
