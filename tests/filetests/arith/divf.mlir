// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.divf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison(%f: f32) -> f32 {
  %poison = ub.poison : f32
  %r = arith.divf %f, %poison : f32
  return %r : f32
}

// f / 1.0 = f
// CHECK-LABEL: @one(
// CHECK-NEXT:    return %arg0 : f32
func.func @one(%f: f32) -> f32 {
  %c1 = arith.constant 1.0 : f32
  %r = arith.divf %f, %c1 : f32
  return %r : f32
}

// negf(f) / negf(g) = f / g
// CHECK-LABEL: @both_negated(
// CHECK-NEXT:    %0 = arith.divf %arg0, %arg1 : f32
// CHECK-NEXT:    return %0 : f32
func.func @both_negated(%f: f32, %g: f32) -> f32 {
  %neg = arith.negf %f : f32
  %neg2 = arith.negf %g : f32
  %r = arith.divf %neg, %neg2 : f32
  return %r : f32
}
