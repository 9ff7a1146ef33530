//! Conversions to, from and between floats.

use std::cmp::Ordering;

use kirin_core::meaning::ResultType;
use kirin_core::{Rounding, Signedness};
use kirin_fold::prelude::*;

use super::fastmath::Allowed;
use super::float::Ieee;
use super::{ExtSI, ExtUI, FastMath};
use crate::support::lanes::{self, keeps_width, narrows, widens};

fn convert(value: Float, ty: &Type, rounding: Rounding) -> Float {
    value.convert(ty.float_format().unwrap_or(value.format()), rounding)
}

cast! {
    /// Widens a float, which is exact.
    #[statement(name = "extf", format = "$input (fastmath$fastmath)? : type($input) to type($result)")]
    #[statement(meaning = |ext: &Self, a: Float, ty: ResultType| ext.fastmath.allow(&[a], convert(a, &ty.0, Rounding::NearestEven)))]
    #[statement(traits(super::APPROXIMATE))]
    ExtF: FloatLike => FloatLike, "a wider type", widens, {
        /// What it may assume.
        #[attribute(default)]
        pub fastmath: FastMath,
    }
}

static EXT: StaticFolder<ExtF> = folder![
    ..poison_in_poison_out(),
    // extf(extf(x)) = extf(x)
    #[rule(name = "twice")]
    |ExtF(x @ Typed::<Ieee>), Op(ext), build @ Build| ExtF::new_with(x, build.result_type().clone(), ext.fastmath),
];

/// How [`TruncF`] rounds.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(repr = i32)]
#[non_exhaustive]
pub enum RoundingMode {
    /// To the nearest, a tie to the even one.
    ToNearestEven,
    /// Towards negative infinity.
    Downward,
    /// Towards positive infinity.
    Upward,
    /// Towards zero.
    TowardZero,
    /// To the nearest, a tie away from zero.
    ToNearestAway,
}

impl From<RoundingMode> for Rounding {
    fn from(mode: RoundingMode) -> Self {
        match mode {
            RoundingMode::ToNearestEven => Self::NearestEven,
            RoundingMode::Downward => Self::Downward,
            RoundingMode::Upward => Self::Upward,
            RoundingMode::TowardZero => Self::TowardZero,
            RoundingMode::ToNearestAway => Self::NearestAway,
        }
    }
}

cast! {
    /// Rounds a float to a narrower type.
    #[statement(name = "truncf", meaning = Self::meaning)]
    #[statement(format = "$input ($rounding)? (fastmath$fastmath)? : type($input) to type($result)")]
    #[statement(traits(super::APPROXIMATE))]
    TruncF: FloatLike => FloatLike, "a narrower type", narrows, {
        /// The direction; without one, to the nearest.
        #[attribute(name = "roundingmode")]
        pub rounding: Option<RoundingMode>,
        /// What it may assume.
        #[attribute(default)]
        pub fastmath: FastMath,
    }
}

impl TruncF {
    fn meaning(&self, value: Float, ResultType(ty): ResultType) -> Allowed {
        let result = convert(value, &ty, self.rounding.map(Rounding::from).unwrap_or_default());
        self.fastmath.allow(&[value], result)
    }
}

static TRUNC: StaticFolder<TruncF> = folder![
    ..poison_in_poison_out(),
    // truncf(extf(x)) is extf(x), x or truncf(x), by the widths, since the extension is exact.
    #[rule(name = "of_extension")]
    |ExtF(x @ Typed::<Ieee>), Op(trunc), build @ Build| -> Option<Operand> {
        let ty = build.result_type().clone();
        let width = ty.element().float_format()?.width();
        match x.width().cmp(&width) {
            Ordering::Less => Some(ExtF::new(x, ty).into()),
            // Two formats may have one width, as `f16` and `bf16` do.
            Ordering::Equal => (*x.ty() == ty).then(|| x.into()),
            Ordering::Greater => Some(TruncF::new_with(x, ty, trunc.rounding, trunc.fastmath).into()),
        }
    },
];

