//! Undoes a statement that loses nothing, as its flags promise, in the comparison, shift or product above it.

use super::shifts::shift_by_difference;
use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.lossless", &[&CMP, &SHL, &SHR_U, &SHR_S, &MUL]);

/// An operand that is `x * factor`, with the flags of a product.
#[derive(Clone)]
struct Product<'a>(Any<'a>, Int, Overflow);

matcher! {
    Product<'a> {
        MulI { lhs: x, rhs: Splat(c), overflow } if !overflow.wraps() => Self(x, c, overflow),
        ShLI { lhs: x, rhs: Splat(n), overflow } if n.is_below(x.width().saturating_sub(1)) && !overflow.wraps() =>
            Self(x, n.like(1) << n, overflow),
    }
}

/// An operand that is `x` shifted right by an amount, where only zeros were lost.
#[derive(Clone, Copy)]
struct ExactShift<'a>(Operator, Any<'a>, Any<'a>);

matcher! {
    ExactShift<'a> {
        ShRUI { lhs: x, rhs: amount, exact } if exact => Self(ShrU, x, amount),
        ShRSI { lhs: x, rhs: amount, exact } if exact => Self(ShrS, x, amount),
    }
}

/// An operand that is a function of `x` and one other value. It keeps or reverses the orders in which it cannot overflow.
#[derive(Clone, Copy)]
struct Monotonic<'a>(Operator, Any<'a>, Any<'a>, Overflow);

matcher! {
    Monotonic<'a> {
        AddI { lhs: x, rhs: other, overflow } => Self(Add, x, other, overflow),
        SubI { lhs: x, rhs: other, overflow } => Self(Sub, x, other, overflow),
        SubI { lhs: other, rhs: x, overflow } => Self(SubFrom, x, other, overflow),
        ShLI { lhs: x, rhs: other, overflow } => Self(Shl, x, other, overflow),
        XOrI(x, other) => Self(Xor, x, other, Overflow::NONE),
        XOrI(x, ones @ Ones) => Self(SubFrom, x, ones.any(), Overflow::BOTH),
    }
}

/// A signedness in which `predicate` can be read, and in which these flags rule out overflow.
fn sign_without_overflow(overflow: Overflow, predicate: IntPredicate) -> Option<bool> {
    if overflow.nsw && predicate.agrees_in_sign(Slt) {
        Some(SIGNED)
    } else {
        (overflow.nuw && predicate.agrees_in_sign(Ult)).then_some(UNSIGNED)
    }
}

static CMP: StaticFolder<CmpI> = folder![
    // x + z < y + z is x < y, if neither overflows. For an equality that does not matter, unless it is a shift.
    #[rule(name = "same_step")]
    |Monotonic(step, x, z, a), Monotonic(step, y, z, b), Op(CmpI { predicate, .. })| {
        if (predicate.is_equality() && step != Shl) || sign_without_overflow(a & b, predicate).is_some() {
            CmpI::new(if step == SubFrom { predicate.swapped() } else { predicate }, x, y)
        }
    },
    // x * 4 > 9 is x > 2. Only where x is the quotient may the answer differ from that of cmp(x, quotient).
    #[rule(name = "of_lossless_product")]
    |Product(x, factor, overflow), Splat(bound), Op(cmp)| {
        let is_signed = sign_without_overflow(overflow, cmp.predicate)?;
        let (quotient, remainder) = bound.div_rem(&factor, is_signed)?;
        let predicate = if is_signed && factor.is_negative() { cmp.predicate.swapped() } else { cmp.predicate };
        let equal = cmp.predicate.holds(&(&bound - remainder), &bound);
        match (Orders { equal, ..predicate.orders() }).predicate(is_signed) {
            Some(predicate) => CmpI::new(predicate, x, quotient).into(),
            None => truth(x, equal),
        }
    },
    // x >> n == k is x == k << n, if no bit is lost either way.
    #[rule(name = "of_exact_shift")]
    |ExactShift(shift, x, amount), Splat(k), Op(cmp)| {
        let n = amount.splat()?;
        let is_signed = shift == ShrS;
        if (is_signed || !cmp.predicate.is_signed()) && (&k << &n).shift_right(&n, is_signed) == k {
            CmpI::new(cmp.predicate, x, k << n)
        }
    },
    // x + c < k is x < k - c.
    #[rule(name = "of_lossless_sum")]
    |AddI { lhs: x, rhs: Splat(c), overflow }, Splat(k), Op(cmp)| {
        CmpI::new(cmp.predicate, x, k.checked_sub(&c, sign_without_overflow(overflow, cmp.predicate)?)?)
    },
    // x - y < 0 is x < y.
    #[rule(name = "of_lossless_difference")]
    |SubI { lhs: x, rhs: y, overflow }, Zero, Op(cmp)| {
        sign_without_overflow(overflow, cmp.predicate)?;
        CmpI::new(cmp.predicate, x, y)
    },
    // c - x < k is x > c - k.
    #[rule(name = "of_lossless_negation")]
    |SubI { lhs: Splat(c), rhs: x, overflow }, Splat(k), Op(cmp)| {
        CmpI::new(cmp.predicate.swapped(), x, c.checked_sub(&k, sign_without_overflow(overflow, cmp.predicate)?)?)
    },
];

/// `x` shifted left by `up` and right by `down`, in either order, where the first shift lost nothing.
fn there_and_back(x: Any, up: Any, down: Any, right_shift: Operator) -> Option<Operand> {
    Some(if up == down { x.into() } else { shift_by_difference(x, up.splat()?, down.splat()?, right_shift).into() })
}

static SHL: StaticFolder<ShLI> = folder![
    #[rule(name = "after_lossless_shift")]
    |ExactShift(shift, x, down), up| there_and_back(x, up, down, shift)
];

static SHR_U: StaticFolder<ShRUI> = folder![
    #[rule(name = "after_lossless_shift")]
    |ShLI { lhs: x, rhs: up, overflow: Overflow::NUW | Overflow::BOTH }, down| there_and_back(x, up, down, ShrU),
    // (x * 12) >>u 2 = x * 3
    #[rule(name = "of_lossless_product")]
    |Product(x, factor, overflow), Splat(n)| if overflow.nuw && (&factor >> &n) << &n == factor {
        MulI::new(x, factor >> n)
    },
];

static SHR_S: StaticFolder<ShRSI> = folder![
    #[rule(name = "after_lossless_shift")]
    |ShLI { lhs: x, rhs: up, overflow: Overflow::NSW | Overflow::BOTH }, down| there_and_back(x, up, down, ShrS)
];

static MUL: StaticFolder<MulI> = folder![
    // (x / y) * y = x, if the division is exact.
    #[rule(name = "of_exact_quotient")]
    |(DivUI { lhs: x, rhs: y, exact } | DivSI { lhs: x, rhs: y, exact }), y| if exact {
        x
    }
];
