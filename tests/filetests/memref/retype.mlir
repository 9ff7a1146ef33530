// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Casts and reshapes that undo or repeat one another.

// CHECK-LABEL: func @cast_needless(
// CHECK-NEXT:    return %arg0 : memref<8xi32>
func.func @cast_needless(%m: memref<8xi32>) -> memref<8xi32> {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %r = memref.cast %cast : memref<?xi32> to memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @memory_space_cast_needless(
// CHECK-NEXT:    return %arg0 : memref<8xi32>
func.func @memory_space_cast_needless(%m: memref<8xi32>) -> memref<8xi32> {
  %far = memref.memory_space_cast %m : memref<8xi32> to memref<8xi32, 1>
  %r = memref.memory_space_cast %far : memref<8xi32, 1> to memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @assume_alignment_twice(
// CHECK-NEXT:    %0 = memref.assume_alignment %arg0, 16 : memref<8xi32>
// CHECK-NEXT:    return %0 : memref<8xi32>
func.func @assume_alignment_twice(%m: memref<8xi32>) -> memref<8xi32> {
  %aligned = memref.assume_alignment %m, 16 : memref<8xi32>
  %r = memref.assume_alignment %aligned, 8 : memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @collapse_shape_of_reshape(
// CHECK-NEXT:    return %arg0 : memref<8xi32>
func.func @collapse_shape_of_reshape(%m: memref<8xi32>) -> memref<8xi32> {
  %rows = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xi32> into memref<2x4xi32>
  %r = memref.collapse_shape %rows [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @expand_shape_of_reshape(
// CHECK-NEXT:    return %arg0 : memref<2x4xi32>
func.func @expand_shape_of_reshape(%m: memref<2x4xi32>) -> memref<2x4xi32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [2, 4] : memref<8xi32> into memref<2x4xi32>
  return %r : memref<2x4xi32>
}