macro_rules! plain_cast {
    ($(#[$meta:meta])* $name:ident: $from:ident => $to:ident) => {
        cast! {
            $(#[$meta])*
            #[statement(cost = 3, format = "$input : type($input) to type($result)")]
            $name: $from => $to, "any such type", |_, _| true
        }
    };
}

plain_cast! {
    /// The float nearest to a signed integer.
    #[statement(name = "sitofp", meaning = |a: Int, ty: ResultType| Some(Float::from_int(ty.0.float_format()?, &a, SIGNED)))]
    SIToFP: FixedIntLike => FloatLike
}

static FROM_SIGNED: StaticFolder<SIToFP> = folder![
    ..poison_in_poison_out(),
    // An extension keeps the number: sitofp(extsi(x)) = sitofp(x), and sitofp(extui(x)) = uitofp(x).
    #[rule(name = "of_signed", exact)]
    |ExtSI(x), build @ Build| SIToFP::new(x, build.result_type().clone()),
    #[rule(name = "of_unsigned", exact)]
    |ExtUI(x), build @ Build| UIToFP::new(x, build.result_type().clone()),
];

plain_cast! {
    /// The float nearest to an unsigned integer.
    #[statement(name = "uitofp", meaning = |a: Int, ty: ResultType| Some(Float::from_int(ty.0.float_format()?, &a, UNSIGNED)))]
    UIToFP: FixedIntLike => FloatLike
}

static FROM_UNSIGNED: StaticFolder<UIToFP> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "of_unsigned", exact)]
    |ExtUI(x), build @ Build| UIToFP::new(x, build.result_type().clone()),
];

plain_cast! {
    /// A float rounded towards zero, as a signed integer; poison if that does not fit.
    #[statement(name = "fptosi", meaning = |a: Float, ty: ResultType| a.to_int(ty.0.int_width()?, SIGNED))]
    FPToSI: FloatLike => FixedIntLike
}

plain_cast! {
    /// A float rounded towards zero, as an unsigned integer; poison if that does not fit.
    #[statement(name = "fptoui", meaning = |a: Float, ty: ResultType| a.to_int(ty.0.int_width()?, UNSIGNED))]
    FPToUI: FloatLike => FixedIntLike
}

/// Accepts signless integers and floats, and memrefs, on which a bitcast is only passed through.
struct Bitcastable;

impl TypeConstraint for Bitcastable {
    fn expected() -> String {
        "a signless integer or a float, or a vector, tensor or memref of them".into()
    }

    fn accepts(ty: &Type) -> bool {
        let is_signless = ty.element().signedness().is_none_or(|signedness| signedness == Signedness::Signless);
        (BitsLike::accepts(ty) && is_signless) || ty.is_memref()
    }
}

cast! {
    /// The same bits as another type.
    #[statement(name = "bitcast", format = "$input : type($input) to type($result)", traits(traits::KeepsNans))]
    #[statement(meaning = |lanes::Bits(bits): lanes::Bits, ResultType(ty): ResultType| lanes::lane(&ty, bits))]
    Bitcast: Bitcastable => Bitcastable, "a type of the same width", keeps_width
}

static BITCAST: StaticFolder<Bitcast> = folder![
    #[rule(name = "same_type", exact)]
    |x, build @ Build| if x.ty() == build.result_type() {
        x
    },
    #[rule(name = "twice", exact)]
    |Bitcast(x), build @ Build| Bitcast::new(x, build.result_type().clone()),
];

macro_rules! scaling {
    ($(#[$meta:meta])* $name:ident, $expected:literal, $relation:ident { $($fields:tt)* }) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, check_type = |cast, lookup| lanes::check_cast(lookup.ty(cast.input), lookup.ty(cast.result), $expected, $relation))]
        $(#[$meta])*
        pub struct $name {
            /// The value to convert.
            #[operand(FloatLike)]
            pub input: Value,
            /// The scale of each lane.
            #[operand(FloatLike)]
            pub scale: Value,
            /// What it becomes.
            #[result(FloatLike)]
            pub result: Value,
            $($fields)*
            /// What it may assume.
            #[attribute(default)]
            pub fastmath: FastMath,
        }
    };
}

scaling! {
    /// Widens a float of a microscaling format, and applies its scale. It is never folded or run.
    #[statement(name = "scaling_extf")]
    #[statement(format = "$input, $scale (fastmath$fastmath)? : type($input), type($scale) to type($result)")]
    ScalingExtF, "a wider type", widens {}
}

scaling! {
    /// Divides by a scale, and rounds to a microscaling format. It is never folded or run.
    #[statement(name = "scaling_truncf")]
    #[statement(format = "$input, $scale ($rounding)? (fastmath$fastmath)? : type($input), type($scale) to type($result)")]
    ScalingTruncF, "a narrower type", narrows {
        /// The direction; without one, to the nearest.
        #[attribute(name = "roundingmode")]
        pub rounding: Option<RoundingMode>,
    }
}

pub(super) static RULES: RuleSet =
    RuleSet::new("arith.float_cast", &[&EXT, &TRUNC, &FROM_SIGNED, &FROM_UNSIGNED, &BITCAST]);
