// RUN: kirin-opt %s --sroa --check-rewrites | FileCheck %s

// Scalar replacement of aggregates: a private allocation with constant indices becomes values.

// CHECK-LABEL: func @constant_indices(
// CHECK-NEXT:    return %arg1 : i32
func.func @constant_indices(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xi32>
  memref.store %x, %pair[%c0] : memref<2xi32>
  memref.store %y, %pair[%c1] : memref<2xi32>
  %r = memref.load %pair[%c1] : memref<2xi32>
  return %r : i32
}

// CHECK-LABEL: func @unknown_index_stays(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = memref.alloca() : memref<2xi32>
// CHECK-NEXT:    memref.store %arg0, %2[%0] : memref<2xi32>
// CHECK-NEXT:    memref.store %arg1, %2[%1] : memref<2xi32>
// CHECK-NEXT:    %3 = memref.load %2[%arg2] : memref<2xi32>
// CHECK-NEXT:    return %3 : i32
func.func @unknown_index_stays(%x: i32, %y: i32, %i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xi32>
  memref.store %x, %pair[%c0] : memref<2xi32>
  memref.store %y, %pair[%c1] : memref<2xi32>
  %r = memref.load %pair[%i] : memref<2xi32>
  return %r : i32
}
