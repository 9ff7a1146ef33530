// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.shli`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.shli %x, %poison : i32
  return %r : i32
}

// (c ? 12 : 25) << 3 = (c ? 96 : 200)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 96 : i32
// CHECK-NEXT:    %1 = arith.constant 200 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.shli %picked, %c3 : i32
  return %r : i32
}

// x << 0 = x
// CHECK-LABEL: @by_zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @by_zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.shli %x, %c0 : i32
  return %r : i32
}

// x << 32 = poison
// CHECK-LABEL: @too_far(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @too_far(%x: i32) -> i32 {
  %c32 = arith.constant 32 : i32
  %r = arith.shli %x, %c32 : i32
  return %r : i32
}

// 0 << x = 0
// CHECK-LABEL: @of_zero(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @of_zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.shli %c0, %x : i32
  return %r : i32
}

// (x << 20) << (y | 16) = 0
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32, %y: i32) -> i32 {
  %c20 = arith.constant 20 : i32
  %c16 = arith.constant 16 : i32
  %shl = arith.shli %x, %c20 : i32
  %or = arith.ori %y, %c16 : i32
  %r = arith.shli %shl, %or : i32
  return %r : i32
}

// (x & 0x00FFFFFF) << 8 = x << 8
// CHECK-LABEL: @lost_change(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @lost_change(%x: i32) -> i32 {
  %c0x00FFFFFF = arith.constant 0x00FFFFFF : i32
  %c8 = arith.constant 8 : i32
  %and = arith.andi %x, %c0x00FFFFFF : i32
  %r = arith.shli %and, %c8 : i32
  return %r : i32
}

// (x * 5) << 2 = x * 20
// CHECK-LABEL: @gather(
// CHECK-NEXT:    %0 = arith.constant 20 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c2 = arith.constant 2 : i32
  %product = arith.muli %x, %c5 : i32
  %r = arith.shli %product, %c2 : i32
  return %r : i32
}

// (x >> 4) << 4 = x & -16
// CHECK-LABEL: @clear_low_bits(
// CHECK-NEXT:    %0 = arith.constant -16 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @clear_low_bits(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %shr = arith.shrui %x, %c4 : i32
  %r = arith.shli %shr, %c4 : i32
  return %r : i32
}

// shrsi(x, 4) << 4 = x & -16
// CHECK-LABEL: @clear_low_bits_signed(
// CHECK-NEXT:    %0 = arith.constant -16 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @clear_low_bits_signed(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %shr = arith.shrsi %x, %c4 : i32
  %r = arith.shli %shr, %c4 : i32
  return %r : i32
}
