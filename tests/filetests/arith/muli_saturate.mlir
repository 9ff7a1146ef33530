// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.muli` that need the e-graph.

// x * 8 = x << 3
// CHECK-LABEL: @as_shift(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @as_shift(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %r = arith.muli %x, %c8 : i32
  return %r : i32
}

// ((x + 3) * 5) + 7 = (x * 5) + 22
// CHECK-LABEL: @distribute(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.constant 22 : i32
// CHECK-NEXT:    %2 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @distribute(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %sum = arith.addi %x, %c3 : i32
  %product = arith.muli %sum, %c5 : i32
  %r = arith.addi %product, %c7 : i32
  return %r : i32
}

// -x * -y = y * x
// CHECK-LABEL: @pull_scale(
// CHECK-NEXT:    %0 = arith.muli %arg1, %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @pull_scale(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %neg = arith.subi %c0, %x : i32
  %neg2 = arith.subi %c0, %y : i32
  %r = arith.muli %neg, %neg2 : i32
  return %r : i32
}

// ((x * 12) * y) * 10 = (y * 120) * x
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 120 : i32
// CHECK-NEXT:    %1 = arith.muli %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.muli %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %product = arith.muli %x, %c12 : i32
  %product2 = arith.muli %product, %y : i32
  %r = arith.muli %product2, %c10 : i32
  return %r : i32
}

// (c ? (x * 5) : 12) * 3 = (c ? (x * 15) : 36)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.constant 36 : i32
// CHECK-NEXT:    %2 = arith.muli %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %product = arith.muli %x, %c5 : i32
  %picked = arith.select %c, %product, %c12 : i32
  %r = arith.muli %picked, %c3 : i32
  return %r : i32
}

// (c ? x : 0) * x = (c ? (x * x) : 0), so only one of them is computed.
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @into_both_arms(%c: i1, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %picked = arith.select %c, %x, %c0 : i32
  %left = arith.muli %picked, %x : i32
  %product2 = arith.muli %x, %x : i32
  %right = arith.select %c, %product2, %c0 : i32
  return %left, %right : i32, i32
}
