// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.divsi`.

// divsi(c ? 12 : -25, 3) = (c ? 4 : -8)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.constant -8 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %cm25 = arith.constant -25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %cm25 : i32
  %r = arith.divsi %picked, %c3 : i32
  return %r : i32
}

// CHECK-LABEL: @poison_dividend(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_dividend(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.divsi %poison, %x : i32
  return %r : i32
}

// CHECK-LABEL: @poison_divisor(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_divisor(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.divsi %x, %poison : i32
  return %r : i32
}

// divsi(0, x) = 0
// CHECK-LABEL: @zero_dividend(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero_dividend(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.divsi %c0, %x : i32
  return %r : i32
}

// divsi(x, 1) = x
// CHECK-LABEL: @one(
// CHECK-NEXT:    return %arg0 : i32
func.func @one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.divsi %x, %c1 : i32
  return %r : i32
}

// divsi(x, x) = 1
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.divsi %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @cancel_mul(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel_mul(%x: i32, %y: i32) -> i32 {
  %product = arith.muli %x, %y overflow<nsw> : i32
  %r = arith.divsi %product, %y : i32
  return %r : i32
}

// divsi(extui(a to i32), 300) = 0
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.divsi %wide, %c300 : i32
  return %r : i32
}

// divsi(extui(a to i32), 7) = divui(extui(a to i32), 7)
// CHECK-LABEL: @of_non_negative(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    %2 = arith.divui %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_non_negative(%a: i8) -> i32 {
  %c7 = arith.constant 7 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.divsi %wide, %c7 : i32
  return %r : i32
}

// divsi(divsi(x, 3), 5) = divsi(x, 15)
// CHECK-LABEL: @of_quotient(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.divsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @of_quotient(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %quotient = arith.divsi %x, %c3 : i32
  %r = arith.divsi %quotient, %c5 : i32
  return %r : i32
}
