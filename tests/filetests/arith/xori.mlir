// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.xori`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.xori %x, %poison : i32
  return %r : i32
}

// x ^ x = 0
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.xori %x, %x : i32
  return %r : i32
}

// x ^ 0 = x
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.xori %x, %c0 : i32
  return %r : i32
}

// (x ^ 12) ^ 10 = x ^ 6
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %xor = arith.xori %x, %c12 : i32
  %r = arith.xori %xor, %c10 : i32
  return %r : i32
}

// (x ^ y) ^ y = x
// CHECK-LABEL: @cancel(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel(%x: i32, %y: i32) -> i32 {
  %xor = arith.xori %x, %y : i32
  %r = arith.xori %xor, %y : i32
  return %r : i32
}

// extui(a to i32) ^ extui(b to i32) = extui((a ^ b) to i32)
// CHECK-LABEL: @narrow_unsigned(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_unsigned(%a: i8, %b: i8) -> i32 {
  %wide = arith.extui %a : i8 to i32
  %wide2 = arith.extui %b : i8 to i32
  %r = arith.xori %wide, %wide2 : i32
  return %r : i32
}

// extsi(a to i32) ^ extsi(b to i32) = extsi((a ^ b) to i32)
// CHECK-LABEL: @narrow_signed(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.extsi %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_signed(%a: i8, %b: i8) -> i32 {
  %wide = arith.extsi %a : i8 to i32
  %wide2 = arith.extsi %b : i8 to i32
  %r = arith.xori %wide, %wide2 : i32
  return %r : i32
}

// (x & 12) ^ x = x & -13
// CHECK-LABEL: @gate_and_input(
// CHECK-NEXT:    %0 = arith.constant -13 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gate_and_input(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %and = arith.andi %x, %c12 : i32
  %r = arith.xori %and, %x : i32
  return %r : i32
}

// (x & y) ^ (x | y) = x ^ y
// CHECK-LABEL: @two_gates(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @two_gates(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %or = arith.ori %x, %y : i32
  %r = arith.xori %and, %or : i32
  return %r : i32
}

// ~(x + 5) = -6 - x
// CHECK-LABEL: @gather_complement(
// CHECK-NEXT:    %0 = arith.constant -6 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather_complement(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %ones = arith.constant -1 : i32
  %sum = arith.addi %x, %c5 : i32
  %r = arith.xori %sum, %ones : i32
  return %r : i32
}

// ~(x <s y) = (x >=s y)
// CHECK-LABEL: @negate_comparison(
// CHECK-NEXT:    %0 = arith.cmpi sge, %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i1
func.func @negate_comparison(%x: i32, %y: i32) -> i1 {
  %true = arith.constant true
  %slt = arith.cmpi slt, %x, %y : i32
  %r = arith.xori %slt, %true : i1
  return %r : i1
}

// ~cmpf_olt(f, g) = cmpf_uge(f, g)
// CHECK-LABEL: @negate_float_comparison(
// CHECK-NEXT:    %0 = arith.cmpf uge, %arg0, %arg1 : f32
// CHECK-NEXT:    return %0 : i1
func.func @negate_float_comparison(%f: f32, %g: f32) -> i1 {
  %true = arith.constant true
  %olt = arith.cmpf olt, %f, %g : f32
  %r = arith.xori %olt, %true : i1
  return %r : i1
}

// (c ? 12 : 25) ^ 3 = (c ? 15 : 26)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.constant 26 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.xori %picked, %c3 : i32
  return %r : i32
}
