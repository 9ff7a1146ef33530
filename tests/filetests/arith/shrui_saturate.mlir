// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.shrui` that need the e-graph.

// (c ? (x >> 5) : 12) >> 3 = (c ? (x >> 8) : 1)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.shrui %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %shr = arith.shrui %x, %c5 : i32
  %picked = arith.select %c, %shr, %c12 : i32
  %r = arith.shrui %picked, %c3 : i32
  return %r : i32
}

// (c ? x : 0) >> x = (c ? (x >> x) : 0), so only one of them is computed.
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg1, %arg1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @into_both_arms(%c: i1, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %picked = arith.select %c, %x, %c0 : i32
  %left = arith.shrui %picked, %x : i32
  %shr2 = arith.shrui %x, %x : i32
  %right = arith.select %c, %shr2, %c0 : i32
  return %left, %right : i32, i32
}

// ((x | 48) >> 4) | 8 = (x >> 4) | 11
// CHECK-LABEL: @before_or(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.constant 11 : i32
// CHECK-NEXT:    %2 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.ori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @before_or(%x: i32) -> i32 {
  %c48 = arith.constant 48 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %or = arith.ori %x, %c48 : i32
  %shr = arith.shrui %or, %c4 : i32
  %r = arith.ori %shr, %c8 : i32
  return %r : i32
}

// ((x ^ 48) >> 4) ^ 3 = x >> 4
// CHECK-LABEL: @before_xor(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @before_xor(%x: i32) -> i32 {
  %c48 = arith.constant 48 : i32
  %c4 = arith.constant 4 : i32
  %c3 = arith.constant 3 : i32
  %xor = arith.xori %x, %c48 : i32
  %shr = arith.shrui %xor, %c4 : i32
  %r = arith.xori %shr, %c3 : i32
  return %r : i32
}

// ((x << 2) >> 4) & 255 = (x >> 2) & 255
// CHECK-LABEL: @after_left_shift(
// CHECK-NEXT:    %0 = arith.constant 2 : i32
// CHECK-NEXT:    %1 = arith.constant 255 : i32
// CHECK-NEXT:    %2 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.andi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @after_left_shift(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c255 = arith.constant 255 : i32
  %shl = arith.shli %x, %c2 : i32
  %shr = arith.shrui %shl, %c4 : i32
  %r = arith.andi %shr, %c255 : i32
  return %r : i32
}

// ((x >> 4) & 15) >> 3 = (x >> 7) & 1
// CHECK-LABEL: @before_mask(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.andi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @before_mask(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %c15 = arith.constant 15 : i32
  %c3 = arith.constant 3 : i32
  %shr = arith.shrui %x, %c4 : i32
  %and = arith.andi %shr, %c15 : i32
  %r = arith.shrui %and, %c3 : i32
  return %r : i32
}

// extui((a >> 2) to i32) >> 3 = extui((a >> 5) to i32)
// CHECK-LABEL: @narrow(
// CHECK-NEXT:    %0 = arith.constant 5 : i8
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @narrow(%a: i8) -> i32 {
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i32
  %shr = arith.shrui %a, %c2 : i8
  %wide = arith.extui %shr : i8 to i32
  %r = arith.shrui %wide, %c3 : i32
  return %r : i32
}

// CHECK-LABEL: @count_of_ones(
// CHECK-NEXT:    %0 = math.ctpop %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @count_of_ones(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c0x55555555 = arith.constant 0x55555555 : i32
  %c0x33333333 = arith.constant 0x33333333 : i32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c0x0F0F0F0F = arith.constant 0x0F0F0F0F : i32
  %c0x01010101 = arith.constant 0x01010101 : i32
  %c24 = arith.constant 24 : i32
  %shr = arith.shrui %x, %c1 : i32
  %and = arith.andi %shr, %c0x55555555 : i32
  %diff = arith.subi %x, %and : i32
  %and2 = arith.andi %diff, %c0x33333333 : i32
  %shr2 = arith.shrui %diff, %c2 : i32
  %and3 = arith.andi %shr2, %c0x33333333 : i32
  %sum = arith.addi %and2, %and3 : i32
  %shr3 = arith.shrui %sum, %c4 : i32
  %sum2 = arith.addi %sum, %shr3 : i32
  %and4 = arith.andi %sum2, %c0x0F0F0F0F : i32
  %product = arith.muli %and4, %c0x01010101 : i32
  %r = arith.shrui %product, %c24 : i32
  return %r : i32
}

// CHECK-LABEL: @sign_as_choice(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @sign_as_choice(%x: i8) -> i1 {
  %c7 = arith.constant 7 : i8
  %shr = arith.shrui %x, %c7 : i8
  %r = arith.trunci %shr : i8 to i1
  return %r : i1
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.constant 1 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c40 = arith.constant 40 : i8
  %select = arith.select %c, %c12, %c40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.shrui %select, %select_2 : i8
  return %r : i8
}

// CHECK-LABEL: @of_condition(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i1 to i8
// CHECK-NEXT:    return %0 : i8
func.func @of_condition(%c: i1) -> i8 {
  %ext = arith.extsi %c : i1 to i8
  %c7 = arith.constant 7 : i8
  %r = arith.shrui %ext, %c7 : i8
  return %r : i8
}

// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 24 : i8
// CHECK-NEXT:    %1 = arith.shrui %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @reassociate(%x: i8) -> i8 {
  %c96 = arith.constant 96 : i8
  %shr = arith.shrui %c96, %x : i8
  %c2 = arith.constant 2 : i8
  %r = arith.shrui %shr, %c2 : i8
  return %r : i8
}
