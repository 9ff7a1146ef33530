//! Whether one version of a function refines another.

use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;
use kirin_fold::{CustomPass, Scope};
use kirin_prove::{Judgement, Validator};
use kirin_tests::random::{Effects, Generator, seeds};
use kirin_tests::{group, opt, parse, parse_in};

fn judge(before: &str, after: &str) -> Judgement {
    let module = |body| {
        parse(&format!(
            "func.func private @helper(%x: i32) -> i32 {{ %r = arith.addi %x, %x : i32  return %r : i32 }}
             func.func @f(%x: i32, %y: i32, %c: i1) -> i32 {{ %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
             {body}  return %r : i32 }}"
        ))
    };
    Validator::new().run(&module(before), &module(after)).pop().unwrap().judgement
}

#[track_caller]
fn assert_refuted(before: &str, after: &str, text: &str) {
    let judgement = judge(before, after);
    assert!(matches!(&judgement, Judgement::Refuted(found) if found.contains(text)), "{judgement:?}");
}

#[test]
fn poison_may_go_but_not_come() {
    let (plain, flagged) = ("%r = arith.addi %x, %y : i32", "%r = arith.addi %y, %x overflow<nsw> : i32");
    assert_eq!(judge(flagged, plain), Judgement::Proved);
    assert_refuted(plain, flagged, "after: (poison)");
}

#[test]
fn the_one_wrong_argument_is_found() {
    let rare =
        "%k = arith.constant 123456789 : i32  %e = arith.cmpi eq, %x, %k : i32  %r = arith.select %e, %zero, %x : i32";
    assert_refuted("%r = arith.addi %x, %zero : i32", rare, "on (123456789, ");
}

#[test]
fn branches_choices_and_calls() {
    let structured = "%r = scf.if %c -> i32 { %d = func.call @helper(%x) : (i32) -> i32  scf.yield %d : i32 } else { scf.yield %y : i32 }";
    let branches = "cf.cond_br %c, ^then, ^end(%y : i32)  ^then: %d = arith.shli %x, %one : i32  cf.br ^end(%d : i32)  ^end(%r: i32):";
    let selected = "%d = arith.shli %x, %one : i32  %r = arith.select %c, %d, %y : i32";
    assert_eq!([judge(structured, branches), judge(branches, selected)], [Judgement::Proved, Judgement::Proved]);
    assert_refuted(selected, structured, "after: undefined behaviour");
}

