//! MLIR's `math` dialect.
//!
//! What IEEE 754 defines exactly is exact, in every format. The other functions are the `libm` crate's for `f64`,
//! rounded to the type, so they are the same on every platform; they do not run on `f80` and `f128`.

#[macro_use]
mod declare;
mod float;
mod idioms;
mod integer;

pub use float::*;
pub use integer::{AbsI, CountLeadingZeros, CountTrailingZeros, CtPop, IPowI};
use kirin_core::dialect;

use crate::{arith, ub};

/// The `math` dialect.
#[dialect(
    name = "math",
    requires(arith::Arith),
    constants(arith::Constant, ub::Poison),
    statements(
        AbsF,
        Ceil,
        Floor,
        Round,
        RoundEven,
        Trunc,
        CopySign,
        Fma,
        ClampF,
        IsFinite,
        IsInf,
        IsNaN,
        IsNormal,
        Sqrt,
        Rsqrt,
        Cbrt,
        Exp,
        Exp2,
        ExpM1,
        Log,
        Log2,
        Log10,
        Log1p,
        PowF,
        FPowI,
        Sin,
        Cos,
        Tan,
        SinCos,
        Asin,
        Acos,
        Atan,
        Atan2,
        Sinh,
        Cosh,
        Tanh,
        Asinh,
        Acosh,
        Atanh,
        Erf,
        Erfc,
        AbsI,
        CountLeadingZeros,
        CountTrailingZeros,
        CtPop,
        IPowI,
    ),
    folders(float::RULES, integer::RULES, idioms::RULES)
)]
#[derive(Clone, Copy, Debug)]
pub struct Math;
