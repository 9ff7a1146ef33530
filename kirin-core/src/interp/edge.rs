//! Edges of control flow, as moves between registers.

use std::any::Any;

use rustc_hash::FxHashSet;

use super::Domain;
use crate::traits::{CounterStep, Increment, Selector};
use crate::{Datum, Operand, StmtRef, Values};

/// A branch, as registers.
#[derive(Clone)]
pub(super) struct Edge {
    /// The first instruction of the target.
    pub start: usize,
    moves: Box<[Move]>,
    /// Whether a register is read after it has been written, so that all must be read before any is written.
    overlaps: bool,
}

#[derive(Clone, Copy)]
struct Move {
    source: u32,
    target: u32,
}

/// Sets the register `target` to what `source` holds.
#[inline(always)]
pub(super) fn copy<V: Domain>(registers: &mut [V], source: usize, target: usize) {
    #[inline(never)]
    fn clone<V: Clone>(registers: &mut [V], source: usize, target: usize) {
        if let Ok([source, target]) = registers.get_disjoint_mut([source, target]) {
            target.clone_from(source);
        }
    }
    // The tests for `Datum` are decided at compile time.
    if let Some((width, bits)) = (&registers[source] as &dyn Any).downcast_ref().and_then(Datum::as_word)
        && let Some(target) = (&mut registers[target] as &mut dyn Any).downcast_mut::<Datum>()
    {
        target.set_word(width, bits);
    } else {
        std::hint::cold_path();
        clone(registers, source, target);
    }
}

/// Keeps `value` as number `position` of a parallel copy, after all those before it.
#[inline(always)]
pub(super) fn hold<V: Clone>(scratch: &mut Vec<V>, position: usize, value: &V) {
    match scratch.get_mut(position) {
        Some(held) => held.clone_from(value),
        None => scratch.push(value.clone()),
    }
}

impl Edge {
    pub fn new(start: usize, targets: Values<'_>, sources: Values<'_>) -> Self {
        let mut moves = Vec::new();
        let mut written = FxHashSet::default();
        let mut overlaps = false;
        for (target, source) in targets.zip(sources) {
            if target != source {
                overlaps |= written.contains(&source);
                written.insert(target);
                moves.push(Move { source: source.index() as u32, target: target.index() as u32 });
            }
        }
        Self { start, moves: moves.into(), overlaps }
    }

    /// Passes the arguments, and gives where to go on.
    #[inline(always)]
    pub fn take<V: Domain>(&self, frame: &mut [V], scratch: &mut Vec<V>) -> usize {
        if self.moves.is_empty() {
            return self.start;
        }
        if self.overlaps {
            std::hint::cold_path();
            self.move_in_parallel(frame, scratch);
        } else {
            for &Move { source, target } in &self.moves {
                copy(frame, source as usize, target as usize);
            }
        }
        self.start
    }

    #[inline(never)]
    fn move_in_parallel<V: Clone>(&self, frame: &mut [V], scratch: &mut Vec<V>) {
        for (position, &Move { source, .. }) in self.moves.iter().enumerate() {
            hold(scratch, position, &frame[source as usize]);
        }
        for (&Move { target, .. }, value) in self.moves.iter().zip(scratch) {
            frame[target as usize].clone_from(value);
        }
    }
}

/// Where a terminator goes on concrete values, worked out from its traits so that no [`Control`](super::Control)
/// is called.
// A tag of its own is quicker to branch on than one that is packed into a field.
#[repr(u8)]
pub(super) enum Shortcut {
    Jump(Edge),
    /// A [`Selector`] between two successors, by the `i1` in the register `condition`.
    Branch {
        condition: usize,
        if_false: Edge,
        if_true: Edge,
    },
    Latch(Box<Latch>),
}

impl Shortcut {
    /// The shortcut of `stmt`, whose successors are `edges`, if it is a two-way branch on an `i1`.
    pub fn branch(stmt: StmtRef<'_>, edges: &[Edge]) -> Option<Self> {
        if edges.len() != 2 {
            return None;
        }
        let Selector(cases_of) = stmt.get_trait()?;
        let cases = cases_of(stmt);
        let edge_for = |bit: bool| edges.get(cases.iter().position(|case| *case == Some(bit.into()))?).cloned();
        let condition = stmt.operands().next()?.index();
        Some(Self::Branch { condition, if_false: edge_for(false)?, if_true: edge_for(true)? })
    }

