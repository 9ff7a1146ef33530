// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.maxui`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.maxui %x, %poison : i32
  return %r : i32
}

// maxui(maxui(x, 10), 12) = maxui(x, 12)
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.maxui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %c12 = arith.constant 12 : i32
  %max = arith.maxui %x, %c10 : i32
  %r = arith.maxui %max, %c12 : i32
  return %r : i32
}

// maxui(x, x) = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.maxui %x, %x : i32
  return %r : i32
}

// maxui(x, maxui(x, y)) = maxui(x, y)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.maxui %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %max = arith.maxui %x, %y : i32
  %r = arith.maxui %x, %max : i32
  return %r : i32
}

// maxui(x, minui(x, y)) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %min = arith.minui %x, %y : i32
  %r = arith.maxui %x, %min : i32
  return %r : i32
}

// maxui(c ? 12 : 25, 21) = (c ? 21 : 25)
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
  %r = arith.maxui %picked, %c21 : i32
  return %r : i32
}

// maxui(a, -1) = -1
// CHECK-LABEL: @always_picked(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @always_picked(%a: i8) -> i8 {
  %ones = arith.constant -1 : i8
  %r = arith.maxui %a, %ones : i8
  return %r : i8
}

// maxui(a, 0) = a
// CHECK-LABEL: @never_picked(
// CHECK-NEXT:    return %arg0 : i8
func.func @never_picked(%a: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %r = arith.maxui %a, %c0 : i8
  return %r : i8
}

// maxui(x ^ 4, x) = x | 4
// CHECK-LABEL: @one_bit_apart(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @one_bit_apart(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %xor = arith.xori %x, %c4 : i32
  %r = arith.maxui %xor, %x : i32
  return %r : i32
}

// maxui(extui(a to i32), 300) = 300
// CHECK-LABEL: @decided_by_range(
// CHECK-NEXT:    %0 = arith.constant 300 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_by_range(%a: i8) -> i32 {
  %c300 = arith.constant 300 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.maxui %wide, %c300 : i32
  return %r : i32
}

// maxui(x & y, x) = x
// CHECK-LABEL: @decided_by_order(
// CHECK-NEXT:    return %arg0 : i32
func.func @decided_by_order(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %r = arith.maxui %and, %x : i32
  return %r : i32
}

// maxui(maxui(x, y & 15), (z & 255) | 16) = maxui(x, (z & 255) | 16)
// CHECK-LABEL: @outdone_by_range(
// CHECK-NEXT:    %0 = arith.constant 255 : i32
// CHECK-NEXT:    %1 = arith.constant 16 : i32
// CHECK-NEXT:    %2 = arith.andi %arg2, %0 : i32
// CHECK-NEXT:    %3 = arith.ori %2, %1 : i32
// CHECK-NEXT:    %4 = arith.maxui %arg0, %3 : i32
// CHECK-NEXT:    return %4 : i32
func.func @outdone_by_range(%x: i32, %y: i32, %z: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %c255 = arith.constant 255 : i32
  %c16 = arith.constant 16 : i32
  %and = arith.andi %y, %c15 : i32
  %max = arith.maxui %x, %and : i32
  %and2 = arith.andi %z, %c255 : i32
  %or = arith.ori %and2, %c16 : i32
  %r = arith.maxui %max, %or : i32
  return %r : i32
}
