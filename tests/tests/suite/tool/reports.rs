//! What `kirin-opt` tells about its rules.

use kirin_dialects::{arith, bit, func};
use kirin_fold::prelude::*;
use kirin_tests::{group, opt, parse, parse_in};

const TEXT: &str = r#"func.func @"a\22<b>"(%x: i8, %y: i8, %z: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %a = arith.addi %x, %zero : i8
  %b = arith.xori %a, %y : i8
  %c = arith.xori %b, %z : i8
  %d = arith.xori %c, %x : i8
  return %d : i8
}"#;

#[test]
fn explains_both_drivers() {
    let explained = opt(&["--saturate", "--explain"], TEXT).stderr;
    let lines: Vec<&str> = explained.lines().collect();
    assert!(
        lines[0].starts_with("<stdin>:3:8: saturate: arith.addi/zero (") && lines[0].contains("add.rs:"),
        "{explained}"
    );
    assert!(lines[1..].iter().all(|line| line.starts_with("<stdin>:6:8: saturate: arith.xori/")), "{explained}");
    assert!(explained.contains("/reassociate") && explained.contains("/cancel"), "{explained}");
}

fn rules_explained(body: &str) -> Vec<String> {
    let text = format!("func.func @f(%x: i8, %y: i8, %z: i8) -> i8 {{ {body} return %r : i8 }}");
    let (mut ir, optimizer) = (parse(&text), Optimizer::new(&group()).with_explanations(true));
    let report = optimizer.run(Pass::Saturate, &mut ir).unwrap();
    report.changes().map(|(rule, _)| rule.name().to_owned()).collect()
}

#[test]
fn explains_every_link_of_a_chain_in_the_e_graph() {
    // The last rule matches only the node that the first has added, and the result holds nothing of that node.
    let body = "%a = arith.xori %x, %y : i8  %b = arith.xori %a, %z : i8  %c = arith.xori %b, %y : i8
                %r = arith.xori %c, %z : i8";
    let rules = rules_explained(body);
    assert_eq!(rules[0], "arith.xori/reassociate");
    assert!(rules.iter().any(|rule| rule == "arith.xori/cancel"), "{rules:?}");
}

#[test]
fn explaining_changes_nothing_else() {
    assert_eq!(opt(&["--saturate", "--explain"], TEXT).stdout, opt(&["--saturate"], TEXT).stdout);
}

#[test]
fn reports_of_different_optimizers_can_be_joined() {
    let text = "func.func @f(%x: i8) -> i8 { %0 = arith.constant 0 : i8  %1 = arith.addi %x, %0 : i8  return %1 : i8 }";
    let run = |group: Group| Optimizer::new(&group).run(Pass::Canonicalize, &mut parse_in(&group, text)).unwrap();
    let mut report = run(group());
    report.append(run(group()));
    report.append(run(Group::new().with::<bit::Bit>().with::<func::FuncDialect>().with::<arith::Arith>()));
    let firings: Vec<(&str, u64)> = report.firings().map(|(rule, count)| (rule.name(), count)).collect();
    assert!(firings.iter().all(|&(name, _)| name == "arith.addi/zero"), "{firings:?}");
    assert_eq!(firings.iter().map(|&(_, count)| count).sum::<u64>(), 3);
}

#[test]
fn counts_firings_and_times_passes() {
    let stats = opt(&["--canonicalize", "--saturate", "--stats", "--max-iterations", "1"], TEXT).stderr;
    assert!(
        stats.starts_with("canonicalize: ") && stats.contains(" ms\n        1  arith.addi/zero\nsaturate: "),
        "{stats}"
    );
    assert!(stats.contains("stopped: out of iterations"), "{stats}");
}

#[test]
fn lists_rules_with_distinct_names() {
    let list = opt(&["--list-rules"], "").stdout;
    let names: std::collections::HashSet<&str> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names.len(), list.lines().count());
    assert!(list.lines().any(|line| line.starts_with("arith.xori/reassociate (") && line.ends_with(" exact explore")));
    assert!(list.lines().any(|line| line.starts_with("scf.if/constant (") && line.ends_with(" rewrite")));
}

#[test]
fn a_rule_can_be_switched_off() {
    assert_eq!(opt(&["--saturate"], TEXT).stdout.matches("xori").count(), 1);
    assert_eq!(
        opt(&["--saturate", "--disable-rule", "arith.xori/reassociate"], TEXT).stdout.matches("xori").count(),
        3
    );
    assert_eq!(opt(&["--disable-rule", "arith.xori/nothing"], TEXT).status, 2);
}

#[test]
fn draws_the_ir_and_the_e_graph() {
    let ir = opt(&["--emit", "dot"], TEXT).stdout;
    assert!(ir.starts_with("digraph {") && ir.contains(r#"label="@a\"<b>""#), "{ir}");
    assert_eq!((ir.matches("arith.xori").count(), ir.matches(" -> ").count()), (3, 9));
    let egraph = opt(&["--emit", "dot", "--saturate"], TEXT).stdout;
    assert!(egraph.contains(r#"style=dashed color=red fontcolor=red label="arith.xori/cancel""#), "{egraph}");
    assert_eq!(egraph.matches("palegreen").count(), 1, "{egraph}");
}
