// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.bitcast`.

// bitcast(x to i32) = x
// CHECK-LABEL: @same_type(
// CHECK-NEXT:    return %arg0 : i32
func.func @same_type(%x: i32) -> i32 {
  %r = arith.bitcast %x : i32 to i32
  return %r : i32
}

// bitcast(bitcast(x to f32) to i32) = x
// CHECK-LABEL: @twice(
// CHECK-NEXT:    return %arg0 : i32
func.func @twice(%x: i32) -> i32 {
  %cast = arith.bitcast %x : i32 to f32
  %r = arith.bitcast %cast : f32 to i32
  return %r : i32
}
