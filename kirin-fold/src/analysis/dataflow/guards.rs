//! What holds of values because control took a certain way.

use kirin_core::__engine::{Bound as Meaning, StmtRefInternals};
use kirin_core::traits::{Compares, CounterBounds, Selector};
use kirin_core::{Block, Constant, Datum, FlowEdge, Int, Ir, Operand, Orders, StmtRef, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::cfg::DominatorWalk;
use crate::graph::evaluate::FirstChoice;

/// How many guards one way gives, and how many of those on one value are asked. This keeps the work linear.
pub(crate) const MOST_GUARDS: usize = 16;

#[derive(Clone, PartialEq)]
pub(crate) enum Bound {
    Value(Value),
    Number(Int),
}

impl Bound {
    pub fn of(ir: &Ir, value: Value) -> Self {
        ir.constant(value).and_then(Constant::splat).map_or(Self::Value(value), Self::Number)
    }
}

/// `value`, a scalar integer, stands in one of `orders` to `bound`.
#[derive(Clone)]
pub(crate) struct Guard {
    pub value: Value,
    pub orders: Orders,
    pub is_signed: bool,
    pub bound: Bound,
}

pub(crate) type Guards = Vec<Guard>;

/// The operands of `stmt` and what it asks of them, if it compares scalar integers.
pub(crate) fn comparison(stmt: StmtRef<'_>) -> Option<(Value, Value, Orders, bool)> {
    let (orders, is_signed) = stmt.get_trait::<Compares>()?.0(stmt)?;
    let (lhs, rhs) = stmt.operands().get(0).zip(stmt.operands().get(1))?;
    let ty = stmt.ir().ty(lhs);
    (ty.int_width().is_some() && ty == stmt.ir().ty(rhs) && !stmt.has_unknown_properties())
        .then_some((lhs, rhs, orders, is_signed))
}

/// The operand that picks a way of `stmt`, and its value for each.
pub(crate) fn cases(stmt: StmtRef<'_>) -> Option<(Value, Vec<Option<Int>>)> {
    let Selector(cases) = stmt.get_trait().filter(|_| !stmt.has_unknown_properties())?;
    let (key, cases) = (stmt.operands().get(0)?, cases(stmt));
    cases.iter().flatten().all(|case| stmt.ir().ty(key).int_width() == Some(case.width())).then_some((key, cases))
}

/// What holds where `key` picked the way `index`.
pub(crate) fn of_case(ir: &Ir, key: Value, cases: &[Option<Int>], index: usize) -> Guards {
    let mut guards = Guards::new();
    let mut add = |orders, case: &Int| {
        push(ir, &mut guards, Guard { value: key, orders, is_signed: false, bound: Bound::Number(case.clone()) })
    };
    match cases.get(index) {
        Some(Some(case)) => add(Orders::EQUAL, case),
        Some(None) => cases.iter().flatten().take(MOST_GUARDS).for_each(|case| add(Orders::DIFFERENT, case)),
        None => {}
    }
    guards
}

/// Adds `guard`, and what follows from it for the operands of a condition.
fn push(ir: &Ir, guards: &mut Guards, guard: Guard) {
    if guards.len() >= MOST_GUARDS || ir.constant(guard.value).is_some() {
        return;
    }
    let truth = match &guard.bound {
        Bound::Number(bit) if guard.orders == Orders::EQUAL && bit.width() == 1 => Some(bit.is_one()),
        _ => None,
    };
    let definition = ir.defining_stmt(guard.value).filter(|stmt| stmt.results().len() == 1);
    guards.push(guard);
    let Some((truth, stmt)) = truth.zip(definition) else { return };
    if let Some((lhs, rhs, orders, is_signed)) = comparison(stmt) {
        let orders = if truth { orders } else { !orders };
        push(ir, guards, Guard { value: lhs, orders, is_signed, bound: Bound::of(ir, rhs) });
        return push(ir, guards, Guard { value: rhs, orders: orders.swapped(), is_signed, bound: Bound::of(ir, lhs) });
    }
    for (value, bit) in forced_inputs(stmt, truth).into_iter().flatten() {
        push(ir, guards, Guard { value, orders: Orders::EQUAL, is_signed: false, bound: Bound::Number(bit) });
    }
}

/// The operands of a gate that have just one value, and are not poison, whenever its meaning gives `truth`.
fn forced_inputs(gate: StmtRef<'_>, truth: bool) -> Option<SmallVec<[(Value, Int); 3]>> {
    let (ir, count) = (gate.ir(), gate.operands().len() as u32);
    let is_gate = count <= 3 && gate.operands().all(|input| *ir.ty(input) == Type::I1) && gate.is_pure();
    let meaning = is_gate.then(|| Meaning::new(&gate.parts(), ir))??;
    let (states, wanted) = ([false.into(), true.into(), Datum::Poison], Datum::from(truth));
    let mut forced: Option<SmallVec<[Datum; 3]>> = None;
    for row in 0..3usize.pow(count) {
        let inputs: SmallVec<[Datum; 3]> =
            (0..count).map(|place| states[row / 3usize.pow(place) % 3].clone()).collect();
        if gate.operands().zip(&inputs).any(|(input, own)| ir.constant(input).is_some_and(|known| known.datum() != own))
        {
            continue;
        }
        let mut choice = FirstChoice(false);
        let result = meaning.apply(inputs.clone(), Some(&mut choice)).ok()?.next()?;
        if result == wanted || choice.0 {
            let all = forced.get_or_insert_with(|| inputs.clone());
            all.iter_mut().zip(&inputs).filter(|(all, own)| all != own).for_each(|(all, _)| *all = Datum::Poison);
        }
    }
    Some(gate.operands().zip(forced?).filter_map(|(input, bit)| Some((input, bit.as_int()?.clone()))).collect())
}

/// `guards` in terms of the arguments that `way` leads to.
fn renamed(mut guards: Guards, way: &FlowEdge<'_>) -> Guards {
    let rename =
        |value: &mut Value| *value = way.pairs().find(|pair| pair.1 == Some(*value)).map_or(*value, |pair| pair.0);
    for guard in &mut guards {
        rename(&mut guard.value);
        if let Bound::Value(bound) = &mut guard.bound {
            rename(bound);
        }
    }
    guards
}

fn of_counter(stmt: StmtRef<'_>) -> Option<(Block, Guards)> {
    let (ir, (bounds, is_signed)) = (stmt.ir(), stmt.get_trait::<CounterBounds>()?.0(stmt)?);
    let block = ir.entry_block(stmt.regions().next()?)?;
    let value = ir.arguments(block).next().filter(|&counter| ir.ty(counter).int_width().is_some())?;
    let guards = bounds.into_iter().zip([Orders::AT_LEAST, Orders::LESS]).filter_map(|(bound, orders)| {
        let bound = match bound {
            Operand::Value(bound) if ir.ty(bound) == ir.ty(value) => Bound::of(ir, bound),
            Operand::Constant(bound) if bound.ty() == ir.ty(value) => Bound::Number(bound.splat()?),
            _ => return None,
        };
        Some(Guard { value, orders, is_signed, bound })
    });
    Some((block, guards.collect()))
}

/// What holds in each block, and in all that it dominates.
pub(crate) fn by_block(ir: &Ir, walk: &DominatorWalk) -> FxHashMap<Block, Guards> {
    let mut found = FxHashMap::default();
    for stmt in walk.stmts().map(|stmt| ir.stmt(stmt)).filter(|stmt| stmt.has_structure() || stmt.is_terminator()) {
        found.extend(of_counter(stmt));
        let Some((key, cases)) = cases(stmt) else { continue };
        for (index, way) in stmt.flow_edges().enumerate().filter(|(_, way)| way.is_only_entry) {
            found.extend(way.target.map(|block| (block, renamed(of_case(ir, key, &cases, index), &way))));
        }
    }
    found
}
