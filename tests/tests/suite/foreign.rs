//! What is not understood is not disturbed.

use kirin_fold::Pass;
use kirin_tests::{count, optimize, optimize_in};

#[test]
fn a_function_stays_while_any_text_names_it() {
    let functions = |aliases: &str, attr: &str| {
        let text = format!(
            "{aliases} func.func private @g() {{ return }}
             func.func @f() {{ call @g() : () -> ()  \"t.op\"() {{a = {attr}}} : () -> ()  return }}"
        );
        count(&optimize(&text, &[Pass::Inline]), "func.func")
    };
    for attr in [
        "#t.a<@g> : i8",
        "!t.t<[@\"g\"]>",
        "tensor<i8, @g>",
        "memref<i8, #t.s<@m::@g>>",
        "loc(fused<@g>[])",
        "() -> !t<@g>",
    ] {
        assert_eq!(functions("", attr), 2, "{attr}");
    }
    assert_eq!(functions("#inner = @g  #outer = #t.b<#inner>", "#t.a<#outer>"), 2);
    for attr in ["#t.a<@other>", "#t.a<\"mail@g\">", "!t.t // @g\n"] {
        assert_eq!(functions("", attr), 1, "{attr}");
    }
}

#[test]
fn an_unknown_statement_is_inlined_only_at_its_own_depth() {
    let text = r#"func.func @g() { "t.op"() : () -> ()  return }
        func.func @f(%c: i1) { call @g() : () -> ()  scf.if %c { func.call @g() : () -> () }  return }"#;
    let ir = optimize(text, &[Pass::Inline]);
    assert_eq!([count(&ir, "t.op"), count(&ir, "func.call")], [2, 1]);
}

#[test]
fn loops_inside_an_unknown_statement_stay() {
    let text = r#"func.func @f() { %zero = arith.constant 0 : index  %one = arith.constant 1 : index
        "t.nest"() ({ scf.for %i = %zero to %one step %one { scf.for %j = %zero to %zero step %one {} }
                      "t.end"() : () -> () }) : () -> ()
        return }"#;
    assert_eq!(count(&optimize(text, &[Pass::LoopInvariantCodeMotion, Pass::Saturate]), "scf.for"), 2);
}

#[test]
fn an_unknown_property_stops_every_rule() {
    let text = r#"func.func @f() -> (i8, i8) { %one = arith.constant 1 : i8  %yes = arith.constant true
        %a = "arith.addi"(%one, %one) <{saturating}> : (i8, i8) -> i8
        %b = "arith.addi"(%one, %one) <{saturating}> : (i8, i8) -> i8
        "scf.if"(%yes) <{uniform}> ({ scf.yield }, {}) : (i1) -> ()
        return %a, %b : i8, i8 }"#;
    let printed = optimize_in(&kirin_dialects::all(), text, &[Pass::Saturate]).to_string();
    assert_eq!([printed.matches("<{saturating}>").count(), printed.matches("<{uniform}>").count()], [2, 1]);
}

#[test]
fn it_also_stops_the_rewrites_of_neighbours_and_conversions() {
    let text = r#"func.func private @g()
        func.func @f(%c: i1, %d: i1) {
          "scf.if"(%c) <{uniform}> ({ func.call @g() : () -> ()  scf.yield }, {}) : (i1) -> ()
          scf.if %c { func.call @g() : () -> () }
          cf.cond_br %d, ^hop, ^work
          ^hop: "cf.br"()[^end] <{far}> : () -> ()
          ^work: call @g() : () -> ()  cf.br ^end
          ^end: return
        }"#;
    let printed = optimize(text, &[Pass::Saturate]).to_string();
    assert!(printed.contains("<{uniform}>") && printed.contains("<{far}>"), "{printed}");
    let lowered = kirin_tests::opt(&["--convert-scf-to-cf"], text).stdout;
    assert!(lowered.contains("<{uniform}>") && !lowered.contains("scf.if %"), "{lowered}");
}
