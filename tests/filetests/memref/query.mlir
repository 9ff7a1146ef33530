// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of the statements that ask for the shape of a buffer.

// CHECK-LABEL: func @dim_known(
// CHECK-NEXT:    %0 = arith.constant 8 : index
// CHECK-NEXT:    return %0 : index
func.func @dim_known(%m: memref<8xi32>) -> index {
  %c0 = arith.constant 0 : index
  %r = memref.dim %m, %c0 : memref<8xi32>
  return %r : index
}

// CHECK-LABEL: func @dim_of_cast(
// CHECK-NEXT:    %0 = memref.dim %arg0, %arg1 : memref<?xi32>
// CHECK-NEXT:    return %0 : index
func.func @dim_of_cast(%m: memref<?xi32>, %i: index) -> index {
  %cast = memref.cast %m : memref<?xi32> to memref<*xi32>
  %r = memref.dim %cast, %i : memref<*xi32>
  return %r : index
}

// CHECK-LABEL: func @rank_known(
// CHECK-NEXT:    %0 = arith.constant 2 : index
// CHECK-NEXT:    return %0 : index
func.func @rank_known(%m: memref<?x?xi32>) -> index {
  %r = memref.rank %m : memref<?x?xi32>
  return %r : index
}

// CHECK-LABEL: func @extract_strided_metadata_known(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 8 : index
// CHECK-NEXT:    %2 = arith.constant 1 : index
// CHECK-NEXT:    return %0, %1, %2 : index, index, index
func.func @extract_strided_metadata_known(%m: memref<8xi32>) -> (index, index, index) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<8xi32> -> memref<i32>, index, index, index
  return %offset, %size, %stride : index, index, index
}

// CHECK-LABEL: func @extract_strided_metadata_of_cast(
// CHECK-NEXT:    %0 = arith.constant 8 : index
// CHECK-NEXT:    return %0 : index
func.func @extract_strided_metadata_of_cast(%m: memref<8xi32>) -> index {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %cast : memref<?xi32> -> memref<i32>, index, index, index
  return %size : index
}
