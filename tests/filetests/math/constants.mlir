// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: @absf(
// CHECK-NEXT:    %0 = arith.constant 2.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @absf() -> f32 {
  %cm2_5 = arith.constant -2.5 : f32
  %r = math.absf %cm2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @absi(
// CHECK-NEXT:    %0 = arith.constant 28 : i8
// CHECK-NEXT:    return %0 : i8
func.func @absi() -> i8 {
  %cm28 = arith.constant -28 : i8
  %r = math.absi %cm28 : i8
  return %r : i8
}

// CHECK-LABEL: @ctlz(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @ctlz() -> i8 {
  %cm28 = arith.constant -28 : i8
  %r = math.ctlz %cm28 : i8
  return %r : i8
}

// CHECK-LABEL: @cttz(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @cttz() -> i8 {
  %cm28 = arith.constant -28 : i8
  %r = math.cttz %cm28 : i8
  return %r : i8
}

// CHECK-LABEL: @ctpop(
// CHECK-NEXT:    %0 = arith.constant 4 : i8
// CHECK-NEXT:    return %0 : i8
func.func @ctpop() -> i8 {
  %cm28 = arith.constant -28 : i8
  %r = math.ctpop %cm28 : i8
  return %r : i8
}

// CHECK-LABEL: @acos(
// CHECK-NEXT:    %0 = arith.constant 1.0471976e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @acos() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.acos %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @asin(
// CHECK-NEXT:    %0 = arith.constant 5.235988e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @asin() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.asin %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @asinh(
// CHECK-NEXT:    %0 = arith.constant 4.812118e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @asinh() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.asinh %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @atan(
// CHECK-NEXT:    %0 = arith.constant 4.636476e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @atan() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.atan %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @atanh(
// CHECK-NEXT:    %0 = arith.constant 5.4930615e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @atanh() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.atanh %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @cos(
// CHECK-NEXT:    %0 = arith.constant 8.7758255e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @cos() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.cos %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @cosh(
// CHECK-NEXT:    %0 = arith.constant 1.127626e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @cosh() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.cosh %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @erf(
// CHECK-NEXT:    %0 = arith.constant 5.204999e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @erf() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.erf %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @erfc(
// CHECK-NEXT:    %0 = arith.constant 4.7950011e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @erfc() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.erfc %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @exp(
// CHECK-NEXT:    %0 = arith.constant 1.6487212e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @exp() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.exp %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @exp2(
// CHECK-NEXT:    %0 = arith.constant 1.4142135e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @exp2() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.exp2 %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @expm1(
// CHECK-NEXT:    %0 = arith.constant 6.487213e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @expm1() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.expm1 %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @log(
// CHECK-NEXT:    %0 = arith.constant -6.931472e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @log() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.log %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @log10(
// CHECK-NEXT:    %0 = arith.constant -3.010300e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @log10() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.log10 %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @log1p(
// CHECK-NEXT:    %0 = arith.constant 4.054651e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @log1p() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.log1p %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @log2(
// CHECK-NEXT:    %0 = arith.constant -1.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @log2() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.log2 %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @sin(
// CHECK-NEXT:    %0 = arith.constant 4.7942555e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @sin() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.sin %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @sincos(
// CHECK-NEXT:    %0 = arith.constant 4.7942555e-01 : f32
// CHECK-NEXT:    %1 = arith.constant 8.7758255e-01 : f32
// CHECK-NEXT:    return %0, %1 : f32, f32
func.func @sincos() -> (f32, f32) {
  %c0_5 = arith.constant 0.5 : f32
  %sin, %cos = math.sincos %c0_5 : f32
  return %sin, %cos : f32, f32
}

// CHECK-LABEL: @sinh(
// CHECK-NEXT:    %0 = arith.constant 5.210953e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @sinh() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.sinh %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @tan(
// CHECK-NEXT:    %0 = arith.constant 5.463025e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @tan() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.tan %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @tanh(
// CHECK-NEXT:    %0 = arith.constant 4.6211717e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @tanh() -> f32 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.tanh %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @isfinite(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @isfinite() -> i1 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.isfinite %c0_5 : f32
  return %r : i1
}

// CHECK-LABEL: @isinf(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %0 : i1
func.func @isinf() -> i1 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.isinf %c0_5 : f32
  return %r : i1
}

// CHECK-LABEL: @isnan(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %0 : i1
func.func @isnan() -> i1 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.isnan %c0_5 : f32
  return %r : i1
}

