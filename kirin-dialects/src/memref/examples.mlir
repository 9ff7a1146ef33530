// Programs for the rule checker, for the branches of rewrites that it seldom reaches with those that it generates.

// of_reshape: an expansion that may undo a collapse
^entry(%m: memref<?x?xi32>, %rows: index, %columns: index):
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %same = memref.expand_shape %flat [[0, 1]] output_shape [%rows, %columns] : memref<?xi32> into memref<?x?xi32>

// -----
^entry(%m: memref<?x2xi32>, %rows: index):
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x2xi32> into memref<?xi32>
  %same = memref.expand_shape %flat [[0, 1]] output_shape [%rows, 2] : memref<?xi32> into memref<?x2xi32>
