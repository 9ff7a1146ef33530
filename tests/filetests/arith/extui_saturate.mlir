// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.extui` that need the e-graph.

// extui((x != 0) to i32) = minui(x, 1)
// CHECK-LABEL: @of_nonzero(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.minui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @of_nonzero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %ne = arith.cmpi ne, %x, %c0 : i32
  %r = arith.extui %ne : i1 to i32
  return %r : i32
}

// extui((x <s 0) to i32) = x >> 31
// CHECK-LABEL: @of_sign(
// CHECK-NEXT:    %0 = arith.constant 31 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @of_sign(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %slt = arith.cmpi slt, %x, %c0 : i32
  %r = arith.extui %slt : i1 to i32
  return %r : i32
}

// extui((trunci(x to i8) & 15) to i32) = x & 15
// CHECK-LABEL: @widen_bitwise(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @widen_bitwise(%x: i32) -> i32 {
  %c15 = arith.constant 15 : i8
  %narrow = arith.trunci %x : i32 to i8
  %and = arith.andi %narrow, %c15 : i8
  %r = arith.extui %and : i8 to i32
  return %r : i32
}
