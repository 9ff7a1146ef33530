//! Patterns that name the fields of a statement, and those that take a matcher's value apart.

use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_dialects::arith::IntPredicate::{self, Sge, Sgt, Slt};
use kirin_dialects::arith::{AddI, AndI, CmpI, MaxSI, MinSI, MulI, RemUI, Select, ShLI, SubI};
use kirin_fold::prelude::*;
use kirin_fold::{Budget, Checker, OperandMatcher, Outcome};
use kirin_prove::Prover;
use kirin_tests::{group, parse, parse_in};

use crate::checker::tensors::{Concat, Neg, Tensors, Transpose};

/// Which rules fire on `body`, which has `%x` and `%y` and gives `%r`. Both drivers must agree.
#[track_caller]
fn fired(rules: &RuleSet, body: &str) -> Vec<String> {
    let mut budget = Budget::default();
    budget.starts_greedily = false;
    let optimizer = Optimizer::new(&group()).with_rules(rules).with_budget(budget);
    let [greedy, saturating] = [Pass::Canonicalize, Pass::Saturate].map(|pass| {
        let mut ir = parse(&format!("func.func @f(%x: i8, %y: i8) -> i8 {{ {body}  return %r : i8 }}"));
        let report = optimizer.run(pass, &mut ir).unwrap();
        ir.verify_type().unwrap();
        Vec::from_iter(report.firings().map(|(rule, _)| rule.name().split_once('/').unwrap().1.to_owned()))
    });
    assert_eq!(greedy, saturating);
    greedy
}

fn selection(predicate: &str, arms: &str) -> String {
    format!("%c = arith.cmpi {predicate}, %x, %y : i8  %r = arith.select %c, {arms} : i8")
}

#[track_caller]
fn assert_proved(rules: &RuleSet) {
    let report = Prover::new(Checker::new(&group()).with_rules(rules)).with_widths([3, 8]).run();
    report.demand([8]).unwrap();
}

#[test]
fn a_statement_is_matched_by_its_attributes() {
    static SELECT: StaticFolder<Select> = folder![
        #[rule(name = "max")]
        |CmpI { predicate: Sgt | Sge, lhs: x, rhs: y }, x, y| MaxSI::new(x, y),
        #[rule(name = "min")]
        |CmpI { rhs, lhs, predicate: IntPredicate::Slt, .. }, lhs, rhs| MinSI::new(lhs, rhs),
    ];
    static RULES: RuleSet = RuleSet::new("extrema", &[&SELECT]);
    assert_proved(&RULES);
    assert_eq!(fired(&RULES, &selection("sgt", "%x, %y")), ["max"]);
    assert_eq!(fired(&RULES, &selection("sge", "%x, %y")), ["max"]);
    assert_eq!(fired(&RULES, &selection("slt", "%x, %y")), ["min"]);
    assert!(fired(&RULES, &selection("ugt", "%x, %y")).is_empty());
    assert!(fired(&RULES, &selection("sgt", "%y, %x")).is_empty());
}

#[test]
fn a_wrong_keyword_is_found() {
    static SELECT: StaticFolder<Select> =
        folder![|CmpI { predicate: Sgt | Slt, lhs: x, rhs: y }, x, y| MaxSI::new(x, y)];
    static RULES: RuleSet = RuleSet::new("wrong", &[&SELECT]);
    assert_eq!(Checker::new(&group()).with_rules(&RULES).run().verdicts()[0].outcome(), Outcome::Wrong);
}

#[test]
fn the_index_passes_over_a_rule_for_another_keyword() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Clone)]
    struct Counted;

    impl OperandMatcher<'_> for Counted {
        fn matches(_: Any<'_>) -> Option<Self> {
            CALLS.fetch_add(1, Ordering::Relaxed);
            None
        }
    }

    // The typed parameter runs before the comparison is looked at, unless the index has left the rule out.
    static AND: StaticFolder<AndI> = folder![|_: Counted, c @ CmpI { predicate: Sgt }| c];
    static RULES: RuleSet = RuleSet::new("counted", &[&AND]);
    let calls = |predicate: &str, operands: &str| {
        let mut ir = parse(&format!(
            "func.func @f(%x: i8, %y: i8, %b: i1) -> i1 {{
               %c = arith.cmpi {predicate}, %x, %y : i8  %r = arith.andi {operands} : i1  return %r : i1
             }}"
        ));
        Optimizer::new(&group()).with_rules(&RULES).run(Pass::Canonicalize, &mut ir).unwrap();
        CALLS.swap(0, Ordering::Relaxed)
    };
    for operands in ["%b, %c", "%c, %b"] {
        assert!(calls("sgt", operands) > 0);
        assert_eq!(calls("slt", operands), 0);
    }
}

#[test]
fn named_operands_commute_and_nest() {
    static SUB: StaticFolder<SubI> = folder![
        #[rule(name = "cancel")]
        |AddI { lhs: x, rhs: y }, y| x,
        #[rule(name = "nested")]
        |x, MulI { rhs: 1 | Ones, lhs: SubI(x, x) }| x,
    ];
    static RULES: RuleSet = RuleSet::new("named", &[&SUB]);
    assert_proved(&RULES);
    for operands in ["%x, %y", "%y, %x"] {
        assert_eq!(fired(&RULES, &format!("%s = arith.addi {operands} : i8  %r = arith.subi %s, %y : i8")), ["cancel"]);
    }
    let scaled = |factor| {
        let product =
            format!("%k = arith.constant {factor} : i8  %z = arith.subi %x, %x : i8  %p = arith.muli %k, %z : i8");
        fired(&RULES, &format!("{product}  %r = arith.subi %x, %p : i8"))
    };
    assert_eq!([scaled(1), scaled(-1)], [["nested/1"], ["nested/2"]]);
    assert!(scaled(2).is_empty());
}

