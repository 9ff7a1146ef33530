//! Comparisons that test some bits of a value: `(x & mask) == bits`, and its negation.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.bit_tests", &[&AND, &OR, &SELECT, &CMP]);

/// The test `((x & mask) == bits) == if_equal`.
#[derive(Clone)]
struct Test {
    mask: Int,
    bits: Int,
    if_equal: bool,
}

impl Test {
    /// The test that `predicate(x & mask, c)` is.
    fn of(predicate: IntPredicate, mask: Int, c: Int) -> Option<Self> {
        let is_possible = (&c & !&mask).is_zero();
        (predicate.is_equality() && is_possible).then(|| Self { mask, bits: c, if_equal: predicate == Eq })
    }

    /// The `bits` that `x & mask` equals exactly if the test gives `answer`.
    fn bits_for(&self, answer: bool) -> Option<Int> {
        if answer == self.if_equal {
            Some(self.bits.clone())
        } else {
            self.mask.is_power_of_two().then(|| &self.bits ^ &self.mask)
        }
    }
}

/// An operand that is a test of the bits of `x`.
#[derive(Clone)]
struct Tested<'a> {
    x: Any<'a>,
    test: Test,
}

matcher! {
    Tested<'a> {
        CmpI { predicate: predicate @ (Eq | Ne), lhs: AndI(x, Splat(mask)), rhs: Splat(c) } =>
            Self { x, test: Test::of(predicate, mask, c)? },
    }
}

/// One test that gives `answer` exactly if both `a` and `b` do.
fn both_give(answer: bool, x: Any, a: Test, b: Test) -> Option<Operand> {
    let (a_bits, b_bits) = (a.bits_for(answer)?, b.bits_for(answer)?);
    let conflict = (&a_bits ^ &b_bits) & &a.mask & &b.mask;
    if !conflict.is_zero() {
        return Some(Constant::new(x.ty().with_element(Type::I1), !answer).into());
    }
    let masked = AndI::new(x, x.like(a.mask | b.mask));
    Some(CmpI::new(if answer { Eq } else { Ne }, masked, x.like(a_bits | b_bits)).into())
}

static AND: StaticFolder<AndI> = folder![
    // (x & 4) != 0 && (x & 8) != 0 is (x & 12) == 12.
    #[rule(name = "one_test", explore)]
    |Tested { x, test: a }, Tested { x, test: b }| both_give(true, x, a, b)
];

static OR: StaticFolder<OrI> = folder![
    // (x & 4) != 0 || (x & 8) != 0 is (x & 12) != 0.
    #[rule(name = "one_test", explore)]
    |Tested { x, test: a }, Tested { x, test: b }| both_give(false, x, a, b)
];

static SELECT: StaticFolder<Select> = folder![
    // (a ? b : false) = a && b
    #[rule(name = "one_test_if_true", explore)]
    |Tested { x, test: a }, Tested { x, test: b }, Zero| both_give(true, x, a, b),
    // (a ? true : b) = a || b
    #[rule(name = "one_test_if_false", explore)]
    |Tested { x, test: a }, Ones, Tested { x, test: b }| both_give(false, x, a, b),
    // If one bit chooses between constants that differ in one bit, it is moved there: (x & 4 ? 9 : 1) = (x & 4) << 1 ^ 1.
    #[rule(name = "moved_bit", explore)]
    |Tested { x, test }, arm @ Splat(if_true), Splat(if_false)| if x.ty() == arm.ty() {
        let from = test.mask.exact_log2()?;
        let to = (&if_true ^ &if_false).exact_log2()?;
        let if_clear = if test.bits_for(true)?.is_zero() { if_true } else { if_false };
        let shift = if from < to { Shl } else { ShrU };
        let moved = shift.draft(AndI::new(x, x.like(test.mask)), x.number(from.abs_diff(to).into()));
        XOrI::new(moved, x.like(if_clear))
    },
];

static CMP: StaticFolder<CmpI> = folder![
    // ((x + a) & mask) == b is (x & mask) == ((b - a) & mask), if mask is a run of low bits.
    #[rule(name = "of_sum", exact, explore)]
    |AndI(AddI(x, Splat(a)), Splat(mask)), Splat(b), Op(cmp)| if is_low_mask(&mask) {
        let Test { mask, bits, .. } = Test::of(cmp.predicate, mask, b)?;
        CmpI::new(cmp.predicate, AndI::new(x, x.like(mask.clone())), x.like((bits - a) & mask))
    },
    // (trunc(x) & mask) == b is (x & zext(mask)) == zext(b).
    #[rule(name = "of_truncation", explore)]
    |AndI(TruncI(x), Splat(mask)), Splat(b), Op(cmp)| if cmp.predicate.is_equality() {
        let [mask, b] = [mask, b].map(|number| x.like(number.resize(x.width(), UNSIGNED)));
        CmpI::new(cmp.predicate, AndI::new(x, mask), b)
    },
];