#[test]
fn events_keep_their_order_and_operands() {
    let [a, b] = ["a", "b"].map(|name| format!(r#"%{name} = "io.{name}"(%x) : (i32) -> i32 "#));
    let (sum, divide) = ("%r = arith.addi %a, %b : i32", "%r = arith.divui %x, %y : i32");
    assert_eq!(judge(&format!("{a}{b}{sum}"), &format!("{a}{b}%r = arith.addi %b, %a : i32")), Judgement::Proved);
    assert_refuted(&format!("{a}{b}{sum}"), &format!("{b}{a}{sum}"), "after: io.b");
    assert_refuted(&format!("{a}{b}{sum}"), &format!("{a}{}{sum}", b.replace("%x", "%y")), "io.b");
    assert_refuted(&format!("{a}{divide}"), &format!("{divide} {a}"), "after: undefined");
    assert_refuted(&format!(r#"cf.assert %c, "no"  {divide}"#), divide, "no");
}

#[test]
fn loops_are_unrolled_to_a_bound() {
    let counted = |upper| {
        format!(
            "%r = scf.for %i = %zero to {upper} step %one iter_args(%s = %y) -> i32 : i32 {{ %n = arith.addi %s, %one : i32  scf.yield %n : i32 }}"
        )
    };
    assert_eq!(
        judge(&counted("%x"), "%n = arith.maxsi %x, %zero : i32  %r = arith.addi %y, %n : i32"),
        Judgement::ProvedUpTo { trips: 4 }
    );
    let nine = "%k = arith.constant 9 : i32 ";
    assert_eq!(
        judge(&format!("{nine}{}", counted("%k")), &format!("{nine}%r = arith.addi %y, %k : i32")),
        Judgement::Proved
    );
    assert_refuted(&counted("%x"), "%r = arith.addi %y, %x : i32", "before: (");
}

#[test]
fn floats_are_sampled() {
    let through = |float| format!("%f = arith.sitofp %x : i32 to {float}  %r = arith.fptosi %f : {float} to i32");
    assert!(matches!(
        judge(&through("f64"), "%r = arith.addi %x, %zero : i32"),
        Judgement::NotProved { samples: 1.., .. }
    ));
    assert_refuted(&through("f32"), "%r = arith.addi %x, %zero : i32", "before: (");
}

#[test]
fn validate_names_the_pass() {
    let tool = kirin_opt::Tool::new(group()).with_pass(CustomPass::new("drop-sums", "", Scope::Function, |ir, _| {
        let (stmt, sum) = ir.root().walk().find_map(|stmt| Some((stmt.id(), stmt.cast::<AddI>()?))).unwrap();
        ir.replace(stmt, &[sum.lhs])
    }));
    let (input, mut log) = ("func.func @f(%x: i8) -> i8 { %r = arith.addi %x, %x : i8  return %r : i8 }", Vec::new());
    assert_eq!(tool.run(["--validate", "--cse", "--drop-sums"], &mut input.as_bytes(), &mut Vec::new(), &mut log), 1);
    let log = String::from_utf8(log).unwrap();
    assert!(
        log.contains("`cse`, @f: proved") && log.contains("error: after the pass `drop-sums`, @f: refuted"),
        "{log}"
    );
}

#[test]
fn our_passes_are_never_refuted() {
    let group = group().with::<Effects>();
    for seed in seeds().take(40) {
        let before = Ir::parse(&group, &Generator::new(seed).function(10)).unwrap();
        let mut after = before.clone();
        Optimizer::new(&group).run(Pass::Saturate, &mut after).unwrap();
        for refinement in Validator::new().with_budget(100_000).run(&before, &after) {
            assert!(!matches!(refinement.judgement, Judgement::Refuted(_)), "seed {seed}: {refinement}");
        }
    }
}

#[test]
fn an_event_is_told_by_the_names_of_its_attributes_too() {
    let write = |attributes| format!(r#""io.write"(%x) {attributes} : (i32) -> ()  %r = arith.addi %x, %y : i32"#);
    assert_refuted(&write("{a = 1}"), &write("{b = 1}"), "io.write");
    assert_refuted(&write("<{a = 1}>"), &write("<{b = 1}>"), "io.write");
}

#[test]
fn the_functions_of_a_module_that_is_gone_are_missed() {
    let [before, after] =
        ["@m", ""].map(|name| parse(&format!("module {{ module {name} {{ func.func @f() {{ return }} }} }}")));
    assert_eq!(Validator::new().run(&before, &after)[0].judgement, Judgement::Refuted("it is gone".into()));
}

/// What is said of each symbol, a line for each.
fn verdicts(before: &str, after: &str) -> String {
    verdicts_in(&group(), before, after)
}

fn verdicts_in(group: &Group, before: &str, after: &str) -> String {
    let refinements = Validator::new().with_budget(1_000_000).run(&parse_in(group, before), &parse_in(group, after));
    refinements.iter().map(|refinement| format!("{refinement}\n")).collect()
}

/// Checks what is said when `from` becomes `to` in `text`.
#[track_caller]
fn assert_edit(text: &str, from: &str, to: &str, expected: &str) {
    assert!(text.contains(from), "`{from}` is not in the text");
    let said = verdicts(text, &text.replace(from, to));
    assert!(said.contains(expected), "expected `{expected}` in\n{said}");
}

#[track_caller]
fn assert_says(before: &str, after: &str, expected: &str) {
    let said = verdicts(before, after);
    assert!(said.contains(expected), "expected `{expected}` in\n{said}");
}

#[test]
fn equal_text_is_no_proof_if_a_resource_or_an_alias_differs() {
    let text = r#"#inner = 3 : i32
      #outer = #x.wrap<#inner>
      !word = i16
      func.func @table() -> tensor<1xi8> { %t = arith.constant dense_resource<first> : tensor<1xi8>  return %t : tensor<1xi8> }
      func.func @event() { "x.use"() {data = dense_resource<second> : tensor<1xi8>} : () -> ()  return }
      func.func @attribute() { "x.use"() {a = #x.wrap<#outer>} : () -> ()  return }
      func.func @caller() { call @attribute() : () -> ()  return }
      func.func @type(%b: !x.box<!word>) { return }
      {-# dialect_resources: { builtin: { first: "0x0100000007", second: "0x0100000008" } } #-}"#;
    assert_eq!(verdicts(text, text).matches(": proved\n").count(), 5);
    assert_edit(text, "07", "09", "@table: not proved");
    assert_edit(text, "07", "09", "@event: proved");
    assert_edit(text, "08", "09", "@event: not proved (it names `second`");
    assert_edit(text, "3 : i32", "4 : i32", "@attribute: not proved (it names `#outer`");
    assert_edit(text, "3 : i32", "4 : i32", "@caller: not proved");
    assert_edit(text, "i16", "i32", "@type: not proved (it names `!word`");
}

#[test]
fn a_private_function_that_escapes_is_judged_as_a_public_one() {
    let leaf = "func.func private @leaf(%x: i8) -> i8 { %r = arith.addi %x, %x : i8  return %r : i8 }";
    let users = [
        "func.func @user() -> ((i8) -> i8) { %f = constant @leaf : (i8) -> i8  return %f : (i8) -> i8 }",
        r#"func.func @user() { %f = constant @leaf : (i8) -> i8  "x.keep"(%f) : ((i8) -> i8) -> ()  return }"#,
        r#"func.func @user() { "x.spawn"() {entry = [@leaf]} : () -> ()  return }"#,
        r#"func.func @user() { %h = "x.open"() : () -> !x.handle<@leaf>  return }"#,
    ];
    for user in users {
        let text = format!("{leaf} {user}");
        assert_edit(&text, "addi", "muli", "@leaf: refuted");
        assert_edit(&text, "addi", "muli", "@user: not proved (it names `@leaf`");
        assert_edit(
            &text,
            "%r = arith.addi %x, %x",
            "%k = arith.constant 2 : i8  %r = arith.muli %x, %k",
            "@user: proved",
        );
    }
    let called = format!(
        "{leaf} func.func @user() -> i8 {{ %k = arith.constant 2 : i8  %r = call @leaf(%k) : (i8) -> i8  return %r : i8 }}"
    );
    assert_edit(&called, "addi", "muli", "see its callers); it held on 0 sampled arguments\n@user: proved");
}

#[test]
fn what_stands_around_a_body_is_compared() {
    let text = r#"module attributes {x.layout = 64} {
      memref.global @cell : memref<i8> = dense<1>
      func.func private @send(i8 {x.extend = "sign"})
      func.func @f(%x: i8 {x.range = 3}) { call @send(%x) {x.fast} : (i8) -> ()  return }
      func.func @g() { return }
    }"#;
    assert_edit(text, "func.func @g", "func.func private @g", "@g: refuted: it has become private");
    assert_edit(text, "func.func @g", "func.func nested @g", "@g: not proved (its attributes");
    assert_edit(text, "range = 3", "range = 2", "@f: not proved (its attributes");
    assert_edit(text, "sign", "zero", "@f: not proved (it names `@send`");
    assert_edit(text, "x.fast", "x.slow", "@f: refuted");
    assert_edit(text, "64", "32", "@g: not proved (its module's attributes");
    assert_edit(text, "dense<1>", "dense<2>", "@cell: not proved");
    assert_edit(text, "@cell", "@other", "@cell: refuted: it is gone");
}

#[test]
fn an_event_has_its_types_and_a_known_statement_its_properties() {
    let text = r#"func.func @f(%x: i8) -> i8 {
      %z = arith.constant 0 : index
      %unused = "x.get"(%z) : (index) -> i16
      "func.return"(%x) : (i8) -> ()
    }"#;
    assert_edit(text, "index", "i64", "event 0 has the type (index) -> i16 before, and (i64) -> i16 after");
    assert_edit(text, "i16", "i32", "@f: refuted");
    assert_edit(text, "(%x)", "(%x) <{negated}>", "@f: not proved (`func.return` has a property");
}

#[dialect(name = "console", statements(Write, WriteFloat, Read))]
struct Console;

#[derive(Statement)]
#[statement(format = "$port, $value", meaning = |_: Int| ())]
struct Write {
    #[attribute]
    port: i64,
    #[operand(= Type::int(8))]
    value: Value,
}

#[derive(Statement)]
#[statement(name = "write_float", format = "$value : type($value)", meaning = |_: Float| ())]
struct WriteFloat {
    #[operand]
    value: Value,
}

#[derive(Statement)]
#[statement(format = "attr-dict", meaning = || Int::new(8, 0))]
struct Read {
    #[result(= Type::int(8))]
    value: Value,
}

#[test]
fn a_meaning_does_not_hide_an_effect() {
    let function = |body| format!("func.func @f(%x: i8) {{ %half = arith.constant 0.5 : f32  {body}\n return }}");
    let said = |before, after| verdicts_in(&group().with::<Console>(), &function(before), &function(after));
    assert!(said("console.write 1, %x", "console.write 2, %x").contains("refuted"));
    assert!(said("console.write_float %half : f32", "").contains("not proved"));
    assert!(said("%skipped = console.read", "").contains("not proved"));
}

#[test]
fn a_free_choice_is_any_value_or_else_there_is_no_proof() {
    let constant = "func.func @f() -> i1 { %no = arith.constant false  return %no : i1 }";
    let frozen = "func.func @f() -> i1 {
      %p = ub.poison : f64  %any = bit.freeze %p : f64
      %bits = arith.bitcast %any : f64 to i64  %square = arith.muli %bits, %bits : i64  %k = arith.constant 1522756 : i64
      %r = arith.cmpi eq, %square, %k : i64  return %r : i1
    }";
    assert_says(constant, frozen, "not proved (it has values of type `f64`");

    let lanes = |body| format!("func.func @f() -> vector<2xi1> {{ {body}  return %r : vector<2xi1> }}");
    let alike = lanes(
        "%p = ub.poison : i1  %c = bit.freeze %p : i1  %a = arith.constant dense<true> : vector<2xi1>
         %b = arith.constant dense<false> : vector<2xi1>  %r = arith.select %c, %a, %b : vector<2xi1>",
    );
    assert_says(&alike, &lanes("%p = ub.poison : vector<2xi1>  %r = bit.freeze %p : vector<2xi1>"), "not proved");
}

/// Counts up to `%n`, which `prelude` defines.
fn counting(prelude: &str) -> String {
    format!(
        "func.func @f(%x: i32) -> i32 {{
          %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32  {prelude}
          %r = scf.for %i = %zero to %n step %one iter_args(%s = %zero) -> i32 : i32 {{
            %t = arith.addi %s, %one : i32  scf.yield %t : i32
          }}
          return %r : i32
        }}"
    )
}

#[test]
fn a_bound_that_no_input_fits_proves_nothing() {
    let identity = "func.func @f(%x: i32) -> i32 { return %x : i32 }";
    let long = counting("%k = arith.constant 1000000000 : i32  %n = arith.maxsi %x, %k : i32");
    assert_says(&long, identity, "not proved (on no input does it end within 4 trips)");
    assert_says(&long.replace("1000000000", "50"), identity, "refuted");
}

#[test]
fn a_new_version_that_hangs_is_not_proved() {
    let text = "func.func @f(%c: i1) { cf.cond_br %c, ^wait, ^done  ^wait: cf.br ^done  ^done: return }";
    assert_edit(text, "cf.br ^done", "cf.br ^wait", "not proved (the new version may go on");
    assert_edit(text, "cf.br ^done", "call @f(%c) : (i1) -> ()  cf.br ^done", "not proved (the new version may go on");
}

#[test]
fn events_before_the_bound_are_compared_in_a_loop_that_never_ends() {
    let text = r#"func.func @f(%x: i32, %y: i32) {
      %a = arith.constant 987654 : i32  %b = arith.constant 31337 : i32
      %m = arith.xori %x, %a : i32  %c = arith.cmpi eq, %m, %b : i32
      cf.cond_br %c, ^forever, ^done
    ^forever:
      "x.tick"(%y) : (i32) -> ()
      cf.br ^forever
    ^done:
      return
    }"#;
    assert_edit(text, "(%y)", "(%x)", "refuted");
    assert_edit(
        text,
        r#""x.tick"(%y) : (i32) -> ()"#,
        r#""x.tick"(%y) : (i32) -> ()  ub.unreachable ^dead:"#,
        "refuted",
    );
}

#[test]
fn each_latch_of_a_loop_gets_all_its_trips() {
    let text = "func.func @f(%n: i32, %key: i32) -> i32 {
      %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
      %a = arith.constant 987654 : i32  %b = arith.constant 31337 : i32
      %m = arith.xori %key, %a : i32  %usual = arith.cmpi ne, %m, %b : i32
      cf.br ^head(%zero, %zero : i32, i32)
    ^head(%i: i32, %sum: i32):
      %next = arith.addi %i, %one : i32  %goes_on = arith.cmpi ult, %i, %n : i32
      cf.cond_br %goes_on, ^body, ^done
    ^body:
      cf.cond_br %usual, ^head(%next, %sum : i32, i32), ^rare
    ^rare:
      cf.br ^head(%next, %i : i32, i32)
    ^done:
      return %sum : i32
    }";
    assert_edit(text, "(%next, %i :", "(%next, %zero :", "refuted");
}

#[test]
fn memory_is_sampled_in_every_layout() {
    let types = [
        "memref<3x3xi32>",
        "memref<?x?xf32>",
        "memref<2000x2000xi8>",
        "memref<?x3xindex, strided<[?, 2], offset: ?>>",
        "memref<2x2xvector<2xi8>, strided<[-4, 1], offset: 5>>",
    ];
    for ty in types {
        let text = format!(
            "func.func @f(%m: {ty}, %i: index, %j: index) {{
              %v = memref.load %m[%i, %j] : {ty}
              memref.store %v, %m[%j, %j] : {ty}
              return
            }}"
        );
        assert_edit(&text, "%m[%j, %j]", "%m[%j, %i]", "at the end, cell ");
        assert_edit(&text, "return", &format!("memref.store %v, %m[%j, %j] : {ty}  return"), "not proved");
        assert!(!verdicts(&text, &text.replace("return", "%k = arith.constant 0 : i8  return")).contains(" 0 sampled"));
    }
}

