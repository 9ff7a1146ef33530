// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.ori`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.ori %x, %poison : i32
  return %r : i32
}

// x | x = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.ori %x, %x : i32
  return %r : i32
}

// x | 0 = x
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.ori %x, %c0 : i32
  return %r : i32
}

// x | -1 = -1
// CHECK-LABEL: @ones(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @ones(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %r = arith.ori %x, %ones : i32
  return %r : i32
}

// x | ~x = -1
// CHECK-LABEL: @complement(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @complement(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %r = arith.ori %x, %not : i32
  return %r : i32
}

// x | (x | y) = x | y
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %r = arith.ori %x, %or : i32
  return %r : i32
}

// x | (x & y) = x
// CHECK-LABEL: @absorb(
// CHECK-NEXT:    return %arg0 : i32
func.func @absorb(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %r = arith.ori %x, %and : i32
  return %r : i32
}

// (x | 12) | 10 = x | 14
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 14 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %or = arith.ori %x, %c12 : i32
  %r = arith.ori %or, %c10 : i32
  return %r : i32
}

// extui(a to i32) | extui(b to i32) = extui((a | b) to i32)
// CHECK-LABEL: @narrow_unsigned(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_unsigned(%a: i8, %b: i8) -> i32 {
  %wide = arith.extui %a : i8 to i32
  %wide2 = arith.extui %b : i8 to i32
  %r = arith.ori %wide, %wide2 : i32
  return %r : i32
}

// extsi(a to i32) | extsi(b to i32) = extsi((a | b) to i32)
// CHECK-LABEL: @narrow_signed(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.extsi %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_signed(%a: i8, %b: i8) -> i32 {
  %wide = arith.extsi %a : i8 to i32
  %wide2 = arith.extsi %b : i8 to i32
  %r = arith.ori %wide, %wide2 : i32
  return %r : i32
}

// (x | 15) | (y & 3) = x | 15
// CHECK-LABEL: @sets_nothing(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @sets_nothing(%x: i32, %y: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %c3 = arith.constant 3 : i32
  %or = arith.ori %x, %c15 : i32
  %and = arith.andi %y, %c3 : i32
  %r = arith.ori %or, %and : i32
  return %r : i32
}

// (x | -16) | (y | 15) = -1
// CHECK-LABEL: @known_result(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @known_result(%x: i32, %y: i32) -> i32 {
  %cm16 = arith.constant -16 : i32
  %c15 = arith.constant 15 : i32
  %or = arith.ori %x, %cm16 : i32
  %or2 = arith.ori %y, %c15 : i32
  %r = arith.ori %or, %or2 : i32
  return %r : i32
}

// (x ^ 3) | 15 = x | 15
// CHECK-LABEL: @covered_change(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @covered_change(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c15 = arith.constant 15 : i32
  %xor = arith.xori %x, %c3 : i32
  %r = arith.ori %xor, %c15 : i32
  return %r : i32
}

// (x ^ y) | x = x | y
// CHECK-LABEL: @gate_and_input(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @gate_and_input(%x: i32, %y: i32) -> i32 {
  %xor = arith.xori %x, %y : i32
  %r = arith.ori %xor, %x : i32
  return %r : i32
}

// (x & y) | (x ^ y) = x | y
// CHECK-LABEL: @two_gates(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @two_gates(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %xor = arith.xori %x, %y : i32
  %r = arith.ori %and, %xor : i32
  return %r : i32
}

// (c ? 12 : 25) | 3 = (c ? 15 : 27)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.constant 27 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.ori %picked, %c3 : i32
  return %r : i32
}
