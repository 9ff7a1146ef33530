//! The `arith` dialect: MLIR's arithmetic, on scalars and lane by lane on vectors and tensors.
//!
//! Poison and undefined behaviour are LLVM's. A poison operand makes the result poison, except in the arm of a
//! [`Select`] that is not chosen. Dividing by zero or by poison is undefined, as is signed division that overflows.

#[macro_use]
mod declare;

mod add;
mod algebra;
mod bitwise;
mod cast;
mod compare;
mod constant;
mod divide;
mod facts;
mod fastmath;
mod float;
mod float_cast;
mod float_compare;
mod min_max;
mod multiply;
mod overflow;
mod select;
mod shift;

use kirin_core::dialect;

pub use add::{AddI, AddUIExtended, SubI};
pub use bitwise::{AndI, OrI, XOrI};
pub use cast::{ExtSI, ExtUI, IndexCast, IndexCastUI, TruncI};
pub use compare::{CmpI, IntPredicate};
pub use constant::Constant;
pub use divide::{CeilDivSI, CeilDivUI, DivSI, DivUI, FloorDivSI, RemSI, RemUI};
pub use fastmath::FastMath;
pub use float::{AddF, DivF, MaxNumF, MaximumF, MinNumF, MinimumF, MulF, NegF, RemF, SubF};
pub use float_cast::{Bitcast, ExtF, FPToSI, FPToUI, RoundingMode, SIToFP, ScalingExtF, ScalingTruncF, TruncF, UIToFP};
pub use float_compare::{CmpF, FloatPredicate};
pub use min_max::{MaxSI, MaxUI, MinSI, MinUI};
pub use multiply::{MulI, MulSIExtended, MulUIExtended};
pub use overflow::Overflow;
pub use select::Select;
pub use shift::{ShLI, ShRSI, ShRUI};

use crate::ub;
use algebra::{bounds, demand, guards, linear, logic, order, preimage, regroup, selects, shifts};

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
        add::ADD,
        add::SUB,
        add::ADD_EXTENDED,
        multiply::MUL,
        multiply::MUL_SIGNED,
        multiply::MUL_UNSIGNED,
        divide::DIV_UNSIGNED,
        divide::DIV_SIGNED,
        divide::CEIL_UNSIGNED,
        divide::CEIL_SIGNED,
        divide::FLOOR_SIGNED,
        divide::REM_UNSIGNED,
        divide::REM_SIGNED,
        bitwise::AND,
        bitwise::OR,
        bitwise::XOR,
        shift::LEFT,
        shift::RIGHT_UNSIGNED,
        shift::RIGHT_SIGNED,
        min_max::MIN_SIGNED,
        min_max::MAX_SIGNED,
        min_max::MIN_UNSIGNED,
        min_max::MAX_UNSIGNED,
        compare::CMP,
        select::SELECT,
        cast::EXT_UNSIGNED,
        cast::EXT_SIGNED,
        cast::TRUNC,
        cast::INDEX_SIGNED,
        cast::INDEX_UNSIGNED,
        float::NEG,
        float::ADD,
        float::SUB,
        float::MUL,
        float::DIV,
        float::REM,
        float::MAXIMUM,
        float::MINIMUM,
        float::MAX_NUMBER,
        float::MIN_NUMBER,
        float_compare::CMP,
        float_cast::EXT,
        float_cast::TRUNC,
        float_cast::FROM_SIGNED,
        float_cast::FROM_UNSIGNED,
        float_cast::BITCAST,
        linear::ADD,
        linear::SUB,
        linear::MUL,
        linear::SHIFT,
        linear::XOR,
        linear::AND,
        linear::OR,
        linear::CMP,
        logic::AND,
        logic::OR,
        logic::XOR,
        logic::ADD,
        logic::SUB,
        shifts::LEFT,
        shifts::MUL,
        shifts::RIGHT_UNSIGNED,
        shifts::RIGHT_SIGNED,
        shifts::AND,
        shifts::DIV_UNSIGNED,
        shifts::DIV_SIGNED,
        shifts::REM_UNSIGNED,
        shifts::SUB,
        shifts::EXT_SIGNED,
        shifts::EXT_UNSIGNED,
        order::MIN_SIGNED,
        order::MAX_SIGNED,
        order::MIN_UNSIGNED,
        order::MAX_UNSIGNED,
        order::CMP,
        preimage::CMP,
        guards::SELECT,
        selects::SELECT,
        selects::ADD,
        selects::SUB,
        selects::MUL,
        selects::AND,
        selects::OR,
        selects::XOR,
        selects::LEFT,
        selects::RIGHT_UNSIGNED,
        selects::RIGHT_SIGNED,
        selects::MIN_SIGNED,
        selects::MAX_SIGNED,
        selects::MIN_UNSIGNED,
        selects::MAX_UNSIGNED,
        selects::DIV_UNSIGNED,
        selects::DIV_SIGNED,
        selects::REM_UNSIGNED,
        selects::CMP,
        bounds::AND,
        bounds::OR,
        bounds::XOR,
        bounds::ADD,
        bounds::SUB,
        bounds::MUL,
        bounds::LEFT,
        bounds::RIGHT_UNSIGNED,
        bounds::DIV_UNSIGNED,
        bounds::RIGHT_SIGNED,
        bounds::DIV_SIGNED,
        bounds::REM_UNSIGNED,
        bounds::REM_SIGNED,
        bounds::MIN_SIGNED,
        bounds::MAX_SIGNED,
        bounds::MIN_UNSIGNED,
        bounds::MAX_UNSIGNED,
        bounds::CMP,
        bounds::EXT_SIGNED,
        demand::AND,
        demand::OR,
        demand::MUL,
        demand::LEFT,
        demand::RIGHT_UNSIGNED,
        demand::RIGHT_SIGNED,
        demand::TRUNC,
        regroup::ADD,
        regroup::SUB,
        regroup::MUL,
        regroup::AND,
        regroup::OR,
        regroup::XOR,
        regroup::MIN_SIGNED,
        regroup::MAX_SIGNED,
        regroup::MIN_UNSIGNED,
        regroup::MAX_UNSIGNED,
    ),
    facts(facts::KNOWN_BITS, facts::RANGES)
)]
#[derive(Clone, Copy, Debug)]
pub struct Arith;
