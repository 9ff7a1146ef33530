//! Text as people have it. `parse` also checks that printing, reading and printing again changes nothing.

use kirin_fold::Pass;
use kirin_tests::{assert_refused, optimize, parse};

#[track_caller]
fn keeps(text: &str, parts: &[&str]) {
    let printed = optimize(text, &[Pass::Saturate]).to_string();
    parts.iter().for_each(|part| assert!(printed.contains(part), "`{part}` is not in\n{printed}"));
}

#[test]
fn empty_files_marks_and_line_ends() {
    for text in ["", "\u{feff}", "// nothing\r\n", "module {}", "\u{feff}module {\r\n} // end"] {
        assert_eq!(parse(text).to_string(), "module {\n}\n");
    }
}

#[test]
fn locations_survive_rewrites() {
    let text = r#"#here = loc("a.py":3:4)
      func.func @f(%x: i8 loc("x")) -> i8 {
        %one = arith.constant 1 : i8 loc(unknown)
        %y = arith.subi %x, %one : i8 loc(callsite(#here at #later))
        return %y : i8 loc(#here)
      } loc(#later)
      #later = loc(fused["b.py":1:1, "c"])"#;
    keeps(
        text,
        &[r#"%arg0: i8 loc("x")"#, r#"addi %arg0, %0 : i8 loc(callsite("a.py":3:4 at fused["b.py":1:1, "c"]))"#],
    );
}

#[test]
fn aliases_are_written_out_or_kept() {
    let text = r#"!lane = i8  #map = affine_map<(d0) -> (d0 floordiv 2)>  #size = 4 : i32
      func.func private @f(vector<2x!lane>, memref<4xf32, #map>) attributes {t.config = #t.tile<#size>}"#;
    keeps(
        text,
        &["vector<2xi8>", "memref<4xf32, affine_map<(d0) -> (d0 floordiv 2)>>", "#size = 4 : i32", "#t.tile<#size>"],
    );
}

#[test]
fn dense_constants_in_each_form() {
    let function = |literal: &str| {
        format!(
            "func.func @f() -> tensor<2x2xi16> {{ %c = arith.constant {literal} : tensor<2x2xi16> return %c : tensor<2x2xi16> }}"
        )
    };
    keeps(&function(r#"dense<"0x01000200FFFF0001">"#), &["dense<[[1, 2], [-1, 256]]>"]);
    keeps(&function(r#"dense<"0x0700">"#), &["dense<7>"]);
    keeps(&function("sparse<[[0, 1]], [5]>"), &["sparse<[[0, 1]], [5]>"]);
    keeps(
        &(function("dense_resource<blob>") + r#"{-# dialect_resources: {builtin: {blob: "0x02000000"}} #-}"#),
        &["dense_resource<blob>", r#"blob: "0x02000000""#],
    );
    assert_refused(&function("dense<[[1, 2], [3]]>"), "this list has 1 element,");
}

#[test]
fn attributes_on_everything() {
    let text = r#"module @outer attributes {t.target = "x"} { module @"in ner" {
      func.func nested @"a\22b\0A"(%x: i8 {t.align = 4}) -> (i8 {t.signext}) attributes {t.hot} {
        %y = arith.muli %x, %x {note = [unit, {k = array<i32: 1, 2>}, @outer::@"in ner"]} : i8
        return {t.last} %y : i8
      } } }"#;
    keeps(
        text,
        &[
            r#"nested @"a\22b\0A"(%arg0: i8 {t.align = 4 : i64}) -> (i8 {t.signext}) attributes {t.hot}"#,
            r#"@outer::@"in ner""#,
            "return {t.last}",
        ],
    );
}

#[test]
fn unknown_statements_keep_properties_regions_and_successors() {
    let text = r#"func.func @f(%x: !t.handle<"a>b">) {
      %r:2 = "t.region"(%x) <{mode = #t.mode<fast, [1, 2]>}> ({
      ^entry(%v: i8):
        "t.use"(%later) : (i8) -> ()
        %later = arith.addi %v, %v : i8
      }, {}) {extra} : (!t.handle<"a>b">) -> (i8, i8)
      "t.jump"(%r#1)[^next] : (i8) -> ()
    ^next(%unused: i8):
      return
    }"#;
    keeps(
        text,
        &["<{mode = #t.mode<fast, [1, 2]>}>", r#"!t.handle<"a>b">"#, "{extra}", r#""t.jump"(%0#1)[^bb1]"#, ": i8):"],
    );
}

#[test]
fn generic_branches_read_as_custom_ones() {
    let text = r#"func.func @f(%k: i32, %c: i1) {
      "cf.switch"(%k, %k, %c)[^a, ^b, ^c] <{case_operand_segments = array<i32: 0, 1>, case_values = dense<[5, -1]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (i32, i32, i1) -> ()
    ^a(%v: i32): "cf.cond_br"(%c, %c)[^b, ^c] <{branch_weights = array<i32: 9, 1>, operandSegmentSizes = array<i32: 1, 0, 1>}> : (i1, i1) -> ()
    ^b: return
    ^c(%w: i1): return }"#;
    let printed = parse(text).to_string();
    assert!(
        printed.contains("-1: ^bb3(%arg1 : i1)") && printed.contains("cf.cond_br %arg1 weights([9, 1]), ^bb2, ^bb3("),
        "{printed}"
    );
}

#[test]
fn custom_syntax_of_an_unknown_dialect_says_what_to_do() {
    assert_refused("%m = tensor.empty() : tensor<4xf32>", "the dialect `tensor` is unknown");
    assert_refused("%m = tensor.empty() : tensor<4xf32>", "mlir-opt --mlir-print-op-generic");
}

#[test]
fn a_part_of_a_source_can_be_read() {
    use kirin_core::{Ir, Source};

    let (group, source) = (kirin_tests::group(), Source::new("parts", "?? %c = arith.constant true ??"));
    let read = |start: usize, last: usize| Ir::parse_source(&group, &source, start..=last).map(|ir| ir.to_text());
    assert!(read(3, 27).unwrap().contains("arith.constant true"));
    assert!(read(3, usize::MAX).is_err() && Ir::parse_source(&group, &source, 3..).is_err());
}

#[test]
fn a_datum_displays_without_its_type() {
    use kirin_core::{Datum, Float, Int};

    let lanes = Datum::from_lanes(vec![3], vec![Datum::Poison, true.into(), false.into()]);
    let shown = [Int::new(8, 255).into(), Float::from(0.5).into(), lanes].map(|datum| datum.to_string());
    assert_eq!(shown, ["-1", "5.000000e-01", "[poison, true, false]"]);
}

#[test]
fn messages_count_in_the_singular() {
    kirin_tests::assert_refused("%a, %b = arith.constant true", "the statement has 1 result, but the text names 2");
    kirin_tests::assert_refused("func.func @f() { cf.br ^a  ^a(%x: i8): return }", "takes 1 argument, but is given 0");
}

#[test]
fn the_caret_allows_for_wide_characters() {
    let error = kirin_core::Ir::parse(&kirin_tests::group(), "\"t.op\"() {a = \"漢字\"} ?").unwrap_err().to_string();
    assert!(error.ends_with(&format!("\n{}^", " ".repeat(22))), "{error}");
}

#[test]
fn a_long_name_is_clipped_in_a_message() {
    let error = kirin_core::Ir::parse(&kirin_tests::group(), &format!("t.{}", "x".repeat(100_000))).unwrap_err();
    assert!(error.to_string().len() < 1000 && error.to_string().contains("cannot be read"));
}

#[test]
fn other_spellings_of_mlir() {
    keeps("!s = (i8) -> i8  func.func @f(%x: i8) -> i8 { %y = call @f(%x) : !s  return %y : i8 }", &["(i8) -> i8"]);
    let sum = r#"%y = "arith.mulf"(%x, %x) <{fastmath = #arith<fastmath<nnan>>}> : (f32, f32) -> f32"#;
    keeps(&format!("func.func @f(%x: f32) -> f32 {{ {sum} return %y : f32 }}"), &["fastmath<nnan>"]);
    for branch in [
        "cf.cond_br %c weights([]), ^a, ^b",
        r#""cf.cond_br"(%c)[^a, ^b] <{operand_segment_sizes = array<i32: 1, 0, 0>, branch_weights = array<i32>}> : (i1) -> ()"#,
    ] {
        keeps(
            &format!("func.func @f(%c: i1) {{ {branch} ^a: return ^b: cf.br ^b }}"),
            &["cf.cond_br %arg0, ^bb1, ^bb2\n"],
        );
    }
}

#[test]
fn a_switch_that_mlir_could_not_read_is_generic() {
    let wide = "cf.switch %x : i70, [default: ^a, 18446744073709551616: ^b] ^a: return ^b: return";
    let numbered =
        "%p:2 = arith.mului_extended %x, %x : i70  cf.switch %x : i70, [default: ^a(%p#1 : i70)] ^a(%y: i70): return";
    for body in [wide, numbered] {
        assert!(parse(&format!("func.func @f(%x: i70) {{ {body} }}")).to_string().contains("\"cf.switch\""));
    }
}

#[test]
fn what_mlir_rejects_opens_with_a_located_warning() {
    let declared = |ty: &str| format!("func.func private @f({ty})");
    let holding = |attr: &str| format!("\"t.op\"() {{a = {attr}}} : () -> ()");
    for (text, warning) in [
        ("func.func @a() { func.func private @b()  return }".into(), "nothing can call it"),
        ("module attributes {x} {}".into(), "dialect's name"),
        ("module @m attributes {sym_visibility = 3} {}".into(), "visibility"),
        ("func.func private @f() attributes {sym_visibility = \"nested\"}".into(), "header"),
        ("func.func @f(%c: i1) { cf.cond_br %c weights([0, 0]), ^b, ^b ^b: return }".into(), "all zero"),
        ("%c = arith.constant dense<[1.0, 2.0]> : vector<[2]xf32>".into(), "scalable"),
        ("%c = arith.constant #t.y : i8".into(), "not a number"),
        (holding("0x100 : f8E5M2"), "more bits"),
        (holding("affine_set<(i)[n] : (i - m >= 0)>"), "`m` is neither"),
        ("\"scf.fro\"() : () -> ()".into(), "did you mean `scf.for`"),
        ("builtin.unrealized_conversion_cast to".into(), "without results"),
        (declared("memref<2x2xi8, strided<[1]>>"), "rank"),
        (declared("memref<2xi8, affine_map<(i, j) -> (i)>>"), "rank"),
        (declared("tensor<tuple<>>"), "a tensor of"),
        (declared("complex<none>"), "a complex of"),
        ("module {} loc(callsite(\"a\"))".into(), "location"),
        ("{-# resources: {} #-}".into(), "section"),
    ] {
        let warnings = parse(&text).warnings();
        let [only] = &warnings[..] else { panic!("{text}: {warnings:?}") };
        assert!(only.to_string().starts_with("<input>:1:") && only.to_string().contains(warning), "{text}: {only}");
    }
    let fine = "func.func private @f(memref<i8, strided<[]>>, memref<2xi8, affine_map<(i)[s] -> (i mod 2 + s)>>)
        loc(fused<\"x\">[\"a\":1:2 to :9, \"n\"(unknown), callsite(\"a\" at \"b\":3)])
        {-# dialect_resources: { builtin: { blob: \"0x08000000\" } } #-}";
    assert_eq!(parse(fine).warnings().len(), 0);
}

#[test]
fn metadata_may_follow_a_declaration() {
    for declaration in ["func.func private @f() -> i8", "memref.global @g : memref<2xi8>", "%u = ub.poison : i8"] {
        let ir = parse(&format!("{declaration}\n{{-# external_resources: {{ tool: {{ on: true }} }} #-}}"));
        assert!(ir.to_text().ends_with("{ on: true } } #-}\n") && ir.warnings().is_empty(), "{ir}");
    }
}

#[test]
fn a_location_alias_is_found_wherever_it_stands_below() {
    for definitions in [
        r#"#at = loc("right")"#,
        r#"#other = loc("right") #at = #other"#,
        "// #at = loc(\"wrong\")\r#at // why\n=\nloc(\"right\")",
        r##"#text = "#at = loc(unknown)" #at = loc("right")"##,
    ] {
        let ir = parse(&format!("func.func private @f() loc(#at) {definitions}"));
        assert!(ir.to_text().contains(r#"@f() loc("right")"#) && ir.warnings().is_empty(), "{ir}");
    }
    keeps(r#"module {} loc(#at) #scope = 7 : i8 #at = loc(fused<#scope>["a"])"#, &[r#"loc(fused<7 : i8>["a"])"#]);
    assert_refused("module {} loc(#at) #at = loc(unknown) #at = loc(unknown)", "defined twice");
    assert_refused("module attributes {t.a = #one} {} #one = 1", "`#one` is not defined");
}

#[test]
fn a_dialect_is_left_out_only_where_mlir_supplies_it() {
    let ir = parse(
        r#"module @outer {
          module @short {}
          func.func @f() { builtin.module @long { module @short {} }  return }
          "func.func"() <{sym_name = "g", function_type = () -> (), novel}> ({ func.return }) : () -> ()
        }"#,
    );
    let text = ir.to_text();
    assert_eq!(text.matches(" module @short").count(), 2, "{text}");
    assert!(
        text.contains("builtin.module @long") && text.contains(" return") && text.contains("func.return"),
        "{text}"
    );
    assert!(ir.warnings().is_empty());
}
