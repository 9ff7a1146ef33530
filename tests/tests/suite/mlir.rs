//! mlir-opt judges random programs: it must read what we write, and what it makes of a program must do the same.

use std::io::Write;
use std::process::Command;

use kirin_core::{Group, Ir};
use kirin_dialects::arith::Arith;
use kirin_dialects::func::FuncDialect;
use kirin_dialects::scf::Scf;
use kirin_fold::{Optimizer, Pass};
use kirin_tests::group;
use kirin_tests::random::{Effects, Generator, seeds};

const SEPARATOR: &str = "// -----\n";

/// What mlir-opt writes for each of `programs`.
fn mlir_opt(flags: &[&str], programs: &[String]) -> Vec<String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(programs.join(SEPARATOR).as_bytes()).unwrap();
    let output = Command::new("mlir-opt-22")
        .args(["--allow-unregistered-dialect", "--split-input-file"])
        .args(flags)
        .arg(file.path())
        .output()
        .expect("mlir-opt-22 should be installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let written: Vec<String> = String::from_utf8(output.stdout).unwrap().split(SEPARATOR).map(Into::into).collect();
    assert_eq!(written.len(), programs.len());
    written
}

/// `ir` in the custom form, but for the dialects that MLIR lacks.
fn custom_text(ir: &Ir) -> String {
    let shared = Group::new().with::<FuncDialect>().with::<Arith>().with::<Scf>().allow_unknown(true);
    let generic = ir.to_generic_text();
    let custom = Ir::parse(&shared, &generic).unwrap().to_text();
    // mlir-opt writes `default: ^bb1(%0#1 : i8)` in a `cf.switch` too, but cannot read it.
    if custom.lines().any(|line| line.contains("default: ^") && line.contains('#')) { generic } else { custom }
}

/// Takes each program through `passes`, `print`, and mlir-opt with `flags`, and compares it with what it was.
fn survives(passes: &[Pass], print: fn(&Ir) -> String, flags: &[&str]) {
    let group = group().with::<Effects>();
    let (optimizer, mut originals, mut printed) = (Optimizer::new(&group), Vec::new(), Vec::new());
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let original = Ir::parse(&group, &generator.function(6 + seed as usize % 50)).unwrap();
        let mut ir = original.clone();
        passes.iter().for_each(|&pass| drop(optimizer.run(pass, &mut ir).unwrap()));
        printed.push(print(&ir));
        originals.push((seed, generator, original));
    }
    let mut judged = 0;
    for ((seed, mut generator, original), text) in originals.into_iter().zip(mlir_opt(flags, &printed)) {
        let theirs = Ir::parse(&group, &text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        judged += generator.compare(&original, &theirs).unwrap_or_else(|run| panic!("seed {seed}, {run}"));
    }
    assert!(judged > seeds().end * 3, "only {judged} runs were defined");
}

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn each_side_reads_both_forms_of_the_other() {
    survives(&[], custom_text, &["--mlir-print-op-generic"]);
    survives(&[], Ir::to_generic_text, &[]);
}

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn mlir_reads_what_the_passes_leave() {
    survives(&[Pass::Canonicalize, Pass::Cse], custom_text, &[]);
    survives(&[Pass::Inline, Pass::LoopInvariantCodeMotion, Pass::Saturate], custom_text, &[]);
}

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn the_folds_of_mlir_agree_with_our_meanings() {
    survives(&[], Ir::to_generic_text, &["--canonicalize", "--cse"]);
}
