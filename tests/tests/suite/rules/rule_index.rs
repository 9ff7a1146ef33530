//! The index passes over a rule whose repeated names cannot match. It cannot see a comparison in a body, so each rule is
//! written both ways, and the two must fire alike on every small program.

use std::fmt::Write;

use kirin_dialects::arith::{AndI, OrI, Select, ShLI, SubI};
use kirin_fold::prelude::*;
use kirin_tests::{count, group, parse};

#[derive(Clone, Copy)]
struct Pair<'a> {
    x: Any<'a>,
    y: Any<'a>,
}

matcher! {
    Pair<'a> {
        AndI(x, y) | SubI(x, y) => Self { x, y },
    }
}

/// Its field is the operand itself, or comes through another matcher.
#[derive(Clone, Copy)]
struct Shallow<'a> {
    x: Any<'a>,
}

matcher! {
    Shallow<'a> {
        x => Self { x },
        Pair { y, .. } => Self { x: y },
    }
}

/// In one case its field lies deeper than the index looks.
#[derive(Clone, Copy)]
struct Deep<'a> {
    x: Any<'a>,
}

matcher! {
    Deep<'a> {
        AndI(x, _) => Self { x },
        SubI(Pair { x, .. }, _) => Self { x },
    }
}

/// A function for each root on `%x` and two other statements, which share values in every way.
fn programs() -> String {
    let values = ["%x", "%a", "%b"];
    let mut roots = Vec::new();
    for u in values {
        for v in values {
            roots.push(format!("arith.ori {u}, {v}"));
            roots.push(format!("arith.shli {u}, {v}"));
            roots.extend(values.map(|w| format!("arith.select {u}, {v}, {w}")));
        }
    }
    let mut text = String::new();
    for a in ["andi %x, %y", "subi %x, %y", "subi %y, %x"] {
        for b in ["andi %z, %y", "andi %a, %z", "andi %y, %x", "subi %x, %z", "subi %a, %z", "subi %z, %a"] {
            for root in &roots {
                let name = text.len();
                writeln!(
                    text,
                    "func.func @f{name}(%x: i1, %y: i1, %z: i1) -> i1 {{
                        %a = arith.{a} : i1  %b = arith.{b} : i1  %r = {root} : i1  return %r : i1
                    }}"
                )
                .unwrap();
            }
        }
    }
    text
}

#[track_caller]
fn assert_fire_alike(indexed: &RuleSet, plain: &RuleSet) {
    let group = group();
    let text = programs();
    for pass in [Pass::Canonicalize, Pass::Saturate] {
        let [indexed, plain] = [indexed, plain].map(|rules| {
            let optimizer = Optimizer::new(&group).with_rules(rules);
            let mut budget = optimizer.budget();
            budget.starts_greedily = false;
            let mut ir = Ir::parse(&group, &text).unwrap();
            optimizer.with_budget(budget).run(pass, &mut ir).unwrap();
            ir.to_string()
        });
        assert!(indexed == plain, "{pass:?} differs");
        assert!(pass == Pass::Saturate || indexed.contains("arith.constant true"), "the rule never fired");
    }
}

macro_rules! assert_alike {
    ($statement:ty, [$($indexed:tt)*], [$($plain:tt)*]) => {{
        static INDEXED: StaticFolder<$statement> = folder![$($indexed)*];
        static PLAIN: StaticFolder<$statement> = folder![$($plain)*];
        static SETS: [RuleSet; 2] = [RuleSet::new("indexed", &[&INDEXED]), RuleSet::new("plain", &[&PLAIN])];
        assert_fire_alike(&SETS[0], &SETS[1]);
    }};
}

#[test]
fn names_in_patterns() {
    assert_alike!(
        OrI,
        [|SubI(_, x), x| true],
        [|SubI(_, x), y| if x == y {
            true
        }]
    );
    assert_alike!(
        ShLI,
        [|x, AndI(x, _)| true],
        [|x, AndI(y, _)| if x == y {
            true
        }]
    );
    assert_alike!(
        Select,
        [|x, _, x| true],
        [|x, _, y| if x == y {
            true
        }]
    );
    assert_alike!(
        Select,
        [|.., AndI(x, _), SubI(x, _)| true],
        [|.., AndI(x, _), SubI(y, _)| if x == y {
            true
        }]
    );
}

#[test]
fn fields_of_matchers() {
    assert_alike!(
        OrI,
        [|Pair { y, .. }, y| true],
        [|pair @ Pair, y| if pair.y == y {
            true
        }]
    );
    assert_alike!(
        Select,
        [|_, Pair { x, .. }, Pair { y: x, .. }| true],
        [|_, a @ Pair, b @ Pair| if a.x == b.y {
            true
        }]
    );
    assert_alike!(
        ShLI,
        [|Shallow { x }, Shallow { x }| true],
        [|a @ Shallow, b @ Shallow| if a.x == b.x {
            true
        }]
    );
    assert_alike!(
        ShLI,
        [|x, SubI(Shallow { x }, _)| true],
        [|x, SubI(inner @ Shallow, _)| if inner.x == x {
            true
        }]
    );
    assert_alike!(
        OrI,
        [|Deep { x }, x| true],
        [|deep @ Deep, x| if deep.x == x {
            true
        }]
    );
}

#[test]
fn a_rule_can_be_switched_off_after_it_has_run() {
    static OR: StaticFolder<OrI> = folder![|x, x| x];
    static RULES: RuleSet = RuleSet::new("same", &[&OR]);
    let left_by = |optimizer: &Optimizer| {
        let mut ir = parse("func.func @f(%x: i8) -> i8 { %r = arith.ori %x, %x : i8  return %r : i8 }");
        optimizer.run(Pass::Canonicalize, &mut ir).unwrap();
        count(&ir, "arith.ori")
    };
    let optimizer = Optimizer::new(&group()).with_rules(&RULES);
    assert_eq!(left_by(&optimizer), 0);
    assert_eq!(left_by(&optimizer.without_rule("same").unwrap()), 1);
}
