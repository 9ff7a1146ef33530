//! One value of a running program.

use std::hint::cold_path;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::refinement::{NanEquality, common_lanes, lane_refines};
use super::{Float, Int, Object};

/// A value of a running program, without its type.
///
/// A vector or tensor whose lanes are all alike may be held as that one lane, so a huge splat costs nothing.
///
/// ```
/// # use kirin_core::prelude::*;
/// let one = Datum::from(Int::new(8, 1));
/// let pair = Datum::from_lanes(vec![2], vec![one.clone(), Datum::Poison]);
/// assert_eq!(*pair.lane(0), one);
/// assert!(pair.has_poison() && !pair.is_poison());
/// ```
#[derive(Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Datum {
    /// LLVM's poison: a value that a rewrite may replace by any other.
    #[default]
    Poison,
    /// An integer or an `index`.
    Int(Int),
    /// A float.
    Float(Float),
    /// A vector or tensor, lane by lane.
    Lanes(Arc<Lanes>),
    /// A value of a user's Rust type.
    Object(Object),
}

/// The lanes of a vector or tensor, the last dimension varying fastest.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    shape: Vec<u64>,
    values: Vec<Datum>,
}

impl Lanes {
    /// The size of each dimension.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// The lanes.
    pub fn values(&self) -> &[Datum] {
        &self.values
    }
}

impl Datum {
    /// A vector or tensor of the given shape.
    ///
    /// # Panics
    ///
    /// If the shape does not have as many lanes as there are values.
    pub fn from_lanes(shape: Vec<u64>, values: Vec<Datum>) -> Self {
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size));
        assert!(count == values.len() as u64, "the shape {shape:?} does not have {} lanes", values.len());
        Self::Lanes(Arc::new(Lanes { shape, values }))
    }

    /// Whether this is [`Datum::Poison`]. See [`Datum::has_poison`] for single lanes.
    #[inline]
    pub fn is_poison(&self) -> bool {
        matches!(self, Self::Poison)
    }

    /// Whether any lane is poison.
    #[inline]
    pub fn has_poison(&self) -> bool {
        self.lanes().iter().any(Self::is_poison)
    }

    /// The lanes that are held: just `self`, for a scalar or a splat.
    #[inline]
    pub fn lanes(&self) -> &[Datum] {
        match self {
            Self::Lanes(lanes) => &lanes.values,
            lane => std::slice::from_ref(lane),
        }
    }

    /// The shape, if the lanes are spelled out.
    #[inline]
    pub fn shape(&self) -> Option<&[u64]> {
        match self {
            Self::Lanes(lanes) => Some(&lanes.shape),
            _ => None,
        }
    }

    /// The lane at `index`: `self` at every index, for a scalar or a splat.
    ///
    /// # Panics
    ///
    /// If the lanes are spelled out and `index` is past them.
    #[inline]
    pub fn lane(&self, index: usize) -> &Datum {
        match self {
            Self::Lanes(lanes) => &lanes.values[index],
            lane => lane,
        }
    }

    /// The integer, if this is one.
    #[inline]
    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Self::Int(int) => Some(int),
            _ => None,
        }
    }

    /// The bits of an integer or a float.
    #[inline]
    pub fn to_bits(&self) -> Option<Int> {
        match self {
            Self::Int(int) => Some(int.clone()),
            Self::Float(float) => Some(float.bits()),
            _ => None,
        }
    }

    /// The user's value, if this holds a `T`.
    #[inline]
    pub fn downcast_ref<T: std::any::Any>(&self) -> Option<&T> {
        match self {
            Self::Object(object) => object.downcast_ref(),
            _ => None,
        }
    }

    /// Whether `self` may stand where `original` stood: each lane is the same, or was poison.
    pub fn refines(&self, original: &Datum) -> bool {
        let Some(count) = common_lanes(self, original) else { return false };
        (0..count).all(|index| lane_refines(self.lane(index), original.lane(index), NanEquality::Bitwise))
    }
}

impl Datum {
    /// Like `*self = value`, for a register of the interpreter. Such a register mostly holds a scalar of the same sort
    /// as before, so that there is nothing to drop and only the payload is written.
    #[inline(always)]
    pub(crate) fn set(&mut self, value: Self) {
        // A scalar owns nothing, and anything else is taken out.
        let mut value = ManuallyDrop::new(value);
        if let Some((width, bits)) = value.as_word() {
            self.set_word(width, bits);
        } else if let Self::Float(float) = *value {
            self.set_float(float);
        } else {
            self.set_shared(std::mem::take(&mut *value));
        }
    }

    /// The case of [`Datum::set`] for what is neither a word nor a float.
    #[inline(always)]
    pub(crate) fn set_shared(&mut self, value: Self) {
        match value {
            Self::Object(object) => self.replace_by_object(object),
            other => self.replace(other),
        }
    }

    /// Sets it to what [`Datum::as_word`] gave.
    #[inline(always)]
    pub(crate) fn set_word(&mut self, width: u32, bits: u64) {
        let Self::Int(old) = self else {
            cold_path();
            return self.replace_by_word(width, bits);
        };
        if old.as_word().is_none() {
            cold_path();
            return self.replace_by_word(width, bits);
        }
        std::mem::forget(std::mem::replace(old, Int::from_word(width, bits)));
    }

