// Programs for the rule checker, for the rewrites that it seldom reaches with those that it generates.

// of_cast, simplify, lower
^entry(%buffer: memref<8xi32>, %i: index, %lanes: vector<2xi32>):
  %c1 = arith.constant 1 : index
  %open = memref.cast %buffer : memref<8xi32> to memref<?xi32>
  affine.vector_store %lanes, %open[%c1 + %i] : memref<?xi32>, vector<2xi32>
  %loaded = affine.vector_load %open[%c1 * 2 + %i] : memref<?xi32>, vector<2xi32>

// -----
// bounds, lower
^entry(%n: index):
  %c3 = arith.constant 3 : index
  %sum = affine.parallel (%i, %j) = (0, %c3 - 2) to (%c3, min(%n, 3)) step (2, 1) reduce ("addi") -> index {
    %term = arith.muli %i, %j : index
    affine.yield %term : index
  }

// -----
// lower
^entry(%source: memref<8xi32>, %target: memref<8xi32>, %tag: memref<1xi32>, %i: index):
  %c2 = arith.constant 2 : index
  affine.dma_start %source[%i + 1], %target[%i], %tag[0], %c2 : memref<8xi32>, memref<8xi32>, memref<1xi32>
  affine.dma_wait %tag[0], %c2 : memref<1xi32>
