//! Narrows the block arguments to which every edge passes an extension or a small constant.
//!
//! ```text
//! br ^a(extui %x)                  br ^a(%x)
//! br ^a(1 : i32)          =>       br ^a(1 : i8)
//! ^a(%wide: i32):                  ^a(%narrow: i8): %wide = extui %narrow
//! ```
//!
//! The old argument is left unused, for the driver to remove.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::edges::{Redirect, redirect_all};
use crate::arith::{CmpI, ExtSI, ExtUI, TruncI};

/// How many incoming edges are searched for an extension. Every edit of one of very many has the block looked at again.
const SAMPLED_EDGES: usize = 256;

/// An `extsi` or an `extui`.
#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub narrow: Value,
    is_signed: bool,
}

impl Extension {
    /// The one that defines `wide`.
    pub fn of(ir: &Ir, wide: Value) -> Option<Self> {
        let stmt = ir.defining_stmt(wide)?;
        if let Some(cast) = stmt.cast::<ExtUI>() {
            return Some(Self { narrow: cast.input, is_signed: UNSIGNED });
        }
        Some(Self { narrow: stmt.cast::<ExtSI>()?.input, is_signed: SIGNED })
    }

    /// The narrow number that it would extend to `wide`.
    pub fn preimage(self, ir: &Ir, wide: &Int) -> Option<Int> {
        let narrow = wide.resize(ir.ty(self.narrow).int_width()?, self.is_signed);
        (narrow.resize(wide.width(), self.is_signed) == *wide).then_some(narrow)
    }

    /// The narrow operand that it would extend to `wide`, which is a like extension or a constant.
    fn narrow_operand(self, ir: &Ir, wide: Value) -> Option<Operand> {
        let ty = ir.ty(self.narrow);
        if let Some(other) = Self::of(ir, wide) {
            let is_alike = other.is_signed == self.is_signed && ir.ty(other.narrow) == ty;
            return is_alike.then(|| other.narrow.into());
        }
        let number = self.preimage(ir, &ir.constant(wide)?.splat()?)?;
        Some(Constant::new(ty.clone(), number).into())
    }
}

/// An edge into the block, with what it passes for the argument.
struct Incoming {
    branch: Stmt,
    /// The position of the edge among the successors of `branch`.
    index: usize,
    value: Value,
}

/// How one block argument is to be narrowed.
struct Narrowing {
    argument: Value,
    extension: Extension,
    edges: Vec<Incoming>,
    /// What each edge is to pass.
    narrow_operands: Vec<Operand>,
}

pub(super) fn narrow_arguments(ir: &mut Rewriter<'_>) -> Result<()> {
    // A block is looked at only from its first incoming edge, so that the work is linear.
    let branch = ir.current();
    let mut targets = Vec::new();
    for (index, block) in branch.successor_blocks().enumerate() {
        if !ir.arguments(block).is_empty()
            && ir.predecessors(block).next().is_some_and(|first| first.stmt == branch && first.index == index)
        {
            targets.push(block);
        }
    }
    for block in targets {
        for position in 0..ir.arguments(block).len() {
            if let Some(narrowing) = Narrowing::plan(ir, block, position) {
                narrowing.apply(ir, block)?;
            }
        }
    }
    Ok(())
}

impl Narrowing {
    /// `None` if the argument at `position` cannot be narrowed, or if that is not profitable.
    fn plan(ir: &Ir, block: Block, position: usize) -> Option<Self> {
        let argument = ir.arguments(block).get(position)?;
        let edges = ir.predecessors(block).map(|edge| {
            if edge.stmt.has_unknown_properties() {
                return None;
            }
            let (_, passed) = edge.stmt.successor(edge.index);
            Some(Incoming { branch: edge.stmt.id(), index: edge.index, value: passed.get(position)? })
        });
        let extension = edges.clone().take(SAMPLED_EDGES).find_map(|edge| Extension::of(ir, edge?.value))?;
        let edges: Vec<Incoming> = edges.collect::<Option<_>>()?;
        let narrow_operands =
            edges.iter().map(|edge| extension.narrow_operand(ir, edge.value)).collect::<Option<_>>()?;

        // It adds one extension. That pays if several others die, or if every user can do without it.
        let dying = edges.iter().filter(|edge| ir.has_one_use(edge.value) && ir.constant(edge.value).is_none()).count();
        let can_narrow = |user: StmtRef<'_>| {
            user.is::<TruncI>() || user.cast().is_some_and(|cmp: CmpI| ir.constant(cmp.rhs).is_some())
        };
        let is_profitable =
            ir.is_used(argument) && (dying > 1 || ir.uses(argument).all(|usage| can_narrow(usage.stmt)));
        is_profitable.then_some(Self { argument, extension, edges, narrow_operands })
    }

    fn apply(self, ir: &mut Ir, block: Block) -> Result<()> {
        let narrow_type = ir.ty(self.extension.narrow).clone();
        let wide_type = ir.ty(self.argument).clone();
        let narrow = ir.add_argument(block, narrow_type);
        let mut redirects = Vec::new();
        for (Incoming { branch, index, .. }, operand) in self.edges.into_iter().zip(self.narrow_operands) {
            let value = ir.emit(Position::Before(branch), operand)?;
            let (_, passed) = ir.stmt(branch).successor(index);
            redirects.push(Redirect { branch, index, successor: Successor::new(block, passed.chain([value])) });
        }
        redirect_all(ir, redirects)?;
        let extension = if self.extension.is_signed {
            ExtSI::new(narrow, wide_type).erase()
        } else {
            ExtUI::new(narrow, wide_type).erase()
        };
        let wide = ir.emit(Position::Start(block), extension)?;
        ir.replace_uses(self.argument, wide)
    }
}
