// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.maxsi` that need the e-graph.

// maxsi(maxsi(maxsi(x, 10), y), 12) = maxsi(maxsi(y, 12), x)
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.maxsi %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.maxsi %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %c12 = arith.constant 12 : i32
  %max = arith.maxsi %x, %c10 : i32
  %max2 = arith.maxsi %max, %y : i32
  %r = arith.maxsi %max2, %c12 : i32
  return %r : i32
}

// maxsi(c ? maxsi(x, 13) : 25, 21) = (c ? maxsi(x, 21) : 25)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 21 : i32
// CHECK-NEXT:    %1 = arith.constant 25 : i32
// CHECK-NEXT:    %2 = arith.maxsi %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c13 = arith.constant 13 : i32
  %c25 = arith.constant 25 : i32
  %c21 = arith.constant 21 : i32
  %max = arith.maxsi %x, %c13 : i32
  %picked = arith.select %c, %max, %c25 : i32
  %r = arith.maxsi %picked, %c21 : i32
  return %r : i32
}

// maxsi(c ? x : minsi(x, y), x) = x
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %min = arith.minsi %x, %y : i32
  %picked = arith.select %c, %x, %min : i32
  %r = arith.maxsi %picked, %x : i32
  return %r : i32
}

// maxsi(minsi(x, z), minsi(y, z)) = minsi(maxsi(x, y), z)
// CHECK-LABEL: @factor_min(
// CHECK-NEXT:    %0 = arith.maxsi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.minsi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_min(%x: i32, %y: i32, %z: i32) -> i32 {
  %min = arith.minsi %x, %z : i32
  %min2 = arith.minsi %y, %z : i32
  %r = arith.maxsi %min, %min2 : i32
  return %r : i32
}

// maxsi(x & -16, x | 5) = x | 5
// CHECK-LABEL: @decided_through_third(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @decided_through_third(%x: i32) -> i32 {
  %cm16 = arith.constant -16 : i32
  %c5 = arith.constant 5 : i32
  %and = arith.andi %x, %cm16 : i32
  %or = arith.ori %x, %c5 : i32
  %r = arith.maxsi %and, %or : i32
  return %r : i32
}

// maxsi(-x, x) = absi(x)
// CHECK-LABEL: @magnitude(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @magnitude(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %neg = arith.subi %c0, %x : i32
  %r = arith.maxsi %neg, %x : i32
  return %r : i32
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.constant 5 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %cm40 = arith.constant -40 : i8
  %select = arith.select %c, %c12, %cm40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.maxsi %select, %select_2 : i8
  return %r : i8
}
