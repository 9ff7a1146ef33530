//! Which values may be a map's dimensions and symbols.
//!
//! A symbol keeps its value throughout the function's loops. A dimension may also follow their induction variables. The
//! verifier refuses an input that is neither. MLIR is stricter about how a symbol is computed, and what only it rejects
//! gets a warning.
//!
//! A value's role is found by a bounded walk up its use-def chains:
//! it is the greatest role of any definition on the way.

use kirin_core::prelude::*;
use kirin_core::traits::NeedsTopLevel;

use super::applied::Applied;
use super::{Apply, DelinearizeIndex, DmaStart, DmaWait, For, If, LinearizeIndex, Load, Max, Min, Parallel};
use super::{Prefetch, Store, VectorLoad, VectorStore};
use crate::support::mixed::Mixed;
use crate::{arith, index, memref};

/// How many definitions are looked at for one value.
const MOST_DEFINITIONS: usize = 256;

/// What a value may be in a map. They are ordered from the most widely usable to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    #[default]
    Symbol,
    /// It rests on an unknown statement, or lies too deep to tell.
    Unknown,
    Dim,
    Neither,
}

/// What a walk up the definitions of a value has found.
#[derive(Default)]
struct Trace {
    role: Role,
    /// Whether MLIR takes it for neither a dimension nor a symbol.
    is_rejected_by_mlir: bool,
    /// The values at the function's top level that it rests on.
    top_level: Vec<Value>,
    /// The definitions that are still to be visited.
    pending: Vec<(Value, Demand)>,
}

/// What a definition's user needs it to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    Dim,
    Symbol,
    /// A symbol, as the size of a local buffer. The verifier lets any size pass.
    Size,
}

impl Trace {
    fn of(ir: &Ir, value: Value) -> Self {
        let mut trace = Self { pending: vec![(value, Demand::Dim)], ..Self::default() };
        for _ in 0..MOST_DEFINITIONS {
            let Some((value, demand)) = trace.pending.pop() else { return trace };
            let mut role = trace.visit(ir, value, demand);
            trace.is_rejected_by_mlir |= role == Role::Neither || !ir.ty(value).is_index();
            if demand == Demand::Size {
                role = role.min(Role::Unknown);
            }
            trace.role = trace.role.max(role);
        }
        // The walk was cut short, so the value itself has to stay where it is.
        trace.top_level.push(value);
        trace.role = trace.role.max(Role::Unknown);
        trace
    }

    /// The role of `value`, given that the operands which this queues have theirs.
    fn visit(&mut self, ir: &Ir, value: Value, demand: Demand) -> Role {
        let producer = ir.defining_stmt(value);
        if producer.is_some_and(StmtRef::is_constant) {
            return Role::Symbol;
        }
        let Some(parent) = parent_of(ir, value) else { return Role::Unknown };
        if parent == ir.root() {
            self.top_level.push(value);
            return Role::Symbol;
        }
        if parent.is_unknown() || producer.is_some_and(StmtRef::is_unknown) {
            return Role::Unknown;
        }
        let Some(producer) = producer else {
            if demand != Demand::Dim || !(parent.is::<For>() || parent.is::<Parallel>()) {
                return Role::Neither;
            }
            // Argument 0 is the induction variable.
            let is_carried =
                parent.is::<For>() && !matches!(ir.definition(value), kirin_core::Definition::Argument(_, 0));
            self.is_rejected_by_mlir |= is_carried;
            return Role::Dim;
        };
        if let Some(dim) = producer.cast::<memref::Dim>()
            && self.visit_size(ir, &dim)
        {
            return Role::Symbol;
        }
        if !producer.is_pure() {
            let is_local_buffer = producer.is_removable() && memref::MemRef::of(ir, value).is_some();
            return if is_local_buffer { Role::Unknown } else { Role::Neither };
        }
        if producer.regions().len() > 0 {
            self.is_rejected_by_mlir |= producer.operands().any(|operand| !ir.ty(operand).is_index());
            return Role::Unknown;
        }
        let is_affine = passes_on_dims(producer);
        let inner = if is_affine || demand == Demand::Size { demand } else { Demand::Symbol };
        self.pending.extend(producer.operands().map(|operand| (operand, inner)));
        self.is_rejected_by_mlir |= !is_affine && !is_speculated_by_mlir(producer);
        Role::Symbol
    }

    /// Follows a size to what it was given as, if MLIR does:
    /// that of a buffer at the top level, an allocation or a view.
    fn visit_size(&mut self, ir: &Ir, dim: &memref::Dim) -> bool {
        if parent_of(ir, dim.source) == Some(ir.root()) {
            self.top_level.push(dim.source);
            return true;
        }
        match dim.size_of_local_buffer(ir) {
            Some(Mixed::Known(_)) => true,
            Some(Mixed::Value(size)) => {
                self.pending.push((size, Demand::Size));
                true
            }
            None => false,
        }
    }
}

