//! Passes of one's own, pipelines, analyses and builders.

use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_core::Severity;
use kirin_dialects::arith::{AddI, CmpI, IntPredicate, MulI};
use kirin_dialects::func::Func;
use kirin_dialects::scf::{For, If, While};
use kirin_fold::prelude::*;
use kirin_fold::{CallGraph, CustomPass, Dominance, IrAnalysis, Loops, Pipeline, Scope, SymbolUses};
use kirin_opt::Tool;
use kirin_tests::{count, group, parse, run};

const TWO: &str = "func.func @f(%x: i8) -> i8 {\n%r = arith.addi %x, %x : i8\nreturn %r : i8 }
    func.func @g(%x: i8) -> i8 {\n%r = arith.addi %x, %x : i8\nreturn %r : i8 }  func.func private @h()";

fn run_tool(tool: &Tool, arguments: &[&str]) -> (u8, String, String) {
    let (mut out, mut log) = (Vec::new(), Vec::new());
    let status = tool.run(arguments, &mut TWO.as_bytes(), &mut out, &mut log);
    (status, String::from_utf8(out).unwrap(), String::from_utf8(log).unwrap())
}

#[test]
fn a_pass_gets_a_flag_options_and_reports() {
    let pass = CustomPass::new("find-sums", "Points at sums", Scope::Function, |ir, context| {
        let severity = if context.option("strict")? { Severity::Error } else { Severity::Remark };
        for sum in ir.root().walk().filter(|stmt| stmt.is::<AddI>()) {
            context.emit(sum.error("a sum").with_severity(severity));
            context.changed("seen", sum.location());
        }
        Ok(())
    });
    let tool = Tool::new(group()).with_pass(pass.with_option("strict", false, "refuse them"));
    assert!(run_tool(&tool, &["--help"]).1.contains("strict=false: refuse them"));
    let (status, _, log) = run_tool(&tool, &["-find-sums", "--stats", "--explain"]);
    assert_eq!((status, log.matches("remark: `arith.addi`: a sum").count()), (0, 2));
    assert!(log.contains("2  seen") && log.contains(": find-sums: seen"), "{log}");
    let (status, out, log) = run_tool(&tool, &["--find-sums=strict"]);
    assert_eq!((status, out.as_str(), log.matches("error:").count()), (1, "", 2));
    assert_eq!(log, run_tool(&tool, &["--pass-pipeline=any(find-sums{strict=true})", "--mlir-disable-threading"]).2);
    assert_eq!(run_tool(&tool, &["--find-sums=loose"]).0, 2);
}

#[test]
fn a_module_pass_of_ones_own_never_gets_a_function() {
    let tool = Tool::new(group()).with_pass(CustomPass::new("whole", "", Scope::Module, |ir, _| {
        assert_eq!(ir.root().name(), "builtin.module");
        Ok(())
    }));
    assert_eq!(run_tool(&tool, &["--pass-pipeline=builtin.module(whole)"]).0, 0);
    for anchor in ["func.func", "any"] {
        let (status, _, log) = run_tool(&tool, &[&format!("--pass-pipeline=builtin.module({anchor}(whole))")]);
        assert!(
            status == 1 && log.contains("`whole` runs on a module, so it cannot be nested under `func.func`"),
            "{log}"
        );
    }
}

#[test]
fn a_set_of_rules_is_a_pass() {
    static DOUBLE: StaticFolder<AddI> = folder![|x, x| MulI::new(x, x.number(2))];
    static RULES: RuleSet = RuleSet::new("double", &[&DOUBLE]);
    let tool = Tool::new(group()).with_pass(CustomPass::of_rules(&RULES, ""));
    assert_eq!(run_tool(&tool, &["--double"]).1.matches("arith.muli").count(), 2);
    assert_eq!(run_tool(&tool, &["--check-rules", "double"]).1, "1 passed, 0 wrong, 0 unchecked\n");
}

#[test]
fn verify_each_names_the_pass_that_broke_the_ir() {
    let tool = Tool::new(group()).with_pass(CustomPass::new("break", "", Scope::Function, |ir, _| {
        ir.delete(ir.root().children().last().unwrap().id())
    }));
    let (status, _, log) = run_tool(&tool, &["--cse", "--break", "--verify-each"]);
    assert!(status == 1 && log.contains("the pass `break` left the IR so"), "{log}");
}

