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
fn growth_is_bounded() {
    let doubling = (1..40)
        .map(|n| format!("func.func @f{n}() {{ call @f{0}() : () -> () call @f{0}() : () -> () return }}", n - 1));
    let text = format!(r#"func.func @f0() {{ "t.tick"() : () -> () return }} {}"#, doubling.collect::<String>());
    assert!((1000..110_000).contains(&count(&optimize(&text, &[Pass::Inline]), "t.tick")));
}
