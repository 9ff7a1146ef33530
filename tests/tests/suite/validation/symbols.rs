//! What lies outside the body of a function: resources, aliases, attributes and visibility.

use super::{assert_edit, verdicts};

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
