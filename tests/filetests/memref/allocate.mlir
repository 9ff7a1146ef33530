// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of allocations and their scopes.

func.func private @effect()

// CHECK-LABEL: func @alloc_known_sizes(
// CHECK-NEXT:    %0 = memref.alloc() : memref<8xi32>
// CHECK-NEXT:    %1 = memref.cast %0 : memref<8xi32> to memref<?xi32>
// CHECK-NEXT:    return %1 : memref<?xi32>
func.func @alloc_known_sizes() -> memref<?xi32> {
  %c8 = arith.constant 8 : index
  %r = memref.alloc(%c8) : memref<?xi32>
  return %r : memref<?xi32>
}

func.func private @fill(memref<?xi32>)

// CHECK-LABEL: func @alloca_known_sizes(
// CHECK-NEXT:    %0 = memref.alloca() : memref<8xi32>
// CHECK-NEXT:    %1 = memref.cast %0 : memref<8xi32> to memref<?xi32>
// CHECK-NEXT:    call @fill(%1) : (memref<?xi32>) -> ()
// CHECK-NEXT:    return
func.func @alloca_known_sizes() {
  %c8 = arith.constant 8 : index
  %m = memref.alloca(%c8) : memref<?xi32>
  call @fill(%m) : (memref<?xi32>) -> ()
  return
}

// CHECK-LABEL: func @dealloc_of_cast(
// CHECK-NEXT:    memref.dealloc %arg0 : memref<8xi32>
// CHECK-NEXT:    return
func.func @dealloc_of_cast(%m: memref<8xi32>) {
  %cast = memref.cast %m : memref<8xi32> to memref<?xi32>
  memref.dealloc %cast : memref<?xi32>
  return
}

// Nothing in the scope takes stack.
// CHECK-LABEL: func @alloca_scope_needless(
// CHECK-NEXT:    memref.store %arg2, %arg0[%arg1] : memref<8xi32>
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    return
func.func @alloca_scope_needless(%m: memref<8xi32>, %i: index, %x: i32) {
  memref.alloca_scope {
    memref.store %x, %m[%i] : memref<8xi32>
  }
  call @effect() : () -> ()
  return
}
