//! The statements that would be left unused if one were replaced: its maximum fanout-free cone (MFFC), as logic
//! synthesis says.

use kirin_core::{Ir, Stmt, StmtRef, Value};

use crate::Saturation;
use crate::driver::cost::{self, Cost, CostModel};

/// How many are taken into account.
const MOST: usize = 32;

/// Some of the dying statements: a bit for each position.
pub(super) type Subset = u64;

struct Member {
    stmt: Stmt,
    cost: Cost,
    /// Itself, and the dying statements that it needs.
    needs: Subset,
}

/// The roots, then the statements that nothing else needs. Each of those comes after its users.
#[derive(Default)]
pub(super) struct Dying(Vec<Member>);

impl Dying {
    /// Grows the cone from `roots`, breadth first: a definition joins once all its users have.
    pub fn find(&mut self, ir: &Ir, roots: &[Stmt]) {
        let member = |stmt: StmtRef<'_>| Member { stmt: stmt.id(), cost: 0, needs: 0 };
        self.0.clear();
        for &root in roots {
            self.0.push(member(ir.stmt(root)));
        }
        let mut next = 0;
        while next < self.len() {
            for operand in ir.stmt(self.0[next].stmt).operands() {
                let Some(definition) = ir.defining_stmt(operand) else { continue };
                let is_dying = |stmt: StmtRef<'_>| self.position(stmt).is_some();
                let dies = |result| ir.uses(result).all(|found| is_dying(found.stmt));
                if self.len() < MOST
                    && !definition.is_constant()
                    && definition.results().all(dies)
                    && Saturation::takes(definition)
                    && !is_dying(definition)
                {
                    self.0.push(member(definition));
                }
            }
            next += 1;
        }
    }

    /// Works out what each costs and needs. It must come before any question about that.
    pub fn weigh(&mut self, ir: &Ir, model: Option<&CostModel>) {
        for position in (0..self.len()).rev() {
            let stmt = ir.stmt(self.0[position].stmt);
            let mut needs = 1 << position;
            for operand in stmt.operands() {
                needs |= match self.position_of_value(ir, operand) {
                    // A cycle leads back to the root, which needs them all.
                    Some(0) => Subset::MAX,
                    Some(later) => self.0[later].needs,
                    None => 0,
                };
            }
            self.0[position].needs = needs;
            self.0[position].cost = cost::of_stmt(stmt, model);
        }
    }

    fn position(&self, stmt: StmtRef<'_>) -> Option<usize> {
        self.stmts().position(|own| own == stmt.id())
    }

    fn position_of_value(&self, ir: &Ir, value: Value) -> Option<usize> {
        self.position(ir.defining_stmt(value)?)
    }

    pub fn has(&self, stmt: StmtRef<'_>) -> bool {
        self.position(stmt).is_some()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn stmts(&self) -> impl Iterator<Item = Stmt> {
        self.0.iter().map(|member| member.stmt)
    }

    /// Those that `value` needs.
    pub fn needed_by(&self, ir: &Ir, value: Value) -> Subset {
        match self.position_of_value(ir, value) {
            Some(position) => self.0[position].needs,
            None => 0,
        }
    }

    /// The cost of those of `subset` that pass `is_counted`.
    pub fn cost_if(&self, subset: Subset, is_counted: impl Fn(Stmt) -> bool) -> Cost {
        let mut total = 0;
        for (position, member) in self.0.iter().enumerate() {
            if subset & (1 << position) != 0 && is_counted(member.stmt) {
                total += member.cost;
            }
        }
        total
    }

    pub fn cost(&self, subset: Subset) -> Cost {
        self.cost_if(subset, |_| true)
    }
}
