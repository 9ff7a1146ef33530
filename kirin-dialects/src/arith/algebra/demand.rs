//! Skips a statement that changes only bits which its user ignores.

use kirin_fold::prelude::*;

use crate::arith::{AddI, AndI, ExtSI, MulI, OrI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI};

/// An operand that equals `x`, except perhaps in the bits `changed`.
#[derive(Clone, Copy)]
struct Near<'a> {
    x: Any<'a>,
    changed: u64,
}

type Bits<'a> = Known<'a, KnownBits>;

impl<'a> Near<'a> {
    fn new(x: Any<'a>, changed: u64) -> Option<Self> {
        (x.width() <= 64).then_some(Self { x, changed })
    }

    fn above(x: Any<'a>, same_bits: u32) -> Option<Self> {
        Self::new(x, u64::MAX.unbounded_shl(same_bits))
    }

    /// A carry can reach every bit above the lowest that is added.
    fn carried(x: Any<'a>, added: KnownBits) -> Option<Self> {
        Self::new(x, added.mask() & u64::MAX.unbounded_shl(added.possible_ones().trailing_zeros()))
    }

    /// `x`, if it agrees with the operand in the bits `demanded`.
    fn within(self, demanded: u64) -> Option<Any<'a>> {
        (self.changed & demanded == 0).then_some(self.x)
    }

    /// The same for the bits that stay when the operand is shifted left by `amount`.
    fn below_top(self, amount: u32) -> Option<Any<'a>> {
        self.within(u64::MAX.unbounded_shr((64 - self.x.width()).saturating_add(amount)))
    }
}

matcher! {
    Near<'a> {
        Of(_, (Known(x, a), Known(_, b))): Of<AndI, (Bits<'a>, Bits<'a>)> => Self::new(x, a.possible_ones() & b.possible_zeros()),
        Of(_, (Known(x, a), Known(_, b))): Of<OrI, (Bits<'a>, Bits<'a>)> => Self::new(x, a.possible_zeros() & b.possible_ones()),
        Of(_, (x, Known(_, b))): Of<XOrI, (Any<'a>, Bits<'a>)> => Self::new(x, b.possible_ones()),
        Of(_, (x, Known(_, b))): Of<AddI, (Any<'a>, Bits<'a>)> => Self::carried(x, b),
        Of(_, (x, Known(_, b))): Of<SubI, (Any<'a>, Bits<'a>)> => Self::carried(x, b),
        Of(_, (x, Known(_, b))): Of<MulI, (Any<'a>, Bits<'a>)> => Self::above(x, (b.zeros() & !1 | b.ones() & 1).trailing_ones()),
        Of(_, (x, y)): Of<MulI, (Any<'a>, Any<'a>)> => Self::above(x, 1).filter(|_| x == y),
        Of(_, (Known(_, a), x)): Of<SubI, (Bits<'a>, Any<'a>)> => Self::above(x, (a.zeros() & 1) as u32),
        Both(wide, Of(_, Both(narrow, Of(_, x)))): Both<Any<'a>, Of<ExtSI, Both<Any<'a>, Of<TruncI, Any<'a>>>>> => {
            Self::new(x, u64::MAX.unbounded_shl(narrow.width())).filter(|_| x.ty() == wide.ty())
        },
    }
}

/// An operand whose low bits depend only on the low bits of its own operands, one of which is near another value.
#[derive(Clone, Copy)]
struct Through<'a> {
    near: Near<'a>,
    /// The other operands: for a selection, the condition comes second.
    others: [Any<'a>; 2],
    /// Whether low bits carry into higher ones.
    carries: bool,
    rebuild: fn(Any<'a>, [Any<'a>; 2]) -> Draft,
}

impl<'a> Through<'a> {
    fn new(near: Near<'a>, y: Any<'a>, carries: bool, rebuild: fn(Any<'a>, [Any<'a>; 2]) -> Draft) -> Option<Self> {
        Some(Self { near, others: [y, y], carries, rebuild })
    }

    /// The statement on the nearby value, if that agrees with the operand in the bits `demanded`.
    fn within(self, demanded: u64) -> Option<Draft> {
        let demanded = if self.carries { u64::MAX.unbounded_shr(demanded.leading_zeros()) } else { demanded };
        Some((self.rebuild)(self.near.within(demanded)?, self.others))
    }

    fn below_top(self, amount: u32) -> Option<Draft> {
        self.near.below_top(amount).map(|x| (self.rebuild)(x, self.others))
    }
}

