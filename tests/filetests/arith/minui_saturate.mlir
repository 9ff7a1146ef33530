// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.minui` that need the e-graph.

// minui(minui(minui(x, 12), y), 10) = minui(minui(y, 10), x)
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.minui %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.minui %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %min = arith.minui %x, %c12 : i32
  %min2 = arith.minui %min, %y : i32
  %r = arith.minui %min2, %c10 : i32
  return %r : i32
}

// minui(c ? minui(x, 5) : 12, 3) = (c ? minui(x, 3) : 3)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.minui %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %min = arith.minui %x, %c5 : i32
  %picked = arith.select %c, %min, %c12 : i32
  %r = arith.minui %picked, %c3 : i32
  return %r : i32
}

// minui(c ? x : maxui(x, y), x) = x
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %max = arith.maxui %x, %y : i32
  %picked = arith.select %c, %x, %max : i32
  %r = arith.minui %picked, %x : i32
  return %r : i32
}

// minui(maxui(x, z), maxui(y, z)) = maxui(minui(x, y), z)
// CHECK-LABEL: @factor_max(
// CHECK-NEXT:    %0 = arith.minui %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.maxui %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_max(%x: i32, %y: i32, %z: i32) -> i32 {
  %max = arith.maxui %x, %z : i32
  %max2 = arith.maxui %y, %z : i32
  %r = arith.minui %max, %max2 : i32
  return %r : i32
}

// minui(x & y, x | z) = x & y
// CHECK-LABEL: @decided_through_third(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_through_third(%x: i32, %y: i32, %z: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %or = arith.ori %x, %z : i32
  %r = arith.minui %and, %or : i32
  return %r : i32
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.constant 2 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c2 = arith.constant 2 : i8
  %select = arith.select %c, %c12, %c2 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %select_2 = arith.select %c, %c3, %c9 : i8
  %r = arith.minui %select, %select_2 : i8
  return %r : i8
}
