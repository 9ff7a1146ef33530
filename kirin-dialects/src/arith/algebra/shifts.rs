//! Shifts, masks, and divisions by constants.

use kirin_fold::prelude::*;

use crate::arith::{
    AndI, DivSI, DivUI, ExtSI, ExtUI, MulI, OrI, Overflow, RemSI, RemUI, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
};

/// An operand that is a value divided by a constant, as unsigned numbers.
#[derive(Clone)]
struct Divided<'a>(Any<'a>, Int);

matcher! {
    Divided<'a> {
        Of(_, (x, Splat(c))): Of<DivUI, (Any<'a>, Splat)> => (!c.is_zero()).then_some(Self(x, c)),
        Of(_, (x, Splat(n))): Of<ShRUI, (Any<'a>, Splat)> => n.below(n.width()).map(|by| Self(x, n.like(1).shift_left(by))),
    }
}

/// `x` divided by `first`, then by `second`.
fn divide_twice(Divided(x, first): Divided<'_>, second: Int) -> Option<Operand> {
    let product = Overflow::NUW.apply(first, Some(second).filter(|second| !second.is_zero())?, |a, b| a * b);
    Some(product.map_or_else(|| x.number(0).into(), |product| DivUI::new(x, x.like(product)).into()))
}

pub static LEFT: StaticFolder<ShLI> = folder![
    #[rule(name = "before_or", exact, explore)]
    |Of(_, (x, c)): Of<OrI, (Any, Const)>, n: Const| OrI::new(ShLI::new(x, n), ShLI::new(c, n)),
    #[rule(name = "before_xor", exact, explore)]
    |Of(_, (x, c)): Of<XOrI, (Any, Const)>, n: Const| XOrI::new(ShLI::new(x, n), ShLI::new(c, n)),
    #[rule(name = "before_mask", exact, explore)]
    |Of(_, (x, c)): Of<AndI, (Any, Const)>, n: Const| AndI::new(ShLI::new(x, n), ShLI::new(c, n)),
    #[rule(name = "after_unsigned_shift", exact, explore)]
    |Of(_, (x, Splat(down))): Of<ShRUI, (Any, Splat)>, Splat(up): Splat| there_and_back(x, &down, &up, ShRUI::new),
    #[rule(name = "after_signed_shift", exact, explore)]
    |Of(_, (x, Splat(down))): Of<ShRSI, (Any, Splat)>, Splat(up): Splat| there_and_back(x, &down, &up, ShRSI::new),
    #[rule(name = "clear_low_bits", exact)]
    |Of(_, (x, Splat(a))): Of<ShRUI, (Any, Splat)>, Splat(b): Splat| clear_low_bits(x, &a, &b),
    #[rule(name = "clear_low_bits_signed", exact)]
    |Of(_, (x, Splat(a))): Of<ShRSI, (Any, Splat)>, Splat(b): Splat| clear_low_bits(x, &a, &b),
];

/// `x` shifted right by `down` and then left by `up`, as one shift and a mask.
fn there_and_back<S>(x: Any<'_>, down: &Int, up: &Int, right: fn(Value, Constant) -> Draft<S>) -> Option<Draft<AndI>> {
    let (mask, down, up) = (up.like(-1), down.below(x.width())?, up.below(x.width())?);
    let distance = x.number(down.abs_diff(up).into());
    let shifted = if up > down { ShLI::new(x, distance).erase() } else { right(x.value(), distance).erase() };
    Some(AndI::new(shifted, x.like(mask.shift_left(up))))
}

fn clear_low_bits(x: Any<'_>, down: &Int, up: &Int) -> Option<Draft<AndI>> {
    Some(AndI::new(x, x.like(up.like(-1).shift_left(up.below(x.width()).filter(|_| down == up)?))))
}

pub static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "as_shift", exact, explore)]
    |x: Any, Splat(c): Splat| Some(ShLI::new(x, x.number(c.exact_log2()?.into()))),
];

