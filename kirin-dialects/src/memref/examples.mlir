// Programs for the rule checker, for the branches of rewrites that it seldom reaches with those that it generates.

// of_reshape: an expansion that may undo a collapse
^entry(%m: memref<?x?xi32>, %rows: index, %columns: index):
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %same = memref.expand_shape %flat [[0, 1]] output_shape [%rows, %columns] : memref<?xi32> into memref<?x?xi32>

// -----
^entry(%m: memref<?x2xi32>, %rows: index):
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x2xi32> into memref<?xi32>
  %same = memref.expand_shape %flat [[0, 1]] output_shape [%rows, 2] : memref<?xi32> into memref<?x2xi32>

// -----
// constants, of a subview
^entry(%m: memref<?x4xi32>, %row: index):
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %part = memref.subview %m[%row, %c1] [%c1, %c2] [1, %c1] : memref<?x4xi32> to memref<?x?xi32, strided<[4, ?], offset: ?>>

// -----
^entry(%m: memref<8xi32>):
  %c2 = arith.constant 2 : index
  %part = memref.subview %m[%c2] [%c2] [%c2] : memref<8xi32> to memref<?xi32, strided<[?], offset: ?>>

// -----
// restores
^entry(%m: memref<2x3xi32>):
  %same = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<2x3xi32> to memref<2x3xi32>

// -----
// constants and of_view, of a reinterpret_cast
^entry(%m: memref<8xi32>):
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %any = memref.cast %m : memref<8xi32> to memref<?xi32>
  %part = memref.reinterpret_cast %any to offset: [%c1], sizes: [%c4], strides: [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
