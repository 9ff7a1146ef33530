// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.minsi` that need the e-graph.

// minsi(minsi(minsi(x, 12), y), 10) = minsi(minsi(y, 10), x)
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.minsi %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.minsi %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %min = arith.minsi %x, %c12 : i32
  %min2 = arith.minsi %min, %y : i32
  %r = arith.minsi %min2, %c10 : i32
  return %r : i32
}

// minsi(c ? minsi(x, 5) : 12, 3) = (c ? minsi(x, 3) : 3)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.minsi %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %min = arith.minsi %x, %c5 : i32
  %picked = arith.select %c, %min, %c12 : i32
  %r = arith.minsi %picked, %c3 : i32
  return %r : i32
}

// minsi(c ? x : maxsi(x, y), x) = x
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %max = arith.maxsi %x, %y : i32
  %picked = arith.select %c, %x, %max : i32
  %r = arith.minsi %picked, %x : i32
  return %r : i32
}

// minsi(maxsi(x, z), maxsi(y, z)) = maxsi(minsi(x, y), z)
// CHECK-LABEL: @factor_max(
// CHECK-NEXT:    %0 = arith.minsi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.maxsi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_max(%x: i32, %y: i32, %z: i32) -> i32 {
  %max = arith.maxsi %x, %z : i32
  %max2 = arith.maxsi %y, %z : i32
  %r = arith.minsi %max, %max2 : i32
  return %r : i32
}

// minsi(x & -16, x | 5) = x & -16
// CHECK-LABEL: @decided_through_third(
// CHECK-NEXT:    %0 = arith.constant -16 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @decided_through_third(%x: i32) -> i32 {
  %cm16 = arith.constant -16 : i32
  %c5 = arith.constant 5 : i32
  %and = arith.andi %x, %cm16 : i32
  %or = arith.ori %x, %c5 : i32
  %r = arith.minsi %and, %or : i32
  return %r : i32
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    %1 = arith.constant -40 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %cm40 = arith.constant -40 : i8
  %select = arith.select %c, %c12, %cm40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.minsi %select, %select_2 : i8
  return %r : i8
}
