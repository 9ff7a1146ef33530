// A copy between layouts, and a buffer that grows.
func.func @f(%n: index) -> (index, index) {
  %zero = index.constant 0
  %one = index.constant 1
  %size = index.add %n, %one
  %square = memref.alloc(%size) {alignment = 64} : memref<?x3xindex>
  affine.for %i = 0 to %size {
    affine.for %j = 0 to 3 {
      %cell = affine.apply affine_map<(i, j) -> (i * 10 + j floordiv 2)>(%i, %j)
      memref.store %cell, %square[%i, %j] : memref<?x3xindex>
    }
  }
  %turned = memref.transpose %square (i, j) -> (j, i) : memref<?x3xindex> to memref<3x?xindex, strided<[1, 3]>>
  %copy = memref.alloc(%size) : memref<3x?xindex>
  memref.copy %turned, %copy : memref<3x?xindex, strided<[1, 3]>> to memref<3x?xindex>
  %two = index.constant 2
  %last = memref.load %copy[%two, %n] : memref<3x?xindex>
  %row = memref.alloc() : memref<1xindex>
  memref.store %last, %row[%zero] : memref<1xindex>
  %longer = memref.realloc %row(%size) : memref<1xindex> to memref<?xindex>
  %kept = memref.load %longer[%zero] : memref<?xindex>
  %length = memref.dim %longer, %zero : memref<?xindex>
  memref.dealloc %longer : memref<?xindex>
  memref.dealloc %copy : memref<3x?xindex>
  memref.dealloc %square : memref<?x3xindex>
  return %kept, %length : index, index
}

// -----

// An unranked memref goes into a function and comes back.
func.func private @describe(%any: memref<*xi16>, %dim: index) -> (memref<*xi16>, index, index) {
  %rank = memref.rank %any : memref<*xi16>
  %size = memref.dim %any, %dim : memref<*xi16>
  return %any, %rank, %size : memref<*xi16>, index, index
}
func.func @f(%n: index) -> (index, index, i16) {
  %zero = index.constant 0
  %seven = arith.constant 7 : i16
  %buffer = memref.alloca() : memref<2x5xi16>
  memref.store %seven, %buffer[%zero, %zero] : memref<2x5xi16>
  %any = memref.cast %buffer : memref<2x5xi16> to memref<*xi16>
  %same, %rank, %size = call @describe(%any, %n) : (memref<*xi16>, index) -> (memref<*xi16>, index, index)
  %other = memref.alloca() : memref<2x5xi16>
  memref.copy %same, %other : memref<*xi16> to memref<2x5xi16>
  %cell = memref.load %other[%zero, %zero] : memref<2x5xi16>
  return %rank, %size, %cell : index, index, i16
}

// -----

// Globals keep their cells from one call to the next.
memref.global "private" constant @table : memref<2x2xf32> = dense<[[1.5, -2.0], [0.0, 4.0]]>
memref.global @count : memref<i7> = dense<60>
func.func @f(%n: index) -> (f32, i7) {
  %one = index.constant 1
  %table = memref.get_global @table : memref<2x2xf32>
  %count = memref.get_global @count : memref<i7>
  %cell = memref.load %table[%n, %one] : memref<2x2xf32>
  %old = memref.load %count[] : memref<i7>
  %step = arith.constant 9 : i7
  %new = arith.addi %old, %step : i7
  memref.store %new, %count[] : memref<i7>
  return %cell, %new : f32, i7
}

// -----

