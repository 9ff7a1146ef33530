// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.andi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.andi %x, %poison : i32
  return %r : i32
}

// x & x = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.andi %x, %x : i32
  return %r : i32
}

// x & 0 = 0
// CHECK-LABEL: @zero(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.andi %x, %c0 : i32
  return %r : i32
}

// x & -1 = x
// CHECK-LABEL: @ones(
// CHECK-NEXT:    return %arg0 : i32
func.func @ones(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %r = arith.andi %x, %ones : i32
  return %r : i32
}

// x & ~x = 0
// CHECK-LABEL: @complement(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @complement(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %r = arith.andi %x, %not : i32
  return %r : i32
}

// x & (x & y) = x & y
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %r = arith.andi %x, %and : i32
  return %r : i32
}

// x & (x | y) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %r = arith.andi %x, %or : i32
  return %r : i32
}

// (x & 12) & 10 = x & 8
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %and = arith.andi %x, %c12 : i32
  %r = arith.andi %and, %c10 : i32
  return %r : i32
}

// extui(a to i32) & extui(b to i32) = extui((a & b) to i32)
// CHECK-LABEL: @narrow_unsigned(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_unsigned(%a: i8, %b: i8) -> i32 {
  %wide = arith.extui %a : i8 to i32
  %wide2 = arith.extui %b : i8 to i32
  %r = arith.andi %wide, %wide2 : i32
  return %r : i32
}

// extsi(a to i32) & extsi(b to i32) = extsi((a & b) to i32)
// CHECK-LABEL: @narrow_signed(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.extsi %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_signed(%a: i8, %b: i8) -> i32 {
  %wide = arith.extsi %a : i8 to i32
  %wide2 = arith.extsi %b : i8 to i32
  %r = arith.andi %wide, %wide2 : i32
  return %r : i32
}

// extui(a to i32) & 255 = extui(a to i32)
// CHECK-LABEL: @clears_nothing(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @clears_nothing(%a: i8) -> i32 {
  %c255 = arith.constant 255 : i32
  %wide = arith.extui %a : i8 to i32
  %r = arith.andi %wide, %c255 : i32
  return %r : i32
}

// (x << 8) & 255 = 0
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c255 = arith.constant 255 : i32
  %shl = arith.shli %x, %c8 : i32
  %r = arith.andi %shl, %c255 : i32
  return %r : i32
}

// (x + 256) & 255 = x & 255
// CHECK-LABEL: @masked_change(
// CHECK-NEXT:    %0 = arith.constant 255 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @masked_change(%x: i32) -> i32 {
  %c256 = arith.constant 256 : i32
  %c255 = arith.constant 255 : i32
  %sum = arith.addi %x, %c256 : i32
  %r = arith.andi %sum, %c255 : i32
  return %r : i32
}

// (x ^ 12) & x = x & -13
// CHECK-LABEL: @gate_and_input(
// CHECK-NEXT:    %0 = arith.constant -13 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gate_and_input(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %xor = arith.xori %x, %c12 : i32
  %r = arith.andi %xor, %x : i32
  return %r : i32
}

// (x | y) & (x ^ y) = x ^ y
// CHECK-LABEL: @two_gates(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @two_gates(%x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %xor = arith.xori %x, %y : i32
  %r = arith.andi %or, %xor : i32
  return %r : i32
}

// shrsi(x, 8) & 255 = (x >> 8) & 255
// CHECK-LABEL: @sign_is_masked(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.constant 255 : i32
// CHECK-NEXT:    %2 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.andi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @sign_is_masked(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c255 = arith.constant 255 : i32
  %shr = arith.shrsi %x, %c8 : i32
  %r = arith.andi %shr, %c255 : i32
  return %r : i32
}

// (c ? 12 : 25) & 3 = (c ? 0 : 1)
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
  %r = arith.andi %picked, %c3 : i32
  return %r : i32
}