    /// The shortcut from `terminator` back to the body of `parent`, if that is a counted loop. `starts` has the first
    /// instruction of each block.
    pub fn latch(parent: StmtRef<'_>, terminator: StmtRef<'_>, starts: &[usize]) -> Option<Self> {
        Some(Self::Latch(Box::new(Latch::new(parent, terminator, starts)?)))
    }

    /// Takes an edge, and gives where to go on. With `None` nothing has changed, and the statement itself must decide.
    #[inline(always)]
    pub fn take(&self, frame: &mut [Datum], scratch: &mut Vec<Datum>) -> Option<usize> {
        match self {
            Self::Jump(edge) => Some(edge.take(frame, scratch)),
            Self::Branch { condition, if_false, if_true } => {
                let holds = frame.get(*condition)?.as_bit()?;
                Some(if holds { if_true.take(frame, scratch) } else { if_false.take(frame, scratch) })
            }
            Self::Latch(latch) => latch.take(frame, scratch),
        }
    }
}

/// The back edge of a loop that has a [`CounterStep`], and an induction variable that fits a machine word.
pub(super) struct Latch {
    /// The register of the induction variable.
    counter: usize,
    step: Invariant,
    end: Invariant,
    /// The bits that the induction variable has.
    mask: u64,
    /// The sign bit, if the comparisons are signed: flipping it turns that order into the unsigned one.
    bias: u64,
    /// It passes the carried values.
    edge: Edge,
}

/// An integer that the loop does not change.
enum Invariant {
    Register(usize),
    Bits(u64),
}

impl Invariant {
    fn new(operand: &Operand) -> Option<Self> {
        match operand {
            Operand::Value(value) => Some(Self::Register(value.index())),
            Operand::Constant(constant) => constant.datum().as_word().map(|(_, bits)| Self::Bits(bits)),
            Operand::Number(_) | Operand::Result(_) => None,
        }
    }

    #[inline(always)]
    fn bits(&self, frame: &[Datum]) -> Option<u64> {
        match *self {
            Self::Register(register) => frame.get(register)?.as_word().map(|(_, bits)| bits),
            Self::Bits(bits) => Some(bits),
        }
    }
}

impl Latch {
    fn new(parent: StmtRef<'_>, terminator: StmtRef<'_>, starts: &[usize]) -> Option<Self> {
        let ir = parent.ir();
        let CounterStep(increment_of) = parent.get_trait()?;
        let Increment { step, end, is_signed } = increment_of(parent)?;
        let body = ir.entry_block(parent.regions().next()?)?;
        let mut arguments = ir.arguments(body);
        let counter = arguments.next()?;
        let width = ir.ty(counter).int_width()?;
        if parent.regions().len() != 1 || arguments.len() != terminator.operands().len() || !(1..=64).contains(&width) {
            return None;
        }
        Some(Self {
            counter: counter.index(),
            step: Invariant::new(&step)?,
            end: Invariant::new(&end)?,
            mask: u64::MAX >> (64 - width),
            bias: u64::from(is_signed) << (width - 1),
            edge: Edge::new(starts[body.index()], arguments, terminator.operands()),
        })
    }

    #[inline(always)]
    fn take(&self, frame: &mut [Datum], scratch: &mut Vec<Datum>) -> Option<usize> {
        let (width, last) = frame.get(self.counter)?.as_word()?;
        let next = last.wrapping_add(self.step.bits(frame)?) & self.mask;
        let end = self.end.bits(frame)?;
        let is_less = |a: u64, b: u64| (a ^ self.bias) < (b ^ self.bias);
        if !is_less(last, next) || !is_less(next, end) {
            return None;
        }
        // The induction variable may itself be carried, so it is set last.
        let start = self.edge.take(frame, scratch);
        frame[self.counter].set_word(width, next);
        Some(start)
    }
}
