// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.xor`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = bit.xor %x, %poison : i32
  return %r : i32
}

// x ^ x = 0
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = bit.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = bit.xor %x, %x : i32
  return %r : i32
}

// x ^ 0 = x
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = bit.constant 0 : i32
  %r = bit.xor %x, %c0 : i32
  return %r : i32
}

// (x ^ 12) ^ 10 = x ^ 6
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = bit.constant 6 : i32
// CHECK-NEXT:    %1 = bit.xor %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = bit.constant 12 : i32
  %c10 = bit.constant 10 : i32
  %xor = bit.xor %x, %c12 : i32
  %r = bit.xor %xor, %c10 : i32
  return %r : i32
}

// (x ^ y) ^ y = x
// CHECK-LABEL: @cancel(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel(%x: i32, %y: i32) -> i32 {
  %xor = bit.xor %x, %y : i32
  %r = bit.xor %xor, %y : i32
  return %r : i32
}

// ~~x = x
// CHECK-LABEL: @not_twice(
// CHECK-NEXT:    return %arg0 : i32
func.func @not_twice(%x: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %not = bit.xor %x, %ones : i32
  %r = bit.xor %not, %ones : i32
  return %r : i32
}
