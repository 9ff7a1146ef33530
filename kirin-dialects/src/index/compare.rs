//! `index.cmp`.

use std::fmt;

use kirin_core::meaning::IsFolding;
use kirin_fold::prelude::*;

use super::{MaxS, MaxU, MinS, MinU, NARROW, Sub, WIDE, require_portable};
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
        parser.expect("<")?;
        parser.expect("cmp_predicate")?;
        let predicate = IntPredicate::parse(parser)?;
        parser.expect(">")?;
        Ok(Self(predicate))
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

/// What is known of a minimum or a maximum with a constant.
enum Bound {
    AtLeast(Int),
    AtMost(Int),
}

impl Cmp {
    fn asks(&self) -> IntPredicate {
        self.predicate.0
    }

    fn meaning(&self, is_folding: IsFolding, a: Int, b: Int) -> Result<bool, Fault> {
        let at = |width| self.asks().holds(&a.resize(width, UNSIGNED), &b.resize(width, UNSIGNED));
        require_portable(is_folding, || at(NARROW) == at(WIDE))?;
        Ok(at(WIDE))
    }

    /// The answer against `rhs`, if it is the same for every left operand within `bound`, at both widths.
    fn decided_by(&self, bound: Bound, is_signed: bool, rhs: &Int) -> Option<bool> {
        let predicate = self.asks();
        if !predicate.is_equality() && predicate.is_signed() != is_signed {
            return None;
        }
        let at = |width| {
            let rhs = rhs.resize(width, UNSIGNED);
            // The left operand lies between `near` and `far`, which is the end of its type.
            let (Bound::AtLeast(near) | Bound::AtMost(near)) = &bound;
            let near = near.resize(width, UNSIGNED);
            let (far, excludes_rhs) = match bound {
                Bound::AtLeast(_) => (Int::most(width, is_signed), rhs.is_less(&near, is_signed)),
                Bound::AtMost(_) => (Int::least(width, is_signed), near.is_less(&rhs, is_signed)),
            };
            let answer = predicate.holds(&near, &rhs);
            // An order that holds at both ends holds between them. An equality need not.
            let is_decided = excludes_rhs || (!predicate.is_equality() && answer == predicate.holds(&far, &rhs));
            is_decided.then_some(answer)
        };
        let answer = at(WIDE)?;
        (at(NARROW) == Some(answer)).then_some(answer)
    }
}

impl Syntax for Cmp {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let predicate = IntPredicate::parse(parser)?;
        let operands = parser.list("(", ")", Parser::operand)?;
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
    // cmp(x, x) = cmp(0, 0)
    #[rule(name = "same")]
    |x, x, Op(cmp)| cmp.asks().holds(&Int::zero(x.width()), &Int::zero(x.width())),
    // c < x is x > c. The other rules look for a constant only on the right.
    #[rule(name = "constant_last", exact)]
    |c @ Const, x, Op(cmp), build @ Build| if build.constant(x.value()).is_none() {
        Cmp::new(Predicate(cmp.asks().swapped()), x, c)
    },
    // x - y == 0 is x == y.
    #[rule(name = "difference", exact)]
    |Sub(x, y), Zero, Op(cmp)| if cmp.asks().is_equality() {
        Cmp::new(cmp.predicate, x, y)
    },
    // For instance, max(x, 5) > 3 is true; and likewise for the other three.
    #[rule(name = "signed_maximum")]
    |MaxS(_, Splat(bound)), Splat(c), Op(cmp)| cmp.decided_by(Bound::AtLeast(bound), SIGNED, &c),
    #[rule(name = "unsigned_maximum")]
    |MaxU(_, Splat(bound)), Splat(c), Op(cmp)| cmp.decided_by(Bound::AtLeast(bound), UNSIGNED, &c),
    #[rule(name = "signed_minimum")]
    |MinS(_, Splat(bound)), Splat(c), Op(cmp)| cmp.decided_by(Bound::AtMost(bound), SIGNED, &c),
    #[rule(name = "unsigned_minimum")]
    |MinU(_, Splat(bound)), Splat(c), Op(cmp)| cmp.decided_by(Bound::AtMost(bound), UNSIGNED, &c),
];
