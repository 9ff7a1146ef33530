//! Terms over bit patterns, each stored once.

use std::ops::Index;

use kirin_core::__prover::trace;
use kirin_core::{Datum, Float, FloatFormat, Int, Type};
use rustc_hash::FxHashMap;

use super::{FloatPrimitive, Primitive};

/// Names a [`Term`] among its [`Terms`]. A term's operands have lower ids than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TermId(u64);

/// A pattern of bits. Whether it is an integer or a float is up to its user.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// The input at this position.
    Input(usize),
    /// Known bits.
    Constant(Int),
    /// An operation on integers. A division is used only where it is defined.
    Int(Primitive, [TermId; 2]),
    /// A shift that is used only where its amount is below the width.
    ShiftInRange(Primitive, [TermId; 2]),
    /// An operation on floats of this format. A conversion to an integer is used only where that fits.
    Float(FloatPrimitive, FloatFormat, Vec<TermId>),
    /// A condition, what is taken if it holds, and what is taken otherwise.
    Select([TermId; 3]),
}

impl Term {
    /// The terms that it is computed from.
    pub fn operands(&self) -> &[TermId] {
        match self {
            Self::Input(_) | Self::Constant(_) => &[],
            Self::Int(_, operands) | Self::ShiftInRange(_, operands) => operands,
            Self::Float(_, _, operands) => operands,
            Self::Select(operands) => operands,
        }
    }
}

/// The terms of one trace.
#[derive(Debug, Default)]
pub struct Terms {
    /// Each with its width.
    terms: Vec<(Term, u32)>,
    ids: FxHashMap<(Term, u32), TermId>,
}

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        let (term, _) = &self.terms[id.0 as usize];
        term
    }
}

impl Terms {
    /// How many bits a term has.
    pub fn width(&self, id: TermId) -> u32 {
        let (_, width) = self.terms[id.0 as usize];
        width
    }

    /// The bits of a term that is a constant.
    pub fn constant(&self, id: TermId) -> Option<&Int> {
        if let Term::Constant(int) = &self[id] { Some(int) } else { None }
    }

    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn add(&mut self, term: Term, width: u32) -> TermId {
        *self.ids.entry((term.clone(), width)).or_insert_with(|| {
            self.terms.push((term, width));
            TermId(self.terms.len() as u64 - 1)
        })
    }

    /// The term of an integer, which may be symbolic.
    pub(super) fn of_int(&mut self, int: &Int) -> TermId {
        match trace::term_of(int) {
            Some(number) => TermId(number),
            None => self.add(Term::Constant(int.clone()), int.width()),
        }
    }

    /// The opposite of [`Terms::of_int`].
    pub(super) fn to_int(&self, id: TermId) -> Int {
        self.constant(id).cloned().unwrap_or_else(|| trace::traced(self.width(id), id.0))
    }

    /// An operation on integers, or the operand that it leaves as it is.
    pub(super) fn apply(&mut self, primitive: Primitive, a: TermId, b: TermId) -> TermId {
        use Primitive::{Add, And, Or, Resize, ShiftLeft, ShiftRight, Sub, Xor};
        let is_zero = |id| self.constant(id).is_some_and(Int::is_zero);
        let is_ones = |id| self.constant(id).is_some_and(Int::is_ones);
        match primitive {
            Resize(width, _) if width == self.width(a) => a,
            Primitive::CountOnes | Primitive::FillDown if self.width(a) == 1 => a,
            Add | Sub | Or | Xor | ShiftLeft | ShiftRight(_) if is_zero(b) => a,
            Add | Or | Xor if is_zero(a) => b,
            And if is_zero(a) || is_ones(b) => a,
            And if is_zero(b) || is_ones(a) => b,
            Or if is_ones(a) => a,
            Or if is_ones(b) => b,
            Primitive::Equal if self.width(a) == 1 && is_ones(b) => a,
            _ => self.add(Term::Int(primitive, [a, b]), primitive.result_width(self.width(a))),
        }
    }

    /// A choice between two terms, of which `None` may be anything.
    pub(super) fn select(&mut self, condition: TermId, a: Option<TermId>, b: Option<TermId>) -> Option<TermId> {
        let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
        if a == b {
            return Some(a);
        }
        if self.width(a) == 1
            && let (Some(if_true), Some(_)) = (self.constant(a), self.constant(b))
        {
            return Some(if if_true.is_one() { condition } else { self.apply(Primitive::Xor, condition, b) });
        }
        Some(self.add(Term::Select([condition, a, b]), self.width(a)))
    }
}

/// How many bits a value of `ty` has, if it is stored as an integer or as a float with arithmetic.
pub fn bit_width(ty: &Type) -> Option<u32> {
    let storage = ty.storage();
    storage.float_format().map(FloatFormat::width).or_else(|| storage.int_width())
}

/// The value of type `ty` that has these bits.
pub(super) fn with_bits(ty: &Type, bits: Int) -> Datum {
    match ty.storage().float_format() {
        Some(format) => Float::with_bits(format, &bits).into(),
        None => bits.into(),
    }
}
