// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.cmpi` that need the e-graph.

// ((x >> 1) <s (y >> 1)) = ((x >> 1) <u (y >> 1)), so only one of them is computed.
// CHECK-LABEL: @other_sign(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.shrui %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.cmpi slt, %1, %2 : i32
// CHECK-NEXT:    return %3, %3 : i1, i1
func.func @other_sign(%x: i32, %y: i32) -> (i1, i1) {
  %c1 = arith.constant 1 : i32
  %shr = arith.shrui %x, %c1 : i32
  %shr2 = arith.shrui %y, %c1 : i32
  %left = arith.cmpi slt, %shr, %shr2 : i32
  %right = arith.cmpi ult, %shr, %shr2 : i32
  return %left, %right : i1, i1
}

// ((5 - x) == x) = false
// CHECK-LABEL: @no_solution(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %0 : i1
func.func @no_solution(%x: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %diff = arith.subi %c5, %x : i32
  %r = arith.cmpi eq, %diff, %x : i32
  return %r : i1
}

// ((x & 1) != 0) = trunci(x to i1)
// CHECK-LABEL: @lowest_bit(
// CHECK-NEXT:    %0 = arith.trunci %arg0 : i32 to i1
// CHECK-NEXT:    return %0 : i1
func.func @lowest_bit(%x: i32) -> i1 {
  %c1 = arith.constant 1 : i32
  %c0 = arith.constant 0 : i32
  %and = arith.andi %x, %c1 : i32
  %r = arith.cmpi ne, %and, %c0 : i32
  return %r : i1
}

// ((x & 15) <u x) = (x >u 15)
// CHECK-LABEL: @strictly_ordered(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.cmpi ugt, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @strictly_ordered(%x: i32) -> i1 {
  %c15 = arith.constant 15 : i32
  %and = arith.andi %x, %c15 : i32
  %r = arith.cmpi ult, %and, %x : i32
  return %r : i1
}

// ((x - y) >u x) = (y >u x)
// CHECK-LABEL: @borrows(
// CHECK-NEXT:    %0 = arith.cmpi ugt, %arg1, %arg0 : i32
// CHECK-NEXT:    return %0 : i1
func.func @borrows(%x: i32, %y: i32) -> i1 {
  %diff = arith.subi %x, %y : i32
  %r = arith.cmpi ugt, %diff, %x : i32
  return %r : i1
}

// (x <s y) = (y >s x), so only one of them is computed.
// CHECK-LABEL: @swap(
// CHECK-NEXT:    %0 = arith.cmpi slt, %arg0, %arg1 : i32
// CHECK-NEXT:    return %0, %0 : i1, i1
func.func @swap(%x: i32, %y: i32) -> (i1, i1) {
  %left = arith.cmpi slt, %x, %y : i32
  %right = arith.cmpi sgt, %y, %x : i32
  return %left, %right : i1, i1
}

// ((x & (x + -1)) == 0) = (ctpop(x) <=u 1)
// CHECK-LABEL: @at_most_one_bit(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = math.ctpop %arg0 : i32
// CHECK-NEXT:    %2 = arith.cmpi ule, %1, %0 : i32
// CHECK-NEXT:    return %2 : i1
func.func @at_most_one_bit(%x: i32) -> i1 {
  %ones = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %sum = arith.addi %x, %ones : i32
  %and = arith.andi %x, %sum : i32
  %r = arith.cmpi eq, %and, %c0 : i32
  return %r : i1
}

// CHECK-LABEL: @of_shift(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.constant 4 : i8
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %3 = arith.cmpi eq, %2, %1 : i8
// CHECK-NEXT:    return %3 : i1
func.func @of_shift(%x: i8) -> i1 {
  %c2 = arith.constant 2 : i8
  %shr = arith.shrui %x, %c2 : i8
  %c3 = arith.constant 3 : i8
  %and = arith.andi %shr, %c3 : i8
  %c1 = arith.constant 1 : i8
  %r = arith.cmpi eq, %and, %c1 : i8
  return %r : i1
}

// CHECK-LABEL: @nothing_was_cut(
// CHECK-NEXT:    %0 = arith.constant 16777216 : i32
// CHECK-NEXT:    %1 = arith.cmpi ult, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @nothing_was_cut(%X: i32) -> i1 {
  %c24 = arith.constant 24 : i32
  %shr = arith.shrui %X, %c24 : i32
  %trunc = arith.trunci %shr : i32 to i8
  %c0 = arith.constant 0 : i8
  %r = arith.cmpi eq, %trunc, %c0 : i8
  return %r : i1
}
