//! The binary statements that a reduction can name.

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

    pub(crate) fn combine(self, a: Operand, b: Operand) -> Operand {
        macro_rules! by {
            ($($kind:ident $statement:ident),*) => {
                match self {
                    $(Self::$kind => super::$statement::new(a, b).into(),)*
                    Self::Assign => b,
                }
            };
        }
        by!(Addf AddF, Addi AddI, Andi AndI, Maximumf MaximumF, Maxnumf MaxNumF, Maxs MaxSI, Maxu MaxUI, Minimumf MinimumF,
            Minnumf MinNumF, Mins MinSI, Minu MinUI, Mulf MulF, Muli MulI, Ori OrI, Xori XOrI)
    }

    pub(crate) fn apply(self, a: Datum, b: Datum) -> Datum {
        match (self, a, b) {
            (Self::Assign, _, b) => b,
            (_, Datum::Float(a), Datum::Float(b)) => match self {
                Self::Addf => a + b,
                Self::Mulf => a * b,
                _ => {
                    let wanted = if matches!(self, Self::Maximumf | Self::Maxnumf) {
                        std::cmp::Ordering::Greater
                    } else {
                        std::cmp::Ordering::Less
                    };
                    super::float::extremum(a, b, wanted, matches!(self, Self::Maximumf | Self::Minimumf))
                }
            }
            .into(),
            (_, Datum::Int(a), Datum::Int(b)) => match self {
                Self::Andi => a & b,
                Self::Ori => a | b,
                Self::Xori => a ^ b,
                Self::Muli => a * b,
                Self::Maxs | Self::Maxu => a.greater(&b, self == Self::Maxs),
                Self::Mins | Self::Minu => a.lesser(&b, self == Self::Mins),
                _ => a + b,
            }
            .into(),
            _ => Datum::Poison,
        }
    }
}
