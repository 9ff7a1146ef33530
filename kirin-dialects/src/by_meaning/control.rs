//! Lowers a statement that directs control, by tracing its `Control`.
//!
//! Each step becomes a tree of branches: the first in the statement's place, and the others in place of the terminators
//! that yield to it. The blocks of the regions go into one `scf.execute_region`, which may stand anywhere.

use kirin_core::{Definition, Result};
use kirin_fold::formula::{Source, Step, Transition, Tree};
use kirin_fold::prelude::*;

use super::ByMeaning;
use super::writer::Writer;
use crate::cf::{Br, CondBr};
use crate::scf::{ExecuteRegion, Yield};
use crate::ub::Unreachable;

/// A step, with the statement whose place it takes.
type Placed = (Stmt, Step);

pub(super) fn can_lower(stmt: StmtRef<'_>) -> bool {
    stmt.as_trait::<dyn Control>().is_some() && steps(stmt).is_ok()
}

/// Why `stmt` cannot be lowered by tracing its [`Control`], if it has one.
pub fn control_obstacle(stmt: StmtRef<'_>) -> Option<String> {
    stmt.as_trait::<dyn Control>()?;
    Some(format!("its `Control` cannot be traced, since {}", steps(stmt).err()?))
}

/// All steps of `stmt`; or why SSA form cannot say them.
fn steps(stmt: StmtRef<'_>) -> Result<Vec<Placed>, String> {
    let ir = stmt.ir();
    let has_room =
        stmt.parent_stmt().is_some_and(|parent| !stmt.is_terminator() || !parent.has_trait::<traits::SingleBlock>());
    if stmt.is_isolated() || !has_room {
        return Err("it is isolated, or stands where no block can be added".into());
    }
    let mut steps = vec![(stmt.id(), checked_step(stmt, None)?)];
    for block in stmt.regions().flat_map(|region| ir.blocks(region)) {
        let terminator = ir.last_stmt(block).filter(|last| last.is_terminator()).ok_or("a block has no terminator")?;
        if terminator.has_trait::<traits::Yield>() {
            steps.push((terminator.id(), checked_step(stmt, Some(terminator))?));
        } else if terminator.successors().len() == 0 && !terminator.is::<Unreachable>() {
            return Err(format!("`{}` leaves its region without yielding", terminator.name()));
        }
    }
    Ok(steps)
}

/// A step that reads only what dominates it, and sets all that its successor takes.
fn checked_step<'a>(stmt: StmtRef<'a>, yielded: Option<StmtRef<'a>>) -> Result<Step, String> {
    let ir = stmt.ir();
    let step = Step::of(stmt, yielded)?;
    let entry = yielded.and_then(|terminator| ir.entry_block(terminator.parent_region()?));
    let is_argument_of =
        |value, block| matches!(ir.definition(value), Definition::Argument(own, _) if Some(own) == block);
    // Each way into a region sets all its arguments, and each way out all results. So nothing sees another write to them.
    let is_own = |value| {
        stmt.results().any(|result| result == value)
            || stmt.regions().any(|region| is_argument_of(value, ir.entry_block(region)))
    };

    let mut reads = step.inputs.clone();
    for transition in step.paths.leaves().into_iter().flatten() {
        let targets =
            targets(stmt, &transition.flow).ok_or("it goes on elsewhere than in its regions or after itself")?;
        if !targets.iter().all(|target| transition.writes.iter().any(|(written, _)| written == target)) {
            return Err("it does not set each argument of the region that it enters, or each result".into());
        }
        for &(written, source) in &transition.writes {
            if !is_own(written) {
                return Err("it sets a value that is neither a result nor an argument of its regions".into());
            }
            if let Source::Value(read) = source {
                reads.push(read);
            }
        }
    }
    for read in reads {
        let is_operand = stmt.operands().chain(yielded.into_iter().flat_map(StmtRef::operands)).any(|own| own == read);
        if !is_operand && !is_argument_of(read, entry) {
            return Err(
                "it reads more than its operands, and the arguments and yields of the region that has run".into()
            );
        }
    }
    Ok(step)
}