// Atomics, in a scope.
func.func @f(%n: index) -> (i32, f32) {
  %whole, %real = memref.alloca_scope -> (i32, f32) {
    %x = arith.index_cast %n : index to i32
    %y = arith.sitofp %x : i32 to f32
    %ints = memref.alloca() : memref<i32>
    %floats = memref.alloca() : memref<f32>
    memref.store %x, %ints[] : memref<i32>
    memref.store %y, %floats[] : memref<f32>
    %a = memref.atomic_rmw addi %x, %ints[] : (i32, memref<i32>) -> i32
    %b = memref.atomic_rmw muli %a, %ints[] : (i32, memref<i32>) -> i32
    %c = memref.atomic_rmw maxs %b, %ints[] : (i32, memref<i32>) -> i32
    %d = memref.atomic_rmw addf %y, %floats[] : (f32, memref<f32>) -> f32
    %e = memref.generic_atomic_rmw %floats[] : memref<f32> {
    ^bb0(%old: f32):
      %new = arith.mulf %old, %d : f32
      memref.atomic_yield %new : f32
    }
    %final = memref.load %floats[] : memref<f32>
    memref.alloca_scope.return %c, %final : i32, f32
  }
  return %whole, %real : i32, f32
}

// -----

// Buffers of buffers and of vectors, and a vector from a row of cells.
func.func @f(%n: index) -> (vector<2x3xi8>, vector<2xi32>) {
  %zero = index.constant 0
  %lanes = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %inner = memref.alloc() : memref<4xvector<2x3xi8>>
  %outer = memref.alloca() : memref<2xmemref<4xvector<2x3xi8>>>
  memref.store %inner, %outer[%zero] : memref<2xmemref<4xvector<2x3xi8>>>
  %again = memref.load %outer[%zero] : memref<2xmemref<4xvector<2x3xi8>>>
  memref.store %lanes, %again[%n] : memref<4xvector<2x3xi8>>
  %read = memref.load %inner[%n] : memref<4xvector<2x3xi8>>
  %row = memref.alloca() : memref<4xi32>
  %four = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  vector.store %four, %row[%zero] : memref<4xi32>, vector<4xi32>
  %pair = vector.load %row[%n] : memref<4xi32>, vector<2xi32>
  return %read, %pair : vector<2x3xi8>, vector<2xi32>
}

// -----

// Function values, a switch that passes arguments, and names that LLVM must quote or has a use for.
func.func private @"twice \"as\" much"(%x: index) -> index {
  %y = index.add %x, %x
  return %y : index
}
func.func private @malloc(%x: index) -> index {
  %y = index.mul %x, %x
  return %y : index
}
func.func @f(%n: index) -> index {
  %twice = constant @"twice \"as\" much" : (index) -> index
  %square = constant @malloc : (index) -> index
  %flag = arith.index_cast %n : index to i8
  cf.switch %flag : i8, [
    default: ^apply(%twice : (index) -> index),
    3: ^apply(%square : (index) -> index),
    4: ^apply(%square : (index) -> index)
  ]
^apply(%function: (index) -> index):
  %cell = memref.alloc() : memref<index>
  memref.store %n, %cell[] : memref<index>
  %x = memref.load %cell[] : memref<index>
  %r = call_indirect %function(%x) : (index) -> index
  return %r : index
}

// -----

// A reshape, and a buffer with a layout of its own.
func.func @f(%n: index) -> (i64, index, index) {
  %zero = index.constant 0
  %one = index.constant 1
  %two = index.constant 2
  %three = index.constant 3
  %flat = memref.alloc() : memref<6xi64>
  affine.for %i = 0 to 6 {
    %x = arith.index_cast %i : index to i64
    memref.store %x, %flat[%i] : memref<6xi64>
  }
  %shape = memref.alloca() : memref<2xindex>
  memref.store %two, %shape[%zero] : memref<2xindex>
  memref.store %three, %shape[%one] : memref<2xindex>
  %grid = memref.reshape %flat(%shape) : (memref<6xi64>, memref<2xindex>) -> memref<?x?xi64>
  %cell = memref.load %grid[%one, %n] : memref<?x?xi64>
  %spread = memref.alloc()[%n, %three] : memref<4xi64, strided<[?], offset: ?>>
  memref.store %cell, %spread[%three] : memref<4xi64, strided<[?], offset: ?>>
  %back = memref.load %spread[%three] : memref<4xi64, strided<[?], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %spread : memref<4xi64, strided<[?], offset: ?>> -> memref<i64>, index, index, index
  return %back, %offset, %stride : i64, index, index
}
