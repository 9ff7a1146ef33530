// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `affine.linearize_index`.

// CHECK-LABEL: func @constant_basis(
// CHECK-NEXT:    %0 = affine.linearize_index [%arg0, %arg1] by (4, 8) : index
// CHECK-NEXT:    return %0 : index
func.func @constant_basis(%i: index, %j: index) -> index {
  %c8 = arith.constant 8 : index
  %r = affine.linearize_index [%i, %j] by (4, %c8) : index
  return %r : index
}

// CHECK-LABEL: func @undo(
// CHECK-NEXT:    return %arg0 : index
func.func @undo(%n: index) -> index {
  %row, %column = affine.delinearize_index %n into (4, 8) : index, index
  %r = affine.linearize_index [%row, %column] by (4, 8) : index
  return %r : index
}

// A leading zero adds nothing.
// CHECK-LABEL: func @drop_zeros(
// CHECK-NEXT:    %0 = affine.linearize_index [%arg0, %arg1] by (4, 8) : index
// CHECK-NEXT:    return %0 : index
func.func @drop_zeros(%i: index, %j: index) -> index {
  %c0 = arith.constant 0 : index
  %r = affine.linearize_index [%c0, %i, %j] by (2, 4, 8) : index
  return %r : index
}
