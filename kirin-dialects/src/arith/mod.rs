//! The `arith` dialect: MLIR's arithmetic, on scalars and lane by lane on vectors and tensors.
//!
//! Poison and undefined behaviour are LLVM's. A poison operand makes the result poison, except in the arm of a
//! [`Select`] that is not chosen. Dividing by zero or by poison is undefined, as is signed division that overflows.

// A statement's file has its declaration, its meaning and its own rules. The rules that relate several are in
// `algebra`, whose header explains the notation of the identities.

#[macro_use]
mod declare;

mod add;
mod algebra;
mod bit_masks;
mod bitwise;
mod cast;
mod compare;
mod constant;
mod demands;
mod divide;
mod expand;
mod facts;
mod fastmath;
mod float;
mod float_cast;
mod float_compare;
mod min_max;
mod multiply;
mod overflow;
mod reduction;
mod select;
mod shift;

use kirin_core::dialect;

pub use add::{AddI, AddUIExtended, SubI};
pub use bitwise::{AndI, OrI, XOrI};
pub use cast::{ExtSI, ExtUI, IndexCast, IndexCastUI, TruncI};
pub use compare::{CmpI, IntPredicate};
pub use constant::Constant;
pub use divide::{CeilDivSI, CeilDivUI, DivSI, DivUI, FloorDivSI, RemSI, RemUI};
pub(crate) use divide::{Division, is_safe_divisor};
pub use expand::expand;
pub use fastmath::FastMath;
pub(crate) use fastmath::{APPROXIMATE, Allowed};
pub use float::{AddF, DivF, MaxNumF, MaximumF, MinNumF, MinimumF, MulF, NegF, RemF, SubF};
pub use float_cast::{Bitcast, ExtF, FPToSI, FPToUI, RoundingMode, SIToFP, ScalingExtF, ScalingTruncF, TruncF, UIToFP};
pub use float_compare::{CmpF, FloatPredicate};
pub use min_max::{MaxSI, MaxUI, MinSI, MinUI};
pub use multiply::{MulI, MulSIExtended, MulUIExtended};
pub use overflow::Overflow;
pub use reduction::Reduction;
pub use select::Select;
pub use shift::{ShLI, ShRSI, ShRUI};

use crate::ub;

/// The `arith` dialect.
#[dialect(
    name = "arith",
    requires(ub::Ub),
    constants(Constant, ub::Poison),
    attributes(Overflow, FastMath),
    statements(
        Constant,
        AddI,
        SubI,
        AddUIExtended,
        MulI,
        MulSIExtended,
        MulUIExtended,
        DivUI,
        DivSI,
        CeilDivUI,
        CeilDivSI,
        FloorDivSI,
        RemUI,
        RemSI,
        AndI,
        OrI,
        XOrI,
        ShLI,
        ShRUI,
        ShRSI,
        MinSI,
        MaxSI,
        MinUI,
        MaxUI,
        CmpI,
        Select,
        ExtUI,
        ExtSI,
        TruncI,
        IndexCast,
        IndexCastUI,
        NegF,
        AddF,
        SubF,
        MulF,
        DivF,
        RemF,
        MaximumF,
        MinimumF,
        MaxNumF,
        MinNumF,
        CmpF,
        ExtF,
        TruncF,
        SIToFP,
        UIToFP,
        FPToSI,
        FPToUI,
        Bitcast,
        ScalingExtF,
        ScalingTruncF,
    ),
    folders(
        add::RULES,
        multiply::RULES,
        divide::RULES,
        bitwise::RULES,
        shift::RULES,
        min_max::RULES,
        compare::CMP,
        select::SELECT,
        cast::RULES,
        float::RULES,
        float_compare::CMP,
        float_cast::RULES,
        algebra::RULES,
    ),
    facts(facts::KNOWN_BITS, facts::RANGES, demands::DEMANDS)
)]
#[derive(Clone, Copy, Debug)]
pub struct Arith;
