// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.mulsi_extended`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0, %0 : i32, i32
func.func @poison(%x: i32) -> (i32, i32) {
  %poison = ub.poison : i32
  %low, %high = arith.mulsi_extended %x, %poison : i32
  return %low, %high : i32, i32
}

// CHECK-LABEL: @zero(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0, %0 : i32, i32
func.func @zero(%x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %low, %high = arith.mulsi_extended %x, %c0 : i32
  return %low, %high : i32, i32
}

// CHECK-LABEL: @one(
// CHECK-NEXT:    %0 = arith.constant 31 : i32
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : i32
// CHECK-NEXT:    return %arg0, %1 : i32, i32
func.func @one(%x: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : i32
  %low, %high = arith.mulsi_extended %x, %c1 : i32
  return %low, %high : i32, i32
}

// CHECK-LABEL: @unused_high(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @unused_high(%x: i32, %y: i32) -> i32 {
  %low, %high = arith.mulsi_extended %x, %y : i32
  return %low : i32
}
