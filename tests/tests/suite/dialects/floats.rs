use kirin_fold::Pass;
use kirin_tests::{assert_gives, optimize};

/// Checks a statement on the constants `%a` and `%b`, folded and run.
#[track_caller]
fn gives(ty: &str, (a, b): (&str, &str), statement: &str, result: &str, expected: &str) {
    let constants = format!("%a = arith.constant {a} : {ty} %b = arith.constant {b} : {ty}");
    let text = format!("func.func @f() -> {result} {{ {constants} %r = arith.{statement} return %r : {result} }}");
    assert_gives(&text, "f()", expected);
    assert_eq!(optimize(&text, &[Pass::Canonicalize]).root().walk().count(), 4, "not folded: {text}");
}

#[test]
fn wide_formats_keep_all_their_bits() {
    gives("f80", ("1.0", "3.0"), "divf %a, %b : f80", "f80", "0x3FFDAAAAAAAAAAAAAAAB");
    gives("f128", ("1.0", "3.0"), "divf %a, %b : f128", "f128", "0x3FFD5555555555555555555555555555");
    gives("f128", ("0x3FFF0000000000000000000000000001", "1.0"), "cmpf ogt, %a, %b : f128", "i1", "true");
    gives("f80", ("0x403EFFFFFFFFFFFFFFFF", "1.0"), "fptoui %a : f80 to i64", "i64", "-1");
    gives("i128", ("-1", "0"), "uitofp %a : i128 to f16", "f16", "0x7C00");
}

#[test]
fn narrow_formats_round_to_even() {
    gives("f16", ("2048.0", "1.0"), "addf %a, %b : f16", "f16", "2.048000e+03");
    gives("bf16", ("256.0", "3.0"), "addf %a, %b : bf16", "bf16", "2.600000e+02");
}

#[test]
fn rounding_modes_are_respected() {
    for (mode, expected) in [
        ("", "-2.048000e+03"),
        ("downward", "-2.050000e+03"),
        ("upward", "-2.048000e+03"),
        ("toward_zero", "-2.048000e+03"),
        ("to_nearest_away", "-2.050000e+03"),
    ] {
        gives("f32", ("-2049.0", "0.0"), &format!("truncf %a {mode} : f32 to f16"), "f16", expected);
    }
}

#[test]
fn what_does_not_fit_is_poison() {
    gives("f32", ("128.0", "0.0"), "fptosi %a : f32 to i8", "i8", "poison");
    gives("f32", ("-0.9", "0.0"), "fptoui %a : f32 to i8", "i8", "0");
    gives("f32", ("0.0", "0.0"), "divf %a, %b fastmath<nnan> : f32", "f32", "poison");
    gives("f32", ("1.0", "0.0"), "divf %a, %b fastmath<ninf> : f32", "f32", "poison");
    gives("f32", ("1.0", "0.0"), "divf %a, %b fastmath<nnan,nsz> : f32", "f32", "0x7F800000");
}
