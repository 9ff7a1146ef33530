// RUN: kirin-opt %s --saturate | FileCheck %s

// A rule that is wrong for a NaN or for -0.0 needs the flags that exclude them.

// CHECK-LABEL: func @addf_zero_needs_nsz(
// CHECK-NEXT:    %0 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT:    %1 = arith.addf %arg0, %0 fastmath<nnan,ninf> : f32
// CHECK-NEXT:    return %1 : f32
func.func @addf_zero_needs_nsz(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.addf %x, %zero fastmath<nnan,ninf> : f32
  return %r : f32
}

// CHECK-LABEL: func @addf_zero_with_nsz(
// CHECK-NEXT:    return %arg0 : f32
func.func @addf_zero_with_nsz(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.addf %x, %zero fastmath<nsz> : f32
  return %r : f32
}

// CHECK-LABEL: func @mulf_zero_needs_nnan(
// CHECK-NEXT:    %0 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT:    %1 = arith.mulf %arg0, %0 fastmath<nsz> : f32
// CHECK-NEXT:    return %1 : f32
func.func @mulf_zero_needs_nnan(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.mulf %x, %zero fastmath<nsz> : f32
  return %r : f32
}

// CHECK-LABEL: func @mulf_zero_needs_nsz(
// CHECK-NEXT:    %0 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT:    %1 = arith.mulf %arg0, %0 fastmath<nnan> : f32
// CHECK-NEXT:    return %1 : f32
func.func @mulf_zero_needs_nsz(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.mulf %x, %zero fastmath<nnan> : f32
  return %r : f32
}

// CHECK-LABEL: func @mulf_zero_with_both(
// CHECK-NEXT:    %0 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @mulf_zero_with_both(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.mulf %x, %zero fastmath<fast> : f32
  return %r : f32
}

// CHECK-LABEL: func @subf_same_needs_nnan(
// CHECK-NEXT:    %0 = arith.subf %arg0, %arg0 fastmath<ninf> : f32
// CHECK-NEXT:    return %0 : f32
func.func @subf_same_needs_nnan(%x: f32) -> f32 {
  %r = arith.subf %x, %x fastmath<ninf> : f32
  return %r : f32
}

// CHECK-LABEL: func @subf_same_with_nnan(
// CHECK-NEXT:    %0 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @subf_same_with_nnan(%x: f32) -> f32 {
  %r = arith.subf %x, %x fastmath<nnan> : f32
  return %r : f32
}
