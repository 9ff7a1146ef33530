//! Comparison and selection.

use kirin_fold::prelude::*;

use crate::support::lanes::{self, Bits, ParsedSelect};

/// What [`Cmp`] asks.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// Never holds.
    False,
    /// All bits are equal.
    Eq,
    /// Some bit differs.
    Ne,
    /// Always holds.
    True,
}

impl Predicate {
    /// The answer, given whether the operands are equal, if that is known.
    pub(super) fn answer(self, are_equal: Option<bool>) -> Option<bool> {
        match self {
            Self::False => Some(false),
            Self::Eq => are_equal,
            Self::Ne => are_equal.map(|are_equal| !are_equal),
            Self::True => Some(true),
        }
    }
}

/// Compares two patterns of bits.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, commutative, elementwise, format = "$predicate $lhs, $rhs : type($lhs)")]
#[statement(meaning = |cmp: &Self, a: Option<Bits>, b: Option<Bits>| cmp.predicate.answer(a.zip(b).map(|(a, b)| a == b)))]
pub struct Cmp {
    /// What is asked.
    #[attribute]
    pub predicate: Predicate,
    /// The left operand.
    #[operand(T: BitsLike)]
    pub lhs: Value,
    /// The right operand.
    #[operand(T)]
    pub rhs: Value,
    /// The answer.
    #[result(= T.with_element(Type::I1))]
    pub result: Value,
}

pub(super) static CMP: StaticFolder<Cmp> = folder![
    // The predicates `true` and `false` answer without their operands.
    #[rule(name = "trivial", exact)]
    |_, _, Op(cmp)| cmp.predicate.answer(None),
    // `eq` and `ne` of poison are poison.
    #[rule(name = "poison", exact)]
    |_, Poison, Op(cmp)| Datum::from(cmp.predicate.answer(None)),
    #[rule(name = "same")]
    |x, y, Op(cmp)| if x == y {
        cmp.predicate.answer(Some(true))
    },
];

/// Picks one of two values. The other may be poison without harm.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, elementwise, syntax, cost = 2, traits(traits::KeepsNans))]
#[statement(check_type = |select, lookup| lanes::check_condition(lookup.ty(select.condition), lookup.ty(select.result)))]
#[statement(meaning = |condition: bool, a: Option<Datum>, b: Option<Datum>| if condition { a } else { b })]
pub struct Select {
    /// An `i1`, or one for each lane.
    #[operand(BoolLike)]
    pub condition: Value,
    /// The result where the condition holds.
    #[operand(T: BitsLike)]
    pub if_true: Value,
    /// The result elsewhere.
    #[operand(T)]
    pub if_false: Value,
    /// The result.
    #[result(T)]
    pub result: Value,
}

impl Syntax for Select {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let ParsedSelect { condition, if_true, if_false, attributes } = lanes::parse_select(parser)?;
        Ok(Self::new(condition, if_true, if_false).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        lanes::print_select(printer, self.condition, self.result);
    }
}

pub(super) static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "same")]
    |_, x, x| x,
    #[rule(name = "poison_condition", exact)]
    |AnyPoison, ty: Type, _: Value| Constant::poison(ty),
    #[rule(name = "false", exact)]
    |Zeros, _, y| y,
    #[rule(name = "true", exact)]
    |Ones, x, _| x,
    // Constants are selected lane by lane, even if some lanes are poison.
    #[rule(name = "by_lane", exact)]
    |c @ ConstOrPoison, x @ ConstOrPoison, y @ ConstOrPoison| {
        c.zip3(x, y, |c: Option<bool>, x: Option<Datum>, y| if c? { x } else { y })
    },
    // (c ? true : false) = c
    #[rule(name = "true_or_false", exact)]
    |c, ones @ Ones, Zeros| if c.ty() == ones.ty() {
        c
    },
];
