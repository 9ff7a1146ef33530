//! Puts a constant in place of a value, where control flow has decided it: LLVM's correlated value propagation.
//!
//! A walk of the dominator tree keeps the guards that are in force. A use is decided if a guard makes its value equal
//! to a number, or if it is of a comparison that the guards on the two sides answer. What holds only under a branch
//! changes uses there, and nothing else: no rule sees it, since classes have no position.

use kirin_core::traits::Compares;
use kirin_core::{Constant, EntityMap, Int, Ir, Orders, Position, SIGNED, Stmt, UNSIGNED, Value};
use smallvec::SmallVec;

use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::analysis::dataflow::guards::{self, BlockGuards, Bound, Comparison, Guard, MOST_GUARDS};
use crate::analysis::facts::FactCache;
use crate::{Fact, IntRange};

pub(super) fn run(ir: &mut Ir, walk: &DominatorWalk, facts: &FactCache<'_>) {
    let guards = BlockGuards::new(ir, walk);
    if guards.all().is_empty() {
        return;
    }
    let may_be_decided = decidable_values(ir, guards.all());
    let mut active = ActiveGuards { stack: Vec::new(), innermost: EntityMap::with_capacity(ir.value_capacity()) };
    for &step in walk.steps() {
        match step {
            WalkStep::Enter(block) => active.enter(guards.of(block)),
            WalkStep::Leave(block) => active.leave(guards.of(block).len()),
            WalkStep::Stmt(stmt) => {
                if !active.stack.is_empty() && ir.stmt(stmt).operands().any(|operand| may_be_decided[operand]) {
                    replace_decided_operands(ir, stmt, &active, facts);
                }
            }
        }
    }
}

/// The values that some guard makes equal to a number, and the comparisons of any that has a guard.
fn decidable_values(ir: &Ir, guards: &[Guard]) -> EntityMap<Value, bool> {
    let mut decidable = EntityMap::with_capacity(ir.value_capacity());
    let mut is_seen: EntityMap<Value, bool> = EntityMap::with_capacity(ir.value_capacity());
    for guard in guards {
        decidable[guard.value] |= guard.number().is_some();
        if std::mem::replace(&mut is_seen[guard.value], true) {
            continue;
        }
        for user in ir.uses(guard.value).map(|found| found.stmt) {
            if user.has_trait::<Compares>() {
                for result in user.results() {
                    decidable[result] = true;
                }
            }
        }
    }
    decidable
}

fn replace_decided_operands(ir: &mut Ir, stmt: Stmt, active: &ActiveGuards<'_>, facts: &FactCache<'_>) {
    let mut index = 0;
    while let Some(operand) = ir.stmt(stmt).operands().get(index) {
        // A group may have no statement that holds such a constant.
        if let Some(constant) = active.constant(ir, facts, operand)
            && let Ok(known) = ir.emit(Position::Before(stmt), constant)
        {
            ir.set_operand(stmt, index, known);
        }
        index += 1;
    }
}

/// The guards that are in force at one place.
struct ActiveGuards<'a> {
    stack: Vec<ActiveGuard<'a>>,
    /// For each value, how high the stack is up to its innermost guard; zero if it has none.
    innermost: EntityMap<Value, u32>,
}

struct ActiveGuard<'a> {
    guard: &'a Guard,
    /// The entry of `innermost` that it hides.
    outer: u32,
}

type GuardList<'a> = SmallVec<[&'a Guard; 4]>;

impl<'a> ActiveGuards<'a> {
    fn enter(&mut self, guards: &'a [Guard]) {
        for guard in guards {
            let outer = std::mem::replace(&mut self.innermost[guard.value], self.stack.len() as u32 + 1);
            self.stack.push(ActiveGuard { guard, outer });
        }
    }

    fn leave(&mut self, count: usize) {
        for _ in 0..count {
            if let Some(ActiveGuard { guard, outer }) = self.stack.pop() {
                self.innermost[guard.value] = outer;
            }
        }
    }

    /// The innermost few guards on `value`, the outer ones first.
    fn on(&self, value: Value) -> GuardList<'a> {
        let mut guards = GuardList::new();
        let mut height = self.innermost[value];
        while height > 0 && guards.len() < MOST_GUARDS {
            let active = &self.stack[height as usize - 1];
            guards.push(active.guard);
            height = active.outer;
        }
        guards.reverse();
        guards
    }

    fn constant(&self, ir: &Ir, facts: &FactCache<'_>, value: Value) -> Option<Constant> {
        let number = match self.on(value).iter().find_map(|guard| guard.number()) {
            Some(number) => number.clone(),
            None => Int::new(1, self.answer(ir, facts, value)?.into()),
        };
        let ty = ir.ty(value);
        let fits = (ty.is_signless_int() || ty.is_index()) && ty.int_width() == Some(number.width());
        fits.then(|| Constant::new(ty.clone(), number))
    }

    /// What the comparison that defines `value` gives here.
    fn answer(&self, ir: &Ir, facts: &FactCache<'_>, value: Value) -> Option<bool> {
        let definition = ir.defining_stmt(value)?;
        if definition.operands().take(2).all(|operand| self.innermost[operand] == 0) {
            return None;
        }
        let Comparison { lhs, rhs, orders: asked, is_signed } = guards::comparison(definition)?;
        // An order under the other sign says only whether the two can be equal.
        let as_asked = |orders: Orders, sign: bool| {
            if sign == is_signed || orders == Orders::EQUAL { orders } else { orders | Orders::DIFFERENT }
        };
        let on_lhs = self.on(lhs);
        let left = guarded_range(ir, facts, lhs, &on_lhs);
        let right = guarded_range(ir, facts, rhs, &self.on(rhs));
        let mut possible =
            as_asked(left.orders_to(right, UNSIGNED), UNSIGNED) & as_asked(left.orders_to(right, SIGNED), SIGNED);
        let bound = Bound::of(ir, rhs);
        for guard in on_lhs.iter().filter(|guard| guard.bound == bound) {
            possible = possible & as_asked(guard.orders, guard.is_signed);
        }
        asked.decided_by(possible)
    }
}

fn guarded_range(ir: &Ir, facts: &FactCache<'_>, value: Value, guards: &[&Guard]) -> IntRange {
    let mut range: IntRange = facts.of(ir, value);
    for guard in guards {
        let bound = match &guard.bound {
            Bound::Value(bound) => facts.of(ir, *bound),
            Bound::Number(number) => IntRange::between(number.clone(), number.clone()),
        };
        range = range.refine(guard.orders, guard.is_signed, &bound);
    }
    range
}
