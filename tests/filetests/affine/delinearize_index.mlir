// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `affine.delinearize_index`.

// CHECK-LABEL: func @constant_basis(
// CHECK-NEXT:    %0:2 = affine.delinearize_index %arg0 into (4, 8) : index, index
// CHECK-NEXT:    return %0#0, %0#1 : index, index
func.func @constant_basis(%n: index) -> (index, index) {
  %c8 = arith.constant 8 : index
  %row, %column = affine.delinearize_index %n into (4, %c8) : index, index
  return %row, %column : index, index
}

// CHECK-LABEL: func @undo(
// CHECK-NEXT:    return %arg0, %arg1 : index, index
func.func @undo(%i: index, %j: index) -> (index, index) {
  %n = affine.linearize_index disjoint [%i, %j] by (4, 8) : index
  %row, %column = affine.delinearize_index %n into (4, 8) : index, index
  return %row, %column : index, index
}

// The index in a dimension of size 1 is 0.
// CHECK-LABEL: func @unit_sizes(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1:2 = affine.delinearize_index %arg0 into (4, 8) : index, index
// CHECK-NEXT:    return %1#0, %0, %1#1 : index, index, index
func.func @unit_sizes(%n: index) -> (index, index, index) {
  %row, %zero, %column = affine.delinearize_index %n into (4, 1, 8) : index, index, index
  return %row, %zero, %column : index, index, index
}
