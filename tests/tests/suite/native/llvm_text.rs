//! `--emit llvm`. Compiled by clang, it must compute what the interpreter does, and link with C and with what MLIR compiled.

use std::fmt::Write;
use std::process::Command;

use kirin_core::meaning::FaultKind;
use kirin_core::{FloatFormat, SymbolTable};
use kirin_fold::prelude::*;
use kirin_native::to_llvm;
use kirin_tests::random::cases::{self, Case};
use kirin_tests::{group, opt, parse};

fn llvm(text: &str) -> String {
    to_llvm(&parse(text)).unwrap()
}

#[test]
fn flags_are_kept() {
    let module = llvm(
        "func.func @f(%a: i32, %x: f32) -> (i8, f32) {
          %b = arith.addi %a, %a overflow<nsw> : i32
          %c = arith.shli %b, %a overflow<nsw, nuw> : i32
          %d = arith.divui %c, %a exact : i32
          %e = arith.trunci %d overflow<nuw> : i32 to i8
          %y = arith.mulf %x, %x fastmath<nnan,contract> : f32
          %z = math.sqrt %y fastmath<fast> : f32
          return %e, %z : i8, f32
        }",
    );
    for expected in [
        "add nsw i32",
        "shl nuw nsw i32",
        "udiv exact i32",
        "trunc nuw i32",
        "fmul nnan contract float",
        "call fast float @llvm.sqrt.f32",
    ] {
        assert!(module.contains(expected), "no `{expected}` in\n{module}");
    }
}

