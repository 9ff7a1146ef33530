//! Division and remainder.

use kirin_fold::prelude::*;

use super::MulI;

/// A quotient that is rounded towards zero, with what is needed to round it otherwise.
pub(crate) struct Division {
    pub quotient: Int,
    pub remainder: Int,
    /// Has its top bit set if the exact quotient is below zero.
    sign: Int,
}

impl Division {
    /// Divides two lanes, each of which is `None` if it is poison. The result is poison if the dividend is.
    pub(crate) fn new(dividend: Option<Int>, divisor: Option<Int>, is_signed: bool) -> Result<Option<Self>, Fault> {
        let divisor = divisor.ok_or_else(|| Fault::undefined("division by poison"))?;
        if divisor.is_zero() {
            return Err(Fault::undefined("division by zero"));
        }
        let overflow = || Fault::undefined("signed division overflows");
        let Some(dividend) = dividend else {
            // Poison may be the least value, whose division by -1 overflows.
            return if is_signed && divisor.is_ones() { Err(overflow()) } else { Ok(None) };
        };
        let (quotient, remainder) = dividend.div_rem(&divisor, is_signed).ok_or_else(overflow)?;
        let sign = if is_signed { &dividend ^ &divisor } else { divisor.like(0) };
        Ok(Some(Self { quotient, remainder, sign }))
    }

    /// The quotient, or poison if it `must_be_exact` and is not.
    fn truncated(self, must_be_exact: bool) -> Option<Int> {
        if must_be_exact && !self.remainder.is_zero() { None } else { Some(self.quotient) }
    }

    /// The quotient, rounded towards positive infinity.
    pub(crate) fn ceiling(self) -> Int {
        let was_rounded_down = !self.remainder.is_zero() && !self.sign.is_negative();
        self.quotient.like(was_rounded_down.into()) + self.quotient
    }

    /// The quotient, rounded towards negative infinity.
    pub(crate) fn floor(self) -> Int {
        let was_rounded_up = !self.remainder.is_zero() && self.sign.is_negative();
        &self.quotient - self.quotient.like(was_rounded_up.into())
    }
}

/// Whether dividing by `divisor` is defined for every dividend.
pub(crate) fn is_safe_divisor(lookup: &dyn Lookup, divisor: Value, is_signed: bool) -> bool {
    let Some(divisor) = lookup.constant(divisor) else { return false };
    let may_trap = |lane: Int| lane.is_zero() || (is_signed && lane.is_ones());
    divisor.all(|lane| !may_trap(lane))
}

/// Declares a division or a remainder. The closure takes its result from the statement and the [`Division`].
macro_rules! division {
    ($(#[$meta:meta])* $name:ident $(with $flag:ident)?, $is_signed:ident, |$stmt:pat_param, $division:ident| $result:expr) => {
        binary! {
            $(#[$meta])*
            #[statement(cost = 20, speculatable_if = |division, lookup| is_safe_divisor(lookup, division.rhs, $is_signed))]
            #[statement(meaning = |$stmt: &Self, a: Option<Int>, b: Option<Int>| {
                Division::new(a, b, $is_signed).map(|division| division.map(|$division| $result))
            })]
            $name $(with $flag)?
        }
    };
}

/// The rules of every division and remainder. Where the divisor is zero or poison, any result refines the fault.
macro_rules! undefined_rules {
    () => {
        folder![
            #[rule(name = "poison_dividend")]
            |poison @ Poison, _| poison,
            #[rule(name = "poison_divisor")]
            |_, poison @ Poison| poison,
            #[rule(name = "zero_dividend")]
            |zero @ Zero, _| zero,
        ]
    };
}

/// The rules of every quotient. `$flag` says that a product does not wrap around, as the division reads it.
macro_rules! quotient_rules {
    ($flag:ident) => {
        folder![
            ..undefined_rules!(),
            #[rule(name = "one")]
            |x, One| x,
            #[rule(name = "same")]
            |x, x| x.number(1),
            // (x * y) / y = x, if the product does not wrap around.
            #[rule(name = "cancel_mul")]
            |mul @ MulI(x, y), y| if mul.overflow.$flag {
                x
            },
        ]
    };
}

/// The rules of both remainders, with `$flag` as for a quotient.
macro_rules! remainder_rules {
    ($remainder:ident, $flag:ident) => {
        folder![
            ..undefined_rules!(),
            #[rule(name = "one")]
            |x, One| x.number(0),
            #[rule(name = "same")]
            |x, x| x.number(0),
            // (x % y) % y = x % y
            #[rule(name = "twice")]
            |inner @ $remainder(_, y), y| inner,
            // (x * y) % y = 0, if the product does not wrap around.
            #[rule(name = "multiple")]
            |mul @ MulI(x, y), y| if mul.overflow.$flag {
                x.number(0)
            },
        ]
    };
}

division! {
    /// Unsigned division, rounding down.
    #[statement(name = "divui")]
    DivUI with exact, UNSIGNED, |div, division| division.truncated(div.exact)
}

static DIV_UNSIGNED: StaticFolder<DivUI> = quotient_rules!(nuw);

division! {
    /// Signed division, rounding towards zero.
    #[statement(name = "divsi")]
    DivSI with exact, SIGNED, |div, division| division.truncated(div.exact)
}

static DIV_SIGNED: StaticFolder<DivSI> = quotient_rules!(nsw);

division! {
    /// Unsigned division, rounding up.
    #[statement(name = "ceildivui")]
    CeilDivUI, UNSIGNED, |_, division| division.ceiling()
}

static CEIL_UNSIGNED: StaticFolder<CeilDivUI> = quotient_rules!(nuw);

division! {
    /// Signed division, rounding towards positive infinity.
    #[statement(name = "ceildivsi")]
    CeilDivSI, SIGNED, |_, division| division.ceiling()
}

static CEIL_SIGNED: StaticFolder<CeilDivSI> = quotient_rules!(nsw);

division! {
    /// Signed division, rounding towards negative infinity.
    #[statement(name = "floordivsi")]
    FloorDivSI, SIGNED, |_, division| division.floor()
}

static FLOOR_SIGNED: StaticFolder<FloorDivSI> = quotient_rules!(nsw);

division! {
    /// The remainder of [`DivUI`].
    #[statement(name = "remui")]
    RemUI, UNSIGNED, |_, division| division.remainder
}

static REM_UNSIGNED: StaticFolder<RemUI> = remainder_rules!(RemUI, nuw);

division! {
    /// The remainder of [`DivSI`], which has the dividend's sign.
    #[statement(name = "remsi")]
    RemSI, SIGNED, |_, division| division.remainder
}

static REM_SIGNED: StaticFolder<RemSI> = folder![
    ..remainder_rules!(RemSI, nsw),
    #[rule(name = "minus_one")]
    |x, Ones| x.number(0),
];

pub(super) static RULES: RuleSet = RuleSet::new(
    "arith.divide",
    &[&DIV_UNSIGNED, &DIV_SIGNED, &CEIL_UNSIGNED, &CEIL_SIGNED, &FLOOR_SIGNED, &REM_UNSIGNED, &REM_SIGNED],
);
