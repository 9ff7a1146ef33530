//! What MLIR rejects gets a warning when it is read, and no pass writes it.

use kirin_tests::{assert_gives, opt, parse};

use super::mlir::accepted_by_mlir;

fn in_function(body: &str) -> String {
    format!(
        "func.func @f(%n: index, %w: i32, %x: f32, %cell: memref<f32>, %row: memref<?xf32>, %grid: memref<4x6xf32>,
                      %bytes: memref<64xi8>, %any: memref<*xf32>) {{
           %zero = arith.constant 0 : index
           {body}
           return
         }}\n"
    )
}

/// A statement with a hole, what makes it valid for MLIR, and what does not.
const CASES: &[(&str, &str, &str)] = &[
    ("%a = memref.alloc() {alignment = $} : memref<2xi8>", "16", "12"),
    ("%a = memref.alloca() {alignment = $} : memref<2xi8>", "1", "0"),
    ("memref.store %x, %cell[] {alignment = $} : memref<f32>", "4", "6"),
    ("%a = memref.assume_alignment %row, $ : memref<?xf32>", "8", "-8"),
    ("%a = memref.alloc()[$] : memref<2xi8>", "", "%n"),
    ("%a = memref.alloc()[$] : memref<2xi8, strided<[?], offset: ?>>", "%n, %n", "%n"),
    ("%a = memref.dim $", "%any, %n : memref<*xf32>", "%cell, %n : memref<f32>"),
    ("%a = memref.cast %any : memref<*xf32> to memref<$xf32>", "3", "*"),
    ("%a = memref.memory_space_cast %row : memref<?xf32> to memref<$xf32, 2>", "?", "3"),
    ("%a = memref.view %bytes[%n][$] : memref<64xi8> to memref<?xf32>", "%n", ""),
    ("%a = memref.transpose %grid (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32, strided<[$]>>", "1, 6", "4, 1"),
    ("%a = memref.subview %grid[0, 0] [$, 6] [1, 1] : memref<4x6xf32> to memref<$x6xf32>", "4", "5"),
    (
        "%a = memref.subview %grid[%n, 0] [1, 6] [1, 1] : memref<4x6xf32> to memref<6xf32, strided<[1]$>>",
        ", offset: ?",
        "",
    ),
    ("%a = memref.collapse_shape %grid [[0, 1]] : memref<4x6xf32> into memref<$xf32>", "24", "?"),
    ("%a = memref.expand_shape %row [[0, 1]] output_shape [%n, $] : memref<?xf32> into memref<?x2xf32>", "2", "%n"),
    (
        "%a = memref.reinterpret_cast %row to offset: [$], sizes: [2], strides: [1] : memref<?xf32> to memref<2xf32>",
        "0",
        "%n",
    ),
    (
        "%a = memref.generic_atomic_rmw %cell[] : memref<f32> { ^old(%y: f32): $ memref.atomic_yield %y : f32 }",
        "",
        "memref.store %y, %cell[] : memref<f32>",
    ),
    ("scf.parallel (%i) = (%zero) to (%n) step ($) {}", "%n", "%zero"),
    ("scf.forall (%i) in (4) {} {mapping = [$]}", "#gpu.thread<x>", "0"),
    ("affine.for %i = 0 to 4 { %a = affine.apply affine_map<()[s] -> (s * 2)>()[$] }", "%n", "%i"),
    ("affine.for %i = 0 to 4 { %s = arith.$ %n, %n : index affine.for %j = 0 to %s {} }", "remui", "divui"),
    (
        "affine.for %i = 0 to 4 { %s = $ affine.for %j = 0 to %s {} }",
        "arith.addi %n, %n : index",
        "arith.index_cast %w : i32 to index",
    ),
    (
        "%a = affine.for %i = 0 to 4 iter_args(%c = %n) -> index { affine.store %x, %row[$] : memref<?xf32> affine.yield %c : index }",
        "%i",
        "%c",
    ),
    (
        "affine.for %i = 0 to 4 { %b = memref.alloc($) : memref<?xi8> %s = memref.dim %b, %zero : memref<?xi8> affine.for %j = 0 to %s {} }",
        "%n",
        "%i",
    ),
    ("affine.for %i = 0 to 4 { %v = affine.vector_load %row[$] : memref<?xf32>, vector<2xf32> }", "%i", "symbol(%i)"),
    (
        r#"%a = affine.parallel (%i) = (0) to (4) step (3 - 1) reduce ("$") -> i32 { affine.yield %w : i32 }"#,
        "muli",
        "mins",
    ),
];

