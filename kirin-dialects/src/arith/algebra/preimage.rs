//! Turns a comparison of `f(x)` with a constant into one of `x`, by asking for which `x` it holds.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.preimage", &[&CMP, &AND, &OR, &SELECT]);

static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "before_step", exact)]
    |step @ Step, Splat(bound), Op(cmp), build @ Build| match Span::accepted(cmp.predicate, bound)?.before(&step)? {
        Ok(span) => ExactIf(true, Operand::from(span.test(step.x)?)),
        Err(always) => ExactIf(false, Constant::new(build.result_type().clone(), always).into()),
    }
];

/// An operand that tells whether a value is in a span.
#[derive(Clone)]
struct Within<'a>(Any<'a>, Span);

matcher! {
    Within<'a> {
        cmp @ CmpI(x, Splat(bound)) => Span::accepted(cmp.predicate, bound).map(|span| Self(x, span)),
        cmp @ CmpI(AddI(x, Splat(c)), Splat(bound)) if cmp.predicate == Ult => Span::accepted(cmp.predicate, bound).map(|span| Self(x, Span(span.0 - &c, span.1 - c))),
    }
}

/// One test for `a` being `p` and `b` being `q`. It gives `truth` there.
fn both((a, p): (Within, bool), (b, q): (Within, bool), truth: bool) -> Option<Operand> {
    let x = Some(a.0).filter(|&x| x == b.0)?;
    let (first, second) = (a.1.unless(!p), b.1.unless(!q));
    if !first.has(&second.0) && !second.has(&first.0) {
        return Some(Constant::new(x.ty().with_element(Type::I1), !truth).into());
    }
    // Two numbers that differ in one bit are the same once that is set.
    let bit = &first.1 ^ &second.1;
    if (&first.0 - &first.1).is_one() && (&second.0 - &second.1).is_one() && bit.is_power_of_two() {
        return Some(
            CmpI::new(if truth { Ne } else { Eq }, OrI::new(x, x.like(bit)), x.like(first.1 | second.1)).into(),
        );
    }
    let span = first.meet(second)?.unless(!truth);
    Some(CmpI::new(Ult, AddI::new(x, x.like(-&span.0)), x.like(span.1 - span.0)).into())
}

static AND: StaticFolder<AndI> = folder![
    #[rule(name = "one_span", explore)]
    |a @ Within, b @ Within| both((a, true), (b, true), true)
];

static OR: StaticFolder<OrI> = folder![
    #[rule(name = "one_span", explore)]
    |a @ Within, b @ Within| both((a, false), (b, false), false)
];

static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "one_span_if_true", explore)]
    |a @ Within, b @ Within, Splat(other)| both((a, true), (b, other.is_zero()), other.is_zero()),
    #[rule(name = "one_span_if_false", explore)]
    |a @ Within, Splat(other), b @ Within| both((a, false), (b, other.is_zero()), other.is_zero()),
];

/// The numbers from the first up to but without the second, wrapping around. The two differ.
#[derive(Clone)]
struct Span(Int, Int);

impl Span {
    /// The numbers of which `predicate` holds against `bound`, unless those are all or none.
    fn accepted(predicate: IntPredicate, bound: Int) -> Option<Self> {
        let (edge, next) = (Int::least(bound.width(), predicate.is_signed()), &bound + bound.like(1));
        let span = match predicate.orders() {
            Orders::LESS => Self(edge, bound),
            Orders::EQUAL => Self(bound, next),
            Orders::AT_MOST => Self(edge, next),
            Orders::GREATER => Self(next, edge),
            Orders::DIFFERENT => Self(next, bound),
            _ => Self(bound, edge),
        };
        (span.0 != span.1).then_some(span)
    }

    /// These numbers, or all the others.
    fn unless(self, is_turned: bool) -> Self {
        if is_turned { Self(self.1, self.0) } else { self }
    }

    fn has(&self, number: &Int) -> bool {
        (number - &self.0).is_less(&(&self.1 - &self.0), false)
    }

    /// The numbers that are in both, if they form one span.
    fn meet(self, other: Self) -> Option<Self> {
        let start = match (self.has(&other.0), other.has(&self.0)) {
            (true, false) => &other.0,
            (false, true) => &self.0,
            _ => Some(&self.0).filter(|&start| *start == other.0)?,
        };
        Some(Self(start.clone(), (&self.1 - start).lesser(&(&other.1 - start), false) + start))
    }

    /// The `x` that `step` takes into this span, if they form one; or else whether that is all of them or none.
    fn before(self, step: &Step) -> Option<Result<Self, bool>> {
        let (Self(start, end), c, one) = (&self, &step.c, step.c.like(1));
        Some(Ok(match step.operator {
            Add => Self(start - c, end - c),
            SubFrom | Xor if step.operator == SubFrom || c.is_ones() => Self(c - end + &one, c - start + one),
            Xor if c.is_min_signed() => Self(start ^ c, end ^ c),
            // Bits below those of the bounds cannot carry a number across one.
            Xor | Or if (c.filled_down() & (start | end)).is_zero() => self,
            Mul | Shl => {
                let last = step.x.range().most(false);
                last.checked_mul(&step.at(&one)?, false)?;
                return self.before_rising(step, false, last);
            }
            _ => {
                let sign = [false, true].into_iter().find(|&sign| step.rises(sign))?;
                return self.before_rising(step, sign, Int::most(c.width(), sign));
            }
        }))
    }

    /// The same for a step that never falls as `x` rises to `last`.
    fn before_rising(&self, step: &Step, sign: bool, last: Int) -> Option<Result<Self, bool>> {
        let (first, c, one) = (Int::least(last.width(), sign), &step.c, &last.like(1));
        let (least, most) = (step.at(&first)?, step.at(&last)?);
        // The first `x` whose result is at least `bound`.
        let reaching = |bound: &Int| {
            Some(match step.operator {
                _ if !least.is_less(bound, sign) || most.is_less(bound, sign) => first.clone(),
                ShrU | ShrS => bound << c,
                DivS if bound.is_less(one, true) => (bound - one) * c + one,
                DivU | DivS => bound * c,
                Or => bound & !c,
                And => (bound + !c) & c,
                Mul | Shl => (bound - one).div_rem(&step.at(one)?, false)?.0 + one,
                _ => bound.clone(),
            })
        };
        let span = Self(reaching(&self.0)?, reaching(&self.1)?);
        Some(if span.0 == span.1 { Err((least - &self.0).is_less(&(&self.1 - &self.0), false)) } else { Ok(span) })
    }

    /// The comparison that tells whether `x` is in this span, if one does.
    fn test(self, x: Any) -> Option<Draft<CmpI>> {
        let Self(start, end) = &self;
        let compare =
            |orders: Orders, sign, bound: &Int| Some(CmpI::new(orders.predicate(sign)?, x, x.like(bound.clone())));
        if (end - start).is_one() {
            return compare(Orders::EQUAL, false, start);
        } else if (start - end).is_one() {
            return compare(Orders::DIFFERENT, false, end);
        }
        // One bound is enough if the other lies outside what `x` can be.
        [false, true].into_iter().find_map(|sign| {
            let divides =
                |bound| x.range().least(sign).is_less(bound, sign) && !x.range().most(sign).is_less(bound, sign);
            match (divides(start), divides(end)) {
                (true, false) => compare(Orders::AT_LEAST, sign, start),
                (false, true) => compare(Orders::LESS, sign, end),
                _ => None,
            }
        })
    }
}
