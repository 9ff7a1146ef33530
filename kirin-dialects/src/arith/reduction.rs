//! The binary statements that a reduction can name.

use std::cmp::Ordering;

use kirin_core::prelude::*;

/// How an `affine.parallel` or a `memref.atomic_rmw` combines two values. Each is the `arith` statement of its name.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are MLIR's")]
pub enum Reduction {
    Addf,
    Addi,
    Andi,
    Assign,
    Maximumf,
    Maxnumf,
    Maxs,
    Maxu,
    Minimumf,
    Minnumf,
    Mins,
    Minu,
    Mulf,
    Muli,
    Ori,
    Xori,
}

impl Reduction {
    /// The value that changes nothing, if `ty` has one.
    pub(crate) fn identity(self, ty: &Type) -> Option<Constant> {
        let float = |value: f64| Some(Datum::from(Float::new(ty.float_format()?, value)));
        let int = |make: fn(u32) -> Int| ty.int_width().map(make).map(Datum::from);
        let datum = match self {
            Self::Addf => float(0.0),
            Self::Mulf => float(1.0),
            Self::Maximumf => float(f64::NEG_INFINITY),
            Self::Minimumf => float(f64::INFINITY),
            Self::Maxnumf | Self::Minnumf => float(f64::NAN),
            Self::Addi | Self::Ori | Self::Xori | Self::Maxu => int(Int::zero),
            Self::Andi | Self::Minu => int(Int::ones),
            Self::Muli => int(|width| Int::new(width, 1)),
            Self::Maxs => int(Int::min_signed),
            Self::Mins => int(Int::max_signed),
            Self::Assign => Some(Datum::Poison),
        };
        datum.map(|datum| Constant::new(ty.clone(), datum))
    }

    /// Whether it combines floats, and not integers. `Assign` takes both.
    pub(crate) fn takes_floats(self) -> bool {
        matches!(self, Self::Addf | Self::Mulf | Self::Maximumf | Self::Maxnumf | Self::Minimumf | Self::Minnumf)
    }

    /// Whether it can combine two scalars of type `ty`.
    pub(crate) fn accepts(self, ty: &Type) -> bool {
        match self {
            Self::Assign => true,
            _ if self.takes_floats() => ty.is_float(),
            _ => ty.int_width().is_some(),
        }
    }

    /// The statement that combines `a` and `b`.
    pub fn combine(self, a: Operand, b: Operand) -> Operand {
        match self {
            Self::Addf => super::AddF::new(a, b).into(),
            Self::Addi => super::AddI::new(a, b).into(),
            Self::Andi => super::AndI::new(a, b).into(),
            Self::Assign => b,
            Self::Maximumf => super::MaximumF::new(a, b).into(),
            Self::Maxnumf => super::MaxNumF::new(a, b).into(),
            Self::Maxs => super::MaxSI::new(a, b).into(),
            Self::Maxu => super::MaxUI::new(a, b).into(),
            Self::Minimumf => super::MinimumF::new(a, b).into(),
            Self::Minnumf => super::MinNumF::new(a, b).into(),
            Self::Mins => super::MinSI::new(a, b).into(),
            Self::Minu => super::MinUI::new(a, b).into(),
            Self::Mulf => super::MulF::new(a, b).into(),
            Self::Muli => super::MulI::new(a, b).into(),
            Self::Ori => super::OrI::new(a, b).into(),
            Self::Xori => super::XOrI::new(a, b).into(),
        }
    }

    /// What that statement gives for `a` and `b`, whose type it [`accepts`](Self::accepts).
    pub(crate) fn apply(self, a: Datum, b: Datum) -> Datum {
        match (self, a, b) {
            (Self::Assign, _, b) => b,
            (_, Datum::Float(a), Datum::Float(b)) => self.apply_to_floats(a, b).into(),
            (_, Datum::Int(a), Datum::Int(b)) => self.apply_to_ints(a, b).into(),
            _ => Datum::Poison,
        }
    }

    fn apply_to_floats(self, a: Float, b: Float) -> Float {
        let nan_wins = matches!(self, Self::Maximumf | Self::Minimumf);
        match self {
            Self::Addf => a + b,
            Self::Mulf => a * b,
            Self::Maximumf | Self::Maxnumf => super::float::extremum(a, b, Ordering::Greater, nan_wins),
            _ => super::float::extremum(a, b, Ordering::Less, nan_wins),
        }
    }

    fn apply_to_ints(self, a: Int, b: Int) -> Int {
        match self {
            Self::Andi => a & b,
            Self::Ori => a | b,
            Self::Xori => a ^ b,
            Self::Muli => a * b,
            Self::Maxs => a.greater(&b, SIGNED),
            Self::Maxu => a.greater(&b, UNSIGNED),
            Self::Mins => a.lesser(&b, SIGNED),
            Self::Minu => a.lesser(&b, UNSIGNED),
            _ => a + b,
        }
    }
}
