// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.addui_extended`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    %1 = ub.poison : i1
// CHECK-NEXT:    return %0, %1 : i32, i1
func.func @poison(%x: i32) -> (i32, i1) {
  %poison = ub.poison : i32
  %sum, %carry = arith.addui_extended %x, %poison : i32, i1
  return %sum, %carry : i32, i1
}

// CHECK-LABEL: @zero(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %arg0, %0 : i32, i1
func.func @zero(%x: i32) -> (i32, i1) {
  %c0 = arith.constant 0 : i32
  %sum, %carry = arith.addui_extended %x, %c0 : i32, i1
  return %sum, %carry : i32, i1
}

// CHECK-LABEL: @unused_carry(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @unused_carry(%x: i32, %y: i32) -> i32 {
  %sum, %carry = arith.addui_extended %x, %y : i32, i1
  return %sum : i32
}
