//! Kumi's kernels give what its Ruby gives.

use kirin_core::interp::Interpreter;
use kirin_core::{Group, Source};
use kirin_loop::{Data, Loop};

/// `calls` are kernels, each with its operands; `a` and `b` are the input, and `r0` and so on the earlier results.
fn run(calls: &[(&str, &str)], a: &str, b: &str) -> String {
    let line = |(index, (name, operands))| format!("%r{index} = kernel_call ({operands}) [fn=:\"{name}\"]\n");
    let body: String = calls.iter().copied().enumerate().map(line).collect();
    let text = format!("function f:\n%a = load_input [key=:a]\n%b = load_input [key=:b]\n{body}");
    let input = Data::from_json(&Source::new("input", format!("{{\"a\": {a}, \"b\": {b}}}"))).unwrap();
    let results = kirin_loop::read(&Group::new().with::<Loop>(), &Source::new("f", text))
        .and_then(|ir| kirin_loop::run(&mut Interpreter::new(&ir), &input));
    results.map_or_else(|error| error.message().into(), |all| all.field("f").unwrap().to_json().unwrap())
}

#[test]
fn strings_give_their_leading_number() {
    for (text, integer, float) in [
        ("12abc", "12", "12.0"),
        ("abc", "0", "0.0"),
        ("", "0", "0.0"),
        ("0x1f", "0", "0.0"),
        (" -1_0.5e1x", "-10", "-105.0"),
        ("1__2", "1", "1.0"),
        (".5", "0", "0.5"),
        ("1.e3", "1", "1.0"),
        ("Infinity", "0", "0.0"),
        ("-", "0", "0.0"),
    ] {
        let given = |kernel| run(&[(kernel, ":a")], &format!("{text:?}"), "0");
        assert_eq!([given("core.to_integer"), given("core.to_float")], [integer, float], "{text}");
    }
}

#[test]
fn decimals_are_exact() {
    for (kernel, a, b, expected) in [
        ("core.add", "\"0.1\"", "0.2", "0.3"),
        ("core.mul", "19.99", "5", "99.95"),
        ("core.sub", "\"1.10\"", "0.1", "1.0"),
        ("core.div", "1", "8", "0.125"),
        ("core.mod", "\"-1.1\"", "0.3", "0.1"),
        ("core.pow", "1.1", "2", "1.21"),
        ("core.eq", "\"1.10\"", "1.1", "true"),
        ("core.concat", "\"1.10\"", "null", "\"0.11e1\""),
    ] {
        assert_eq!(run(&[("core.to_decimal", ":a"), (kernel, ":r0, :b")], a, b), expected, "{kernel}");
    }
    assert!(run(&[("core.to_decimal", ":a")], "\"1x\"", "0").contains("expected a decimal number"));
    assert!(run(&[("core.to_decimal", ":a")], "\"1e999999999\"", "0").contains("digits"));
}

#[test]
fn each_name_is_its_own_kernel() {
    assert_eq!(run(&[("core.mul:string_repeat", ":a, :b")], "\"ab\"", "3"), "\"ababab\"");
    assert_eq!(run(&[("core.select", ":a, :b, :a")], "true", "3"), "3");
    assert_eq!(run(&[("agg.max", ":a")], "[null, 6, null, 2]", "0"), "6");
    assert_eq!(run(&[("core.max", ":a, :b")], "1", "1.0"), "1.0");
    assert_eq!(run(&[("core.add:other", ":a, :b")], "1", "2"), "there is no kernel `core.add:other`");
}

#[test]
fn json_integers_are_exact_up_to_128_bits() {
    let read = |text: &str| Data::from_json(&Source::new("input", text));
    for integer in [1 << 64, -(1 << 63) - 1, i128::from(u64::MAX), i128::MAX, i128::MIN] {
        assert_eq!(read(&integer.to_string()).unwrap(), integer.into());
    }
    assert_eq!(run(&[("core.add", ":a, :b")], "18446744073709551617", "1"), "18446744073709551618");

    // Digits in strings, floats and the values of repeated keys must not be mistaken for the long integer.
    let mixed = r#"{"a": 1, "1\"2": ["3\\", 1e20, -0, -0.0], "a": [100000000000000000000.0, 100000000000000000001]}"#;
    assert_eq!(
        read(mixed).unwrap().to_json().unwrap().replace("e+", "e"),
        r#"{"a":[1e20,100000000000000000001],"1\"2":["3\\",1e20,0,-0.0]}"#
    );

    for digits in ["170141183460469231731687303715884105728".to_owned(), format!("-{}", "9".repeat(400))] {
        let error = read(&format!("[1,\n {digits}]")).unwrap_err().to_string();
        assert!(error.starts_with("input:2:2: error: this integer does not fit 128 bits"), "{error}");
    }
}
