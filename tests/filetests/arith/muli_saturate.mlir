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

// CHECK-LABEL: @shift_last(
// CHECK-NEXT:    %0 = arith.shli %arg1, %arg0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @shift_last(%y: i8, %x: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %shl = arith.shli %c1, %y : i8
  %r = arith.muli %shl, %x : i8
  return %r : i8
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 24 : i8
// CHECK-NEXT:    %1 = arith.constant -56 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c40 = arith.constant 40 : i8
  %select = arith.select %c, %c12, %c40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.muli %select, %select_2 : i8
  return %r : i8
}

// CHECK-LABEL: @of_condition(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.select %arg0, %arg1, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @of_condition(%c: i1, %x: i8) -> i8 {
  %ext = arith.extui %c : i1 to i8
  %r = arith.muli %ext, %x : i8
  return %r : i8
}
