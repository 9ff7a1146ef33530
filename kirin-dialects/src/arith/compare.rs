//! Comparison of integers.

use kirin_core::Orders;
use kirin_fold::prelude::*;

use super::{ExtSI, ExtUI, XOrI};

/// What [`CmpI`] asks.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntPredicate {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Less, as signed numbers.
    Slt,
    /// Less or equal, as signed numbers.
    Sle,
    /// Greater, as signed numbers.
    Sgt,
    /// Greater or equal, as signed numbers.
    Sge,
    /// Less, as unsigned numbers.
    Ult,
    /// Less or equal, as unsigned numbers.
    Ule,
    /// Greater, as unsigned numbers.
    Ugt,
    /// Greater or equal, as unsigned numbers.
    Uge,
}

/// Turns a set of [`Orders`] back into a predicate, so that rules can compute with predicates as sets.
pub(super) trait AsPredicate {
    /// The predicate that holds of just these orders, unless they are all or none.
    fn predicate(self, is_signed: bool) -> Option<IntPredicate>;
}

impl AsPredicate for Orders {
    fn predicate(self, is_signed: bool) -> Option<IntPredicate> {
        use IntPredicate::*;
        let predicates = if is_signed { [Slt, Eq, Sle, Sgt, Ne, Sge] } else { [Ult, Eq, Ule, Ugt, Ne, Uge] };
        predicates.into_iter().find(|predicate| predicate.orders() == self)
    }
}

impl IntPredicate {
    /// The orders of which it holds.
    pub(super) fn orders(self) -> Orders {
        match self {
            Self::Slt | Self::Ult => Orders::LESS,
            Self::Eq => Orders::EQUAL,
            Self::Sle | Self::Ule => Orders::AT_MOST,
            Self::Sgt | Self::Ugt => Orders::GREATER,
            Self::Ne => Orders::DIFFERENT,
            Self::Sge | Self::Uge => Orders::AT_LEAST,
        }
    }

    /// Its answer, if that is the same for all the `possible` orders.
    pub(super) fn decided_by(self, possible: Orders) -> Option<bool> {
        self.orders().decided_by(possible)
    }

    /// Whether it holds of all values of these ranges.
    pub(super) fn always(self, a: IntRange, b: IntRange) -> bool {
        a.orders_to(b, self.is_signed()).is_within(self.orders())
    }

    /// Whether it has the signedness of `other`, or is an equality, which has none.
    pub(super) fn agrees_in_sign(self, other: Self) -> bool {
        self.is_equality() || self.is_signed() == other.is_signed()
    }

    /// Whether it reads its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether it is `eq` or `ne`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether it holds of `a` and `b`.
    #[inline]
    pub fn holds(self, a: &Int, b: &Int) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Slt | Self::Ult => a.is_less(b, self.is_signed()),
            Self::Sgt | Self::Ugt => b.is_less(a, self.is_signed()),
            Self::Sle | Self::Ule => !b.is_less(a, self.is_signed()),
            Self::Sge | Self::Uge => !a.is_less(b, self.is_signed()),
        }
    }

    /// The predicate that holds exactly when this one does not.
    #[must_use]
    pub fn negated(self) -> Self {
        (!self.orders()).predicate(self.is_signed()).unwrap_or(self)
    }

    /// The predicate that says the same of operands that have changed places.
    #[must_use]
    pub fn swapped(self) -> Self {
        self.orders().swapped().predicate(self.is_signed()).unwrap_or(self)
    }

    /// The predicate that says the same of unsigned numbers.
    pub(super) fn unsigned(self) -> Self {
        self.orders().predicate(UNSIGNED).unwrap_or(self)
    }

    /// Whether it holds of every left operand and `bound`.
    pub(super) fn always_holds_against(self, bound: &Int) -> bool {
        match self {
            Self::Sle => bound.is_max_signed(),
            Self::Sge => bound.is_min_signed(),
            Self::Ule => bound.is_ones(),
            Self::Uge => bound.is_zero(),
            _ => false,
        }
    }
}

/// Compares two integers.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "cmpi", pure, elementwise, format = "$predicate, $lhs, $rhs : type($lhs)")]
#[statement(meaning = |cmp: &Self, a: Int, b: Int| cmp.predicate.holds(&a, &b))]
#[statement(traits(traits::Compares(|stmt| stmt.cast().map(|cmp: CmpI| (cmp.predicate.orders(), cmp.predicate.is_signed())))))]
pub struct CmpI {
    /// What is asked.
    #[attribute]
    pub predicate: IntPredicate,
    /// The left operand.
    #[operand(T: IntLike)]
    pub lhs: Value,
    /// The right operand.
    #[operand(T)]
    pub rhs: Value,
    /// The answer.
    #[result(= T.with_element(Type::I1))]
    pub result: Value,
}

/// `predicate(bit, c)`, where `bit` is an `i1` that counts as 0 or as `if_true`. It is the bit, its negation or a
/// constant.
fn compare_bit(bit: Any<'_>, predicate: IntPredicate, if_true: i128, c: &Int) -> Option<Operand> {
    if *bit.ty().element() != Type::I1 {
        return None;
    }
    let holds_if_false = predicate.holds(&c.like(0), c);
    let holds_if_true = predicate.holds(&c.like(if_true), c);
    Some(if holds_if_false == holds_if_true {
        bit.like(holds_if_true).into()
    } else if holds_if_true {
        bit.into()
    } else {
        XOrI::new(bit, bit.like(true)).into()
    })
}

pub(super) static CMP: StaticFolder<CmpI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same")]
    |x, x, Op(cmp)| cmp.predicate.orders().equal,
    // c < x is x > c. The other rules look for a constant only on the right.
    #[rule(name = "constant_last", exact)]
    |c @ Const, x, Op(cmp)| if x.as_constant().is_none() {
        CmpI::new(cmp.predicate.swapped(), x, c)
    },
    // A comparison with the least or the greatest value may be decided: x >=u 0 is true, and x <u 0 is false.
    #[rule(name = "extreme")]
    |_, c @ Const, Op(cmp)| {
        let always = |predicate: IntPredicate| c.all(|c: Int| predicate.always_holds_against(&c));
        if always(cmp.predicate) || always(cmp.predicate.negated()) {
            always(cmp.predicate)
        }
    },
    // For an i1, x != 0 is x, and x == 0 is !x; and likewise through an extension.
    #[rule(name = "bit")]
    |x, Splat(c), Op(cmp)| compare_bit(x, cmp.predicate, 1, &c),
    #[rule(name = "unsigned_bit")]
    |ExtUI(x), Splat(c), Op(cmp)| compare_bit(x, cmp.predicate, 1, &c),
    #[rule(name = "signed_bit")]
    |ExtSI(x), Splat(c), Op(cmp)| compare_bit(x, cmp.predicate, -1, &c),
    // cmp(zext(x), zext(y)) = cmp(x, y), as unsigned numbers, since neither extension is negative.
    #[rule(name = "narrow_unsigned", exact)]
    |ExtUI(x), ExtUI(y), Op(cmp)| if x.ty() == y.ty() {
        CmpI::new(cmp.predicate.unsigned(), x, y)
    },
    // cmp(sext(x), sext(y)) = cmp(x, y), since sext keeps both orders.
    #[rule(name = "narrow_signed", exact)]
    |ExtSI(x), ExtSI(y), Op(cmp)| if x.ty() == y.ty() {
        CmpI::new(cmp.predicate, x, y)
    },
];