matcher! {
    Through<'a> {
        Of(_, (x, y)): Of<AddI, (Near<'a>, Any<'a>)> => Self::new(x, y, true, |x, [y, _]| AddI::new(x, y).erase()),
        Of(_, (x, y)): Of<SubI, (Near<'a>, Any<'a>)> => Self::new(x, y, true, |x, [y, _]| SubI::new(x, y).erase()),
        Of(_, (y, x)): Of<SubI, (Any<'a>, Near<'a>)> => Self::new(x, y, true, |x, [y, _]| SubI::new(y, x).erase()),
        Of(_, (x, y)): Of<MulI, (Near<'a>, Any<'a>)> => Self::new(x, y, true, |x, [y, _]| MulI::new(x, y).erase()),
        Of(_, (x, y)): Of<AndI, (Near<'a>, Any<'a>)> => Self::new(x, y, false, |x, [y, _]| AndI::new(x, y).erase()),
        Of(_, (x, y)): Of<OrI, (Near<'a>, Any<'a>)> => Self::new(x, y, false, |x, [y, _]| OrI::new(x, y).erase()),
        Of(_, (x, y)): Of<XOrI, (Near<'a>, Any<'a>)> => Self::new(x, y, false, |x, [y, _]| XOrI::new(x, y).erase()),
        Of(_, (c, near, y)): Of<Select, (Any<'a>, Near<'a>, Any<'a>)> => {
            Some(Self { near, others: [y, c], carries: false, rebuild: |x, [y, c]| Select::new(c, x, y).erase() })
        },
        Of(_, (c, y, near)): Of<Select, (Any<'a>, Any<'a>, Near<'a>)> => {
            Some(Self { near, others: [y, c], carries: false, rebuild: |x, [y, c]| Select::new(c, y, x).erase() })
        },
    }
}

pub static AND: StaticFolder<AndI> = folder![
    #[rule(name = "masked_inner_change", explore)]
    |Known(y, bits): Bits, inner: Through| Some(AndI::new(inner.within(bits.possible_ones())?, y)),
    #[rule(name = "masked_change")]
    |near: Near, Known(y, bits): Bits| Some(AndI::new(near.within(bits.possible_ones())?, y)),
];

pub static OR: StaticFolder<OrI> = folder![
    #[rule(name = "covered_inner_change", explore)]
    |Known(y, bits): Bits, inner: Through| Some(OrI::new(inner.within(bits.possible_zeros())?, y)),
    #[rule(name = "covered_change")]
    |near: Near, Known(y, bits): Bits| Some(OrI::new(near.within(bits.possible_zeros())?, y)),
];

pub static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "lost_inner_change", explore)]
    |inner: Through, Both(y, Splat(c)): Both<Any, Splat>| Some(MulI::new(inner.below_top(c.trailing_zeros())?, y)),
    #[rule(name = "lost_change")]
    |near: Near, Splat(c): Splat| Some(MulI::new(near.below_top(c.trailing_zeros())?, near.x.like(c))),
];

pub static LEFT: StaticFolder<ShLI> = folder![
    #[rule(name = "lost_change")]
    |near: Near, Splat(n): Splat| Some(ShLI::new(near.below_top(n.below(64)?)?, near.x.like(n))),
];

macro_rules! right_shift {
    ($shift:ident) => {
        folder![
            #[rule(name = "lost_inner_change", explore)]
            |inner: Through, Both(by, Splat(n)): Both<Any, Splat>| Some($shift::new(
                inner.within(u64::MAX << n.below(64)?)?,
                by
            )),
            #[rule(name = "lost_change")]
            |near: Near, Splat(n): Splat| Some($shift::new(near.within(u64::MAX << n.below(64)?)?, near.x.like(n))),
        ]
    };
}

pub static RIGHT_UNSIGNED: StaticFolder<ShRUI> = right_shift!(ShRUI);
pub static RIGHT_SIGNED: StaticFolder<ShRSI> = right_shift!(ShRSI);

pub static TRUNC: StaticFolder<TruncI> = folder![
    #[rule(name = "lost_change")]
    |near: Near, build: Build| {
        let ty = build.result_type();
        Some(TruncI::new(near.below_top(near.x.width() - ty.element().bit_width()?)?, ty.clone()))
    },
];
