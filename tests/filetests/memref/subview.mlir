// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `memref.subview`.

// CHECK-LABEL: func @whole(
// CHECK-NEXT:    return %arg0 : memref<8xi32>
func.func @whole(%m: memref<8xi32>) -> memref<8xi32> {
  %r = memref.subview %m[0] [8] [1] : memref<8xi32> to memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @constants(
// CHECK-NEXT:    %0 = memref.subview %arg0[2] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
// CHECK-NEXT:    %1 = memref.cast %0 : memref<4xi32, strided<[1], offset: 2>> to memref<4xi32, strided<[1], offset: ?>>
// CHECK-NEXT:    return %1 : memref<4xi32, strided<[1], offset: ?>>
func.func @constants(%m: memref<8xi32>) -> memref<4xi32, strided<[1], offset: ?>> {
  %c2 = arith.constant 2 : index
  %r = memref.subview %m[%c2] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: ?>>
  return %r : memref<4xi32, strided<[1], offset: ?>>
}

// CHECK-LABEL: func @of_cast(
// CHECK-NEXT:    %0 = memref.subview %arg0[2] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
// CHECK-NEXT:    return %0 : memref<4xi32, strided<[1], offset: 2>>
func.func @of_cast(%m: memref<8xi32>) -> memref<4xi32, strided<[1], offset: 2>> {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %r = memref.subview %cast[2] [4] [1] : memref<?xi32> to memref<4xi32, strided<[1], offset: 2>>
  return %r : memref<4xi32, strided<[1], offset: 2>>
}
