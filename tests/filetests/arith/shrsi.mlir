// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.shrsi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.shrsi %x, %poison : i32
  return %r : i32
}

// shrsi(c ? 12 : -25, 3) = (c ? 1 : -4)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant -4 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %cm25 = arith.constant -25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %cm25 : i32
  %r = arith.shrsi %picked, %c3 : i32
  return %r : i32
}

// shrsi(x, 0) = x
// CHECK-LABEL: @by_zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @by_zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.shrsi %x, %c0 : i32
  return %r : i32
}

// shrsi(x, 32) = poison
// CHECK-LABEL: @too_far(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @too_far(%x: i32) -> i32 {
  %c32 = arith.constant 32 : i32
  %r = arith.shrsi %x, %c32 : i32
  return %r : i32
}

// shrsi(0, x) = 0
// CHECK-LABEL: @of_zero(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @of_zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.shrsi %c0, %x : i32
  return %r : i32
}

// shrsi(-1, x) = -1
// CHECK-LABEL: @of_ones(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @of_ones(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %r = arith.shrsi %ones, %x : i32
  return %r : i32
}

// shrsi(x | -16, 4) = -1
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32) -> i32 {
  %cm16 = arith.constant -16 : i32
  %c4 = arith.constant 4 : i32
  %or = arith.ori %x, %cm16 : i32
  %r = arith.shrsi %or, %c4 : i32
  return %r : i32
}

// shrsi(x | 15, 4) = shrsi(x, 4)
// CHECK-LABEL: @lost_change(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @lost_change(%x: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %c4 = arith.constant 4 : i32
  %or = arith.ori %x, %c15 : i32
  %r = arith.shrsi %or, %c4 : i32
  return %r : i32
}

// shrsi(extui(a to i32), y) = extui(a to i32) >> y
// CHECK-LABEL: @of_non_negative(
// CHECK-NEXT:    %0 = arith.extui %arg1 : i8 to i32
// CHECK-NEXT:    %1 = arith.shrui %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @of_non_negative(%y: i32, %a: i8) -> i32 {
  %wide = arith.extui %a : i8 to i32
  %r = arith.shrsi %wide, %y : i32
  return %r : i32
}

// shrsi(shrsi(x, 3), 4) = shrsi(x, 7)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @twice(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %shr = arith.shrsi %x, %c3 : i32
  %r = arith.shrsi %shr, %c4 : i32
  return %r : i32
}

// CHECK-LABEL: @after_lossless_shift(
// CHECK-NEXT:    return %arg0 : i8
func.func @after_lossless_shift(%x: i8, %y: i8) -> i8 {
  %shl = arith.shli %x, %y overflow<nsw> : i8
  %r = arith.shrsi %shl, %y : i8
  return %r : i8
}
