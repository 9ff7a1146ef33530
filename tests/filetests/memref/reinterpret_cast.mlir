// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `memref.reinterpret_cast`.

// It asks for the layout that the buffer has.
// CHECK-LABEL: func @restores(
// CHECK-NEXT:    return %arg0 : memref<8xi32>
func.func @restores(%m: memref<8xi32>) -> memref<8xi32> {
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<8xi32> to memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @of_view(
// CHECK-NEXT:    %0 = memref.reinterpret_cast %arg0 to offset: [2], sizes: [4], strides: [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
// CHECK-NEXT:    return %0 : memref<4xi32, strided<[1], offset: 2>>
func.func @of_view(%m: memref<8xi32>) -> memref<4xi32, strided<[1], offset: 2>> {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %r = memref.reinterpret_cast %cast to offset: [2], sizes: [4], strides: [1]
      : memref<?xi32> to memref<4xi32, strided<[1], offset: 2>>
  return %r : memref<4xi32, strided<[1], offset: 2>>
}

// CHECK-LABEL: func @constants(
// CHECK-NEXT:    %0 = memref.reinterpret_cast %arg0 to offset: [2], sizes: [4], strides: [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
// CHECK-NEXT:    %1 = memref.cast %0 : memref<4xi32, strided<[1], offset: 2>> to memref<4xi32, strided<[1], offset: ?>>
// CHECK-NEXT:    return %1 : memref<4xi32, strided<[1], offset: ?>>
func.func @constants(%m: memref<8xi32>) -> memref<4xi32, strided<[1], offset: ?>> {
  %c2 = arith.constant 2 : index
  %r = memref.reinterpret_cast %m to offset: [%c2], sizes: [4], strides: [1]
      : memref<8xi32> to memref<4xi32, strided<[1], offset: ?>>
  return %r : memref<4xi32, strided<[1], offset: ?>>
}