/// Whether the results of the statement are dimensions where its operands are.
pub(super) fn passes_on_dims(stmt: StmtRef<'_>) -> bool {
    stmt.is::<Apply>() || stmt.is::<LinearizeIndex>() || stmt.is::<DelinearizeIndex>()
}

fn parent_of(ir: &Ir, value: Value) -> Option<StmtRef<'_>> {
    ir.parent_stmt(ir.parent_region(ir.defining_block(value)?))
}

/// MLIR computes symbols only with statements that it may speculate. It differs from us on the divisions.
fn is_speculated_by_mlir(stmt: StmtRef<'_>) -> bool {
    let always = stmt.is::<arith::RemSI>()
        || stmt.is::<arith::RemUI>()
        || stmt.is::<arith::FloorDivSI>()
        || stmt.is::<Min>()
        || stmt.is::<Max>();
    let never = stmt.is::<index::DivS>()
        || stmt.is::<index::DivU>()
        || stmt.is::<index::RemS>()
        || stmt.is::<index::RemU>()
        || stmt.is::<index::CeilDivS>()
        || stmt.is::<index::CeilDivU>()
        || stmt.is::<index::FloorDivS>();
    always || (!never && stmt.is_speculatable())
}

/// The role of `value` for a rewrite, which must not make a symbol of what MLIR takes for none.
pub(super) fn role(ir: &Ir, value: Value) -> Role {
    let trace = Trace::of(ir, value);
    if trace.is_rejected_by_mlir { trace.role.max(Role::Unknown) } else { trace.role }
}

/// Checks that `operands` are `dims` dimensions and then symbols.
pub(super) fn check_roles(ir: &Ir, operands: &[Value], dims: usize) -> Result<(), String> {
    for (index, &operand) in operands.iter().enumerate() {
        check_role(Trace::of(ir, operand).role, index, dims)?;
    }
    Ok(())
}

fn check_role(role: Role, index: usize, dims: usize) -> Result<(), String> {
    match role {
        Role::Neither => {
            Err(format!("input {index} of its map is neither a symbol nor made of the counters of affine loops"))
        }
        Role::Dim if index >= dims => {
            Err(format!("input {index} of its map is a symbol, so it cannot follow a loop's counter"))
        }
        _ => Ok(()),
    }
}

/// Holds the inputs of a statement's maps to MLIR's rules.
pub(super) fn lint(stmt: StmtRef<'_>) -> Result<(), String> {
    // An unknown statement may start an affine scope, in which more values are symbols.
    if stmt.ancestors().any(StmtRef::is_unknown) {
        return Ok(());
    }
    for applied in maps_of(stmt) {
        for (index, &operand) in applied.operands.iter().enumerate() {
            let trace = Trace::of(stmt.ir(), operand);
            // `affine.apply` takes any index, but for a dimension in the place of a symbol.
            if stmt.is::<Apply>() && (trace.role == Role::Neither || trace.is_rejected_by_mlir) {
                continue;
            }
            check_role(trace.role, index, applied.map.dims())?;
            if trace.is_rejected_by_mlir {
                return Err(format!("MLIR takes input {index} of its map for neither a dimension nor a symbol"));
            }
        }
    }
    Ok(())
}

/// The maps of a statement whose inputs must be dimensions and symbols.
fn maps_of(stmt: StmtRef<'_>) -> Vec<Applied> {
    macro_rules! ask {
        ($($name:ident => |$this:ident| $maps:expr,)*) => {$(
            if let Some($this) = stmt.cast::<$name>() {
                return Vec::from($maps);
            }
        )*};
    }
    ask! {
        Load => |this| [this.applied()],
        Store => |this| [this.applied()],
        Apply => |this| [this.applied()],
        For => |this| this.bounds(),
        If => |this| [this.applied()],
        Parallel => |this| this.maps(),
        VectorLoad => |this| [this.applied()],
        VectorStore => |this| [this.applied()],
        Prefetch => |this| [this.applied()],
        DmaStart => |this| this.maps(),
        DmaWait => |this| [this.applied()],
    }
    Vec::new()
}

pub(super) const NEEDS_SYMBOLS: NeedsTopLevel = NeedsTopLevel(|stmt| {
    let inputs = maps_of(stmt).into_iter().flat_map(|applied| applied.operands);
    inputs.flat_map(|input| Trace::of(stmt.ir(), input).top_level).collect()
});

macro_rules! lint_inputs {
    ($($name:ident),*) => {$(
        impl traits::Lint for $name {
            fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
                lint(stmt)
            }
        }
    )*};
}

lint_inputs!(Load, Store, Apply, For, If, VectorLoad, VectorStore, Prefetch, DmaStart, DmaWait);
