// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.extsi` that need the e-graph.

// extsi((x <s 0) to i32) = shrsi(x, 31)
// CHECK-LABEL: @of_sign(
// CHECK-NEXT:    %0 = arith.constant 31 : i32
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @of_sign(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %slt = arith.cmpi slt, %x, %c0 : i32
  %r = arith.extsi %slt : i1 to i32
  return %r : i32
}

// extsi((trunci(shrsi(x, 24) to i8) ^ -12) to i32) = shrsi(x, 24) ^ -12
// CHECK-LABEL: @widen_bitwise(
// CHECK-NEXT:    %0 = arith.constant 24 : i32
// CHECK-NEXT:    %1 = arith.constant -12 : i32
// CHECK-NEXT:    %2 = arith.shrsi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.xori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @widen_bitwise(%x: i32) -> i32 {
  %c24 = arith.constant 24 : i32
  %cm12 = arith.constant -12 : i8
  %shr = arith.shrsi %x, %c24 : i32
  %narrow = arith.trunci %shr : i32 to i8
  %xor = arith.xori %narrow, %cm12 : i8
  %r = arith.extsi %xor : i8 to i32
  return %r : i32
}

// extsi(trunci(x to i8) to i32) << 4 = shrsi(x << 24, 20)
// CHECK-LABEL: @as_shifts(
// CHECK-NEXT:    %0 = arith.constant 24 : i32
// CHECK-NEXT:    %1 = arith.constant 20 : i32
// CHECK-NEXT:    %2 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.shrsi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @as_shifts(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %narrow = arith.trunci %x : i32 to i8
  %wide = arith.extsi %narrow : i8 to i32
  %r = arith.shli %wide, %c4 : i32
  return %r : i32
}
