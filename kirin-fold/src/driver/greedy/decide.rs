//! Puts a constant in place of a value, where control flow has decided it.
//!
//! What holds only under a branch changes uses there, and nothing else: no rule sees it, since classes have no position.

use kirin_core::{Constant, Int, Ir, Orders, Position, SIGNED, UNSIGNED, Value};
use rustc_hash::FxHashMap;

use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::analysis::dataflow::guards::{self, Bound, Comparison, Guard, Guards, MOST_GUARDS};
use crate::analysis::facts::FactCache;
use crate::graph::Graph;
use crate::{Fact, IntRange};

/// The guards around one place, the innermost last.
#[derive(Default)]
struct ActiveGuards<'a>(FxHashMap<Value, Vec<&'a Guard>>);

pub(super) fn run(ir: &mut Ir, walk: &DominatorWalk, facts: &FactCache<'_>) {
    let (by_block, none) = (guards::by_block(ir, walk), Guards::new());
    let (mut scope, mut open) = (ActiveGuards::default(), 0);
    for &step in &walk.steps {
        match step {
            WalkStep::Enter(block) => by_block.get(&block).unwrap_or(&none).iter().for_each(|guard| {
                scope.0.entry(guard.value).or_default().push(guard);
                open += 1;
            }),
            WalkStep::Leave(block) => by_block.get(&block).unwrap_or(&none).iter().for_each(|guard| {
                scope.0.get_mut(&guard.value).map(Vec::pop);
                open -= 1;
            }),
            WalkStep::Stmt(stmt) if open > 0 => {
                let operands = ir.stmt(stmt).operands().enumerate();
                let decided =
                    operands.filter_map(|(index, operand)| Some((index, scope.constant(ir, facts, operand)?)));
                for (index, constant) in decided.collect::<Vec<_>>() {
                    // A group may have no statement that holds such a constant.
                    ir.emit(Position::Before(stmt), constant)
                        .into_iter()
                        .for_each(|known| ir.set_operand(stmt, index, known));
                }
            }
            WalkStep::Stmt(_) => {}
        }
    }
}

impl ActiveGuards<'_> {
    fn on(&self, value: Value) -> &[&Guard] {
        self.0.get(&value).map_or(&[], |all| &all[all.len().saturating_sub(MOST_GUARDS)..])
    }

    fn constant(&self, ir: &Ir, facts: &FactCache<'_>, value: Value) -> Option<Constant> {
        let equal = self.on(value).iter().find_map(|guard| match &guard.bound {
            Bound::Number(number) if guard.orders == Orders::EQUAL => Some(number.clone()),
            _ => None,
        });
        let number = equal.or_else(|| Some(Int::new(1, self.answer(ir, facts, value)?.into())))?;
        let ty = ir.ty(value);
        ((ty.is_signless_int() || ty.is_index()) && ty.int_width() == Some(number.width()))
            .then(|| Constant::new(ty.clone(), number))
    }

    /// What the comparison that defines `value` gives here.
    fn answer(&self, ir: &Ir, facts: &FactCache<'_>, value: Value) -> Option<bool> {
        let Comparison { lhs, rhs, orders: asked, is_signed } = guards::comparison(ir.defining_stmt(value)?)?;
        if self.on(lhs).is_empty() && self.on(rhs).is_empty() {
            return None;
        }
        let (left, right, bound) = (self.range(ir, facts, lhs), self.range(ir, facts, rhs), Bound::of(ir, rhs));
        // The other reading says only whether the two can be equal.
        let read = |orders: Orders, sign: bool| match orders {
            _ if sign == is_signed || orders == Orders::EQUAL => orders,
            _ => orders | Orders::DIFFERENT,
        };
        let by_range = [UNSIGNED, SIGNED].map(|sign| read(left.orders_to(right, sign), sign));
        let by_guard =
            self.on(lhs).iter().filter(|guard| guard.bound == bound).map(|guard| read(guard.orders, guard.is_signed));
        asked.decided_by(by_guard.fold(by_range[0] & by_range[1], |all, next| all & next))
    }

    fn range(&self, ir: &Ir, facts: &FactCache<'_>, value: Value) -> IntRange {
        self.on(value).iter().fold(facts.get(Graph::Ir(ir), value), |range: IntRange, guard| {
            let bound = match &guard.bound {
                Bound::Value(bound) => facts.get(Graph::Ir(ir), *bound),
                Bound::Number(number) => IntRange::between(number.clone(), number.clone()),
            };
            range.refine(guard.orders, guard.is_signed, &bound)
        })
    }
}
