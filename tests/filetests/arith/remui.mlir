// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.remui`.

// remui(c ? 12 : 25, 3) = (c ? 0 : 1)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.remui %picked, %c3 : i32
  return %r : i32
}

// CHECK-LABEL: @poison_dividend(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_dividend(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.remui %poison, %x : i32
  return %r : i32
}

// CHECK-LABEL: @poison_divisor(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_divisor(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.remui %x, %poison : i32
  return %r : i32
}

// remui(0, x) = 0
// CHECK-LABEL: @zero_dividend(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero_dividend(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.remui %c0, %x : i32
  return %r : i32
}

// remui(x, 1) = 0
// CHECK-LABEL: @one(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.remui %x, %c1 : i32
  return %r : i32
}

// remui(x, x) = 0
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.remui %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @multiple(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @multiple(%x: i32, %y: i32) -> i32 {
  %product = arith.muli %x, %y overflow<nuw> : i32
  %r = arith.remui %product, %y : i32
  return %r : i32
}

// remui(remui(x, y), y) = remui(x, y)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.remui %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %rem = arith.remui %x, %y : i32
  %r = arith.remui %rem, %y : i32
  return %r : i32
}

// remui(x, 8) = x & 7
// CHECK-LABEL: @power_of_two(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @power_of_two(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %r = arith.remui %x, %c8 : i32
  return %r : i32
}

// remui(extui(a to i32), 300) = extui(a to i32)
// CHECK-LABEL: @already_less(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @already_less(%a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.remui %wide, %c300 : i32
  return %r : i32
}