pub static RIGHT_UNSIGNED: StaticFolder<ShRUI> = folder![
    #[rule(name = "of_quotient")]
    |x: Divided, Splat(n): Splat| divide_twice(x, n.like(1).shift_left(n.below(n.width())?)),
    #[rule(name = "clear_high_bits", exact)]
    |Of(_, (x, Splat(a))): Of<ShLI, (Any, Splat)>, Splat(b): Splat| {
        Some(AndI::new(x, x.like(b.like(-1).shift_right_unsigned(b.below(x.width()).filter(|_| a == b)?))))
    },
    #[rule(name = "before_or", exact, explore)]
    |Of(_, (x, c)): Of<OrI, (Any, Const)>, n: Const| OrI::new(ShRUI::new(x, n), ShRUI::new(c, n)),
    #[rule(name = "before_xor", exact, explore)]
    |Of(_, (x, c)): Of<XOrI, (Any, Const)>, n: Const| XOrI::new(ShRUI::new(x, n), ShRUI::new(c, n)),
    #[rule(name = "after_left_shift", exact, explore)]
    |Of(_, (x, Splat(up))): Of<ShLI, (Any, Splat)>, Splat(down): Splat| {
        let (mask, up, down) = (up.like(-1), up.below(x.width())?, down.below(x.width())?);
        let distance = x.number(up.abs_diff(down).into());
        let shifted = if up > down { ShLI::new(x, distance).erase() } else { ShRUI::new(x, distance).erase() };
        Some(AndI::new(shifted, x.like(mask.shift_right_unsigned(down))))
    },
    #[rule(name = "before_mask", exact, explore)]
    |Of(_, (x, mask)): Of<AndI, (Any, Const)>, n: Const| AndI::new(ShRUI::new(x, n), ShRUI::new(mask, n)),
];

pub static RIGHT_SIGNED: StaticFolder<ShRSI> = folder![
    #[rule(name = "twice", exact)]
    |Of(_, (x, Splat(a))): Of<ShRSI, (Any, Splat)>, Splat(b): Splat| {
        let total = a.below(x.width())? + b.below(x.width())?;
        Some(ShRSI::new(x, x.number(total.min(x.width() - 1).into())))
    },
];

pub static AND: StaticFolder<AndI> = folder![
    #[rule(name = "sign_is_masked")]
    |Sole(Of(_, (x, Splat(n)))): Sole<Of<ShRSI, (Any, Splat)>>, Splat(mask): Splat| {
        n.below(mask.leading_zeros() + 1).map(|_| AndI::new(ShRUI::new(x, x.like(n)), x.like(mask)))
    },
    #[rule(name = "mask_before_shift", exact, explore)]
    |Of(_, (x, n)): Of<ShLI, (Any, Const)>, mask: Const| ShLI::new(AndI::new(x, ShRUI::new(mask, n)), n),
];

pub static DIV_UNSIGNED: StaticFolder<DivUI> = folder![
    #[rule(name = "of_quotient")]
    |x: Divided, Splat(c): Splat| divide_twice(x, c),
    #[rule(name = "power_of_two", exact)]
    |x: Any, Splat(c): Splat, Op(div): Op<_>| Some(ShRUI::new_with(x, x.number(c.exact_log2()?.into()), div.exact)),
];

pub static DIV_SIGNED: StaticFolder<DivSI> = folder![
    #[rule(name = "of_quotient")]
    |Of(_, (x, Splat(a))): Of<DivSI, (Any, Splat)>, Splat(b): Splat| {
        let product = Overflow::NSW.apply(a, b, |a, b| a * b).filter(|product| !product.is_ones())?;
        Some(DivSI::new(x, x.like(product)))
    },
];

pub static REM_UNSIGNED: StaticFolder<RemUI> = folder![
    #[rule(name = "power_of_two", exact)]
    |x: Any, Splat(c): Splat| c.exact_log2().map(|_| AndI::new(x, x.like(&c - c.like(1)))),
];

pub static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "unsigned_remainder", explore)]
    |x: Any, Of(_, (Def(div), y)): Of<MulI, (Def<DivUI>, Any)>| (div.lhs == x && div.rhs == y)
        .then(|| RemUI::new(x, y)),
    #[rule(name = "signed_remainder", explore)]
    |x: Any, Of(_, (Def(div), y)): Of<MulI, (Def<DivSI>, Any)>| (div.lhs == x && div.rhs == y)
        .then(|| RemSI::new(x, y)),
];

pub static EXT_SIGNED: StaticFolder<ExtSI> = folder![
    #[rule(name = "as_shifts", exact, explore)]
    |Both(narrow, Of(_, x)): Both<Any, Of<TruncI, Any>>, build: Build| {
        let cut = x.number((x.width() - narrow.width()).into());
        (x.ty() == build.result_type() && narrow.width() > 0).then(|| ShRSI::new(ShLI::new(x, cut.clone()), cut))
    },
];

pub static EXT_UNSIGNED: StaticFolder<ExtUI> = folder![
    #[rule(name = "as_mask", exact)]
    |Both(narrow, Of(_, x)): Both<Any, Of<TruncI, Any>>, build: Build| {
        (x.ty() == build.result_type())
            .then(|| AndI::new(x, x.like(Int::ones(narrow.width()).resize_unsigned(x.width()))))
    },
];
