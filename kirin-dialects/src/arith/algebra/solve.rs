//! Solves a comparison for the operand of a statement that loses nothing, as its flags promise, or that has few results.

use super::*;

pub static CMP: StaticFolder<CmpI> = folder![
    // x << 2 > 9 is x > 2, if the shift does not overflow.
    #[rule(name = "of_lossless_shift")]
    |shift @ ShLI(x, Splat(n)), Splat(bound), Op(cmp)| if n.is_below(x.width()) {
        let is_signed = sign_without_overflow(shift.overflow, cmp.predicate)?;
        let quotient = bound.shift_right(&n, is_signed);
        let orders = cmp.predicate.orders();
        // If the bound is no multiple, `x == quotient` falls below it.
        let equal = if &quotient << &n == bound { orders.equal } else { orders.less };
        match (Orders { equal, ..orders }).predicate(is_signed) {
            Some(predicate) => Operand::from(CmpI::new(predicate, x, x.like(quotient))),
            None => Constant::new(x.ty().with_element(Type::I1), equal).into(),
        }
    },
    // x >> n == k is x == k << n, if no bit is lost either way.
    #[rule(name = "of_exact_unsigned_shift")]
    |shift @ ShRUI(x, Splat(n)), Splat(k), Op(cmp)| if shift.exact {
        unshifted(cmp.predicate, x, n, k, UNSIGNED)
    } else {
        None
    },
    #[rule(name = "of_exact_signed_shift")]
    |shift @ ShRSI(x, Splat(n)), Splat(k), Op(cmp)| if shift.exact {
        unshifted(cmp.predicate, x, n, k, SIGNED)
    } else {
        None
    },
    // x - y < 0 is x < y, if the difference does not overflow.
    #[rule(name = "of_lossless_difference")]
    |difference @ SubI(x, y), Zero, Op(cmp)| {
        sign_without_overflow(difference.overflow, cmp.predicate)?;
        CmpI::new(cmp.predicate, x, y)
    },
    // c - x < k is x > c - k, if neither difference overflows.
    #[rule(name = "of_lossless_negation")]
    |difference @ SubI(Splat(c), x), Splat(k), Op(cmp)| {
        let is_signed = sign_without_overflow(difference.overflow, cmp.predicate)?;
        CmpI::new(cmp.predicate.swapped(), x, x.like(c.checked_sub(&k, is_signed)?))
    },
    // x /u y == 0 is x <u y.
    #[rule(name = "no_quotient")]
    |DivUI(x, y), Zero, Op(cmp)| if cmp.predicate.is_equality() {
        CmpI::new(if cmp.predicate == Eq { Ult } else { Uge }, x, y)
    },
    // 1 << n <u 16 is n <u 4, and likewise for any shift of a constant.
    #[rule(name = "of_shift_amount")]
    |ShiftedConstant { c, shift, amount }, Splat(bound), Op(cmp)| {
        test_of_amount(amount, |n| cmp.predicate.holds(&shift(&c, n), &bound))
    },
];

/// A signedness in which `predicate` can be read, and in which these flags rule out overflow.
fn sign_without_overflow(overflow: Overflow, predicate: IntPredicate) -> Option<bool> {
    if overflow.nsw && predicate.agrees_in_sign(Slt) {
        Some(SIGNED)
    } else {
        (overflow.nuw && predicate.agrees_in_sign(Ult)).then_some(UNSIGNED)
    }
}

/// `predicate(x >> n, k)` as a comparison of `x`, whose low `n` bits are zero.
fn unshifted(predicate: IntPredicate, x: Any, n: Int, k: Int, is_signed: bool) -> Option<Draft<CmpI>> {
    let bound = &k << &n;
    let keeps_order = is_signed || !predicate.is_signed();
    (keeps_order && bound.shift_right(&n, is_signed) == k).then(|| CmpI::new(predicate, x, x.like(bound)))
}

/// An operand that is `shift(c, amount)`.
#[derive(Clone)]
struct ShiftedConstant<'a> {
    c: Int,
    shift: fn(&Int, u32) -> Int,
    amount: Any<'a>,
}

matcher! {
    ShiftedConstant<'a> {
        ShLI(Splat(c), amount) => Self { c, shift: |c, n| c.shift_left(n), amount },
        ShRUI(Splat(c), amount) => Self { c, shift: |c, n| c.shift_right_unsigned(n), amount },
        ShRSI(Splat(c), amount) => Self { c, shift: |c, n| c.shift_right(&c.like(i128::from(n)), SIGNED), amount },
    }
}

/// So that trying each amount stays quick.
const MOST_AMOUNTS: u32 = 128;

/// One comparison of `amount` that agrees with `holds` below the width. Beyond that a shift is poison.
fn test_of_amount(amount: Any, holds: impl Fn(u32) -> bool) -> Option<Operand> {
    if amount.width() > MOST_AMOUNTS {
        return None;
    }
    let at_zero = holds(0);
    let changes: Vec<u32> = (1..amount.width()).filter(|&n| holds(n) != holds(n - 1)).take(3).collect();
    let (predicate, bound) = match changes[..] {
        [] => return Some(Constant::new(amount.ty().with_element(Type::I1), at_zero).into()),
        [first] => (Ult, first),
        [first, second] if second == first + 1 => (Ne, first),
        _ => return None,
    };
    Some(CmpI::new(if at_zero { predicate } else { predicate.negated() }, amount, amount.number(bound.into())).into())
}
