//! Turns a comparison of `f(x)` with a constant into one of `x`, and merges two range checks of one value.
//!
//! A comparison with a constant asks whether a value is in a [`Span`], and `f(x)` is in a span exactly if `x` is in its
//! preimage under `f`. That preimage is again a span if `f` rotates or mirrors the numbers, or is monotonic. Likewise,
//! two comparisons of `x` both hold exactly if `x` is in the intersection of their spans.

use super::span::Span;
use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.preimage", &[&CMP, &AND, &OR, &XOR]);

static CMP: StaticFolder<CmpI> = folder![
    // f(x) is in a span iff x is in its preimage: x >>u 2 <u 3 is x <u 12.
    #[rule(name = "before_step", exact)]
    |step @ WithConstant, Splat(bound), Op(cmp)| {
        match preimage(Span::satisfying(cmp.predicate, bound)?, &step)? {
            Preimage::Span(span) => ExactIf(true, Operand::from(span.to_comparison(step.x)?)),
            // A constant only refines the comparison, which is poison if x is.
            Preimage::Trivial { holds } => ExactIf(false, truth(step.x, holds)),
        }
    }
];

/// The `x` that a [`WithConstant`] takes into a span.
enum Preimage {
    Span(Span),
    /// Every `x` if `holds`, and otherwise none.
    Trivial {
        holds: bool,
    },
}

/// The `x` that `step` takes into `span`, if they are known to be contiguous.
fn preimage(span: Span, step: &WithConstant) -> Option<Preimage> {
    let Span { start, end } = &span;
    let c = &step.c;
    let one = c.like(1);
    let inputs = match step.operator {
        Add => span.minus(c),
        // c - x mirrors the span, and x ^ -1 is -1 - x.
        SubFrom | Xor if step.operator == SubFrom || c.is_ones() => {
            Span { start: c - end + &one, end: c - start + one }
        }
        // Flipping the sign bit adds it.
        Xor if c.is_min_signed() => Span { start: start ^ c, end: end ^ c },
        // Bits below those of the bounds cannot carry a number across one.
        Xor | Or if (c.filled_down() & (start | end)).is_zero() => span,
        Mul | Shl => {
            // A product is monotonic only as long as it does not wrap around.
            let last = step.x.range().most(UNSIGNED);
            let factor = step.apply(&one)?;
            last.checked_mul(&factor, UNSIGNED)?;
            return monotonic_preimage(&span, step, UNSIGNED, last);
        }
        _ => {
            let is_signed = [UNSIGNED, SIGNED].into_iter().find(|&is_signed| step.is_monotonic(is_signed))?;
            return monotonic_preimage(&span, step, is_signed, Int::most(c.width(), is_signed));
        }
    };
    Some(Preimage::Span(inputs))
}

/// The preimage of `span` under a step whose result never falls as `x` rises to `last`.
fn monotonic_preimage(span: &Span, step: &WithConstant, is_signed: bool, last: Int) -> Option<Preimage> {
    let first = Int::least(last.width(), is_signed);
    let c = &step.c;
    let one = &last.like(1);
    let least = step.apply(&first)?;
    let most = step.apply(&last)?;
    // The first `x` whose result is at least `bound`.
    let first_reaching = |bound: &Int| {
        // If every `x` reaches it, that is `first`. If none does, it is one past the end, which wraps around to
        // `first`.
        if !least.is_less(bound, is_signed) || most.is_less(bound, is_signed) {
            return Some(first.clone());
        }
        Some(match step.operator {
            ShrU | ShrS => bound << c,
            // A negative quotient is rounded up.
            DivS if bound.is_less(one, SIGNED) => (bound - one) * c + one,
            DivU | DivS => bound * c,
            Or => bound & !c,
            And => (bound + !c) & c,
            Mul | Shl => {
                let (quotient, _) = (bound - one).div_rem(&step.apply(one)?, UNSIGNED)?;
                quotient + one
            }
            // A minimum or a maximum.
            _ => bound.clone(),
        })
    };
    let start = first_reaching(&span.start)?;
    let end = first_reaching(&span.end)?;
    if start == end {
        // No result crosses a bound, so any one of them speaks for all.
        return Some(Preimage::Trivial { holds: span.contains(&least) });
    }
    Some(Preimage::Span(Span { start, end }))
}

/// An operand that tells whether `x` is in `span`.
#[derive(Clone)]
struct Within<'a> {
    x: Any<'a>,
    span: Span,
}

matcher! {
    Within<'a> {
        CmpI { predicate, lhs: x, rhs: Splat(bound) } => Self { x, span: Span::satisfying(predicate, bound)? },
        // x + c <u bound is the canonical form of a check against two bounds.
        CmpI { predicate: predicate @ (Ult | Ugt), lhs: AddI(x, Splat(c)), rhs: Splat(bound) } =>
            Self { x, span: Span::satisfying(predicate, bound)?.minus(&c) },
    }
}

/// One comparison that gives `if_both` where `x` is in both spans, and the opposite elsewhere.
fn merge_checks(x: Any, a: Span, b: Span, if_both: bool) -> Option<Operand> {
    let are_disjoint = !a.contains(&b.start) && !b.contains(&a.start);
    if are_disjoint {
        return Some(truth(x, !if_both));
    }
    // x != p && x != q is (x | bit) != (p | q), if p and q differ in just that bit.
    let bit = &a.end ^ &b.end;
    if a.is_all_but_one() && b.is_all_but_one() && bit.is_power_of_two() {
        let predicate = if if_both { Ne } else { Eq };
        return Some(CmpI::new(predicate, OrI::new(x, x.like(bit)), x.like(a.end | b.end)).into());
    }
    let common = a.intersection(b)?;
    Some(is_in(x, if if_both { common } else { common.complement() }))
}

/// `x` is in a span iff `x - start <u size`.
fn is_in(x: Any, span: Span) -> Operand {
    CmpI::new(Ult, AddI::new(x, x.like(-&span.start)), x.like(span.size())).into()
}

static AND: StaticFolder<AndI> = folder![
    // x >= 3 && x < 8 is x - 3 <u 5.
    #[rule(name = "one_span", explore)]
    |Within { x, span: a }, Within { x, span: b }| merge_checks(x, a, b, true)
];

static OR: StaticFolder<OrI> = folder![
    // a || b = !(!a && !b)
    #[rule(name = "one_span", explore)]
    |Within { x, span: a }, Within { x, span: b }| merge_checks(x, a.complement(), b.complement(), false)
];

static XOR: StaticFolder<XOrI> = folder![
    // The answer changes at each end of a span, and two changes at one number cancel: x > 4 ^ x < 6 is x != 5.
    #[rule(name = "one_span", explore)]
    |left @ CmpI(x, Splat(p)), right @ CmpI(x, Splat(q))| {
        let a = Span::satisfying(left.predicate, p)?;
        let b = Span::satisfying(right.predicate, q)?;
        let (start, end) = if a.end == b.start {
            (a.start.clone(), b.end.clone())
        } else if a.start == b.start {
            (a.end.clone(), b.end.clone())
        } else if a.end == b.end {
            (a.start.clone(), b.start.clone())
        } else {
            return None;
        };
        let holds_at_start = a.contains(&start) != b.contains(&start);
        if start == end {
            Some(truth(x, holds_at_start))
        } else {
            let span = Span { start, end };
            Some(is_in(x, if holds_at_start { span } else { span.complement() }))
        }
    }
];
