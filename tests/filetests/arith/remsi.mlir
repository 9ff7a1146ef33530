// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.remsi`.

// CHECK-LABEL: @poison_dividend(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_dividend(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.remsi %poison, %x : i32
  return %r : i32
}

// CHECK-LABEL: @poison_divisor(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_divisor(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.remsi %x, %poison : i32
  return %r : i32
}

// remsi(0, x) = 0
// CHECK-LABEL: @zero_dividend(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero_dividend(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.remsi %c0, %x : i32
  return %r : i32
}

// remsi(x, 1) = 0
// CHECK-LABEL: @one(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.remsi %x, %c1 : i32
  return %r : i32
}

// remsi(x, x) = 0
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.remsi %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @multiple(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @multiple(%x: i32, %y: i32) -> i32 {
  %product = arith.muli %x, %y overflow<nsw> : i32
  %r = arith.remsi %product, %y : i32
  return %r : i32
}

// remsi(remsi(x, y), y) = remsi(x, y)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.remsi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %rem = arith.remsi %x, %y : i32
  %r = arith.remsi %rem, %y : i32
  return %r : i32
}

// remsi(x, -1) = 0
// CHECK-LABEL: @minus_one(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @minus_one(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %r = arith.remsi %x, %ones : i32
  return %r : i32
}

// remsi(extui(a to i32), 7) = remui(extui(a to i32), 7)
// CHECK-LABEL: @of_non_negative(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    %2 = arith.remui %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_non_negative(%a: i8) -> i32 {
  %c7 = arith.constant 7 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.remsi %wide, %c7 : i32
  return %r : i32
}
