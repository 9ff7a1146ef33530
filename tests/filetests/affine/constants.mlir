// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: func @apply(
// CHECK-NEXT:    %0 = arith.constant 13 : index
// CHECK-NEXT:    return %0 : index
func.func @apply() -> index {
  %c3 = arith.constant 3 : index
  %r = affine.apply affine_map<(d) -> (d * 4 + 1)>(%c3)
  return %r : index
}

// CHECK-LABEL: func @min(
// CHECK-NEXT:    %0 = arith.constant 3 : index
// CHECK-NEXT:    return %0 : index
func.func @min() -> index {
  %c3 = arith.constant 3 : index
  %r = affine.min affine_map<(d) -> (d, 7)>(%c3)
  return %r : index
}

// CHECK-LABEL: func @max(
// CHECK-NEXT:    %0 = arith.constant 7 : index
// CHECK-NEXT:    return %0 : index
func.func @max() -> index {
  %c3 = arith.constant 3 : index
  %r = affine.max affine_map<(d) -> (d, 7)>(%c3)
  return %r : index
}

// CHECK-LABEL: func @linearize_index(
// CHECK-NEXT:    %0 = arith.constant 19 : index
// CHECK-NEXT:    return %0 : index
func.func @linearize_index() -> index {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %r = affine.linearize_index [%c2, %c3] by (4, 8) : index
  return %r : index
}

// CHECK-LABEL: func @delinearize_index(
// CHECK-NEXT:    %0 = arith.constant 2 : index
// CHECK-NEXT:    %1 = arith.constant 3 : index
// CHECK-NEXT:    return %0, %1 : index, index
func.func @delinearize_index() -> (index, index) {
  %c19 = arith.constant 19 : index
  %row, %column = affine.delinearize_index %c19 into (4, 8) : index, index
  return %row, %column : index, index
}
