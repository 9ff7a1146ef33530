//! Conversions between integer types.

use std::cmp::Ordering;

use kirin_core::meaning::ResultType;
use kirin_fold::prelude::*;

use super::{MulI, MulSIExtended, MulUIExtended, Overflow, ShRSI, ShRUI};
use crate::support::lanes::{narrows, widens};

#[inline]
fn resize_unsigned(value: Int, ResultType(ty): ResultType) -> Option<Int> {
    Some(value.resize(ty.int_width()?, UNSIGNED))
}

#[inline]
fn resize_signed(value: Int, ResultType(ty): ResultType) -> Option<Int> {
    Some(value.resize(ty.int_width()?, SIGNED))
}

/// `x` as a value of type `ty`: itself, truncated, or widened by `extend`.
fn resized<S>(x: Any<'_>, ty: &Type, extend: fn(Value, Type) -> Draft<S>) -> Operand {
    match x.ty().element().bit_width().cmp(&ty.element().bit_width()) {
        Ordering::Less => extend(x.value(), ty.clone()).into(),
        Ordering::Equal => x.into(),
        Ordering::Greater => TruncI::new(x, ty.clone()).into(),
    }
}

cast! {
    /// Widens an integer with zeros.
    #[statement(name = "extui", format = "$input : type($input) to type($result)", meaning = resize_unsigned)]
    ExtUI: FixedIntLike => FixedIntLike, "a wider type", widens
}

static EXT_UNSIGNED: StaticFolder<ExtUI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "twice", exact)]
    |ExtUI(x), build @ Build| ExtUI::new(x, build.result_type().clone()),
    // zext(trunc nuw(x)) is x, resized: the flag says that only zeros were cut off.
    #[rule(name = "undo_trunc")]
    |trunc @ TruncI(x), build @ Build| if trunc.overflow.nuw {
        resized(x, build.result_type(), ExtUI::new)
    },
];

cast! {
    /// Widens an integer with copies of its sign.
    #[statement(name = "extsi", format = "$input : type($input) to type($result)", meaning = resize_signed)]
    ExtSI: FixedIntLike => FixedIntLike, "a wider type", widens
}

static EXT_SIGNED: StaticFolder<ExtSI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "twice", exact)]
    |ExtSI(x), build @ Build| ExtSI::new(x, build.result_type().clone()),
    // sext(zext(x)) = zext(x), whose sign is clear.
    #[rule(name = "of_unsigned", exact)]
    |ExtUI(x), build @ Build| ExtUI::new(x, build.result_type().clone()),
    // sext(trunc nsw(x)) is x, resized: the flag says that only copies of the sign were cut off.
    #[rule(name = "undo_trunc")]
    |trunc @ TruncI(x), build @ Build| if trunc.overflow.nsw {
        resized(x, build.result_type(), ExtSI::new)
    },
];

cast! {
    /// Cuts the top bits off an integer.
    #[statement(name = "trunci", meaning = Self::meaning)]
    #[statement(format = "$input (overflow$overflow)? : type($input) to type($result)")]
    TruncI: FixedIntLike => FixedIntLike, "a narrower type", narrows, {
        /// Which changes of value make the result poison.
        #[attribute(name = "overflowFlags", default, adds_poison)]
        pub overflow: Overflow,
    }
}

impl TruncI {
    #[inline]
    fn meaning(&self, value: Int, ty: ResultType) -> Option<Int> {
        let truncated = resize_unsigned(value.clone(), ty)?;
        let changes_value = |is_signed| truncated.resize(value.width(), is_signed) != value;
        let is_poison = (self.overflow.nsw && changes_value(SIGNED)) || (self.overflow.nuw && changes_value(UNSIGNED));
        (!is_poison).then_some(truncated)
    }
}

/// Whether the product of `x` and `y`, widened and shifted right by `amount`, leaves the high half in the result.
fn is_high_half(x: Any<'_>, y: Any<'_>, amount: &Int, build: Build<'_>) -> bool {
    x.ty() == y.ty()
        && x.ty() == build.result_type()
        && amount.width() >= 2 * x.width()
        && *amount == amount.like(x.width().into())
}

