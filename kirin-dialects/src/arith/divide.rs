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
    /// `None` for a poison dividend.
    pub(crate) fn new(dividend: Option<Int>, divisor: Option<Int>, is_signed: bool) -> Result<Option<Self>, Fault> {
        let divisor = divisor.ok_or_else(|| Fault::undefined("division by poison"))?;
        if divisor.is_zero() {
            return Err(Fault::undefined("division by zero"));
        }
        let overflow = || Fault::undefined("signed division overflows");
        let Some(dividend) = dividend else {
            // Poison may be the least value.
            return if is_signed && divisor.is_ones() { Err(overflow()) } else { Ok(None) };
        };
        let divided = dividend.div_rem(&divisor, is_signed);
        let sign = if is_signed { &dividend ^ &divisor } else { divisor.like(0) };
        divided.map(|(quotient, remainder)| Some(Self { quotient, remainder, sign })).ok_or_else(overflow)
    }

    fn truncated(self, must_be_exact: bool) -> Option<Int> {
        (!must_be_exact || self.remainder.is_zero()).then_some(self.quotient)
    }

    pub(crate) fn ceiling(self) -> Int {
        self.quotient.like((!self.remainder.is_zero() && !self.sign.is_negative()).into()) + self.quotient
    }

    pub(crate) fn floor(self) -> Int {
        &self.quotient - self.quotient.like((!self.remainder.is_zero() && self.sign.is_negative()).into())
    }
}

/// Whether dividing by `divisor` is defined for every dividend.
pub(crate) fn is_safe(lookup: &dyn Lookup, divisor: Value, is_signed: bool) -> bool {
    lookup
        .constant(divisor)
        .is_some_and(|divisor| divisor.all(|lane: Int| !(lane.is_zero() || (is_signed && lane.is_ones()))))
}

macro_rules! division {
    ($(#[$meta:meta])* $name:ident $(with $flag:ident)?, signed: $is_signed:literal, |$stmt:pat_param, $division:ident| $result:expr) => {
        binary! {
            $(#[$meta])*
            #[statement(cost = 20, speculatable_if = |division, lookup| is_safe(lookup, division.rhs, $is_signed))]
            #[statement(meaning = |$stmt: &Self, a: Option<Int>, b: Option<Int>| {
                Division::new(a, b, $is_signed).map(|division| division.map(|$division| $result))
            })]
            $name $(with $flag)?
        }
    };
}

/// The rules of every division and remainder.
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

macro_rules! quotient_rules {
    ($flag:ident) => {
        folder![
            ..undefined_rules!(),
            #[rule(name = "one")]
            |x, One| x,
            #[rule(name = "same")]
            |x, x| x.number(1),
            #[rule(name = "cancel_mul")]
            |mul @ MulI(x, y), y| if mul.overflow.$flag {
                x
            },
        ]
    };
}

macro_rules! remainder_rules {
    ($remainder:ident, $flag:ident) => {
        folder![
            ..undefined_rules!(),
            #[rule(name = "one")]
            |x, One| x.number(0),
            #[rule(name = "same")]
            |x, x| x.number(0),
            #[rule(name = "twice")]
            |inner @ $remainder(_, y), y| inner,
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
    DivUI with exact, signed: false, |div, division| division.truncated(div.exact)
}

static DIV_UNSIGNED: StaticFolder<DivUI> = quotient_rules!(nuw);

division! {
    /// Signed division, rounding towards zero.
    #[statement(name = "divsi")]
    DivSI with exact, signed: true, |div, division| division.truncated(div.exact)
}

static DIV_SIGNED: StaticFolder<DivSI> = quotient_rules!(nsw);

division! {
    /// Unsigned division, rounding up.
    #[statement(name = "ceildivui")]
    CeilDivUI, signed: false, |_, division| division.ceiling()
}

static CEIL_UNSIGNED: StaticFolder<CeilDivUI> = quotient_rules!(nuw);

division! {
    /// Signed division, rounding towards positive infinity.
    #[statement(name = "ceildivsi")]
    CeilDivSI, signed: true, |_, division| division.ceiling()
}

static CEIL_SIGNED: StaticFolder<CeilDivSI> = quotient_rules!(nsw);

division! {
    /// Signed division, rounding towards negative infinity.
    #[statement(name = "floordivsi")]
    FloorDivSI, signed: true, |_, division| division.floor()
}

static FLOOR_SIGNED: StaticFolder<FloorDivSI> = quotient_rules!(nsw);

division! {
    /// The remainder of [`DivUI`].
    #[statement(name = "remui")]
    RemUI, signed: false, |_, division| division.remainder
}

static REM_UNSIGNED: StaticFolder<RemUI> = remainder_rules!(RemUI, nuw);

division! {
    /// The remainder of [`DivSI`], which has the dividend's sign.
    #[statement(name = "remsi")]
    RemSI, signed: true, |_, division| division.remainder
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
