// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The one constant of a buffer type is poison. Statements on it fold by their meanings.

// CHECK-LABEL: func @memory_space_cast(
// CHECK-NEXT:    %0 = ub.poison : memref<8xi32, 1>
// CHECK-NEXT:    return %0 : memref<8xi32, 1>
func.func @memory_space_cast() -> memref<8xi32, 1> {
  %m = ub.poison : memref<8xi32>
  %r = memref.memory_space_cast %m : memref<8xi32> to memref<8xi32, 1>
  return %r : memref<8xi32, 1>
}

// CHECK-LABEL: func @assume_alignment(
// CHECK-NEXT:    %0 = ub.poison : memref<8xi32>
// CHECK-NEXT:    return %0 : memref<8xi32>
func.func @assume_alignment() -> memref<8xi32> {
  %m = ub.poison : memref<8xi32>
  %r = memref.assume_alignment %m, 16 : memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @distinct_objects(
// CHECK-NEXT:    %0 = ub.poison : memref<8xi32>
// CHECK-NEXT:    return %0 : memref<8xi32>
func.func @distinct_objects() -> memref<8xi32> {
  %m = ub.poison : memref<8xi32>
  %r = memref.distinct_objects %m : memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @dim(
// CHECK-NEXT:    %0 = ub.poison : index
// CHECK-NEXT:    return %0 : index
func.func @dim() -> index {
  %c0 = arith.constant 0 : index
  %m = ub.poison : memref<?xi32>
  %r = memref.dim %m, %c0 : memref<?xi32>
  return %r : index
}

// CHECK-LABEL: func @rank(
// CHECK-NEXT:    %0 = ub.poison : index
// CHECK-NEXT:    return %0 : index
func.func @rank() -> index {
  %m = ub.poison : memref<*xi32>
  %r = memref.rank %m : memref<*xi32>
  return %r : index
}

// CHECK-LABEL: func @extract_strided_metadata(
// CHECK-NEXT:    %0 = ub.poison : index
// CHECK-NEXT:    return %0 : index
func.func @extract_strided_metadata() -> index {
  %m = ub.poison : memref<?xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xi32> -> memref<i32>, index, index, index
  return %size : index
}

// CHECK-LABEL: func @transpose(
// CHECK-NEXT:    %0 = ub.poison : memref<4x2xi32, strided<[1, 4]>>
// CHECK-NEXT:    return %0 : memref<4x2xi32, strided<[1, 4]>>
func.func @transpose() -> memref<4x2xi32, strided<[1, 4]>> {
  %m = ub.poison : memref<2x4xi32>
  %r = memref.transpose %m (i, j) -> (j, i) : memref<2x4xi32> to memref<4x2xi32, strided<[1, 4]>>
  return %r : memref<4x2xi32, strided<[1, 4]>>
}
