// RUN: kirin-opt %s --canonicalize | FileCheck %s

// These statements have meanings that give no constant, whichever constants their operands are.

func.func private @callee()

// No constant stands for a function.
// CHECK-LABEL: func @function(
// CHECK-NEXT:    %0 = constant @callee : () -> ()
// CHECK-NEXT:    return %0 : () -> ()
func.func @function() -> (() -> ()) {
  %r = constant @callee : () -> ()
  return %r : () -> ()
}

// No constant stands for an unbound variable.
// CHECK-LABEL: func @unbound(
// CHECK-NEXT:    %0 = py.base.unbound : !py<Unbound>
// CHECK-NEXT:    return %0 : !py<Unbound>
func.func @unbound() -> !py<Unbound> {
  %r = py.base.unbound : !py<Unbound>
  return %r : !py<Unbound>
}

// The target decides it.
// CHECK-LABEL: func @size_of_index(
// CHECK-NEXT:    %0 = index.sizeof
// CHECK-NEXT:    return %0 : index
func.func @size_of_index() -> index {
  %r = index.sizeof
  return %r : index
}

// Only users' types have `@`, so it raises on every constant.
// CHECK-LABEL: func @matmult(
// CHECK-NEXT:    %0 = py.constant.constant #py<14> : !py<int>
// CHECK-NEXT:    %1 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %2 = py.binop.matmult %0, %1 : !py<int>, !py<int> -> !py<Any>
// CHECK-NEXT:    return %2 : !py<Any>
func.func @matmult() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.matmult %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// No constant is a closure.
// CHECK-LABEL: func @captured(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %1 = py.function.captured %0 {index = 0 : i64} : !py<int> -> !py<Any>
// CHECK-NEXT:    return %1 : !py<Any>
func.func @captured() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.function.captured %n3 {index = 0 : i64} : !py<int> -> !py<Any>
  return %r : !py<Any>
}

// A view that promises something of a poison memref is undefined.
// CHECK-LABEL: func @cast(
// CHECK-NEXT:    %0 = ub.poison
// CHECK-NEXT:    %1 = memref.cast %0
func.func @cast() -> memref<?xi32> {
  %m = ub.poison : memref<8xi32>
  %r = memref.cast %m : memref<8xi32> to memref<?xi32>
  return %r : memref<?xi32>
}

// CHECK-LABEL: func @expand_shape(
// CHECK-NEXT:    %0 = ub.poison
// CHECK-NEXT:    %1 = memref.expand_shape %0
func.func @expand_shape() -> memref<2x4xi32> {
  %m = ub.poison : memref<8xi32>
  %r = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xi32> into memref<2x4xi32>
  return %r : memref<2x4xi32>
}

// CHECK-LABEL: func @collapse_shape(
// CHECK-NEXT:    %0 = ub.poison
// CHECK-NEXT:    %1 = memref.collapse_shape %0
func.func @collapse_shape() -> memref<8xi32> {
  %m = ub.poison : memref<2x4xi32>
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  return %r : memref<8xi32>
}

// CHECK-LABEL: func @subview(
// CHECK-NEXT:    %0 = ub.poison
// CHECK-NEXT:    %1 = memref.subview %0
func.func @subview() -> memref<4xi32, strided<[1], offset: 2>> {
  %m = ub.poison : memref<8xi32>
  %r = memref.subview %m[2] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
  return %r : memref<4xi32, strided<[1], offset: 2>>
}

// CHECK-LABEL: func @reinterpret_cast(
// CHECK-NEXT:    %0 = ub.poison
// CHECK-NEXT:    %1 = memref.reinterpret_cast %0
func.func @reinterpret_cast() -> memref<4xi32, strided<[1], offset: 2>> {
  %m = ub.poison : memref<8xi32>
  %r = memref.reinterpret_cast %m to offset: [2], sizes: [4], strides: [1]
      : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
  return %r : memref<4xi32, strided<[1], offset: 2>>
}
