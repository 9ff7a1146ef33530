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