#[test]
fn a_dynamic_buffer_is_made_large_enough_for_a_constant_index() {
    let text = "func.func @f(%m: memref<?xi32>) -> i32 {
      %near = arith.constant 39 : index  %far = arith.constant 100 : index
      %r = memref.load %m[%far] : memref<?xi32>
      return %r : i32
    }";
    assert_edit(text, "%m[%far]", "%m[%near]", "refuted");
}

#[test]
fn a_cast_promises_its_layout() {
    let text = "func.func @f(%m: memref<?xi8, strided<[?]>>) -> index {
      %one = arith.constant 1 : index
      %dense = memref.cast %m : memref<?xi8, strided<[?]>> to memref<?xi8>
      %base, %offset, %size, %stride = memref.extract_strided_metadata %dense : memref<?xi8> -> memref<i8>, index, index, index
      return %stride : index
    }";
    assert_edit(text, "return %stride", "return %one", "not proved");
    assert_edit(text, "return %stride", "return %size", "refuted");
}

#[test]
fn a_reshape_of_dynamic_sizes_is_sampled_where_it_is_defined() {
    let text = "func.func @f(%m: memref<?x?xi16>, %rows: index) -> i16 {
      %zero = arith.constant 0 : index  %one = arith.constant 1 : index
      %row = memref.collapse_shape %m [[0, 1]] : memref<?x?xi16> into memref<?xi16>
      %grid = memref.expand_shape %row [[0, 1]] output_shape [%rows, 3] : memref<?xi16> into memref<?x3xi16>
      %r = memref.load %grid[%one, %zero] : memref<?x3xi16>
      return %r : i16
    }";
    assert_edit(text, "%grid[%one, %zero] : memref<?x3xi16>", "%m[%one, %zero] : memref<?x?xi16>", "refuted");
}

