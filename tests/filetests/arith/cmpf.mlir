// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.cmpf`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i1
// CHECK-NEXT:    return %0 : i1
func.func @poison(%f: f32) -> i1 {
  %poison = ub.poison : f32
  %r = arith.cmpf olt, %f, %poison : f32
  return %r : i1
}

// cmpf_true(f, g) = true
// CHECK-LABEL: @trivial(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @trivial(%f: f32, %g: f32) -> i1 {
  %r = arith.cmpf true, %f, %g : f32
  return %r : i1
}

// cmpf_ueq(f, f) = true
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @same(%f: f32) -> i1 {
  %r = arith.cmpf ueq, %f, %f : f32
  return %r : i1
}

// cmpf_olt(nan, f) = false
// CHECK-LABEL: @nan_left(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %0 : i1
func.func @nan_left(%f: f32) -> i1 {
  %nan = arith.constant 0x7FC00000 : f32
  %r = arith.cmpf olt, %nan, %f : f32
  return %r : i1
}

// cmpf_ult(f, nan) = true
// CHECK-LABEL: @nan_right(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @nan_right(%f: f32) -> i1 {
  %nan = arith.constant 0x7FC00000 : f32
  %r = arith.cmpf ult, %f, %nan : f32
  return %r : i1
}

// cmpf_olt(sitofp(a to f32), 2.5) = (a <=s 2)
// CHECK-LABEL: @of_signed(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    %1 = arith.cmpi sle, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @of_signed(%a: i8) -> i1 {
  %c2_5 = arith.constant 2.5 : f32
  %float = arith.sitofp %a : i8 to f32
  %r = arith.cmpf olt, %float, %c2_5 : f32
  return %r : i1
}

// cmpf_olt(uitofp(a to f32), 2.5) = (a <=u 2)
// CHECK-LABEL: @of_unsigned(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    %1 = arith.cmpi ule, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @of_unsigned(%a: i8) -> i1 {
  %c2_5 = arith.constant 2.5 : f32
  %float = arith.uitofp %a : i8 to f32
  %r = arith.cmpf olt, %float, %c2_5 : f32
  return %r : i1
}
