//! The binary integer statements as data, for rules that hold for many of them alike.

use super::*;

/// Declares [`Operator`], and the matchers [`Binary`] and [`WithConstant`]. The divisions follow the semicolon: they match only
/// with a positive constant divisor, which cannot trap.
macro_rules! operators {
    ($($name:ident: $op:ident),*; $($division:ident: $div:ident),*) => {
        /// What is done to a value `x`, with one other. `SubFrom` is `other - x`.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Operator { SubFrom, $($name,)* $($division,)* }

        impl Operator {
            /// The statement, without flags.
            pub fn draft(self, x: impl Into<Operand>, other: impl Into<Operand>) -> Draft {
                let x: Operand = x.into();
                let y: Operand = other.into();
                match self {
                    SubFrom => SubI::new(y, x).erase(),
                    $($name => $op::new(x, y).erase(),)*
                    $($division => $div::new(x, y).erase(),)*
                }
            }
        }

        matcher! {
            Binary<'a> {
                $($op(x, other) => Self { operator: $name, x, other },)*
                SubI(other, x) => Self { operator: SubFrom, x, other },
                $($div(x, other @ Splat(c)) if is_positive(&c) => Self { operator: $division, x, other },)*
            }
        }

        matcher! {
            WithConstant<'a> {
                $($op(x, c @ Const) => Self::new($name, x, c.any()),)*
                SubI(c @ Const, x) => Self::new(SubFrom, x, c.any()),
                $($div(x, by @ Splat(c)) if is_positive(&c) => Self::new($division, x, by),)*
            }
        }
    };
}

operators! {
    Add: AddI, Sub: SubI, Mul: MulI, And: AndI, Or: OrI, Xor: XOrI,
    MinS: MinSI, MaxS: MaxSI, MinU: MinUI, MaxU: MaxUI, Shl: ShLI, ShrU: ShRUI, ShrS: ShRSI;
    DivU: DivUI, DivS: DivSI, RemU: RemUI
}

impl Operator {
    /// For a minimum or a maximum: the predicate on `x` and the other value under which it gives `x`.
    pub fn keeps_if(self) -> Option<IntPredicate> {
        match self {
            MinS => Some(Sle),
            MaxS => Some(Sge),
            MinU => Some(Ule),
            MaxU => Some(Uge),
            _ => None,
        }
    }
}

fn is_positive(c: &Int) -> bool {
    c.like(0).is_less(c, SIGNED)
}

/// `1 << n`, unless that shift is poison.
pub fn power_of_two(n: Int) -> Option<Int> {
    n.is_below(n.width()).then(|| n.like(1) << n)
}

/// The answer of a comparison of values like `x`, as a constant.
pub fn truth(x: Any, answer: bool) -> Operand {
    Constant::new(x.ty().with_element(Type::I1), answer).into()
}

pub fn not(x: Any) -> Draft<XOrI> {
    XOrI::new(x, x.number(-1))
}

/// Whether `mask` is zeros and then ones, as `0b0011` is.
pub fn is_low_mask(mask: &Int) -> bool {
    mask.filled_down() == *mask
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

/// An operand that is `x & y`, `x | y` or `x ^ y`.
#[derive(Clone, Copy)]
pub struct Bitwise<'a>(pub Operator, pub Any<'a>, pub Any<'a>);

matcher! {
    Bitwise<'a> {
        AndI(x, y) => Self(And, x, y),
        OrI(x, y) => Self(Or, x, y),
        XOrI(x, y) => Self(Xor, x, y),
    }
}

/// An operand that is some statement on `x` and a constant `c`, and that adds no poison for any `x`.
#[derive(Clone)]
pub struct WithConstant<'a> {
    pub operator: Operator,
    pub x: Any<'a>,
    pub c: Int,
}

impl<'a> WithConstant<'a> {
    pub fn new(operator: Operator, x: Any<'a>, other: Any) -> Option<Self> {
        let c = other.splat()?;
        let is_poison = matches!(operator, Shl | ShrU | ShrS) && !c.is_below(c.width());
        if is_poison { None } else { Some(Self { operator, x, c }) }
    }

    /// What the statement's meaning gives for `x`.
    pub fn apply(&self, x: &Int) -> Option<Int> {
        let [x, c] = [x, &self.c].map(|lane| Constant::new(Type::int(lane.width()), lane.clone()));
        self.x.build().evaluate(self.operator.draft(x, c))?.splat()
    }

    /// Whether the result never falls as `x` rises, with both read as signed numbers or both as unsigned ones.
    pub fn is_monotonic(&self, is_signed: bool) -> bool {
        match self.operator {
            MinU | MaxU | ShrU | DivU => !is_signed,
            MinS | MaxS | ShrS | DivS => is_signed,
            // Setting or clearing the lowest bits rounds up or down, as long as the sign stays.
            Or => is_low_mask(&self.c) && !(is_signed && self.c.is_negative()),
            And => is_low_mask(&!&self.c) && (!is_signed || self.c.is_negative()),
            _ => false,
        }
    }
}
