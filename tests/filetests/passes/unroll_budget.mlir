// RUN: kirin-opt %s --unroll=budget=1 --allow-unregistered-dialect --check-rewrites --validate | FileCheck %s

// Loops stay if unrolling them would grow the function by more than the budget.

// CHECK-LABEL: func @nested_counted_loops(
// CHECK-NEXT:    %0 = arith.constant 100 : i8
// CHECK-NEXT:    %1 = arith.constant 127 : i8
// CHECK-NEXT:    %2 = arith.constant 13 : i8
// CHECK-NEXT:    %3 = scf.for %arg1 = %0 to %1 step %2 iter_args(%arg2 = %arg0) -> (i8) : i8 {
// CHECK-NEXT:      affine.for %arg3 = 0 to 3 step 2 {
// CHECK-NEXT:        "t.gate"(%arg1, %arg3) : (i8, index) -> ()
// CHECK-NEXT:      }
// CHECK-NEXT:      %4 = arith.muli %arg2, %arg2 : i8
// CHECK-NEXT:      scf.yield %4 : i8
// CHECK-NEXT:    }
// CHECK-NEXT:    return %3 : i8
func.func @nested_counted_loops(%x: i8) -> i8 {
  %low = arith.constant 100 : i8
  %high = arith.constant 127 : i8
  %step = arith.constant 13 : i8
  %r = scf.for %i = %low to %high step %step iter_args(%last = %x) -> i8 : i8 {
    affine.for %j = 0 to 3 step 2 {
      "t.gate"(%i, %j) : (i8, index) -> ()
    }
    %next = arith.muli %last, %last : i8
    scf.yield %next : i8
  }
  return %r : i8
}
