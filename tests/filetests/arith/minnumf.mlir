// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.minnumf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison(%f: f32) -> f32 {
  %poison = ub.poison : f32
  %r = arith.minnumf %f, %poison : f32
  return %r : f32
}

// minnumf(f, f) = f
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : f32
func.func @same(%f: f32) -> f32 {
  %r = arith.minnumf %f, %f : f32
  return %r : f32
}

// minnumf(f, nan) = f
// CHECK-LABEL: @never_picked(
// CHECK-NEXT:    return %arg0 : f32
func.func @never_picked(%f: f32) -> f32 {
  %nan = arith.constant 0x7FC00000 : f32
  %r = arith.minnumf %f, %nan : f32
  return %r : f32
}
