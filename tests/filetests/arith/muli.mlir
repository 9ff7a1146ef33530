// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.muli`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.muli %x, %poison : i32
  return %r : i32
}

// x * 0 = 0
// CHECK-LABEL: @zero(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.muli %x, %c0 : i32
  return %r : i32
}

// x * 1 = x
// CHECK-LABEL: @one(
// CHECK-NEXT:    return %arg0 : i32
func.func @one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.muli %x, %c1 : i32
  return %r : i32
}

// (x * 3) * 5 = x * 15
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %product = arith.muli %x, %c3 : i32
  %r = arith.muli %product, %c5 : i32
  return %r : i32
}

// (x << 2) * 5 = x * 20
// CHECK-LABEL: @gather(
// CHECK-NEXT:    %0 = arith.constant 20 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %shl = arith.shli %x, %c2 : i32
  %r = arith.muli %shl, %c5 : i32
  return %r : i32
}

// x * -1 = -x
// CHECK-LABEL: @minus_one(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @minus_one(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %r = arith.muli %x, %ones : i32
  return %r : i32
}

// (x << 16) * (y << 16) = 0
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32, %y: i32) -> i32 {
  %c16 = arith.constant 16 : i32
  %shl = arith.shli %x, %c16 : i32
  %shl2 = arith.shli %y, %c16 : i32
  %r = arith.muli %shl, %shl2 : i32
  return %r : i32
}

// (x & 0x00FFFFFF) * 256 = x * 256
// CHECK-LABEL: @lost_change(
// CHECK-NEXT:    %0 = arith.constant 256 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @lost_change(%x: i32) -> i32 {
  %c0x00FFFFFF = arith.constant 0x00FFFFFF : i32
  %c256 = arith.constant 256 : i32
  %and = arith.andi %x, %c0x00FFFFFF : i32
  %r = arith.muli %and, %c256 : i32
  return %r : i32
}

// (c ? 12 : 25) * 3 = (c ? 36 : 75)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 36 : i32
// CHECK-NEXT:    %1 = arith.constant 75 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.muli %picked, %c3 : i32
  return %r : i32
}

// CHECK-LABEL: @of_exact_quotient_1(
// CHECK-NEXT:    return %arg0 : i8
func.func @of_exact_quotient_1(%x: i8, %y: i8) -> i8 {
  %div = arith.divui %x, %y exact : i8
  %r = arith.muli %div, %y : i8
  return %r : i8
}

// CHECK-LABEL: @of_exact_quotient_2(
// CHECK-NEXT:    return %arg0 : i8
func.func @of_exact_quotient_2(%x: i8, %y: i8) -> i8 {
  %div = arith.divsi %x, %y exact : i8
  %r = arith.muli %div, %y : i8
  return %r : i8
}
