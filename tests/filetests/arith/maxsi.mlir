// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.maxsi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.maxsi %x, %poison : i32
  return %r : i32
}

// maxsi(maxsi(x, 10), 12) = maxsi(x, 12)
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.maxsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %c12 = arith.constant 12 : i32
  %max = arith.maxsi %x, %c10 : i32
  %r = arith.maxsi %max, %c12 : i32
  return %r : i32
}

// maxsi(x, x) = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.maxsi %x, %x : i32
  return %r : i32
}

// maxsi(x, maxsi(x, y)) = maxsi(x, y)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.maxsi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %max = arith.maxsi %x, %y : i32
  %r = arith.maxsi %x, %max : i32
  return %r : i32
}

// maxsi(x, minsi(x, y)) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %min = arith.minsi %x, %y : i32
  %r = arith.maxsi %x, %min : i32
  return %r : i32
}

// maxsi(c ? 12 : 25, 21) = (c ? 21 : 25)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 25 : i32
// CHECK-NEXT:    %1 = arith.constant 21 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c21 = arith.constant 21 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.maxsi %picked, %c21 : i32
  return %r : i32
}

// maxsi(a, 127) = 127
// CHECK-LABEL: @always_picked(
// CHECK-NEXT:    %0 = arith.constant 127 : i8
// CHECK-NEXT:    return %0 : i8
func.func @always_picked(%a: i8) -> i8 {
  %c127 = arith.constant 127 : i8
  %r = arith.maxsi %a, %c127 : i8
  return %r : i8
}

// maxsi(a, -128) = a
// CHECK-LABEL: @never_picked(
// CHECK-NEXT:    return %arg0 : i8
func.func @never_picked(%a: i8) -> i8 {
  %cm128 = arith.constant -128 : i8
  %r = arith.maxsi %a, %cm128 : i8
  return %r : i8
}

// maxsi(x ^ 4, x) = x | 4
// CHECK-LABEL: @one_bit_apart(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @one_bit_apart(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %xor = arith.xori %x, %c4 : i32
  %r = arith.maxsi %xor, %x : i32
  return %r : i32
}

// maxsi(extui(a to i32), 300) = 300
// CHECK-LABEL: @decided_by_range(
// CHECK-NEXT:    %0 = arith.constant 300 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_by_range(%a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.maxsi %wide, %c300 : i32
  return %r : i32
}

// maxsi(x & -16, x) = x
// CHECK-LABEL: @decided_by_order(
// CHECK-NEXT:    return %arg0 : i32
func.func @decided_by_order(%x: i32) -> i32 {
  %cm16 = arith.constant -16 : i32
  %and = arith.andi %x, %cm16 : i32
  %r = arith.maxsi %and, %x : i32
  return %r : i32
}

// maxsi(maxsi(x, y & 15), (z & 255) | 16) = maxsi(x, (z & 255) | 16)
// CHECK-LABEL: @outdone_by_range(
// CHECK-NEXT:    %0 = arith.constant 255 : i32
// CHECK-NEXT:    %1 = arith.constant 16 : i32
// CHECK-NEXT:    %2 = arith.andi %arg2, %0 : i32
// CHECK-NEXT:    %3 = arith.ori %2, %1 : i32
// CHECK-NEXT:    %4 = arith.maxsi %arg0, %3 : i32
// CHECK-NEXT:    return %4 : i32
func.func @outdone_by_range(%x: i32, %y: i32, %z: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %c255 = arith.constant 255 : i32
  %c16 = arith.constant 16 : i32
  %and = arith.andi %y, %c15 : i32
  %max = arith.maxsi %x, %and : i32
  %and2 = arith.andi %z, %c255 : i32
  %or = arith.ori %and2, %c16 : i32
  %r = arith.maxsi %max, %or : i32
  return %r : i32
}
