// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.addi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison(%x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.addi %x, %poison : i32
  return %r : i32
}

// x + 0 = x
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : i32
func.func @zero(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %r = arith.addi %x, %c0 : i32
  return %r : i32
}

// (x - y) + y = x
// CHECK-LABEL: @cancel_sub(
// CHECK-NEXT:    return %arg0 : i32
func.func @cancel_sub(%x: i32, %y: i32) -> i32 {
  %diff = arith.subi %x, %y : i32
  %r = arith.addi %diff, %y : i32
  return %r : i32
}

// (x + 3) + 4 = x + 7
// CHECK-LABEL: @merge_constants(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_constants(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %sum = arith.addi %x, %c3 : i32
  %r = arith.addi %sum, %c4 : i32
  return %r : i32
}

// (10 - x) + 4 = 14 - x
// CHECK-LABEL: @merge_minuend(
// CHECK-NEXT:    %0 = arith.constant 14 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @merge_minuend(%x: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %c4 = arith.constant 4 : i32
  %diff = arith.subi %c10, %x : i32
  %r = arith.addi %diff, %c4 : i32
  return %r : i32
}

// x + -y = x - y
// CHECK-LABEL: @add_negated(
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @add_negated(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %neg = arith.subi %c0, %y : i32
  %r = arith.addi %x, %neg : i32
  return %r : i32
}

// ~x + 5 = 4 - x
// CHECK-LABEL: @gather_constant(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather_constant(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %c5 = arith.constant 5 : i32
  %not = arith.xori %x, %ones : i32
  %r = arith.addi %not, %c5 : i32
  return %r : i32
}

// (x * 5) + x = x * 6
// CHECK-LABEL: @gather_once(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather_once(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %product = arith.muli %x, %c5 : i32
  %r = arith.addi %product, %x : i32
  return %r : i32
}

// (x * 5) + (x << 3) = x * 13
// CHECK-LABEL: @gather(
// CHECK-NEXT:    %0 = arith.constant 13 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @gather(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c3 = arith.constant 3 : i32
  %product = arith.muli %x, %c5 : i32
  %shl = arith.shli %x, %c3 : i32
  %r = arith.addi %product, %shl : i32
  return %r : i32
}

// (x & y) + (x | y) = x + y
// CHECK-LABEL: @two_gates(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @two_gates(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %or = arith.ori %x, %y : i32
  %r = arith.addi %and, %or : i32
  return %r : i32
}

// (c ? 12 : 25) + 3 = (c ? 15 : 28)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.constant 28 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %r = arith.addi %picked, %c3 : i32
  return %r : i32
}
