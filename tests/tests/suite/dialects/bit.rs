use kirin_fold::Pass;
use kirin_tests::{assert_gives, assert_refused, optimize};

/// Checks what `statement` gives on `arguments`, which are `%a` and `%b` of type `i8`, `%n` and `%c`.
#[track_caller]
fn gives(statement: &str, result: &str, arguments: &str, expected: &str) {
    let text = format!(
        "func.func @f(%a: i8, %b: i8, %n: index, %c: i1) -> {result} {{ %r = {statement} return %r : {result} }}"
    );
    assert_gives(&text, &format!("f({arguments})"), expected);
}

#[test]
fn some_operands_decide_beside_poison() {
    gives("bit.and %a, %b : i8", "i8", "0, poison, 0, true", "0");
    gives("bit.and %a, %b : i8", "i8", "1, poison, 0, true", "poison");
    gives("bit.or %a, %b : i8", "i8", "poison, -1, 0, true", "-1");
    gives("bit.xor %a, %b : i8", "i8", "poison, 0, 0, true", "poison");
    gives("bit.select %c, %a, %b : i8", "i8", "7, poison, 0, true", "7");
    gives("bit.select %c, %a, %b : i8", "i8", "7, 8, 0, poison", "poison");
    gives("bit.cmp true %a, %b : i8", "i1", "poison, 1, 0, true", "true");
    gives("bit.cmp ne %a, %b : i8", "i1", "poison, 1, 0, true", "poison");
    gives("bit.freeze %a : i8", "i8", "poison, 1, 0, true", "0");
}

#[test]
fn a_shift_is_poison_only_if_it_takes_a_poison_bit() {
    for (arguments, left, right) in [
        ("1, poison, 0", "1", "1"),
        ("1, poison, 1", "poison", "poison"),
        ("0x12, 0x34, 4", "35", "65"),
        ("poison, 6, 7", "poison", "poison"),
        ("poison, 6, 8", "6", "6"),
        ("poison, 6, 9", "12", "3"),
        ("poison, poison, 16", "0", "0"),
        ("poison, poison, -1", "0", "0"),
        ("0, 0, poison", "poison", "poison"),
    ] {
        gives("bit.shl %a:%b, %n : i8", "i8", &format!("{arguments}, true"), left);
        gives("bit.shr %b:%a, %n : i8", "i8", &format!("{arguments}, true"), right);
    }
    gives("bit.shl %a, %n : i8", "i8", "poison, 0, 8, true", "0");
    gives("bit.shr %a, %n : i8", "i8", "-128, 0, 7, true", "1");
}

#[test]
fn counts() {
    gives("bit.count %a : i8", "index", "-3, 0, 0, true", "7");
    gives("bit.clz %a : i8", "index", "0, 0, 0, true", "8");
    gives("bit.ctz %a : i8", "index", "0, 0, 0, true", "8");
}

#[test]
fn floats_and_signed_types_are_patterns() {
    let text = "func.func @f(%x: f32) -> (f32, ui32) {
      %sign = bit.constant -0.0 : f32
      %negated = bit.xor %x, %sign : f32
      %signed = bit.cast %negated : f32 to si32
      %bits = bit.cast %signed : si32 to ui32
      return %negated, %bits : f32, ui32
    }";
    assert_gives(text, "f(1.0)", "(-1.000000e+00, 3212836864)");
    assert!(optimize(text, &[Pass::Canonicalize]).to_string().contains("f32 to ui32"));
    assert_refused("%a = bit.constant 1 : i8 %b = bit.cast %a : i8 to f32", "the same width");
}
