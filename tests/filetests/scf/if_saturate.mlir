// RUN: kirin-opt %s --saturate | FileCheck %s

// The rewrites of `scf.if` that only saturation tries.

// A small arm runs either way, and its result is selected.
// CHECK-LABEL: func @small_arms(
// CHECK-NEXT:    %0 = arith.addi %arg1, %arg2 : i32
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @small_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %sum = arith.addi %x, %y : i32
    scf.yield %sum : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
