// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.extsi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison() -> i32 {
  %poison = ub.poison : i8
  %r = arith.extsi %poison : i8 to i32
  return %r : i32
}

// extsi(extsi(a to i16) to i32) = extsi(a to i32)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.extsi %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%a: i8) -> i32 {
  %wide = arith.extsi %a : i8 to i16
  %r = arith.extsi %wide : i16 to i32
  return %r : i32
}

// extsi(extui(a to i16) to i32) = extui(a to i32)
// CHECK-LABEL: @of_unsigned(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @of_unsigned(%a: i8) -> i32 {
  %wide = arith.extui %a : i8 to i16
  %r = arith.extsi %wide : i16 to i32
  return %r : i32
}

// CHECK-LABEL: @undo_trunc(
// CHECK-NEXT:    %0 = arith.extsi %arg0 : i32 to i64
// CHECK-NEXT:    return %0 : i64
func.func @undo_trunc(%x: i32) -> i64 {
  %narrow = arith.trunci %x overflow<nsw> : i32 to i8
  %r = arith.extsi %narrow : i8 to i64
  return %r : i64
}

// extsi((c ? 12 : -3) to i32) = (c ? 12 : -3)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.constant -3 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i8
  %cm3 = arith.constant -3 : i8
  %picked = arith.select %c, %c12, %cm3 : i8
  %r = arith.extsi %picked : i8 to i32
  return %r : i32
}

// extsi(trunci(minsi(maxsi(x, -100), 100) to i8) to i32) = minsi(maxsi(x, -100), 100)
// CHECK-LABEL: @nothing_was_cut(
// CHECK-NEXT:    %0 = arith.constant -100 : i32
// CHECK-NEXT:    %1 = arith.constant 100 : i32
// CHECK-NEXT:    %2 = arith.maxsi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.minsi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @nothing_was_cut(%x: i32) -> i32 {
  %cm100 = arith.constant -100 : i32
  %c100 = arith.constant 100 : i32
  %max = arith.maxsi %x, %cm100 : i32
  %min = arith.minsi %max, %c100 : i32
  %narrow = arith.trunci %min : i32 to i8
  %r = arith.extsi %narrow : i8 to i32
  return %r : i32
}

// extsi((a >> 1) to i32) = extui((a >> 1) to i32)
// CHECK-LABEL: @of_non_negative(
// CHECK-NEXT:    %0 = arith.constant 1 : i8
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @of_non_negative(%a: i8) -> i32 {
  %c1 = arith.constant 1 : i8
  %shr = arith.shrui %a, %c1 : i8
  %r = arith.extsi %shr : i8 to i32
  return %r : i32
}