#[test]
fn deep_calls_and_regions_end_in_a_verdict() {
    let endless =
        "func.func @f(%x: i8) -> i8 { %y = arith.addi %x, %x : i8  %r = call @f(%y) : (i8) -> i8  return %r : i8 }";
    assert_edit(endless, "addi", "muli", "not proved (its calls or regions go too deep)");
    let nested = format!(
        "func.func @f(%c: i1) {{ {} func.call @f(%c) : (i1) -> () {} return }}",
        "scf.if %c {".repeat(40),
        "}".repeat(40)
    );
    assert_edit(&nested, "return", "%k = arith.constant 0 : i8  return", "not proved");
}

#[test]
fn arguments_may_overlap() {
    let text = "func.func @f(%a: memref<?xi32>, %b: memref<4xi32>, %x: i32, %y: i32) -> i32 {
      %i = arith.constant 0 : index
      memref.store %x, %a[%i] : memref<?xi32>
      memref.store %y, %b[%i] : memref<4xi32>
      %r = memref.load %a[%i] : memref<?xi32>
      return %r : i32
    }";
    assert_edit(text, "return %r", "return %x", "where argument 1 is in the buffer of argument 0");
    assert_edit(
        &text.replace("%a: memref<?xi32>", "%a: memref<?xi32> {llvm.noalias}"),
        "return %r",
        "return %x",
        "not proved",
    );
}