fn cases() -> Vec<(String, bool)> {
    let mut cases = Vec::new();
    for (form, valid, invalid) in CASES {
        cases.push((in_function(&form.replace('$', valid)), true));
        cases.push((in_function(&form.replace('$', invalid)), false));
    }
    cases
}

#[test]
fn what_mlir_rejects_opens_with_a_warning() {
    for (text, is_valid) in cases() {
        let warnings = parse(&text).warnings();
        assert_eq!(warnings.is_empty(), is_valid, "{:?}\n{text}", warnings.first().map(ToString::to_string));
    }
}

/// Valid programs in which a pass puts a value where MLIR does not take it.
fn traps() -> Vec<String> {
    let through_call = |parameters: &str, body: &str, call: &str| {
        format!(
            "func.func private @g({parameters}) {{ {body} return }}
             func.func @f(%n: index, %row: memref<?xindex>) {{ %zero = arith.constant 0 : index {call} return }}\n"
        )
    };
    let parallel = r#"scf.parallel (%i) = (%n) to (%n) step (%step) { "test.work"() : () -> () }"#;
    vec![
        through_call("%n: index, %step: index", parallel, "call @g(%n, %zero) : (index, index) -> ()"),
        in_function(&format!(
            "%slot = memref.alloca() : memref<index>
             memref.store %zero, %slot[] : memref<index>
             %step = memref.load %slot[] : memref<index>
             {}",
            parallel.replace("to (%n)", "to (%zero)")
        )),
        through_call(
            "%s: index, %row: memref<?xindex>",
            "%a = affine.apply affine_map<()[s] -> (s * s)>()[%s] memref.store %a, %row[%s] : memref<?xindex>",
            "affine.for %i = 0 to 9 { func.call @g(%i, %row) : (index, memref<?xindex>) -> () }",
        ),
        in_function(
            r#"%c = "test.flag"() : () -> i1
               %end = scf.if %c -> index { %v = "test.read"() : () -> index scf.yield %v : index } else { scf.yield %n : index }
               scf.if %c { affine.for %i = 0 to %end { affine.store %x, %row[%i] : memref<?xf32> } }"#,
        ),
        // The expansion computes the symbol with comparisons, which MLIR does not follow.
        in_function(
            "%three = arith.constant 3 : index
             affine.for %i = 0 to 4 {
               %end = arith.floordivsi %n, %three : index
               affine.for %j = 0 to %end { affine.store %x, %grid[%i, %j] : memref<4x6xf32> }
             }",
        ),
        in_function(
            r#"%r = affine.parallel (%i) = (0) to (4) reduce ("mulf") -> f8E5M2 {
                 %small = arith.truncf %x : f32 to f8E5M2
                 affine.yield %small : f8E5M2
               }
               "test.use"(%r) : (f8E5M2) -> ()"#,
        ),
    ]
}

fn outputs() -> Vec<String> {
    let mut outputs = Vec::new();
    for text in traps() {
        for pass in
            ["inline", "cse", "canonicalize", "saturate", "mem2reg", "sccp", "unroll", "arith-expand", "lower-affine"]
        {
            let outcome = opt(&["--allow-unregistered-dialect", &format!("--{pass}")], &text);
            assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{pass}\n{text}");
            outputs.push(outcome.stdout);
        }
    }
    outputs
}

#[test]
fn no_pass_leaves_what_gets_a_warning() {
    for output in outputs() {
        assert!(parse(&output).warnings().is_empty(), "{output}");
    }
}

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn mlir_agrees() {
    let valid = traps().into_iter().chain(outputs()).map(|text| (text, true));
    let (texts, expected): (Vec<String>, Vec<bool>) = cases().into_iter().chain(valid).unzip();
    for ((text, is_valid), is_accepted) in texts.iter().zip(expected).zip(accepted_by_mlir(&texts)) {
        assert_eq!(is_accepted, is_valid, "{text}");
    }
}

#[test]
fn one_size_of_a_view_can_be_a_symbol_while_another_follows_a_loop() {
    let text = "func.func @f(%grid: memref<2x3xi8>, %n: index) -> index {
        %one = arith.constant 1 : index
        %total = affine.for %i = 1 to 3 iter_args(%sum = %n) -> index {
          %part = memref.subview %grid[0, 0] [%i, %n] [1, 1] : memref<2x3xi8> to memref<?x?xi8, strided<[3, 1]>>
          %width = memref.dim %part, %one : memref<?x?xi8, strided<[3, 1]>>
          %next = affine.for %j = 0 to %width iter_args(%count = %sum) -> index {
            %more = arith.addi %count, %one : index
            affine.yield %more : index
          }
          affine.yield %next : index
        }
        return %total : index
      }";
    assert_gives(text, "f([[1, 2, 3], [4, 5, 6]], 2)", "6");
}