/// The values that must be set before the run goes on with `flow`.
fn targets(stmt: StmtRef<'_>, flow: &Flow) -> Option<Vec<Value>> {
    let ir = stmt.ir();
    match *flow {
        Flow::Next if !stmt.is_terminator() => Some(stmt.results().collect()),
        Flow::Enter(region) if !stmt.is_terminator() && stmt.regions().any(|own| own == region) => {
            Some(ir.arguments(ir.entry_block(region)?).collect())
        }
        Flow::Jump(index) if index < stmt.successors().len() && stmt.regions().len() == 0 => Some(Vec::new()),
        _ => None,
    }
}

pub(super) fn lower(ir: &mut Rewriter<'_>, options: &ByMeaning) -> Result<()> {
    let view = ir.current();
    let stmt = view.id();
    let location = view.location();
    let steps = steps(view).unwrap_or_default();
    let result_types: Vec<Type> = view.results().map(|result| ir.ty(result).clone()).collect();
    let blocks: Vec<Block> = view.regions().flat_map(|region| ir.blocks(region)).collect();
    let enclosing = view.parent_block().filter(|_| view.is_terminator());
    let start = match enclosing {
        Some(block) => block,
        None => {
            let region = ir.create_region();
            ir.append_block(region, [])
        }
    };
    for (replaced, step) in &steps {
        let block = if *replaced == stmt { Some(start) } else { ir.stmt(*replaced).parent_block() };
        let Some(block) = block else { continue };
        let mut writer = Writer::new(ir, Position::End(block), location.clone(), &step.terms, &step.inputs, &[]);
        Branches { stmt, options, region: writer.ir.parent_region(start) }.write(&mut writer, &step.paths)?;
    }
    for &block in blocks.iter().rev() {
        ir.move_block(block, start)?;
    }
    for &(replaced, _) in &steps {
        if replaced != stmt || enclosing.is_some() {
            ir.delete(replaced)?;
        }
    }
    if enclosing.is_none() {
        let region = ir.parent_region(start);
        ir.replace_with(ExecuteRegion::new(result_types).with_regions([region]))?;
    }
    Ok(())
}

struct Branches<'a> {
    stmt: Stmt,
    options: &'a ByMeaning,
    /// Where new blocks go.
    region: Region,
}

impl Branches<'_> {
    fn write(&self, writer: &mut Writer<'_>, paths: &Tree<Result<Transition, Fault>>) -> Result<()> {
        let terminator = match paths {
            Tree::Leaf(Ok(transition)) => self.go_on(writer, transition)?,
            Tree::Leaf(Err(fault)) => {
                if self.options.asserts(fault.kind()) {
                    writer.assert(None, fault)?;
                }
                Unreachable::new().erase()
            }
            Tree::Branch(condition, arms) => {
                // A step may test for poison, and then it is not undefined behaviour.
                let condition = writer.value(Some(*condition), &Type::I1)?;
                let condition = writer.freeze(condition)?;
                let position = writer.position;
                // What one arm writes does not dominate the other.
                let written = writer.written.clone();
                let blocks = [(); 2].map(|()| writer.ir.append_block(self.region, []));
                for (block, arm) in blocks.into_iter().zip(&**arms) {
                    writer.position = Position::End(block);
                    self.write(writer, arm)?;
                    writer.written.clone_from(&written);
                }
                writer.position = position;
                let [if_true, if_false] = blocks.map(|block| Successor::new(block, []));
                CondBr::new(condition, if_true, if_false, None).erase()
            }
        };
        writer.ir.insert(writer.position, terminator).map(drop)
    }

    fn go_on(&self, writer: &mut Writer<'_>, transition: &Transition) -> Result<Draft> {
        let mut values = Vec::new();
        for target in targets(writer.ir.stmt(self.stmt), &transition.flow).unwrap_or_default() {
            let ty = writer.ir.ty(target).clone();
            values.push(match transition.writes.iter().find(|(written, _)| *written == target) {
                Some(&(_, Source::Value(value))) => value,
                Some(&(_, Source::Term(term))) => writer.value(Some(term), &ty)?,
                _ => writer.value(None, &ty)?,
            });
        }
        Ok(match transition.flow {
            Flow::Enter(region) if let Some(entry) = writer.ir.entry_block(region) => {
                Br::new(Successor::new(entry, values)).erase()
            }
            Flow::Jump(index) => Br::new(writer.ir.stmt(self.stmt).to_successors().swap_remove(index)).erase(),
            _ => Yield::new(values).erase(),
        })
    }
}
