// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.subi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.subi %x, %poison : i32
  return %r : i32
}

// x - 0 = x
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.subi %x, %c0 : i32
  return %r : i32
}

// x - x = 0
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same(%x: i32) -> i32 {
  %r = arith.subi %x, %x : i32
  return %r : i32
}

// (x + y) - y = x
// CHECK-LABEL: @cancel_add(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel_add(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  %r = arith.subi %sum, %y : i32
  return %r : i32
}

// x - (x - y) = y
// CHECK-LABEL: @cancel_minuend(
// CHECK-NEXT:    return %arg1 : i32
func.func @cancel_minuend(%x: i32, %y: i32) -> i32 {
  %diff = arith.subi %x, %y : i32
  %r = arith.subi %x, %diff : i32
  return %r : i32
}

// (x - y) - x = -y
// CHECK-LABEL: @negate_subtrahend(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @negate_subtrahend(%x: i32, %y: i32) -> i32 {
  %diff = arith.subi %x, %y : i32
  %r = arith.subi %diff, %x : i32
  return %r : i32
}

// x - 5 = x + -5
// CHECK-LABEL: @add_negative(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @add_negative(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %r = arith.subi %x, %c5 : i32
  return %r : i32
}

// 10 - (x + 3) = 7 - x
// CHECK-LABEL: @merge_addend(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_addend(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %sum = arith.addi %x, %c3 : i32
  %r = arith.subi %c10, %sum : i32
  return %r : i32
}

// 10 - (3 - x) = x + 7
// CHECK-LABEL: @merge_minuend(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_minuend(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %diff = arith.subi %c3, %x : i32
  %r = arith.subi %c10, %diff : i32
  return %r : i32
}

// 10 - ~x = x + 11
// CHECK-LABEL: @gather_constant(
// CHECK-NEXT:    %0 = arith.constant 11 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather_constant(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %c10 = arith.constant 10 : i32
  %not = arith.xori %x, %ones : i32
  %r = arith.subi %c10, %not : i32
  return %r : i32
}

// (x * 6) - x = x * 5
// CHECK-LABEL: @gather_left(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather_left(%x: i32) -> i32 {
  %c6 = arith.constant 6 : i32
  %product = arith.muli %x, %c6 : i32
  %r = arith.subi %product, %x : i32
  return %r : i32
}

// x - (x * 6) = x * -5
// CHECK-LABEL: @gather_right(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather_right(%x: i32) -> i32 {
  %c6 = arith.constant 6 : i32
  %product = arith.muli %x, %c6 : i32
  %r = arith.subi %x, %product : i32
  return %r : i32
}

// (x * 13) - (x << 3) = x * 5
// CHECK-LABEL: @gather(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather(%x: i32) -> i32 {
  %c13 = arith.constant 13 : i32
  %c3 = arith.constant 3 : i32
  %product = arith.muli %x, %c13 : i32
  %shl = arith.shli %x, %c3 : i32
  %r = arith.subi %product, %shl : i32
  return %r : i32
}

// (x | y) - (x & y) = x ^ y
// CHECK-LABEL: @two_gates(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @two_gates(%x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %and = arith.andi %x, %y : i32
  %r = arith.subi %or, %and : i32
  return %r : i32
}

// x - (x & 12) = x & -13
// CHECK-LABEL: @input_less_gate(
// CHECK-NEXT:    %0 = arith.constant -13 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @input_less_gate(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %and = arith.andi %x, %c12 : i32
  %r = arith.subi %x, %and : i32
  return %r : i32
}

// (x + y) - (x & y) = x | y
// CHECK-LABEL: @sum_less_gate(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @sum_less_gate(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  %and = arith.andi %x, %y : i32
  %r = arith.subi %sum, %and : i32
  return %r : i32
}