#[test]
fn names_are_quoted_and_narrow_integers_extended() {
    let module = llvm(
        r#"func.func private @"a \"b\"\0A"(i1, i8, ui16, i32)  func.func @"1st"(%x: i1) -> i1 { return %x : i1 }"#,
    );
    assert!(module.contains(r#"declare void @"a \22b\22\0A"(i1 zeroext, i8 signext, i16 zeroext, i32)"#), "{module}");
    assert!(module.contains(r#"define zeroext i1 @"1st"(i1 %"#), "{module}");
}

#[test]
fn what_has_no_native_form_is_a_located_error() {
    for (body, message) in [
        (r#""io.read"() : () -> ()"#, "`io.read`: it cannot be written as LLVM"),
        ("%t = arith.constant dense<1> : tensor<2xi8>", "LLVM has no type for `tensor<2xi8>`"),
        ("%m = memref.alloc() : memref<8xi8, affine_map<(i) -> (i mod 4)>>", "has no strides"),
    ] {
        let outcome =
            opt(&["--allow-unregistered-dialect", "--emit", "llvm"], format!("func.func @f() {{\n{body}\nreturn }}"));
        assert!(
            outcome.status == 1 && outcome.stderr.contains(":2:") && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
}

/// Compiles and links the files, which are given by name and text, and runs the program.
fn run_with_clang(level: &str, files: &[(&str, &str)]) -> std::process::Output {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut clang = Command::new("clang-22");
    let compiled = clang
        .current_dir(folder.path())
        .args([level, "-w", "-lm"])
        .args(files.iter().map(|(name, _)| name))
        .output()
        .unwrap();
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
    Command::new(folder.path().join("a.out")).output().unwrap()
}

/// The type that LLVM has for a number or a vector.
fn llvm_type(ty: &Type) -> String {
    let mut text = match ty.element().float_format() {
        Some(format) => ["half", "bfloat", "float", "double", "x86_fp80", "fp128"][format as usize].into(),
        None => format!("i{}", ty.element().int_width().unwrap()),
    };
    for (depth, size) in shape(ty).into_iter().rev().enumerate() {
        text = if depth == 0 { format!("<{size} x {text}>") } else { format!("[{size} x {text}]") };
    }
    text
}

fn shape(ty: &Type) -> Vec<u64> {
    ty.static_shape().filter(|_| ty.is_shaped()).unwrap_or_default()
}

fn literal(ty: &Type, datum: &Datum) -> String {
    let lane = |index: u64| match datum.lane(index as usize).to_bits() {
        Some(bits) => format!("{0} bitcast (i{1} {bits} to {0})", llvm_type(ty.element()), bits.width()),
        None => format!("{} poison", llvm_type(ty.element())),
    };
    let row = |first: u64, count: u64| {
        format!(
            "<{count} x {}> <{}>",
            llvm_type(ty.element()),
            Vec::from_iter((first..first + count).map(lane)).join(", ")
        )
    };
    match shape(ty)[..] {
        [] => lane(0),
        [count] => row(0, count),
        [rows, count, ..] => format!(
            "{} [{}]",
            llvm_type(ty),
            Vec::from_iter((0..rows).map(|index| row(index * count, count))).join(", ")
        ),
    }
}

/// A function that makes one call, and prints each lane of the results that is not poison, as 256 bits on a line.
fn driver(name: &str, callee: &str, signature: &Type, arguments: &[Datum], expected: &[Datum]) -> String {
    let signature = signature.as_function().unwrap();
    let types = Vec::from_iter(signature.results().iter().map(llvm_type));
    let all = if types.len() == 1 { types[0].clone() } else { format!("{{{}}}", types.join(", ")) };
    let arguments =
        Vec::from_iter(signature.inputs().iter().zip(arguments).map(|(ty, datum)| literal(ty, datum))).join(", ");
    let mut text = format!("define void @{name}() {{\n%all = call {all} @{callee}({arguments})\n");
    for (position, (ty, expected)) in signature.results().iter().zip(expected).enumerate() {
        let (lane_type, width, shape) = (llvm_type(ty.element()), ty.element().bit_width().unwrap_or(64), shape(ty));
        for lane in (0..shape.iter().product::<u64>()).filter(|&lane| !expected.lane(lane as usize).is_poison()) {
            let name = format!("%r{position}.{lane}");
            let mut path = if types.len() == 1 { String::new() } else { format!(", {position}") };
            if let [_, count] = shape[..] {
                path += &format!(", {}", lane / count);
            }
            let row =
                if path.is_empty() { format!("freeze {all} %all") } else { format!("extractvalue {all} %all{path}") };
            let pick = match shape.last() {
                Some(count) => format!("extractelement <{count} x {lane_type}> {name}.row, i64 {}", lane % count),
                None => format!("freeze {lane_type} {name}.row"),
            };
            let widen = if width == 256 { "bitcast" } else { "zext" };
            writeln!(text, "{name}.row = {row}\n{name} = {pick}\n{name}.bits = bitcast {lane_type} {name} to i{width}")
                .unwrap();
            writeln!(text, "{name}.wide = {widen} i{width} {name}.bits to i256\nstore i256 {name}.wide, ptr @lane\ncall void @show()").unwrap();
        }
    }
    text + "ret void\n}\n"
}

const SHOW: &str = r#"#include <stdio.h>
unsigned long lane[4] __attribute__((aligned(32)));
void show(void) { printf("%016lx%016lx %016lx%016lx\n", lane[3], lane[2], lane[1], lane[0]); }"#;

fn read_lane(line: &str, expected: &Datum) -> Datum {
    let width = expected.to_bits().unwrap().width();
    let (high, low) = line.split_once(' ').unwrap();
    let [high, low] = [high, low].map(|half| Int::from_bits(width, u128::from_str_radix(half, 16).unwrap()));
    let bits = high.shift_left(128) | low;
    if let Datum::Float(float) = expected { Float::with_bits(float.format(), &bits).into() } else { bits.into() }
}

/// The C library's routines may differ from the interpreter's in the last bits.
fn is_near(expected: &Datum, actual: &Datum) -> bool {
    expected.to_bits().zip(actual.to_bits()).is_some_and(|(a, b)| (&a - &b + a.like(4)).is_below(9))
}

/// Compiles all cases as one module, and compares each call that the interpreter finds defined.
fn agree_with_the_interpreter(cases: &[Case], level: &str) {
    let mut modules = String::new();
    let mut drivers = String::from("@lane = external global i256\ndeclare void @show()\n");
    let mut main = String::from("define i32 @main() {\n");
    let mut lanes = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let text = Vec::from_iter(case.text.lines().filter(|line| !line.contains("effect.log"))).join("\n");
        writeln!(modules, "module @m{number} {{\n{text}\n}}").unwrap();
        let ir = Ir::parse(&group(), &text).unwrap();
        let signature: Type = SymbolTable::new(ir.root()).get(&"f".into()).unwrap().attribute("function_type").unwrap();
        let mut interpreter = Interpreter::new(&ir);
        for (call, arguments) in case.calls.iter().enumerate() {
            let expected = match interpreter.call("f", arguments.clone()) {
                Err(failure) if matches!(failure.fault().kind(), FaultKind::Undefined | FaultKind::Raised) => continue,
                outcome => outcome.unwrap(),
            };
            let name = format!("call{number}.{call}");
            drivers += &driver(&name, &format!("m{number}.f"), &signature, arguments, &expected);
            writeln!(main, "call void @{name}()").unwrap();
            for (result, ty) in expected.iter().zip(signature.as_function().unwrap().results()) {
                let all = (0..shape(ty).iter().product::<u64>()).map(|lane| result.lane(lane as usize).clone());
                lanes.extend(all.filter(|lane| !lane.is_poison()).map(|lane| (case, arguments, lane)));
            }
        }
    }
    let module = to_llvm(&Ir::parse(&group(), &modules).unwrap()).unwrap() + &drivers + &main + "ret i32 0\n}\n";
    let output = run_with_clang(level, &[("module.ll", &module), ("show.c", SHOW)]);
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && lanes.len() > cases.len() && printed.lines().count() == lanes.len(),
        "{:?}",
        output.status
    );
    let mut wrong = Vec::new();
    for (line, (case, arguments, expected)) in printed.lines().zip(lanes) {
        let actual = read_lane(line, &expected);
        let is_right = case.agrees(std::slice::from_ref(&expected), std::slice::from_ref(&actual));
        if !(is_right || case.text.contains("a routine") && is_near(&expected, &actual)) {
            wrong.push(format!("{arguments:?} gives {actual:?}, not {expected:?}, in\n{}", case.text));
        }
    }
    assert!(wrong.is_empty(), "{} lanes differ:\n{}", wrong.len(), wrong[..wrong.len().min(20)].join("\n"));
}

#[test]
#[ignore = "needs clang-22"]
fn each_statement_agrees_with_the_interpreter() {
    let mut cases = cases::statements();
    // Debian's C runtime has no conversion to `bf16`. Such statements are still compiled, below.
    let (brain_floats, others): (Vec<Case>, Vec<Case>) =
        cases.drain(..).partition(|case| case.text.contains(FloatFormat::BF16.name()));
    agree_with_the_interpreter(&others, "-O0");
    let modules =
        brain_floats.iter().enumerate().map(|(number, case)| format!("module @m{number} {{\n{}\n}}\n", case.text));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("module.ll"), llvm(&String::from_iter(modules))).unwrap();
    assert!(
        Command::new("clang-22").current_dir(folder.path()).args(["-w", "-c", "module.ll"]).status().unwrap().success()
    );
}

#[test]
#[ignore = "needs clang-22"]
fn programs_agree_with_the_interpreter() {
    let mut cases = cases::memory_programs();
    cases.extend((0..100).map(cases::chain_of_views));
    cases.extend((0..200).map(cases::program));
    agree_with_the_interpreter(&cases, "-O0");
}

#[test]
#[ignore = "needs clang-22 and mlir-opt-22"]
fn functions_link_with_those_of_mlir_and_with_c() {
    let theirs = "
      func.func @last(%m: memref<?x3xf64, strided<[?, 1], offset: ?>>, %row: index) -> (f64, memref<*xf64>) {
        %two = arith.constant 2 : index
        %cell = memref.load %m[%row, %two] : memref<?x3xf64, strided<[?, 1], offset: ?>>
        %any = memref.cast %m : memref<?x3xf64, strided<[?, 1], offset: ?>> to memref<*xf64>
        return %cell, %any : f64, memref<*xf64>
      }";
    let ours = r#"
      func.func private @last(memref<?x3xf64, strided<[?, 1], offset: ?>>, index) -> (f64, memref<*xf64>)
      func.func private @report(memref<?x3xf64>, i8, i1) attributes {llvm.emit_c_interface}
      func.func @run(%m: memref<?x3xf64>, %row: index) -> (f64, index) attributes {llvm.emit_c_interface} {
        %strided = memref.cast %m : memref<?x3xf64> to memref<?x3xf64, strided<[?, 1], offset: ?>>
        %cell, %any = call @last(%strided, %row) : (memref<?x3xf64, strided<[?, 1], offset: ?>>, index) -> (f64, memref<*xf64>)
        %rank = memref.rank %any : memref<*xf64>
        %small = arith.constant -3 : i8
        %is_second = index.cmp ne(%row, %rank)
        cf.assert %is_second, "no row 2"
        call @report(%m, %small, %is_second) : (memref<?x3xf64>, i8, i1) -> ()
        return %cell, %rank : f64, index
      }"#;
    let caller = r#"#include <stdio.h>
      struct Matrix { double *allocated, *aligned; long offset, sizes[2], strides[2]; };
      struct Results { double cell; long rank; };
      void _mlir_ciface_run(struct Results *, struct Matrix *, long);
      void _mlir_ciface_report(struct Matrix *m, signed char small, _Bool flag) { printf("%ld %d %d ", m->sizes[0], small, flag); }
      int main(void) {
        double cells[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        struct Matrix m = {cells, cells, 0, {3, 3}, {3, 1}};
        struct Results results;
        _mlir_ciface_run(&results, &m, 1);
        printf("%g %ld", results.cell, results.rank);
        fflush(stdout);
        _mlir_ciface_run(&results, &m, 2);
      }"#;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("theirs.mlir"), theirs).unwrap();
    let translate = "mlir-opt-22 --convert-to-llvm theirs.mlir | mlir-translate-22 --mlir-to-llvmir";
    let theirs = Command::new("sh").current_dir(folder.path()).args(["-c", translate]).output().unwrap().stdout;
    let output = run_with_clang(
        "-O2",
        &[("ours.ll", &llvm(ours)), ("theirs.ll", &String::from_utf8(theirs).unwrap()), ("main.c", caller)],
    );
    assert_eq!(String::from_utf8_lossy(&output.stdout), "3 -3 1 6 2");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "assertion failed: no row 2\n");
    assert!(!output.status.success());
}
