//! The rarer statements of `memref` and `affine`: what they compute, and what the passes may assume around them.

use kirin_fold::Pass;
use kirin_tests::{assert_gives, count, opt, optimize, parse};

/// A body that gives `%r` from `%row`, which holds 1 to 6, and the value.
const PROGRAMS: &[(&str, &str)] = &[
    (
        "%old = memref.atomic_rmw muli %seven, %row[%two] : (i32, memref<6xi32>) -> i32
         %new = memref.load %row[%two] : memref<6xi32>
         %r = arith.addi %old, %new : i32",
        "24",
    ),
    (
        "%old = memref.generic_atomic_rmw %row[%two] : memref<6xi32> {
         ^held(%x: i32):
           %y = arith.subi %seven, %x : i32
           memref.atomic_yield %y : i32
         }
         %new = memref.load %row[%two] : memref<6xi32>
         %r = arith.muli %old, %new : i32",
        "12",
    ),
    (
        "%short = memref.alloc() : memref<2xi32>
         memref.store %seven, %short[%one] : memref<2xi32>
         %long = memref.realloc %short(%three) {alignment = 8} : memref<2xi32> to memref<?xi32>
         %r = memref.load %long[%one] : memref<?xi32>
         memref.dealloc %long : memref<?xi32>",
        "7",
    ),
    (
        "%shape = memref.alloca() : memref<2xindex>
         memref.store %three, %shape[%zero] : memref<2xindex>
         memref.store %two, %shape[%one] : memref<2xindex>
         %tall = memref.reshape %row(%shape) : (memref<6xi32>, memref<2xindex>) -> memref<?x?xi32>
         memref.store %two, %shape[%zero] : memref<2xindex>
         memref.store %three, %shape[%one] : memref<2xindex>
         %wide = memref.reshape %row(%shape) : (memref<6xi32>, memref<2xindex>) -> memref<?x?xi32>
         %a = memref.load %tall[%one, %one] : memref<?x?xi32>
         %b = memref.load %wide[%one, %one] : memref<?x?xi32>
         %r = arith.muli %a, %b : i32",
        "20",
    ),
    (
        "%own = memref.alloca() : memref<i32>
         %both:2 = memref.distinct_objects %row, %own : memref<6xi32>, memref<i32>
         memref.store %seven, %both#1[] : memref<i32>
         memref.prefetch %row[%three], write, locality<1>, data : memref<6xi32>
         affine.prefetch %row[%three + 9], read, locality<3>, instr : memref<6xi32>
         %r = memref.load %own[] : memref<i32>",
        "7",
    ),
    (
        "%near = memref.alloc() : memref<2x2xi32, 1>
         %tag = memref.alloc() : memref<1xi32>
         memref.dma_start %row[%two], %near[%zero, %one], %three, %tag[%zero] : memref<6xi32>, memref<2x2xi32, 1>, memref<1xi32>
         memref.dma_wait %tag[%zero], %three : memref<1xi32>
         %r = memref.load %near[%one, %one] : memref<2x2xi32, 1>",
        "5",
    ),
    (
        "%near = memref.alloc() : memref<4xi32>
         %tag = memref.alloc() : memref<1xi32>
         affine.dma_start %row[%two + 1], %near[%one], %tag[0], %two : memref<6xi32>, memref<4xi32>, memref<1xi32>
         affine.dma_wait %tag[0], %two : memref<1xi32>
         %r = affine.load %near[2] : memref<4xi32>",
        "5",
    ),
    (
        "%grid = memref.alloca() : memref<2x3xi32>
         affine.store %seven, %grid[1, 2] : memref<2x3xi32>
         affine.for %i = 0 to 2 {
           %pair = affine.vector_load %row[%i * 3 + 1] : memref<6xi32>, vector<2xi32>
           affine.vector_store %pair, %grid[%i, 1] : memref<2x3xi32>, vector<2xi32>
         }
         %r = affine.load %grid[1, 2] : memref<2x3xi32>",
        "6",
    ),
    (
        "%nines = arith.constant dense<9> : vector<3xi32>
         affine.vector_store %nines, %row[%one] : memref<6xi32>, vector<3xi32>
         %r = memref.load %row[%three] : memref<6xi32>",
        "9",
    ),
];

fn function(body: &str) -> String {
    format!(
        "func.func @f(%row: memref<6xi32>) -> i32 {{
           %zero = arith.constant 0 : index
           %one = arith.constant 1 : index
           %two = arith.constant 2 : index
           %three = arith.constant 3 : index
           %seven = arith.constant 7 : i32
           {body}
           return %r : i32
         }}\n"
    )
}

#[test]
fn each_runs_before_and_after_the_passes() {
    for (body, expected) in PROGRAMS {
        let text = function(body);
        assert!(parse(&text).warnings().is_empty(), "{text}");
        let lowered = opt(&["--lower-affine"], &text).stdout;
        assert!(lowered.contains("func.func") && !lowered.contains("affine."), "{lowered}");
        assert_gives(&text, "f([1, 2, 3, 4, 5, 6])", expected);
        assert_gives(&lowered, "f([1, 2, 3, 4, 5, 6])", expected);
    }
}

#[test]
#[ignore = "needs MLIR 22; .ci/check runs it"]
fn mlir_reads_both_forms_of_each() {
    let mut texts = Vec::new();
    for (body, _) in PROGRAMS {
        let ir = parse(&function(body));
        texts.extend([ir.to_text(), ir.to_generic_text(), opt(&["--lower-affine"], ir.to_text()).stdout]);
    }
    for theirs in super::mlir::mlir_opt(&["--mlir-print-op-generic"], &texts) {
        assert!(!parse(&theirs).root().walk().any(|stmt| stmt.is_unknown()), "{theirs}");
    }
}

/// How many loads are left of a store to `%own`, `between`, and a load.
fn loads_left(ty: &str, between: &str) -> usize {
    let text = function(&format!(
        "%own = memref.alloc() : {ty}
         memref.store %seven, %own[] : {ty}
         {between}
         %r = memref.load %own[] : {ty}"
    ));
    let promoted =
        opt(&["--allow-unregistered-dialect", "--mem2reg", "--cse"], &text).stdout.matches("memref.load").count();
    assert_eq!(count(&optimize(&text, &[Pass::Saturate]), "memref.load"), promoted);
    promoted
}

#[test]
fn other_threads_can_reach_a_buffer_in_another_memory_space() {
    let barrier = r#""test.barrier"() : () -> ()"#;
    let atomic = "%old = memref.atomic_rmw addi %seven, %row[%one] : (i32, memref<6xi32>) -> i32";
    for between in [barrier, atomic] {
        assert_eq!(loads_left("memref<i32>", between), 0);
        assert_eq!(loads_left("memref<i32, 3>", between), 1);
        assert_eq!(loads_left("memref<i32, #test.shared>", between), 1);
    }
    assert_eq!(loads_left("memref<i32, 3>", ""), 0);
}

#[test]
fn a_buffer_escapes_by_its_address() {
    let poke = r#"%address = memref.extract_aligned_pointer_as_index %own : memref<i32> -> index
                  "test.poke"(%address) : (index) -> ()"#;
    assert_eq!(loads_left("memref<i32>", poke), 1);
}
