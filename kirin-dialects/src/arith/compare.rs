//! Comparison of integers.

use std::cmp::Ordering;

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

impl IntPredicate {
    /// The orders that it accepts, as bits: less is 1, equal is 2 and greater is 4.
    pub(super) fn orders(self) -> u8 {
        match self {
            Self::Slt | Self::Ult => 0b001,
            Self::Eq => 0b010,
            Self::Sle | Self::Ule => 0b011,
            Self::Sgt | Self::Ugt => 0b100,
            Self::Ne => 0b101,
            Self::Sge | Self::Uge => 0b110,
        }
    }

    /// The predicate that accepts these orders, unless they are all or none.
    pub(super) fn from_orders(orders: u8, is_signed: bool) -> Option<Self> {
        let signed = [Self::Slt, Self::Eq, Self::Sle, Self::Sgt, Self::Ne, Self::Sge];
        let unsigned = [Self::Ult, Self::Eq, Self::Ule, Self::Ugt, Self::Ne, Self::Uge];
        if is_signed { signed } else { unsigned }.into_iter().find(|predicate| predicate.orders() == orders)
    }

    pub(super) fn accepts(self, order: Ordering) -> bool {
        self.orders() >> (order as i8 + 1) & 1 == 1
    }

    /// Its answer, if that is the same for all the `possible` orders.
    pub(super) fn decided_by(self, possible: u8) -> Option<bool> {
        let accepted = self.orders() & possible;
        (accepted == 0 || accepted == possible).then_some(accepted != 0)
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
    pub fn holds(self, a: &Int, b: &Int) -> bool {
        self.accepts(if self.is_signed() { a.cmp_signed(b) } else { a.cmp_unsigned(b) })
    }

    /// The predicate that holds exactly when this one does not.
    #[must_use]
    pub fn negated(self) -> Self {
        Self::from_orders(self.orders() ^ 0b111, self.is_signed()).unwrap_or(self)
    }

    /// The predicate that says the same of operands that have changed places.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::from_orders(self.orders().reverse_bits() >> 5, self.is_signed()).unwrap_or(self)
    }

    pub(super) fn unsigned(self) -> Self {
        Self::from_orders(self.orders(), false).unwrap_or(self)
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

/// The comparison with `c` of an `i1` that is `if_false` or `if_true` once it is widened.
fn compare_bit(bit: Any<'_>, predicate: IntPredicate, if_true: i128, c: &Int) -> Option<Operand> {
    Some(match (predicate.holds(&c.like(0), c), predicate.holds(&c.like(if_true), c)) {
        (false, true) => bit.into(),
        (true, false) => XOrI::new(bit, bit.like(true)).into(),
        (always, _) => bit.like(always).into(),
    })
    .filter(|_| *bit.ty().element() == Type::I1)
}

pub(super) static CMP: StaticFolder<CmpI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same")]
    |x: Any, y: Any, Op(cmp): Op<_>| (x == y).then_some(cmp.predicate.accepts(Ordering::Equal)),
    #[rule(name = "constant_last", exact)]
    |c: Const, x: Any, Op(cmp): Op<_>| x.as_constant().is_none().then(|| CmpI::new(cmp.predicate.swapped(), x, c)),
    #[rule(name = "extreme")]
    |_: Any, c: Const, Op(cmp): Op<_>| {
        let always = |predicate: IntPredicate| c.all(|c: Int| predicate.always_holds_against(&c));
        (always(cmp.predicate) || always(cmp.predicate.negated())).then(|| always(cmp.predicate))
    },
    #[rule(name = "bit")]
    |x: Any, Splat(c): Splat, Op(cmp): Op<_>| compare_bit(x, cmp.predicate, 1, &c),
    #[rule(name = "unsigned_bit")]
    |Of(_, x): Of<ExtUI, Any>, Splat(c): Splat, Op(cmp): Op<_>| compare_bit(x, cmp.predicate, 1, &c),
    #[rule(name = "signed_bit")]
    |Of(_, x): Of<ExtSI, Any>, Splat(c): Splat, Op(cmp): Op<_>| compare_bit(x, cmp.predicate, -1, &c),
    #[rule(name = "narrow_unsigned", exact)]
    |Of(_, x): Of<ExtUI, Any>, Of(_, y): Of<ExtUI, Any>, Op(cmp): Op<_>| {
        (x.ty() == y.ty()).then(|| CmpI::new(cmp.predicate.unsigned(), x, y))
    },
    #[rule(name = "narrow_signed", exact)]
    |Of(_, x): Of<ExtSI, Any>, Of(_, y): Of<ExtSI, Any>, Op(cmp): Op<_>| {
        (x.ty() == y.ty()).then(|| CmpI::new(cmp.predicate, x, y))
    },
];
