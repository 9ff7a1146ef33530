//! Moves statements across the arguments of a block, where that leaves fewer of them. Only saturation does this.

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::traits::Selector;
use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use crate::driver::dead_code::has_free_arguments;

pub(super) fn simplify(ir: &mut Ir, block: Block) -> Result<()> {
    if ir.arguments(block).is_empty() || ir.predecessors(block).nth(1).is_none() || !has_free_arguments(ir, block) {
        return Ok(());
    }
    let edges: Vec<(Stmt, usize)> = ir.predecessors(block).map(|edge| (edge.stmt.id(), edge.index)).collect();
    let mut firsts = FxHashMap::default();
    for (index, argument) in ir.arguments(block).enumerate().collect::<Vec<_>>() {
        let passed = edges.iter().map(|&(branch, successor)| {
            ir.stmt(branch).successor(successor).1.get(index).filter(|&value| ir.ty(value) == ir.ty(argument))
        });
        let Some(passed) = passed.collect::<Option<Vec<Value>>>().filter(|_| ir.is_used(argument)) else { continue };
        // Two that each pass themselves on are equal if they start so.
        let key: Vec<Option<Value>> = passed.iter().map(|&value| (value != argument).then_some(value)).collect();
        let join = Join { block, edges: &edges, argument, passed };
        match *firsts.entry(key).or_insert(argument) {
            twin if twin != argument => ir.replace_uses(argument, twin)?,
            _ => match join.common_source(ir) {
                Some((source, operand)) => join.sink(ir, source, operand)?,
                None => join.foldable_user(ir).map_or(Ok(()), |user| join.lift(ir, user))?,
            },
        }
    }
    Ok(())
}

/// One argument, with what each edge passes for it.
struct Join<'a> {
    block: Block,
    edges: &'a [(Stmt, usize)],
    argument: Value,
    passed: Vec<Value>,
}

fn is_plain(stmt: StmtRef<'_>) -> bool {
    !stmt.has_structure()
        && !stmt.is_constant()
        && stmt.results().len() == 1
        && stmt.is_speculatable()
        && !stmt.is_pinned_by_unknown()
}

impl Join<'_> {
    /// One of the statements that give the passed values, if they differ in just one operand, and which that is.
    fn common_source(&self, ir: &Ir) -> Option<(Stmt, usize)> {
        let sources = self
            .passed
            .iter()
            .map(|&value| ir.defining_stmt(value).filter(|&stmt| ir.has_one_use(value) && is_plain(stmt)));
        let sources: Vec<StmtRef<'_>> = sources.collect::<Option<_>>()?;
        let shape = |stmt: StmtRef<'_>| {
            (stmt.kind(), stmt.attributes_id(), stmt.operands().map(|operand| ir.type_id(operand)).collect::<Vec<_>>())
        };
        let first = Some(sources[0]).filter(|&first| sources.iter().all(|&other| shape(other) == shape(first)))?;
        let differs =
            |&index: &usize| sources.iter().any(|other| other.operands().get(index) != first.operands().get(index));
        let [operand] = (0..first.operands().len()).filter(differs).collect::<Vec<_>>()[..] else { return None };
        // A constant may be what makes it cheap, or safe. What the block defines is of an earlier trip.
        let is_fit = sources
            .iter()
            .all(|source| source.operands().get(operand).is_some_and(|value| ir.constant(value).is_none()));
        let is_outer = |(index, value)| index == operand || ir.defining_block(value) != Some(self.block);
        let is_number = ir.ty(first.operands().get(operand)?).element().bit_width().is_some();
        (is_fit && is_number && first.operands().enumerate().all(is_outer)).then_some((first.id(), operand))
    }

    fn sink(&self, ir: &mut Ir, source: Stmt, operand: usize) -> Result<()> {
        let inputs: Vec<Value> =
            self.passed.iter().filter_map(|&value| ir.defining_stmt(value)?.operands().get(operand)).collect();
        let joined = self.add_argument(ir, &inputs)?;
        let operands =
            ir.stmt(source).operands().enumerate().map(|(index, own)| if index == operand { joined } else { own });
        let result = ir.emit(Position::Start(self.block), ir.stmt(source).to_draft().with_operands(operands))?;
        ir.replace_uses(self.argument, result)
    }

    /// The argument's one user, if that folds on every incoming edge; or on all but one, where the block branches on it.
    fn foldable_user(&self, ir: &Ir) -> Option<Stmt> {
        let user = ir.uses(self.argument).next().filter(|_| ir.has_one_use(self.argument))?.stmt;
        let is_fit =
            is_plain(user) && user.operands().all(|value| value == self.argument || ir.constant(value).is_some());
        let decides = user.next().is_some_and(|last| {
            last.is_terminator() && last.has_trait::<Selector>() && last.operands().get(0) == user.results().get(0)
        });
        let unknown = self.passed.iter().filter(|&&value| ir.constant(value).is_none()).count();
        let is_number = ir.ty(user.results().get(0)?).element().bit_width().is_some();
        let folds = is_number
            && user.info().meaning.is_some()
            && unknown <= usize::from(decides)
            && !self.passed.contains(&self.argument);
        (is_fit && folds && user.parent_block() == Some(self.block)).then(|| user.id())
    }

    fn lift(&self, ir: &mut Ir, user: Stmt) -> Result<()> {
        let mut results = Vec::new();
        for (&(branch, _), &value) in self.edges.iter().zip(&self.passed) {
            let operands = ir.stmt(user).operands().map(|own| {
                ir.constant(own).map_or(value.into(), |constant| kirin_core::Operand::from(constant.clone()))
            });
            results.push(ir.emit(Position::Before(branch), ir.stmt(user).to_draft().with_operands(operands))?);
        }
        let joined = self.add_argument(ir, &results)?;
        ir.replace(user, &[joined])
    }

    fn add_argument(&self, ir: &mut Ir, values: &[Value]) -> Result<Value> {
        let (argument, mut changed) =
            (ir.add_argument(self.block, ir.ty(values[0]).clone()), std::collections::BTreeMap::new());
        for (&(branch, successor), &value) in self.edges.iter().zip(values) {
            changed.entry(branch).or_insert_with(|| ir.stmt(branch).to_successors())[successor].arguments.push(value);
        }
        changed.into_iter().try_for_each(|(branch, all)| ir.set_successors(branch, &all)).map(|()| argument)
    }
}