#[test]
fn an_analysis_is_kept_until_an_edit_outdates_it() {
    static RUNS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    struct Counted<const FLOW: bool>;
    impl<const FLOW: bool> IrAnalysis for Counted<FLOW> {
        const ONLY_CONTROL_FLOW: bool = FLOW;
        fn of(_: &Ir) -> Self {
            RUNS[usize::from(FLOW)].fetch_add(1, Ordering::Relaxed);
            Self
        }
    }
    let asking = |expected: [usize; 2]| {
        CustomPass::new("ask", "", Scope::Function, move |ir, context| {
            context.analysis::<Counted<false>>(ir);
            context.analysis::<Counted<true>>(ir);
            assert_eq!(RUNS.each_ref().map(|runs| runs.load(Ordering::Relaxed)), expected);
            Ok(())
        })
    };
    let mut ir = parse("func.func @f(%x: i8) { %r = arith.addi %x, %x : i8  cf.br ^next  ^next: return }");
    let pipeline = Pipeline::new().then(asking([1, 1])).then(Pass::Cse).then(Pass::Dce).then(asking([2, 1]));
    let pipeline = pipeline.then(asking([2, 1])).then(Pass::Canonicalize).then(asking([3, 2]));
    pipeline.run(&Optimizer::new(&group()), &mut ir).unwrap();
}

#[test]
fn the_public_analyses() {
    let module = parse(
        "func.func @f(%c: i1) { call @g() : () -> ()  call @g() : () -> ()  cf.br ^outer
         ^outer: cf.br ^inner  ^inner: cf.cond_br %c, ^inner, ^latch  ^latch: cf.cond_br %c, ^outer, ^end
         ^end: return  ^dead: cf.br ^inner }
         func.func @g() { call @g() : () -> ()  return }",
    );
    let [f, g] = module.root().children().collect::<Vec<_>>()[..] else { panic!() };
    let blocks: Vec<Block> = f.body().blocks(f.regions().next().unwrap()).collect();
    let [entry, outer, inner, latch, end, dead] = blocks[..] else { panic!() };
    let (dominance, loops) = (Dominance::of(f.body()), Loops::of(f.body()));
    assert!(dominance.dominates(outer, end) && !dominance.dominates(latch, inner) && !dominance.is_reachable(dead));
    assert_eq!(dominance.immediate_dominator(end), Some(latch));
    assert_eq!(
        [entry, inner, latch, end, dead].map(|block| loops.innermost(block)),
        [None, Some(inner), Some(outer), None, None]
    );
    assert_eq!((loops.headers(), loops.parent(inner), loops.parent(outer)), (&[inner, outer][..], Some(outer), None));
    let calls = CallGraph::of(&module);
    assert_eq!(calls.callees_first(), [(g.id(), true), (f.id(), false)]);
    assert_eq!((calls.callees(f.id()).count(), calls.callers(g.id()).count()), (1, 2));
    assert_eq!(SymbolUses::of(&module).users(&"g".into()), [f.id(), g.id()]);
}

#[test]
fn a_rewrite_can_ask_for_facts() {
    static SMALL: Rewrites<AddI> = Rewrites::new(&[Rewrite::new("small", |add, ir| {
        if ir.fact::<IntRange>(add.lhs).is_non_negative() { ir.replace_with_values(&[add.lhs]) } else { Ok(()) }
    })]);
    static RULES: RuleSet = RuleSet::new("small", &[&SMALL]);
    let mut ir = parse(
        "func.func @f(%x: i8, %y: i16) -> i16 { %e = arith.extui %x : i8 to i16
         %a = arith.addi %e, %y : i16  %b = arith.addi %y, %a : i16  return %b : i16 }",
    );
    Optimizer::new(&group()).with_rules(&RULES).run(Pass::Canonicalize, &mut ir).unwrap();
    assert_eq!(count(&ir, "arith.addi"), 1);
}

#[test]
fn builders_nest() -> Result<(), Error> {
    let (mut ir, number) = (Ir::new(&group()), |value| Constant::new(Type::int(32), Int::new(32, value)));
    // The sum of the numbers from 3 below n, doubled until it is at least 100.
    let function = Func::build("f", [Type::int(32)], |body, n| {
        body.build(For::build(number(0), n[0], number(1), |body, i| body.value(MulI::new(i, i)).map(drop)))?;
        let zero = body.value(number(0))?;
        let sum = body.build(For::build_carrying(zero, n[0], number(1), [zero], |body, i, sum| {
            let is_small = CmpI::new(IntPredicate::Slt, i, number(3));
            Ok(body
                .build(If::build(is_small, |_| Ok(sum.to_vec()), |arm| Ok(vec![arm.value(AddI::new(sum[0], i))?])))?
                .results)
        }))?;
        let doubled = While::build(
            sum.results,
            |before, x| Ok((before.value(CmpI::new(IntPredicate::Slt, x[0], number(100)))?, x.to_vec())),
            |after, x| Ok(vec![after.value(AddI::new(x[0], x[0]))?]),
        );
        Ok(body.build(doubled)?.results)
    });
    ir.at(Position::End(ir.body_block().unwrap())).build(function)?;
    ir.verify_type()?;
    assert_eq!(run(&ir.to_string(), "f(6)"), "192");

    let function = ir.root().children().next().unwrap().id();
    assert!(ir.set_signature(function, Vec::new(), Vec::new()).is_err());
    ir.set_signature(function, vec![Type::int(32), Type::I1], vec![Type::int(32)])?;
    assert_eq!(run(&ir.to_string(), "f(6, true)"), "192");
    Ok(())
}
