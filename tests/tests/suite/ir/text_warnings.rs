//! Builtin text that MLIR rejects opens with one located warning, and its valid neighbours with none.

use std::io::Write;
use std::process::Command;

use kirin_core::{Group, Ir};
use kirin_tests::{group, opt, parse_in};

/// Attributes and types: a valid one, an invalid one, and a part of the warning.
const ATTRIBUTES: &[(&str, &str, &str)] = &[
    ("array<i1: true, false>", "array<i1: true, 0>", "`true` or `false`"),
    ("array<f64: 0.5, 0x7FF0000000000000>", "array<f64: 0.5, 2>", "needs a point"),
    ("array<i24: 7>", "array<i12: 7>", "whole bytes"),
    ("array<ui8: -1>", "array<si8: 128>", "out of range"),
    ("array<f8E5M2: 0xFF>", "array<f8E5M2: 0x100>", "more bits"),
    ("dense<(1, 2)> : tensor<3xcomplex<i8>>", "dense<1> : tensor<3xcomplex<i8>>", "expected `(`"),
    ("dense<[[0.5], [1.5]]> : tensor<2x1xtf32>", "dense<[[0.5, 1.5]]> : tensor<2x1xtf32>", "calls for 1"),
    (r#"dense<"0x0102"> : vector<2xf8E4M3>"#, r#"dense<"0x0102"> : vector<3xf8E4M3>"#, "cannot be 3 elements"),
    (r#"dense<["a"]> : tensor<1x!t.s>"#, "dense<[1]> : tensor<1x!t.s>", "expected a string"),
    (r#"dense<"0xFF"> : tensor<3000000xi1>"#, "dense<[true]> : tensor<3000000xi1>", "calls for 3000000"),
    ("dense<[1, 2]> : memref<2xi8>", "dense<[1, 2]> : memref<?xi8>", "known shape"),
    ("dense<[[]]> : tensor<1x0xi8>", "dense<[]> : tensor<0x1xi8>", "several dimensions"),
    ("dense<[1, 2]> : vector<[2]xi8>", "dense<[1, poison]> : vector<2xi8>", "`poison`"),
    ("-0.0 : f32", "poison : f32", "`poison`"),
    ("-1 : i8", "-0 : i8", "minus sign"),
    ("sparse<[[1, 4]], 7> : tensor<2x5xi8>", "sparse<[[2, 4]], 7> : tensor<2x5xi8>", "not within"),
    ("sparse<[0, 1], [7, 8]> : tensor<2xi8>", "sparse<[0, 1], [7, 8]> : tensor<2x2xi8>", "not within"),
    ("sparse<> : tensor<2xi8>", "sparse<[[0]], [7, 8]> : tensor<2xi8>", "calls for 1"),
    ("dense_resource<key> : tensor<?xi8>", "dense_resource<7> : tensor<2xi8>", "a name"),
    ("[distinct[3]<>, distinct[3]<unit>]", "[distinct[3]<>, distinct[3]<i8>]", "already refers"),
    ("distinct[3]<[1]>", "distinct[3]<1, 2>", "expected `>`"),
    ("distinct[3]<array<i8>>", "distinct[-3]<>", "fits `u64`"),
    ("affine_map<(i)[n] -> (n * n * i)>", "affine_map<(i)[n] -> (i * n * i)>", "two factors"),
    ("affine_map<(i)[n] -> (-i mod n)>", "affine_map<(i)[n] -> (n mod (i + 1))>", "divisor"),
    ("affine_map<()[] -> ()>", "affine_map<(i)[i] -> ()>", "declared twice"),
    ("affine_map<(mod) -> (mod mod 2)>", "affine_map<(i) -> (i / 2)>", "expected `,` or `)`"),
    ("affine_set<(i) : (i <= 5, i == 2)>", "affine_set<(i) : (i = 2)>", "`==`"),
    ("strided<[?, -1], offset: ?>", "strided<[1], 4>", "expected `offset`"),
    ("strided<[-9223372036854775807]>", "strided<[-9223372036854775808]>", "-2^63"),
    (r#"loc("f":1:2 to :9)"#, r#"loc("f":1 to 9)"#, "location"),
    (r#"loc("f":1:2 to 3:4)"#, r#"loc("f":1:2 to 3)"#, "location"),
    (r#"loc(fused<#t.a>["f":1])"#, "loc(#t.a)", "not a location"),
    (r#"#t.a<"x >= y" -> z>"#, "#t.a<(x >= y)>", "for a bracket"),
    ("!t.a-b", "!t-u.a", "dialect `t-u`"),
    (r#"tensor<2xi8, "e">"#, "tensor<*xi8, 1>", "unranked"),
    ("tensor<2x!t.a>", "tensor<2xmemref<2xi8>>", "a tensor of"),
    ("vector<2x!llvm.ptr>", "vector<2x!t.ptr>", "a vector of"),
    ("memref<2xmemref<i8>>", "memref<2x!t.a>", "a memref of"),
    ("memref<2xi8, {a}>", "memref<2xi8, unit>", "memory space"),
    ("memref<*xi8, true>", "memref<*xi8, 0.5>", "memory space"),
    ("memref<2xi8, #gpu.address_space<private>>", "memref<2xi8, #t.space>", "memory space"),
    ("memref<2xi8, strided<[3]>, 1>", "memref<2xi8, 1, strided<[3]>>", "not last"),
    ("memref<i8, strided<[]>>", "memref<*xi8, strided<[]>>", "rank"),
];

/// The same for whole files.
const FILES: &[(&str, &str, &str)] = &[
    (
        r#"{-# dialect_resources: {builtin: {k: "0x10000000AB"}} #-}"#,
        r#"{-# dialect_resources: {builtin: {k: "0x06000000AB"}} #-}"#,
        "power of two",
    ),
    (r#"{-# external_resources: {t: {k: "v"}} #-}"#, r#"{-# dialect_resources: {t: {k: "v"}} #-}"#, "no dialect `t`"),
    ("%a1 = ub.poison : i8", "%1a = ub.poison : i8", "starts with a digit"),
    ("func.func @f() { cf.br ^1  ^1: return }", "func.func @f() { cf.br ^1a  ^1a: return }", "starts with a digit"),
    ("{-# external_resources: {t: {k: false}} #-}", "{-# external_resources: {t: {k: 0}} #-}", "a string"),
    ("module {} loc(#l) #l = loc(unknown)", r#"module {} loc("n"(#l)) #l = loc(unknown)"#, "above its definition"),
    ("#l = loc(unknown) module {} loc(#l)", r#"module {} loc(#l) #l = loc("f":1:2:3)"#, "location"),
    (r#""t.op"() ({ module {} }) : () -> ()"#, "func.func @f() { module {} return }", "write `builtin.module`"),
    (
        r#"func.func @f() { "scf.execute_region"() ({ call @f() : () -> () scf.yield }) : () -> () return }"#,
        r#""func.func"() <{sym_name = "f", function_type = () -> ()}> ({ return }) : () -> ()"#,
        "write `func.return`",
    ),
    (
        "%c = arith.constant dense<[7, 7]> : vector<[2]xi8>",
        "%c = arith.constant dense<[7, 8]> : vector<[2]xi8>",
        "lanes differ",
    ),
];

fn holding(attribute: &str) -> String {
    format!("\"t.op\"() {{a = {attribute}}} : () -> ()")
}

#[track_caller]
fn assert_only_invalid_warns(group: &Group, valid: &str, invalid: &str, message: &str) {
    let warnings = parse_in(group, valid).warnings();
    assert!(warnings.is_empty(), "{valid}: {warnings:?}");
    let warnings = parse_in(group, invalid).warnings();
    let [warning] = &warnings[..] else { panic!("{invalid}: {warnings:?}") };
    assert!(warning.location().line_and_column().is_some() && warning.message().contains(message), "{warning}");
}

#[test]
fn attributes_and_types() {
    // Without dialects, maps, layouts and memrefs are kept as text too.
    for group in [group(), Group::new().allow_unknown(true)] {
        for (valid, invalid, message) in ATTRIBUTES {
            assert_only_invalid_warns(&group, &holding(valid), &holding(invalid), message);
        }
    }
}

#[test]
fn whole_files() {
    for (valid, invalid, message) in FILES {
        assert_only_invalid_warns(&group(), valid, invalid, message);
    }
}

#[test]
fn what_is_only_past_our_limits_gets_no_warning() {
    let deep = format!("affine_map<(i) -> ({}i{})>", "(".repeat(300), ")".repeat(300));
    let long =
        format!("affine_map<(i) -> (i{})>", " floordiv 3 + 1 + i mod 7".repeat(5) + &" floordiv 3 * 5".repeat(200));
    for map in [deep, long] {
        assert!(parse_in(&group(), &holding(&map)).warnings().is_empty());
    }
}

#[test]
fn distinct_attributes_are_compared_across_threads() {
    let function =
        |index: usize| format!("func.func private @f{index}() attributes {{t.id = distinct[0]<{}>}}\n", index / 1999);
    let outcome = opt(&[], (0..2000).map(function).collect::<String>());
    assert_eq!(outcome.stderr.matches("warning").count(), 1);
    assert!(outcome.stderr.starts_with("<stdin>:2000:"), "{}", outcome.stderr);
}

fn mlir_accepts(text: &str) -> bool {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let output = Command::new("mlir-opt-22").arg("--allow-unregistered-dialect").arg(file.path()).output();
    output.expect("mlir-opt-22 should be installed").status.success()
}

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn mlir_gives_the_same_verdicts() {
    let attributes = ATTRIBUTES.iter().map(|(valid, invalid, _)| (holding(valid), holding(invalid)));
    for (valid, invalid) in attributes.chain(FILES.iter().map(|&(valid, invalid, _)| (valid.into(), invalid.into()))) {
        assert!(mlir_accepts(&valid), "{valid}");
        assert!(mlir_accepts(&Ir::parse(&group(), &valid).unwrap().to_text()), "what we write for {valid}");
        assert!(!mlir_accepts(&invalid), "{invalid}");
    }
}
