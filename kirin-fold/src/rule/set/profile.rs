//! What the index of rules knows of a statement: the *traits* of its first operands, and the *relations* among them.
//!
//! Both are sets of bits. Several things share a bit, so a bit may be set in vain, but none that holds is ever missing.

use kirin_core::__engine::{StmtRefInternals, ValueId, ValueInternals, ValuesInternals};
use kirin_core::__prover::trace;
use kirin_core::{Constant, Ir, StmtRef, Value};

use crate::graph::{Graph, Snapshot, kind_bit, value_bit};

/// How many operands of a statement are told apart.
pub(super) const PLACES: usize = 3;

/// What one operand is. The rest of the low half stands for the kinds of statement that define it, and the rest of the
/// high half for those of them that have a constant operand.
pub(super) type Traits = u128;
pub(super) const CONSTANT: Traits = 1;
pub(super) const POISON: Traits = 2;
/// Every operand has this, so profiles leave it out.
pub(super) const ANYTHING: Traits = 4;
const ZERO: Traits = 1 << 64;
const ONE: Traits = 2 << 64;
const ONES: Traits = 4 << 64;
pub(super) const OF_CONSTANTS: Traits = CONSTANT | POISON | ZERO | ONE | ONES;

pub(super) fn defined_by(kind: u16, has_constant: bool) -> Traits {
    Traits::from(kind_bit(kind)) << if has_constant { 64 } else { 0 }
}

/// What holds of the operands together. A lower bit is rarer.
pub(super) type Relations = u16;
pub(super) const ANY_POISON: Relations = 1;
/// Every statement has this, so profiles leave it out.
pub(super) const ALWAYS: Relations = 1 << 13;

/// The operands at two places are one value.
#[inline]
pub(super) fn same(i: usize, j: usize) -> Relations {
    1 << (i + j)
}

/// The operand at `inner` is an operand of a definition of that at `outer`.
#[inline]
pub(super) fn nested(inner: usize, outer: usize) -> Relations {
    1 << (2 + 2 * (inner + outer) + usize::from(inner > outer))
}

/// The definitions of the operands at two places have an operand in common.
#[inline]
pub(super) fn shared(i: usize, j: usize) -> Relations {
    1 << (9 + i + j)
}

pub(super) struct Profile {
    pub operands: [Traits; PLACES],
    pub relations: Relations,
}

/// What is known of one operand.
#[derive(Clone, Copy, Default)]
struct Summary {
    traits: Traits,
    /// The `value_bit` of each operand of its definitions.
    inputs: u64,
}

impl Profile {
    #[inline(always)]
    pub fn new(graph: Graph<'_>, operands: &[ValueId]) -> Self {
        let owner = graph.owner();
        let summary = |&id: &ValueId| Summary::new(graph, Value::from_raw(owner, id));
        match operands {
            [] => Self::of([0; PLACES], 0),
            [a] => Self::of([summary(a).traits, 0, 0], 0),
            [a, b] => {
                let both = [summary(a), summary(b)];
                Self::of([both[0].traits, both[1].traits, 0], relations(operands, &both, 0, 1))
            }
            [a, b, c] => {
                let all = [summary(a), summary(b), summary(c)];
                let relate = |i, j| relations(operands, &all, i, j);
                Self::of(all.map(|own| own.traits), relate(0, 1) | relate(0, 2) | relate(1, 2))
            }
            // The others are not compared, and may be related in any way.
            [a, b, c, others @ ..] => {
                let has_poison = others.iter().any(|other| summary(other).traits & POISON != 0);
                let relations = if has_poison { ALWAYS - 1 } else { (ALWAYS - 1) & !ANY_POISON };
                Self::of([a, b, c].map(|id| summary(id).traits), relations)
            }
        }
    }

    #[inline]
    fn of(operands: [Traits; PLACES], mut relations: Relations) -> Self {
        if operands.iter().any(|traits| traits & POISON != 0) {
            relations |= ANY_POISON;
        }
        Self { operands, relations }
    }
}

/// Those between the operands at the places `i` and `j`.
#[inline(always)]
fn relations(ids: &[ValueId], summaries: &[Summary], i: usize, j: usize) -> Relations {
    let holds = |is_true: bool, relation: Relations| if is_true { relation } else { 0 };
    holds(ids[i] == ids[j], same(i, j))
        | holds(summaries[j].inputs & value_bit(ids[i]) != 0, nested(i, j))
        | holds(summaries[i].inputs & value_bit(ids[j]) != 0, nested(j, i))
        | holds(summaries[i].inputs & summaries[j].inputs != 0, shared(i, j))
}

impl Summary {
    #[inline(always)]
    fn new(graph: Graph<'_>, value: Value) -> Self {
        match graph {
            Graph::Ir(ir) => Self::of_value(ir, value),
            Graph::Classes(classes) => Self::of_class(classes, value),
        }
    }

    #[inline(never)]
    fn of_value(ir: &Ir, value: Value) -> Self {
        let Some(stmt) = ir.defining_stmt(value) else { return Self::default() };
        let kind = Traits::from(kind_bit(stmt.kind()));
        let mut summary = Self { traits: kind, inputs: 0 };
        if stmt.is_constant()
            && let Some(constant) = ir.constant(value)
        {
            summary.traits |= constant_traits(constant);
        }
        let inputs = stmt.operands().ids();
        if inputs.len() > PLACES {
            // A wide statement is not read, and counts as having anything.
            return Self { traits: summary.traits | kind << 64, inputs: u64::MAX };
        }
        for &input in inputs {
            summary.inputs |= value_bit(input);
            if ir.defining_stmt(Value::from_raw(value.owner(), input)).is_some_and(StmtRef::is_constant) {
                summary.traits |= kind << 64;
            }
        }
        summary
    }

    #[inline(never)]
    fn of_class(classes: &Snapshot, value: Value) -> Self {
        let class = &classes.classes[value.raw().into()];
        let mut traits = Traits::from(class.kinds) | Traits::from(class.kinds_on_constant) << 64;
        if let Some(constant) = classes.constant(value) {
            traits |= constant_traits(constant);
        }
        Self { traits, inputs: class.operands }
    }
}

#[inline]
pub(super) fn constant_traits(constant: &Constant) -> Traits {
    let holds = |is_true: bool, traits: Traits| if is_true { traits } else { 0 };
    let datum = constant.datum();
    match datum.as_int().and_then(trace::word_of) {
        Some((width, 0)) => CONSTANT | ZERO | holds(width == 0, ONES),
        Some((width, bits)) => CONSTANT | holds(bits == 1, ONE) | holds(bits == u64::MAX >> (64 - width), ONES),
        // Only a word is looked into.
        None => CONSTANT | holds(datum.is_poison(), POISON) | ZERO | ONE | ONES,
    }
}
