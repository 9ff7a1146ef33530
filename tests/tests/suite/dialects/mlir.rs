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

fn run_mlir_opt(flags: &[&str], programs: &[String]) -> std::process::Output {
    let mut file = tempfile::NamedTempFile::with_suffix(".mlir").unwrap();
    file.write_all(programs.join(SEPARATOR).as_bytes()).unwrap();
    Command::new("mlir-opt-22")
        .args(["--allow-unregistered-dialect", "--split-input-file"])
        .args(flags)
        .arg(file.path())
        .output()
        .expect("mlir-opt-22 should be installed")
}

/// Whether mlir-opt accepts each of `programs`. It writes nothing for one that it does not.
pub fn accepted_by_mlir(programs: &[String]) -> Vec<bool> {
    let written = String::from_utf8(run_mlir_opt(&[], programs).stdout).unwrap();
    let accepted: Vec<bool> = written.split(SEPARATOR).map(|part| !part.trim().is_empty()).collect();
    assert_eq!(accepted.len(), programs.len());
    accepted
}

/// What mlir-opt writes for each of `programs`.
pub fn mlir_opt(flags: &[&str], programs: &[String]) -> Vec<String> {
    let output = run_mlir_opt(flags, programs);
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

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn views_get_a_warning_exactly_if_mlir_rejects_them() {
    let group = group();
    let optimizer = Optimizer::new(&group);
    let mut programs = Vec::new();
    for seed in 0..super::views::CHAINS {
        let text = kirin_tests::random::views::chain(seed).text;
        let mut ir = Ir::parse(&group, &text).unwrap();
        optimizer.run(Pass::Canonicalize, &mut ir).unwrap();
        // Some types are made wrong, by forgetting or claiming a stride.
        let changed =
            if seed % 2 == 0 { text.replace("strided<[1", "strided<[?") } else { text.replace("?], off", "1], off") };
        programs.extend([text, ir.to_text(), changed]);
    }
    let mut rejected = 0;
    for (text, is_accepted) in programs.iter().zip(accepted_by_mlir(&programs)) {
        let complaints = Ir::parse(&group, text).map_or_else(|error| vec![error], |ir| ir.warnings());
        assert_eq!(complaints.is_empty(), is_accepted, "{:?}\n{text}", complaints.first().map(ToString::to_string));
        rejected += usize::from(!is_accepted);
    }
    assert!((100..programs.len() / 3).contains(&rejected), "{rejected} were rejected");
}
