// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.trunci` that need the e-graph.

// trunci((x + 3) to i8) + 5 = trunci(x to i8) + 8
// CHECK-LABEL: @cut_operands(
// CHECK-NEXT:    %0 = arith.constant 8 : i8
// CHECK-NEXT:    %1 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT:    %2 = arith.addi %1, %0 : i8
// CHECK-NEXT:    return %2 : i8
func.func @cut_operands(%x: i32) -> i8 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i8
  %sum = arith.addi %x, %c3 : i32
  %narrow = arith.trunci %sum : i32 to i8
  %r = arith.addi %narrow, %c5 : i8
  return %r : i8
}

// trunci((extui(a to i32) << 3) to i8) = a << 3
// CHECK-LABEL: @cut_before_shift(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.shli %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @cut_before_shift(%a: i8) -> i8 {
  %c3 = arith.constant 3 : i32
  %wide = arith.extui %a : i8 to i32
  %shl = arith.shli %wide, %c3 : i32
  %r = arith.trunci %shl : i32 to i8
  return %r : i8
}

// trunci((c ? extui(a to i32) : extsi(b to i32)) to i8) = (c ? a : b)
// CHECK-LABEL: @cut_arms(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @cut_arms(%c: i1, %a: i8, %b: i8) -> i8 {
  %wide = arith.extui %a : i8 to i32
  %wide2 = arith.extsi %b : i8 to i32
  %picked = arith.select %c, %wide, %wide2 : i32
  %r = arith.trunci %picked : i32 to i8
  return %r : i8
}
