//! Puts an answer into the IR, and deletes what dies.

use kirin_core::__engine::{GroupInternals, IrInternals, StmtRefInternals, ValueInternals};
use kirin_core::{Error, Ir, Result, Stmt, Type, Value};

use super::catalog::Catalog;
use super::slice::{Node, Slice, Term};

/// Replaces `root` by `answer`, and gives the new statements. `values` are those of the slice's nodes.
///
/// A cost model may judge the real statements otherwise than the search did, by their constants. If they are no
/// cheaper, nothing is changed.
pub fn replace(
    ir: &mut Ir,
    root: Stmt,
    slice: &Slice,
    values: &[Value],
    answer: &Term,
    catalog: &Catalog<'_>,
) -> Result<Option<Vec<Stmt>>> {
    let mut new = Vec::new();
    let value = insert(ir, root, answer, values, &mut new)?;
    let computing = new.iter().map(|&stmt| ir.stmt(stmt)).filter(|stmt| !stmt.is_constant());
    let cost: u64 = computing.map(|stmt| catalog.cost(stmt)).sum();
    if cost >= saving(slice, answer) {
        delete_unused(ir, &new)?;
        return Ok(None);
    }
    let old: Vec<Stmt> = values.iter().filter_map(|&value| ir.defining_stmt(value)).map(|stmt| stmt.id()).collect();
    ir.replace(root, &[value])?;
    delete_unused(ir, &old)?;
    Ok(Some(new))
}

/// Builds `term` just before `root`, and adds its statements to `new`.
fn insert(ir: &mut Ir, root: Stmt, term: &Term, values: &[Value], new: &mut Vec<Stmt>) -> Result<Value> {
    let missing = |ty: &Type| Error::new(format!("no dialect of the group gives this `{ty}`"));
    let stmt = match term {
        Term::Node(index) => return Ok(values[*index]),
        Term::Number(ty, number) => {
            let constant = ty.constant(number.clone().into()).ok_or_else(|| missing(ty))?;
            let holder = ir.group().constant_holder(Some(ir.stmt(root).kind()), &constant);
            let (kind, attributes) = holder.ok_or_else(|| missing(ty))?;
            ir.insert_checked(root, kind, attributes, &[], std::slice::from_ref(ty))
        }
        Term::Apply(operation, terms) => {
            let mut operands = Vec::new();
            for operand in terms.iter() {
                operands.push(insert(ir, root, operand, values, new)?.raw());
            }
            let ty = operation.result();
            let kind = ir.group().kind_of(operation.info()).ok_or_else(|| missing(ty))?;
            ir.insert_checked(root, kind, operation.signature.attributes.clone(), &operands, std::slice::from_ref(ty))
        }
    };
    new.push(stmt);
    ir.stmt(stmt).single_result()
}

/// Deletes those of `stmts` that have no use. Each must come after its operands.
fn delete_unused(ir: &mut Ir, stmts: &[Stmt]) -> Result<()> {
    for &stmt in stmts.iter().rev() {
        if ir.has_stmt(stmt) && !ir.stmt(stmt).has_used_result() && ir.stmt(stmt).is_removable() {
            ir.delete(stmt)?;
        }
    }
    Ok(())
}

/// The cost of the statements that die if `answer` replaces the root.
fn saving(slice: &Slice, answer: &Term) -> u64 {
    let mut is_kept = vec![false; slice.nodes.len()];
    mark_used(answer, &mut is_kept);
    let mut saving = 0;
    // Users come after their operands.
    for (index, node) in slice.nodes.iter().enumerate().rev() {
        if !is_kept[index] {
            saving += node.saving();
        } else if let Node::Apply { operands, .. } = node {
            for &operand in operands {
                is_kept[operand] = true;
            }
        }
    }
    saving
}

/// Marks the nodes that `term` names.
fn mark_used(term: &Term, is_used: &mut [bool]) {
    match term {
        Term::Node(index) => is_used[*index] = true,
        Term::Number(..) => {}
        Term::Apply(_, operands) => {
            for operand in operands.iter() {
                mark_used(operand, is_used);
            }
        }
    }
}