static TRUNC: StaticFolder<TruncI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "twice", exact)]
    |inner @ TruncI(x), Op(trunc), build @ Build| {
        let flags = inner.overflow & trunc.overflow;
        TruncI::new_with(x, build.result_type().clone(), flags)
    },
    // trunc(ext(x)) is x, resized in one step.
    #[rule(name = "of_unsigned", exact)]
    |ExtUI(x), build @ Build| resized(x, build.result_type(), ExtUI::new),
    #[rule(name = "of_signed", exact)]
    |ExtSI(x), build @ Build| resized(x, build.result_type(), ExtSI::new),
    // trunc(x >>s n) = trunc(x >>u n), if at least n bits are cut off.
    #[rule(name = "sign_is_cut_off")]
    |Sole(ShRSI(x, n @ Const)), build @ Build| {
        let cut = x.width() - build.result_type().element().bit_width()?;
        if n.all(|n: Int| n.is_below(cut + 1)) {
            TruncI::new(ShRUI::new(x, n), build.result_type().clone())
        }
    },
    // trunc((ext(x) * ext(y)) >>u width) is the high half of x * y, if the product has at least twice the width.
    #[rule(name = "signed_high_half")]
    |ShRUI(MulI(ExtSI(x), ExtSI(y)), Splat(n)), build @ Build| if is_high_half(x, y, &n, build) {
        Some(build.stmt(MulSIExtended::new(x, y))?.high)
    },
    #[rule(name = "unsigned_high_half")]
    |ShRUI(MulI(ExtUI(x), ExtUI(y)), Splat(n)), build @ Build| if is_high_half(x, y, &n, build) {
        Some(build.stmt(MulUIExtended::new(x, y))?.high)
    },
];

/// Accepts what [`IntLike`] does, and memrefs, on which an index cast is only passed through.
struct IndexCastable;

impl TypeConstraint for IndexCastable {
    fn expected() -> String {
        "a signless integer or index, or a vector, tensor or memref of them".into()
    }

    fn accepts(ty: &Type) -> bool {
        IntLike::accepts(ty) || ty.is_memref()
    }
}

/// Whether just one of the two lane types is `index`. Any memref may be cast to any other.
fn crosses_index(from: &Type, to: &Type) -> bool {
    if from.is_memref() || to.is_memref() {
        from.is_memref() && to.is_memref()
    } else {
        from.is_index() != to.is_index()
    }
}

/// Declares a cast to or from `index` that widens as `$extend` does, with its rules.
macro_rules! index_cast {
    ($(#[$meta:meta])* $name:ident, $folder:ident, $extend:ident) => {
        cast! {
            $(#[$meta])*
            #[statement(format = "$input : type($input) to type($result)")]
            $name: IndexCastable => IndexCastable, "or from `index`", crosses_index
        }

        static $folder: StaticFolder<$name> = folder![
            ..poison_in_poison_out(),
            // A cast there and back is x, unless the type between is narrower, and loses the top bits.
            #[rule(name = "round_trip", exact)]
            |between @ $name(x), build @ Build| {
                if IntLike::accepts(x.ty()) && x.ty() == build.result_type() && between.width() >= x.width() { x }
            },
            // cast(ext(x)) = cast(x), if the two widen in the same way.
            #[rule(name = "of_extension", exact)]
            |$extend(x), build @ Build| $name::new(x, build.result_type().clone()),
        ];
    };
}

index_cast! {
    /// Converts to or from `index`, widening with copies of the sign.
    #[statement(name = "index_cast", meaning = resize_signed)]
    IndexCast, INDEX_SIGNED, ExtSI
}

index_cast! {
    /// Converts to or from `index`, widening with zeros.
    #[statement(name = "index_castui", meaning = resize_unsigned)]
    IndexCastUI, INDEX_UNSIGNED, ExtUI
}

pub(super) static RULES: RuleSet =
    RuleSet::new("arith.cast", &[&EXT_UNSIGNED, &EXT_SIGNED, &TRUNC, &INDEX_SIGNED, &INDEX_UNSIGNED]);
