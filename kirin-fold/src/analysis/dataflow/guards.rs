//! Guards: the conditions that hold of values because control took a certain edge.
//!
//! On an edge of a branch or a switch, the key equals its case, or differs from all of them. If the key is a
//! comparison, that bounds the comparison's operands; if it is a logic gate, it may force the gate's inputs. In a
//! counted loop, the induction variable lies within its bounds. A guard holds in the blocks that the edge dominates.

use std::ops::Range;

use kirin_core::__engine::{Bound as Meaning, StmtRefInternals};
use kirin_core::traits::{Compares, CounterBounds, Selector};
use kirin_core::{
    Block, Constant, Datum, EntityMap, FlowEdge, Int, Ir, Operand, Orders, StmtRef, Type, UNSIGNED, Value,
};
use smallvec::SmallVec;

use crate::analysis::cfg::DominatorWalk;
use crate::graph::evaluate::evaluate;

/// How many guards are derived from one edge, and how many of those on one value are consulted. This keeps the
/// work linear.
pub(crate) const MOST_GUARDS: usize = 16;

/// What a guard compares its value with.
#[derive(Clone, PartialEq)]
pub(crate) enum Bound {
    Value(Value),
    Number(Int),
}

impl Bound {
    pub fn of(ir: &Ir, value: Value) -> Self {
        match ir.constant(value).and_then(Constant::splat) {
            Some(number) => Self::Number(number),
            None => Self::Value(value),
        }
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

impl Guard {
    /// The number that it makes its value equal to.
    pub fn number(&self) -> Option<&Int> {
        match &self.bound {
            Bound::Number(number) if self.orders == Orders::EQUAL => Some(number),
            _ => None,
        }
    }

    /// A guard on equality, for which the sign does not matter.
    fn on_number(value: Value, orders: Orders, number: Int) -> Self {
        Self { value, orders, is_signed: UNSIGNED, bound: Bound::Number(number) }
    }
}

pub(crate) type Guards = SmallVec<[Guard; 3]>;

/// A statement that tells whether `lhs` stands in one of `orders` to `rhs`.
pub(crate) struct Comparison {
    pub lhs: Value,
    pub rhs: Value,
    pub orders: Orders,
    pub is_signed: bool,
}

/// What `stmt` asks, if it compares scalar integers.
pub(crate) fn comparison(stmt: StmtRef<'_>) -> Option<Comparison> {
    let Compares(compares) = stmt.get_trait()?;
    let (orders, is_signed) = compares(stmt)?;
    let lhs = stmt.operands().get(0)?;
    let rhs = stmt.operands().get(1)?;
    let ty = stmt.ir().ty(lhs);
    if ty.int_width().is_none() || ty != stmt.ir().ty(rhs) || stmt.has_unknown_properties() {
        return None;
    }
    Some(Comparison { lhs, rhs, orders, is_signed })
}

/// The operand that selects an edge of `stmt`, and its value on each; `None` for the default edge.
pub(super) fn cases(stmt: StmtRef<'_>) -> Option<(Value, Vec<Option<Int>>)> {
    let Selector(cases_of) = stmt.get_trait()?;
    if stmt.has_unknown_properties() {
        return None;
    }
    let key = stmt.operands().get(0)?;
    let cases = cases_of(stmt);
    let width = stmt.ir().ty(key).int_width();
    cases.iter().flatten().all(|case| width == Some(case.width())).then_some((key, cases))
}

/// What holds where `key` selected the edge `index`.
pub(super) fn of_case(ir: &Ir, key: Value, cases: &[Option<Int>], index: usize) -> Guards {
    let mut guards = Guards::new();
    match cases.get(index) {
        Some(Some(case)) => push(ir, &mut guards, Guard::on_number(key, Orders::EQUAL, case.clone())),
        Some(None) => {
            for case in cases.iter().flatten().take(MOST_GUARDS) {
                push(ir, &mut guards, Guard::on_number(key, Orders::DIFFERENT, case.clone()));
            }
        }
        None => {}
    }
    guards
}

/// Adds `guard`, and what follows from it for the operands of a condition.
fn push(ir: &Ir, guards: &mut Guards, guard: Guard) {
    if guards.len() >= MOST_GUARDS || ir.constant(guard.value).is_some() {
        return;
    }
    let truth = guard.number().filter(|bit| bit.width() == 1).map(Int::is_one);
    let definition = ir.defining_stmt(guard.value).filter(|stmt| stmt.results().len() == 1);
    guards.push(guard);
    let Some(truth) = truth else { return };
    let Some(stmt) = definition else { return };
    if let Some(Comparison { lhs, rhs, orders, is_signed }) = comparison(stmt) {
        let orders = if truth { orders } else { !orders };
        push(ir, guards, Guard { value: lhs, orders, is_signed, bound: Bound::of(ir, rhs) });
        push(ir, guards, Guard { value: rhs, orders: orders.swapped(), is_signed, bound: Bound::of(ir, lhs) });
    } else if let Some(forced) = forced_inputs(stmt, truth) {
        for (value, bit) in forced {
            push(ir, guards, Guard::on_number(value, Orders::EQUAL, bit));
        }
    }
}

/// The operands of a logic gate that have just one value, and are not poison, whenever its meaning gives `truth`.
///
/// It goes through the gate's truth table, over false, true and poison, so it need not know which gate that is.
fn forced_inputs(gate: StmtRef<'_>, truth: bool) -> Option<SmallVec<[(Value, Int); 3]>> {
    let ir = gate.ir();
    let count = gate.operands().len() as u32;
    if count > 3 || gate.operands().any(|input| *ir.ty(input) != Type::I1) || !gate.is_pure() {
        return None;
    }
    let meaning = Meaning::new(&gate.parts(), ir)?;
    let states = [false.into(), true.into(), Datum::Poison];
    let wanted = Datum::from(truth);
    // What the rows that can give `truth` agree on, with poison for an input on which they differ.
    let mut agreed: Option<SmallVec<[Datum; 3]>> = None;
    for row in 0..3usize.pow(count) {
        let inputs: SmallVec<[Datum; 3]> =
            (0..count).map(|place| states[row / 3usize.pow(place) % 3].clone()).collect();
        let contradicts = |(input, state): (Value, &Datum)| ir.constant(input).is_some_and(|own| own.datum() != state);
        if gate.operands().zip(&inputs).any(contradicts) {
            continue;
        }
        let mut evaluated = evaluate(&meaning, inputs.clone())?;
        if evaluated.results.next()? == wanted || !evaluated.is_unique {
            for (agreed, state) in agreed.get_or_insert_with(|| inputs.clone()).iter_mut().zip(&inputs) {
                if agreed != state {
                    *agreed = Datum::Poison;
                }
            }
        }
    }
    Some(gate.operands().zip(agreed?).filter_map(|(input, bit)| Some((input, bit.as_int()?.clone()))).collect())
}

/// `guards` in terms of the arguments that `edge` leads to.
fn renamed(mut guards: Guards, edge: &FlowEdge<'_>) -> Guards {
    let rename = |value: &mut Value| {
        if let Some((receiver, _)) = edge.pairs().find(|&(_, passed)| passed == Some(*value)) {
            *value = receiver;
        }
    };
    for guard in &mut guards {
        rename(&mut guard.value);
        if let Bound::Value(bound) = &mut guard.bound {
            rename(bound);
        }
    }
    guards
}

/// The body of a counted loop, in which `lower <= induction variable < upper`.
fn of_induction_variable(stmt: StmtRef<'_>) -> Option<(Block, Guards)> {
    let ir = stmt.ir();
    let CounterBounds(bounds_of) = stmt.get_trait()?;
    let (bounds, is_signed) = bounds_of(stmt)?;
    let body = ir.entry_block(stmt.regions().next()?)?;
    let value = ir.arguments(body).next().filter(|&first| ir.ty(first).int_width().is_some())?;
    let guards = bounds.into_iter().zip([Orders::AT_LEAST, Orders::LESS]).filter_map(|(bound, orders)| {
        let bound = match bound {
            Operand::Value(bound) if ir.ty(bound) == ir.ty(value) => Bound::of(ir, bound),
            Operand::Constant(bound) if bound.ty() == ir.ty(value) => Bound::Number(bound.splat()?),
            _ => return None,
        };
        Some(Guard { value, orders, is_signed, bound })
    });
    Some((body, guards.collect()))
}

/// Whether a guard on `key` might bear on any use. It cannot if the key, and all that it compares, is used for
/// nothing else.
fn is_informative(ir: &Ir, key: Value) -> bool {
    if !ir.has_one_use(key) {
        return true;
    }
    let Some(definition) = ir.defining_stmt(key) else { return false };
    let leads_further = |operand| !ir.has_one_use(operand) || *ir.ty(operand) == Type::I1;
    definition.operands().any(|operand| ir.constant(operand).is_none() && leads_further(operand))
}

/// What holds in each block, and in all that it dominates.
pub(crate) struct BlockGuards {
    guards: Vec<Guard>,
    by_block: EntityMap<Block, Range<u32>>,
}

impl BlockGuards {
    pub fn new(ir: &Ir, walk: &DominatorWalk) -> Self {
        let mut table = Self { guards: Vec::new(), by_block: EntityMap::with_capacity(ir.block_capacity()) };
        for stmt in walk.stmts().map(|stmt| ir.stmt(stmt)) {
            if stmt.has_structure() || stmt.is_terminator() {
                table.add_edges_of(stmt);
            }
        }
        table
    }

    #[inline]
    pub fn of(&self, block: Block) -> &[Guard] {
        let range = &self.by_block[block];
        &self.guards[range.start as usize..range.end as usize]
    }

    pub fn all(&self) -> &[Guard] {
        &self.guards
    }

    fn add_edges_of(&mut self, stmt: StmtRef<'_>) {
        let ir = stmt.ir();
        if stmt.regions().len() > 0
            && let Some((body, guards)) = of_induction_variable(stmt)
        {
            self.set(body, guards);
        }
        if !stmt.operands().get(0).is_some_and(|key| stmt.has_trait::<Selector>() && is_informative(ir, key)) {
            return;
        }
        let Some((key, cases)) = cases(stmt) else { return };
        for (index, edge) in stmt.flow_edges().enumerate() {
            // An edge dominates its target only if no other leads there.
            if edge.is_only_entry
                && let Some(block) = edge.target
            {
                self.set(block, renamed(of_case(ir, key, &cases, index), &edge));
            }
        }
    }

    fn set(&mut self, block: Block, guards: Guards) {
        if self.guards.capacity() == 0 {
            self.guards.reserve(MOST_GUARDS);
        }
        let start = self.guards.len() as u32;
        self.guards.extend(guards);
        self.by_block[block] = start..self.guards.len() as u32;
    }
}
