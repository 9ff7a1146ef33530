// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.remf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison(%f: f32) -> f32 {
  %poison = ub.poison : f32
  %r = arith.remf %f, %poison : f32
  return %r : f32
}
