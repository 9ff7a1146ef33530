//! What follows from known bits and ranges.

use super::*;

pub static RULES: RuleSet = RuleSet::new(
    "arith.bounds",
    &[&BITS, &RANGE, &RANGED, &AND, &OR, &XOR, &ADD, &SUB, &SHR_S, &DIV_S, &REM_S, &REM, &EXT_S, &CMP],
);

static BITS: RuleSet = for_each!(
    [AndI, OrI, MulI, ShLI],
    folder![
        #[rule(name = "known_result")]
        |_, _, build @ Build| build.fact::<KnownBits>(build.result()).value()
    ]
);

static RANGE: RuleSet = for_each!(
    [ShRUI, ShRSI, DivUI, DivSI],
    folder![
        #[rule(name = "known_result")]
        |_, _, build @ Build| build.fact::<IntRange>(build.result()).value()
    ]
);

static RANGED: RuleSet = for_each!(
    [MinSI, MaxSI, MinUI, MaxUI],
    folder![
        // min(x, y) = x, if x <= y throughout their ranges; and likewise for max.
        #[rule(name = "decided_by_range")]
        |x, y| if This::PREDICATE.always(x.range(), y.range()) {
            x
        },
        // min(min(x, y), z) = min(x, z), if z <= y throughout their ranges; and likewise for max.
        #[rule(name = "outdone_by_range")]
        |This(x, y), z| if This::PREDICATE.always(z.range(), y.range()) {
            This::new(x, z)
        },
    ]
);

/// Whether `y` has every bit that `x` has.
fn is_bit_subset(x: Any, y: Any) -> bool {
    (x.bits().maybe_ones() & y.bits().maybe_zeros()).is_zero()
}

/// Whether `x` and `y` have no bit in common. Then `x + y`, `x | y` and `x ^ y` are equal.
fn are_disjoint(x: Any, y: Any) -> bool {
    (x.bits().maybe_ones() & y.bits().maybe_ones()).is_zero()
}

fn is_non_negative(x: Any) -> bool {
    x.range().is_non_negative()
}

static AND: StaticFolder<AndI> = folder![
    // x & y = x, if y has every bit of x.
    #[rule(name = "clears_nothing")]
    |x, y| if is_bit_subset(x, y) {
        x
    }
];

static OR: StaticFolder<OrI> = folder![
    // x | y = x, if x has every bit of y.
    #[rule(name = "sets_nothing")]
    |x, y| if is_bit_subset(y, x) {
        x
    },
    #[rule(name = "disjoint_sum", exact, explore)]
    |x, y| if are_disjoint(x, y) {
        AddI::new(x, y)
    },
    #[rule(name = "disjoint_xor", exact, explore)]
    |x, y| if are_disjoint(x, y) {
        XOrI::new(x, y)
    },
];

static XOR: StaticFolder<XOrI> = folder![
    #[rule(name = "disjoint_or", exact, explore)]
    |x, y| if are_disjoint(x, y) {
        OrI::new(x, y)
    },
    // x ^ c = x + (set - cleared), if each bit of c is known in x: flipping a 0 adds it, and flipping a 1 subtracts it.
    #[rule(name = "flip_known_bits", exact, explore)]
    |x, Splat(c)| {
        let set = &c & x.bits().known_zeros();
        let cleared = &c & x.bits().known_ones();
        if &set | &cleared == c {
            AddI::new(x, x.like(set - cleared))
        }
    },
];

static ADD: StaticFolder<AddI> = folder![
    #[rule(name = "disjoint_or", exact, explore)]
    |x, y| if are_disjoint(x, y) {
        OrI::new(x, y)
    },
    // Adding the sign bit flips it.
    #[rule(name = "sign_bit", exact, explore)]
    |x, bit @ Splat(c)| if c.is_min_signed() {
        XOrI::new(x, bit)
    },
    // x - k = x & ~k, if x has every bit of k. Here k is -c.
    #[rule(name = "clear_known_ones", exact, explore)]
    |x, Splat(c)| if (-&c & x.bits().maybe_zeros()).is_zero() {
        AndI::new(x, x.like(!-c))
    },
];