#[test]
fn globals_are_compared_and_a_public_one_may_hold_anything() {
    let text = "memref.global @g : memref<i8> = dense<3>
    func.func @read() -> i8 { %three = arith.constant 3 : i8  %g = memref.get_global @g : memref<i8>
      %r = memref.load %g[] : memref<i8>  return %r : i8 }";
    assert_edit(text, "return %r", "return %three", "@read: refuted");
    assert_edit(
        &text.replace("global @g : memref<i8> =", "global constant @g : memref<i8> ="),
        "return %r",
        "return %three",
        "not proved",
    );

    let write = "%g = memref.get_global @g : memref<i8>  memref.store %x, %g[] : memref<i8>";
    let text = format!(
        r#"memref.global "private" @g : memref<i8> = dense<3>  func.func @write(%x: i8) {{ {write}  return }}"#
    );
    assert_edit(&text, write, "", "@g holds");
}

#[test]
fn an_event_reads_and_writes_what_has_escaped() {
    let function = |body: &[&str]| {
        let body = body.join("\n");
        format!("func.func @f(%x: i8) -> i8 {{ %m = memref.alloc() : memref<i8>\n{body}\nreturn %r : i8 }}")
    };
    let share = r#""x.share"(%m) : (memref<i8>) -> ()"#;
    let wait = r#""x.wait"() : () -> ()"#;
    let store = "memref.store %x, %m[] : memref<i8>";
    let load = "%r = memref.load %m[] : memref<i8>";
    assert_says(&function(&[share, store, wait, load]), &function(&[share, wait, store, load]), "at event 1, ");
    assert_says(&function(&[share, store, wait, load]), &function(&[share, store, load, wait]), "refuted");
    assert_says(&function(&[store, wait, load]), &function(&[wait, "%r = arith.ori %x, %x : i8"]), "not proved");
}

