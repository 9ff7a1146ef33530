// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.shrsi` that need the e-graph.

// shrsi(c ? shrsi(x, 5) : 12, 3) = (c ? shrsi(x, 8) : 1)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.shrsi %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %shr = arith.shrsi %x, %c5 : i32
  %picked = arith.select %c, %shr, %c12 : i32
  %r = arith.shrsi %picked, %c3 : i32
  return %r : i32
}

// shrsi(c ? x : 0, x) = (c ? shrsi(x, x) : 0), so only one of them is computed.
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.shrsi %arg1, %arg1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @into_both_arms(%c: i1, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %picked = arith.select %c, %x, %c0 : i32
  %left = arith.shrsi %picked, %x : i32
  %shr2 = arith.shrsi %x, %x : i32
  %right = arith.select %c, %shr2, %c0 : i32
  return %left, %right : i32, i32
}

// shrsi(extsi(shrsi(a, 2) to i32), 3) = extsi(shrsi(a, 5) to i32)
// CHECK-LABEL: @narrow(
// CHECK-NEXT:    %0 = arith.constant 5 : i8
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extsi %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @narrow(%a: i8) -> i32 {
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i32
  %shr = arith.shrsi %a, %c2 : i8
  %wide = arith.extsi %shr : i8 to i32
  %r = arith.shrsi %wide, %c3 : i32
  return %r : i32
}

// CHECK-LABEL: @before_bitwise(
// CHECK-NEXT:    %0 = arith.shrsi %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @before_bitwise(%x: i8, %y: i8) -> i8 {
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %x, %cm1 : i8
  %shr = arith.shrsi %xor, %y : i8
  %r = arith.xori %shr, %cm1 : i8
  return %r : i8
}

// CHECK-LABEL: @sign_as_choice(
// CHECK-NEXT:    %0 = arith.constant 7 : i8
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @sign_as_choice(%x: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c7 = arith.constant 7 : i8
  %shr = arith.shrsi %x, %c7 : i8
  %r = arith.subi %c0, %shr : i8
  return %r : i8
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.constant -2 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %cm40 = arith.constant -40 : i8
  %select = arith.select %c, %c12, %cm40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.shrsi %select, %select_2 : i8
  return %r : i8
}

// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant -24 : i8
// CHECK-NEXT:    %1 = arith.shrsi %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @reassociate(%x: i8) -> i8 {
  %cm96 = arith.constant -96 : i8
  %shr = arith.shrsi %cm96, %x : i8
  %c2 = arith.constant 2 : i8
  %r = arith.shrsi %shr, %c2 : i8
  return %r : i8
}