static SUB: StaticFolder<SubI> = folder![
    // x - y = x ^ y, if x has every bit of y.
    #[rule(name = "no_borrow", exact, explore)]
    |x, y| if is_bit_subset(y, x) {
        XOrI::new(x, y)
    }
];

static SHR_S: StaticFolder<ShRSI> = folder![
    #[rule(name = "of_non_negative", exact)]
    |x, n| if is_non_negative(x) {
        ShRUI::new(x, n)
    }
];

static DIV_S: StaticFolder<DivSI> = folder![
    #[rule(name = "of_non_negative")]
    |x, y| if is_non_negative(x) && is_non_negative(y) {
        DivUI::new(x, y)
    }
];

static REM_S: StaticFolder<RemSI> = folder![
    #[rule(name = "of_non_negative")]
    |x, y| if is_non_negative(x) && is_non_negative(y) {
        RemUI::new(x, y)
    }
];

static REM: StaticFolder<RemUI> = folder![
    // x %u y = x, if x <u y.
    #[rule(name = "already_less")]
    |x, y| if Ult.always(x.range(), y.range()) {
        x
    }
];

static EXT_S: StaticFolder<ExtSI> = folder![
    // sext(trunc(x)) = x, if the narrow type holds every signed value of x.
    #[rule(name = "nothing_was_cut")]
    |cut @ TruncI(x), build @ Build| {
        let fits = |end: Int| end.resize(cut.width(), SIGNED).resize(x.width(), SIGNED) == end;
        if x.ty() == build.result_type() && fits(x.range().least(SIGNED)) && fits(x.range().most(SIGNED)) {
            x
        }
    },
    #[rule(name = "of_non_negative", exact)]
    |x, build @ Build| if is_non_negative(x) {
        ExtUI::new(x, build.result_type().clone())
    },
];

/// The end of a range at which `holds` differs from what it is at the next number inwards.
fn singled_out_end(least: Int, most: Int, holds: impl Fn(&Int) -> bool) -> Option<Int> {
    let differs_from_neighbour = |end: &Int, step| holds(end) != holds(&(end + end.like(step)));
    if differs_from_neighbour(&least, 1) {
        Some(least)
    } else if differs_from_neighbour(&most, -1) {
        Some(most)
    } else {
        None
    }
}

static CMP: StaticFolder<CmpI> = folder![
    // A comparison is constant if it gives the same for each order that the operands can be in.
    #[rule(name = "decided_by_range")]
    |x, y, Op(cmp)| {
        let x_bits = x.bits();
        let y_bits = y.bits();
        let differing = (x_bits.known_ones() & y_bits.known_zeros()) | (x_bits.known_zeros() & y_bits.known_ones());
        let orders = |is_signed| x.range().orders_to(y.range(), is_signed);
        let possible = orders(cmp.predicate.is_signed());
        // Equality does not depend on the sign, so the bits and the other reading of the ranges can rule it out too.
        let equal = possible.equal && differing.is_zero() && orders(!cmp.predicate.is_signed()).equal;
        cmp.predicate.decided_by(Orders { equal, ..possible })
    },
    // A comparison that singles out one end of the range of x is an equality: x <u 1 is x == 0. Equalities say more
    // about the value, and more rules know them.
    #[rule(name = "at_the_edge", exact)]
    |x, Splat(c), Op(cmp)| {
        let is_signed = cmp.predicate.is_signed();
        let least = x.range().least(is_signed);
        let most = x.range().most(is_signed);
        if !cmp.predicate.is_equality() && least.is_less(&most, is_signed) {
            let holds = |value: &Int| cmp.predicate.holds(value, &c);
            let edge = singled_out_end(least, most, holds)?;
            CmpI::new(if holds(&edge) { Eq } else { Ne }, x, x.like(edge))
        }
    },
    // x <s y is x <u y, and the reverse, if neither is negative.
    #[rule(name = "other_sign", exact, explore)]
    |x, y, Op(cmp)| if is_non_negative(x) && is_non_negative(y) {
        CmpI::new(cmp.predicate.orders().predicate(!cmp.predicate.is_signed())?, x, y)
    },
];
