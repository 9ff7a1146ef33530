//! Rules that answer for a statement and its sibling at once.

use std::fmt::Write;

use kirin_core::Group;
use kirin_dialects::arith::{MulI, MulUIExtended, SubI};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, Outcome};
use kirin_prove::{Prover, Validator};
use kirin_tests::{group, parse_in};

use crate::checker::tensors::{Concat, MatMul, Slice, Tensors, shape};

static MERGE: StaticFolder<MatMul> = folder![
    #[rule(name = "merge", exact)]
    |x, a, Sibling(MatMul(x, b)), build @ Build| {
        let both = build.value(MatMul::new(x, Concat::new(a, b, 1)));
        let [rows, left, right] = [shape(x.ty())[0], shape(a.ty())[1], shape(b.ty())[1]];
        (Slice::new(both, vec![0, 0], vec![rows, left]), Slice::new(both, vec![0, left], vec![rows, right]))
    },
];
static RULES: RuleSet = RuleSet::new("merge", &[&MERGE]);

fn tensors() -> Group {
    group().with::<Tensors>().allow_unknown(true)
}

/// Saturates where each product costs `launch`, a concatenation 10, and a slice nothing.
fn saturated(text: &str, launch: u64) -> Ir {
    let model = move |candidate: &Candidate<'_>| match candidate.name() {
        "t.mat_mul" => launch,
        "t.slice" => 0,
        _ => 10,
    };
    let mut ir = parse_in(&tensors(), text);
    Optimizer::new(ir.group()).with_rules(&RULES).with_cost_model(model).run(Pass::Saturate, &mut ir).unwrap();
    ir.verify_type().unwrap();
    ir
}

fn products(ir: &Ir) -> usize {
    ir.to_string().matches("t.mat_mul").count()
}

/// A function of the square matrices `%x`, `%a` and `%b`. Each line is `result name operands..`, and a name without a dialect is of `t`.
fn function(lines: &[impl AsRef<str>], results: &str) -> String {
    let types = |count: usize| vec!["!t"; count].join(", ");
    let mut body = String::new();
    for line in lines {
        let words: Vec<&str> = line.as_ref().split(' ').collect();
        let name = if words[1].contains('.') { words[1].to_owned() } else { format!("t.{}", words[1]) };
        writeln!(body, "{} = \"{name}\"({}) : ({}) -> !t", words[0], words[2..].join(", "), types(words.len() - 2))
            .unwrap();
    }
    let types = types(results.split(',').count());
    format!(
        "!t = tensor<2x2xi8>\nfunc.func @f(%x: !t, %a: !t, %b: !t) -> ({types}) {{\n{body} return {results} : {types} }}"
    )
}

#[test]
fn the_checker_judges_both_roots() {
    let report = Checker::new(&tensors()).with_rules(&RULES).run();
    assert!(report.is_clean(), "{report}");

    static WRONG: StaticFolder<MatMul> = folder![|x, a, Sibling(MatMul(x, b)), build @ Build| {
        let both = build.value(MatMul::new(x, Concat::new(a, b, 1)));
        let [rows, left, right] = [shape(x.ty())[0], shape(a.ty())[1], shape(b.ty())[1]];
        (Slice::new(both, vec![0, 0], vec![rows, left]), Slice::new(both, vec![0, 0], vec![rows, right]))
    }];
    static HALF: StaticFolder<MatMul> = folder![|x, a, Sibling(MatMul(x, _))| MatMul::new(x, a)];
    static FAULTY: RuleSet = RuleSet::new("faulty", &[&WRONG, &HALF]);
    let report = Checker::new(&tensors()).with_rules(&FAULTY).run();
    assert!(report.verdicts().iter().all(|verdict| verdict.outcome() == Outcome::Wrong), "{report}");
    assert!(report.to_string().contains("the two statements have 2"), "{report}");
}

#[test]
fn the_prover_judges_both_roots() {
    static RIGHT: StaticFolder<SubI> = folder![
        #[rule(exact)]
        |x, y, Sibling(other @ SubI(y, x))| (SubI::new(x.number(0), other), SubI::new(y, x)),
    ];
    static WRONG: StaticFolder<SubI> = folder![|x, y, Sibling(SubI(y, x))| (SubI::new(x, y), SubI::new(x, y))];
    static WITH_FLAGS: RuleSet = RuleSet::new("flags", &[&RIGHT]);
    static FAULTY: RuleSet = RuleSet::new("wrong", &[&WRONG]);
    let prove = |rules| Prover::new(Checker::new(&group()).with_rules(rules)).with_widths([8]).run();
    prove(&WIDENING).demand([8]).unwrap();
    assert!(!prove(&FAULTY).is_clean());
    // The sibling's `nsw` would make the root poison.
    assert!(!prove(&WITH_FLAGS).is_clean());
}

