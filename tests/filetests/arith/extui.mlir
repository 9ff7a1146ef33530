// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.extui`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison() -> i32 {
  %poison = ub.poison : i8
  %r = arith.extui %poison : i8 to i32
  return %r : i32
}

// extui(extui(a to i16) to i32) = extui(a to i32)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%a: i8) -> i32 {
  %wide = arith.extui %a : i8 to i16
  %r = arith.extui %wide : i16 to i32
  return %r : i32
}

// CHECK-LABEL: @undo_trunc(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i32 to i64
// CHECK-NEXT:    return %0 : i64
func.func @undo_trunc(%x: i32) -> i64 {
  %narrow = arith.trunci %x overflow<nuw> : i32 to i8
  %r = arith.extui %narrow : i8 to i64
  return %r : i64
}

// extui(trunci(x to i8) to i32) = x & 255
// CHECK-LABEL: @as_mask(
// CHECK-NEXT:    %0 = arith.constant 255 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @as_mask(%x: i32) -> i32 {
  %narrow = arith.trunci %x : i32 to i8
  %r = arith.extui %narrow : i8 to i32
  return %r : i32
}

// extui((c ? 12 : -3) to i32) = (c ? 12 : 253)
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.constant 253 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @of_constant_arms(%c: i1) -> i32 {
  %c12 = arith.constant 12 : i8
  %cm3 = arith.constant -3 : i8
  %picked = arith.select %c, %c12, %cm3 : i8
  %r = arith.extui %picked : i8 to i32
  return %r : i32
}
