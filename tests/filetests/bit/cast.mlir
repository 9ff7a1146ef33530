// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.cast`.

// cast(x to i32) = x
// CHECK-LABEL: @same_type(
// CHECK-NEXT:    return %arg0 : i32
func.func @same_type(%x: i32) -> i32 {
  %r = bit.cast %x : i32 to i32
  return %r : i32
}

// cast(cast(x to f32) to i32) = x
// CHECK-LABEL: @twice(
// CHECK-NEXT:    return %arg0 : i32
func.func @twice(%x: i32) -> i32 {
  %cast = bit.cast %x : i32 to f32
  %r = bit.cast %cast : f32 to i32
  return %r : i32
}
