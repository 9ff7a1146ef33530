// RUN: kirin-opt %s --saturate | FileCheck %s

// Comparisons that are solved for an operand, and shifts that lose nothing.

// CHECK-LABEL: @lossless_shift(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    %1 = arith.cmpi sgt, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @lossless_shift(%x: i8) -> i1 {
  %c2 = arith.constant 2 : i8
  %c9 = arith.constant 9 : i8
  %s = arith.shli %x, %c2 overflow<nsw> : i8
  %r = arith.cmpi sgt, %s, %c9 : i8
  return %r : i1
}

// CHECK-LABEL: @exact_unsigned_shift(
// CHECK-NEXT:    %0 = arith.constant 20 : i8
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @exact_unsigned_shift(%x: i8) -> i1 {
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %s = arith.shrui %x, %c2 exact : i8
  %r = arith.cmpi eq, %s, %c5 : i8
  return %r : i1
}

// CHECK-LABEL: @exact_signed_shift(
// CHECK-NEXT:    %0 = arith.constant -20 : i8
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @exact_signed_shift(%x: i8) -> i1 {
  %c2 = arith.constant 2 : i8
  %cm5 = arith.constant -5 : i8
  %s = arith.shrsi %x, %c2 exact : i8
  %r = arith.cmpi eq, %s, %cm5 : i8
  return %r : i1
}

// CHECK-LABEL: @difference(
// CHECK-NEXT:    %0 = arith.cmpi sgt, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @difference(%x: i8, %y: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %d = arith.subi %x, %y overflow<nsw> : i8
  %r = arith.cmpi sgt, %d, %c0 : i8
  return %r : i1
}

// CHECK-LABEL: @negation(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @negation(%x: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %d = arith.subi %c0, %x overflow<nsw> : i8
  %r = arith.cmpi sgt, %d, %c1 : i8
  return %r : i1
}

// CHECK-LABEL: @no_quotient(
// CHECK-NEXT:    %0 = arith.cmpi ult, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @no_quotient(%x: i8, %y: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %d = arith.divui %x, %y : i8
  %r = arith.cmpi eq, %d, %c0 : i8
  return %r : i1
}

// CHECK-LABEL: @only_zero_stays(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @only_zero_stays(%x: i8) -> i1 {
  %c1 = arith.constant 1 : i8
  %s = arith.shrui %x, %c1 : i8
  %r = arith.cmpi eq, %s, %x : i8
  return %r : i1
}

// CHECK-LABEL: @sign_of_difference(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %arg1 : i8
// CHECK-NEXT:    %2 = arith.select %1, %arg0, %0 : i8
// CHECK-NEXT:    return %2 : i8
func.func @sign_of_difference(%x: i8, %y: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %d = arith.subi %x, %y overflow<nsw> : i8
  %s = arith.shrsi %d, %c7 : i8
  %r = arith.andi %s, %x : i8
  return %r : i8
}

// CHECK-LABEL: @shift_back(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    %1 = arith.shli %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @shift_back(%x: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %c5 = arith.constant 5 : i8
  %s = arith.shrsi %x, %c3 exact : i8
  %r = arith.shli %s, %c5 : i8
  return %r : i8
}

// CHECK-LABEL: @left_by_sum(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.shli %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @left_by_sum(%x: i8) -> i8 {
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i8
  %n = arith.addi %x, %c2 overflow<nuw> : i8
  %r = arith.shli %c3, %n : i8
  return %r : i8
}

// CHECK-LABEL: @unsigned_by_sum(
// CHECK-NEXT:    %0 = arith.constant 25 : i8
// CHECK-NEXT:    %1 = arith.shrui %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @unsigned_by_sum(%x: i8) -> i8 {
  %c2 = arith.constant 2 : i8
  %c100 = arith.constant 100 : i8
  %n = arith.addi %x, %c2 overflow<nuw> : i8
  %r = arith.shrui %c100, %n : i8
  return %r : i8
}

// CHECK-LABEL: @signed_by_sum(
// CHECK-NEXT:    %0 = arith.constant -25 : i8
// CHECK-NEXT:    %1 = arith.shrsi %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @signed_by_sum(%x: i8) -> i8 {
  %c2 = arith.constant 2 : i8
  %cm100 = arith.constant -100 : i8
  %n = arith.addi %x, %c2 overflow<nuw> : i8
  %r = arith.shrsi %cm100, %n : i8
  return %r : i8
}

// CHECK-LABEL: @shifted_extension(
// CHECK-NEXT:    %0 = arith.constant 6 : i8
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @shifted_extension(%x: i8) -> i8 {
  %c6_i32 = arith.constant 6 : i32
  %w = arith.extsi %x : i8 to i32
  %s = arith.shrui %w, %c6_i32 : i32
  %r = arith.trunci %s : i32 to i8
  return %r : i8
}

// CHECK-LABEL: @sign_bit(
// CHECK-NEXT:    %0 = arith.constant -123 : i8
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @sign_bit(%x: i8) -> i8 {
  %c5 = arith.constant 5 : i8
  %cm128 = arith.constant -128 : i8
  %f = arith.xori %x, %c5 : i8
  %r = arith.addi %f, %cm128 : i8
  return %r : i8
}
