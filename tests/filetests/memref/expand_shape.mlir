// RUN: kirin-opt %s --canonicalize | FileCheck %s

// An expansion undoes a collapse only if the sizes must agree.

// CHECK-LABEL: func @one_size_follows_from_the_other(
// CHECK-NEXT:    return %arg0 : memref<?x2xi32>
func.func @one_size_follows_from_the_other(%m: memref<?x2xi32>, %n: index) -> memref<?x2xi32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x2xi32> into memref<?xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%n, 2] : memref<?xi32> into memref<?x2xi32>
  return %r : memref<?x2xi32>
}

// CHECK-LABEL: func @columns_may_differ(
// CHECK-NEXT{LITERAL}: %0 = memref.collapse_shape %arg0 [[0, 1]] : memref<?x?xi32> into memref<?xi32>
// CHECK-NEXT{LITERAL}: %1 = memref.expand_shape %0 [[0, 1]] output_shape [%arg1, 2] : memref<?xi32> into memref<?x2xi32>
// CHECK-NEXT:    return %1 : memref<?x2xi32>
func.func @columns_may_differ(%m: memref<?x?xi32>, %n: index) -> memref<?x2xi32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%n, 2] : memref<?xi32> into memref<?x2xi32>
  return %r : memref<?x2xi32>
}

// CHECK-LABEL: func @rows_may_become_columns(
// CHECK-NEXT{LITERAL}: %0 = memref.collapse_shape %arg0 [[0, 1]] : memref<2x?xi32> into memref<?xi32>
// CHECK-NEXT{LITERAL}: %1 = memref.expand_shape %0 [[0, 1]] output_shape [%arg1, 2] : memref<?xi32> into memref<?x2xi32>
// CHECK-NEXT:    return %1 : memref<?x2xi32>
func.func @rows_may_become_columns(%m: memref<2x?xi32>, %n: index) -> memref<?x2xi32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x?xi32> into memref<?xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%n, 2] : memref<?xi32> into memref<?x2xi32>
  return %r : memref<?x2xi32>
}

// CHECK-LABEL: func @both_sizes_unknown(
// CHECK-NEXT{LITERAL}: %0 = memref.collapse_shape %arg0 [[0, 1]] : memref<?x?xi32> into memref<?xi32>
// CHECK-NEXT{LITERAL}: %1 = memref.expand_shape %0 [[0, 1]] output_shape [%arg1, %arg1] : memref<?xi32> into memref<?x?xi32>
// CHECK-NEXT:    return %1 : memref<?x?xi32>
func.func @both_sizes_unknown(%m: memref<?x?xi32>, %n: index) -> memref<?x?xi32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%n, %n] : memref<?xi32> into memref<?x?xi32>
  return %r : memref<?x?xi32>
}

// Any number of empty rows makes an empty row.
// CHECK-LABEL: func @empty_rows(
// CHECK-NEXT{LITERAL}: %0 = memref.collapse_shape %arg0 [[0, 1]] : memref<?x0xi32> into memref<?xi32>
// CHECK-NEXT{LITERAL}: %1 = memref.expand_shape %0 [[0, 1]] output_shape [%arg1, 0] : memref<?xi32> into memref<?x0xi32>
// CHECK-NEXT:    return %1 : memref<?x0xi32>
func.func @empty_rows(%m: memref<?x0xi32>, %n: index) -> memref<?x0xi32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x0xi32> into memref<?xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%n, 0] : memref<?xi32> into memref<?x0xi32>
  return %r : memref<?x0xi32>
}
