// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.freeze`.

// freeze(28) = 28
// CHECK-LABEL: @constant(
// CHECK-NEXT:    %0 = bit.constant 28 : i8
// CHECK-NEXT:    return %0 : i8
func.func @constant() -> i8 {
  %c28 = bit.constant 28 : i8
  %r = bit.freeze %c28 : i8
  return %r : i8
}

// freeze(freeze(x)) = freeze(x)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = bit.freeze %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @twice(%x: i32) -> i32 {
  %frozen = bit.freeze %x : i32
  %r = bit.freeze %frozen : i32
  return %r : i32
}
