// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.and`.

// x & x = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = bit.and %x, %x : i32
  return %r : i32
}

// x & 0 = 0
// CHECK-LABEL: @zero(
// CHECK-NEXT:    %0 = bit.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = bit.constant 0 : i32
  %r = bit.and %x, %c0 : i32
  return %r : i32
}

// x & -1 = x
// CHECK-LABEL: @ones(
// CHECK-NEXT:    return %arg0 : i32
func.func @ones(%x: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %r = bit.and %x, %ones : i32
  return %r : i32
}

// x & ~x = 0
// CHECK-LABEL: @complement(
// CHECK-NEXT:    %0 = bit.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @complement(%x: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %not = bit.xor %x, %ones : i32
  %r = bit.and %x, %not : i32
  return %r : i32
}

// x & (x & y) = x & y
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = bit.and %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %and = bit.and %x, %y : i32
  %r = bit.and %x, %and : i32
  return %r : i32
}

// x & (x | y) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %or = bit.or %x, %y : i32
  %r = bit.and %x, %or : i32
  return %r : i32
}

// (x & 12) & 10 = x & 8
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = bit.constant 8 : i32
// CHECK-NEXT:    %1 = bit.and %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = bit.constant 12 : i32
  %c10 = bit.constant 10 : i32
  %and = bit.and %x, %c12 : i32
  %r = bit.and %and, %c10 : i32
  return %r : i32
}

// (x & 240) & (y & 15) = 0
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = bit.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32, %y: i32) -> i32 {
  %c240 = bit.constant 240 : i32
  %c15 = bit.constant 15 : i32
  %and = bit.and %x, %c240 : i32
  %and2 = bit.and %y, %c15 : i32
  %r = bit.and %and, %and2 : i32
  return %r : i32
}
