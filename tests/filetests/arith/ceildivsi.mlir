// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.ceildivsi`.

// CHECK-LABEL: @poison_dividend(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_dividend(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.ceildivsi %poison, %x : i32
  return %r : i32
}

// CHECK-LABEL: @poison_divisor(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_divisor(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.ceildivsi %x, %poison : i32
  return %r : i32
}

// ceildivsi(0, x) = 0
// CHECK-LABEL: @zero_dividend(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero_dividend(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.ceildivsi %c0, %x : i32
  return %r : i32
}

// ceildivsi(x, 1) = x
// CHECK-LABEL: @one(
// CHECK-NEXT:    return %arg0 : i32
func.func @one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.ceildivsi %x, %c1 : i32
  return %r : i32
}

// ceildivsi(x, x) = 1
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.ceildivsi %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @cancel_mul(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel_mul(%x: i32, %y: i32) -> i32 {
  %product = arith.muli %x, %y overflow<nsw> : i32
  %r = arith.ceildivsi %product, %y : i32
  return %r : i32
}
