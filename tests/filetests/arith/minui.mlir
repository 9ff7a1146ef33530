// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.minui`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.minui %x, %poison : i32
  return %r : i32
}

// minui(x, x) = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.minui %x, %x : i32
  return %r : i32
}

// minui(x, minui(x, y)) = minui(x, y)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.minui %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %min = arith.minui %x, %y : i32
  %r = arith.minui %x, %min : i32
  return %r : i32
}

// minui(x, maxui(x, y)) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %max = arith.maxui %x, %y : i32
  %r = arith.minui %x, %max : i32
  return %r : i32
}

// minui(minui(x, 12), 10) = minui(x, 10)
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.minui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %min = arith.minui %x, %c12 : i32
  %r = arith.minui %min, %c10 : i32
  return %r : i32
}

// minui(c ? 12 : 25, 21) = (c ? 12 : 21)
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
  %r = arith.minui %picked, %c21 : i32
  return %r : i32
}

// minui(a, 0) = 0
// CHECK-LABEL: @always_picked(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @always_picked(%a: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %r = arith.minui %a, %c0 : i8
  return %r : i8
}

// minui(a, -1) = a
// CHECK-LABEL: @never_picked(
// CHECK-NEXT:    return %arg0 : i8
func.func @never_picked(%a: i8) -> i8 {
  %ones = arith.constant -1 : i8
  %r = arith.minui %a, %ones : i8
  return %r : i8
}

// minui(x ^ 4, x) = x & -5
// CHECK-LABEL: @one_bit_apart(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @one_bit_apart(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %xor = arith.xori %x, %c4 : i32
  %r = arith.minui %xor, %x : i32
  return %r : i32
}

// minui(extui(a to i32), 300) = extui(a to i32)
// CHECK-LABEL: @decided_by_range(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_by_range(%a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.minui %wide, %c300 : i32
  return %r : i32
}

// minui(x & y, x) = x & y
// CHECK-LABEL: @decided_by_order(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_by_order(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %r = arith.minui %and, %x : i32
  return %r : i32
}

// minui(minui(x, 300), extui(a to i32)) = minui(x, extui(a to i32))
// CHECK-LABEL: @outdone_by_range(
// CHECK-NEXT:    %0 = arith.extui %arg1 : i8 to i32
// CHECK-NEXT:    %1 = arith.minui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @outdone_by_range(%x: i32, %a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %min = arith.minui %x, %c300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.minui %min, %wide : i32
  return %r : i32
}
