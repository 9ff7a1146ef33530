use kirin_dialects::arith::{AddI, AndI, CmpI, ExtUI, IntPredicate, MinUI, Select, ShLI, ShRSI, ShRUI, SubI, XOrI};
use kirin_fold::Checker;
use kirin_fold::prelude::*;
use kirin_prove::{Prover, suggest_rules};
use kirin_tests::{group, opt, parse, parse_in};

use super::superoptimizer::{Logic, Nand};

/// Compiles a rule, and gives its text without spaces.
macro_rules! compiled {
    ($statement:ty: $($rule:tt)*) => {{
        let _: StaticFolder<$statement> = folder![$($rule)*];
        stringify!($($rule)*).split_whitespace().collect::<String>()
    }};
}

fn best(ir: &Ir) -> String {
    suggest_rules(ir)[0].closure.split_whitespace().collect()
}

#[test]
fn a_rule_that_is_switched_off_is_found_again() {
    let text = "func.func @f(%x: i16, %y: i16) -> (i16, i16) {
      %d = arith.subi %x, %y : i16
      %r = arith.addi %d, %y : i16
      %e = arith.subi %y, %x : i16
      %s = arith.addi %x, %e : i16
      return %r, %s : i16, i16
    }";
    assert_eq!(opt(&["--suggest-rules"], text).stdout, "// No rule was found.\n");
    let outcome = opt(&["--canonicalize", "--disable-rule", "arith.addi/cancel_sub", "--suggest-rules"], text);
    assert_eq!(
        outcome.stdout,
        "// AddI: occurs 2 times, saves 4; proved at i1 to i8, i12, i16, i32 and i64\n\
         // addi(subi(x, y), y) = x\n#[rule(name = \"of_subi\")]\n|SubI(x, y), y| x,\n"
    );
    assert_eq!(best(&parse(text)), compiled!(AddI: |SubI(x, y), y| x,));
}

#[test]
fn constants_become_names() {
    let text = "func.func @f(%x: i32) -> i32 {
      %one = arith.constant 17 : i32
      %two = arith.constant 34 : i32
      %a = arith.xori %x, %one : i32
      %b = arith.xori %a, %two : i32
      return %b : i32
    }";
    assert_eq!(best(&parse(text)), compiled!(XOrI: |XOrI(x, Splat(a)), Splat(b)| XOrI::new(x, x.like(&a ^ &b)),));
}

/// Makes a set of rules, and keeps their text.
macro_rules! pasted {
    ($($folder:ident for $statement:ty { $($rule:tt)* })*) => {
        $(static $folder: StaticFolder<$statement> = folder![$($rule)*];)*
        static PASTED: RuleSet = RuleSet::new("pasted", &[$(&$folder),*]);
        const PASTED_TEXT: &str = stringify!($($($rule)*)*);
    };
}

pasted! {
    SHIFT for ShRUI {
        #[rule(name = "of_shli")]
        |ShLI(x, Splat(a)), Splat(b)| if a == b { AndI::new(x, x.like(a.like(-1) >> &a)) },
    }
    XOR for XOrI {
        #[rule(name = "of_xori", exact)]
        |XOrI(x, Splat(a)), Splat(b)| XOrI::new(x, x.like(&a ^ &b)),
    }
}

#[test]
fn the_output_can_be_pasted_and_is_then_proved() {
    // One rule stands for both pairs of shifts, and one for both orders of the operands of `xori`.
    let text = "func.func @f(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32, i32) {
      %three = arith.constant 3 : i32
      %five = arith.constant 5 : i32
      %a = arith.shli %x, %three : i32
      %b = arith.shrui %a, %three : i32
      %c = arith.shli %y, %five : i32
      %d = arith.shrui %c, %five : i32
      %e = arith.xori %z, %three : i32
      %f = arith.xori %e, %five : i32
      %g = arith.xori %five, %y : i32
      %h = arith.xori %three, %g : i32
      return %b, %d, %f, %h : i32, i32, i32, i32
    }";
    let output = opt(&["--cse", "--suggest-rules"], text).stdout;
    let code: String = output.lines().filter(|line| !line.starts_with("//")).flat_map(str::split_whitespace).collect();
    assert_eq!(code, PASTED_TEXT.split_whitespace().collect::<String>(), "{output}");
    assert!(output.contains("// shrui(shli(x, a), b) = andi(x, -1 >> a), if a == b\n"), "{output}");

    let report = Prover::new(Checker::new(&group()).with_rules(&PASTED)).with_widths([5, 8]).run();
    assert_eq!(report.proofs().len(), 2, "{report}");
    report.demand([5, 8]).unwrap();
}

