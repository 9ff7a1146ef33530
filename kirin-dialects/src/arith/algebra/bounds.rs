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
        #[rule(name = "decided_by_range")]
        |x, y| if This::PREDICATE.always(x.range(), y.range()) {
            x
        },
        #[rule(name = "outdone_by_range")]
        |This(x, y), z| if This::PREDICATE.always(z.range(), y.range()) {
            This::new(x, z)
        },
    ]
);

/// Whether `y` has every bit that `x` has.
fn is_within(x: Any, y: Any) -> bool {
    (x.bits().maybe_ones() & y.bits().maybe_zeros()).is_zero()
}

/// Without a bit in common, addition, `or` and `xor` are one.
fn are_disjoint(x: Any, y: Any) -> bool {
    (x.bits().maybe_ones() & y.bits().maybe_ones()).is_zero()
}

fn is_natural(x: Any) -> bool {
    x.range().is_non_negative()
}

static AND: StaticFolder<AndI> = folder![
    #[rule(name = "clears_nothing")]
    |x, y| if is_within(x, y) {
        x
    }
];

static OR: StaticFolder<OrI> = folder![
    #[rule(name = "sets_nothing")]
    |x, y| if is_within(y, x) {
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
    // Flipping a known 0 adds it, and flipping a known 1 subtracts it.
    #[rule(name = "flip_known_bits", exact, explore)]
    |x, Splat(c)| {
        let (set, cleared) = (&c & x.bits().known_zeros(), &c & x.bits().known_ones());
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
    #[rule(name = "clear_known_ones", exact, explore)]
    |x, Splat(c)| if (-&c & x.bits().maybe_zeros()).is_zero() {
        AndI::new(x, x.like(!-c))
    },
];

static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "no_borrow", exact, explore)]
    |x, y| if is_within(y, x) {
        XOrI::new(x, y)
    }
];

static SHR_S: StaticFolder<ShRSI> = folder![
    #[rule(name = "of_non_negative", exact)]
    |x, n| if is_natural(x) {
        ShRUI::new(x, n)
    }
];

static DIV_S: StaticFolder<DivSI> = folder![
    #[rule(name = "of_non_negative")]
    |x, y| if is_natural(x) && is_natural(y) {
        DivUI::new(x, y)
    }
];

static REM_S: StaticFolder<RemSI> = folder![
    #[rule(name = "of_non_negative")]
    |x, y| if is_natural(x) && is_natural(y) {
        RemUI::new(x, y)
    }
];

static REM: StaticFolder<RemUI> = folder![
    #[rule(name = "already_less")]
    |x, y| if Ult.always(x.range(), y.range()) {
        x
    }
];

static EXT_S: StaticFolder<ExtSI> = folder![
    #[rule(name = "nothing_was_cut")]
    |cut @ TruncI(x), build @ Build| {
        let fits = |end: Int| end.resize(cut.width(), true).resize(x.width(), true) == end;
        if x.ty() == build.result_type() && fits(x.range().least(true)) && fits(x.range().most(true)) {
            x
        }
    },
    #[rule(name = "of_non_negative", exact)]
    |x, build @ Build| if is_natural(x) {
        ExtUI::new(x, build.result_type().clone())
    },
];

static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "decided_by_range")]
    |x, y, Op(cmp)| {
        let (p, q, sign) = (x.bits(), y.bits(), cmp.predicate.is_signed());
        let orders = |sign| x.range().orders_to(y.range(), sign);
        let (possible, clash) = (orders(sign), p.known_ones() & q.known_zeros() | p.known_zeros() & q.known_ones());
        cmp.predicate.decided_by(Orders { equal: possible.equal && clash.is_zero() && orders(!sign).equal, ..possible })
    },
    // x < 1 is x == 0. Equalities say more about the value, and more rules know them.
    #[rule(name = "at_the_edge", exact)]
    |x, Splat(c), Op(cmp)| {
        let (sign, holds) = (cmp.predicate.is_signed(), |value: &Int| cmp.predicate.holds(value, &c));
        let (least, most) = (x.range().least(sign), x.range().most(sign));
        if !cmp.predicate.is_equality() && least.is_less(&most, sign) {
            let is_edge = |(edge, step): &(Int, i128)| holds(edge) != holds(&(edge + c.like(*step)));
            let (edge, _) = [(least, 1), (most, -1)].into_iter().find(is_edge)?;
            CmpI::new(if holds(&edge) { Eq } else { Ne }, x, x.like(edge))
        }
    },
    #[rule(name = "other_sign", exact, explore)]
    |x, y, Op(cmp)| if is_natural(x) && is_natural(y) {
        CmpI::new(cmp.predicate.orders().predicate(!cmp.predicate.is_signed())?, x, y)
    },
];
