//! Moves statements across the arguments of a block, where that leaves fewer of them.
//!
//! ```text
//! sink:  phi(f(a, x), f(b, x))  =>  f(phi(a, b), x)
//! lift:  f(phi(1, 2), 3)        =>  phi(f(1, 3), f(2, 3)), where the copies fold
//! ```
//!
//! Only speculatable statements move. The old argument is left unused, for the driver to remove.

use std::collections::BTreeMap;

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::traits::Selector;
use kirin_core::{Block, Ir, Operand, Position, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::driver::dead_code::has_free_arguments;

/// One entry for each incoming edge.
type PerEdge<T> = SmallVec<[T; 4]>;

pub(super) fn simplify(ir: &mut Ir, block: Block) -> Result<()> {
    if !ir.has_block(block)
        || ir.arguments(block).is_empty()
        || ir.predecessors(block).nth(1).is_none()
        || !has_free_arguments(ir, block)
    {
        return Ok(());
    }
    let edges: PerEdge<Edge> =
        ir.predecessors(block).map(|edge| Edge { branch: edge.stmt.id(), index: edge.index }).collect();
    let arguments: SmallVec<[Value; 4]> = ir.arguments(block).collect();
    let mut by_incoming = FxHashMap::default();
    for (position, &argument) in arguments.iter().enumerate() {
        let Some(join) = Join::of(ir, block, &edges, position) else { continue };
        if arguments.len() > 1 {
            // Two that each pass themselves on are equal if they start so.
            let key: PerEdge<_> = join.passed.iter().map(|&value| (value != argument).then_some(value)).collect();
            let twin = *by_incoming.entry(key).or_insert(argument);
            if twin != argument {
                ir.replace_uses(argument, twin)?;
                continue;
            }
        }
        if let Some((source, operand)) = join.common_source(ir) {
            join.sink(ir, source, operand)?;
        } else if let Some(user) = join.foldable_user(ir) {
            join.lift(ir, user)?;
        }
    }
    Ok(())
}

struct Edge {
    branch: Stmt,
    /// Its position among the successors of `branch`.
    index: usize,
}

/// One argument, with what each edge passes for it.
struct Join<'a> {
    block: Block,
    edges: &'a [Edge],
    argument: Value,
    passed: PerEdge<Value>,
}

fn is_movable(stmt: StmtRef<'_>) -> bool {
    !stmt.has_structure()
        && !stmt.is_constant()
        && stmt.results().len() == 1
        && stmt.is_speculatable()
        && !stmt.is_pinned_by_unknown()
}

fn is_number(ir: &Ir, value: Value) -> bool {
    ir.ty(value).element().bit_width().is_some()
}

/// Whether they differ in nothing but their operands, which have the same types.
fn are_alike(first: StmtRef<'_>, second: StmtRef<'_>) -> bool {
    let type_id = |operand| first.ir().type_id(operand);
    first.kind() == second.kind()
        && first.attributes_id() == second.attributes_id()
        && first.operands().map(type_id).eq(second.operands().map(type_id))
}

impl<'a> Join<'a> {
    /// `None` if the argument at `position` is unused, or is passed a value of another type.
    fn of(ir: &Ir, block: Block, edges: &'a [Edge], position: usize) -> Option<Self> {
        let argument = ir.arguments(block).get(position).filter(|&argument| ir.is_used(argument))?;
        let mut passed = PerEdge::new();
        for edge in edges {
            let (_, values) = ir.stmt(edge.branch).successor(edge.index);
            passed.push(values.get(position).filter(|&value| ir.type_id(value) == ir.type_id(argument))?);
        }
        Some(Self { block, edges, argument, passed })
    }

