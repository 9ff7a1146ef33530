//! Turns a comparison of `f(x)` with a constant into one of `x`, by asking for which `x` it holds.

use kirin_fold::Fact;
use kirin_fold::prelude::*;

use super::operator::{Operator, Step, is_less};
use crate::arith::{CmpI, IntPredicate, MinUI, Overflow};

/// The numbers from `start` up to but without `end`, wrapping around. The two differ.
#[derive(Clone)]
struct Span {
    start: Int,
    end: Int,
}

/// The numbers of which a comparison holds.
enum Solutions {
    /// Every number, or none.
    Decided(bool),
    Within(Span),
}

fn least(width: u32, is_signed: bool) -> Int {
    if is_signed { Int::min_signed(width) } else { Int::zero(width) }
}

impl Span {
    /// The numbers of which `predicate` holds against `bound`, unless those are all or none.
    fn accepted(predicate: IntPredicate, bound: Int) -> Option<Self> {
        let (edge, next) = (least(bound.width(), predicate.is_signed()), &bound + bound.like(1));
        let (start, end) = match predicate.orders() {
            0b001 => (edge, bound),
            0b010 => (bound, next),
            0b011 => (edge, next),
            0b100 => (next, edge),
            0b101 => (next, bound),
            _ => (bound, edge),
        };
        (start != end).then_some(Self { start, end })
    }

    fn contains(&self, number: &Int) -> bool {
        is_less(&(number - &self.start), &(&self.end - &self.start), false)
    }

    /// The `x` that `step` takes into this span, if they form one.
    fn before(self, step: &Step<'_>) -> Option<Solutions> {
        let (Self { start, end }, c) = (&self, &step.constant);
        let mirrored = |around: &Int| Self { start: around - end + c.like(1), end: around - start + c.like(1) };
        Some(Solutions::Within(match step.operator {
            Operator::Add => Self { start: start - c, end: end - c },
            Operator::SubFrom => mirrored(c),
            Operator::Xor if c.is_ones() => mirrored(c),
            Operator::Xor if c.is_min_signed() => Self { start: start ^ c, end: end ^ c },
            // Bits below those of the bounds cannot carry a number across one.
            Operator::Xor | Operator::Or if c.width() - c.leading_zeros() <= (start | end).trailing_zeros() => self,
            Operator::Mul => return self.before_product(step.x, c),
            Operator::Left => return self.before_product(step.x, &step.at(&c.like(1))?),
            _ => {
                let is_signed = [false, true].into_iter().find(|&is_signed| step.rises(is_signed))?;
                return self.before_rising(step.x, is_signed, |x| step.at(x));
            }
        }))
    }

    /// The same for a product, if it cannot wrap.
    fn before_product(&self, x: Any<'_>, factor: &Int) -> Option<Solutions> {
        let (_, most) = x.fact::<IntRange>().bounds(false)?;
        let most = factor.like(most);
        Overflow::NUW.apply(most.clone(), factor.clone(), |a, b| a * b)?;
        self.before_rising(x, false, |x| Some(MinUI::pick(x.clone(), most.clone()) * factor))
    }

    /// The same for a function of `x` that never falls as `x` rises.
    fn before_rising(&self, x: Any<'_>, is_signed: bool, at: impl Fn(&Int) -> Option<Int>) -> Option<Solutions> {
        let (first, last) = IntRange::unknown(x.ty().element()).bounds(is_signed)?;
        let number = |value: i128| Int::new(x.width(), value);
        // The first `x` whose result is at least `bound`, by bisection.
        let reaching = |bound: &Int| {
            let (mut low, mut high) = (first, last + 1);
            while low < high {
                let middle = (low + high) >> 1;
                let is_under = is_less(&at(&number(middle))?, bound, is_signed);
                (low, high) = if is_under { (middle + 1, high) } else { (low, middle) };
            }
            Some(number(low))
        };
        let (start, end) = (reaching(&self.start)?, reaching(&self.end)?);
        Some(if start == end {
            Solutions::Decided(self.contains(&at(&start)?))
        } else {
            Solutions::Within(Self { start, end })
        })
    }

    /// The comparison that tells whether `x` is in this span, if one does.
    fn test(&self, x: Any<'_>) -> Option<Draft<CmpI>> {
        let (Self { start, end }, range) = (self, x.fact::<IntRange>());
        let compare = |predicate, bound: &Int| CmpI::new(predicate, x, x.like(bound.clone()));
        if (end - start).is_one() {
            return Some(compare(IntPredicate::Eq, start));
        } else if (start - end).is_one() {
            return Some(compare(IntPredicate::Ne, end));
        }
        // One bound is enough if the other lies outside what `x` can be.
        [false, true].into_iter().find_map(|is_signed| {
            let (low, high) = range.bounds(is_signed)?;
            let divides = |bound: &Int| {
                is_less(&bound.like(low), bound, is_signed) && !is_less(&bound.like(high), bound, is_signed)
            };
            match (divides(start), divides(end)) {
                (true, false) => Some(compare(IntPredicate::from_orders(0b110, is_signed)?, start)),
                (false, true) => Some(compare(IntPredicate::from_orders(0b001, is_signed)?, end)),
                _ => None,
            }
        })
    }
}

impl Solutions {
    fn test(self, x: Any<'_>, build: Build<'_>) -> Option<ExactIf<Operand>> {
        match self {
            Self::Decided(answer) => Some(ExactIf(false, Constant::new(build.result_type().clone(), answer).into())),
            Self::Within(span) => span.test(x).map(|test| ExactIf(true, test.into())),
        }
    }
}

pub static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "before_step", exact)]
    |step: Step, Splat(bound): Splat, Op(cmp): Op<_>, build: Build| {
        Span::accepted(cmp.predicate, bound)?.before(&step)?.test(step.x, build)
    },
];
