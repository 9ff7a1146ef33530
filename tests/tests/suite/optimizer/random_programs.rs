//! Random programs must do after each pass what they did before.

use kirin_core::Ir;
use kirin_fold::cfg::DominatorWalk;
use kirin_fold::{Budget, Dataflow, Greedy, Optimizer, Pass, Report};
use kirin_tests::random::{Effects, Generator, seeds};
use kirin_tests::{assert_round_trip, group};

fn preserves_behaviour(passes: &[Pass], budget: Budget) {
    let group = group().with::<Effects>();
    let (optimizer, mut judged) = (Optimizer::new(&group).with_budget(budget).with_rewrite_checks(true), 0);
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let original = Ir::parse(&group, &generator.function(6 + seed as usize % 50)).unwrap();
        let mut ir = original.clone();
        for &pass in passes {
            optimizer.run(pass, &mut ir).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{original}"));
            assert_round_trip(&ir);
            judged += generator.compare(&original, &ir).unwrap_or_else(|run| panic!("seed {seed}, {pass:?}, {run}"));
        }
    }
    assert!(judged > seeds().end * 3, "only {judged} runs were defined");
}

#[test]
fn greedy_passes() {
    preserves_behaviour(&[Pass::Cse, Pass::Dce, Pass::Canonicalize, Pass::Cse, Pass::Canonicalize], Budget::default());
}

#[test]
fn inlining_and_code_motion() {
    preserves_behaviour(
        &[Pass::LoopInvariantCodeMotion, Pass::Inline, Pass::Canonicalize, Pass::LoopInvariantCodeMotion],
        Budget::default(),
    );
}

#[test]
fn saturation_never_leaves_more_than_the_greedy_passes() {
    let group = group().with::<Effects>();
    let optimizer = Optimizer::new(&group);
    for seed in seeds() {
        let size = |passes: &[Pass]| {
            let mut ir = Ir::parse(&group, &Generator::new(seed).function(40)).unwrap();
            passes.iter().for_each(|&pass| drop(optimizer.run(pass, &mut ir).unwrap()));
            ir.root()
                .walk()
                .filter(|stmt| !stmt.is_constant() && (!stmt.is_terminator() || stmt.successors().len() > 0))
                .count()
        };
        assert!(size(&[Pass::Saturate]) <= size(&[Pass::Simplify]), "seed {seed}");
        assert!(size(&[Pass::Simplify]) <= size(&[Pass::Canonicalize, Pass::Cse]), "seed {seed}");
    }
}

#[test]
fn simplification() {
    preserves_behaviour(&[Pass::Simplify], Budget::default());
}

#[test]
fn saturation() {
    preserves_behaviour(&[Pass::Saturate], Budget::default());
}

/// The greedy driver would fold away most of the poison before the e-graph saw it.
#[test]
fn saturation_alone() {
    let mut budget = Budget::default();
    budget.starts_greedily = false;
    preserves_behaviour(&[Pass::Saturate], budget);
}

#[test]
fn an_attached_driver_misses_nothing_that_a_new_one_finds() {
    let group = group().with::<Effects>();
    let optimizer = Optimizer::new(&group);
    let no_facts = Dataflow::default();
    let mut refolded = 0;
    for seed in seeds() {
        let mut module = Ir::parse(&group, &Generator::new(seed).function(60)).unwrap();
        for ir in module.nested_mut() {
            let mut driver = Greedy::new(&optimizer).attach(ir);
            driver.run(&no_facts, &mut Report::default()).unwrap();
            // Making two operands the same lets rules answer, there and further on.
            let ir = driver.ir();
            let walk = DominatorWalk::new(ir);
            for id in walk.stmts().step_by(3) {
                let stmt = ir.stmt(id);
                if let [first, second] = stmt.operands().collect::<Vec<_>>()[..]
                    && stmt.is_commutative()
                    && ir.ty(first) == ir.ty(second)
                {
                    ir.set_operand(id, 1, first);
                }
            }
            let mut report = Report::default();
            driver.run(&no_facts, &mut report).unwrap();
            refolded += report.firings().count();
        }
        let mut again = Ir::parse(&group, &module.to_string()).unwrap();
        let report = optimizer.run(Pass::Canonicalize, &mut again).unwrap();
        assert_eq!(report.firings().count(), 0, "seed {seed}: {}", report.statistics());
    }
    assert!(refolded > 20, "only {refolded} rules fired after the edits");
}

#[test]
fn canonicalizing_again_changes_nothing() {
    let group = group().with::<Effects>();
    let optimizer = Optimizer::new(&group);
    for seed in seeds() {
        let mut ir = Ir::parse(&group, &Generator::new(seed).function(60)).unwrap();
        optimizer.run(Pass::Canonicalize, &mut ir).unwrap();
        let mut again = Ir::parse(&group, &ir.to_string()).unwrap();
        optimizer.run(Pass::Canonicalize, &mut again).unwrap();
        assert_eq!(again.to_string(), ir.to_string(), "seed {seed}");
    }
}

#[test]
fn conversions() {
    preserves_lowered_behaviour("cse");
}

#[test]
fn dataflow_and_saturation_on_branches() {
    preserves_lowered_behaviour("loop-invariant-code-motion,saturate");
    preserves_lowered_behaviour("sccp,int-range-optimizations");
    preserves_lowered_behaviour("unroll{budget=300}");
}

fn preserves_lowered_behaviour(passes: &str) {
    let (group, mut judged) = (group().with::<Effects>(), 0);
    let all = [kirin_dialects::passes(), kirin_fold::standard_passes()].concat();
    let lowering = "convert-scf-to-cf,arith-expand,convert-bit-to-arith,lower-affine";
    let pipeline = kirin_fold::Pipeline::parse(&format!("builtin.module({lowering},{passes})"), &all).unwrap();
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let original = Ir::parse(&group, &generator.function(6 + seed as usize % 50)).unwrap();
        let mut ir = original.clone();
        pipeline.run(&Optimizer::new(&group), &mut ir).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_round_trip(&ir);
        assert!(["scf.", "ceildiv", "floordiv"].iter().all(|name| !ir.to_string().contains(name)), "{ir}");
        judged += generator.compare(&original, &ir).unwrap_or_else(|run| panic!("seed {seed}, {run}"));
    }
    assert!(judged > seeds().end, "only {judged} runs were defined");
}
