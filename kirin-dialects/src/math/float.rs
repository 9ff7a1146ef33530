//! The functions of floats.

use std::cmp::Ordering;

use kirin_core::{FloatFormat, Rounding};
use kirin_fold::prelude::*;

use crate::arith::{Allowed, FastMath, NegF};

/// The trait of a statement whose meaning rounds the result of this function of `f64`.
/// Compiled code that calls it gets the same bits.
#[derive(Clone, Copy, Debug)]
pub enum Routine {
    /// For one operand.
    Unary(fn(f64) -> f64),
    /// For two.
    Binary(fn(f64, f64) -> f64),
}

/// Computes in `f64`, which has more than twice the precision of any narrower format, so that a root is rounded
/// rightly.
fn in_f64<const N: usize>(
    flags: FastMath,
    inputs: [Float; N],
    function: impl Fn([f64; N]) -> f64,
) -> Result<Allowed, Fault> {
    let format = inputs[0].format();
    if format.width() > FloatFormat::F64.width() {
        return Err(Fault::unsupported(format!("this function is not computed for `{}`", format.name())));
    }
    let wide = function(inputs.map(Float::to_f64));
    // The bits of a NaN that the hardware makes differ between platforms.
    let result = if wide.is_nan() { Float::nan(format) } else { Float::new(format, wide) };
    Ok(flags.allow(&inputs, result))
}

macro_rules! unary {
    ($doc:literal, $name:ident $text:literal, $meaning:expr $(; $meta:meta)? $(=> $more:expr)?) => {
        uniform!($doc, $name $text, FloatLike, "$input (fastmath$fastmath)? : type($result)", (input), $meaning, fastmath $(; $meta)? $(=> $more)?);
    };
}

macro_rules! binary {
    ($doc:literal, $name:ident $text:literal, $meaning:expr $(; $meta:meta)? $(=> $more:expr)?) => {
        uniform!($doc, $name $text, FloatLike, "$lhs, $rhs (fastmath$fastmath)? : type($result)", (lhs, rhs), $meaning, fastmath $(; $meta)? $(=> $more)?);
    };
}

/// Declares the statements that round to a whole number.
macro_rules! roundings {
    ($($doc:literal $name:ident $text:literal $rounding:ident;)*) => {
        $(unary!($doc, $name $text, |this: &Self, a: Float| this.fastmath.allow(&[a], a.round(Rounding::$rounding)));)*
    };
}

/// Declares the statements that are a function of one `f64`.
macro_rules! functions {
    ($($doc:literal $name:ident $text:literal $function:expr;)*) => {
        $(unary!($doc, $name $text, |this: &Self, a: Float| in_f64(this.fastmath, [a], |[a]| $function(a)); statement(cost = 40) => Routine::Unary($function));)*
    };
}

/// Declares the statements that classify a float.
macro_rules! classes {
    ($($doc:literal $name:ident $text:literal $test:expr;)*) => {$(
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(name = $text, pure, elementwise, format = "$input (fastmath$fastmath)? : type($input)")]
        #[statement(meaning = |this: &Self, a: Float| (!this.fastmath.forbids(a)).then(|| $test(a)))]
        pub struct $name {
            /// The float.
            #[operand(T: FloatLike)]
            pub input: Value,
            /// The answer.
            #[result(= T.with_element(Type::I1))]
            pub result: Value,
            /// What it may assume.
            #[attribute(default)]
            pub fastmath: FastMath,
        }
    )*};
}

fn with_sign(magnitude: Float, is_negative: bool) -> Float {
    if magnitude.is_negative() == is_negative { magnitude } else { -magnitude }
}

fn magnitude(a: Float) -> Float {
    if a.is_negative() { -a } else { a }
}

fn is_finite(a: Float) -> bool {
    !a.is_nan() && !a.is_infinite()
}

/// The `libm` crate gives numbers for some large negative arguments.
fn inverse_cosh(a: f64) -> f64 {
    if a < 1.0 { f64::NAN } else { libm::acosh(a) }
}

