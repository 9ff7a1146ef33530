//! `index.cmp`.

use std::fmt;

use kirin_core::meaning::IsFolding;
use kirin_fold::prelude::*;

use super::{MaxS, MaxU, MinS, MinU, NARROW, Sub, portable};
use crate::arith::IntPredicate;

/// What [`Cmp`] asks, written `#index<cmp_predicate eq>` in the generic form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate(pub IntPredicate);

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<cmp_predicate {}>", self.keyword())
    }
}

impl Predicate {
    fn keyword(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }
}

impl CustomAttr for Predicate {
    const NAME: &'static str = "index";
    const SAMPLES_ARE_ALL: bool = true;

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let predicate = parser
            .expect("<")
            .and_then(|()| parser.expect("cmp_predicate"))
            .and_then(|()| IntPredicate::parse(parser))?;
        parser.expect(">").map(|()| Self(predicate))
    }

    fn samples() -> Vec<Self> {
        IntPredicate::samples().into_iter().map(Self).collect()
    }
}

/// Compares two indices.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, syntax, meaning = Self::meaning)]
pub struct Cmp {
    /// What it asks.
    #[attribute(name = "pred")]
    pub predicate: Predicate,
    /// The left operand.
    #[operand(= Type::INDEX)]
    pub lhs: Value,
    /// The right operand.
    #[operand(= Type::INDEX)]
    pub rhs: Value,
    /// The answer.
    #[result(= Type::I1)]
    pub result: Value,
}

impl Cmp {
    fn meaning(&self, is_folding: IsFolding, a: Int, b: Int) -> Result<bool, Fault> {
        let at = |width| self.predicate.0.holds(&a.resize(width, false), &b.resize(width, false));
        portable(is_folding, || at(NARROW) == at(64)).map(|()| at(64))
    }

    /// The answer against `other`, if it is the same for all from `bound` to the most or to the least, at both widths.
    fn beyond(&self, bound: &Int, upwards: bool, is_signed: bool, other: &Int) -> Option<bool> {
        let predicate = Some(self.predicate.0).filter(|own| own.is_equality() || own.is_signed() == is_signed)?;
        let at = |width| {
            let (near, other) = (bound.resize(width, false), other.resize(width, false));
            let far = if upwards { Int::most(width, is_signed) } else { Int::least(width, is_signed) };
            let is_outside = if upwards { other.is_less(&near, is_signed) } else { near.is_less(&other, is_signed) };
            let answer = predicate.holds(&near, &other);
            (is_outside || (!predicate.is_equality() && answer == predicate.holds(&far, &other))).then_some(answer)
        };
        at(64).filter(|&answer| at(NARROW) == Some(answer))
    }
}

impl Syntax for Cmp {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let (predicate, operands) = (IntPredicate::parse(parser)?, parser.list("(", ")", Parser::operand)?);
        let operands = parser.resolve_all(&operands, &[Type::INDEX, Type::INDEX])?;
        Ok(Self::new(Predicate(predicate), operands[0], operands[1]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer
            .text(" ")
            .text(&self.predicate.keyword())
            .text("(")
            .operands([self.lhs, self.rhs])
            .text(")")
            .attr_dict(&["pred"]);
    }
}

pub(super) static CMP: StaticFolder<Cmp> = folder![
    #[rule(name = "same")]
    |x, x, Op(cmp)| cmp.predicate.0.holds(&Int::zero(x.width()), &Int::zero(x.width())),
    #[rule(name = "constant_last", exact)]
    |c @ Const, x, Op(cmp), build @ Build| if build.constant(x.value()).is_none() {
        Cmp::new(Predicate(cmp.predicate.0.swapped()), x, c)
    },
    #[rule(name = "difference", exact)]
    |Sub(x, y), Zero, Op(cmp)| if cmp.predicate.0.is_equality() {
        Cmp::new(cmp.predicate, x, y)
    },
    #[rule(name = "signed_maximum")]
    |MaxS(_, Splat(bound)), Splat(c), Op(cmp)| cmp.beyond(&bound, true, true, &c),
    #[rule(name = "unsigned_maximum")]
    |MaxU(_, Splat(bound)), Splat(c), Op(cmp)| cmp.beyond(&bound, true, false, &c),
    #[rule(name = "signed_minimum")]
    |MinS(_, Splat(bound)), Splat(c), Op(cmp)| cmp.beyond(&bound, false, true, &c),
    #[rule(name = "unsigned_minimum")]
    |MinU(_, Splat(bound)), Splat(c), Op(cmp)| cmp.beyond(&bound, false, false, &c),
];
