//! Facts: what is known about values, worked out from the statements that define them.

mod cache;
mod erased;
mod given;
mod int_range;
mod intervals;
mod known_bits;
mod masks;
mod number;
mod packed;
mod set;
mod transfer;
mod watch;

use std::fmt::Debug;

use kirin_core::{Constant, Datum, Int, Orders, Type};

pub use cache::FactCache;
pub(crate) use cache::LentFacts;
pub(crate) use given::{GivenFacts, OperandPositions};
pub use int_range::IntRange;
pub use known_bits::KnownBits;
pub(crate) use set::{FactSet, Merge};
pub(crate) use transfer::{FactTables, TransferSite};
pub use transfer::{Facts, TransferTable, Transfers};
pub(crate) use watch::{Seen, Watch};

/// A set of values that a value is known to be in, in each lane that is not poison.
///
/// Rules read one with [`Any::fact`](crate::Any::fact). Dialects say how it flows through statements
/// with [`Transfers`].
pub trait Fact: Clone + PartialEq + Debug + Send + Sync + 'static {
    /// The set of all values of the scalar type `ty`.
    fn unknown(ty: &Type) -> Self;

    /// The least set that holds `lane`, a value of the scalar type `ty` that is not poison.
    fn of_lane(ty: &Type, lane: &Datum) -> Self;

    /// A set that holds both.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// A set that holds all that is in both. It is used where two statements are known to give one value.
    #[must_use]
    fn meet(&self, other: &Self) -> Self;

    /// Whether it holds of a lane of type `ty` that is not poison.
    fn admits(&self, ty: &Type, lane: &Datum) -> bool {
        self.join(&Self::of_lane(ty, lane)) == *self
    }

    /// A set that holds `next`, which has grown from this one around a loop. Repeating it must soon change nothing.
    #[must_use]
    fn widen(&self, ty: &Type, next: &Self) -> Self {
        if next == self { self.clone() } else { Self::unknown(ty) }
    }

    /// What is left of this set where its value stands in one of `orders` to a value of `other`.
    #[must_use]
    fn refine(&self, orders: Orders, is_signed: bool, other: &Self) -> Self {
        let _ = (orders, is_signed, other);
        self.clone()
    }

    /// The value, if the set has just one.
    fn only_lane(&self) -> Option<Datum> {
        None
    }

    /// For the prover: a fact that may be any one at all, as the integers from `unknown` decide. They have the width of
    /// `ty`. Without this, a proof covers only `unknown` and the joins of up to three values, and says so.
    fn arbitrary(ty: &Type, unknown: &mut dyn FnMut() -> Int) -> Option<Self> {
        let _ = (ty, unknown);
        None
    }
}

#[inline(always)]
fn of_constant<F: Fact>(constant: &Constant) -> F {
    of_lanes(constant.ty().element(), constant.datum().lanes())
}

/// The least fact that holds of `lanes`. Of none, or only poison, it is the unknown one.
#[inline(always)]
fn of_lanes<F: Fact>(ty: &Type, lanes: &[Datum]) -> F {
    match lanes {
        [] | [Datum::Poison] => F::unknown(ty),
        [lane] => F::of_lane(ty, lane),
        _ => join_lanes(ty, lanes),
    }
}

#[inline(never)]
fn join_lanes<F: Fact>(ty: &Type, lanes: &[Datum]) -> F {
    let defined = lanes.iter().filter(|lane| !lane.is_poison()).map(|lane| F::of_lane(ty, lane));
    defined.reduce(|all, next| all.join(&next)).unwrap_or_else(|| F::unknown(ty))
}

/// The name of the type `F`, without its path.
fn name_of<F: Fact>() -> &'static str {
    std::any::type_name::<F>().rsplit("::").next().unwrap_or_default()
}
