//! Demanded-bits simplification for one user: skips a statement that changes only bits which this user ignores.
//!
//! Unlike the analysis in `demands.rs`, these rules work in an e-graph too, and where other users need those bits. Each
//! assumes that all of its own result is wanted, and builds its statement anew, without flags.

use super::*;
use crate::arith::bit_masks::{changed, needed};

pub static RULES: RuleSet = RuleSet::new("arith.demand", &[&AND, &OR, &MUL, &SHL, &SHR, &TRUNC]);

/// An operand that equals `original`, except perhaps in the bits `changed`.
#[derive(Clone)]
struct Near<'a> {
    original: Any<'a>,
    changed: Int,
}

impl<'a> Near<'a> {
    /// The original, if it agrees with the operand in the bits `needed`.
    fn original_for(self, needed: Int) -> Option<Any<'a>> {
        (self.changed & needed).is_zero().then_some(self.original)
    }
}

matcher! {
    Near<'a> {
        AndI(x, y) => Self { original: x, changed: changed::by_and(x.bits(), y.bits()) },
        OrI(x, y) => Self { original: x, changed: changed::by_or(x.bits(), y.bits()) },
        XOrI(x, y) => Self { original: x, changed: changed::by_xor(y.bits()) },
        AddI(x, y) | SubI(x, y) => Self { original: x, changed: changed::by_add(y.bits()) },
        MulI(x, y) => Self { original: x, changed: changed::by_mul(y.bits(), x.width()) },
        MulI(x, x) => Self { original: x, changed: changed::by_square(x.width()) },
        SubI(y, x) => Self { original: x, changed: changed::by_sub_from(y.bits(), x.width()) },
        wide @ ExtSI(cut @ TruncI(x)) if x.ty() == wide.ty() =>
            Self { original: x, changed: changed::by_round_trip(cut.width(), x.width()) },
    }
}

fn all_bits(like: Any) -> Int {
    Int::ones(like.width())
}

static AND: StaticFolder<AndI> = folder![
    // For instance, (x | 0xf0) & 0x0f = x & 0x0f.
    #[rule(name = "masked_change")]
    |x @ Near, y| AndI::new(x.original_for(needed::by_and(&all_bits(y), y.bits()))?, y),
];

static OR: StaticFolder<OrI> = folder![
    // For instance, (x ^ 1) | 3 = x | 3.
    #[rule(name = "covered_change")]
    |x @ Near, y| OrI::new(x.original_for(needed::by_or(&all_bits(y), y.bits()))?, y),
];

static MUL: StaticFolder<MulI> = folder![
    // For instance, (x + 0x80) * 6 = x * 6 in an i8.
    #[rule(name = "lost_change")]
    |x @ Near, y @ Splat(c)| MulI::new(x.original_for(needed::by_mul(&all_bits(y), c.trailing_zeros()))?, y),
];

static SHL: StaticFolder<ShLI> = folder![
    // For instance, (x & 0x0f) << 4 = x << 4 in an i8.
    #[rule(name = "lost_change")]
    |x @ Near, y @ Splat(n)| ShLI::new(x.original_for(needed::by_shl(&all_bits(y), &n))?, y)
];

static SHR: RuleSet = for_each!(
    [ShRUI, ShRSI],
    folder![
        // For instance, (x | 3) >> 2 = x >> 2. The mask has the sign bit, so it serves both shifts.
        #[rule(name = "lost_change")]
        |x @ Near, y @ Splat(n)| This::new(x.original_for(needed::by_shr(&all_bits(y), &n))?, y),
    ]
);

static TRUNC: StaticFolder<TruncI> = folder![
    // For instance, trunc(x + 0x100) = trunc(x) in an i8.
    #[rule(name = "lost_change")]
    |wide @ x @ Near, build @ Build| {
        let ty = build.result_type();
        let kept = needed::by_resize(&Int::ones(ty.element().bit_width()?), wide.width());
        TruncI::new(x.original_for(kept)?, ty.clone())
    }
];
