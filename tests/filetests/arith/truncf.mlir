// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.truncf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison() -> f32 {
  %poison = ub.poison : f64
  %r = arith.truncf %poison : f64 to f32
  return %r : f32
}

// truncf(extf(f to f64) to f32) = f
// CHECK-LABEL: @of_extension(
// CHECK-NEXT:    return %arg0 : f32
func.func @of_extension(%f: f32) -> f32 {
  %wide = arith.extf %f : f32 to f64
  %r = arith.truncf %wide : f64 to f32
  return %r : f32
}
