// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.negf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison() -> f32 {
  %poison = ub.poison : f32
  %r = arith.negf %poison : f32
  return %r : f32
}

// negf(negf(f)) = f
// CHECK-LABEL: @twice(
// CHECK-NEXT:    return %arg0 : f32
func.func @twice(%f: f32) -> f32 {
  %neg = arith.negf %f : f32
  %r = arith.negf %neg : f32
  return %r : f32
}