static WIDE_PRODUCT: StaticFolder<MulI> = folder![|x, y, Sibling(MulUIExtended(x, y)), build @ Build| {
    let both = build.stmt(MulUIExtended::new(x, y))?;
    (both.low, both.low, both.high)
}];
static WIDENING: RuleSet = RuleSet::new("widening", &[&WIDE_PRODUCT]);

#[test]
fn roots_of_two_kinds_merge_under_the_default_cost() {
    let text = "func.func @f(%x: i8, %y: i8) -> (i8, i8, i8) {
        %product = arith.muli %x, %y : i8
        %sum = arith.addi %product, %x : i8
        %low, %high = arith.mului_extended %y, %x : i8
        return %sum, %low, %high : i8, i8, i8
    }";
    let mut ir = parse_in(&group(), text);
    Optimizer::new(&group()).with_rules(&WIDENING).run(Pass::Saturate, &mut ir).unwrap();
    ir.verify_type().unwrap();
    assert!(!ir.to_string().contains("arith.muli"), "{ir}");
    let verdicts = Validator::new().run(&parse_in(&group(), text), &ir);
    assert!(verdicts[0].to_string().contains("proved"), "{}", verdicts[0]);
}

#[test]
fn products_merge_only_where_the_model_gains() {
    let text = function(&["%p mat_mul %x %a", "%q mat_mul %x %b"], "%p, %q");
    assert_eq!(products(&saturated(&text, 100)), 1);
    assert_eq!(products(&saturated(&text, 10)), 2);
}

#[test]
fn many_siblings_merge_in_steps() {
    for count in [3, 40] {
        let lines = (0..count).flat_map(|n| [format!("%w{n} io.read"), format!("%p{n} mat_mul %x %w{n}")]);
        let results = Vec::from_iter((0..count).map(|n| format!("%p{n}"))).join(", ");
        assert_eq!(products(&saturated(&function(&Vec::from_iter(lines), &results), 100)), 1, "of {count}");
    }
}

#[test]
fn the_merged_product_stands_where_its_operands_are() {
    // Before the first, although that has an effect behind it.
    let early = ["%p mat_mul %x %a", "%e io.write %p", "%q mat_mul %x %b"];
    assert_eq!(products(&saturated(&function(&early, "%q"), 100)), 1);
    // Before the second, with the user of the first below it.
    let late = ["%p mat_mul %x %a", "%n neg %p", "%w io.read", "%q mat_mul %x %w"];
    assert_eq!(products(&saturated(&function(&late, "%n, %q"), 100)), 1);
    // Nowhere.
    let neither = ["%p mat_mul %x %a", "%e io.write %p", "%w io.read", "%q mat_mul %x %w"];
    assert_eq!(products(&saturated(&function(&neither, "%q"), 100)), 2);
}

#[test]
fn a_product_never_merges_with_one_that_needs_it() {
    for between in ["neg", "io.change"] {
        let lines = ["%p mat_mul %x %a", &format!("%n {between} %p"), "%q mat_mul %x %n"];
        assert_eq!(products(&saturated(&function(&lines, "%q"), 100)), 2);
    }
}

#[test]
fn random_graphs_keep_their_values() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut merged = 0;
    for _ in 0..150 {
        let mut values = vec!["%x".to_owned(), "%a".into(), "%b".into()];
        let mut lines = Vec::new();
        for number in 0..rng.usize(3..12) {
            let left = if rng.bool() { "%x" } else { &values[rng.usize(..values.len())] };
            let name = ["mat_mul", "mat_mul", "add"][rng.usize(..3)];
            lines.push(format!("%v{number} {name} {left} {}", values[rng.usize(..values.len())]));
            values.push(format!("%v{number}"));
        }
        let text = function(&lines, &values[3..].join(", "));
        let before = parse_in(&tensors(), &text);
        let after = saturated(&text, 100);
        merged += usize::from(after.to_string().contains("t.concat"));
        let mut matrix = || Datum::from_lanes(vec![2, 2], (0..4).map(|_| Int::new(8, rng.i128(..)).into()).collect());
        let inputs = [matrix(), matrix(), matrix()];
        let run = |ir: &Ir| Interpreter::new(ir).call("f", inputs.clone()).unwrap();
        assert_eq!(run(&before), run(&after), "{text}\n{after}");
    }
    assert!(merged > 50, "{merged}");
}
