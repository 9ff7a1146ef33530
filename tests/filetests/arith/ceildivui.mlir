// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.ceildivui`.

// CHECK-LABEL: @poison_dividend(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_dividend(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.ceildivui %poison, %x : i32
  return %r : i32
}

// CHECK-LABEL: @poison_divisor(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_divisor(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.ceildivui %x, %poison : i32
  return %r : i32
}

// ceildivui(0, x) = 0
// CHECK-LABEL: @zero_dividend(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero_dividend(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.ceildivui %c0, %x : i32
  return %r : i32
}

// ceildivui(x, 1) = x
// CHECK-LABEL: @one(
// CHECK-NEXT:    return %arg0 : i32
func.func @one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.ceildivui %x, %c1 : i32
  return %r : i32
}

// ceildivui(x, x) = 1
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.ceildivui %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @cancel_mul(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel_mul(%x: i32, %y: i32) -> i32 {
  %product = arith.muli %x, %y overflow<nuw> : i32
  %r = arith.ceildivui %product, %y : i32
  return %r : i32
}
