//! Passes over functions of many blocks: random control-flow graphs, and long ones.

use std::fmt::Write;

use fastrand::Rng;
use kirin_fold::prelude::*;
use kirin_tests::{count, group, opt, parse, run};

/// `@f(x, y)`, whose blocks branch at random, and load and store three slots. It ends, since a counter guards each back edge.
fn random_graph(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let blocks = rng.usize(2..9);
    let mut text =
        "func.func @f(%x: i8, %y: i8) -> i8 {\n%one = arith.constant 1 : i8\n%zero = arith.constant 0 : i8\n"
            .to_owned();
    for slot in 0..3 {
        writeln!(text, "%s{slot} = memref.alloca() : memref<i8>\nmemref.store %y, %s{slot}[] : memref<i8>").unwrap();
    }
    writeln!(text, "%trips = arith.constant {} : i8\ncf.br ^b0(%x, %trips : i8, i8)", rng.usize(..4)).unwrap();
    for b in 0..blocks {
        writeln!(text, "^b{b}(%a{b}: i8, %left{b}: i8):").unwrap();
        let mut value = format!("%a{b}");
        for step in 0..rng.usize(..4) {
            let new = format!("%v{b}_{step}");
            let slot = format!("%s{}[] : memref<i8>", rng.usize(..3));
            let test = format!("{new}c = arith.cmpi slt, {value}, %y : i8");
            let statements = match rng.usize(..6) {
                0 => format!("{new} = arith.constant {} : i8", rng.i8(-2..3)),
                1 | 2 => format!("{new}l = memref.load {slot}\n{new} = arith.subi {new}l, {value} : i8"),
                3 => format!(
                    "{test}\nscf.if {new}c {{ memref.store {value}, {slot} }}\n{new} = arith.ori {value}, %zero : i8"
                ),
                _ => format!("memref.store {value}, {slot}\n{new} = arith.addi %one, {value} : i8"),
            };
            writeln!(text, "{statements}").unwrap();
            value = new;
        }
        let mut onward = || format!("^b{}({value}, %left{b} : i8, i8)", rng.usize(b + 1..=blocks));
        let (first, second) = (onward(), onward());
        let branch = match rng.usize(..5) {
            0 => format!("cf.br {first}"),
            1 => format!("cf.switch {value} : i8, [default: {first}, 1: {second}]"),
            2 => format!("%c{b} = arith.cmpi slt, {value}, %x : i8\ncf.cond_br %c{b}, {first}, {second}"),
            _ => format!(
                "%less{b} = arith.subi %left{b}, %one : i8\n%c{b} = arith.cmpi sgt, %left{b}, %zero : i8
                 cf.cond_br %c{b}, ^b{}({value}, %less{b} : i8, i8), {first}",
                rng.usize(..=b)
            ),
        };
        writeln!(text, "{branch}").unwrap();
    }
    text + &format!(
        "^b{blocks}(%a: i8, %left: i8):\n%last = memref.load %s0[] : memref<i8>\n%r = arith.xori %a, %last : i8\nreturn %r : i8\n}}"
    )
}

fn results(ir: &Ir) -> Vec<Vec<Datum>> {
    let inputs = [[0, 0], [1, 5], [7, -3], [-9, 2]];
    let call =
        |inputs: [i128; 2]| Interpreter::new(ir).call("f", inputs.map(|input| Int::new(8, input).into())).unwrap();
    inputs.map(call).into()
}

#[test]
fn random_graphs_keep_their_results() {
    let group = group();
    let optimizer = Optimizer::new(&group);
    let passes = kirin_fold::standard_passes();
    for seed in 0..400 {
        let original = Ir::parse(&group, &random_graph(seed)).unwrap();
        for pipeline in ["any(mem2reg)", "any(unroll)", "any(mem2reg, unroll{budget=60})"] {
            let mut ir = original.clone();
            kirin_fold::Pipeline::parse(pipeline, &passes).unwrap().run(&optimizer, &mut ir).unwrap();
            ir.verify_type().unwrap_or_else(|error| panic!("seed {seed}, {pipeline}: {error}\n{ir}"));
            assert_eq!(results(&ir), results(&original), "seed {seed}, {pipeline}\n{original}became\n{ir}");
            assert!(!pipeline.contains("mem2reg") || count(&ir, "memref.load") == 0, "seed {seed}\n{ir}");
        }
    }
}

#[test]
fn a_second_canonicalization_changes_nothing() {
    let group = group();
    let optimizer = Optimizer::new(&group);
    for seed in 0..1500 {
        let mut ir = Ir::parse(&group, &random_graph(seed)).unwrap();
        optimizer.run(Pass::Canonicalize, &mut ir).unwrap();
        let once = ir.to_text();
        optimizer.run(Pass::Canonicalize, &mut ir).unwrap();
        assert_eq!(ir.to_text(), once, "seed {seed}");
    }
}

/// `@f(x)`: a loop of branches for each of `ends`, each of which counts up to that from `start` and sums its counter.
fn loops_in_a_row(start: impl Fn(usize) -> String, ends: &[&str]) -> String {
    let mut text =
        "func.func @f(%x: i32) -> i32 {\n%zero = arith.constant 0 : i32\n%one = arith.constant 1 : i32\n".to_owned();
    let mut sum = "%x".to_owned();
    for (k, end) in ends.iter().enumerate() {
        let end = if *end == "x" { "arith.addi %x, %zero".into() } else { format!("arith.constant {end}") };
        writeln!(
            text,
            "%end{k} = {end} : i32
             cf.br ^head{k}({}, {sum} : i32, i32)
           ^head{k}(%i{k}: i32, %sum{k}: i32):
             %scaled{k} = arith.muli %sum{k}, %x : i32
             %total{k} = arith.xori %scaled{k}, %i{k} : i32
             %next{k} = arith.addi %i{k}, %one : i32
             %more{k} = arith.cmpi slt, %next{k}, %end{k} : i32
             cf.cond_br %more{k}, ^head{k}(%next{k}, %total{k} : i32, i32), ^after{k}
           ^after{k}:",
            start(k)
        )
        .unwrap();
        sum = format!("%total{k}");
    }
    text + &format!("return {sum} : i32\n}}")
}

/// How many loops unrolling leaves.
fn loops_left(text: &str, flag: &str) -> usize {
    let unrolled = opt(&[flag], text).stdout;
    assert_eq!(run(&unrolled, "f(3)"), run(text, "f(3)"));
    count(&parse(&unrolled), "cf.cond_br")
}

#[test]
fn loops_side_by_side_are_unrolled_together() {
    let from_zero = |_| "%zero".to_owned();
    // One at a time, these would use up the work that the pass may do.
    assert_eq!(loops_left(&loops_in_a_row(from_zero, &["2"; 600]), "--unroll"), 0);
    assert_eq!(loops_left(&loops_in_a_row(from_zero, &["3", "x", "5000", "5"]), "--unroll=budget=100"), 2);
    // Either fits, but not both.
    assert_eq!(loops_left(&loops_in_a_row(from_zero, &["25", "25"]), "--unroll=budget=100"), 1);

    let from_previous = |k: usize| if k == 0 { "%zero".into() } else { format!("%next{}", k - 1) };
    assert_eq!(loops_left(&loops_in_a_row(from_previous, &["2", "5", "7", "8"]), "--unroll"), 0);
}