// CHECK-LABEL: @isnormal(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @isnormal() -> i1 {
  %c0_5 = arith.constant 0.5 : f32
  %r = math.isnormal %c0_5 : f32
  return %r : i1
}

// CHECK-LABEL: @acosh(
// CHECK-NEXT:    %0 = arith.constant 1.5667993e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @acosh() -> f32 {
  %c2_5 = arith.constant 2.5 : f32
  %r = math.acosh %c2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @ceil(
// CHECK-NEXT:    %0 = arith.constant 3.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @ceil() -> f32 {
  %c2_5 = arith.constant 2.5 : f32
  %r = math.ceil %c2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @floor(
// CHECK-NEXT:    %0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @floor() -> f32 {
  %c2_5 = arith.constant 2.5 : f32
  %r = math.floor %c2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @round(
// CHECK-NEXT:    %0 = arith.constant 3.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @round() -> f32 {
  %c2_5 = arith.constant 2.5 : f32
  %r = math.round %c2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @roundeven(
// CHECK-NEXT:    %0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @roundeven() -> f32 {
  %c2_5 = arith.constant 2.5 : f32
  %r = math.roundeven %c2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @trunc(
// CHECK-NEXT:    %0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @trunc() -> f32 {
  %c2_5 = arith.constant 2.5 : f32
  %r = math.trunc %c2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @cbrt(
// CHECK-NEXT:    %0 = arith.constant 4.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @cbrt() -> f32 {
  %c64 = arith.constant 64.0 : f32
  %r = math.cbrt %c64 : f32
  return %r : f32
}

// CHECK-LABEL: @sqrt(
// CHECK-NEXT:    %0 = arith.constant 8.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @sqrt() -> f32 {
  %c64 = arith.constant 64.0 : f32
  %r = math.sqrt %c64 : f32
  return %r : f32
}

// CHECK-LABEL: @rsqrt(
// CHECK-NEXT:    %0 = arith.constant 1.250000e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @rsqrt() -> f32 {
  %c64 = arith.constant 64.0 : f32
  %r = math.rsqrt %c64 : f32
  return %r : f32
}

// CHECK-LABEL: @atan2(
// CHECK-NEXT:    %0 = arith.constant 2.553590e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @atan2() -> f32 {
  %c2 = arith.constant 2.0 : f32
  %cm3 = arith.constant -3.0 : f32
  %r = math.atan2 %c2, %cm3 : f32
  return %r : f32
}

// CHECK-LABEL: @copysign(
// CHECK-NEXT:    %0 = arith.constant -2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @copysign() -> f32 {
  %c2 = arith.constant 2.0 : f32
  %cm3 = arith.constant -3.0 : f32
  %r = math.copysign %c2, %cm3 : f32
  return %r : f32
}

// CHECK-LABEL: @powf(
// CHECK-NEXT:    %0 = arith.constant 1.250000e-01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @powf() -> f32 {
  %c2 = arith.constant 2.0 : f32
  %cm3 = arith.constant -3.0 : f32
  %r = math.powf %c2, %cm3 : f32
  return %r : f32
}

// CHECK-LABEL: @fma(
// CHECK-NEXT:    %0 = arith.constant 6.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @fma() -> f32 {
  %c2 = arith.constant 2.0 : f32
  %c3 = arith.constant 3.0 : f32
  %c0_5 = arith.constant 0.5 : f32
  %r = math.fma %c2, %c3, %c0_5 : f32
  return %r : f32
}

// CHECK-LABEL: @ipowi(
// CHECK-NEXT:    %0 = arith.constant 81 : i32
// CHECK-NEXT:    return %0 : i32
func.func @ipowi() -> i32 {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %r = math.ipowi %c3, %c4 : i32
  return %r : i32
}

// CHECK-LABEL: func @clampf(
// CHECK-NEXT:    %0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @clampf() -> f32 {
  %x = arith.constant 7.5 : f32
  %low = arith.constant 1.0 : f32
  %high = arith.constant 2.0 : f32
  %r = math.clampf %x to [%low, %high] : f32
  return %r : f32
}

// CHECK-LABEL: func @fpowi(
// CHECK-NEXT:    %0 = arith.constant 8.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @fpowi() -> f32 {
  %c3 = arith.constant 3 : i32
  %base = arith.constant 2.0 : f32
  %r = math.fpowi %base, %c3 : f32, i32
  return %r : f32
}
