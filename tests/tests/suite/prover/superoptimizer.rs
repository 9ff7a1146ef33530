//! The superoptimizer finds cheaper expressions from meanings alone, and applies only what it has proved.

use kirin_fold::prelude::*;
use kirin_prove::{Superoptimizer, Validator};
use kirin_tests::random::{Effects, Generator};
use kirin_tests::{count, group, opt, parse, parse_in};

/// Runs the pass, and has the validator confirm its work.
#[track_caller]
fn superoptimize_with(optimizer: &Optimizer, original: &Ir) -> Ir {
    let mut ir = original.clone();
    optimizer.run(Superoptimizer::new(), &mut ir).unwrap();
    ir.verify().unwrap();
    for refinement in Validator::new().run(original, &ir) {
        assert!(refinement.to_string().ends_with(": proved"), "{refinement}\n{ir}");
    }
    ir
}

#[track_caller]
fn superoptimize(text: &str) -> Ir {
    superoptimize_with(&Optimizer::new(&group()), &parse(text))
}

#[track_caller]
fn assert_unchanged(text: &str) {
    assert_eq!(superoptimize(text).to_string(), parse(text).to_string());
}

#[dialect(name = "logic", statements(Nand, Differ))]
pub struct Logic;

#[derive(Statement)]
#[statement(pure, commutative, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| !(a & b))]
pub struct Nand {
    #[operand(T: Integer)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, commutative, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a ^ b)]
struct Differ {
    #[operand(T: Integer)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

const FOUR_NANDS: &str = "func.func @f(%x: i8, %y: i8) -> i8 {
  %a = logic.nand %x, %y : i8
  %b = logic.nand %x, %a : i8
  %c = logic.nand %y, %a : i8
  %d = logic.nand %b, %c : i8
  return %d : i8
}";

#[test]
fn a_dialect_needs_no_rules() {
    let group = group().with::<Logic>();
    let ir = superoptimize_with(&Optimizer::new(&group), &parse_in(&group, FOUR_NANDS));
    assert_eq!((count(&ir, "logic.nand"), count(&ir, "logic.differ")), (0, 1), "{ir}");
}

#[test]
fn the_cost_model_decides() {
    let group = group().with::<Logic>();
    let optimizer = Optimizer::new(&group).with_cost_model(|stmt| if stmt.name() == "logic.differ" { 5 } else { 1 });
    let ir = superoptimize_with(&optimizer, &parse_in(&group, FOUR_NANDS));
    assert_eq!((count(&ir, "logic.nand"), count(&ir, "logic.differ")), (4, 0), "{ir}");
}

#[test]
fn a_statement_with_another_use_is_not_counted_as_saved() {
    assert_unchanged(
        "func.func @f(%x: i8, %y: i8) -> (i8, i8, i8) {
          %a = arith.ori %x, %y : i8
          %b = arith.andi %x, %y : i8
          %c = arith.subi %a, %b : i8
          return %a, %b, %c : i8, i8, i8
        }",
    );
}

#[test]
fn what_agrees_only_on_samples_is_not_applied() {
    let ir = superoptimize(
        "func.func @f(%x: i32) -> i1 {
          %key = arith.constant 123456791 : i32
          %rare = arith.constant 19191919 : i32
          %a = arith.xori %x, %key : i32
          %b = arith.addi %a, %key : i32
          %r = arith.cmpi eq, %b, %rare : i32
          return %r : i1
        }",
    );
    assert_eq!(count(&ir, "arith.cmpi"), 1, "{ir}");
}

#[test]
fn poison_that_a_select_stops_is_not_let_through() {
    // `andi(c, d)` has the same truth table, but is poison if only `d` is.
    let ir = superoptimize(
        "func.func @f(%c: i1, %d: i1) -> i1 {
          %true = arith.constant true
          %not = arith.xori %c, %true : i1
          %r = arith.select %not, %c, %d : i1
          return %r : i1
        }",
    );
    assert_eq!((count(&ir, "arith.select"), count(&ir, "arith.xori")), (1, 0), "{ir}");
}

#[test]
fn the_facts_of_an_input_are_used() {
    // No slice has room for all five arguments, so only known bits say that the mask does nothing.
    let ir = superoptimize(
        "func.func @f(%a: i16, %b: i16, %c: i16, %d: i16, %e: i16) -> i16 {
          %twelve = arith.constant 12 : i16
          %mask = arith.constant 15 : i16
          %top = arith.shrui %a, %twelve : i16
          %ab = arith.minui %top, %b : i16
          %abc = arith.minui %ab, %c : i16
          %abcd = arith.minui %abc, %d : i16
          %all = arith.minui %abcd, %e : i16
          %r = arith.andi %all, %mask : i16
          return %r : i16
        }",
    );
    assert_eq!(count(&ir, "arith.andi"), 0, "{ir}");
}

#[test]
fn each_replacement_is_explained() {
    let text = "func.func @f(%x: i8) -> i8 {
      %five = arith.constant 5 : i8
      %a = arith.shli %x, %five : i8
      %b = arith.shrui %a, %five : i8
      return %b : i8
    }";
    let explanation = opt(&["--superoptimize", "--explain"], text).stderr;
    assert!(explanation.contains("shrui(shli(x0, 5), 5) => andi(x0, 7)"), "{explanation}");
    assert!(opt(&["--superoptimize=budget=0"], text).stdout.contains("arith.shrui"));
}

#[test]
fn random_programs_keep_their_behaviour_in_any_order_of_work() {
    let in_order = group().with::<Effects>();
    let backwards = in_order.clone().with_executor(|jobs| jobs.into_iter().rev().for_each(|job| job()));
    let mut changed = 0;
    for seed in 0..30 {
        let mut generator = Generator::new(seed);
        let text = generator.function(20);
        let original = parse_in(&in_order, &text);
        let [ir, other] = [&in_order, &backwards].map(|group| {
            let mut ir = parse_in(group, &text);
            Optimizer::new(group).run(Superoptimizer::new(), &mut ir).unwrap();
            ir
        });
        ir.verify().unwrap();
        assert_eq!(ir.to_string(), other.to_string(), "seed {seed}");
        generator.compare(&original, &ir).unwrap_or_else(|run| panic!("seed {seed}, {run}"));
        changed += usize::from(ir.to_string() != original.to_string());
    }
    assert!(changed > 10, "only {changed} programs were changed");
}

#[dialect(name = "fixed", statements(ShiftBy))]
struct Fixed;

#[derive(Statement)]
#[statement(pure, format = "$input by $amount : type($result)", meaning = |own: &Self, x: Int| x.shift_left(own.amount))]
struct ShiftBy {
    #[operand(T: Integer)]
    input: Value,
    #[attribute]
    amount: u32,
    #[result(T)]
    result: Value,
}

#[test]
fn numbers_in_attributes_are_merged() {
    let group = group().with::<Fixed>();
    let text = "func.func @f(%x: i32) -> i32 {
      %a = fixed.shift_by %x by 9 : i32
      %b = fixed.shift_by %a by 4 : i32
      return %b : i32
    }";
    let ir = superoptimize_with(&Optimizer::new(&group), &parse_in(&group, text));
    assert!(ir.to_string().contains("%0 = fixed.shift_by %arg0 by 13 : i32"), "{ir}");
}
