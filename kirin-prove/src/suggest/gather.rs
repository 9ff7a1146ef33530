//! Harvests the small expressions of a program, by cut enumeration.

use std::sync::Arc;

use kirin_core::{Constant, Ir, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use super::constructor::can_write;
use super::term::{Expression, Leaf, Term};
use crate::superoptimize::catalog::Catalog;
use crate::superoptimize::operation::Operation;

const MOST_STATEMENTS: usize = 4;
const MOST_INPUTS: usize = 3;
const MOST_CONSTANTS: usize = 3;

/// One place at which an expression stands.
pub struct Site {
    /// The root first.
    pub stmts: Vec<Stmt>,
    /// How many of them nothing else needs.
    pub dying: usize,
}

#[derive(Default)]
pub struct Found {
    /// In the order in which they were first met.
    pub expressions: Vec<(Expression, Vec<Site>)>,
    positions: FxHashMap<Expression, usize>,
    of_stmts: FxHashMap<Stmt, Arc<Operation>>,
}

impl Found {
    pub fn of(ir: &Ir, catalog: &mut Catalog<'_>) -> Self {
        let mut found = Self::default();
        for stmt in ir.root().walk() {
            let Some(own) = catalog.operation_of(stmt) else { continue };
            // A rule that holds without flags holds with them.
            if let Some(plain) = catalog.operation(own.signature.without_flags())
                && can_write(&plain)
            {
                found.of_stmts.insert(stmt.id(), plain);
            }
        }
        for root in ir.root().walk() {
            for stmts in found.cuts(root) {
                found.add(root.ir(), stmts);
            }
        }
        found
    }

    /// Each connected set of a few statements that ends in `root`.
    fn cuts(&self, root: StmtRef<'_>) -> Vec<Vec<Stmt>> {
        if !self.of_stmts.contains_key(&root.id()) {
            return Vec::new();
        }
        let ir = root.ir();
        let mut all = vec![vec![root.id()]];
        // Breadth first, so the cuts come in order of size.
        let mut next = 0;
        while next < all.len() && all[next].len() < MOST_STATEMENTS {
            let cut = all[next].clone();
            for operand in cut.iter().flat_map(|&stmt| ir.stmt(stmt).operands()) {
                let Some(source) = ir.defining_stmt(operand).map(StmtRef::id) else { continue };
                if !self.of_stmts.contains_key(&source) || cut.contains(&source) {
                    continue;
                }
                let mut larger = [&cut[..], &[source]].concat();
                larger[1..].sort_unstable();
                if !all.contains(&larger) {
                    all.push(larger);
                }
            }
            next += 1;
        }
        all
    }

    fn add(&mut self, ir: &Ir, stmts: Vec<Stmt>) {
        let mut values = Vec::new();
        let Some(term) = self.term(ir, ir.stmt(stmts[0]), &stmts, &mut values, 0) else { return };
        let leaf =
            |&value: &Value| Leaf { ty: ir.ty(value).clone(), constant: ir.constant(value).and_then(Constant::splat) };
        let expression = Expression { term, leaves: values.iter().map(leaf).collect() };
        let constants = expression.leaves.iter().filter(|leaf| leaf.constant.is_some()).count();
        if constants > MOST_CONSTANTS || !(1..=MOST_INPUTS).contains(&(values.len() - constants)) {
            return;
        }
        let dying = stmts.iter().filter(|&&stmt| dies(ir, stmt, &stmts)).count();
        let position = *self.positions.entry(expression.clone()).or_insert(self.expressions.len());
        if position == self.expressions.len() {
            self.expressions.push((expression, Vec::new()));
        }
        let (_, sites) = &mut self.expressions[position];
        sites.push(Site { stmts, dying });
    }

    /// It is `None` on a cycle of a graph region.
    fn term(&self, ir: &Ir, stmt: StmtRef<'_>, cut: &[Stmt], leaves: &mut Vec<Value>, depth: usize) -> Option<Term> {
        let inner = |value| ir.defining_stmt(value).filter(|source| cut.contains(&source.id()));
        let operation = self.of_stmts[&stmt.id()].clone();
        let mut operands: Vec<Value> = stmt.operands().collect();
        if operation.commutes() {
            operands[..2].sort_by_key(|&value| {
                (inner(value).is_none(), inner(value).map(StmtRef::name), ir.constant(value).is_some())
            });
        }
        let mut terms = Vec::new();
        for value in operands {
            terms.push(match inner(value) {
                Some(_) if depth >= cut.len() => return None,
                Some(source) => self.term(ir, source, cut, leaves, depth + 1)?,
                None => Term::Leaf(add_leaf(ir, leaves, value)),
            });
        }
        Some(Term::Apply(operation, terms.into()))
    }
}

/// The position of `value` among `leaves`. Each use of a constant is a leaf of its own, since a rule may hold where
/// they differ.
fn add_leaf(ir: &Ir, leaves: &mut Vec<Value>, value: Value) -> usize {
    if ir.constant(value).is_none()
        && let Some(position) = leaves.iter().position(|&leaf| leaf == value)
    {
        return position;
    }
    leaves.push(value);
    leaves.len() - 1
}

/// Whether `stmt` is dead once the root of `cut` is replaced.
fn dies(ir: &Ir, stmt: Stmt, cut: &[Stmt]) -> bool {
    let mut users = ir.stmt(stmt).results().flat_map(|result| ir.uses(result)).map(|found| found.stmt.id());
    let others: Vec<Stmt> = cut.iter().copied().filter(|&other| other != stmt).collect();
    stmt == cut[0] || users.all(|user| others.contains(&user) && dies(ir, user, &others))
}