#[test]
fn attributes_take_numbers_lists_and_repeated_names() {
    static NEG: StaticFolder<Neg> = folder![
        #[rule(name = "swapped")]
        |Transpose { perm: [1, 0], input }| Transpose::new(Neg::new(input), vec![1, 0]),
        #[rule(name = "joined")]
        |Concat { axis: 1, lhs, rhs }| Concat::new(Neg::new(lhs), Neg::new(rhs), 1),
    ];
    static CONCAT: StaticFolder<Concat> = folder![
        #[rule(name = "alike")]
        |Transpose { perm, input: a }, Transpose { perm, input: b }, Op(Concat { axis: 0, .. })| {
            let axis = perm[0];
            Transpose::new(Concat::new(a, b, axis), perm)
        },
    ];
    static RULES: RuleSet = RuleSet::new("tensors", &[&NEG, &CONCAT]);
    let group = group().with::<Tensors>();
    let report = Checker::new(&group).with_rules(&RULES).run();
    assert!(report.is_clean(), "{report}");

    let firings = |perm: &str, axis: usize| {
        let whole = ["tensor<4x2xi8>", "tensor<2x4xi8>"][axis];
        let text = format!(
            r#"!t = tensor<2x2xi8>
               func.func @f(%x: !t, %y: !t) -> {whole} {{
                 %a = "t.transpose"(%x) <{{perm = [1, 0]}}> : (!t) -> !t
                 %b = "t.transpose"(%y) <{{perm = {perm}}}> : (!t) -> !t
                 %c = "t.concat"(%a, %b) <{{axis = {axis}}}> : (!t, !t) -> {whole}
                 %r = "t.neg"(%c) : ({whole}) -> {whole}
                 return %r : {whole}
               }}"#
        );
        let report = Optimizer::new(&group).with_rules(&RULES).run(Pass::Canonicalize, &mut parse_in(&group, &text));
        let mut names = Vec::from_iter(report.unwrap().firings().map(|(rule, _)| rule.name().to_owned()));
        names.sort();
        names
    };
    assert_eq!(firings("array<i64: 1, 0>", 0), ["t.concat/alike", "t.neg/joined", "t.neg/swapped"]);
    assert!(firings("[0, 1]", 0).is_empty());
    assert_eq!(firings("[0, 1]", 1), ["t.neg/joined", "t.neg/swapped"]);
}

#[derive(Clone)]
struct PowerOfTwo(Int);

impl OperandMatcher<'_> for PowerOfTwo {
    fn matches(operand: Any<'_>) -> Option<Self> {
        operand.splat().filter(Int::is_power_of_two).map(Self)
    }
}

#[derive(Clone)]
struct Multiple<'a>(Any<'a>, Int);

matcher! {
    Multiple<'a> {
        MulI(x, Splat(c)) => Self(x, c),
        ShLI(x, Splat(n)) if n.is_below(x.width()) => Self(x, n.like(1) << n),
    }
}

#[test]
fn a_tuple_struct_matcher_is_a_pattern() {
    static REM: StaticFolder<RemUI> = folder![
        #[rule(name = "mask")]
        |x, PowerOfTwo(power)| AndI::new(x, &power - power.like(1)),
    ];
    static ADD: StaticFolder<AddI> = folder![
        #[rule(name = "gather")]
        |Multiple(x, a), Multiple(x, b)| MulI::new(x, a + b),
        #[rule(name = "factor")]
        |Multiple(x, c), Multiple(y, c)| MulI::new(AddI::new(x, y), c),
    ];
    static SUB: StaticFolder<SubI> = folder![
        #[rule(name = "half")]
        |Multiple(x, 2), x| x,
    ];
    static RULES: RuleSet = RuleSet::new("tuples", &[&REM, &ADD, &SUB]);
    assert_proved(&RULES);

    let with_constants = |body: &str| {
        let constants = Vec::from_iter((1..=4).map(|n| format!("%c{n} = arith.constant {n} : i8")));
        fired(&RULES, &format!("{}  {body}", constants.join("  ")))
    };
    let sum = |a, b| with_constants(&format!("%a = arith.{a} : i8  %b = arith.{b} : i8  %r = arith.addi %a, %b : i8"));
    assert_eq!(sum("muli %x, %c3", "shli %x, %c1"), ["gather"]);
    assert_eq!(sum("muli %x, %c4", "shli %y, %c2"), ["factor"]);
    assert!(sum("muli %x, %c3", "shli %y, %c2").is_empty());
    assert_eq!(with_constants("%a = arith.shli %x, %c1 : i8  %r = arith.subi %a, %x : i8"), ["half"]);
    assert!(with_constants("%a = arith.shli %x, %c2 : i8  %r = arith.subi %a, %x : i8").is_empty());
    assert_eq!(with_constants("%r = arith.remui %x, %c4 : i8"), ["mask"]);
    assert!(with_constants("%r = arith.remui %x, %c3 : i8").is_empty());
}

#[test]
fn branches_may_answer_with_different_types() {
    static MUL: StaticFolder<MulI> = folder![|x, Splat(c)| if c.is_one() {
        x
    } else if c == 2 {
        AddI::new(x, x)
    } else if c == -1 {
        SubI::new(x.number(0), x)
    } else if c.is_zero() {
        c
    }];
    static RULES: RuleSet = RuleSet::new("branches", &[&MUL]);
    assert_proved(&RULES);
    for (factor, count) in [(0, 1), (1, 1), (3, 0)] {
        assert_eq!(
            fired(&RULES, &format!("%c = arith.constant {factor} : i8  %r = arith.muli %x, %c : i8")).len(),
            count
        );
    }
}
