use kirin_fold::Pass;
use kirin_tests::{count, optimize, run};

const ABS: &str = "func.func private @abs(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %y = arith.subi %zero, %x : i32
  return %y : i32
^keep:
  return %x : i32
}";

#[test]
fn a_callee_of_several_blocks_goes_into_blocks_and_into_regions() {
    let text = format!(
        "{ABS} func.func @f(%c: i1, %x: i32, %y: i32) -> i32 {{
          %a = call @abs(%x) : (i32) -> i32
          %b = scf.if %c -> i32 {{ %v = func.call @abs(%y) : (i32) -> i32 scf.yield %v : i32 }} else {{ scf.yield %y : i32 }}
          %sum = arith.addi %a, %b : i32
          return %sum : i32
        }}"
    );
    let ir = optimize(&text, &[Pass::Inline]);
    assert_eq!([count(&ir, "func.call"), count(&ir, "func.func"), count(&ir, "scf.execute_region")], [0, 1, 1]);
    assert_eq!(run(&ir.to_string(), "f(true, -3, -4)"), "7");
}

#[test]
fn recursive_and_marked_functions_stay() {
    let text = "func.func private @leaf() { return }
      func.func private @kept() attributes {no_inline} { return }
      func.func private @ping() { call @leaf() : () -> () call @pong() : () -> () return }
      func.func private @pong() { call @ping() : () -> () return }
      func.func @f() { call @ping() : () -> () call @kept() : () -> () call @leaf() {no_inline} : () -> () call @f() : () -> () return }";
    let ir = optimize(text, &[Pass::Inline]);
    assert_eq!((count(&ir, "func.call"), count(&ir, "func.func")), (6, 5));
}

#[test]
fn a_function_that_an_attribute_names_is_kept() {
    let text = format!(
        r#"{ABS} func.func @f(%x: i32) {{ %a = call @abs(%x) : (i32) -> i32 "t.launch"() {{kernels = [@abs]}} : () -> () return }}"#
    );
    let ir = optimize(&text, &[Pass::Inline]);
    assert_eq!((count(&ir, "func.call"), count(&ir, "func.func")), (0, 2));
}

#[test]
fn growth_is_bounded() {
    let doubling = (1..40)
        .map(|n| format!("func.func @f{n}() {{ call @f{0}() : () -> () call @f{0}() : () -> () return }}", n - 1));
    let text = format!(r#"func.func @f0() {{ "t.tick"() : () -> () return }} {}"#, doubling.collect::<String>());
    assert!((1000..110_000).contains(&count(&optimize(&text, &[Pass::Inline]), "t.tick")));
}

#[test]
fn a_call_of_a_known_function_value_is_inlined() {
    let text = "func.func private @g(%x: i8) -> i8 { return %x : i8 }
        func.func @f(%x: i8) -> i8 { %g = constant @g : (i8) -> i8  %y = call_indirect %g(%x) : (i8) -> i8  return %y : i8 }";
    kirin_tests::assert_becomes(&[kirin_fold::Pass::Inline], text, "func.func @f(%x: i8) -> i8 { return %x : i8 }");
}