#[test]
fn attributes_and_types_are_asked_for() {
    let text = "func.func @f(%x: i8) -> i8 {
      %zero = arith.constant 0 : i8
      %a = arith.cmpi ne, %x, %zero : i8
      %b = arith.extui %a : i1 to i8
      return %b : i8
    }";
    let rule = compiled!(ExtUI: |s1 @ CmpI(x, Zero), build @ Build|
        if *x.ty() == Type::int(8) && s1.predicate == IntPredicate::Ne && *build.result_type() == Type::int(8) { MinUI::new(x, x.number(1)) },);
    assert_eq!(best(&parse(text)), rule);
}

#[test]
fn a_constant_whose_type_nothing_implies_is_asked_for_it() {
    let text = "func.func @f(%c: i1) -> i16 {
      %ones = arith.constant -1 : i16
      %zero = arith.constant 0 : i16
      %one = arith.constant 1 : i16
      %mask = arith.select %c, %ones, %zero : i16
      %r = arith.andi %mask, %one : i16
      return %r : i16
    }";
    let rule = compiled!(AndI: |Select(x, a @ Ones, Zero), One|
        if *x.ty() == Type::int(1) && *a.ty() == Type::int(16) { ExtUI::new(x, Type::int(16)) },);
    assert_eq!(best(&parse(text)), rule);
}

#[test]
fn a_rule_for_every_width_still_asks_for_the_types_that_did_not_vary() {
    let text = "func.func @f(%c: i1, %x: i8) -> i8 {
      %same = arith.cmpi sle, %c, %c : i1
      %sum = arith.addi %x, %x : i8
      %r = arith.select %same, %x, %sum : i8
      return %r : i8
    }
    func.func @g(%c: i1, %x: i8, %y: i8) -> i8 {
      %inner = arith.select %c, %x, %y : i8
      %r = arith.select %c, %inner, %y : i8
      return %r : i8
    }";
    let general: Vec<_> =
        suggest_rules(&parse(text)).into_iter().filter(|rule| rule.proved_at.contains("i64")).collect();
    assert!(!general.is_empty());
    for rule in general {
        assert!(rule.closure.contains("*x.ty() == Type::int(1)") && !rule.closure.contains("int(8)"), "{rule}");
    }
}

#[test]
fn what_agrees_only_on_samples_or_adds_poison_is_not_suggested() {
    let text = "func.func @f(%x: i32, %c: i1, %d: i1) -> (i1, i1) {
      %factor = arith.constant 123456791 : i32
      %shift = arith.constant 7 : i32
      %rare = arith.constant 19191919 : i32
      %a = arith.muli %x, %factor : i32
      %b = arith.shrui %a, %shift : i32
      %r = arith.cmpi eq, %b, %rare : i32
      %s = arith.select %c, %d, %c : i1
      return %r, %s : i1, i1
    }";
    assert!(suggest_rules(&parse(text)).is_empty());
}

#[test]
fn it_serves_any_dialect() {
    let text = "func.func @f(%x: i4) -> i4 {
      %a = logic.nand %x, %x : i4
      %b = logic.nand %a, %a : i4
      return %b : i4
    }";
    assert_eq!(best(&parse_in(&group().with::<Logic>(), text)), compiled!(Nand: |Nand(x, x), Nand(x, x)| x,));
}

#[test]
fn a_constant_that_stays_is_a_pattern_that_the_checker_can_meet() {
    let text = "func.func @f(%x: i32) -> i32 {
      %five = arith.constant 5 : i32
      %last = arith.constant 31 : i32
      %a = arith.shrsi %x, %last : i32
      %b = arith.shrsi %a, %five : i32
      %c = arith.shrui %b, %last : i32
      return %c : i32
    }";
    let suggestions = suggest_rules(&parse(text));
    assert!(!suggestions.is_empty());
    assert!(suggestions.iter().all(|rule| !rule.closure.contains(".constant() ==")), "{suggestions:#?}");
    let rule = compiled!(ShRSI: |ShRSI(x, a @ 31), Splat(_)| if *x.ty() == Type::int(32) { ShRSI::new(x, a) },);
    assert_eq!(best(&parse(text)), rule);
}
