// RUN: kirin-opt %s --canonicalize | FileCheck %s

// An access looks through a cast of its buffer, and its map takes in the maps that give its indices.

// CHECK-LABEL: func @load_of_cast(
// CHECK-NEXT:    %0 = affine.load %arg0[symbol(%arg1)] : memref<8xi32>
// CHECK-NEXT:    return %0 : i32
func.func @load_of_cast(%m: memref<8xi32>, %i: index) -> i32 {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %r = affine.load %cast[%i] : memref<?xi32>
  return %r : i32
}

// CHECK-LABEL: func @load_simplify(
// CHECK-NEXT:    %0 = affine.load %arg0[symbol(%arg1) * 2 + 2] : memref<8xi32>
// CHECK-NEXT:    return %0 : i32
func.func @load_simplify(%m: memref<8xi32>, %i: index) -> i32 {
  %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
  %r = affine.load %m[%next * 2] : memref<8xi32>
  return %r : i32
}

// CHECK-LABEL: func @store_of_cast(
// CHECK-NEXT:    affine.store %arg2, %arg0[symbol(%arg1)] : memref<8xi32>
// CHECK-NEXT:    return
func.func @store_of_cast(%m: memref<8xi32>, %i: index, %x: i32) {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  affine.store %x, %cast[%i] : memref<?xi32>
  return
}

// CHECK-LABEL: func @store_simplify(
// CHECK-NEXT:    affine.store %arg2, %arg0[symbol(%arg1) * 2 + 2] : memref<8xi32>
// CHECK-NEXT:    return
func.func @store_simplify(%m: memref<8xi32>, %i: index, %x: i32) {
  %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
  affine.store %x, %m[%next * 2] : memref<8xi32>
  return
}

// CHECK-LABEL: func @vector_load_of_cast(
// CHECK-NEXT:    %0 = affine.vector_load %arg0[symbol(%arg1)] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT:    return %0 : vector<2xi32>
func.func @vector_load_of_cast(%m: memref<8xi32>, %i: index) -> vector<2xi32> {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  %r = affine.vector_load %cast[%i] : memref<?xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: func @vector_load_simplify(
// CHECK-NEXT:    %0 = affine.vector_load %arg0[symbol(%arg1) * 2 + 2] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT:    return %0 : vector<2xi32>
func.func @vector_load_simplify(%m: memref<8xi32>, %i: index) -> vector<2xi32> {
  %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
  %r = affine.vector_load %m[%next * 2] : memref<8xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: func @vector_store_of_cast(
// CHECK-NEXT:    affine.vector_store %arg2, %arg0[symbol(%arg1)] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT:    return
func.func @vector_store_of_cast(%m: memref<8xi32>, %i: index, %v: vector<2xi32>) {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  affine.vector_store %v, %cast[%i] : memref<?xi32>, vector<2xi32>
  return
}

// CHECK-LABEL: func @vector_store_simplify(
// CHECK-NEXT:    affine.vector_store %arg2, %arg0[symbol(%arg1) * 2 + 2] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT:    return
func.func @vector_store_simplify(%m: memref<8xi32>, %i: index, %v: vector<2xi32>) {
  %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
  affine.vector_store %v, %m[%next * 2] : memref<8xi32>, vector<2xi32>
  return
}

// CHECK-LABEL: func @prefetch_of_cast(
// CHECK-NEXT:    affine.prefetch %arg0[symbol(%arg1)], read, locality<3>, data : memref<8xi32>
// CHECK-NEXT:    return
func.func @prefetch_of_cast(%m: memref<8xi32>, %i: index) {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  affine.prefetch %cast[%i], read, locality<3>, data : memref<?xi32>
  return
}

// CHECK-LABEL: func @prefetch_simplify(
// CHECK-NEXT:    affine.prefetch %arg0[symbol(%arg1) * 2 + 2], read, locality<3>, data : memref<8xi32>
// CHECK-NEXT:    return
func.func @prefetch_simplify(%m: memref<8xi32>, %i: index) {
  %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
  affine.prefetch %m[%next * 2], read, locality<3>, data : memref<8xi32>
  return
}

// The bounds of the loop decide the quotient and the remainder.
// CHECK-LABEL: func @maps_are_composed(
// CHECK-NEXT:    affine.for %arg2 = 0 to 8 {
// CHECK-NEXT:      affine.store %arg1, %arg0[%arg2 + 2] : memref<?xi8>
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @maps_are_composed(%m: memref<?xi8>, %x: i8) {
  affine.for %i = 0 to 8 {
    %j = affine.apply affine_map<(d) -> (d + 16)>(%i)
    affine.store %x, %m[%j floordiv 8 + %j mod 8] : memref<?xi8>
  }
  return
}
