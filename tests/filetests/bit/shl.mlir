// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.shl`.

// x << 0 = x
// CHECK-LABEL: @by_zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @by_zero(%x: i32) -> i32 {
  %c0 = bit.constant 0 : index
  %r = bit.shl %x, %c0 : i32
  return %r : i32
}

// CHECK-LABEL: @by_poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @by_poison(%x: i32) -> i32 {
  %poison = ub.poison : index
  %r = bit.shl %x, %poison : i32
  return %r : i32
}

// CHECK-LABEL: @by_width(
// CHECK-NEXT:    return %arg1 : i32
func.func @by_width(%x: i32, %y: i32) -> i32 {
  %c32 = bit.constant 32 : index
  %r = bit.shl %x:%y, %c32 : i32
  return %r : i32
}

// x << 40 = 0
// CHECK-LABEL: @past_width(
// CHECK-NEXT:    %0 = bit.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @past_width(%x: i32) -> i32 {
  %c40 = bit.constant 40 : index
  %r = bit.shl %x, %c40 : i32
  return %r : i32
}

// 0 << i = 0
// CHECK-LABEL: @of_zero(
// CHECK-NEXT:    %0 = bit.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @of_zero(%i: index) -> i32 {
  %c0 = bit.constant 0 : i32
  %r = bit.shl %c0, %i : i32
  return %r : i32
}

// (x << 3) << 4 = x << 7
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = bit.constant 7 : index
// CHECK-NEXT:    %1 = bit.shl %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @twice(%x: i32) -> i32 {
  %c3 = bit.constant 3 : index
  %c4 = bit.constant 4 : index
  %shl = bit.shl %x, %c3 : i32
  %r = bit.shl %shl, %c4 : i32
  return %r : i32
}