    #[inline(always)]
    pub(crate) fn set_float(&mut self, float: Float) {
        match self {
            Self::Float(old) => *old = float,
            _ => {
                cold_path();
                self.replace(Self::Float(float));
            }
        }
    }

    #[inline(never)]
    fn replace(&mut self, value: Self) {
        *self = value;
    }

    /// An object is passed in the machine's registers. A datum is passed in memory, and reading in one piece what was
    /// just written in several stalls the processor.
    #[inline(never)]
    fn replace_by_object(&mut self, object: Object) {
        match self {
            Self::Object(old) => drop(std::mem::replace(old, object)),
            _ => self.replace(Self::Object(object)),
        }
    }

    #[cold]
    #[inline(never)]
    fn replace_by_word(&mut self, width: u32, bits: u64) {
        *self = Self::from_word(width, bits);
    }

    /// Puts together what [`Datum::as_word`] gave.
    #[inline(always)]
    pub(crate) fn from_word(width: u32, bits: u64) -> Self {
        Self::Int(Int::from_word(width, bits))
    }

    /// The width and the bits of an integer that is neither wide nor symbolic.
    #[inline(always)]
    pub(crate) fn as_word(&self) -> Option<(u32, u64)> {
        self.as_int()?.as_word()
    }

    /// The value of an integer of 64 bits. Like [`Datum::as_bit`] and [`Datum::as_f64`] it is a fast path, which the
    /// prover's symbolic execution cannot follow.
    #[inline(always)]
    pub fn as_i64(&self) -> Option<i64> {
        if let Some((64, bits)) = self.as_word() { Some(bits as i64) } else { None }
    }

    /// The value of an integer of one bit.
    #[inline(always)]
    pub fn as_bit(&self) -> Option<bool> {
        if let Some((1, bits)) = self.as_word() { Some(bits != 0) } else { None }
    }

    /// The value of an `f64`.
    #[inline(always)]
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Float(float) = self { float.as_f64() } else { None }
    }

    #[inline(never)]
    fn clone_shared(&mut self, source: &Self) {
        // A loop passes the same object along in each iteration, and atomic reference counting is slow.
        if !matches!((&*self, source), (Self::Object(own), Self::Object(other)) if own.is_same(other)) {
            *self = source.clone();
        }
    }
}

impl Clone for Datum {
    #[inline]
    fn clone(&self) -> Self {
        match self {
            Self::Poison => Self::Poison,
            Self::Int(int) => Self::Int(int.clone()),
            Self::Float(float) => Self::Float(*float),
            Self::Lanes(lanes) => Self::Lanes(lanes.clone()),
            Self::Object(object) => Self::Object(object.clone()),
        }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        if let Some((width, bits)) = source.as_word() {
            self.set_word(width, bits);
        } else if let Self::Float(float) = *source {
            self.set_float(float);
        } else {
            self.clone_shared(source);
        }
    }
}

impl From<Int> for Datum {
    #[inline]
    fn from(int: Int) -> Self {
        Self::Int(int)
    }
}

impl From<Float> for Datum {
    #[inline]
    fn from(float: Float) -> Self {
        Self::Float(float)
    }
}

impl From<bool> for Datum {
    #[inline]
    fn from(bit: bool) -> Self {
        Self::Int(bit.into())
    }
}

impl From<Object> for Datum {
    #[inline]
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

/// `None` is poison.
impl<T: Into<Datum>> From<Option<T>> for Datum {
    #[inline(always)]
    fn from(value: Option<T>) -> Self {
        if let Some(value) = value { value.into() } else { Self::Poison }
    }
}

/// A Rust view of one kind of defined value. Meanings and lane-wise folds take their parameters through it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of value",
    note = "use `Int`, `Float`, `bool`, `Datum` or a `CustomAttr`, or implement `FromDatum`"
)]
pub trait FromDatum: Sized {
    /// Whether this is [`Int`], for which a meaning gets a second entry.
    #[doc(hidden)]
    const IS_INT: bool = false;

    /// The view, or `None` for poison and for a value of another kind.
    fn from_datum(datum: &Datum) -> Option<Self>;
}

impl FromDatum for Datum {
    #[inline]
    fn from_datum(datum: &Datum) -> Option<Self> {
        if datum.is_poison() { None } else { Some(datum.clone()) }
    }
}

impl FromDatum for Int {
    const IS_INT: bool = true;

    #[inline(always)]
    fn from_datum(datum: &Datum) -> Option<Self> {
        #[cold]
        #[inline(never)]
        fn clone_other(int: &Int) -> Int {
            int.clone()
        }
        match datum.as_word() {
            Some((width, bits)) => Some(Self::from_word(width, bits)),
            None => Some(clone_other(datum.as_int()?)),
        }
    }
}

impl FromDatum for bool {
    #[inline]
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.as_int().filter(|int| int.width() == 1).map(Int::is_one)
    }
}

impl FromDatum for Float {
    #[inline]
    fn from_datum(datum: &Datum) -> Option<Self> {
        match datum {
            Datum::Float(float) => Some(*float),
            _ => None,
        }
    }
}
