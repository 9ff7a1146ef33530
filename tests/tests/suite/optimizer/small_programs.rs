//! What saturation makes of the shapes that a C front end leaves. Each result is validated.

use std::fmt::Write;

use kirin_tests::random::seeds;
use kirin_tests::{opt, parse};

/// The statements that are left, but for constants and returns, in the order of their names.
#[track_caller]
fn left(text: &str) -> String {
    let outcome = opt(&["--allow-unregistered-dialect", "--validate", "--check-rewrites", "--saturate"], text);
    assert_eq!(outcome.status, 0, "{}\n{text}", outcome.stderr);
    let ir = parse(&outcome.stdout);
    let stmts = ir.root().walk().skip(2).filter(|stmt| !stmt.is_constant() && stmt.name() != "func.return");
    let mut names: Vec<&str> = stmts.filter_map(|stmt| stmt.name().split('.').nth(1)).collect();
    names.sort_unstable();
    names.join(" ")
}

/// A function of `%x: i32`, `%y: i32`, `%b: i8` and `%c: i1`, in which `%N` is the number N.
fn function(result: &str, body: &str) -> String {
    let constants: String =
        [0, 1, 2, 3, 7, 8, 9, 40, 255].map(|n| format!("%{n} = arith.constant {n} : i32\n")).concat();
    format!("func.func @f(%x: i32, %y: i32, %b: i8, %c: i1) -> ({result}) {{\n{constants}{body}\n}}")
}

#[test]
fn demanded_bits_hold_on_random_chains() {
    let binary = ["andi", "ori", "xori", "addi", "subi", "muli", "shli", "shrui", "shrsi"];
    for seed in seeds() {
        let mut state = seed * 2 + 1;
        let mut pick = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % count
        };
        let mut body = String::new();
        for new in 2..10 {
            let (name, (old, other)) = (binary[pick(9)], (new - 1 - pick(2), pick(new)));
            let flags = if ["addi", "muli", "shli"].contains(&name) && pick(2) == 0 { "overflow<nuw>" } else { "" };
            let rhs = if pick(3) == 0 { format!("%v{other}") } else { format!("%k{new}") };
            writeln!(body, "%k{new} = arith.constant {} : i6", pick(if name.starts_with("sh") { 6 } else { 64 }))
                .unwrap();
            match pick(6) {
                0 => writeln!(
                    body,
                    "%n{new} = arith.trunci %v{old} : i6 to i3  %v{new} = arith.ext{}i %n{new} : i3 to i6",
                    ["u", "s"][pick(2)]
                ),
                _ => writeln!(body, "%v{new} = arith.{name} %v{old}, {rhs} {flags} : i6"),
            }
            .unwrap();
        }
        let text = format!(
            "func.func @f(%v0: i6, %v1: i6) -> i2 {{\n{body}%r = arith.trunci %v9 : i6 to i2  return %r : i2 }}"
        );
        assert!(left(&text).split(' ').count() <= text.matches("arith.").count() - 8, "{text}");
    }
}

#[test]
fn the_node_budget_goes_to_the_rules_that_lowered_the_cost() {
    let mut body = String::new();
    for bit in 0..64 {
        writeln!(body, "%k{bit} = arith.constant {bit} : i64").unwrap();
    }
    for bit in 0..64 {
        let (from, sum) = ((bit * 37 + 11) % 64, if bit == 0 { "%k0".into() } else { format!("%s{}", bit - 1) });
        writeln!(body, "%a{bit} = arith.shrui %x, %k{from} : i64  %b{bit} = arith.andi %a{bit}, %k1 : i64").unwrap();
        writeln!(body, "%r{bit} = arith.shli %b{bit}, %k{bit} : i64  %s{bit} = arith.ori {sum}, %r{bit} : i64")
            .unwrap();
    }
    let size = left(&format!("func.func @f(%x: i64) -> i64 {{\n{body}return %s63 : i64 }}")).split(' ').count();
    assert!(size <= 64 * 3, "{size}");
}

#[test]
fn idioms_need_the_math_dialect() {
    let body = "%h = arith.shrui %x, %1 : i32  %m1 = arith.constant 0x55555555 : i32  %odd = arith.andi %h, %m1 : i32
        %pairs = arith.subi %x, %odd : i32  %m2 = arith.constant 0x33333333 : i32  %lo = arith.andi %pairs, %m2 : i32
        %up = arith.shrui %pairs, %2 : i32  %hi = arith.andi %up, %m2 : i32  %fours = arith.addi %lo, %hi : i32
        %4 = arith.constant 4 : i32  %down = arith.shrui %fours, %4 : i32  %both = arith.addi %fours, %down : i32
        %m4 = arith.constant 0x0f0f0f0f : i32  %bytes = arith.andi %both, %m4 : i32  %m8 = arith.constant 0x01010101 : i32
        %all = arith.muli %bytes, %m8 : i32  %24 = arith.constant 24 : i32  %r = arith.shrui %all, %24 : i32  return %r : i32";
    let text = function("i32", body);
    assert_eq!(kirin_tests::count(&kirin_tests::optimize(&text, &[kirin_fold::Pass::Saturate]), "math.ctpop"), 1);
    let group =
        kirin_core::Group::new().with::<kirin_dialects::func::FuncDialect>().with::<kirin_dialects::arith::Arith>();
    assert!(!kirin_tests::optimize_in(&group, &text, &[kirin_fold::Pass::Saturate]).to_string().contains("math"));
}