unary!("One over the square root, which is rounded first.", Rsqrt "rsqrt", |this: &Self, a: Float| {
    in_f64(this.fastmath, [a], |[wide]| 1.0 / Float::new(a.format(), libm::sqrt(wide)).to_f64())
}; statement(cost = 40));
unary!("The magnitude.", AbsF "absf", |this: &Self, a: Float| this.fastmath.allow(&[a], magnitude(a)) => traits::KeepsNans);
binary!("The magnitude of the first with the sign of the second.", CopySign "copysign", |this: &Self, a: Float, b: Float| {
    this.fastmath.allow(&[a, b], with_sign(a, b.is_negative()))
} => traits::KeepsNans);
binary!("The first to the power of the second.", PowF "powf", |this: &Self, a: Float, b: Float| {
    in_f64(this.fastmath, [a, b], |[a, b]| libm::pow(a, b))
}; statement(cost = 60) => Routine::Binary(libm::pow));
binary!("The angle of the point whose y is the first and x the second.", Atan2 "atan2", |this: &Self, a: Float, b: Float| {
    in_f64(this.fastmath, [a, b], |[a, b]| libm::atan2(a, b))
}; statement(cost = 60) => Routine::Binary(libm::atan2));
uniform!(
    "`lhs * rhs + addend`, rounded once.", Fma "fma", FloatLike, "$lhs, $rhs, $addend (fastmath$fastmath)? : type($result)",
    (lhs, rhs, addend), |this: &Self, a: Float, b: Float, c: Float| this.fastmath.allow(&[a, b, c], a.mul_add(b, c)),
    fastmath; statement(cost = 4)
);
uniform!(
    "The nearest value between two bounds, which may stand in either order.", ClampF "clampf", FloatLike,
    "$input to [$least, $most] (fastmath$fastmath)? : type($result)", (input, least, most), Self::meaning, fastmath
);

impl ClampF {
    fn meaning(&self, value: Float, mut least: Float, mut most: Float) -> Allowed {
        let inputs = [value, least, most];
        if let Some(nan) = inputs.into_iter().find(|input| input.is_nan()) {
            return self.fastmath.allow(&inputs, nan);
        }
        if most.compare(least).is_some_and(Ordering::is_lt) {
            std::mem::swap(&mut least, &mut most);
        }
        // Here -0.0 is below 0.0.
        let is_less = |a: Float, b: Float| {
            a.compare(b).is_some_and(|order| order.then(b.is_negative().cmp(&a.is_negative())).is_lt())
        };
        let result = if is_less(value, least) {
            least
        } else if is_less(most, value) {
            most
        } else {
            value
        };
        self.fastmath.allow(&inputs, result)
    }
}

roundings! {
    "Rounds up." Ceil "ceil" Upward;
    "Rounds down." Floor "floor" Downward;
    "Rounds to the nearest whole number, a tie away from zero." Round "round" NearestAway;
    "Rounds to the nearest whole number, a tie to the even one." RoundEven "roundeven" NearestEven;
    "Rounds towards zero." Trunc "trunc" TowardZero;
}

classes! {
    "Whether it is neither infinite nor a NaN." IsFinite "isfinite" is_finite;
    "Whether it is infinite." IsInf "isinf" Float::is_infinite;
    "Whether it is a NaN." IsNaN "isnan" Float::is_nan;
    "Whether it is finite, and neither zero nor subnormal." IsNormal "isnormal" Float::is_normal;
}

