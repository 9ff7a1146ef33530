//! The functions of `math` outside their domains and at special values.

use kirin_core::FloatFormat;
use kirin_fold::prelude::*;
use kirin_tests::{assert_gives, parse};

const MAGNITUDES: [f64; 16] = [
    0.0,
    5e-324,
    1e-300,
    1e-9,
    0.5,
    1.0,
    1.000_000_1,
    1.5,
    2.0,
    3.0,
    750.0,
    30000.0,
    1e9,
    1e300,
    f64::MAX,
    f64::INFINITY,
];

fn special_values() -> impl Iterator<Item = f64> + Clone {
    MAGNITUDES.into_iter().flat_map(|magnitude| [magnitude, -magnitude]).chain([f64::NAN])
}

fn function(name: &str, arity: usize) -> Ir {
    let operands = ["%a", "%b"][..arity].join(", ");
    parse(&format!("func.func @f(%a: f64, %b: f64) -> f64 {{ %r = math.{name} {operands} : f64 return %r : f64 }}"))
}

/// NaNs, infinities and zeros must agree exactly, and other results to a few units in the last place.
#[track_caller]
fn assert_agrees(ir: &Ir, a: f64, b: f64, expected: f64) {
    let results = Interpreter::new(ir).call("f", [a, b].map(|input| Float::from(input).into())).unwrap();
    let actual = results[0].as_f64().unwrap();
    let slack = if expected.is_finite() && expected != 0.0 { 4 } else { 0 };
    let agrees =
        if expected.is_nan() { actual.is_nan() } else { actual.to_bits().abs_diff(expected.to_bits()) <= slack };
    assert!(agrees, "on {a} and {b} it gives {actual}, and not {expected}\n{ir}");
}

type Unary = fn(f64) -> f64;

#[test]
fn each_function_agrees_with_the_platform() {
    let unary: [(&str, Unary); 24] = [
        ("sqrt", f64::sqrt),
        ("rsqrt", |a| 1.0 / a.sqrt()),
        ("cbrt", f64::cbrt),
        ("exp", f64::exp),
        ("exp2", f64::exp2),
        ("expm1", f64::exp_m1),
        ("log", f64::ln),
        ("log2", f64::log2),
        ("log10", f64::log10),
        ("log1p", f64::ln_1p),
        ("sin", f64::sin),
        ("cos", f64::cos),
        ("tan", f64::tan),
        ("asin", f64::asin),
        ("acos", f64::acos),
        ("atan", f64::atan),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("tanh", f64::tanh),
        ("ceil", f64::ceil),
        ("floor", f64::floor),
        ("round", f64::round),
        ("roundeven", f64::round_ties_even),
        ("trunc", f64::trunc),
    ];
    for (name, platform) in unary {
        let ir = function(name, 1);
        for a in special_values() {
            assert_agrees(&ir, a, 0.0, platform(a));
        }
    }
    for (name, platform) in [("powf", f64::powf as fn(f64, f64) -> f64), ("atan2", f64::atan2)] {
        let ir = function(name, 2);
        for (a, b) in special_values().flat_map(|a| special_values().map(move |b| (a, b))) {
            assert_agrees(&ir, a, b, platform(a, b));
        }
    }
}

/// Rust's own versions of these are not the platform's, so the values are those of Annex F of the C standard.
#[test]
fn the_inverse_hyperbolic_and_error_functions_have_the_values_of_c() {
    let [acosh, asinh, atanh, erf, erfc] = ["acosh", "asinh", "atanh", "erf", "erfc"].map(|name| function(name, 1));
    for a in special_values() {
        if a < 1.0 || a.is_nan() {
            assert_agrees(&acosh, a, 0.0, f64::NAN);
        }
        if a.abs() >= 1.0 || a.is_nan() {
            assert_agrees(&atanh, a, 0.0, if a.abs() == 1.0 { a * f64::INFINITY } else { f64::NAN });
        }
        if a == 0.0 || !a.is_finite() {
            assert_agrees(&asinh, a, 0.0, a);
            assert_agrees(&erf, a, 0.0, a.clamp(-1.0, 1.0));
            assert_agrees(&erfc, a, 0.0, 1.0 - a.clamp(-1.0, 1.0));
        }
    }
    assert_agrees(&acosh, 1.0, 0.0, 0.0);
    assert_agrees(&acosh, f64::INFINITY, 0.0, f64::INFINITY);
}

#[test]
fn powers_and_reciprocal_roots_round_at_each_step() {
    let ir = parse(
        "func.func @f(%x: f32, %n: i32) -> (f32, f32) {
           %power = math.fpowi %x, %n : f32, i32
           %root = math.rsqrt %x : f32
           return %power, %root : f32, f32
         }",
    );
    let float = |value: f32| Datum::from(Float::from_bits(FloatFormat::F32, value.to_bits().into()));
    for tenths in 1..60 {
        let x = tenths as f32 / 10.0;
        let square = x * x;
        let seventh = (x * square) * (square * square);
        let overflowed = if x < 1.0 { f32::INFINITY } else { f32::from(x == 1.0) };
        for (n, power) in [(0, 1.0), (3, x * square), (7, seventh), (-7, 1.0 / seventh), (i32::MIN, overflowed)] {
            let results = Interpreter::new(&ir).call("f", [float(x), Int::new(32, n.into()).into()]).unwrap();
            assert_eq!(results, [float(power), float(1.0 / x.sqrt())], "{x} to the {n}");
        }
    }
}

#[test]
fn a_clamp_takes_its_bounds_in_either_order() {
    for (value, bounds, expected) in [
        ("0.0", "%one, %two", "1.0"),
        ("0.0", "%two, %one", "1.0"),
        ("1.5", "%two, %one", "1.5"),
        ("9.0", "%two, %one", "2.0"),
    ] {
        let text = format!(
            "func.func @f() -> f32 {{
               %one = arith.constant 1.0 : f32
               %two = arith.constant 2.0 : f32
               %x = arith.constant {value} : f32
               %r = math.clampf %x to [{bounds}] : f32
               return %r : f32
             }}"
        );
        assert_gives(&text, "f()", &format!("{expected}00000e+00"));
    }
}
