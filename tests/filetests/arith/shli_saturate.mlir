// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.shli` that need the e-graph.

// ((c ? (x | 3) : 96) << 3) | 5 = (c ? ((x << 3) | 29) : 773)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.constant 29 : i32
// CHECK-NEXT:    %2 = arith.constant 773 : i32
// CHECK-NEXT:    %3 = arith.shli %arg1, %0 : i32
// CHECK-NEXT:    %4 = arith.ori %3, %1 : i32
// CHECK-NEXT:    %5 = arith.select %arg0, %4, %2 : i32
// CHECK-NEXT:    return %5 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c96 = arith.constant 96 : i32
  %c5 = arith.constant 5 : i32
  %or = arith.ori %x, %c3 : i32
  %picked = arith.select %c, %or, %c96 : i32
  %shl = arith.shli %picked, %c3 : i32
  %r = arith.ori %shl, %c5 : i32
  return %r : i32
}

// (c ? x : 0) << x = (c ? (x << x) : 0), so only one of them is computed.
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.shli %arg1, %arg1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @into_both_arms(%c: i1, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %picked = arith.select %c, %x, %c0 : i32
  %left = arith.shli %picked, %x : i32
  %shl2 = arith.shli %x, %x : i32
  %right = arith.select %c, %shl2, %c0 : i32
  return %left, %right : i32, i32
}

// ((x >> 2) << 4) & 240 = (x & 60) << 2
// CHECK-LABEL: @after_unsigned_shift(
// CHECK-NEXT:    %0 = arith.constant 60 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.shli %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @after_unsigned_shift(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c240 = arith.constant 240 : i32
  %shr = arith.shrui %x, %c2 : i32
  %shl = arith.shli %shr, %c4 : i32
  %r = arith.andi %shl, %c240 : i32
  return %r : i32
}

// (shrsi(x, 2) << 4) & 240 = (x & 60) << 2
// CHECK-LABEL: @after_signed_shift(
// CHECK-NEXT:    %0 = arith.constant 60 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.shli %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @after_signed_shift(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c240 = arith.constant 240 : i32
  %shr = arith.shrsi %x, %c2 : i32
  %shl = arith.shli %shr, %c4 : i32
  %r = arith.andi %shl, %c240 : i32
  return %r : i32
}

// ((x + 3) << 2) + 5 = (x << 2) + 17
// CHECK-LABEL: @as_product(
// CHECK-NEXT:    %0 = arith.constant 2 : i32
// CHECK-NEXT:    %1 = arith.constant 17 : i32
// CHECK-NEXT:    %2 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @as_product(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %sum = arith.addi %x, %c3 : i32
  %shl = arith.shli %sum, %c2 : i32
  %r = arith.addi %shl, %c5 : i32
  return %r : i32
}

// ((x * 15) & 15) << 4 = (x * 240) & 240
// CHECK-LABEL: @before_mask(
// CHECK-NEXT:    %0 = arith.constant 240 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.andi %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @before_mask(%x: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %c4 = arith.constant 4 : i32
  %product = arith.muli %x, %c15 : i32
  %and = arith.andi %product, %c15 : i32
  %r = arith.shli %and, %c4 : i32
  return %r : i32
}

// ((x | 3) << 4) | 256 = (x << 4) | 304
// CHECK-LABEL: @before_or(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.constant 304 : i32
// CHECK-NEXT:    %2 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.ori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @before_or(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c256 = arith.constant 256 : i32
  %or = arith.ori %x, %c3 : i32
  %shl = arith.shli %or, %c4 : i32
  %r = arith.ori %shl, %c256 : i32
  return %r : i32
}

// ((x ^ 3) << 4) ^ 48 = x << 4
// CHECK-LABEL: @before_xor(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @before_xor(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c48 = arith.constant 48 : i32
  %xor = arith.xori %x, %c3 : i32
  %shl = arith.shli %xor, %c4 : i32
  %r = arith.xori %shl, %c48 : i32
  return %r : i32
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 48 : i8
// CHECK-NEXT:    %1 = arith.constant 0 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c40 = arith.constant 40 : i8
  %select = arith.select %c, %c12, %c40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.shli %select, %select_2 : i8
  return %r : i8
}

// CHECK-LABEL: @of_condition(
// CHECK-NEXT:    %0 = arith.constant 8 : i8
// CHECK-NEXT:    %1 = arith.constant 0 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_condition(%c: i1) -> i8 {
  %ext = arith.extui %c : i1 to i8
  %c3 = arith.constant 3 : i8
  %r = arith.shli %ext, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.shli %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @reassociate(%x: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %shl = arith.shli %c3, %x : i8
  %c2 = arith.constant 2 : i8
  %r = arith.shli %shl, %c2 : i8
  return %r : i8
}
