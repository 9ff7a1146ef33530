// RUN: kirin-opt %s --lower-affine --check-rewrites | FileCheck %s

// Each statement of `affine` becomes `arith`, `scf`, `memref` or `vector`.

func.func private @use_index(index)

// CHECK-LABEL: func @apply(
// CHECK-NEXT:    %0 = arith.constant 4 : index
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : index
// CHECK-NEXT:    %2 = arith.constant 1 : index
// CHECK-NEXT:    %3 = arith.addi %1, %2 : index
// CHECK-NEXT:    return %3 : index
func.func @apply(%i: index) -> index {
  %r = affine.apply affine_map<(d) -> (d * 4 + 1)>(%i)
  return %r : index
}

// CHECK-LABEL: func @min(
// CHECK-NEXT:    %0 = arith.constant 7 : index
// CHECK-NEXT:    %1 = arith.minsi %arg0, %0 : index
// CHECK-NEXT:    return %1 : index
func.func @min(%i: index) -> index {
  %r = affine.min affine_map<(d) -> (d, 7)>(%i)
  return %r : index
}

// CHECK-LABEL: func @max(
// CHECK-NEXT:    %0 = arith.constant 7 : index
// CHECK-NEXT:    %1 = arith.maxsi %arg0, %0 : index
// CHECK-NEXT:    return %1 : index
func.func @max(%i: index) -> index {
  %r = affine.max affine_map<(d) -> (d, 7)>(%i)
  return %r : index
}

// CHECK-LABEL: func @load(
// CHECK-NEXT:    %0 = arith.constant 1 : index
// CHECK-NEXT:    %1 = arith.addi %arg1, %0 : index
// CHECK-NEXT:    %2 = memref.load %arg0[%1] : memref<8xi32>
// CHECK-NEXT:    return %2 : i32
func.func @load(%m: memref<8xi32>, %i: index) -> i32 {
  %r = affine.load %m[%i + 1] : memref<8xi32>
  return %r : i32
}

// CHECK-LABEL: func @store(
// CHECK-NEXT:    %0 = arith.constant 1 : index
// CHECK-NEXT:    %1 = arith.addi %arg1, %0 : index
// CHECK-NEXT:    memref.store %arg2, %arg0[%1] : memref<8xi32>
// CHECK-NEXT:    return
func.func @store(%m: memref<8xi32>, %i: index, %x: i32) {
  affine.store %x, %m[%i + 1] : memref<8xi32>
  return
}

// CHECK-LABEL: func @vector_load(
// CHECK-NEXT:    %0 = arith.constant 1 : index
// CHECK-NEXT:    %1 = arith.addi %arg1, %0 : index
// CHECK-NEXT:    %2 = vector.load %arg0[%1] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT:    return %2 : vector<2xi32>
func.func @vector_load(%m: memref<8xi32>, %i: index) -> vector<2xi32> {
  %r = affine.vector_load %m[%i + 1] : memref<8xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: func @vector_store(
// CHECK-NEXT:    %0 = arith.constant 1 : index
// CHECK-NEXT:    %1 = arith.addi %arg1, %0 : index
// CHECK-NEXT:    vector.store %arg2, %arg0[%1] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT:    return
func.func @vector_store(%m: memref<8xi32>, %i: index, %v: vector<2xi32>) {
  affine.vector_store %v, %m[%i + 1] : memref<8xi32>, vector<2xi32>
  return
}

// CHECK-LABEL: func @prefetch(
// CHECK-NEXT:    %0 = arith.constant 1 : index
// CHECK-NEXT:    %1 = arith.addi %arg1, %0 : index
// CHECK-NEXT:    memref.prefetch %arg0[%1], read, locality<3>, data : memref<8xi32>
// CHECK-NEXT:    return
func.func @prefetch(%m: memref<8xi32>, %i: index) {
  affine.prefetch %m[%i + 1], read, locality<3>, data : memref<8xi32>
  return
}

// CHECK-LABEL: func @dma_start(
// CHECK-NEXT:    %0 = arith.constant 2 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.addi %arg3, %1 : index
// CHECK-NEXT:    %3 = arith.constant 0 : index
// CHECK-NEXT:    memref.dma_start %arg0[%2], %arg1[%arg3], %0, %arg2[%3] : memref<8xi32>, memref<8xi32>, memref<1xi32>
// CHECK-NEXT:    return
func.func @dma_start(%source: memref<8xi32>, %target: memref<8xi32>, %tag: memref<1xi32>, %i: index) {
  %c2 = arith.constant 2 : index
  affine.dma_start %source[%i + 1], %target[%i], %tag[0], %c2 : memref<8xi32>, memref<8xi32>, memref<1xi32>
  return
}

// CHECK-LABEL: func @dma_wait(
// CHECK-NEXT:    %0 = arith.constant 2 : index
// CHECK-NEXT:    %1 = arith.constant 0 : index
// CHECK-NEXT:    memref.dma_wait %arg0[%1], %0 : memref<1xi32>
// CHECK-NEXT:    return
func.func @dma_wait(%tag: memref<1xi32>) {
  %c2 = arith.constant 2 : index
  affine.dma_wait %tag[0], %c2 : memref<1xi32>
  return
}

// CHECK-LABEL: func @for(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 2 : index
// CHECK-NEXT:    scf.for %arg1 = %0 to %arg0 step %1 {
// CHECK-NEXT:      func.call @use_index(%arg1) : (index) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @for(%n: index) {
  affine.for %i = 0 to %n step 2 {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @if(
// CHECK-NEXT:    %0 = arith.constant -1 : index
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : index
// CHECK-NEXT:    %2 = arith.constant 0 : index
// CHECK-NEXT:    %3 = arith.cmpi sge, %1, %2 : index
// CHECK-NEXT:    scf.if %3 {
// CHECK-NEXT:      func.call @use_index(%arg0) : (index) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @if(%i: index) {
  affine.if affine_set<(d) : (d - 1 >= 0)>(%i) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @parallel(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    scf.parallel (%arg1) = (%0) to (%arg0) step (%1) {
// CHECK-NEXT:      func.call @use_index(%arg1) : (index) -> ()
// CHECK-NEXT:      scf.reduce
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @parallel(%n: index) {
  affine.parallel (%i) = (0) to (%n) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @linearize_index(
// CHECK-NEXT:    %0 = arith.constant 8 : index
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : index
// CHECK-NEXT:    %2 = arith.addi %1, %arg1 : index
// CHECK-NEXT:    return %2 : index
func.func @linearize_index(%i: index, %j: index) -> index {
  %r = affine.linearize_index [%i, %j] by (4, 8) : index
  return %r : index
}

// CHECK-LABEL: func @delinearize_index(
// CHECK-NEXT:    %0 = arith.constant 8 : index
// CHECK-NEXT:    %1 = arith.floordivsi %arg0, %0 : index
// CHECK-NEXT:    %2 = arith.muli %1, %0 : index
// CHECK-NEXT:    %3 = arith.subi %arg0, %2 : index
// CHECK-NEXT:    return %1, %3 : index, index
func.func @delinearize_index(%n: index) -> (index, index) {
  %row, %column = affine.delinearize_index %n into (4, 8) : index, index
  return %row, %column : index, index
}
