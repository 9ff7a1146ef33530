// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.maxui` that need the e-graph.

// maxui(maxui(maxui(x, 10), y), 12) = maxui(maxui(y, 12), x)
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.maxui %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.maxui %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %c12 = arith.constant 12 : i32
  %max = arith.maxui %x, %c10 : i32
  %max2 = arith.maxui %max, %y : i32
  %r = arith.maxui %max2, %c12 : i32
  return %r : i32
}

// maxui(c ? maxui(x, 13) : 25, 21) = (c ? maxui(x, 21) : 25)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 21 : i32
// CHECK-NEXT:    %1 = arith.constant 25 : i32
// CHECK-NEXT:    %2 = arith.maxui %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c13 = arith.constant 13 : i32
  %c25 = arith.constant 25 : i32
  %c21 = arith.constant 21 : i32
  %max = arith.maxui %x, %c13 : i32
  %picked = arith.select %c, %max, %c25 : i32
  %r = arith.maxui %picked, %c21 : i32
  return %r : i32
}

// maxui(c ? x : minui(x, y), x) = x
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %min = arith.minui %x, %y : i32
  %picked = arith.select %c, %x, %min : i32
  %r = arith.maxui %picked, %x : i32
  return %r : i32
}

// maxui(minui(x, z), minui(y, z)) = minui(maxui(x, y), z)
// CHECK-LABEL: @factor_min(
// CHECK-NEXT:    %0 = arith.maxui %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.minui %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_min(%x: i32, %y: i32, %z: i32) -> i32 {
  %min = arith.minui %x, %z : i32
  %min2 = arith.minui %y, %z : i32
  %r = arith.maxui %min, %min2 : i32
  return %r : i32
}

// maxui(x & y, x | z) = x | z
// CHECK-LABEL: @decided_through_third(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_through_third(%x: i32, %y: i32, %z: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %or = arith.ori %x, %z : i32
  %r = arith.maxui %and, %or : i32
  return %r : i32
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.constant 9 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c2 = arith.constant 2 : i8
  %select = arith.select %c, %c12, %c2 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %select_2 = arith.select %c, %c3, %c9 : i8
  %r = arith.maxui %select, %select_2 : i8
  return %r : i8
}
