// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.maximumf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison(%f: f32) -> f32 {
  %poison = ub.poison : f32
  %r = arith.maximumf %f, %poison : f32
  return %r : f32
}

// maximumf(f, f) = f
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg0 : f32
func.func @same(%f: f32) -> f32 {
  %r = arith.maximumf %f, %f : f32
  return %r : f32
}

// maximumf(f, -inf) = f
// CHECK-LABEL: @never_picked(
// CHECK-NEXT:    return %arg0 : f32
func.func @never_picked(%f: f32) -> f32 {
  %minus_inf = arith.constant 0xFF800000 : f32
  %r = arith.maximumf %f, %minus_inf : f32
  return %r : f32
}
