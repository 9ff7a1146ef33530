//! The side effects of statements on memory, which alias analysis and the passes over memory rely on.
//!
//! A field's marks say it: an operand `reads`, `writes`, `frees`, is `viewed` by the first result, or only `inspects` a
//! buffer's shape, and a result `allocates`. A load also marks its `loaded` result, a store its `stored` operand, and
//! both their `subscript`s. The traits here say what marks cannot. The manual's page on memory has an example.

pub(crate) mod buffer;
mod marks;

pub use buffer::Buffer;
use smallvec::SmallVec;

use crate::meaning::Fault;
use crate::{Attr, Datum, Ir, StmtRef, Symbol, Value};

/// One index of an access: a constant plus multiples of values, in wrapping arithmetic of 64 bits.
///
/// Two accesses to one buffer are taken not to alias if their subscripts differ, and only in their constants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Subscript {
    pub(crate) constant: i64,
    /// Ordered by value; for a formula, its inputs in their own order.
    pub(crate) terms: SmallVec<[(Value, i64); 1]>,
    pub(crate) formula: Option<Attr>,
}

impl Subscript {
    /// A known index.
    pub fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The index that `value` holds.
    pub fn of(ir: &Ir, value: Value) -> Self {
        match ir.constant(value).and_then(|known| i64::try_from(known.datum().as_int()?.to_i128()?).ok()) {
            Some(constant) => Self::constant(constant),
            None => Self { terms: [(value, 1)].into(), ..Self::default() },
        }
    }

    /// Some function of `inputs`. It is known only to equal one with the same `formula` and inputs.
    pub fn computed(formula: Attr, inputs: impl IntoIterator<Item = Value>) -> Self {
        Self { constant: 0, terms: inputs.into_iter().map(|input| (input, 1)).collect(), formula: Some(formula) }
    }

    /// `self + factor * other`, unless one of them is [`computed`](Self::computed).
    pub fn plus(mut self, factor: i64, other: &Self) -> Option<Self> {
        if self.formula.is_some() || other.formula.is_some() {
            return None;
        }
        self.constant = self.constant.wrapping_add(factor.wrapping_mul(other.constant));
        for &(value, own) in &other.terms {
            match self.terms.binary_search_by_key(&value, |&(value, _)| value) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(factor.wrapping_mul(own)),
                Err(at) => self.terms.insert(at, (value, factor.wrapping_mul(own))),
            }
        }
        self.terms.retain(|&mut (_, factor)| factor != 0);
        Some(self)
    }

    /// The index, if it is known.
    pub fn as_constant(&self) -> Option<i64> {
        (self.terms.is_empty() && self.formula.is_none()).then_some(self.constant)
    }

    /// The constant, and the subscript without it.
    pub fn split(self) -> (i64, Self) {
        (self.constant, Self { constant: 0, ..self })
    }
}

/// A load or store whose subscripts are not simply its operands.
pub trait Access {
    /// The cell that it accesses. Cells with different subscripts must not overlap.
    fn subscripts(&self, ir: &Ir) -> Vec<Subscript>;

    /// Whether the cell is sure to exist, so that a load may be executed speculatively.
    fn is_in_bounds(&self, ir: &Ir) -> bool {
        let _ = ir;
        false
    }
}

/// A statement with a `viewed` operand that can tell which cells the view shows. Without it, any may be any.
pub trait View {
    /// The subscripts that the viewed buffer has for the cell that the view has at `subscripts`.
    fn in_source(&self, ir: &Ir, subscripts: &[Subscript]) -> Option<Vec<Subscript>>;
}

/// A symbol that stands for a buffer which lives as long as the program.
pub trait Global {
    /// The buffer, as it is when the program starts. An interpreter asks once.
    fn allocate(&self) -> Result<Datum, Fault>;

    /// Whether a program may write it. If it is public too, the validator tries other contents than the first.
    fn is_writable(&self) -> bool {
        false
    }
}

/// A pure statement whose result is the buffer of a [`Global`]. Those of different names do not alias.
pub trait GetGlobal {
    /// The global's name.
    fn global(&self) -> &Symbol;
}

/// The statement has side effects, but none on memory: a branch, say, or an assertion. List it in `traits(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Untouched;

/// Whether other threads can reach the buffer that this statement `allocates`, as they can a workgroup's memory. Such a
/// buffer has escaped from the start. List it in `traits(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Shared(pub fn(StmtRef<'_>) -> bool);

/// Other threads' accesses are ordered around this statement, as around an atomic one. So beside what its marks say, it
/// may read and write all that has escaped. List it in `traits(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Fence;

/// The buffer that this statement `allocates` takes stack space until its function, or a [`StackScope`] around it, is
/// left. The inliner keeps that space bounded. List it in `traits(..)`.
#[derive(Clone, Copy, Debug)]
pub struct OnStack;

/// Leaving this statement's regions frees what was allocated [`OnStack`] in them. List it in `traits(..)`.
#[derive(Clone, Copy, Debug)]
pub struct StackScope;
