// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.or`.

// x | x = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = bit.or %x, %x : i32
  return %r : i32
}

// x | 0 = x
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = bit.constant 0 : i32
  %r = bit.or %x, %c0 : i32
  return %r : i32
}

// x | -1 = -1
// CHECK-LABEL: @ones(
// CHECK-NEXT:    %0 = bit.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @ones(%x: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %r = bit.or %x, %ones : i32
  return %r : i32
}

// x | ~x = -1
// CHECK-LABEL: @complement(
// CHECK-NEXT:    %0 = bit.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @complement(%x: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %not = bit.xor %x, %ones : i32
  %r = bit.or %x, %not : i32
  return %r : i32
}

// x | (x | y) = x | y
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = bit.or %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %or = bit.or %x, %y : i32
  %r = bit.or %x, %or : i32
  return %r : i32
}

// x | (x & y) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %and = bit.and %x, %y : i32
  %r = bit.or %x, %and : i32
  return %r : i32
}

// (x | 12) | 10 = x | 14
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = bit.constant 14 : i32
// CHECK-NEXT:    %1 = bit.or %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = bit.constant 12 : i32
  %c10 = bit.constant 10 : i32
  %or = bit.or %x, %c12 : i32
  %r = bit.or %or, %c10 : i32
  return %r : i32
}

// (x | -16) | (y | 15) = -1
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = bit.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32, %y: i32) -> i32 {
  %cm16 = bit.constant -16 : i32
  %c15 = bit.constant 15 : i32
  %or = bit.or %x, %cm16 : i32
  %or2 = bit.or %y, %c15 : i32
  %r = bit.or %or, %or2 : i32
  return %r : i32
}
