// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.extf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f64
// CHECK-NEXT:    return %0 : f64
func.func @poison() -> f64 {
  %poison = ub.poison : f32
  %r = arith.extf %poison : f32 to f64
  return %r : f64
}

// extf(extf(bitcast(h to f16) to f32) to f64) = extf(bitcast(h to f16) to f64)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.bitcast %arg0 : i16 to f16
// CHECK-NEXT:    %1 = arith.extf %0 : f16 to f64
// CHECK-NEXT:    return %1 : f64
func.func @twice(%h: i16) -> f64 {
  %cast = arith.bitcast %h : i16 to f16
  %wide = arith.extf %cast : f16 to f32
  %r = arith.extf %wide : f32 to f64
  return %r : f64
}