#[test]
fn a_buffer_that_is_returned_is_compared_by_what_it_holds() {
    let text = "func.func @f(%x: i8, %y: i8, %m: memref<i8>) -> memref<i8> {
      %new = memref.alloc() : memref<i8>
      memref.store %x, %new[] : memref<i8>
      return %new : memref<i8>
    }";
    assert_edit(text, "%new = ", "%other = memref.alloc() : memref<i8>  %new = ", "not proved");
    assert_edit(text, "store %x", "store %y", "result 0 holds");
    assert_edit(text, "return %new", "return %m", "refuted");
    assert_edit(text, "return %new", "memref.dealloc %m : memref<i8>  return %new", "argument 2 is freed");
}

#[test]
fn fastmath_excuses_only_the_values_that_it_touches() {
    let text = "func.func @f(%x: f32, %y: f32, %n: i8) -> (f32, i8) {
      %product = arith.mulf %x, %y fastmath<reassoc> : f32
      %r = arith.divf %product, %y fastmath<reassoc> : f32
      %twice = arith.addi %n, %n : i8
      return %r, %twice : f32, i8
    }";
    assert_edit(text, "return %r", "return %x", "not proved");
    assert_edit(text, "%twice :", "%n :", "refuted");
    assert_edit(&text.replace("fastmath<reassoc>", ""), "return %r", "return %x", "refuted");

    let text = "func.func @f(%x: f32) -> f32 {
      %e = math.exp %x fastmath<fast> : f32  %r = math.log %e fastmath<fast> : f32  return %r : f32
    }";
    assert_edit(text, "return %r", "return %x", "not proved");
}

