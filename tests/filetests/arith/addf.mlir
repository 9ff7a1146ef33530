// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.addf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison(%f: f32) -> f32 {
  %poison = ub.poison : f32
  %r = arith.addf %f, %poison : f32
  return %r : f32
}

// f + -0.0 = f
// CHECK-LABEL: @zero(
// CHECK-NEXT:    return %arg0 : f32
func.func @zero(%f: f32) -> f32 {
  %cm0 = arith.constant -0.0 : f32
  %r = arith.addf %f, %cm0 : f32
  return %r : f32
}

// f + negf(g) = f - g
// CHECK-LABEL: @negated(
// CHECK-NEXT:    %0 = arith.subf %arg0, %arg1 : f32
// CHECK-NEXT:    return %0 : f32
func.func @negated(%f: f32, %g: f32) -> f32 {
  %neg = arith.negf %g : f32
  %r = arith.addf %f, %neg : f32
  return %r : f32
}
