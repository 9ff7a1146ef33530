//! Comparisons that test some bits of a value: `(x & mask) == bits`, and its negation.

use super::shifts::shift_by_difference;
use super::span::Span;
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

    /// The test that `x` is in `span`, if that is an aligned block of a power of two: `x <u 8` is `x & -8 == 0`.
    fn of_block(span: &Span, predicate: IntPredicate) -> Option<Self> {
        if span.size().is_power_of_two() { Self::of(predicate, -span.size(), span.start.clone()) } else { None }
    }

    /// The test that this one gives `answer`. A test of one bit is written as an equality.
    fn giving(self, answer: bool) -> Self {
        let if_equal = self.if_equal == answer;
        if !if_equal && self.mask.is_power_of_two() {
            return Self { bits: self.bits ^ &self.mask, mask: self.mask, if_equal: true };
        }
        Self { if_equal, ..self }
    }

    /// One test for both. An equality fixes some bits, and leaves the other test only the rest.
    fn and(self, other: Self) -> Option<Self> {
        if !self.if_equal && other.if_equal {
            return other.and(self);
        }
        let agree = ((&self.bits ^ &other.bits) & &self.mask & &other.mask).is_zero();
        if !self.if_equal {
            // If some bits differ, so do any that include them.
            return (agree && (&self.mask & !other.mask).is_zero()).then_some(self);
        }
        let never = Self { mask: self.mask.like(0), bits: self.mask.like(0), if_equal: false };
        if !agree {
            return Some(if other.if_equal { never } else { self });
        }
        let rest = Self { mask: other.mask & !&self.mask, bits: other.bits & !&self.mask, ..other }.giving(true);
        if rest.if_equal {
            Some(Self { mask: self.mask | rest.mask, bits: self.bits | rest.bits, if_equal: true })
        } else {
            rest.mask.is_zero().then_some(never)
        }
    }

    /// A comparison that gives `answer` exactly if `x` passes. Its constants get the type of `like`.
    fn draft(self, x: impl Into<Operand>, like: Any, answer: bool) -> Draft<CmpI> {
        let predicate = if self.if_equal == answer { Eq } else { Ne };
        CmpI::new(predicate, AndI::new(x, like.like(self.mask)), like.like(self.bits))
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
        CmpI { predicate, lhs: x, rhs: Splat(c) } => {
            let span = Span::satisfying(predicate, c)?;
            Self { x, test: Test::of_block(&span, Eq).or_else(|| Test::of_block(&span.complement(), Ne))? }
        },
    }
}

/// The rules of the statement that gives `$answer` exactly if both operands do.
macro_rules! both_give {
    ($answer:literal) => {
        folder![
            // (x & 4) != 0 && (x & 8) != 0 is (x & 12) == 12.
            #[rule(name = "one_test", explore)]
            |Tested { x, test: a }, Tested { x, test: b }| {
                a.giving($answer).and(b.giving($answer))?.draft(x, x, $answer)
            },
            // x == 0 && y == 0 is (x | y) == 0, and x <s 0 && y <s 0 is (x & y) <s 0.
            #[rule(name = "same_test", explore)]
            |Tested { x, test: a }, Tested { x: y, test: b }| if x.ty() == y.ty() {
                let (a, b) = (a.giving($answer), b.giving($answer));
                let is_same = a.if_equal && b.if_equal && a.mask == b.mask && a.bits == b.bits;
                let merge = if a.bits.is_zero() { Or } else { And };
                (is_same && (merge == Or || a.bits == a.mask)).then(|| a.draft(merge.draft(x, y), x, $answer))
            } else {
                None
            },
        ]
    };
}

static AND: StaticFolder<AndI> = both_give!(true);
static OR: StaticFolder<OrI> = both_give!(false);

static SELECT: StaticFolder<Select> = folder![
    // If one bit chooses between constants that differ in one bit, it is moved there: (x & 4 ? 9 : 1) = (x & 4) << 1 ^ 1.
    #[rule(name = "moved_bit", explore)]
    |CmpI { predicate: Eq, lhs: bit @ AndI(_, Splat(from)), rhs: Zero }, arm @ Splat(if_clear), Splat(if_set)| {
        let to = (bit.ty() == arm.ty()).then(|| if_set ^ if_clear)?;
        if from.is_power_of_two() && to.is_power_of_two() {
            XOrI::new(shift_by_difference(bit.any(), to.cttz(), from.cttz(), ShrU), arm)
        }
    },
];

static CMP: StaticFolder<CmpI> = folder![
    // ((x + a) & mask) == b is (x & mask) == ((b - a) & mask), if mask is a run of low bits.
    #[rule(name = "of_sum", exact, explore)]
    |AndI(AddI(x, Splat(a)), Splat(mask)), Splat(b), Op(cmp)| if is_low_mask(&mask) {
        let test = Test::of(cmp.predicate, mask, b)?;
        Test { bits: (&test.bits - a) & &test.mask, ..test }.draft(x, x, true)
    },
    // ((x >>u n) & mask) == b is (x & (mask << n)) == (b << n), if no bit of the mask is lost.
    #[rule(name = "of_shift", explore)]
    |AndI(ShRUI(x, Splat(n)), Splat(mask)), Splat(b), Op(cmp)| if (&mask << &n) >> &n == mask {
        let test = Test::of(cmp.predicate, mask, b)?;
        Test { mask: test.mask << &n, bits: test.bits << n, ..test }.draft(x, x, true)
    },
];
