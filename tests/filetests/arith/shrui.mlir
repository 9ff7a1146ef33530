// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.shrui`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.shrui %x, %poison : i32
  return %r : i32
}

// (c ? 12 : 25) >> 3 = (c ? 1 : 3)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.shrui %picked, %c3 : i32
  return %r : i32
}

// x >> 0 = x
// CHECK-LABEL: @by_zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @by_zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.shrui %x, %c0 : i32
  return %r : i32
}

// x >> 32 = poison
// CHECK-LABEL: @too_far(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @too_far(%x: i32) -> i32 {
  %c32 = arith.constant 32 : i32
  %r = arith.shrui %x, %c32 : i32
  return %r : i32
}

// 0 >> x = 0
// CHECK-LABEL: @of_zero(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @of_zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.shrui %c0, %x : i32
  return %r : i32
}

// extui(a to i32) >> 8 = 0
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%a: i8) -> i32 {
  %c8 = arith.constant 8 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.shrui %wide, %c8 : i32
  return %r : i32
}

// (x | 15) >> 4 = x >> 4
// CHECK-LABEL: @lost_change(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @lost_change(%x: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %c4 = arith.constant 4 : i32
  %or = arith.ori %x, %c15 : i32
  %r = arith.shrui %or, %c4 : i32
  return %r : i32
}

// divui(x, 5) >> 2 = divui(x, 20)
// CHECK-LABEL: @of_quotient(
// CHECK-NEXT:    %0 = arith.constant 20 : i32
// CHECK-NEXT:    %1 = arith.divui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @of_quotient(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c2 = arith.constant 2 : i32
  %quotient = arith.divui %x, %c5 : i32
  %r = arith.shrui %quotient, %c2 : i32
  return %r : i32
}

// (x << 8) >> 8 = x & 16777215
// CHECK-LABEL: @clear_high_bits(
// CHECK-NEXT:    %0 = arith.constant 16777215 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @clear_high_bits(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %shl = arith.shli %x, %c8 : i32
  %r = arith.shrui %shl, %c8 : i32
  return %r : i32
}

// CHECK-LABEL: @after_lossless_shift(
// CHECK-NEXT:    return %arg0 : i8
func.func @after_lossless_shift(%x: i8, %y: i8) -> i8 {
  %shl = arith.shli %x, %y overflow<nuw> : i8
  %r = arith.shrui %shl, %y : i8
  return %r : i8
}

// CHECK-LABEL: @of_lossless_product(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @of_lossless_product(%x: i8) -> i8 {
  %c12 = arith.constant 12 : i8
  %c2 = arith.constant 2 : i8
  %product = arith.muli %x, %c12 overflow<nuw> : i8
  %r = arith.shrui %product, %c2 : i8
  return %r : i8
}