    /// One of the statements that give the passed values, if they differ in just one operand, and which that is.
    fn common_source(&self, ir: &Ir) -> Option<(Stmt, usize)> {
        let mut sources: PerEdge<StmtRef<'_>> = PerEdge::new();
        for &value in &self.passed {
            let source = ir.defining_stmt(value)?;
            if !ir.has_one_use(value)
                || !is_movable(source)
                || sources.first().is_some_and(|&first| !are_alike(first, source))
            {
                return None;
            }
            sources.push(source);
        }

        let first = sources[0];
        let mut differing = None;
        for (index, operand) in first.operands().enumerate() {
            if sources.iter().all(|source| source.operands().get(index) == Some(operand)) {
                // What the block defines is of an earlier trip.
                if ir.defining_block(operand) == Some(self.block) {
                    return None;
                }
            } else if differing.replace(index).is_some() || !is_number(ir, operand) {
                return None;
            }
        }
        let index = differing?;
        // A constant may be what makes it cheap, or safe.
        let mut inputs = sources.iter().filter_map(|source| source.operands().get(index));
        inputs.all(|input| ir.constant(input).is_none()).then_some((first.id(), index))
    }

    fn sink(&self, ir: &mut Ir, source: Stmt, differing: usize) -> Result<()> {
        let inputs: Vec<Value> =
            self.passed.iter().filter_map(|&value| ir.defining_stmt(value)?.operands().get(differing)).collect();
        let joined = self.add_argument(ir, &inputs)?;
        let mut operands: Vec<Value> = ir.stmt(source).operands().collect();
        operands[differing] = joined;
        let result = ir.emit(Position::Start(self.block), ir.stmt(source).to_draft().with_operands(operands))?;
        ir.replace_uses(self.argument, result)
    }

    /// The argument's one user, if that folds on every incoming edge; or on all but one, where the block branches
    /// on it.
    fn foldable_user(&self, ir: &Ir) -> Option<Stmt> {
        if !ir.has_one_use(self.argument) || self.passed.contains(&self.argument) {
            return None;
        }
        let user = ir.uses(self.argument).next()?.stmt;
        let result = user.results().get(0)?;
        let folds = user.parent_block() == Some(self.block)
            && is_movable(user)
            && is_number(ir, result)
            && user.info().meaning.is_some()
            && user.operands().all(|operand| operand == self.argument || ir.constant(operand).is_some());
        if !folds {
            return None;
        }
        let decides_branch = user.next().is_some_and(|last| {
            last.is_terminator() && last.has_trait::<Selector>() && last.operands().get(0) == Some(result)
        });
        let unknown = self.passed.iter().filter(|&&value| ir.constant(value).is_none()).count();
        (unknown <= usize::from(decides_branch)).then_some(user.id())
    }

    fn lift(&self, ir: &mut Ir, user: Stmt) -> Result<()> {
        let mut results = Vec::new();
        for (edge, &passed) in self.edges.iter().zip(&self.passed) {
            let operands = ir.stmt(user).operands().map(|operand| match ir.constant(operand) {
                Some(constant) => Operand::from(constant.clone()),
                None => Operand::from(passed),
            });
            let copy = ir.stmt(user).to_draft().with_operands(operands);
            results.push(ir.emit(Position::Before(edge.branch), copy)?);
        }
        let joined = self.add_argument(ir, &results)?;
        ir.replace(user, &[joined])
    }

    /// A new argument of the block, for which each edge passes one of `values`.
    fn add_argument(&self, ir: &mut Ir, values: &[Value]) -> Result<Value> {
        let argument = ir.add_argument(self.block, ir.ty(values[0]).clone());
        // Each branch is edited once, however many of its edges lead here.
        let mut changed = BTreeMap::new();
        for (edge, &value) in self.edges.iter().zip(values) {
            let successors = changed.entry(edge.branch).or_insert_with(|| ir.stmt(edge.branch).to_successors());
            successors[edge.index].arguments.push(value);
        }
        for (branch, successors) in changed {
            ir.set_successors(branch, &successors)?;
        }
        Ok(argument)
    }
}
