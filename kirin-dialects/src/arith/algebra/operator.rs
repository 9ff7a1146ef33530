//! The binary integer statements as data, for rules that hold for many of them alike.

use kirin_fold::prelude::*;

use crate::arith::IntPredicate::{self, Sge, Sle, Slt, Uge, Ule, Ult};
use crate::arith::{
    AddI, AndI, DivSI, DivUI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemUI, ShLI, ShRSI, ShRUI, SubI, XOrI,
};

/// What is done to a value `x`, with one other.
#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Sub,
    /// `other - x`.
    SubFrom,
    Mul,
    And,
    Or,
    Xor,
    MinSigned,
    MaxSigned,
    MinUnsigned,
    MaxUnsigned,
    Left,
    RightUnsigned,
    RightSigned,
    DivUnsigned,
    DivSigned,
    RemUnsigned,
}

impl Operator {
    pub fn draft(self, x: impl Into<Operand>, other: impl Into<Operand>) -> Draft {
        let (x, other): (Operand, Operand) = (x.into(), other.into());
        match self {
            Self::Add => AddI::new(x, other).erase(),
            Self::Sub => SubI::new(x, other).erase(),
            Self::SubFrom => SubI::new(other, x).erase(),
            Self::Mul => MulI::new(x, other).erase(),
            Self::And => AndI::new(x, other).erase(),
            Self::Or => OrI::new(x, other).erase(),
            Self::Xor => XOrI::new(x, other).erase(),
            Self::MinSigned => MinSI::new(x, other).erase(),
            Self::MaxSigned => MaxSI::new(x, other).erase(),
            Self::MinUnsigned => MinUI::new(x, other).erase(),
            Self::MaxUnsigned => MaxUI::new(x, other).erase(),
            Self::Left => ShLI::new(x, other).erase(),
            Self::RightUnsigned => ShRUI::new(x, other).erase(),
            Self::RightSigned => ShRSI::new(x, other).erase(),
            Self::DivUnsigned => DivUI::new(x, other).erase(),
            Self::DivSigned => DivSI::new(x, other).erase(),
            Self::RemUnsigned => RemUI::new(x, other).erase(),
        }
    }

    /// The result, unless it is poison or undefined.
    pub fn apply(self, x: &Int, other: &Int) -> Option<Int> {
        let amount = || other.below(x.width());
        Some(match self {
            Self::Add => x + other,
            Self::Sub => x - other,
            Self::SubFrom => other - x,
            Self::Mul => x * other,
            Self::And => x & other,
            Self::Or => x | other,
            Self::Xor => x ^ other,
            Self::MinSigned | Self::MaxSigned | Self::MinUnsigned | Self::MaxUnsigned => {
                if self.keeps_if()?.holds(x, other) { x } else { other }.clone()
            }
            Self::Left => x.shift_left(amount()?),
            Self::RightUnsigned => x.shift_right_unsigned(amount()?),
            Self::RightSigned => x.shift_right_signed(amount()?),
            Self::DivUnsigned => x.div_rem_unsigned(other)?.0,
            Self::DivSigned => x.div_rem_signed(other)?.0,
            Self::RemUnsigned => x.div_rem_unsigned(other)?.1,
        })
    }

    /// For a minimum or a maximum: when it gives `x`.
    pub fn keeps_if(self) -> Option<IntPredicate> {
        match self {
            Self::MinSigned => Some(Sle),
            Self::MaxSigned => Some(Sge),
            Self::MinUnsigned => Some(Ule),
            Self::MaxUnsigned => Some(Uge),
            _ => None,
        }
    }

    /// Whether the result never falls as `x` rises, with both read as signed numbers or both as unsigned ones.
    pub fn rises(self, other: &Int, is_signed: bool) -> bool {
        match self {
            Self::MinUnsigned | Self::MaxUnsigned | Self::RightUnsigned | Self::DivUnsigned => !is_signed,
            Self::MinSigned | Self::MaxSigned | Self::RightSigned => is_signed,
            Self::DivSigned => is_signed && !other.is_negative(),
            Self::Or => is_low_mask(other) && !(is_signed && other.is_negative()),
            Self::And => is_low_mask(&!other) && (other.is_negative() || !is_signed),
            _ => false,
        }
    }
}

/// The number in every lane of `operand`, if it is such a constant.
pub fn splat(operand: Any<'_>) -> Option<Int> {
    operand.as_constant()?.splat()
}

