//! The `bit` dialect: integers and floats as patterns of bits, and vectors and tensors of them, lane by lane.
//!
//! Poison spreads, except that an all-zero operand decides [`And`], an all-ones operand decides [`Or`], [`Select`]
//! ignores the arm that is not chosen, [`Cmp`] with `true` or `false` ignores its operands, a shift is poison only if
//! it takes a bit from a poison operand, and [`Freeze`] stops it.

mod algebra;
mod count;
mod logic;
mod select;
mod shift;
mod to_arith;
mod value;

use kirin_core::dialect;

pub use count::{Clz, Count, Ctz};
pub use logic::{And, Or, Xor};
pub use select::{Cmp, Predicate, Select};
pub use shift::{Shl, Shr};
pub use to_arith::convert_to_arith;
pub use value::{Cast, Constant};

pub use crate::support::freeze::Freeze;
use crate::ub;

/// The `bit` dialect.
#[dialect(
    name = "bit",
    requires(ub::Ub),
    constants(ub::Poison, Constant),
    statements(Constant, Cast, Freeze, Cmp, Select, And, Or, Xor, Shl, Shr, Count, Clz, Ctz),
    folders(
        value::CAST,
        value::FREEZE,
        select::CMP,
        select::SELECT,
        logic::AND,
        logic::OR,
        logic::XOR,
        shift::LEFT,
        shift::RIGHT,
        algebra::AND,
        algebra::OR,
        algebra::XOR,
        algebra::LEFT,
        algebra::RIGHT,
        algebra::SELECT,
    ),
    facts(algebra::KNOWN_BITS),
    tables(to_arith::LOWERINGS)
)]
#[derive(Clone, Copy, Debug)]
pub struct Bit;