functions! {
    "The square root." Sqrt "sqrt" libm::sqrt;
    "The cube root." Cbrt "cbrt" libm::cbrt;
    "e to this power." Exp "exp" libm::exp;
    "2 to this power." Exp2 "exp2" libm::exp2;
    "e to this power, less one." ExpM1 "expm1" libm::expm1;
    "The natural logarithm." Log "log" libm::log;
    "The logarithm to base 2." Log2 "log2" libm::log2;
    "The logarithm to base 10." Log10 "log10" libm::log10;
    "The natural logarithm of one more." Log1p "log1p" libm::log1p;
    "The sine." Sin "sin" libm::sin;
    "The cosine." Cos "cos" libm::cos;
    "The tangent." Tan "tan" libm::tan;
    "The inverse sine." Asin "asin" libm::asin;
    "The inverse cosine." Acos "acos" libm::acos;
    "The inverse tangent." Atan "atan" libm::atan;
    "The hyperbolic sine." Sinh "sinh" libm::sinh;
    "The hyperbolic cosine." Cosh "cosh" libm::cosh;
    "The hyperbolic tangent." Tanh "tanh" libm::tanh;
    "The inverse hyperbolic sine." Asinh "asinh" libm::asinh;
    "The inverse hyperbolic cosine." Acosh "acosh" inverse_cosh;
    "The inverse hyperbolic tangent." Atanh "atanh" libm::atanh;
    "The error function." Erf "erf" libm::erf;
    "One less the error function." Erfc "erfc" libm::erfc;
}

/// The sine and the cosine.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(traits(crate::arith::APPROXIMATE))]
#[statement(name = "sincos", pure, elementwise, cost = 60, format = "$input (fastmath$fastmath)? : type($input)")]
#[statement(meaning = |this: &Self, a: Float| (in_f64(this.fastmath, [a], |[a]| libm::sin(a)), in_f64(this.fastmath, [a], |[a]| libm::cos(a))))]
pub struct SinCos {
    /// The angle.
    #[operand(T: FloatLike)]
    pub input: Value,
    /// Its sine.
    #[result(T)]
    pub sin: Value,
    /// Its cosine.
    #[result(T)]
    pub cos: Value,
    /// What it may assume.
    #[attribute(default)]
    pub fastmath: FastMath,
}

/// A float to the power of a signed integer.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "fpowi", pure, elementwise, cost = 40, meaning = Self::meaning)]
#[statement(traits(crate::arith::APPROXIMATE))]
#[statement(format = "$lhs, $rhs (fastmath$fastmath)? : type($lhs), type($rhs)")]
#[statement(check_type = |this, lookup| crate::support::lanes::check_compatible_shapes(lookup.ty(this.rhs), lookup.ty(this.lhs)))]
pub struct FPowI {
    /// The base.
    #[operand(T: FloatLike)]
    pub lhs: Value,
    /// The exponent.
    #[operand(IntLike)]
    pub rhs: Value,
    /// The power.
    #[result(T)]
    pub result: Value,
    /// What it may assume.
    #[attribute(default)]
    pub fastmath: FastMath,
}

impl FPowI {
    /// Repeated squaring, rounded at each step, as the `__powi` routines that compiled code calls do it.
    fn meaning(&self, base: Float, exponent: Int) -> Allowed {
        // Those routines exist only for `f32` and wider.
        let format = if base.format().width() < FloatFormat::F32.width() { FloatFormat::F32 } else { base.format() };
        let one = Float::new(format, 1.0);
        let mut square = base.convert(format, Rounding::NearestEven);
        let mut power = one;
        let mut rest = if exponent.is_negative() { -&exponent } else { exponent.clone() };
        while !rest.is_zero() {
            if !(&rest & rest.like(1)).is_zero() {
                power = power * square;
            }
            square = square * square;
            rest = rest.shift_right_unsigned(1);
        }
        if exponent.is_negative() {
            power = one / power;
        }
        self.fastmath.allow(&[base], power.convert(base.format(), Rounding::NearestEven))
    }
}

static ABS: StaticFolder<AbsF> = folder![
    ..poison_in_poison_out(),
    // abs(abs(x)) = abs(x), unless `nsz` lets the inner one give -0.0.
    #[rule(name = "twice")]
    |inner @ AbsF(_)| if !inner.fastmath.contains(FastMath::NSZ) {
        inner
    },
    // abs(-x) = abs(x)
    #[rule(name = "negated")]
    |NegF(x), Op(abs)| AbsF::new_with(x, abs.fastmath),
];

pub(super) static RULES: RuleSet = RuleSet::new("math.float", &[&ABS]);