#[test]
fn python_objects_are_compared_by_content() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("after.py");
    let said = |before: &str, after: &str| {
        std::fs::write(&path, format!("def f(xs, n):\n    {after}\n")).unwrap();
        let flags = ["--from", "py", "--proof-budget=1000000", "--refined-by", path.to_str().unwrap()];
        let outcome = opt(&flags, format!("def f(xs, n):\n    {before}\n"));
        outcome.stdout + &outcome.stderr
    };
    let built = "ys = [n]; ys.append(1); return ys";
    assert!(said(built, "return [n, 1]").contains("@f: not proved"));
    assert!(said(built, "return [1, n]").contains("@f: refuted"));
    assert!(said("xs.append(n); return xs", "xs.append(n); same = [xs]; return same[0]").contains("@f: not proved"));
    assert!(said("xs.append(n)", "xs.append(1)").contains("argument 0 holds"));
    let doubling = |first| format!("ys = [{first}]\n    while True: ys.extend(ys)");
    assert!(said(&doubling("n"), &doubling("xs")).contains("held on 0 sampled"));
    // These are too large to fold, which is no failure of the program.
    assert!(said("return len([n] * 1000)", "return 1000").contains("@f: not proved"));
    assert!(said("return len([n] * 1000)", "return len([n] * 2000)").contains("@f: refuted"));
}

#[test]
fn the_budget_bounds_sampling_and_encoding() {
    let huge = "func.func @f(%a: tensor<4000000000xi64>) -> tensor<4000000000xi64> {
      %r = arith.ori %a, %a : tensor<4000000000xi64>  return %r : tensor<4000000000xi64> }";
    assert_edit(huge, "ori", "andi", "not proved");
    assert_edit(huge, "ori", "xori", "refuted");

    let wide = "func.func @f(%a: i8192, %b: i8192) -> i8192 {
      %q = arith.divui %a, %b : i8192  %r = arith.minui %q, %a : i8192  return %r : i8192 }";
    assert_edit(wide, "return %r", "return %q", "not proved (budget)");

    let ty = "memref<4000x4000xi8>";
    let copy = format!("func.func @f(%a: {ty}, %b: {ty}) {{ memref.copy %a, %b : {ty} to {ty}  return }}");
    assert_edit(&copy, "return", "%k = arith.constant 0 : i8  return", "it held on 0 sampled");

    let event = r#"scf.if %c { %c_next = "x.ask"() : () -> i32 }"#.repeat(2000);
    let events = format!("func.func @f(%c: i1) {{ {event} return }}");
    assert_edit(&events, "return", "%k = arith.constant 0 : i8  return", "not proved (budget)");
}
