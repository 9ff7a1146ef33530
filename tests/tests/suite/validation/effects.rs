//! Events, side effects and free choices.

use kirin_fold::prelude::*;
use kirin_tests::group;

use super::{assert_edit, assert_says, verdicts_in};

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
    assert!(said("console.write_float %half : f32", "").contains("refuted"));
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
    assert_says(constant, frozen, "refuted");

    let lanes = |body| format!("func.func @f() -> vector<2xi1> {{ {body}  return %r : vector<2xi1> }}");
    let alike = lanes(
        "%p = ub.poison : i1  %c = bit.freeze %p : i1  %a = arith.constant dense<true> : vector<2xi1>
         %b = arith.constant dense<false> : vector<2xi1>  %r = arith.select %c, %a, %b : vector<2xi1>",
    );
    assert_says(&alike, &lanes("%p = ub.poison : vector<2xi1>  %r = bit.freeze %p : vector<2xi1>"), "not proved");
}