pub fn is_less(a: &Int, b: &Int, is_signed: bool) -> bool {
    if is_signed { Slt } else { Ult }.holds(a, b)
}

pub fn is_low_mask(mask: &Int) -> bool {
    (mask & (mask + mask.like(1))).is_zero()
}

/// An operand that is some statement on `x` and one other value. A division is one only if it cannot trap.
#[derive(Clone, Copy)]
pub struct Binary<'a> {
    pub operator: Operator,
    pub x: Any<'a>,
    pub other: Any<'a>,
}

impl Binary<'_> {
    /// The same statement on another `x`.
    pub fn with(self, x: impl Into<Operand>) -> Draft {
        self.operator.draft(x, self.other)
    }
}

/// Makes `$name` a matcher of every [`Operator`] on operands that match `$x` and `$other`; `$new` takes the three.
macro_rules! any_operator {
    ($name:ident<$a:lifetime>, $x:ty, $other:ty, $new:expr) => {
        matcher! {
            $name<$a> {
                Of(_, (x, y)): Of<AddI, ($x, $other)> => $new(Operator::Add, x, y),
                Of(_, (x, y)): Of<SubI, ($x, $other)> => $new(Operator::Sub, x, y),
                Of(_, (y, x)): Of<SubI, ($other, $x)> => $new(Operator::SubFrom, x, y),
                Of(_, (x, y)): Of<MulI, ($x, $other)> => $new(Operator::Mul, x, y),
                Of(_, (x, y)): Of<AndI, ($x, $other)> => $new(Operator::And, x, y),
                Of(_, (x, y)): Of<OrI, ($x, $other)> => $new(Operator::Or, x, y),
                Of(_, (x, y)): Of<XOrI, ($x, $other)> => $new(Operator::Xor, x, y),
                Of(_, (x, y)): Of<MinSI, ($x, $other)> => $new(Operator::MinSigned, x, y),
                Of(_, (x, y)): Of<MaxSI, ($x, $other)> => $new(Operator::MaxSigned, x, y),
                Of(_, (x, y)): Of<MinUI, ($x, $other)> => $new(Operator::MinUnsigned, x, y),
                Of(_, (x, y)): Of<MaxUI, ($x, $other)> => $new(Operator::MaxUnsigned, x, y),
                Of(_, (x, y)): Of<ShLI, ($x, $other)> => $new(Operator::Left, x, y),
                Of(_, (x, y)): Of<ShRUI, ($x, $other)> => $new(Operator::RightUnsigned, x, y),
                Of(_, (x, y)): Of<ShRSI, ($x, $other)> => $new(Operator::RightSigned, x, y),
                Of(_, (x, Both(y, Splat(c)))): Of<DivUI, ($x, Both<$other, Splat>)> => {
                    $new(Operator::DivUnsigned, x, y).filter(|_| is_positive(&c))
                },
                Of(_, (x, Both(y, Splat(c)))): Of<DivSI, ($x, Both<$other, Splat>)> => {
                    $new(Operator::DivSigned, x, y).filter(|_| is_positive(&c))
                },
                Of(_, (x, Both(y, Splat(c)))): Of<RemUI, ($x, Both<$other, Splat>)> => {
                    $new(Operator::RemUnsigned, x, y).filter(|_| is_positive(&c))
                },
            }
        }
    };
}

fn is_positive(divisor: &Int) -> bool {
    !divisor.is_zero() && !divisor.is_negative()
}

any_operator!(Binary<'a>, Any<'a>, Any<'a>, |operator, x, other| Some(Self { operator, x, other }));

/// An operand that is some statement on `x` and a constant, and that adds no poison for any `x`.
#[derive(Clone)]
pub struct Step<'a> {
    pub operator: Operator,
    pub x: Any<'a>,
    pub constant: Int,
}

impl<'a> Step<'a> {
    fn new(operator: Operator, x: Any<'a>, Splat(constant): Splat) -> Option<Self> {
        let shifts = matches!(operator, Operator::Left | Operator::RightUnsigned | Operator::RightSigned);
        (!shifts || constant.below(constant.width()).is_some()).then_some(Self { operator, x, constant })
    }

    pub fn at(&self, x: &Int) -> Option<Int> {
        self.operator.apply(x, &self.constant)
    }

    pub fn rises(&self, is_signed: bool) -> bool {
        self.operator.rises(&self.constant, is_signed)
    }
}

any_operator!(Step<'a>, Any<'a>, Splat, Self::new);
