// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of loads, stores and copies.

// CHECK-LABEL: func @load_of_cast(
// CHECK-NEXT:    %0 = memref.load %arg0[%arg1] : memref<8xi32>
// CHECK-NEXT:    return %0 : i32
func.func @load_of_cast(%m: memref<8xi32>, %i: index) -> i32 {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %r = memref.load %cast[%i] : memref<?xi32>
  return %r : i32
}

// CHECK-LABEL: func @store_of_cast(
// CHECK-NEXT:    memref.store %arg2, %arg0[%arg1] : memref<8xi32>
// CHECK-NEXT:    return
func.func @store_of_cast(%m: memref<8xi32>, %i: index, %x: i32) {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  memref.store %x, %cast[%i] : memref<?xi32>
  return
}

// CHECK-LABEL: func @copy_needless(
// CHECK-NEXT:    return
func.func @copy_needless(%m: memref<8xi32>) {
  memref.copy %m, %m : memref<8xi32> to memref<8xi32>
  return
}

// CHECK-LABEL: func @copy_of_cast(
// CHECK-NEXT:    memref.copy %arg0, %arg1 : memref<8xi32> to memref<8xi32>
// CHECK-NEXT:    return
func.func @copy_of_cast(%m: memref<8xi32>, %target: memref<8xi32>) {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  memref.copy %cast, %target : memref<?xi32> to memref<8xi32>
  return
}
