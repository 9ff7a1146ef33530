//! The statements that would be left unused if one were replaced: its maximum fanout-free cone (MFFC), as logic synthesis says.

use kirin_core::{Ir, Stmt, StmtRef, Value};

use crate::driver::cost::{self, Cost, CostModel};
use crate::driver::egraph::window::is_movable;

/// How many are taken into account.
const MOST: usize = 32;

/// Some of the dying statements: a bit for each position.
pub(super) type Subset = u64;

/// The root, then the statements that nothing else needs, with their costs. Each comes after its users.
#[derive(Default)]
pub(super) struct Dying(Vec<(Stmt, Cost)>);

impl Dying {
    /// Grows the cone from `root`, breadth first: a definition joins once all its users have.
    pub fn find(&mut self, root: StmtRef<'_>, model: Option<&CostModel>) {
        let ir = root.ir();
        let mut next = 0;
        self.0.clear();
        self.0.push((root.id(), cost::of_stmt(root, model)));
        while let Some(user) = self.0.get(next).map(|&(stmt, _)| ir.stmt(stmt)) {
            for definition in user.operands().filter_map(|operand| ir.defining_stmt(operand)) {
                let is_dying = |stmt: StmtRef<'_>| self.position(stmt).is_some();
                let mut uses = definition.results().flat_map(|result| ir.uses(result));
                if self.len() < MOST
                    && is_movable(definition)
                    && !is_dying(definition)
                    && uses.all(|found| is_dying(found.stmt))
                {
                    self.0.push((definition.id(), cost::of_stmt(definition, model)));
                }
            }
            next += 1;
        }
    }

    fn position(&self, stmt: StmtRef<'_>) -> Option<usize> {
        self.stmts().position(|own| own == stmt.id())
    }

    pub fn root(&self) -> Stmt {
        self.0[0].0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn stmts(&self) -> impl Iterator<Item = Stmt> {
        self.0.iter().map(|&(stmt, _)| stmt)
    }

    /// `needed`, and those that `value` needs.
    pub fn needed_by(&self, ir: &Ir, value: Value, mut needed: Subset) -> Subset {
        let Some(stmt) = ir.defining_stmt(value) else { return needed };
        let Some(position) = self.position(stmt) else { return needed };
        if needed & (1 << position) == 0 {
            needed |= 1 << position;
            for operand in stmt.operands() {
                needed = self.needed_by(ir, operand, needed);
            }
        }
        needed
    }

    /// The cost of those of `subset` that pass `is_counted`.
    pub fn cost_if(&self, subset: Subset, is_counted: impl Fn(Stmt) -> bool) -> Cost {
        let mut total = 0;
        for (position, &(stmt, cost)) in self.0.iter().enumerate() {
            if subset & (1 << position) != 0 && is_counted(stmt) {
                total += cost;
            }
        }
        total
    }

    pub fn cost(&self, subset: Subset) -> Cost {
        self.cost_if(subset, |_| true)
    }
}
