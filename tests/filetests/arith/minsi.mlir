// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.minsi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.minsi %x, %poison : i32
  return %r : i32
}

// minsi(x, x) = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.minsi %x, %x : i32
  return %r : i32
}

// minsi(x, minsi(x, y)) = minsi(x, y)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.minsi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %min = arith.minsi %x, %y : i32
  %r = arith.minsi %x, %min : i32
  return %r : i32
}

// minsi(x, maxsi(x, y)) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %max = arith.maxsi %x, %y : i32
  %r = arith.minsi %x, %max : i32
  return %r : i32
}

// minsi(minsi(x, 12), 10) = minsi(x, 10)
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.minsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %min = arith.minsi %x, %c12 : i32
  %r = arith.minsi %min, %c10 : i32
  return %r : i32
}

// minsi(c ? 12 : 25, 21) = (c ? 12 : 21)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.constant 21 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c21 = arith.constant 21 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.minsi %picked, %c21 : i32
  return %r : i32
}

// minsi(a, -128) = -128
// CHECK-LABEL: @always_picked(
// CHECK-NEXT:    %0 = arith.constant -128 : i8
// CHECK-NEXT:    return %0 : i8
func.func @always_picked(%a: i8) -> i8 {
  %cm128 = arith.constant -128 : i8
  %r = arith.minsi %a, %cm128 : i8
  return %r : i8
}

// minsi(a, 127) = a
// CHECK-LABEL: @never_picked(
// CHECK-NEXT:    return %arg0 : i8
func.func @never_picked(%a: i8) -> i8 {
  %c127 = arith.constant 127 : i8
  %r = arith.minsi %a, %c127 : i8
  return %r : i8
}

// minsi(x ^ 4, x) = x & -5
// CHECK-LABEL: @one_bit_apart(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @one_bit_apart(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %xor = arith.xori %x, %c4 : i32
  %r = arith.minsi %xor, %x : i32
  return %r : i32
}

// minsi(extui(a to i32), 300) = extui(a to i32)
// CHECK-LABEL: @decided_by_range(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_by_range(%a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.minsi %wide, %c300 : i32
  return %r : i32
}

// minsi(x & -16, x) = x & -16
// CHECK-LABEL: @decided_by_order(
// CHECK-NEXT:    %0 = arith.constant -16 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @decided_by_order(%x: i32) -> i32 {
  %cm16 = arith.constant -16 : i32
  %and = arith.andi %x, %cm16 : i32
  %r = arith.minsi %and, %x : i32
  return %r : i32
}

// minsi(minsi(x, 300), extui(a to i32)) = minsi(x, extui(a to i32))
// CHECK-LABEL: @outdone_by_range(
// CHECK-NEXT:    %0 = arith.extui %arg1 : i8 to i32
// CHECK-NEXT:    %1 = arith.minsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @outdone_by_range(%x: i32, %a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %min = arith.minsi %x, %c300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.minsi %min, %wide : i32
  return %r : i32
}
