// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.uitofp`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @poison() -> f32 {
  %poison = ub.poison : i32
  %r = arith.uitofp %poison : i32 to f32
  return %r : f32
}

// uitofp(extui(a to i32) to f32) = uitofp(a to f32)
// CHECK-LABEL: @of_unsigned(
// CHECK-NEXT:    %0 = arith.uitofp %arg0 : i8 to f32
// CHECK-NEXT:    return %0 : f32
func.func @of_unsigned(%a: i8) -> f32 {
  %wide = arith.extui %a : i8 to i32
  %r = arith.uitofp %wide : i32 to f32
  return %r : f32
}
